"""What is done in a private scene stays there until it ends."""

import pytest

from diceless import games
from tests.games.karma.helpers import karma_table
from tests.properties import checks
from tests.support import Sitting

NPC = {"karma": "npc Spy: good", "balance": "npc Spy: In a grey coat", "dharma": "npc Spy ignorant: Greed"}


def balance():
    t = Sitting("balance")
    t.play("ann> take Wren\nbo> take Odile\ngm> conflict for Odile: row\ngm> scene Cellar with ann")
    return t


def dharma_of(t, seat):
    return t.play(f"{seat}> sheet Wren").data["dharma"]


@pytest.mark.parametrize("game", games.NAMES)
def test_an_npc_made_inside_is_known_there_alone(game):
    t = Sitting(game)
    t.play(f"bo> ooc: hello\nann> ooc: hello\ngm> scene Cellar with ann\ngm> {NPC[game]}\ngm> scene close")
    assert "Spy" in t.play("ann> cast").reply
    assert "Spy" not in t.play("bo> cast").reply + "".join(t.feed("bo"))
    t.play("gm> say as Spy: Good evening.")
    assert "Spy" in t.play("bo> cast").reply


def test_outsiders_see_a_sheet_as_it_was_until_the_scene_ends():
    t = balance()
    t.play("ann> burn 3 dharma stakes pick the lock\ngm> scene\ngm> award all")
    assert (dharma_of(t, "ann"), dharma_of(t, "gm"), dharma_of(t, "bo")) == (8, 8, 11)
    assert "Wren" not in t.feed("bo")[-1]
    checks.reloads_the_same(t)
    t.play("gm> scene Cellar close")
    assert dharma_of(t, "bo") == 8


def test_a_later_member_sees_the_sheet_and_a_later_scene_hides_it_again():
    t = balance()
    t.play("cy> ooc: hi\nann> burn 1 dharma stakes one\ngm> scene Cellar with bo\ngm> scene Attic with ann")
    t.play("ann> burn 1 dharma stakes two")
    assert [dharma_of(t, seat) for seat in ("ann", "bo", "cy")] == [8, 9, 10]


def test_conflicts_inside_leave_no_gap():
    t = balance()
    inside = t.play("ann> conflict: one\nann> conflict: two\nann> status").data["number"]
    assert t.play("bo> conflict: three\nbo> status").data["number"] == 2
    assert inside % 100 == 2
    assert t.play(f"gm> status #{inside}").data["stakes"] == "two"
    t.refused(f"bo> status #{inside}")


def test_a_name_taken_inside_is_free_outside():
    t = balance()
    t.play("ann> rename Wren to Fox\nbo> create Fox: Red")
    assert t.play("bo> cast").data["characters"] == ["Wren", "Odile Marsh", "Fox"]
    assert t.play("ann> cast").data["characters"] == ["Fox 2", "Odile Marsh", "Fox"]


def test_a_fight_in_the_open_does_not_overwrite_what_was_done_inside():
    t = Sitting("dharma")
    t.play("ann> take Sumana\nbo> take Tissa\ngm> npc Brute awake: Right View\ngm> scene Cellar with ann")
    t.play("gm> set Brute add Scorn\ngm> scene")
    assert t.play("bo> sheet Brute").data["attachments"] == []
    t.play("bo> challenge raise against Brute with Look to the Righteous: hm\ngm> number 0 opposing lower\nbo> yield")
    assert [t.play("gm> sheet Brute").data[key] for key in ("attachments", "drift")] == [["Scorn"], 1]


def test_a_challenge_inside_does_not_show_by_ending_the_chance_to_kill():
    t = Sitting("dharma")
    t.play("ann> take Sumana\nbo> take Tissa\ngm> set Sumana add Hatred\ngm> npc Foe object\ngm> npc Door object")
    t.play("ann> challenge lower against Foe with Violence: bash\ngm> number -14\ngm> scene Cellar with ann")
    before = checks.look(t, t.seat("bo"))
    t.play("ann> challenge lower against Door with Violence: bash")
    assert checks.look(t, t.seat("bo")) == before


def test_a_deadline_does_not_show_that_an_opponent_has_died_in_private():
    t = Sitting("karma")
    t.play("bo> take Nell\nann> ooc: hi\ngm> npc Heir\ngm> deadline: 1 day\ngm> scene Den with ann\ngm> set Heir: dead")
    t.play("bo> conflict against Heir with Lying/Charm: get past")
    view = t.view("bo")
    assert "must answer" in view.prompts[0].text
    assert view.due(view.prompts[0]) == t.now + 86400 and view.due_text(view.prompts[0])


@pytest.mark.parametrize("inside", ["", "ann> burn 3 dharma stakes pick the lock\n"])
def test_an_award_to_all_does_not_show_who_has_been_taken_aside(inside):
    def seen_by_bo(meanwhile):
        t = Sitting("balance")
        t.play(f"ann> create Wren: A thief\nbo> create Odile: A pilot\n{meanwhile}gm> award all")
        return t.feed("bo"), t.view("bo").picture

    assert seen_by_bo(f"gm> scene Cellar with ann\n{inside}") == seen_by_bo("")


def test_the_end_of_a_wait_for_rebirth_does_not_show_who_has_been_taken_aside():
    def feeds(meanwhile):
        t = Sitting("dharma")
        t.play(f"ann> take Sumana\nbo> take Tissa\ngm> set Sumana dead\n{meanwhile}gm> time 49 days")
        return t.feed("bo"), t.feed("ann")[-1]

    assert feeds("gm> scene Cellar with ann\n") == feeds("")


@pytest.mark.parametrize("inside", ["", "ann> train Climbing\n"])
def test_the_passing_of_time_does_not_show_who_has_been_taken_aside(inside):
    def seen_by_bo(meanwhile):
        t = karma_table()
        t.play("ann> train Archery\nann> study Herbs\ngm> study Herbs as Wren months 1")
        t.play(f"{meanwhile}gm> time 5 weeks")
        assert "Herbs rises" in t.feed("ann")[-1]
        checks.reloads_the_same(t)
        view = t.view("bo")
        return t.feed("bo"), list(map(view.sheet_picture, view.characters))

    assert seen_by_bo(f"gm> scene Cellar with ann\n{inside}") == seen_by_bo("")


def test_the_passing_of_time_does_not_uncover_what_an_npc_did_in_private():
    t = karma_table()
    t.play("gm> npc Ferryman: good, Rowing good\ngm> train Rowing as Ferryman\ngm> scene Cellar with ann")
    t.play("gm> rename Ferryman to Plum\ngm> time 1 weeks")
    assert [t.view(seat).characters[-1].name for seat in ("ann", "bo")] == ["Plum", "Ferryman"]
