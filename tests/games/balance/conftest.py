import pytest

from tests.support import Sitting


@pytest.fixture
def t():
    """A table of three players, each with a fresh character."""
    table = Sitting("balance")
    table.play("ann> create Odile: A pilot\nbo> create Wren: A thief\ncy> create Sabe: A surgeon")
    return table


@pytest.fixture
def pools(t):
    def read(name):
        data = t.play(f"gm> sheet {name}").data
        return data["dharma"], data["karma"]

    return read
