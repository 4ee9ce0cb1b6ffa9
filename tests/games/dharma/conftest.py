import pytest

from tests.games.dharma.helpers import DharmaTable


@pytest.fixture
def t():
    return DharmaTable()
