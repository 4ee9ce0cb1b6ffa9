import pytest

from diceless.fronts.chat.refused_words import RefusedWords


@pytest.mark.parametrize("colon", [": ", ":", "\N{FULLWIDTH COLON}"])
def test_ditto_follows_any_colon(colon):
    kept, prose = RefusedWords(), "I kneel by him: the wound is deep, and I bind it."
    assert kept.keep("ann", "temple", f"sya{colon}{prose}")
    assert kept.restore("ann", "temple", f"say{colon}Ditto ") == f"say{colon}{prose}"
