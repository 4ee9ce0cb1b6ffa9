"""Saving and loading characters."""

import pytest

from diceless.kit.errors import Refused
from tests.games.dharma.helpers import DharmaTable
from tests.support import Sitting


def test_a_character_file_is_checked_by_the_creation_rules_and_claims_what_was_earned(t):
    t.play("gm> set Mira add Spite")
    file = t.view("ann").character_file("Mira")
    other = DharmaTable(with_cast=False)

    def add(file):
        return other.service.add_character(other.name, other.seat("ann"), file)

    with pytest.raises(Refused, match="3 attainments and 1 attachment"):
        add(file | {"qualities": ["Patience", "Candour", "Insight", "Calm"]})
    assert "Mira earned Spite at another table" in add(file).reply
    other.play("gm> set Mira add Spite")
    assert other.play("ann> sheet").data == t.play("ann> sheet").data


def test_a_file_keeps_the_description_and_past_lives_and_tells_the_gm_of_the_rest():
    t, other = Sitting("dharma"), Sitting("dharma")
    t.play("ann> take Kala\nann> rename Kala to Kali\ngm> set Kali drift 2 earned 1 gear A bell")
    [before] = t.state.sheets.values()
    file = t.view("ann").character_file("Kali") | {"past_lives": ["Uppala"]}
    told = other.service.add_character(other.name, other.seat("ann"), file).reply
    [after] = other.state.sheets.values()
    assert after.text == before.text != "" and after.past_lives == ("Uppala",) and after.drift == 0
    assert "drift 2" in told and "1 quality still to choose" in told and "A bell" in told
    assert other.view("ann").character_file("Kali")["past_lives"] == ["Uppala"]
