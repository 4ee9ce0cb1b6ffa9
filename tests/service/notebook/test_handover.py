"""Which pages pass to the next GM."""

import pytest

from diceless.kit.text.links import Link
from tests.by_post import exported, imported
from tests.pictures import seen_by, upload
from tests.service.notebook.test_pages import text, titles
from tests.support import Sitting


@pytest.fixture
def t():
    sitting = Sitting("balance")
    sitting.play("""
        ann> write Map: Ann's own.
        bo> ooc: Hello.
        gm> write Diary: Mine, about the [[Map]].
        gm> write Map: A draft.
        gm> write Map: The valley.
        gm> secret Map: A ford.
        gm> prepare Hill handouts Map: A view.
    """)
    return sitting


def test_handouts_pass_with_their_versions_and_pictures_and_nothing_personal_does(t):
    (passed, first), (kept, second) = upload(t, "gm"), upload(t, "gm", colour="blue")
    t.play(f"gm> write Map: The valley. {first}\ngm> write Diary: {second}\ngm> handover ann")
    assert (titles(t, "gm"), titles(t, "ann"), titles(t, "bo")) == (["Diary"], ["Map", "Map (GM)"], [])
    assert (seen_by(t, passed), seen_by(t, kept)) == ({"gm", "ann"}, {"gm"})
    notebook = t.view("ann").notebook
    page = notebook.page("Map (GM)")
    assert (notebook.text(page, version=1).text, notebook.text(page, "secret").text) == ("A draft.", "A ford.")
    assert text(t, "ann", "Map") == "Ann's own."
    t.play("ann> next")
    assert text(t, "bo", "Map").startswith("The valley.") and "bo" in seen_by(t, passed)
    assert "ford" not in t.play("gm> read Map").reply
    assert titles(imported(exported(t)), "ann") == ["Map", "Map (GM)"]


def test_the_whole_notebook_passes_if_asked_and_comes_back_with_the_seat(t):
    assert "Every page" in t.view("gm").preview("handover ann and-notebook")
    told = t.play("gm> handover ann and-notebook").told
    assert "2 pages" in told["ann"][-1] and len(told["bo"]) == 1
    notebook = t.view("ann").notebook
    assert notebook.linked_from(notebook.page("Diary"), [Link("Map")])[Link("Map")].name == "Map (GM)"
    assert titles(t, "gm") == []
    t.play("ann> handover @gm")
    assert (titles(t, "gm"), titles(t, "ann")) == (["Diary", "Map"], ["Map"])


def test_a_page_that_has_passed_on_is_shared_like_any_other(t):
    t.play("gm> share Diary with bo\ngm> handover ann and-notebook")
    assert t.play("ann> write Diary: Ours.").reply.count("bo") == 1
    t.play("ann> share Diary\nann> share Diary with bo only-them\nann> handover @gm")
    assert (titles(t, "ann"), titles(t, "bo")) == (["Map"], ["Diary"])


def test_an_adventures_pages_pass():
    t = Sitting("balance", sample=True)
    pages, scenes = titles(t, "gm"), t.view("gm").prepared_scenes()
    t.play("gm> write Diary: Mine.\ngm> handover ann")
    assert titles(t, "ann") == pages and t.view("ann").prepared_scenes() == scenes
