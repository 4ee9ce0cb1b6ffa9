"""Preparing scenes, and starting them."""

import io
import json

import pytest
from sqlalchemy import select

from diceless.export import campaign
from diceless.export.formats import STORY_FORMATS
from diceless.export.story import Story
from diceless.kit import limits
from diceless.kit.errors import Refused
from diceless.service.results import CommandFields
from diceless.store.schema.games import metadata
from tests.properties.checks import look
from tests.service.adventures.test_files import saved, started
from tests.support import Sitting

CRYPT = """
gm> npc Veiled Abbot hidden
gm> write Crypt Key: It is cold.
gm> prepare Crypt cast Veiled Abbot handouts Crypt Key notes "He lies." steps "say as Veiled Abbot: Kneel.": It drips.
"""


def inn(script=""):
    t = Sitting("balance")
    t.play("ann> create Wren: a pilot\nbo> create Sabe: a doctor\n" + script)
    return t


def titles(t):
    return t.play("gm> prepared").data["titles"]


def coming(t):
    return [offer.label for prompt in t.view("gm").prompts for offer in prompt.offers if offer.verb == "next"]


def everything_seen(t, seat):
    view = t.view(seat)
    seen = [look(t, view.me.id), t.feed(seat), view.prepared_scenes(), view.may_undo]
    seen += [view.complete(line) for line in ("", "begin ", "prepared C", "sheet V", "read C", "edit-prepared ")]
    for format in ("markdown", "html", "bbcode"):
        STORY_FORMATS[format].write(Story(view), out := io.BytesIO())
        seen.append(out.getvalue())
    if seat:
        lines = ("prepared", "prepared Crypt", "begin Crypt", "next", "search drips", "pages", "scenes", "cast", "take")
        seen += [t.submit(seat, line).reply for line in (*lines, "unprepare Crypt", "waiting", "recap")]
        as_them = t.service.view_as(t.name, t.seat("gm"), view.me.id)
        seen += [as_them.prompts, as_them.prepared_scenes(), [each.text for each in as_them.entries(50)]]
    return seen


def test_a_scene_starts_with_its_text_cast_handouts_steps_and_notes():
    t = inn(CRYPT)
    assert coming(t) == ["Next: Crypt"]
    told = t.play("gm> next").told
    assert told["ann"] == [
        "Scene: Crypt",
        "GM: It drips.",
        "Veiled Abbot enters the story.",
        "The GM shares a page: “Crypt Key”.",
        "Veiled Abbot: Kneel.",
    ]
    assert told["gm"] == [*told["ann"], "Note: He lies."]
    assert t.play("bo> read Crypt Key").data["text"] == "It is cold."
    assert t.table.undoable.cast.in_scene == {0: (3,)}
    assert coming(t) == [] and t.play("gm> prepared Crypt").data["played"]


@pytest.mark.parametrize(
    ("secret", "outsiders"),
    [
        ("", (None, "ann", "bo")),
        (
            "gm> edit-prepared Crypt named Vault: It is dry.\ngm> prepare Tower\ngm> unprepare Vault",
            (None, "ann", "bo"),
        ),
        ("gm> next skip", (None, "ann", "bo")),
        ("gm> begin Crypt with Wren", (None, "bo")),
        ("gm> begin Crypt with Wren\ngm> undo", (None, "bo")),
    ],
)
def test_twins_that_differ_in_what_is_prepared_look_the_same(secret, outsiders):
    plain, twin = inn(), inn(CRYPT + secret)
    for t in (plain, twin):
        t.play("gm> enter\ngm> scene Quay: Gulls.\nbo> conflict: find a boat")
    for seat in outsiders:
        assert everything_seen(twin, seat) == everything_seen(plain, seat)


def test_the_gm_learns_of_no_whisper_from_what_is_prepared():
    plain, twin = inn(CRYPT), inn("ann> whisper bo: psst\nann> write Diary: dear me" + CRYPT)
    assert look(twin, twin.seat("gm")) == look(plain, plain.seat("gm"))


def test_a_private_start_is_for_those_players_alone():
    t = inn(CRYPT)
    assert set(t.play("gm> begin Crypt with ann").told) == {"gm", "ann"}
    assert t.play("ann> read Crypt Key").ok and t.play("ann> sheet Veiled").ok
    assert "is running" in t.refused("gm> begin Crypt")
    t.play("gm> undo")
    assert coming(t) == ["Next: Crypt"] and not t.view("ann").notebook.page("Crypt Key")
    assert "GM: It drips." in t.play("gm> next").told["bo"]


def test_an_undone_start_leaves_people_and_pages_where_they_were_before_it():
    t = inn(CRYPT + "gm> share Crypt Key with bo\ngm> scene Cellar with ann\ngm> begin Crypt with ann, bo\ngm> undo")
    assert [t.view(seat).me.scene for seat in ("gm", "ann", "bo")] == [1, 1, 0]
    assert [bool(t.view(seat).notebook.page("Crypt Key")) for seat in ("ann", "bo")] == [False, True]


def test_an_undone_start_leaves_a_later_scene_alone():
    t = inn("gm> prepare Tower: It leans.\ngm> next\ngm> scene Quay: Gulls.")
    assert "back where" not in t.play("gm> undo").reply
    assert t.view("ann").threads[0].text == "Gulls."


def test_a_title_like_a_private_scenes_still_starts_for_everyone():
    t = inn("gm> scene Old Crypt with ann\ngm> prepare Crypt: It drips.")
    assert "GM: It drips." in t.play("gm> next").told["bo"]


def test_editing_changes_only_what_is_given_and_the_order_decides_what_is_next():
    t = inn(CRYPT + "gm> prepare Tower\ngm> prepare Quay")
    before = t.play("gm> prepared Crypt").data
    t.play("gm> edit-prepared Crypt named Vault no-notes no-cast\ngm> edit-prepared Quay position 1")
    assert t.play("gm> prepared Vault").data == before | {"title": "Vault", "notes": "", "cast": []}
    assert titles(t) == ["Quay", "Vault", "Tower"]
    [stale] = [each.version for each in t.view("gm").prompts if "next" in each.verbs]
    t.play("gm> begin Vault\ngm> unprepare Quay")
    assert coming(t) == ["Next: Tower"] and t.submit("gm", "next", prompt=stale).stale
    assert "already a prepared scene" in t.refused("gm> prepare tower")
    assert "already a prepared scene" in t.refused("gm> edit-prepared Vault named Tower")
    assert "from 1 to 2" in t.refused("gm> edit-prepared Vault position 3")
    assert "in full" in t.refused("gm> begin Tow")


def test_undo_leaves_what_is_prepared_and_takes_a_start_back():
    t = inn(CRYPT + "gm> scene Quay: Gulls.\ngm> next")
    told = (
        "takes back: the start of a scene. The table is back where it was. Its handouts are taken back. "
        "What it posted stays in the story, struck out."
    )
    assert t.view("gm").preview("undo") == f"This {told}"
    assert t.play("gm> undo").told["ann"] == [f"The Referee {told}"]
    assert t.view("ann").threads[0].text == "Gulls." and not t.view("ann").notebook.page("Crypt Key")
    assert [each["title"] for each in t.play("ann> past-scenes").data["scenes"]] == ["Quay"]
    assert "Crypt Key" not in str(t.feed("ann"))
    assert "shared a page, which has been taken back" in str(t.feed("gm")) and "erased" not in str(t.feed("gm"))
    assert coming(t) == ["Next: Crypt"]
    t.play("gm> edit-prepared Crypt no-steps\ngm> undo\ngm> npc Traitor hidden")  # It gets the abbot's id.
    assert "Traitor" not in str(t.play("gm> next").told)


def test_a_scene_follows_renames_and_outlives_its_npcs_and_pages():
    t = inn(CRYPT + "gm> rename Veiled to Old Tenzin\ngm> move-page Crypt Key to-title Iron Key")
    assert {"Old Tenzin: Kneel.", "The GM shares a page: “Iron Key”."} < set(t.play("gm> next").told["ann"])
    t.play("gm> retire Old Tenzin\ngm> delete-page Iron Key\ngm> edit-prepared Crypt no-steps")
    assert len(t.play("gm> begin Crypt").told["ann"]) == 2


def test_the_next_gm_gets_the_scenes():
    t = inn(CRYPT + "gm> handover ann")
    assert t.play("ann> prepared").data["titles"] == ["Crypt"]
    assert "GM: It drips." in t.play("ann> next").told["bo"]


def test_replaced_and_deleted_words_are_in_no_row_of_the_database():
    t = inn()
    for key, line in enumerate(
        (
            'prepare Zebrawood notes "zebrawood notes" steps "say: zebrawood step": zebrawood text',
            "edit-prepared Zebrawood named Zebrawood Two: more zebrawood",
            "prepared",
            "prepared Zebrawood Two",
            "unprepare Zebrawood Two",
        )
    ):
        assert t.submit("gm", line, key=str(key)).ok
    with t.service.db.reading() as connection:
        rows = [connection.execute(select(table)).all() for table in metadata.sorted_tables]
    assert "zebrawood" not in repr([tuple(row) for each in rows for row in each]).lower()


@pytest.mark.parametrize(
    "step",
    [
        "ann> say: I confess.",
        "whisper ann: psst",
        "handover ann",
        "remove bo",
        "rule start 1",
        "share Diary",
        "next",
        "undo",
        "create Spy for ann: a spy",
        "burn 3 karma",
        "describe Wren: a fool",
        "say as Wren: I confess.",
        "conflict as Wren: confess",
        "burn 3 karma as Wren",
    ],
)
def test_a_step_cannot_act_for_a_player_or_run_the_table(step):
    t = inn("gm> conflict: cross")
    if t.submit("gm", CommandFields("prepare", {"title": "Trap", "steps": step})).ok:
        assert "cannot act for Wren" in t.refused("gm> next")
    else:
        assert titles(t) == []


def test_a_samples_steps_lose_their_trust_when_they_are_edited():
    t = Sitting("karma", sample=True)
    assert "cannot be used" in t.refused('gm> edit-prepared The gangway steps "ann> say: I confess."')
    t.play('gm> edit-prepared The gangway steps "say as Nell Okafor: I confess."')
    assert "cannot act for Nell" in t.refused("gm> next")


def test_one_step_is_added_changed_or_removed_and_the_others_stay():
    t = inn(CRYPT + "gm> edit-step Crypt: say voicing A guard: Halt.\ngm> edit-step Crypt: ooc: Hm.")
    t.play("gm> edit-step Crypt step 3: ooc: Ready?\ngm> edit-step Crypt step 1 was say remove")
    assert t.play("gm> prepared Crypt").data["steps"] == ["say voicing A guard: Halt.", "ooc: Ready?"]
    assert "no step 3" in t.refused("gm> edit-step Crypt step 3 remove")
    assert "changed meanwhile" in t.refused("gm> edit-step Crypt step 2 was say remove")
    assert "cannot act for Wren" in t.refused("gm> edit-step Crypt: say as Wren: I yield.")


def test_the_limits_are_stated(monkeypatch):
    monkeypatch.setattr(limits, "PREPARED_SCENES", 2)
    t = inn("gm> prepare A")
    assert "may have 20" in t.submit("gm", CommandFields("prepare", {"title": "B", "steps": "say: a\n" * 21})).reply
    t.play("gm> prepare B")
    assert "at most 2 prepared scenes" in t.refused("gm> prepare C")


def test_prepared_scenes_travel_in_a_campaign():
    t, file = inn(CRYPT + "gm> prepare Tower\ngm> begin Tower"), io.BytesIO()
    campaign.write(t.service, t.name, file)
    assert "drips" not in json.dumps([each["record"] for each in json.loads(file.getvalue())["log"]])
    copy = Sitting(None)
    campaign.read(copy.service, io.BytesIO(file.getvalue()), None)
    assert copy.view("gm").prepared_scenes() == t.view("gm").prepared_scenes()
    assert copy.play("gm> next").told == t.play("gm> next").told


@pytest.mark.parametrize(
    ("game", "player", "step"),
    [("balance", "Wren", "award all: for the will"), ("karma", "Nell", "time 1 weeks"), ("dharma", "Kala", "time 3")],
)
def test_a_step_that_tells_everyone_stops_a_private_start_and_is_named(game, player, step):
    t = Sitting(game)
    t.play(f'ann> take {player}\nbo> ooc: Here.\ngm> prepare Crypt steps "say: Drip."')
    t.play(f"gm> edit-step Crypt: {step}")
    why = t.refused("gm> begin Crypt with ann")
    assert "step 2" in why and "outside" in why
    t.play("gm> begin Crypt")


@pytest.mark.parametrize("words", ["One.\n\nTwo.\n> note: quoted", "A slash \\", "One \\\nTwo"])
def test_a_step_keeps_its_lines_also_in_a_saved_adventure(words):
    t = inn(CRYPT)
    for command in (f"say: {words}", "ooc: Next."):
        assert t.submit("gm", CommandFields("edit-step", {"title": "Crypt", "command": command})).ok
    for each in (t, started(saved(t))):
        each.play("gm> begin Crypt")
        assert {words, "Next."} <= {entry.body for entry in each.entries("gm")}


@pytest.mark.parametrize("start", ["begin Yard", "begin Yard with ann"])
def test_undo_puts_back_a_scenes_counters_and_the_scene_can_be_played_again(start):
    t = inn("gm> counter Flood value 3\ngm> prepare Yard")
    t.play("\n".join(f"gm> edit-step Yard: {step}" for step in ("counter Alarm", "tick Alarm", "tick Flood")))

    def counters():
        return {each["name"]: each["value"] for each in t.play("gm> counters").data["counters"]}

    assert "counters are put back" in t.play(f"gm> {start}\ngm> undo").reply
    assert counters() == {"Flood": 3}
    t.play("gm> begin Yard\ngm> tick Alarm by 5\ngm> undo")
    assert counters() == {"Flood": 3, "Alarm": 6}
    t.play("gm> begin Yard")
    assert counters() == {"Flood": 4, "Alarm": 7}


def test_the_form_of_a_start_that_would_be_refused_says_so_and_names_no_other_scene():
    t = Sitting("balance")
    t.play('ann> take Wren\ngm> prepare Yard\ngm> prepare Crypt steps "award all: for the will"\nbo> ooc: Here.')
    view, typed = t.view("gm"), CommandFields("begin", {"title": "Crypt", "members": ["ann"]})
    assert view.readers_of(typed).text == "readers not yet known"
    with pytest.raises(Refused, match="step 1"):
        view.preview(typed)
