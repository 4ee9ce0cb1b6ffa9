"""The GM narrates once the winner is known, or leaves a narration for each outcome."""

import pytest

from tests.games.karma.helpers import attempt, karma_table, offers, press

LEFT = 'gm> outcomes won "She is gone." lost "Irons."'


def ready_duel(trait="Tracking"):
    t = karma_table()
    t.play(f"ann> conflict against Reeve with {trait}/Might: slip away\ngm> answer with Law/Might: bring her in")
    return t


def asked(t):
    return [each.text for each in t.view("gm").prompts if each.suggested and "narrate" in each.verbs]


def test_the_gm_is_told_who_won_and_asked_to_narrate_but_nothing_waits():
    t = ready_duel()
    assert not any("narration" in each.ask for each in offers(t, "gm").values())
    t.play("gm> resolve")
    assert asked(t) == ["Conflict #1: Wren wins. Tell the table what happens."]
    assert t.play("ann> waiting").data == {"waiting": []}
    assert press(t, "gm", "Narrate", narration="She is gone.").told["bo"] == ["GM: She is gone."]
    assert not asked(t)


@pytest.mark.parametrize("line", ["narrate skip", "say: She is gone.", "narrate #1: She is gone."])
def test_the_asking_ends_and_an_undo_still_takes_back_the_result(line):
    t = ready_duel()
    t.play("gm> resolve\ngm> ooc: One moment.\nann> say: Ha!\ngm> say as Reeve: Stop!")
    assert asked(t)
    t.play(f"gm> {line}")
    assert not asked(t)
    t.play("gm> undo")
    assert not asked(t)
    t.play("gm> resolve")
    assert asked(t)


def test_a_script_that_never_narrates_is_asked_only_about_the_newest_result():
    t = karma_table()
    attempt(t, "Archery/Might", "good")
    attempt(t, "Archery/Might", "amazing")
    assert asked(t) == ["Conflict #2: Wren fails. Tell the table what happens."]


def test_nothing_is_narrated_before_a_result_or_into_a_scene_that_has_ended():
    t = karma_table()
    t.play("gm> scene Cellar with ann")
    number = t.play("ann> conflict with Archery/Might: hit it").data["number"]
    assert "nothing to narrate" in t.refused("gm> narrate: She hits it.")
    t.play("gm> resolve difficulty good\ngm> scene close")
    assert not asked(t) and "has ended" in t.refused(f"gm> narrate #{number}: She hits it.")


@pytest.mark.parametrize(("trait", "used", "unused"), [("Tracking", "gone", "Irons"), ("Lying", "Irons", "gone")])
def test_only_the_outcome_that_comes_true_is_posted_and_again_after_an_undo(trait, used, unused):
    t = ready_duel(trait)
    t.play(LEFT)
    told = t.play("gm> resolve").told["bo"]
    assert told[-1].startswith("GM: ") and used in told[-1] and not asked(t)
    t.play("gm> undo\ngm> resolve")
    assert [each.struck for each in t.entries("bo") if used in each.body] == [True, False]
    assert unused not in str(t.feed("bo")) and not asked(t)


def test_a_standing_order_resolves_and_narrates_while_the_gm_is_away():
    t = karma_table()
    t.play(f"gm> conflict as Reeve against Wren with Law/Might: bring her in\n{LEFT}\ngm> orders: resolve\ngm> away")
    t.play("ann> answer with Lying/Might: slip away")
    t.wait(1)
    assert t.feed("bo")[-1] == "GM: She is gone."


@pytest.mark.parametrize(
    "change", ["ann> answer with Tracking/Might: rob him", "bo> join beside Wren with Oar/Might: x"]
)
def test_an_outcome_that_is_out_of_date_becomes_a_draft_unless_it_is_saved_again(change):
    t = ready_duel()
    t.play(f"{LEFT}\n{change}\ngm> resolve")
    assert "gone" not in str(t.feed("bo")) and offers(t, "gm")["Narrate"].values["narration"] == "She is gone."
    t.play(f"gm> undo\n{LEFT}\ngm> resolve")
    assert t.feed("bo")[-1] == "GM: She is gone."


def test_an_outcome_is_held_back_once_a_goal_is_edited():
    t = ready_duel()
    goal = next(each.label for each in t.entries("ann") if "slip away" in each.text)
    t.play(f"{LEFT}\nann> edit {goal}: rob him\ngm> resolve")
    assert "gone" not in str(t.feed("bo")) and offers(t, "gm")["Narrate"].values["narration"] == "She is gone."


@pytest.mark.parametrize(
    ("script", "posted"),
    [
        ("gm> conflict as Reeve against Wren with Law/Might lethal: x\n{}\nann> answer with Lying/Might: y", False),
        ("gm> conflict as Reeve against Wren with Law/Might: x\n{}\nann> answer with Tracking/Might lethal: y", False),
        ("ann> conflict against Reeve with Tracking/Might lethal: y\n{}\ngm> answer with Law/Might: x", True),
    ],
)
def test_an_outcome_is_held_back_if_karma_saves_a_life_or_the_stakes_rise(script, posted):
    t = karma_table()
    t.play(script.format('gm> outcomes won "Left." lost "Left."') + "\ngm> resolve")
    assert ("GM: Left." in t.feed("bo")) == posted
    assert ["was not posted" in each for each in asked(t)] == [True] * (not posted)


def test_an_outcome_is_held_back_if_failing_is_made_lethal():
    t = karma_table()
    t.play(f"gm> conflict as Reeve with Law/Might: jump\n{LEFT}\ngm> resolve difficulty amazing lethal")
    assert "Irons" not in str(t.feed("bo")) and asked(t)


def test_undo_names_the_result_that_a_standing_order_brought_about():
    t = ready_duel()
    t.play("gm> orders: resolve\ngm> away")
    t.wait(1)
    assert "Wren wins conflict #1" in t.view("gm").preview("undo")


def test_an_erased_outcome_is_not_posted():
    t = ready_duel()
    t.play('gm> outcomes won "She is gone."')
    t.play(f"gm> erase {t.entries('gm')[-1].label}\ngm> resolve")
    assert "gone" not in str(t.feed("gm")) and asked(t)


def test_an_outcome_that_is_left_in_private_is_headed_by_its_conflicts_letter():
    t = karma_table()
    t.play("gm> scene Cellar with ann\nann> conflict against Reeve with Archery/Might: slip away")
    assert "Left for conflict A," in str(t.play('gm> outcomes won "She is gone."').told["gm"])
