"""A database and exports that release 0.1.0 wrote, with every kind of event, open whole after the upgrade.

In them, each text that somebody typed starts with a mark such as "typed12x". Never remake them.
"""

import doctest
import json
import re
import shutil
import sqlite3
from contextlib import closing
from io import BytesIO

import msgspec
import pytest
from sqlalchemy import Boolean, MetaData, create_engine, select

from diceless import games
from diceless.export import campaign
from diceless.service.commands.catalogue import grammar_of
from diceless.service.results import Request
from diceless.store import migrations
from diceless.store.schema.games import answers, log
from tests.store.test_saved_games import FIXTURES, holds, known
from tests.support import Sitting

OLD = FIXTURES / "0.1.0"
KNOWN = json.loads((OLD / "known.json").read_text(encoding="utf-8"))
MARK = re.compile(r"t(?:yped|itled)\w+?x")


def old_database(db):
    """Put the old rows in a database of this kind, at the old schema."""
    if "://" not in str(db):
        return shutil.copy(OLD / "diceless.db", db)
    engine, tables = create_engine(db.replace("postgresql:", "postgresql+psycopg:")), MetaData()
    with (
        engine.begin() as connection,
        closing(sqlite3.connect(f"file:{OLD / 'diceless.db'}?immutable=1", uri=True)) as old,
    ):
        migrations.upgrade(connection, "0001")
        tables.reflect(connection)
        old.row_factory = sqlite3.Row
        for table in tables.sorted_tables:
            flags = [column.name for column in table.c if isinstance(column.type, Boolean)]
            rows = [
                dict(row) | {name: bool(row[name]) for name in flags}
                for row in old.execute(f'SELECT * FROM "{table.name}"')
            ]
            if rows and table.name != "alembic_version":
                connection.execute(table.insert(), rows)
        connection.exec_driver_sql("SELECT setval('tables_id_seq', max(id)) FROM tables")
    engine.dispose()
    return db


def export_of(name):
    return OLD / f"{name.replace(' ', '-')}.campaign.json"


def old_feed(name, seat):
    told = (each for record in json.loads(export_of(name).read_bytes())["log"] for each in record.get("told", ()))
    return [each for each in told if seat in each.get("readers", [seat])]


def check_whole(t):
    saved = KNOWN[t.name]
    assert holds(json.loads(json.dumps(known(t))), {key: saved[key] for key in ("sheets", "awaited", "rules")})
    gm = t.service.view(t.name, t.table.gm.id)
    assert [gm.due(each) for each in gm.prompts if not each.optional] == saved["due"]
    for seat in gm.seats:
        for entry, old in zip(t.entries(seat.name), old_feed(t.name, seat.id), strict=True):
            assert (entry.by, entry.scene, entry.struck) == (old.get("by", ""), old.get("scene", ""), "struck" in old)
            assert entry.body == old["body"]


def test_the_old_games_hold_every_event_of_that_release():
    held = {tag for name in KNOWN for tag in re.findall(r'"event":"([^"]+)"', export_of(name).read_text("utf-8"))}
    assert len(held) == 63


def test_an_old_database_opens_whole_and_its_log_holds_no_words(db):
    old_database(db)
    for name in KNOWN:
        t = Sitting(None, db=db, name=name)
        check_whole(t)
        with t.service.db.reading() as connection:
            assert not MARK.search("".join(connection.scalars(select(log.c.record))))
        t.now = KNOWN[name]["now"]
        t.play(f"{t.table.gm.name}> undo")
        t.service.close()


@pytest.mark.parametrize("name", KNOWN)
def test_an_old_export_imports_whole_and_exports_again(name):
    t, again, out = Sitting(None, name=name), Sitting(None, name=name), BytesIO()
    with export_of(name).open("rb") as file:
        campaign.read(t.service, file)
    check_whole(t)
    campaign.write(t.service, name, out)
    campaign.read(again.service, BytesIO(out.getvalue()))
    check_whole(again)
    assert again.entries(t.table.gm.name) == t.entries(t.table.gm.name)


@pytest.mark.parametrize("name", KNOWN)
def test_old_words_can_be_erased_wherever_they_show(name):
    t = Sitting(None, name=name)
    with export_of(name).open("rb") as file:
        campaign.read(t.service, file)
    seats = [seat.name for seat in t.view(None).seats]
    for seat in seats:
        for entry in t.entries(seat):
            if MARK.search(entry.body):
                t.submit(seat, f"erase {entry.label}")
    assert [each.text for seat in seats for each in t.entries(seat) if MARK.search(each.text)] == []


@pytest.mark.parametrize("game", games.NAMES)
def test_a_running_deadline_survives_the_upgrade(game, tmp_path):
    t = Sitting(None, db=old_database(tmp_path / "old.db"), name=game)
    t.now = KNOWN[game]["now"]
    t.play("gm> ooc: We are back.")
    t.wait(KNOWN[game]["due"][0] - t.now - 1)
    last = t.view("gm").feed.last
    t.wait(1)
    assert "Time is up" in t.view("gm").feed.after(last)[0].text or "standing orders" in t.feed("gm")[last]


def test_old_keys_still_act_once_and_name_nobody_for_the_pause_card(db):
    t = Sitting(None, db=old_database(db), name="balance")
    seq = t.table.seq
    assert t.service.submit(Request("balance", t.seat("ann"), "pause", "pause")).ok
    assert t.table.seq == seq
    with t.service.db.reading() as connection:
        assert set(connection.scalars(select(answers.c.seat).where(answers.c.answer.contains("raised the pause")))) == {
            0
        }
    t.service.close()


@pytest.mark.parametrize("game", games.NAMES)
def test_the_commands_in_the_old_docs_mean_the_same(game):
    grammar = grammar_of(games.load(game))
    for line, meant in json.loads((OLD / "documented-commands.json").read_bytes())[game].items():
        command = grammar.parse(line)
        assert json.loads(msgspec.json.encode({name: getattr(command, name) for name in meant})) == meant, line


def test_the_python_in_the_old_docs_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = doctest.testfile(str(OLD / "documented-python.txt"), module_relative=False, encoding="utf-8")
    assert results.attempted and not results.failed
