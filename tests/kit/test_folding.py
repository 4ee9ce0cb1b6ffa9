"""Letters as their writers type them: in names, in search, and in what an earlier release stored."""

import unicodedata
from importlib import import_module

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import text

from diceless.kit.text import folding, names
from diceless.kit.text.folding import fold_text, spelling_of
from diceless.service.accounts.access import Access
from diceless.service.accounts.channels import Channels
from diceless.service.accounts.notices import Notices
from diceless.store.people.accounts import Key
from tests.support import Sitting

ALIKE = [
    ("Işık", "ışık"),
    ("İzmir", "izmir"),
    ("Łódź", "lodz"),
    ("Søren", "SOREN"),
    ("Đặng", "dang"),
    ("Straße", "strasse"),
    ("Ærøskøbing", "aeroskobing"),
    ("Þórður", "thordur"),
    ("Ħamrun", "hamrun"),
    ("Hawaiʻi", "hawai'i"),
    ("Οδυσσεύς", "ΟΔΥΣΣΕΥΣ"),
    ("Ｗｒｅｎ", "wren"),
    ("ｶﾞﾝ", "ガン"),
    ("שָׁלוֹם", "שלום"),
    ("مُحَمَّـد", "محمد"),
    ("أحمد", "احمد"),
    ("علی", "علي"),
    ("Sun ☀\ufe0f", "sun ☀"),
    ("Moon ❤", "moon ❤\ufe0f"),
]
DIFFERENT = [("कुल", "कल"), ("काम", "कम"), ("ป่า", "ปา"), ("がく", "かく"), ("パン", "ハン"), ("강", "가")]


def test_names_and_posts_are_found_as_people_type_them():
    t = Sitting("karma")
    for written, _ in ALIKE:
        t.play(f"gm> npc {written}\ngm> say: To {written}!")
    for written, typed in ALIKE:
        assert t.play(f"ann> sheet {typed}").data["name"] == unicodedata.normalize("NFC", written)
        assert f"To {written}!" in t.play(f"ann> search: {typed}").reply
        assert "already" in t.refused(f"gm> npc {typed}")
    assert [each.text for each in t.view("ann").complete("sheet lod")] == ["Łódź"]


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_a_mark_that_makes_another_letter_counts(one, other):
    assert fold_text(other) not in fold_text(one)
    assert fold_text(other[0]) not in fold_text(one) or one[0] == other[0]


@given(st.text(st.characters(max_codepoint=0x30FF) | st.sampled_from("\ufe0f\u0301\u3099 ǽẞ강ﬁ")), st.integers(0, 330))
def test_folding_starts_as_well_from_any_form_of_a_text(typed, before):
    typed = "x" * before + typed
    forms = (spelling_of(typed), fold_text(typed), unicodedata.normalize("NFD", typed))
    assert {fold_text(each) for each in forms} == {fold_text(typed)}


@pytest.fixture
def upgraded(db, monkeypatch):
    """Two tables that were played while folding stopped at `spelling_of`, after the migration."""
    with monkeypatch.context() as earlier:
        earlier.setattr(folding, "_SIMPLER", {})
        earlier.setattr(names, "_fold_name", fold_text)  # Without its cache.
        t = Sitting("karma", db=db, name="Łódź")
        t.service.create("Tromsø", "karma")
        t.service.create("Tromso", "balance")
        Access(t.service).issue(Key("token", table="Tromsø", seat=1), "old token")
        Channels(t.service, "irc:").link("irc:#north", "Tromsø", is_open=True)
        t.play("gm> npc Bjørn\ngm> npc Bjorn\nSøren> say: Off to Łódź.\nSoren> ooc: Me too.")
        t.play("gm> npc \N{ARABIC TATWEEL}")
        t.play("gm> write Sø: The lake, [[Ærø]] or [[Aero]].\ngm> write So: A word.\ngm> write Ærø: Smørrebrød.")
        t.play("\n".join(f"gm> say: Økse {n}" for n in range(3)))
    with t.service.db.writing() as connection, Operations.context(MigrationContext.configure(connection)):
        assert connection.scalar(text("SELECT count(*) FROM feed WHERE folded LIKE '%økse%'")) == 3
        migration = import_module("diceless.store.migrations.versions.0013_fold_again")
        monkeypatch.setattr(migration, "_AT_ONCE", 2)
        migration.upgrade()
    return Sitting(None, db=db, name="lodz")


def test_what_was_stored_is_folded_again_and_namesakes_stay_apart(upgraded):
    t = upgraded
    assert {each.name: each.game for each in t.service.tables()} == {
        "Łódź": "karma",
        "Tromso": "balance",
        "Tromsø 2": "karma",
    }
    assert Access(t.service).check("old token", "token").table == "Tromsø 2"
    assert Channels(t.service, "irc:").at("irc:#north").table == "Tromsø 2"
    assert "Off to Łódź." in t.play("gm> search: lodz").reply
    assert t.play("gm> search: okse").reply.count("Økse") == 3

    notebook = t.view("gm").notebook
    assert [page.name for page in notebook.search("smorrebrod")] == ["Ærø"]
    assert [page.name for page in notebook.backlinks(notebook.page("aero"))] == ["Sø"]
    titles = t.play("gm> pages").data["titles"]
    assert len({t.play(f"gm> read {title}").data["text"] for title in titles}) == 3

    t.play("gm> npc Other\ngm> undo")
    assert [t.play(f"gm> sheet {name}").data["name"] for name in ("bjørn", "bjorn")] == ["Bjørn", "Bjorn"]
    assert "already" in t.refused("gm> rename Bjørn to Bjorn")
    for name in ("Søren", "Soren"):
        assert set(t.play(f"gm> whisper @{name}: psst").told) == {"gm", name}
    t.play("gm> say: @Soren, meet me @ noon.")  # One NPC's name now folds to nothing.
    assert t.seat("gm") not in Notices(t.view(None)).mentioned(t.entries(None)[-1])
    t.play("gm> remove Søren")
    assert "no longer at the table" in t.refused("gm> whisper Søren: psst")
