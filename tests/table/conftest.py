import pytest

from tests.support import Sitting


@pytest.fixture
def t():
    """A table of Balance, whose rules get least in the way: ann plays Wren, bo plays Sabe, and cy has nobody yet."""
    sitting = Sitting("balance")
    sitting.play("ann> create Wren: a pilot\nbo> create Sabe: a doctor")
    sitting.seat("cy")
    return sitting
