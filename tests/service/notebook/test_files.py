"""The notebook to and from a folder of Markdown."""

import io
import random
import subprocess
import zipfile

import pytest
from PIL import Image

from diceless.kit import images
from diceless.kit.errors import Unreadable
from diceless.kit.text.links import Link
from diceless.service.notebook.files.archive import Archive
from diceless.service.notebook.files.exporting import export_pages
from diceless.service.notebook.files.importing import import_pages
from tests.servers import DICELESS
from tests.support import Sitting


def picture():
    Image.new("RGB", (40, 30), "teal").save(file := io.BytesIO(), "PNG")
    return file.getvalue()


VAULT = {
    ".obsidian/app.json": "{}",
    ".trash/Old.md": "gone",
    "Index.md": "\ufeffSee [[The Mill|it]], [[Places/Index]] and [her](People/Zo%C3%AB.md).\r\n`![[my map.png]]`\r\n",
    "Places/Index.md": "![[my map.png|300]] ![A map|20x10](../art/my%20map.png) ![[lost.png]] ![[broken.png]]",
    "Places/The Mill.md": "A wheel. %%It is haunted.%%\n\n```\n100%% code\n```\n%%\n![[My Map.PNG|Its cellar]]\n%%",
    "People/Zoe\u0308.md": "![far](https://example.org/my map.png) [[Index#Top]]",
    "art/my map.png": picture(),
    "art/broken.png": b"\x89PNG nothing",
}


def zipped(files, top=""):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, each in files.items():
            archive.writestr(top + path, each)
    return content.getvalue()


def bring(table, content, seat="gm"):
    return import_pages(table.service, "table", table.seat(seat), Archive.of_zip(io.BytesIO(content)))


def taken(table, seat):
    export_pages(table.service, "table", table.seat(seat), out := io.BytesIO())
    return out.getvalue()


def pages(table, seat="gm"):
    notebook = table.view(seat).notebook
    return {
        f"{page.folder}/{page.name}": [images.described(notebook.text(page, part).text) for part in ("text", "secret")]
        for page in notebook.pages()
    }


@pytest.fixture
def table():
    sitting = Sitting("karma")
    yield sitting
    sitting.service.close()


def test_a_vault_comes_in_with_its_links_pictures_and_comments_and_goes_out_again(table):
    report = bring(table, zipped(VAULT, "Campaign/")).text
    assert "4 pages and 1 picture" in report and "lost.png" in report and "broken.png was left out" in report
    before = pages(table)
    assert before == {
        "/Index": ["See [[The Mill|it]], [[Places/Index]] and [[Zoë|her]].\n`![[my map.png]]`", ""],
        "People/Zoë": ["![far](https://example.org/my map.png) [[Index#Top]]", ""],
        "Places/Index (Places)": ["[picture] [picture: A map] ![[lost.png]] ![[broken.png]]", ""],
        "Places/The Mill": ["A wheel. \n\n```\n100%% code\n```", "It is haunted.\n\n[picture: Its cellar]"],
    }
    assert table.view("gm").notebook.linked([link := Link("Places/Index")], 1)[link].name == "Index (Places)"
    assert table.play("ann> pages").data["titles"] == []

    table.play("gm> share The Mill")
    with zipfile.ZipFile(io.BytesIO(taken(table, "ann"))) as players:
        assert players.namelist() == ["The Mill.md"] and b"haunted" not in players.read("The Mill.md")
    other = Sitting("karma")
    assert bring(other, taken(table, "gm")).pictures == 1
    before["/Index"][0] = before["/Index"][0].replace("[[Places/Index]]", "[[Index (Places)|Places/Index]]")
    assert pages(other) == before
    other.service.close()


def test_files_whose_names_fold_alike_stay_apart(table):
    bring(table, zipped({"So.md": "[a](Sø.md) [b](So.md) ![[Map.jfif]]", "Sø.md": "A lake.", "map.jfif": picture()}))
    assert pages(table) == {"/So": ["[[Sø 2|a]] [[So|b]] [picture]", ""], "/Sø 2": ["A lake.", ""]}


def test_a_second_import_changes_no_shared_page(table):
    bring(table, zipped({"A.md": "one", "B.md": "one", "C.md": "one"}))
    table.play("gm> share A")
    report = bring(table, zipped({"A.md": "two", "B.md": "two", "C.md": "one"}))
    assert (report.pages, report.unchanged, report.shared) == (1, 1, ["A"])
    assert pages(table) == {"/A": ["one", ""], "/B": ["two", ""], "/C": ["one", ""]}
    assert table.play("gm> read B at-version 1").data["text"] == "one"


def test_any_title_makes_a_safe_file_whose_links_still_work(table):
    table.play("""
        gm> write "../Act 1: Why?" in-folder "a:b": x
        gm> write Old: y
        gm> write con: [[../Act 1: Why?]] [[Old]]
        gm> secret con: 5%% of it
        gm> move-page Old to-title New
    """)
    with zipfile.ZipFile(io.BytesIO(content := taken(table, "gm"))) as archive:
        assert archive.namelist() == ["_con.md", "New.md", "a：b/．.／Act 1： Why？.md"]
    bring(other := Sitting("karma"), content)
    assert other.play("gm> read ../Act 1").data["text"] == "x"
    assert pages(other)["/_con"] == ["[[．.／Act 1： Why？|../Act 1: Why?]] [[New|Old]]", "5%\\% of it"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.txt": "x"}, "no Markdown file"),
        ({"a.md": "x", "b.md": "é".encode("latin-1")}, "b.md is not UTF-8"),
        ({"a.md": "x", "b.md": "x".encode("utf-16-le")}, "b.md is not UTF-8"),
        ({"a.md": "x", "b.md": "x" * 100_001}, "b.md is longer"),
        ({"a.md": "x", "b.md": "x" * 30_000_000}, "b.md is larger"),
        ({f"{n}.md": "" for n in range(5_001)}, "5,000 pages"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_vault_is_refused_whole(table, files, cause):
    with pytest.raises(Unreadable, match=cause):
        bring(table, zipped(files))
    assert pages(table) == {}


def test_no_damage_to_a_zip_crashes_the_reader(table):
    sound, dice, refused = zipped({"a/B.md": "text " * 20, "C.md": "[[B]]"}), random.Random(1), 0
    for _ in range(400):
        at, before = dice.randrange(len(sound)), table.table.seq
        try:
            bring(table, sound[:at] + dice.randbytes(2) + sound[at + dice.choice((2, 2, 9)) :])
        except Unreadable:
            refused += 1
            assert table.table.seq == before
    assert 100 < refused < 400


def test_the_command_line_reads_a_folder_and_follows_no_link_out_of_it(tmp_path):
    Sitting("karma", db=tmp_path / "a.db").service.close()
    (vault := tmp_path / "vault").mkdir()
    (vault / "Mill.md").write_text("A wheel.")
    (tmp_path / "private.md").write_text("Not this.")
    (vault / "Link.md").symlink_to(tmp_path / "private.md")
    for words in (["import", "table", "vault"], ["export", "table", "-o", "out.zip"]):
        subprocess.run([DICELESS, "notebook", *words, "--db", "a.db"], cwd=tmp_path, check=True)
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {"Mill.md": b"A wheel.\n"}
