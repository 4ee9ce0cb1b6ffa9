import doctest
from pathlib import Path

import pytest

from diceless import api


@pytest.fixture
def table():
    with api.open_table("t", "karma", db=":memory:") as opened:
        yield opened


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch):
    page = (Path(__file__).parents[1] / "docs/python.md").read_text(encoding="utf-8").replace("```", "")
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert results.attempted and not results.failed


def test_a_seat_learns_only_its_own_secrets(table):
    ann = table.join("ann")
    table.gm.do("npc Spy: good, karma 3")
    table.gm.do("note: The butler.")
    assert table.gm.sheet("Spy")["karma"] == 3
    assert ann.sheet("Spy") == {"name": "Spy", "alive": True}
    assert not any("butler" in entry.text for entry in ann.feed())


def test_a_value_of_a_typed_command_is_never_read_as_a_keyword(table):
    table.gm.command("npc", name="hidden: Rose")
    assert table.join("ann").sheet("hidden: Rose")["name"] == "hidden: Rose"


def test_a_table_has_one_gm_and_follows_a_handover(table):
    with pytest.raises(api.Refused, match="player or a spectator"):
        table.join("bo", "gm")
    table.join("ann")
    table.gm.do("handover ann")
    assert table.gm.name == "ann"


def test_what_is_missing_is_named(table, tmp_path):
    with pytest.raises(api.NotFound, match="no seat “zed”"):
        table.seat("zed")
    with pytest.raises(api.NotFound, match="name its game"):
        api.open_table("t", db=tmp_path / "new.db")
    with pytest.raises(api.Unreadable, match=r"absent\.toml"):
        api.open_table("t", "dharma", db=":memory:", pack=tmp_path / "absent.toml")


def test_two_handles_on_the_default_database_see_each_other(tmp_path, monkeypatch):
    monkeypatch.setenv("DICELESS_DB", str(tmp_path / "shared.db"))
    with api.open_table("t", "balance") as first, api.open_table("T", db=tmp_path / "shared.db") as second:
        first.join("ann").do("say: Hello.")
        assert second.seat("ann").feed()[-1].text == "ann: Hello."
