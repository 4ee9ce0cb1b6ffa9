"""Queued moves, NPCs that play themselves, and the ladder."""

import pytest

from diceless.service.results import CommandFields
from tests.games.dharma.helpers import DUEL, MIRA, PAIR, DharmaTable


def test_queued_moves_run_in_order_with_their_prose_or_their_fallback(t):
    t.play(f"""{PAIR}gm> number 0
        ann> queue Wait else See Through saying "I look closer": I wait on
        ann> queue Speak Up: enough
        bo> rest
        gm> rest
    """)
    assert t.status("number", "turn") == (4, "Odo")
    t.play("bo> queue Doze: it is my turn already\ngm> rest")
    posts = [text for text in t.feed("gm") if text.startswith("Mira:")]
    assert posts[1:] == ["Mira: I look closer", "Mira: enough"]


def test_an_illegal_queued_move_stops_the_queue_and_hands_the_prose_back_in_private(t):
    t.play(f"{PAIR}gm> number 0\nann> queue Speak Up: a fine speech\nann> queue rest\nbo> rest")
    told = t.play("gm> use Jeer on Mira closing Candour: hah").told
    assert "Candour is closed" in told["ann"][-1]
    assert "a fine speech" in told["ann"][-1]
    assert told["bo"] == told["gm"] == told["ann"][:-1]
    assert (t.status("turn"), t.state.combats[1].plans) == ("Mira", {})


def test_undo_puts_a_played_move_back_in_its_queue(t):
    t.play(f"{DUEL}gm> number 0\nann> queue Speak Up: enough\ngm> use Strike: a club\ngm> undo")
    assert t.status("number", "turn") == (1, "Ogre")
    t.play("gm> rest")
    assert t.status("number") == 3


def test_a_veto_reaches_past_a_queued_move_which_is_then_played_again(t):
    t.play(f"{DUEL}gm> number 0\nann> queue Speak Up: enough\ngm> use Strike: er\nann> veto")
    assert t.status("number", "turn") == (1, "Ogre")
    t.play("gm> use Clutch: mine\nann> queue See Through: later\ngm> veto")
    assert t.status("number", "turn") == (-1, "Mira")


def test_a_skipped_turn_is_a_rest(t):
    t.play(f"{DUEL}gm> number 0\ngm> rest\ngm> skip ann")
    assert t.status("closed", "turn") == ({"Mira": [], "Ogre": []}, "Ogre")


def test_an_npc_plays_itself_with_the_packs_line_and_chooses_again_after_a_veto(t):
    t.play(f"gm> auto Ogre strength novice\n{DUEL}gm> number 0")
    assert "Ogre swings a club." in t.feed("ann")
    for number in (-2, -1, 0):
        assert t.status("number", "turn") == (number, "Mira")
        t.play("ann> veto")
    assert t.status("number", "turn") == (1, "Mira")
    t.play("gm> auto Ogre off\nann> rest")
    assert t.status("turn") == "Ogre"


def test_the_gm_can_veto_a_player_whom_an_npc_has_already_answered(t):
    t.play(f"gm> auto Ogre\n{DUEL}gm> number 0")
    before = t.play("gm> status").data
    t.play("ann> use Speak Up: er\ngm> veto")
    assert t.play("gm> status").data == before


def test_an_npc_that_plays_itself_leaves_the_kill_to_the_gm(t):
    t.play(f"gm> auto Ogre strength novice\n{DUEL}gm> number -13")
    assert (t.status("winners"), t.sheet("Mira", "alive")) == (["Ogre"], True)
    assert {"Kill Mira", "Spare them"} <= t.offers("gm").keys()
    t.play("gm> spare")
    t.refused("gm> kill Mira")


def test_npcs_that_play_themselves_without_a_last_round_come_to_an_end(t):
    t.play("gm> rule rounds none\ngm> summon Imp auto\ngm> auto Door strength master")
    t.play("gm> challenge raise against Imp with Doze as Door: creak\ngm> number 2")
    assert t.status("how", "winners", "round") == ("points", ["Door"], 22)


@pytest.mark.parametrize("seat", ["ann", "gm"])
def test_one_person_climbs_the_ladder_alone(seat):
    t = DharmaTable(with_cast=False)
    assert "no character" in t.refused(f"{seat}> ladder")
    t.play(f"{seat}> {MIRA}")
    assert "not climbed" in t.refused(f"{seat}> ladder Fiend")
    t.play(f"{seat}> ladder\n{seat}> yield")
    for rung in (1, 2):
        assert t.sheet("Mira", "rung") == rung - 1
        t.play(f"{seat}> ladder")
        while not t.status("over"):
            best = t.play(f"{seat}> hint").offers[0]
            assert t.submit(seat, CommandFields(best.verb, best.values)).ok
    assert "whole ladder" in t.refused(f"{seat}> ladder")
    assert [each.name for each in t.view("gm").characters] == ["Mira", "Imp", "Fiend"]


def test_the_ladder_is_not_for_a_player_in_company(t):
    assert "alone" in t.refused("ann> ladder")


def test_the_gm_is_named_in_a_post_that_they_type_for_a_player_but_not_in_a_queued_one(t):
    t.play(f"{DUEL}gm> number 0\nann> queue Speak Up: enough\ngm> rest\ngm> rest\ngm> rest as Mira: she sits")
    assert {"Mira: enough", "Mira (by the GM): she sits"} <= set(t.feed("bo"))


def test_queued_words_can_be_read_edited_and_erased_by_their_writer_alone_while_they_wait(t):
    told = t.play(f'{PAIR}gm> number 0\nann> queue Speak Up else rest saying "a shrug": a speech').told
    assert [each.rpartition(": ")[2] for each in told["ann"][1:]] == ["a speech", "a shrug"]
    assert told["bo"] == told["ann"][:1]
    assert "a speech" in t.play("ann> search: speech").reply
    t.play("ann> edit p2: a song\nann> erase p3\nbo> rest\ngm> rest")
    assert "Mira: a song" in t.feed("gm") and "shrug" not in str(t.feed("ann"))


@pytest.mark.parametrize(
    "ending",
    [
        "ann> unqueue",
        "ann> leave",
        "gm> cancel",
        "gm> number 0\ngm> call",
        "gm> number 0\ngm> cancel",
        "gm> number 0\ngm> yield",
        "gm> number 0\nann> leave",
        "gm> number 0\ngm> set Mira dead",
        "gm> number 0\nbo> rest\ngm> correct number -14\ngm> use Strike on Mira: a club",
    ],
)
def test_a_queue_that_is_dropped_is_handed_back_to_its_owner_alone(t, ending):
    *before, last = ending.split("\n")
    t.play("\n".join((PAIR, *before, "ann> queue See Through: a look", last)))
    assert sum("unplayed: See Through (“a look”)" in each for each in t.feed("ann")) == 1
    assert "a look" not in str(t.feed("bo") + t.feed("gm"))


def test_a_queued_move_that_wins_is_not_called_dropped(t):
    t.play(f"{DUEL}gm> number 0\ngm> correct number 14\nann> queue Speak Up: enough\nann> queue rest\ngm> rest")
    assert t.feed("ann")[-1] == "Dropped from Mira's queue in combat #1, unplayed: Rest."
