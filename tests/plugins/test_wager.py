"""The example game keeps the promises that a designer will copy from it."""

import pytest

from diceless import games
from diceless.service.results import CommandFields
from tests.properties import checks, test_random_play, test_twins
from tests.properties.player import Player
from tests.support import Sitting

FACING = "ann> create Ida\nbo> create Jon\nann> face against Jon: the last seat"


@pytest.fixture(autouse=True)
def wager(install, monkeypatch):
    install("diceless-wager", "wager", "from wager import GAME")
    monkeypatch.setattr(games, "NAMES", (*games.NAMES, "wager"))


def facing(script=""):
    t = Sitting("wager")
    t.play(f"{FACING}\n{script}")
    return t


def all_seen(t, seat):
    return t.feed(seat), checks.look(t, t.seat(seat))


@pytest.mark.parametrize(("ida", "winner"), [(4, "Ida"), (3, "Jon")])
def test_the_higher_stake_wins_a_tie_goes_to_the_defender_and_both_are_lost(ida, winner):
    t = facing(f"ann> stake {ida}\nbo> stake 3")
    assert f"{winner} wins “the last seat”" in t.play("gm> showdown").reply
    assert [t.play(f"gm> sheet {name}").data["nerve"] for name in ("Ida", "Jon")] == [10 - ida, 7]


def test_a_stake_and_its_change_stay_secret_through_undo():
    plain, twin = facing("ann> stake 1"), facing("ann> stake 2\nann> stake 9")
    for line in ("bo> stake 3", "gm> cancel", "gm> undo", "gm> undo", "bo> face against Ida: more"):
        assert plain.play(line).reply == twin.play(line).reply
        assert all(all_seen(plain, seat) == all_seen(twin, seat) for seat in ("gm", "bo", None))


def test_undo_keeps_the_stakes_and_only_the_gm_takes_back_a_showdown():
    t = facing("gm> rest Ida\nann> stake 4\nbo> stake 3\ngm> undo\ngm> showdown")
    t.refused("bo> undo")
    assert "Ida staked 4" in t.play("gm> undo\ngm> showdown").reply


def test_the_prize_can_be_erased():
    t = facing("ann> stake 4\nbo> stake 3\ngm> showdown")
    t.play(f"ann> erase {next(each.label for each in t.entries('ann') if 'faces' in each.text)}")
    assert "last seat" not in repr(all_seen(t, "bo")) + t.play("bo> status").reply


def test_a_rename_changes_no_prompts_identity():
    t = facing()
    keys = [each.key for each in t.view("gm").prompts]
    t.play("gm> rename Ida to Ada")
    assert [each.key for each in t.view("gm").prompts] == keys == list(dict.fromkeys(keys))


def test_random_play_keeps_every_promise(monkeypatch):
    def is_sound(before, after, verb):
        assert all(0 <= nerve <= 10 for nerve in after.undoable.state.nerve.values())

    monkeypatch.setitem(checks.SOUND, "wager", is_sound)
    player = Player.at_new_table("wager", 1)
    test_random_play.play_and_check(player, 400)
    assert player.accepted["showdown"]


def test_nothing_done_in_a_private_scene_shows_outside():
    test_twins.test_nothing_done_in_a_private_scene_shows_outside("wager", 1)


@pytest.mark.parametrize("values", [{}, {"points": 4}])
def test_the_form_of_a_stake_says_that_it_is_secret(values):
    assert facing().view("ann").readers_of(CommandFields("stake", values)).text == "only you"
