"""Buttons, the board and the picture."""

import pytest

from diceless.kit.commands import fields_of
from tests.games.karma.helpers import ATTRIBUTES, TRAITS, duel, karma_table, press, sheet
from tests.support import Sitting


def test_a_whole_game_can_be_played_from_offers():
    t = Sitting("karma")
    assert [offer.verb for prompt in t.view("gm").prompts for offer in prompt.offers] == ["npc"]
    press(t, "ann", "Start with a name", name="Wren", concept="Poacher")
    press(t, "ann", "Choose Traits", traits=TRAITS)
    press(t, "ann", "Choose Attributes", attributes=ATTRIBUTES)
    press(t, "gm", "Approve")
    press(t, "bo", "Play Tomas Reyk")
    press(t, "gm", "Make an NPC", name="Reeve", ranks="amazing")
    press(t, "ann", "Open a conflict", against="Reeve", trait="Wealth", attribute="Charm", goal="bribe him")
    press(t, "ann", "Spend a point")
    press(t, "bo", "Join beside Wren", trait="Boxing", attribute="Might", goal="floor him")
    press(t, "gm", "Answer", trait="Sword", attribute="Might", lethal=True, goal="cut them down")
    press(t, "bo", "Withdraw")
    assert press(t, "gm", "Resolve").data["winners"] == ["Reeve"]
    press(t, "gm", "Record the cost", cost="a scar")
    press(t, "ann", "Suggest a detail", spend=True, detail="a horse")
    press(t, "gm", "Allow it for a point")
    t.play("ann> train Archery\ngm> time 10 months")  # Their buttons are beside the sheets.
    press(t, "ann", "Improve Archery")
    press(t, "ann", "Open a conflict", trait="Archery", attribute="Finesse", goal="split the wand")
    assert press(t, "gm", "Difficulty Excellent").data["winners"] == ["Wren"]
    assert sheet(t)["karma"] == 1
    assert all(prompt.optional for prompt in t.view("gm").prompts)


def test_a_changed_goal_makes_the_gms_button_stale():
    t = karma_table()
    t.play("ann> conflict with Archery/Might: hit it")
    key = t.view("gm").prompts[0].version
    t.play("ann> answer with Archery/Might: hit the king")
    assert t.view("gm").prompts[0].version != key


def test_the_picture_shows_my_own_seal_progress_and_the_ladder_to_those_who_may_know():
    t = karma_table()
    duel(t, "Archery/Might", "Law/Might")
    t.play("ann> conflict with Archery/Might spend: hit it")
    mine, gms = t.view("ann").picture, t.view("gm").picture
    assert (mine.conflicts[0].sides[0][0].seal.spend, gms.conflicts[0].sides[0][0].seal) == (True, None)
    assert [rung.outcome for rung in gms.last.ladder.rungs] == ["tied", "decided", "unreached", "unreached"]
    assert mine.last.ladder is None
    sheets = list(filter(None, map(t.view("ann").sheet_picture, t.view("ann").characters)))
    assert [each.name for each in sheets] == ["Wren", "Osk"]
    progress = next(each.progress for each in sheets[0].traits if each.name == "Archery")
    assert (progress.uses.have, progress.uses.need, progress.losses.short) == (1, 10, 0)


def test_the_board_keeps_the_result_that_came_last():
    t = karma_table()
    t.play("ann> conflict with Archery/Might: first\nbo> conflict with Digging/Might: second")
    t.play("gm> resolve #2 difficulty good\ngm> resolve #1 difficulty good")
    assert t.view("ann").picture.last.number == 1
    t.play("gm> undo")
    assert t.view("ann").picture.last.number == 2


def test_the_offered_difficulties_reach_past_the_best_trait():
    t = karma_table()
    t.play("ann> conflict with Tracking/Might: find the camp")
    (prompt,) = t.view("gm").awaited
    assert "find the camp" in prompt.text
    assert ("Difficulty Incredible", "If they spent") in [(each.label, each.detail) for each in prompt.offers]
    assert "resolves it at once" in prompt.text


def test_the_button_that_cancels_a_spend_says_so():
    t = karma_table()
    t.play("ann> conflict with Archery/Might spend: hit it")
    assert any("is secretly spending a point" in each.text for each in t.view("ann").prompts)
    press(t, "ann", "Take the point back")
    assert not t.state.conflicts[1].seals


def test_a_goal_is_told_when_declared_and_in_the_result_and_is_not_on_the_card():
    t = karma_table()
    for line in ("ann> conflict against Reeve with Archery/Might: slip away", "gm> answer with Law/Might: hold her"):
        t.play(line)
        assert "slip away" not in str(
            [each.brief or each.text for seat in ("gm", "ann", "bo") for each in t.view(seat).prompts]
        )
    t.play("ann> answer with Tracking/Might: slip away\ngm> resolve")
    assert str(t.feed("gm")).count("slip away") == 2


@pytest.mark.parametrize(
    ("wren", "reeve", "why"),
    [
        ("Tracking/Might", "good", "Wren's Outstanding Tracking beats Reeve's Good Law."),
        (
            "Archery/Reason spend",
            "excellent",
            "Karma lifts Wren's Archery to Excellent, and Reason to Outstanding. "
            "Both Traits are Excellent, but Wren's Outstanding Reason beats Reeve's Excellent Might.",
        ),
        ("Archery/Intuition", "good", "but Wren has a Karma pool and Reeve has none."),
        ("Archery/Intuition", "good, karma 7", "but Reeve has more Karma: 7 to 5."),
        ("Archery/Intuition", "good, karma 5", "They are evenly matched in every way, so a coin decides it for"),
    ],
)
def test_a_result_is_explained_in_sentences(wren, reeve, why):
    t = karma_table(reeve)
    duel(t, wren, "Law/Might")
    assert why in t.feed("gm")[-1]


def test_nobody_known_to_be_in_another_scene_is_offered_as_an_opponent():
    t = karma_table()
    t.play("gm> scene Cellar with ann")

    def offered(seat, actor):
        view = t.view(seat)
        command = view.grammar.command("conflict")
        against = next(each for each in fields_of(command) if each.name == "against")
        return view.choices(command, against, {"actor": actor})

    assert offered("ann", "Wren") == offered("gm", "Osk") == ["Reeve"]
    assert offered("gm", "Reeve") == ["Wren", "Osk"]
    assert offered("bo", "Osk") == ["Wren", "Reeve"]  # Where Wren is must stay a secret.
    assert offered("bo", "Wren") == ["Osk", "Reeve"]


def test_the_dead_are_not_offered_to_act_in_a_conflict():
    t = karma_table("poor")
    duel(t, "Tracking/Reason lethal", "Law/Might")
    assert not sheet(t, "Reeve")["alive"]
    view = t.view("gm")
    for command in map(view.grammar.command, ("conflict", "join")):
        actor = next(each for each in fields_of(command) if each.name == "actor")
        assert view.choices(command, actor) == ["Wren", "Osk"]


@pytest.mark.parametrize(("reeve", "cell"), [("", "5 points"), (" spend", "5 points, before spending")])
def test_pools_are_compared_as_they_were_before_any_spend(reeve, cell):
    t = karma_table("good, karma 5")
    duel(t, "Archery/Might spend", f"Law/Might{reeve}")
    assert t.view("gm").picture.last.ladder.rungs[2].values == ("5 points, before spending", cell)
