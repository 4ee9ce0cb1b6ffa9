"""Story turns: `ask`, and what answers it."""

import pytest

from diceless.service.accounts.notices import Notices
from tests.support import Sitting

DAY = 86400


@pytest.fixture
def t():
    sitting = Sitting("balance")
    sitting.play("ann> create Mira: A smuggler.\nbo> create Tam: A porter.\ngm> seat cy\ngm> seat di spectator")
    return sitting


def waiting(t, seat="gm"):
    return [each["seat"] for each in t.submit(seat, "waiting").data["waiting"]]


def notices(t, seat):
    return Notices(t.view(seat)).awaited()


def test_each_is_awaited_until_they_post_to_the_story(t):
    asked = t.play("gm> ask all: What do you do?")
    assert asked.told["di"] == ["GM: What do you do?"]
    assert asked.data["asked"] == waiting(t, "di") == ["ann", "bo", "cy"]
    t.play("ann> ooc: One moment.\nann> whisper gm: May I?\nann> note: Hm.\ngm> say: Well?\nbo> say: I run.")
    assert waiting(t) == ["ann", "cy"]
    t.play("gm> say as Mira: She hides.\ncy> decline")
    assert waiting(t) == []
    assert "No question" in t.refused("cy> decline")


def test_prose_that_goes_with_a_move_is_an_answer_too():
    t = Sitting("karma")
    t.play("ann> take\ngm> ask ann: Well?")
    t.play(f"ann> {t.view('ann').spell(t.submit('ann', 'take').offers[0])}")
    trait = next(iter(t.submit("ann", "sheet").data["traits"]))
    t.play(f'ann> conflict with {trait}/Might saying "I leap.": Cross the gap')
    assert waiting(t) == ["gm"]


def test_an_npc_may_ask_and_a_character_may_be_named():
    t = Sitting("karma")
    t.play("gm> seat ann\ngm> seat All\ngm> npc Ferryman hidden: good")
    assert t.play("gm> ask @all as Ferryman: Who pays?").told["ann"] == ["Ferryman: Who pays?"]
    assert waiting(t) == ["All"]
    assert "NPC" in t.refused("gm> ask Ferryman: Well?")


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("gm> ask di: Well?", "spectator"),
        ("gm> ask ann, zed: Well?", "zed"),
        ("ann> ask bo: Well?", "Only the Referee"),
    ],
)
def test_a_question_that_cannot_be_put_posts_nothing(t, line, why):
    assert why in t.refused(line)


def test_asking_again_is_a_new_turn_for_just_those_asked(t):
    t.play("gm> deadline: 1 day\ngm> ask Mira, bo: Well?")
    before = notices(t, "ann") + notices(t, "bo")
    t.wait(3600)
    t.play("gm> ask ann: And now?\ngm> seat bo called Bob")
    (ann,), (bo,) = notices(t, "ann"), notices(t, "Bob")
    assert (ann.key == before[0].key, bo.key == before[1].key) == (False, True)
    assert t.table.setup.waits[ann.key].due == t.table.setup.waits[bo.key].due + 3600


def test_reminders_deadlines_nudges_and_the_pause_card_work_as_for_any_turn(t):
    t.play("gm> deadline: 1 day\ngm> ask ann: Well?\ngm> nudge\nbo> pause")
    assert "nudges ann" in t.feed("ann")[-2]
    assert notices(t, "ann") == []
    t.wait(5 * DAY)
    t.play("bo> resume")
    t.wait(0.8 * DAY)
    assert "Reminder" in t.feed("ann")[-1]
    assert waiting(t) == ["ann"]
    t.wait(0.2 * DAY)
    assert "Time is up" in t.feed("bo")[-2]
    assert (waiting(t), t.table.setup.waits) == ([], {})


def test_a_skip_takes_the_question_before_a_conflict_and_undo_leaves_questions_alone(t):
    t.play("gm> ask ann, bo: Well?\ngm> conflict for Mira: The gate.\ngm> skip ann")
    assert [(each["seat"], each["conflict"]) for each in t.submit("gm", "waiting").data["waiting"]] == [
        ("ann", 1),
        ("bo", None),
    ]
    t.play("gm> undo")
    assert waiting(t) == ["bo"]


@pytest.mark.parametrize(
    "ending",
    [
        "gm> unask ann",
        "gm> remove ann",
        "ann> leave-table forever",
        "gm> seat ann spectator\ngm> seat ann player",
        "gm> handover ann\nann> handover gm",
    ],
)
def test_a_question_ends_with_its_seat_or_when_it_is_withdrawn(t, ending):
    t.play(f"gm> ask ann, bo: Well?\n{ending.replace('handover gm', 'handover @gm')}")
    assert waiting(t) == ["bo"]


def test_a_private_scene_has_questions_of_its_own(t):
    t.play("gm> ask all: Well?\ngm> scene The Cellar with ann, bo\ngm> ask all: And here?")
    assert "not in the private scene" in t.refused("gm> ask cy: You too?")
    assert waiting(t, "ann") == ["ann", "bo", "cy", "ann", "bo"]
    t.play("ann> say: Down here.\ngm> skip bo in-public")
    assert waiting(t, "ann") == ["ann", "cy", "bo"]
    t.play("gm> scene The Cellar close")
    assert waiting(t) == ["ann", "cy"]


def test_an_outsider_learns_nothing_of_a_private_question():
    def seen(secret):
        t = Sitting("balance")
        t.play(f"gm> seat ann\ngm> seat bo\ngm> deadline: 1 day\n{secret}\ngm> ask all in-public: Well?")
        t.play("ann> say: Hush." if secret else "")
        view = t.view("bo")
        return t.feed("bo"), view.prompts, notices(t, "bo"), t.submit("bo", "waiting").reply, view.complete("ask ")

    assert seen("") == seen("gm> scene The Cellar with ann\ngm> ask ann: Psst?\ngm> nudge\ngm> ask all: Again? @all")


def test_the_gm_is_called_and_named_by_the_games_own_title():
    t = Sitting("balance")
    t.play("gm> seat ann\nann> ooc: @Referee, is it raining?\ngm> say: It pours, @ann.")
    titles = [[each.title for each in Notices(t.view(seat)).after(0)] for seat in ("gm", "ann")]
    assert titles == [["ann (ooc) mentions you"], ["Referee mentions you"]]


def test_at_all_calls_whoever_reads_the_post_but_not_its_writer(t):
    def called():
        return [seat for seat in ("gm", "ann", "bo", "di") if Notices(t.view(seat)).of(t.entries(seat)[-1])]

    t.play("ann> ooc: mail me@all.example, or @allan")
    assert called() == []
    t.play("gm> scene The Cellar with ann\nann> say: Look, @ALL!")
    assert called() == ["gm"]
    t.play("bo> ooc: @all, shall we start?")
    assert called() == ["gm", "ann", "di"]
