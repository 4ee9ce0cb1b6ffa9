from diceless import api


def test_a_table_is_listed_archived_and_brought_back(diceless):
    api.open_table("Friday Night", "karma", db=diceless.db).close()
    assert diceless("archive", "friday night").returncode == 0
    assert diceless("tables").stdout.split() == ["Friday", "Night", "karma", "(archived)"]
    assert diceless("play", "friday night", stdin="gm> say: hello").returncode == 1
    diceless("unarchive", "friday night")
    assert diceless("play", "friday night", stdin="gm> say: hello").returncode == 0


def test_deleting_takes_the_whole_name_and_a_confirmation(diceless):
    for name in ("harbour", "temple"):
        api.open_table(name, "karma", db=diceless.db).close()
    assert "Did you mean harbour?" in diceless("delete", "harb", "--yes").stderr
    assert [diceless("delete", "harbour", stdin=answer).returncode for answer in ("", "y\n", "Harbour\n")] == [2, 2, 0]
    assert diceless("delete", "temple", "--yes").returncode == 0
    assert diceless("tables").stdout == ""


def test_the_database_may_be_named_before_the_subcommand(diceless, tmp_path):
    other = tmp_path / "other.db"
    assert diceless("--db", other, "play", "--game", "karma", "--script", "-", "--", "-t").returncode == 0
    assert diceless(f"--db={other}", "tables").stdout.split() == ["-t", "karma"]
    assert not diceless.db.exists()
