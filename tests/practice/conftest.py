import pytest

from tests.practice.support import Learner


@pytest.fixture
def learner(sandbox):
    return Learner(sandbox)
