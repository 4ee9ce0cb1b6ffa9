import pytest

from tests.games.dharma.temple import Temple


@pytest.fixture
def t():
    return Temple()
