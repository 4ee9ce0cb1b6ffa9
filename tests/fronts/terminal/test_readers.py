"""The prompt says who will read a line, and holds one that was begun for other readers."""

import pytest

from diceless import api

CTRL_C = "\x03"
SECRET = "The key is under the mat."


@pytest.fixture
def table(db):
    with api.open_table("t", "balance", db=db) as opened:
        opened.play("ann> take Odile\nbo> ooc: Here.\ngm> scene Cellar with ann")
        yield opened


def begin_then_close(terminal, table, seat, start):
    terminal.start("play", "t", "--as", seat).keys.send_text(start)
    terminal.wait_for("The key", terminal.editor)
    table.play("gm> scene Cellar close")
    terminal.wait_for("Cellar ends")


def public(table):
    return [entry.body for entry in table.seat("bo").feed() if entry.by][1:]


@pytest.mark.parametrize(("seat", "start"), [("ann", "say: The key"), ("gm", "ann> say: The key")])
def test_a_line_begun_in_a_scene_that_ends_is_put_back(terminal, table, seat, start):
    begin_then_close(terminal, table, seat, start)
    terminal.type(" is under the mat.").wait_for("would now be read by everyone")
    assert public(table) == []
    terminal.type("").finish()
    assert public(table) == [SECRET]


def test_a_line_begun_afresh_is_not_held(terminal, table):
    begin_then_close(terminal, table, "ann", "say: The key")
    terminal.type(f"{CTRL_C}say: Hello.").finish()
    assert public(table) == ["Hello."]


def test_a_pasted_script_may_move_its_own_seats(terminal, table):
    terminal.start("play", "t").type("\x1b[200~gm> scene Cellar close\nann> say: Hello.\x1b[201~").finish()
    assert public(table) == ["Hello."]


def test_the_prompt_says_who_will_read_the_line(terminal, table):
    terminal.start("play", "t", "--as", "ann").wait_for("Read by the Referee and you, in Cellar", terminal.editor)
    terminal.keys.send_text("whisper")
    terminal.wait_for("Readers not yet known", terminal.editor)
    terminal.keys.send_text(" bo")
    terminal.wait_for("Read by bo and you", terminal.editor)
    terminal.finish(f"{CTRL_C}\x04")
