"""Exports, imports, characters, backups and the move to PostgreSQL, from the command line."""

import os
import subprocess
import tomllib

import pytest
from sqlalchemy import select

from diceless import games
from diceless.cli import app
from diceless.export import characters
from diceless.kit.errors import DicelessError, Refused, Unreadable
from diceless.service.accounts.access import Access
from diceless.service.accounts.mail import Mail
from diceless.store.schema import metadata
from tests.by_post import exported
from tests.servers import DICELESS
from tests.support import Sitting


@pytest.fixture
def sitting(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DICELESS_DB", "diceless.db")
    sitting = Sitting("karma", db="diceless.db", sample=True)
    sitting.play("gm> next\nann> whisper bo: psst")
    yield sitting
    sitting.service.close()


def run(*words):
    app(list(words), result_action="return_value", exit_on_error=False)


def refusal(*words):
    with pytest.raises(DicelessError) as refused:
        run(*words)
    return str(refused.value)


def test_a_campaign_travels_through_a_pipe(sitting):
    out = subprocess.run([DICELESS, "export", "table", "--format", "json"], capture_output=True, check=True).stdout
    subprocess.run([DICELESS, "import", "-", "--db", "other.db"], input=out, capture_output=True, check=True)
    assert exported(Sitting(None, db="other.db")) == out == exported(sitting)


def test_a_story_is_public_unless_a_seat_is_named(sitting, tmp_path):
    run("export", "TABLE", "--format", "markdown", "-o", "all.md")
    run("export", "table", "--format", "HTML", "--as", "bo", "-o", "bo.html")
    assert "psst" in (tmp_path / "bo.html").read_text("utf-8")
    assert "psst" not in (tmp_path / "all.md").read_text("utf-8")


def test_a_refused_export_leaves_the_earlier_file(sitting, tmp_path):
    run("export", "table", "--format", "json", "-o", "kept")
    assert os.name == "nt" or (tmp_path / "kept").stat().st_mode & 0o077 == 0
    assert "Leave out --as" in refusal("export", "table", "--format", "json", "--as", "ann", "-o", "kept")
    assert "no seat “zed”" in refusal("export", "table", "--format", "html", "--as", "zed", "-o", "kept")
    assert "no table" in refusal("export", "other", "--format", "json", "-o", "kept")
    assert "epub" in refusal("export", "table", "--format", "pdf", "-o", "kept")
    assert "Cannot write" in refusal("export", "table", "--format", "json", "-o", "nowhere/kept")
    assert "database itself" in refusal("export", "table", "--format", "json", "-o", "diceless.db")
    assert (tmp_path / "kept").read_bytes() == exported(sitting)
    assert not list(tmp_path.glob(".diceless*"))


def test_a_missing_file_is_refused(sitting):
    assert "Cannot import" in refusal("import", "missing.json")


def test_a_backup_holds_what_is_only_in_the_write_ahead_log(sitting, tmp_path):
    assert (tmp_path / "diceless.db-wal").stat().st_size
    token = Access(sitting.service).token("table", 2)
    run("backup", "copy.db")
    assert "no tables" in refusal("backup", "copy.db", "--db", "slip.db")
    assert "database itself" in refusal("backup", "diceless.db")
    copy = Sitting(None, db="copy.db")
    assert exported(copy) == exported(sitting) and Access(copy.service).check(token, "token")
    copy.service.close()


def test_an_installation_moves_to_postgresql(sitting, postgresql, office):
    office.subscribe(sitting, "bo")
    office.deliver(sitting)
    sitting.submit("ann", "ooc: héllo", key="once")
    Access(sitting.service).token("table", 2)
    gone = sitting.service.create("gone", "balance")
    sitting.service.delete("gone")
    run("move", postgresql)
    moved = Sitting(None, db=postgresql)
    with sitting.service.db.reading() as old, moved.service.db.reading() as new:
        for table in metadata.sorted_tables:
            assert set(new.execute(select(table))) == set(old.execute(select(table))), table.name
    assert "not empty" in refusal("move", postgresql)
    assert "pg_dump" in refusal("backup", "copy.db", "--db", postgresql)
    assert moved.service.create("next", "balance").id > gone.id
    Mail(moved.service).ask("ann", "ann@example.org")
    moved.play("ann> answer with Law/Reason: get aboard")
    moved.service.close()


def test_a_character_travels_to_another_table(sitting, tmp_path):
    run("character", "export", "table", "nell", "-o", "nell.toml")
    sitting.service.create("second", "karma")
    seat = sitting.service.join("second", "dee")
    run("character", "import", "second", "nell.toml", "--as", "dee")
    assert characters.write(sitting.service.view("second", seat.id), "") == (tmp_path / "nell.toml").read_bytes()


@pytest.mark.parametrize("game", games.NAMES)
def test_a_character_file_reads_the_same_as_windows_or_a_phone_saves_it(game):
    clean = characters.write(Sitting(game, sample=True).view("ann"), "")
    text = clean.decode().replace("game =", "Game\u00a0=").replace('= "', "= “").replace('"\n', "”\n")
    sitting = Sitting(game)
    characters.read(sitting.service, "table", sitting.seat("dee"), text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert tomllib.loads(characters.write(sitting.view("dee"), "").decode()) == tomllib.loads(clean.decode())


def test_a_character_file_is_checked_by_the_rules_and_only_its_player_can_save_it(sitting):
    nell, dee = characters.write(sitting.view("ann"), "").replace(b"Nell", b"Bell"), sitting.seat("dee")
    before = sitting.table.seq
    for content, cause in (
        (nell.replace(b'"Poor"', b'"Outstanding"'), "Attributes"),
        (nell.replace(b'"karma"', b'"dharma"'), "is for “dharma”"),
        (nell.replace(b"concept", b"consept"), "consept"),
        (nell.decode().encode("utf-16"), "UTF-8.* with -o"),
        (b"```toml\r\n" + nell + b"```", "line 1, column 1.. That line reads: ```toml$"),
        (nell.replace(b"\n", b"\r").replace(b"concept =", b"concept:"), "line 3.* reads: concept: "),
        (nell + b"#" * characters.LARGEST, "limit"),
    ):
        with pytest.raises((Refused, Unreadable), match=cause):
            characters.read(sitting.service, "table", dee, content)
    assert sitting.table.seq == before
    with pytest.raises(Refused, match="not yours"):
        characters.write(sitting.view("ann"), "Deckhand")
