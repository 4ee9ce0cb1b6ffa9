"""Twin tables that differ only in a secret must look the same to everyone outside it."""

import pytest

from tests.games.karma.helpers import karma_table, press, sheet

LOOKS = ("status", "status #1", "sheet Wren", "sheet Reeve", "waiting", "analyse", "cast")


def outside(t, seat, tries=()):
    """Give all that a seat can learn by looking, and then by trying these commands."""
    view = t.view(seat)
    results = [t.submit(seat, line) for line in (*LOOKS, *tries)]
    pictures = view.picture, [*map(view.sheet_picture, view.characters)]
    return view.prompts, view.board, pictures, [(each.ok, each.reply, each.data) for each in results], t.feed(seat)


def assert_twins(script, secrets, seats, tries=(), reeve="good, karma 3"):
    for seat in seats:
        seen = []
        for secret in secrets:
            t = karma_table(reeve.format(secret))
            t.play(script.format(secret))
            seen.append(outside(t, seat, tries))
        assert all(each == seen[0] for each in seen)


OPENING = (
    "gm> set Wren: karma 1, Dancing average, Dancing uses 5\ngm> conflict as Reeve against Wren with Law/Might: x\n"
)


@pytest.mark.parametrize(
    ("script", "secrets"),
    [
        ("ann> answer with Archery/Might {}: flee", ("", "spend")),
        ("ann> answer with Archery/Might: flee\n{}", ("", "ann> spend yes", "ann> answer with arch/might spend: Flee")),
        (
            "ann> answer with Archery/Might spend: flee\n{}",
            ("", "ann> spend no", "ann> answer with Archery/Might: flee"),
        ),
        ("ann> answer with Archery/Might: flee\nann> answer with Lying/Might {}: hide\ngm> undo", ("", "spend")),
        ("ann> answer with Archery/Might {}: flee\ngm> cancel", ("", "spend")),
    ],
)
def test_a_players_seal(script, secrets):
    assert_twins(OPENING + script, secrets, ("gm", "bo"), ("undo", "undo"))


@pytest.mark.parametrize(
    "line",
    [
        "answer as Wren with Lying/Charm: hide",
        "answer as Wren with Archery/Might: flee",
        "answer as Wren with Archery/Might spend: flee",
        "spend yes as Wren",
        "spend no as Wren",
        "conflict as Wren with Lying/Charm spend: hide",
        "suggest as Wren spend: a ladder",
        "improve Dancing as Wren",
        "remove ann",
    ],
)
def test_the_gm_cannot_learn_a_seal_by_acting_for_its_player(line):
    assert_twins(OPENING + "ann> answer with Archery/Might {}: flee", ("", "spend"), ("gm",), (line, "status #1"))


def test_the_gm_does_not_wipe_a_seal_by_answering_for_its_player():
    t = karma_table()
    t.play("ann> conflict with Archery/Might spend: hit it\ngm> answer as Wren with Archery/Finesse: hit it")
    t.play("gm> resolve difficulty good")
    assert sheet(t)["karma"] == 4


def test_an_undo_keeps_the_newest_seal():
    t = karma_table()
    t.play("ann> conflict with Archery/Might spend: hit it\ngm> award Osk\nann> spend no\ngm> undo")
    t.play("gm> resolve difficulty good")
    assert (sheet(t)["karma"], sheet(t, "Osk")["karma"]) == (5, 5)


DUEL = "ann> conflict against Reeve with Tracking/Might: flee\ngm> answer with law/Might"


@pytest.mark.parametrize("ending", ["", "gm> resolve"])
def test_an_npcs_spend(ending):
    assert_twins(DUEL + " {}: stop her\n" + ending, ("", "spend"), ("ann", "bo"), ("undo",))


@pytest.mark.parametrize("ending", ["", ": stop her", ": stop her\ngm> resolve"])
def test_an_npcs_ranks_pool_and_traits_and_the_step_that_decided(ending):
    script = DUEL + ending if ending else DUEL.split("\n")[0]
    sheets = ("poor", "good, karma 9", "Law outstanding, Might pathetic", "Law outstanding, Might poor, karma 2")
    tries = (
        "conflict against Reeve with Lew/Might: x",
        "answer as Reeve with Law/Might spend: x",
        "improve Law as Reeve",
    )
    assert_twins(script, sheets, ("ann", "bo"), tries, reeve="{}")


def test_a_difficulty():
    script = "ann> conflict with Archery/Might: hit it\ngm> resolve difficulty {}"
    assert_twins(script, ("excellent", "amazing"), ("ann", "bo"))


def test_what_the_gm_does_to_an_npcs_sheet():
    edits = ("set Reeve: karma 9", "award Reeve: bravado", "train Law as Reeve", "study Maps as Reeve", "note: x")
    assert_twins("gm> {}\ngm> time 5 months", (*edits, "equip as Reeve: a writ"), ("ann",), ("undo",))


def test_a_hidden_npc():
    script = "gm> {}\ngm> time 1 week"
    hidden = "npc Heir hidden: good\ngm> set Heir: dead\ngm> revive Heir\ngm> overrule Heir: no\ngm> train Law as Heir"
    tries = ("sheet Heir", "conflict against Heir with Lying/Charm: x", "join beside Heir with Lying/Charm: x")
    assert_twins(script, ("note: nobody", hidden), ("ann",), tries)


def test_a_new_answer_can_keep_the_seal():
    t = karma_table()
    t.play("ann> conflict with Archery/Might spend: hit it\nann> answer with Archery/Finesse keep-seal: hit it twice")
    assert t.state.conflicts[1].seals


def test_a_seal_stays_sealed_when_spends_are_opened_meanwhile():
    script = OPENING + "gm> rule spend open\nann> answer with Archery/Might {}: flee"
    assert_twins(script, ("", "spend"), ("gm", "bo"), ("undo",))


@pytest.mark.parametrize("ending", ["", "gm> undo", "gm> cancel", "ann> answer with Archery/Might: hide\ngm> resolve"])
def test_left_narrations_until_one_is_used(ending):
    left = ("", 'gm> outcomes won "She is gone." lost "Irons."', 'gm> outcomes lost "Irons."\ngm> outcomes no-lost')
    assert_twins(DUEL + ": stop her\n{}\n" + ending, left, ("ann", "bo"), ("undo", "outcomes", "search Irons"))


@pytest.mark.parametrize("ending", ["", "gm> show", "gm> undo"])
def test_the_narration_that_did_not_come_true(ending):
    script = DUEL + ': stop her\ngm> outcomes won "She is gone." {}\ngm> resolve\n' + ending
    assert_twins(script, ("", 'lost "Irons."'), ("ann", "bo"), ("undo", "search Irons", "recap"))


def test_a_trait_that_is_called_uncommon_in_a_private_scene():
    seen = []
    for inside in (False, True):
        t = karma_table()
        t.play("gm> scene Cellar with ann")
        if inside:
            t.play("ann> conflict with Surgery/Reason: mend him")
            press(t, "gm", "Surgery is not common here")
            assert t.play("gm> resolve difficulty average").data["winners"] == []
        seen.append(outside(t, "bo", ("conflict with Surgery/Reason: mend her",)))
    assert seen[0] == seen[1]


@pytest.mark.parametrize(("rule", "readers"), [("", "only you"), ("gm> rule spend open\n", "everyone")])
def test_a_spend_says_who_will_learn_of_it(rule, readers):
    t = karma_table()
    t.play(rule + OPENING + "ann> answer with Archery/Might spend: flee")
    view = t.view("ann")
    assert view.readers_of("spend no").text == readers
    assert view.readers_of("spend").text == ("readers not yet known" if rule else readers)
