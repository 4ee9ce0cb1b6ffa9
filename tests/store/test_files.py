"""An SQLite database's files: who can read them, backups, and the copy that is made before an upgrade."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from diceless.store import migrations
from diceless.store.database import Database
from tests.servers import DICELESS, Client, Server
from tests.support import Sitting

RELEASED = Path(__file__).parent.parent / "fixtures" / "karma-0.1.0.db"
posix = pytest.mark.skipif(os.name != "posix", reason="It has no file modes")


def run(*words):
    return subprocess.run([DICELESS, *map(str, words)], capture_output=True, text=True, check=False)


def modes(folder):
    return {file.name: file.stat().st_mode & 0o777 for file in folder.iterdir()}


def contents(file):
    with closing(sqlite3.connect(file)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return sorted(connection.iterdump())


@posix
@pytest.mark.parametrize("mode", [0o644, 0o660], ids=oct)
def test_a_file_that_was_made_empty_beforehand_is_its_owners_alone(tmp_path, mode):
    (tmp_path / "a.db").touch()
    (tmp_path / "a.db").chmod(mode)
    t = Sitting("karma", db=tmp_path / "a.db")
    t.play("gm> note: The butler did it.")
    assert modes(tmp_path) == dict.fromkeys(("a.db", "a.db-wal", "a.db-shm"), 0o600)


@posix
@pytest.mark.parametrize(("given", "kept"), [(0o644, 0o600), (0o660, 0o660)], ids=oct)
def test_a_database_in_use_is_closed_to_other_users_but_may_be_shared_with_a_group(tmp_path, given, kept):
    t = Sitting("karma", db=tmp_path / "a.db")
    for file in tmp_path.iterdir():
        file.chmod(given)
    Database(tmp_path / "a.db").close()
    assert list(modes(tmp_path).values()) == [kept] * 3
    t.service.close()


@pytest.mark.parametrize("left", ["all", "only the log", "a damaged file"])
def test_a_backup_onto_a_killed_servers_database_is_whole(tmp_path, left):
    source, copy = tmp_path / "a.db", tmp_path / "copy.db"
    t = Sitting("balance", db=source)
    assert run("backup", copy, "--db", source).returncode == 0
    with Server(copy, "--rate", "0") as server:
        there = Sitting(None, db=copy)
        gm = Client(server, there, "gm")
        there.service.close()
        for _ in range(20):
            gm.send(f"say: {'Elsewhere. ' * 500}").raise_for_status()
        server.process.kill()
    assert (tmp_path / "copy.db-wal").stat().st_size
    if left == "only the log":
        copy.unlink()
    elif left == "a damaged file":
        copy.write_bytes(b"x" * 5000)
    t.play("gm> say: Here.\n" * 50)
    assert run("backup", copy, "--db", source).returncode == 0
    assert contents(copy) == contents(source)


def test_a_backup_onto_a_database_in_use_is_refused(tmp_path):
    Sitting("balance", db=tmp_path / "a.db").service.close()
    Sitting("karma", db=tmp_path / "live.db").service.close()
    with Server(tmp_path / "live.db"):
        before = contents(tmp_path / "live.db")
        refused = run("backup", tmp_path / "live.db", "--db", tmp_path / "a.db")
        assert (refused.returncode, refused.stdout, "in use" in refused.stderr) == (2, "", True)
        assert [line for line in contents(tmp_path / "live.db") if line not in before] == []


def test_a_database_is_copied_before_it_is_upgraded(tmp_path):
    file, earlier = shutil.copy(RELEASED, tmp_path / "a.db"), tmp_path / "a.schema-0001.db"
    before, copy = contents(file), tmp_path / "a.schema-0001-2.db"
    earlier.write_text("An earlier copy")
    first, second = run("tables", "--db", file), run("tables", "--db", file)
    assert first.stdout == second.stdout and "karma" in first.stdout
    assert str(copy) in first.stderr and not second.stderr
    assert contents(copy) == before != contents(file)
    assert earlier.read_text() == "An earlier copy"
    assert os.name != "posix" or modes(tmp_path)[copy.name] == 0o600


def test_an_upgrade_that_fails_changes_nothing(tmp_path, monkeypatch):
    file, upgrade = shutil.copy(RELEASED, tmp_path / "a.db"), migrations.upgrade
    before = contents(file)

    def fail_at_the_end(connection):
        upgrade(connection)
        raise RuntimeError

    monkeypatch.setattr(migrations, "upgrade", fail_at_the_end)
    with pytest.raises(RuntimeError):
        Database(file)
    assert contents(file) == before and list(tmp_path.iterdir()) == [file]
