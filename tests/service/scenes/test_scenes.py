"""A scene's text, the index with its summaries, and where things stand."""

from io import BytesIO

from diceless.export import campaign
from diceless.service.cache.serialization import dump_snapshot
from diceless.service.read import scene_index
from diceless.service.results import Request
from tests.pictures import seen_by, upload
from tests.properties import checks
from tests.support import Sitting
from tests.table.test_words import stored


def text(t, seat):
    view = t.view(seat)
    return view.threads[view.me.scene].text


def label(t, words):
    return next(each.label for each in t.entries("gm") if words in each.body)


def index(t, seat, page=""):
    return [(each["title"], each["summary"]) for each in t.play(f"{seat}> past-scenes {page}").data["scenes"]]


def test_a_scenes_text_follows_its_post_and_goes_with_the_scene(t):
    t.play("gm> scene Ferry: PLUM mist.\ngm> say: A bell.\ngm> scene Cellar with ann: Casks.\ngm> scene Cellar: Drip.")
    assert (text(t, "bo"), text(t, "ann")) == ("PLUM mist.", "Casks.")
    t.play(f"gm> edit {label(t, 'PLUM')}: PLUM rain.\ngm> setting: Flooded.")
    assert (text(t, "bo"), text(t, "ann")) == ("PLUM rain.", "Flooded.")
    checks.reloads_the_same(t)
    t.play(f"gm> erase {label(t, 'PLUM')}")
    assert text(t, "bo") == "" and "PLUM" not in stored(t)
    t.play("gm> scene close\ngm> setting: Dusk.\ngm> scene Far bank")
    assert t.table.setup.scene_texts == {}


def test_a_private_scenes_picture_is_for_whoever_comes_into_it(t):
    name, markdown = upload(t, "gm")
    t.play(f"gm> scene Cellar with ann: {markdown}")
    assert seen_by(t, name) == {"gm", "ann"}
    t.play("gm> scene Cellar with bo\ngm> scene close")
    assert seen_by(t, name, ("bo", "cy", None)) == {"bo"}


def test_entering_is_silent_and_never_starts_a_scene(t):
    t.play("gm> scene Cellar with ann")
    assert t.play("gm> enter").told == {} and t.table.gm.scene == 0
    assert set(t.play("gm> enter cellar\ngm> say: Drip.").told) == {"gm", "ann"}
    t.play("gm> scene close")
    assert "no private scene" in t.refused("gm> enter Cellar")


def test_the_index_has_what_each_seat_saw_with_summaries_that_can_be_edited_and_erased(t):
    t.play("""
        gm> scene Ferry
        gm> scene Cellar with ann
        gm> scene Cellar with bo
        gm> summary: PLUM jam.
        gm> scene close
        gm> scene Bank
        gm> summary Ferry: They crossed.
        gm> summary Ferry: They swam.
    """)
    assert index(t, "bo") == [("Bank", None), ("Cellar", "PLUM jam."), ("Ferry", "They swam.")]
    assert index(t, "cy") == [("Bank", None), ("Ferry", "They swam.")]
    for seat in "gm", "ann", "bo":
        first = t.view(seat).feed.entry(t.play(f"{seat}> past-scenes").data["scenes"][1]["entry"])
        assert first == next(each for each in t.entries(seat) if each.scene)
    t.play(f"gm> erase {label(t, 'PLUM')}\ngm> scene Ferry")
    assert index(t, "ann")[2] == ("Cellar", None) and "PLUM" not in stored(t)
    assert f"“entry {label(t, 'Ferry')}”" in t.refused("gm> summary Ferry: Which?")
    t.play(f"gm> handover ann\nann> summary entry {label(t, 'Ferry')}: They flew.")
    assert index(t, "cy")[-1] == ("Ferry", "They flew.")


def test_an_export_keeps_them_all(t):
    t.play("gm> scene Ferry: Mist.\ngm> summary: Crossed.\ngm> counter Alarm segments 4 value 2")
    file, copy = BytesIO(), Sitting(None)
    campaign.write(t.service, t.name, file)
    campaign.read(copy.service, BytesIO(file.getvalue()))
    assert (index(copy, "bo"), text(copy, "bo")) == ([("Ferry", "Crossed.")], "Mist.")
    assert copy.view("bo").counters == t.view("bo").counters != []


def test_past_scenes_are_paged_and_do_not_grow_the_state(t):
    def state_after(numbers):
        lines = (line for n in numbers for line in (f"scene Day {n}: Rain.", "summary: Wet."))
        assert all(t.service.submit(Request(t.name, 1, line)).ok for line in lines)
        return len(dump_snapshot(t.table))

    assert state_after(range(10, 20)) == state_after(range(20, 20 + scene_index.PAGE))
    assert index(t, "ann", 2) == [(f"Day {n}", "Wet.") for n in range(19, 9, -1)]
    assert [each.label for each in t.play("ann> past-scenes").offers] == ["Older scenes"]


def test_where_things_stand_has_what_is_new_since_the_seats_last_post(t):
    t.play("gm> scene Inn\ngm> summary: Slept.\ngm> write Old: news\ngm> share Old")
    t.wait(60)
    t.play("bo> say: Good night.")
    t.wait(60)
    t.play("""
        gm> scene Ferry
        gm> summary: Crossed.
        gm> scene Bank: Reeds.
        gm> write Map: lines
        gm> share Map
        gm> write Plot: twist
        gm> conflict for Sabe: find the path
    """)
    found = t.play("bo> overview").data
    assert (found["scene"], found["text"], found["pages"]) == ("Bank", "Reeds.", ["Map"])
    assert [each["text"] for each in found["summaries"]] == ["Crossed."]
    assert found["conflicts"] == ["Conflict #1: find the path"] and found["awaited"][0][0] == "bo"
    assert [each["title"] for each in t.play("cy> overview").data["summaries"]] == ["Inn", "Ferry"]


def test_a_handover_is_told_in_each_running_private_scene():
    t = Sitting("balance")
    t.play("ann> ooc: Here.\nbo> ooc: Here.\ngm> scene Cave with ann\nann> say: Dark.")
    assert "description, conflicts and sheets of Cave" in t.view("gm").preview("handover bo")
    t.play("gm> handover bo")
    told = "[Cave] bo is now the GM. They see this scene's description, conflicts and sheets, but no earlier post."
    assert t.feed("bo")[-1] == t.feed("ann")[-1] == told
    assert t.feed("gm")[-1] == "bo is now the GM, and gm is a player."
