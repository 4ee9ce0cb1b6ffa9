"""`analyse`, `hint` and `review`."""

import subprocess
import sys

import pytest

from diceless.games.dharma.solver import ask
from diceless.games.dharma.solver.answers import Review
from diceless.service.results import CommandFields
from tests.games.dharma.helpers import DUEL
from tests.support import Sitting


def test_analyse_gives_each_starting_number_and_then_the_position(t):
    result = t.play(f"gm> rule rounds 1\n{DUEL}gm> analyse")
    # Mira has pushed 1, and the Ogre's best is -3.
    expected = {str(n): 2 if n == 14 else -2 if n <= -13 else (n > 2) - (n < 2) for n in range(-14, 15)}
    assert (result.data["exact"], result.data["values"]) == (True, expected)
    t.refused("ann> analyse")
    easy, fair, hard = result.offers
    assert easy.values["number"] > fair.values["number"] > hard.values["number"]
    assert t.submit("gm", CommandFields(fair.verb, fair.values)).ok
    assert t.status("number") == fair.values["number"] + 1
    assert t.play("gm> correct number 2\ngm> analyse").data == {"exact": True, "value": -1, "best": ["Strike"]}


@pytest.mark.parametrize("start", [DUEL, "gm> challenge lower against Mira with Clutch as Ogre: mine\n"])
def test_a_level_is_the_players_whoever_starts_and_sets_the_number_that_analyse_shows(t, start):
    levels = t.play(f"{start}gm> analyse").data["levels"]
    assert levels["easy"] > levels["fair"] > levels["hard"]
    for level, number in levels.items():
        t.play(f"gm> number {level}")
        assert t.state.combats[1].course[0].number == number
        t.play("gm> undo")
    t.play("gm> number easy")
    assert "gives Mira a win" in t.play("gm> analyse").reply


def test_an_encounter_is_analysed_before_anyone_is_in_the_cast(t):
    before = t.state
    assert len(t.play("gm> analyse for Pema against Fiend").data["values"]) == 29
    assert "Mira and Odo (raising) against Fiend" in t.play("gm> analyse against Fiend").reply
    assert t.state is before


def test_a_hint_needs_the_house_rule_and_can_be_played(t):
    t.play(f"{DUEL}gm> number 11\ngm> rest")
    assert "rule hints on" in t.refused("ann> hint")
    t.play(f"gm> cancel\ngm> rule hints on\ngm> rule rounds 2\n{DUEL}gm> number 11\ngm> rest")
    (best,) = t.play("ann> hint").offers
    assert t.submit("ann", CommandFields(best.verb, best.values | {"how": "so"})).ok
    assert t.status("number") == 15


def test_anyone_can_review_the_move_that_turned_a_finished_combat(t):
    t.play(f"gm> rule rounds 2\n{DUEL}gm> number 0\ngm> rest")
    t.refused("cy> review")
    review = t.play("ann> use Strike: oops\ngm> use Strike: thanks\ncy> review")
    assert review.data == {"course": [0, 1, 1, -2, -5], "turning_point": {"round": 2, "by": "Mira", "exact": True}}
    assert "Mira chose Strike" in review.reply


def test_analyse_gives_the_result_of_a_combat_that_is_over(t):
    t.refused("gm> analyse")
    assert t.play(f"{DUEL}gm> number 14\ngm> analyse").data == {"exact": True, "value": 2, "best": []}
    assert "values" in t.play(f"{DUEL}gm> analyse").data
    assert t.play("gm> analyse #1").data["value"] == 2


def test_the_odds_have_short_labels(t):
    [panel] = t.play(f"{DUEL}gm> analyse").panels
    assert [row.label for row in panel.parts[1:]] == ["Best play", "Ordinary play", "Easy", "Fair", "Hard"]
    assert "if both sides play ordinarily" in panel.parts[-1].note


def test_the_odds_say_when_no_number_is_fair(t):
    assert "found no" not in t.play(f"{DUEL}gm> analyse").reply
    table = Sitting("dharma")
    table.play("ann> take Nanda\ngm> summon Naga Queen")
    table.play("gm> challenge lower against Nanda with Dead Weight as Naga Queen: she sinks")
    odds = table.play("gm> analyse")
    assert "found no easy, fair or hard number for Nanda" in odds.reply
    assert [each.label.partition(":")[0] for each in odds.offers] == [
        "Hopeless, easier",
        "Hopeless",
        "Hopeless, harder",
    ]
    assert "found no easy one: this one is hopeless." in table.play("gm> number easy").reply


def test_the_odds_of_a_race_say_why_the_numbers_may_be_out_of_order(t):
    assert "race" not in t.play(f"{DUEL}gm> analyse").reply
    assert "it is a race" in t.play("gm> undo\nann> challenge raise against Sage with Wait: so\ngm> analyse").reply


def test_the_odds_of_two_raising_sides_speak_of_no_loss(t):
    result = t.play("ann> challenge raise against Sage with Wait: we debate\ngm> number 13\ngm> analyse")
    assert result.data["value"] == -2 and "shared win" in result.reply and "loss" not in result.reply


def test_importing_the_game_does_not_load_numpy():
    check = "import sys, diceless.games.dharma; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_a_hint_names_a_target_only_where_there_are_several(t):
    t.play(f"gm> rule hints on\n{DUEL}gm> number 12\ngm> rest")
    assert "See Through" in t.play("ann> hint").data["best"]
    t.play("gm> join against Mira as Door")
    assert "See Through on Ogre" in t.play("ann> hint").data["best"]


def test_an_estimated_review_that_finds_nothing_says_that_it_is_unsure(t, monkeypatch):
    monkeypatch.setattr(ask, "review", lambda *_: Review(None, complete=True, exact=False))
    t.play(f"gm> rule rounds 1\n{DUEL}gm> number 0\ngm> rest")
    assert "there may be one" in t.play("ann> review").reply


def test_a_review_says_when_the_combat_was_cut_short(t):
    t.play(f"{DUEL}gm> number -10\ngm> call")
    assert "ended before it was played out" in t.play("ann> review").reply


def test_a_review_is_of_the_newest_combat_even_after_a_private_one(t):
    t.play(f"gm> scene Cellar with ann\n{DUEL}gm> number 14\ngm> scene Cellar close\n{DUEL}gm> number 14")
    assert "Review of #1 " in t.play("ann> review").reply
