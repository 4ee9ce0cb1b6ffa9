"""Words reach those whom their writer was shown, and a name that decides who gets a secret is never guessed."""

import pytest
from sqlalchemy import select

from diceless import games
from diceless.service.accounts.channels import Channels
from diceless.service.results import CommandFields
from diceless.store.schema.games import answers
from tests.support import Sitting


@pytest.fixture
def t():
    t = Sitting("balance")
    t.play("ann> take Wren\nbo> take Odile\ncy> ooc: here\ngm> scene Cellar with ann")
    return t


def heard(t, text="SECRET"):
    return {seat for seat in ("gm", "ann", "bo", "cy") if any(text in each for each in t.feed(seat))}


@pytest.mark.parametrize(
    ("writer", "change", "now"),
    [
        ("ann", "scene close", "everyone"),
        ("gm", "scene", "everyone"),
        ("ann", "scene Cellar with bo", "bo, the Referee and you, in Cellar"),
        ("ann", "scene Attic with ann", "the Referee and you, in Attic"),
        ("ann", "handover cy", "the Referee and you, in Cellar"),
        ("bo", "scene Attic with bo", "the Referee and you, in Attic"),
    ],
)
def test_a_post_is_held_when_its_readers_have_changed(t, writer, change, now):
    shown = t.view(writer).readers
    t.play(f"gm> {change}")
    result = t.submit(writer, "say: SECRET", readers=shown.key)
    assert (result.ok, result.held.text, heard(t)) == (False, now, set())
    assert t.submit(writer, "say: SECRET", readers=result.held.key).ok


def test_a_form_knows_its_readers(t):
    t.play("bo> conflict: cross\nbo> burn 1 dharma")
    view = t.view("gm")
    assert view.readers.text == "ann and you, in Cellar"
    assert [name for name, _ in view.audiences] == ["", "Cellar"]
    assert view.readers_of(CommandFields("narrate", {"conflict": 1})).text == "everyone"
    assert view.readers_of(CommandFields("note")).text == "only you"
    assert view.readers_of(CommandFields("whisper", {"to": ["bo", "cy"]})).text == "bo, cy and you"
    assert view.readers_of(CommandFields("scene", {"name": "Attic", "members": ["cy"]})).text == "cy and you, in Attic"
    assert t.submit("gm", "narrate: SECRET", readers=view.readers.key).held


def test_a_post_can_name_its_scene(t):
    t.play("gm> scene Attic with bo\ngm> say in-scene cellar: SECRET\nann> ooc in-public: OPEN")
    assert (heard(t), len(heard(t, "OPEN"))) == ({"gm", "ann"}, 4)
    assert "Cellar" not in t.refused("bo> say in-scene cellar: x")
    t.refused("gm> say in-scene Cel: x")
    t.play("gm> scene Cellar close")
    assert "ended" in t.refused("ann> say in-scene Cellar: x")
    assert "ended" in t.refused("gm> scene Cellar: x")


@pytest.mark.parametrize("gone", ["remove Dan", "seat Dan called Rob"])
@pytest.mark.parametrize("line", ["whisper Dan: x", "scene Den with Dan", "handover Dan", "give Wren to Dan"])
def test_a_prefix_gets_no_secret(t, gone, line):
    t.play(f"gm> seat Dan\ngm> seat Danielle\ngm> {gone}")
    t.refused(f"gm> {line}")


def test_a_whole_word_names_a_recipient_unless_it_was_another_seat(t):
    t.play("gm> seat Dan Brown\ngm> seat Smith, the Elder\ngm> whisper Dan: x\ngm> whisper Smith, the Elder: x")
    t.play("gm> whisper Odile, cy: SECRET\ngm> seat Dan\ngm> remove Dan")
    assert heard(t) == {"gm", "bo", "cy"}
    assert "no longer" in t.refused("gm> whisper Dan: x")


def test_a_seat_is_not_named_after_a_role(t):
    assert "handover" in t.refused("gm> seat ann gm")


@pytest.mark.parametrize("first", ["say: one", "help", "pause", "burn 99 dharma"])
@pytest.mark.parametrize("second", ["say: two", "recap", "pause "])
def test_a_key_serves_one_command(t, first, second):
    answer = t.submit("bo", first, key="k")
    seq = t.table.seq
    reused = t.submit("bo", second, key="k")
    assert (reused.ok, reused.reused, reused.arrived) == (False, True, first in ("say: one", "pause"))
    assert (t.submit("bo", first, key="k").reply, t.table.seq) == (answer.reply, seq)


def test_no_answer_names_who_raised_the_pause_card(t):
    t.submit("bo", "pause", key="a1")
    with t.service.db.reading() as connection:
        [row] = connection.execute(select(answers))
    assert row.seat == 0
    assert t.submit("cy", "pause", key="a1").ok
    assert sum("raised the pause card" in each for each in t.feed("gm")) == 2


@pytest.mark.parametrize("name", ["GM: Bo drowns. Odile", "[Cellar] Wren", "bo (ooc): I agree. Then", "Wren: Yes. And"])
def test_no_name_passes_for_somebody_else(t, name):
    assert "pass for" in t.submit("cy", CommandFields("create", {"name": name, "description": "x"})).reply
    assert "pass for" in t.submit("gm", CommandFields("seat", {"name": name})).reply


@pytest.fixture
def den():
    """A private fight, in which it is the NPC's turn."""
    t = Sitting("dharma")
    t.play("ann> take Sumana\nbo> ooc: hi\ngm> scene Den with ann\ngm> npc Foe ignorant: Hatred")
    t.play("gm> challenge lower against Sumana with Violence as Foe: bash\ngm> number 5\nann> rest")
    return t


@pytest.mark.parametrize("move", ["rest: SECRET", 'rest else rest saying "SECRET"'])
@pytest.mark.parametrize("between", ["", "gm> rest\ngm> undo"])
def test_queued_words_go_back_to_their_writer_if_someone_has_joined(den, move, between):
    den.play(f"ann> queue {move}\n{between}\ngm> scene Den with bo\ngm> rest")
    assert "SECRET" not in "".join(den.feed("bo"))
    assert "Someone has joined Den" in den.feed("ann")[-1] and "SECRET" in den.feed("ann")[-1]


@pytest.mark.parametrize(
    "script",
    [
        "ann> queue rest\ngm> scene Den with bo",
        "gm> scene Den with bo\nann> queue rest: I sit",
        "ann> queue rest: I sit\ngm> scene Den with ann\ngm> scene Attic with bo",
    ],
)
def test_a_queued_move_is_played_if_it_has_no_words_for_fewer_readers(den, script):
    den.play(f"{script}\ngm> rest")
    assert "Sumana rests. Round 3" in den.feed("ann")[-1]


def test_a_conflict_that_outlasts_its_scene_says_that_it_stays_private(den):
    before = den.view("gm").readers_of("rest: SECRET")
    assert "conflict keeps running, in private," in den.view("gm").preview("scene close")
    assert not den.view("gm").preview("scene Road")
    assert "keep running, and stay private" in den.play("gm> scene close").reply
    after = den.view("gm").readers_of("rest: SECRET")
    assert (before.text, after.text) == ("ann and you, in Den", "ann and you, who were in Den")
    assert den.view("ann").picture.combats[0].where == "Begun in Den, and still private"
    assert den.submit("gm", "rest: SECRET", readers=before.key).ok
    assert heard(den) == {"gm", "ann"}


def test_a_queued_move_names_those_who_will_read_its_prose(den):
    t = den
    shown = t.view("ann").readers_of("queue rest: SECRET")
    assert shown.text == "the GM and you, in Den, once it is played"
    t.play("gm> scene Den with bo")
    assert t.submit("ann", "queue rest: SECRET", readers=shown.key).held


def test_a_removal_closes_the_door_of_a_chat_channel(t):
    channels = Channels(t.service, "irc:")
    channels.link("irc:#inn", t.name, is_open=True)
    t.play("bo> leave-table forever")
    assert channels.at("irc:#inn").open
    t.play("gm> remove cy")
    assert not channels.at("irc:#inn").open


def test_the_gm_can_speak_inside_as_a_character_who_is_outside(t):
    t.play("gm> say as Odile: SECRET")
    assert heard(t) == {"gm", "ann"}


def test_a_post_of_an_ended_scene_is_not_of_its_namesake(t):
    t.play("ann> say: old\ngm> scene close\ngm> scene Cellar with ann, bo\nann> say: new")
    assert [(each.body, each.scene_runs) for each in t.entries("ann") if each.by == "Wren"] == [
        ("old", False),
        ("new", True),
    ]


def test_undo_is_offered_only_when_it_would_work(t):
    assert [t.view(seat).may_undo for seat in ("gm", "ann", "bo", "cy", None)] == [True, False, True, False, False]


@pytest.mark.parametrize(("script", "offered"), [("", set()), ("ann> take Wren\nbo> take Odile", {"gm", "bo"})])
def test_a_snapshot_does_not_change_who_is_offered_undo(db, monkeypatch, script, offered):
    monkeypatch.setattr("diceless.service.write.pending.SNAPSHOT_EVERY", 1)
    t = Sitting("balance", db=db)
    t.play(f"{script}\nann> ooc: Hello.\nbo> ooc: Hello.")
    for each in (t, Sitting(None, db=db)):
        assert {seat for seat in ("gm", "ann", "bo") if each.view(seat).may_undo} == offered


@pytest.mark.parametrize("game", games.NAMES)
def test_every_empty_form_has_readers(game):
    t = Sitting(game, sample=True)
    t.play("gm> next")
    for view in (t.view("gm"), t.view("ann")):
        assert all(view.readers_of(CommandFields(verb)).text for verb in view.grammar.commands)
