"""Counters and clocks: who sees them, and what a private scene does to them."""

import pytest

from diceless.kit import limits
from tests.properties import checks
from tests.table.test_words import stored


def seen(t, seat):
    return {each["name"]: each["value"] for each in t.play(f"{seat}> counters").data["counters"]}


def test_a_number_and_a_clock_are_made_moved_renamed_and_removed(t):
    t.play("gm> counter Torches value 5\ngm> counter The alarm segments 4\ngm> tick tor by -7")
    assert t.play("gm> tick the al value 3\ngm> tick The alarm").told["cy"] == [
        "The clock “The alarm” is at 4 of 4. It is full."
    ]
    assert "from 0 to 4" in t.refused("gm> tick The alarm")
    t.play("gm> edit-counter Torches called Lamps")
    assert seen(t, "cy") == {"Lamps": -2, "The alarm": 4}
    checks.reloads_the_same(t)
    t.play("gm> edit-counter alarm remove")
    assert seen(t, "cy") == {"Lamps": -2}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("gm> counter doom", "already a counter"),
        ("gm> counter Fuse segments 1", "2 to 24"),
        ("gm> counter Fuse segments 4 value 5", "from 0 to 4"),
        ("gm> tick Doom by 999999999", "runs only from"),
        ("gm> tick Doom by 1 value 2", "not both"),
        ("gm> edit-counter Doom", "Either"),
        ("gm> edit-counter Doom reveal", "already see"),
        ("gm> edit 3: " + "x" * 81, "Shorten"),
        ("ann> tick Doom", "Only the Referee"),
    ],
)
def test_what_makes_no_sense_is_refused(t, line, cause):
    t.play("gm> counter Doom value 1")
    assert cause in t.refused(line.replace("edit 3", f"edit {t.entries('gm')[-1].label}"))


def test_there_is_a_limit(t):
    t.play("\n".join(f"gm> counter Number {n}" for n in range(limits.COUNTERS)))
    assert f"at most {limits.COUNTERS}" in t.refused("gm> counter One more")


def test_a_secret_one_shows_nothing_until_it_is_revealed_and_then_no_earlier_name(t):
    before = checks.look(t, t.seat("ann")), t.feed("ann")
    t.play("gm> counter PLUM rises segments 6 hidden\ngm> tick PLUM by 2\ngm> edit-counter PLUM called The tide")
    assert (checks.look(t, t.seat("ann")), t.feed("ann")) == before
    assert t.play("gm> edit-counter tide reveal").told["ann"] == ["The clock “The tide” is at 2 of 6."]
    assert "PLUM" not in str(t.feed("ann"))


def test_what_a_private_scene_does_shows_outside_only_when_it_ends(t):
    t.play("gm> counter Alarm segments 6 value 1\ngm> counter Plot hidden\ngm> scene Cellar with ann")
    before = checks.look(t, t.seat("bo")), t.feed("bo")
    t.play("gm> tick Alarm by 2\ngm> counter Air value 3\ngm> edit-counter Plot reveal")
    assert "open table" in t.refused("gm> edit-counter Alarm remove")
    assert (checks.look(t, t.seat("bo")), t.feed("bo")) == before
    assert t.play("gm> enter\ngm> tick Alarm").told["bo"] == ["The clock “Alarm” is at 2 of 6."]
    assert "4 in Cellar" in t.play("gm> counters").reply
    assert (seen(t, "ann"), seen(t, "bo")) == ({"Alarm": 4, "Plot": 0, "Air": 3}, {"Alarm": 2})
    assert t.play("gm> scene Cellar close").told["bo"] == ["The clock “Alarm” is at 4 of 6."]
    t.play("gm> edit-counter Air reveal")
    assert seen(t, "bo") == {"Alarm": 4, "Air": 3}


def test_its_name_can_be_erased_and_it_still_works(t):
    t.play("gm> counter PLUM one\ngm> counter PLUM two\ngm> tick PLUM two")
    for entry in t.entries("gm")[-3:-1]:
        t.play(f"gm> erase {entry.label}")
    assert "PLUM" not in stored(t) + repr(t.table.setup)
    t.play("gm> tick Counter 2")
    assert seen(t, "ann") == {"Counter": 0, "Counter 2": 2}
