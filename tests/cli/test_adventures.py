"""Saving an adventure and starting a table from it, on the command line."""

from tests.command_line import diceless
from tests.support import Sitting


def test_a_saved_adventure_starts_another_table(tmp_path, monkeypatch):
    def run(*words):
        return diceless("adventure", *words, "--db", "a.db")

    monkeypatch.chdir(tmp_path)
    Sitting("karma", db=tmp_path / "a.db").play("gm> prepare Crypt: It drips.")
    assert run("save", "table", "-o", "crypt.zip").returncode == 0
    assert "Started second" in run("start", "second", "crypt.zip").stdout
    assert Sitting(None, db=tmp_path / "a.db", name="second").play("gm> next").told["gm"][-1] == "GM: It drips."
    refused = run("start", "third", "a.db")
    assert (refused.returncode, "not a zip file" in refused.stderr) == (2, True)
