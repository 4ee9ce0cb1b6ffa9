"""The rules page and the sample adventure."""

import re

import pytest

from diceless.games.karma import GAME
from diceless.kit.commands import verb_of
from tests.support import Sitting


def test_the_rules_page_names_every_command():
    page = (GAME.files / "rules.md").read_text(encoding="utf-8")
    assert [verb for verb in map(verb_of, GAME.commands) if not re.search(rf"(`|    ){verb}\b", page)] == []


@pytest.mark.parametrize(("nell", "tomas", "wins"), [("Investigation", "Boxing", True), ("Small Talk", "Lying", False)])
def test_the_adventure_plays_to_its_end_however_the_conflicts_go(nell, tomas, wins):
    t = Sitting("karma", sample=True)
    t.play("gm> next")
    assert t.view("ann").prompts[0].seat == t.seat("ann")
    beats = (
        f"ann> answer with {nell}/Intuition: get aboard\ngm> resolve",
        f"ann> answer with {nell}/Intuition: the key\nbo> answer with {tomas}/Might: the truth\ngm> resolve",
        f"bo> answer with {tomas}/Might: break the hatch\ngm> resolve difficulty excellent",
        f"bo> answer with {tomas}/Might: disarm him\ngm> resolve",
    )
    for beat in beats:
        assert bool({"Nell Okafor", "Tomas Reyk"} & set(t.play(beat).data["winners"])) == wins
        t.play("gm> next")
    assert "no more" in t.refused("gm> next")


def test_a_gm_with_the_name_of_a_samples_player_does_not_get_that_seat():
    service = Sitting("karma").service
    service.create("ferry", "karma", gm="Ann", sample=True)
    assert [seat.name for seat in service.view("ferry", 1).seats] == ["GM", "ann", "bo"]
