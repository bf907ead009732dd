import pytest

from knowledge_check.authors.port import Material
from tests.authors.model.samples import NEW, OLD
from tests.support.sandbox import Sandbox


@pytest.fixture(scope="session")
def material(tmp_path_factory):
    return Material(Sandbox(tmp_path_factory.mktemp("shop")).change(OLD, NEW))
