import pytest

from tests.contract.model import Model


@pytest.fixture
def model(sandbox):
    model = Model(sandbox.folder)
    sandbox.env |= model.env
    return model
