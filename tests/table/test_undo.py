"""Who may take back what, and what stays."""

import pytest

from tests.support import Sitting
from tests.table.test_clocks import AWAITING_ANN


def dharma(t, name="Wren"):
    return t.play(f"gm> sheet {name}").data["dharma"]


def test_undo_goes_back_one_action_at_a_time_and_posts_stay(t):
    start = dharma(t)
    t.play("gm> award Wren\nann> say: Thanks.\ngm> award Wren\nbo> ooc: Nice.\ngm> undo")
    assert dharma(t) == start + 1
    t.play("gm> undo")
    assert dharma(t) == start
    assert [each.struck for each in t.entries("cy")[-6:]] == [True, False, True, False, False, False]
    t.play("gm> undo\ngm> undo")
    assert "nothing to undo" in t.refused("gm> undo")
    assert len(t.view("gm").seats) == 4


def test_a_post_stays_although_it_revealed_its_speaker(t):
    start = dharma(t)
    t.play("gm> npc Abbot hidden\ngm> award Wren\ngm> say as Abbot: Halt.\ngm> undo")
    assert dharma(t) == start
    assert "Abbot: Halt." in t.feed("ann")
    assert "Abbot" in t.play("ann> cast").data["characters"]
    assert "Abbot" not in t.play("gm> undo\ngm> cast").data["characters"]


def test_a_player_undoes_only_their_own_newest_action(t):
    t.play("ann> conflict: cross\nann> burn 2 dharma")
    assert "not yours" in t.refused("bo> undo")
    t.play("ann> undo\nann> undo")
    assert "not yours" in t.refused("ann> undo")


def test_a_players_undo_passes_over_what_they_were_not_told_and_keeps_it(t):
    start = dharma(t)
    t.play("ann> conflict: cross\nann> burn 2 dharma\ngm> npc Abbot hidden\nann> undo")
    assert dharma(t) == start
    assert "Abbot" in t.play("gm> cast").data["characters"]
    assert set(t.play("gm> undo").told) == {"gm"}


def test_only_the_gm_undoes_what_revealed_a_secret(t):
    t.play("bo> orders: pass\nbo> away\ngm> conflict: cross\nann> pass")
    assert "standing orders are followed" in str(t.feed("ann"))
    assert "revealed a secret" in t.refused("ann> undo")
    t.play("gm> undo")


def test_a_new_gm_can_hide_again_an_npc_that_the_old_one_revealed():
    t = Sitting("karma", sample=True)
    t.play("gm> conflict as Purser against Nell with Lying/Charm: fool her\ngm> handover ann")
    t.refused("gm> undo")
    t.play("ann> undo")
    assert "Purser Lisle" not in t.play("bo> cast").data["characters"]


def test_undoing_in_a_private_scene_tells_that_scene_alone(t):
    t.play("gm> scene Crypt with ann\nann> conflict: hide")
    assert set(t.play("gm> undo").told) == {"gm", "ann"}


def test_undo_leaves_a_note_and_never_repeats_it(t):
    t.play("gm> award Wren\ngm> note: my plot\ngm> undo")
    assert "Note: my plot" in t.feed("gm")
    assert not any("plot" in text for text in t.feed("ann"))


@pytest.mark.parametrize("freeing", ["retire Wren", "rename Wren to Lark"])
@pytest.mark.parametrize("speaking", ["", "gm> say as Wren: It is I."])
def test_an_npc_gives_way_to_a_name_that_undo_brings_back(t, freeing, speaking):
    def cast(seat):
        return t.play(f"{seat}> cast").data["characters"]

    result = t.play(f"ann> {freeing}\ngm> npc Wren hidden\n{speaking}\nann> undo")
    assert cast("gm") == ["Wren", "Sabe", "Wren 2"]
    assert "is now Wren 2" in t.feed("gm")[-1]
    assert ("Wren 2" in result.reply) == ("Wren 2" in cast("bo")) == bool(speaking)
    t.play("gm> undo")
    assert cast("gm") == ["Wren", "Sabe"]
    t.play("gm> npc Abbot")
    assert cast("gm") == ["Wren", "Sabe", "Abbot"]


def test_undo_gives_a_name_back_to_the_private_character_that_had_to_give_it_up(t):
    t.play("dee> ooc: hi\ngm> scene Crypt with cy\ncy> take Odile\ndee> take Odile")
    assert "is now Odile Marsh 2" in t.feed("cy")[-1]
    t.play("dee> undo")
    assert t.play("cy> cast").data["characters"] == ["Wren", "Sabe", "Odile Marsh"]


@pytest.mark.parametrize("by_the_gm", ["gm> deadline: 1 minute", "gm> cancel"])
def test_a_former_gm_cannot_undo_what_was_done_in_that_seat(by_the_gm):
    t = Sitting("balance")
    t.play(f"ann> create Mira: A pilot\nbo> ooc: Here.\ngm> conflict for Mira: cross\n{by_the_gm}")
    t.wait(61)
    t.play("gm> handover bo")
    assert not t.view("gm").may_undo and "not yours" in t.refused("gm> undo")
    t.play("bo> undo")
    assert t.view("ann").awaited


def test_undoing_a_skip_names_the_move_that_was_made_for_the_player():
    t = Sitting("dharma")
    t.play(f"{AWAITING_ANN['dharma']}\ngm> skip ann")
    told = t.play("gm> undo").reply
    assert "moves on without ann" in told and "Sumana rests" in told


def test_undo_names_all_that_one_action_did():
    t = Sitting("balance")
    t.play("ann> take Wren\nann> burn 1 dharma stakes talk my way in")
    for told in (t.view("ann").preview("undo"), t.play("ann> undo").reply):
        assert "opens conflict" in told and "Wren burns 1 Dharma" in told
