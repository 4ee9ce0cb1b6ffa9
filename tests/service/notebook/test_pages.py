"""Writing, sharing and arranging pages."""

import io

import pytest

from diceless.export import campaign
from diceless.kit import limits
from diceless.kit.text.links import Link
from diceless.service.results import CommandFields
from tests.support import Sitting


@pytest.fixture
def table():
    sitting = Sitting("balance")
    sitting.play("ann> create Ana: a scout\nbo> create Bram: a smith\ncy> ooc: hello")
    return sitting


def titles(table, seat):
    return table.play(f"{seat}> pages").data["titles"]


def text(table, seat, title):
    return table.play(f"{seat}> read {title}").data["text"]


def save(table, seat, title, words, version):
    return table.submit(seat, CommandFields("write", {"title": title, "text": words, "version": version}))


def test_a_page_is_its_writers_until_it_is_shared_and_its_secret_stays(table):
    table.play("gm> write The new king from the north in exile: He is tall.\nann> write Diary: Mine.")
    table.play("gm> secret the new king from the north in exile: He is dead.")
    assert (titles(table, "gm"), titles(table, "ann")) == (["The new king from the north in exile"], ["Diary"])
    told = table.play("gm> share The new king from the north in exile with Ana").told
    assert set(told) == {"gm", "ann"} and "The new king" in told["ann"][0]
    assert table.play("ann> read the new").data == {
        "title": "The new king from the north in exile",
        "text": "He is tall.",
    }
    assert table.play("gm> read the new").data["secret"] == "He is dead."
    assert titles(table, "bo") == []
    assert "cannot change" in table.refused("ann> write The new king from the north in exile: short")
    assert "cannot change" in table.refused("ann> share king")
    table.play("gm> share king")
    assert titles(table, "late") == titles(table, "bo") != []
    table.play("gm> unshare king")
    assert titles(table, "ann") == ["Diary"]


def test_a_prefix_never_replaces_shares_or_deletes_a_page(table):
    table.play("gm> write Clues: one\ngm> write Clu: two\ngm> write Old Map: three")
    assert text(table, "gm", "Clues") == "one"
    assert "in full" in table.refused("gm> share Ol")
    assert "in full" in table.refused("gm> delete-page Map")
    assert "empty" in table.refused("gm> write Clues")
    assert "already" in table.refused("gm> write clues as-new: again")


def test_two_pages_of_one_title_are_told_apart(table):
    table.play("ann> write Map: mine\ngm> write Map: the GM's\ngm> write Road: See [[Map]].")
    table.play("gm> share Map\ngm> share Road")
    assert titles(table, "ann") == ["Map", "Map (GM)", "Road"]
    assert (text(table, "ann", "Map"), text(table, "ann", "Map (gm)")) == ("mine", "the GM's")
    notebook = table.view("ann").notebook
    assert notebook.linked_from(notebook.page("Road"), [Link("Map")])[Link("Map")].name == "Map (GM)"
    assert notebook.linked([Link("Map")], table.seat("ann"))[Link("Map")].name == "Map"
    card = next(each for each in table.entries("ann") if each.kind == "page")
    assert notebook.of_card(card).name == "Map (GM)"


def test_two_people_editing_at_once_lose_nothing(table):
    table.play("gm> write Clues: a draft")
    save(table, "gm", "Clues", "The key is old.\n- [ ] the well", 1)
    table.play("gm> share Clues for-editing")
    assert table.play("ann> read Clues").data["version"] == 1
    save(table, "ann", "Clues", "The iron key is old.\n- [x] the well", 1)
    table.play("gm> move-page Clues to-title Leads")
    result = save(table, "bo", "Clues", "The key is very old.\n- [ ] the well\n- [ ] the mill", 1)
    assert result.data == {"version": 3, "merged": True, "clashed": False}
    assert text(table, "cy", "Leads") == "The iron key is very old.\n- [x] the well\n- [ ] the mill"
    assert save(table, "gm", "Leads", "The key is new.\n- [ ] the well", 2).data["merged"]
    assert "iron key is very new" in text(table, "cy", "Leads")
    table.play("cy> restore-page Leads to-version 1")
    assert text(table, "gm", "Leads") == "The key is old.\n- [ ] the well"
    table.play("gm> delete-page Leads")
    assert "no longer there" in save(table, "ann", "Leads", "more", 5).reply


def test_a_page_that_was_shared_meanwhile_holds_the_words(table):
    table.play("gm> write Plot: one")
    shown = table.view("gm").readers_of(CommandFields("write", {"title": "Plot", "text": "two"}))
    assert shown.text == "only you"
    table.play("gm> share Plot")
    assert table.submit("gm", "write Plot: two", readers=shown.key).held.text == "everyone"


def test_links_backlinks_pins_and_search(table):
    table.play("""
        gm> write Mill in-folder Places/North: A wheel, and a path to [[Ferry|the boat]] and [[Lair]].
        gm> write Ferry: Two coins. Ünder the seat.
        gm> secret Ferry: It goes to [[Places/Mill.md#Cellar]], with a smuggler.
        gm> write Lair: Teeth.
        gm> map-pin Ferry on-map Mill at-place 10, 20.5
        gm> map-pin Lair on-map Mill at-place 90%, 5%
        gm> share Mill
        gm> share Ferry
        gm> move-page Ferry to-title Barge
        gm> pin Lair for-everyone
        ann> pin Mill
    """)
    gm, ann = (table.view(seat).notebook for seat in ("gm", "ann"))
    assert {k.target: v.name for k, v in ann.linked([*map(Link, ("Ferry", "Lair", "x/Mill#Top"))], 1).items()} == {
        "Ferry": "Barge",
        "x/Mill#Top": "Mill",
    }
    assert [each.name for each in ann.backlinks(ann.page("Barge"))] == ["Mill"]
    assert [[each.name for each in its.backlinks(its.page("Mill"))] for its in (gm, ann)] == [["Barge"], []]
    assert [(pin.page.name, pin.across, pin.down) for pin in ann.map_pins(ann.page("Mill"))] == [("Barge", 10, 20.5)]
    assert [[each.name for each in its.pinned()] for its in (gm, ann)] == [["Lair"], ["Mill"]]
    assert [its.page("Mill").folder for its in (gm, ann)] == ["Places/North", ""]
    assert table.play("ann> search: UNDER coin").data["pages"] == ["Barge"]
    assert [table.play(f"{seat}> search: smuggler").data["pages"] for seat in ("gm", "ann")] == [["Barge"], []]
    assert [each.name for each in ann.complete("r")] == ["Barge"]
    assert "percentages" in table.refused("gm> map-pin Lair on-map Mill at-place 101, nan")


def test_an_npcs_page_follows_the_npc(table):
    table.play("gm> npc Traitor hidden: x\ngm> bio Traitor: A kind face.\ngm> secret Traitor: He sold them.")
    assert titles(table, "ann") == []
    table.play("gm> rename Traitor to Stranger\ngm> reveal Stranger")
    assert table.play("ann> read Stranger").data == {"title": "Stranger", "text": "A kind face."}
    assert table.view("ann").notebook.page("Traitor") is None
    assert table.play("ann> search: traitor").data["pages"] == []
    table.play("gm> undo\ngm> undo\ngm> undo\ngm> npc Baker: y")
    assert (titles(table, "ann"), titles(table, "gm")) == ([], ["Traitor"])
    table.play("gm> bio Baker: Floury.\ngm> secret Baker: Owes money.\ngm> handover bo")
    assert table.play("bo> read Baker").data["secret"] == "Owes money."


def test_a_long_page_fits_in_a_form_up_to_the_limit(table):
    assert save(table, "gm", "Tome", "a" * limits.PAGE, None).ok
    assert "limit is 100,000" in save(table, "gm", "Tome", "b" * (limits.PAGE + 1), None).reply


def test_deleting_a_page_erases_it_from_the_file(tmp_path):
    table = Sitting("karma", db=tmp_path / "a.db")
    table.play("gm> write Quixotic: zanzibar\ngm> write Quixotic: xylophone\ngm> share Quixotic")
    table.play("gm> erase-versions Quixotic")

    def stored():
        return b"".join(file.read_bytes() for file in tmp_path.iterdir()).lower()

    assert b"zanzibar" not in stored() and b"xylophone" in stored()
    table.play("gm> delete-page Quixotic")
    assert b"xylophone" not in stored() and b"quixotic" not in stored()


def test_the_notebook_travels_in_an_export_and_goes_with_its_table(db):
    table = Sitting("balance", db=db)
    table.play("""
        ann> write Diary in-folder Mine: Dear [[Ferry]].
        gm> write Ferry: one
        gm> write Ferry: two herons
        gm> secret Ferry: three
        gm> share Ferry with ann for-editing
        gm> write Gone: x
        gm> delete-page Gone
        ann> map-pin Ferry on-map Diary at-place 1, 2
    """)
    campaign.write(table.service, "table", file := io.BytesIO())
    campaign.read(table.service, io.BytesIO(file.getvalue()), "copy")
    asked = ["gm> read Ferry at-version 1", "ann> read Ferry", "ann> read Diary", "ann> search: heron", "gm> pages"]
    before = [table.play(line).reply for line in asked]
    table.service.delete("table")
    table.name = "copy"
    assert [table.play(line).reply for line in asked] == before
    assert table.play("gm> write New: page").ok
    table.service.close()


def test_the_title_behind_a_label_is_in_no_plain_text_and_no_search(table):
    told = table.play(
        "gm> write Lair: x\ngm> write Map: A [[Lair|cave]].\ngm> share Map\ngm> say: A [[Lair|cave]]."
    ).told
    assert told["ann"] == [table.feed("ann")[-1]] == ["GM: A cave."]
    table.play("gm> edit: The [[Lair|cave]].")
    assert "Lair" not in repr(table.play("ann> recap").data)
    assert table.play("ann> search: lair").data == {"entries": [], "pages": []}
    assert all(table.play("ann> search: cave").data.values())


def test_past_the_limit_of_versions_saving_is_refused_until_some_are_erased(table, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_VERSIONS", 2)
    table.play("gm> write Log: one\ngm> write Log: two\ngm> write Log: two\ngm> secret Log: apart")
    assert "2 versions" in table.refused("gm> write Log: three")
    table.play("gm> erase-versions Log\ngm> write Log: three")
    assert "2 versions" in table.refused("gm> restore-page Log to-version 2")
