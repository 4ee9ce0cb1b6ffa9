import pytest

from diceless import games
from diceless.fronts.chat.refused_words import RefusedWords, Typed
from diceless.service.commands.catalogue import grammar_of


@pytest.mark.parametrize("colon", [": ", ":", "\N{FULLWIDTH COLON}"])
def test_ditto_follows_any_colon(colon):
    kept, prose = RefusedWords(), "I kneel by him: the wound is deep, and I bind it."
    grammar = grammar_of(games.load("karma"))
    assert kept.keep("ann", "temple", Typed(f"sya{colon}{prose}", grammar, False))
    assert kept.restore("ann", "temple", Typed(f"say{colon}Ditto ", grammar, False)) == f"say{colon}{prose}"


def test_words_for_a_private_scene_stay_in_it():
    kept, grammar = RefusedWords(), grammar_of(games.load("karma"))
    assert kept.keep(
        "ann", "temple", Typed("say as Nobody: The abbot has the key, so keep it quiet.", grammar, False, 1)
    )
    assert kept.restore("ann", "temple", Typed("say: ditto", grammar, False)) == "say: ditto"
    assert "abbot" in kept.restore("ann", "temple", Typed("say: ditto", grammar, False, 1))
