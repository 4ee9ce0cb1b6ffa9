"""Whatever is wrong on the command line, the answer is a sentence."""

import pytest

from diceless import api
from diceless.cli import app
from diceless.kit.errors import DicelessError

LONG = "x" * 300


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (f"export t --format html -o {LONG}", "Cannot write"),
        ("export t --format html -o ~nobody9/story.html", "Cannot write"),
        (f"backup {LONG}", "Cannot write"),
        ("import ~nobody9/t.json", "Cannot import"),
        ("tables --db .", "is a folder"),
        ("tables --db ~nobody9/a.db", "no such home folder"),
        ("tables --db postgresql://127.0.0.1:1/x?port=z", "not a valid URL"),
        ("move postgresql://127.0.0.1:1/\udcff", "not a valid URL"),
        ("serve --host \udcff", "Cannot listen"),
        ("serve --url http://table.example.org:port", "--url takes"),
        ("irc irc://a..b/#temple", "cannot be read"),
    ],
    ids=ascii,
)
def test_a_bad_argument_is_named(arguments, cause, db, monkeypatch):
    api.open_table("t", "karma", db=db).close()
    monkeypatch.chdir(db.parent)
    monkeypatch.setenv("DICELESS_DB", str(db))
    monkeypatch.setattr("diceless.cli.commands.serve.start_logging", lambda: None)
    with pytest.raises(DicelessError, match=cause):
        app(arguments.split())


def test_a_link_that_leads_to_itself_is_not_written_through(diceless, tmp_path):
    api.open_table("t", "karma", db=diceless.db).close()
    (tmp_path / "loop").symlink_to("loop")
    assert "Cannot write" in diceless("backup", tmp_path / "loop" / "copy.db").stderr
