"""Games are found through entry points, and a faulty package stops only its own game."""

import os
import re
import shutil
import sys
from contextlib import closing

import pytest

from diceless import games
from diceless.api import Unreadable, open_service, open_table
from diceless.cli.commands.discord import warn_of_missing_commands
from diceless.game_checks import working_games
from tests.fronts.chat.guild import Guild, said
from tests.plugins.conftest import WAGER, forget_games
from tests.servers import Server

START = """
from pathlib import Path
from typing import Annotated
from msgspec.structs import replace
from diceless.kit.commands import Command, Subject
from wager import GAME as WAGER
"""


def game(name="duel", changes=""):
    return f"{START}GAME = replace(WAGER, name={name!r}, {changes})"


def with_command(verb, field="", examples=("x",)):
    lines = ['"Help."', f"examples = {examples!r}", field]
    command = "\n    ".join([f"class Extra(Command, frozen=True, kw_only=True, tag={verb!r}):", *lines])
    return f"{START}{command}\nGAME = replace(WAGER, name='duel', commands=(*WAGER.commands, Extra))"


def test_the_shipped_games_come_first_and_no_game_is_imported_before_it_is_needed(install):
    install("diceless-zen", "zen", game("zen"))
    install("diceless-arm", "arm", game("arm"))
    assert games.installed() == ("karma", "balance", "dharma", "arm", "zen")
    with open_table("t", "karma", db=":memory:"), open_table("t", "zen", db=":memory:") as table:
        assert "Ida" in table.join("ann").do("create Ida").reply
    assert "diceless_arm" not in sys.modules


@pytest.mark.parametrize(
    ("name", "source", "fault"),
    [
        ("duel", "import swords", "ModuleNotFoundError: No module named 'swords'"),
        ("duel", "def (", "SyntaxError"),
        ("duel", "raise SystemExit(3)", "SystemExit"),
        ("duel", "", "has no attribute 'GAME'"),
        ("duel", "GAME = 3", "is not a Game"),
        ("duel", game("other"), "its Game.name is “other”"),
        ("Duel_2", game("Duel_2"), "must suit a Discord command"),
        ("d" * 26, game("d" * 26), "must suit a Discord command"),
        ("duel", game(changes="files=WAGER.files / 'none'"), "holds no rules.md"),
        ("duel", game(changes="files='content'"), "wrong type"),
        ("duel", game(changes="events=WAGER.events * 2"), "two events have the tag"),
        ("duel", with_command("reveal"), "its verb “reveal” is taken"),
        ("duel", with_command("lunge", examples=()), "“lunge” needs a docstring and examples"),
        ("duel", with_command("lunge", "far: int"), "must be Annotated"),
        ("duel", with_command("lunge", "far: Annotated[int, 'how far']"), "must be Annotated"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_faulty_package_is_named_and_left_out(install, caplog, name, source, fault):
    install("diceless-duel", name, source)
    with pytest.raises(Unreadable, match=f"from diceless-duel cannot be used: .*{re.escape(fault)}") as error:
        open_table("t", name, db=":memory:")
    assert working_games() == list(games.NAMES)
    assert caplog.messages == [str(error.value)]


def test_a_shipped_game_keeps_its_name(install, caplog):
    install("a-karma", "karma", game("karma"))
    assert (working_games(), games.load("karma").title) == (list(games.NAMES), "Karma")
    assert "from a-karma cannot be used: Diceless has a game of that name" in caplog.text


def test_of_two_packages_with_one_name_neither_is_chosen(install, caplog):
    install("one-duel", "duel", game())
    install("two-duel", "duel", game())
    assert "duel" not in working_games()
    assert "from one-duel and two-duel cannot be used" in caplog.text


def test_a_table_outlives_the_removal_of_its_game(install, tmp_path):
    install("diceless-duel", "duel", game())
    db = tmp_path / "a.db"
    with open_table("yard", "duel", db=db, sample=True), open_table("river", "balance", db=db):
        shutil.rmtree(tmp_path / "site")
    (tmp_path / "site").mkdir()
    forget_games()
    with pytest.raises(Unreadable, match="“duel” is not installed"):
        open_table("yard", db=db)
    with closing(open_service(db)) as service:
        assert {each.name for each in service.tables()} == {"yard", "river"}
        assert service.view("river", 1).game.name == "balance"
    install("broken-duel", "duel", "import swords")
    with closing(open_service(db, check_games=True)) as service, pytest.raises(Unreadable, match="from broken-duel"):
        service.view("yard", 1)
    shutil.rmtree(tmp_path / "site" / "broken_duel-1.dist-info")
    install("diceless-duel", "duel", game())
    with open_table("yard", db=db) as table:
        assert table.seat("ann").sheet() == {"nerve": 10}


def test_the_server_goes_on_without_faulty_packages(install, tmp_path, monkeypatch):
    install("diceless-duel", "duel", "import swords")
    install("diceless-joust", "joust", game("joust", f"web=Path({str(tmp_path)!r})"))
    (tmp_path / "game.html").write_text("{% macro emblem() %}{{ lance }}{% endmacro %}")
    for folder in (tmp_path / "site", WAGER / "src"):
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    with Server(tmp_path / "a.db") as server:
        server.http.get(server.host_link)
        for path in ("/", "/new", "/api/openapi.json"):
            assert "dharma" in server.http.get(path).raise_for_status().text
        assert "from diceless-duel cannot be used" in server.logs
        assert "from diceless-joust cannot be used: its web folder" in server.logs


@pytest.mark.parametrize(
    ("name", "source", "fault"),
    [
        ("scene", game("scene"), "/scene is already another command"),
        ("karma-gm", game("karma-gm"), "/karma-gm is already another command"),
        ("duel", with_command("lunge", "Far: Annotated[int, Subject(help='How far')]"), "“Far” is not one lower-case"),
    ],
    ids=("a verb", "a group", "a field"),
)
async def test_discord_goes_on_without_the_commands_that_it_would_refuse(
    install, tmp_path, caplog, name, source, fault
):
    install("diceless-duel", name, source)
    async with Guild(tmp_path / "a.db") as guild:
        warn_of_missing_commands(guild.bot.slash_commands.left_out)
        assert f"from diceless-duel gets no slash commands: {fault}" in caplog.text
        await guild.seated(name, guild.ann)
        assert "ann plays Ida" in said(await guild.slash(guild.ann, "do", command="create Ida")) + str(guild.posts)
        assert "under /do" in said(await guild.slash(guild.ann, "dharma rest"))
