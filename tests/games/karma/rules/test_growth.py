"""Improvement by use, training and study."""

import pytest

from tests.games.karma.helpers import attempt, karma_table, sheet


def archery(t):
    return sheet(t)["traits"]["Archery"]


@pytest.mark.parametrize(
    ("start", "uses", "each", "then"),
    [
        ("pathetic", 5, 0, "Poor"),
        ("poor", 5, 0, "Average"),
        ("average", 5, 0, "Good"),
        ("good", 10, 1, "Excellent"),
        ("excellent", 20, 2, "Outstanding"),
        ("outstanding", 40, 4, "Incredible"),
        ("incredible", 80, 8, "Spectacular"),
        ("spectacular", 160, 16, "Amazing"),
        ("amazing", 320, 32, "Phenomenal"),
    ],
)
def test_rule_21_both_roads_to_each_rank(start, uses, each, then):
    t = karma_table()
    t.play(f"gm> rule supernatural yes\ngm> set Wren: Archery {start}")
    for counts in [(uses - 1, each, each), (uses, each - 1, each), (uses, each, each - 1)][: 3 if each else 1]:
        t.play("gm> set Wren: Archery uses {}, Archery wins {}, Archery losses {}".format(*counts))
        assert "1 more" in t.refused("ann> improve Archery")
    t.play(f"gm> set Wren: Archery uses {uses}, Archery wins {each}, Archery losses {each}\nann> improve Archery")
    assert (archery(t)["rank"], sheet(t)["karma"]) == (then, 4)
    t.play(f"gm> set Wren: Archery {start}\nann> train Archery\ngm> time {uses * 4 - 1} weeks")
    assert "1 more week" in t.refused("ann> improve Archery")
    t.play("gm> time 1 week\nann> improve Archery")
    assert (archery(t)["rank"], sheet(t)["karma"]) == (then, 3)


def test_story_time_is_shown_in_the_units_that_the_gm_uses():
    t = karma_table()
    for passing, shown in (("1 years", "1 year"), ("9 weeks", "1 year, 2 months and 1 week")):
        t.play(f"gm> time {passing}")
        assert t.view("ann").picture.story_time == shown


def test_rule_21_a_rise_needs_a_point():
    t = karma_table()
    t.play("ann> train Archery\ngm> time 10 months\ngm> set Wren: karma 0")
    assert "no Karma" in t.refused("ann> improve Archery")


def test_rule_22_a_rise_starts_afresh_and_stops_at_incredible_and_at_a_tank():
    t = karma_table()
    attempt(t, "Tracking/Might", "good")
    t.play("ann> train Tracking\ngm> time 40 months\nann> improve Tracking")
    assert sheet(t)["traits"]["Tracking"] == {"rank": "Incredible", "kind": "skill", "uses": 0, "wins": 0, "losses": 0}
    assert sheet(t)["training"] is None
    t.play("gm> set Wren: Tracking uses 99, Tracking wins 9, Tracking losses 9, Lying uses 9")
    assert "supernatural" in t.refused("ann> improve Tracking")
    assert "Tank" in t.refused("ann> improve Lying")
    assert "Tank" in t.refused("ann> train Lying")
    t.play("gm> set Wren: Tracking amazing, Lying average\nann> train Lying")


def test_rule_23_each_conflict_is_a_use_unless_it_is_practice():
    t = karma_table()
    attempt(t, "Archery/Might", "good")
    attempt(t, "Archery/Might", "amazing")
    attempt(t, "Archery/Might", "good practice")
    attempt(t, "Dancing/Might", "good practice")
    attempt(t, "Juggling/Might spend", "good")
    traits = sheet(t)["traits"]
    assert traits["Archery"] == {"rank": "Good", "kind": "skill", "uses": 2, "wins": 1, "losses": 1}
    assert traits["Juggling"] == {"rank": "Average", "kind": "skill", "uses": 1, "wins": 1, "losses": 0}
    assert "Dancing" not in traits


def test_rule_24_training_counts_story_time_and_uses_and_is_lost_by_a_lapse_or_a_change():
    t = karma_table()
    t.play("ann> train Archery\ngm> time 2 months\nann> train Archery")
    t.refused("ann> time 2 months")
    attempt(t, "Archery/Might", "good")
    attempt(t, "Archery/Might", "good practice")
    attempt(t, "Tracking/Might", "good")
    assert sheet(t)["training"] == {"skill": "Archery", "weeks": 9}
    t.play("gm> lapse Wren\ngm> time 3 weeks")
    assert sheet(t)["training"] == {"skill": "Archery", "weeks": 3}
    t.play("ann> train Tracking\nann> train Archery")
    assert sheet(t)["training"] == {"skill": "Archery", "weeks": 0}


def test_rule_25_a_knowledge_rises_by_study_alone_and_for_no_karma():
    t = karma_table()
    attempt(t, "Herbs/Reason", "good")
    assert sheet(t)["traits"]["Herbs"]["uses"] == 0
    assert "study" in t.refused("ann> train Herbs")
    assert "study" in t.refused("ann> improve Herbs")
    t.refused("ann> study Herbs months 1")
    assert "36 months" in t.play("ann> study Herbs").reply
    t.play("gm> study Herbs as Wren months 30\ngm> time 119 weeks")
    assert "some graduate study" in t.play("ann> sheet").reply
    t.play("gm> time 1 week")
    assert (sheet(t)["traits"]["Herbs"]["rank"], sheet(t)["karma"]) == ("Outstanding", 5)


def test_rule_26_merits_and_attributes_change_only_by_the_gms_edit():
    t = karma_table()
    for line in ("improve Wealth", "train Wealth", "study Wealth", "improve Might", "train Might", "study Reason"):
        assert "story" in t.refused(f"ann> {line}")
    t.refused("ann> set Wren: Wealth excellent")
    t.play("gm> set Wren: Wealth excellent, Might good")
    assert sheet(t)["traits"]["Wealth"]["rank"] == "Excellent"
    assert (sheet(t)["traits"]["Wealth"]["kind"], sheet(t)["attributes"]["Might"]) == ("merit", "Good")
