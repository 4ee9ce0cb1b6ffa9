"""A new game is one folder and one line: copy the package, add those, and play it through the real command."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import diceless
from tests.servers import DICELESS, Server


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    copy = tmp_path_factory.mktemp("with-wager")
    games = shutil.copytree(Path(diceless.__file__).parent, copy / "diceless") / "games"
    shutil.copytree(Path(__file__).with_name("wager"), games / "wager")
    line = games / "__init__.py"
    line.write_text(line.read_text().replace('NAMES = ("', 'NAMES = ("wager", "'))
    return os.environ | {"PYTHONPATH": str(copy)}


def test_it_plays_from_a_script_and_moves_to_another_table(env, tmp_path):
    def run(*arguments, script=""):
        command = [DICELESS, *arguments, "--db", tmp_path / "a.db"]
        return subprocess.run(command, input=script, env=env, capture_output=True, encoding="utf-8", check=True).stdout

    run("play", "inn", "--game", "wager", "--sample", "--script", "-", script="gm> next\nann> stake 3\n")
    run("export", "inn", "--format", "json", "-o", tmp_path / "inn.json")
    run("import", tmp_path / "inn.json", "--table", "copy")
    won, sheet = map(
        json.loads, run("play", "copy", "--json", "--script", "-", script="bo> stake 4\nbo> sheet").splitlines()
    )
    assert (won["told"]["ann"], sheet["data"]) == (["Jon wins."], {"nerve": 6})


def test_the_web_offers_it_and_draws_its_board_and_forms(env, tmp_path):
    with Server(tmp_path / "a.db", env=env) as server:
        assert "Stake your nerve in secret." in server.http.get(server.host_link, follow_redirects=True).text
        table = server.http.post("/try/wager", follow_redirects=True)
        assert re.search("Face-off.*thinking", table.text, re.DOTALL)
        assert "Ida must stake." in table.text
        assert "wager.stake" in server.http.get("/api/openapi.json").text
