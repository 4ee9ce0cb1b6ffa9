"""Adventures as files: saving a table, starting another from it, and the samples."""

import io
import random
import shutil
import time
import tomllib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
import tomli_w
from sqlalchemy import func, select

from diceless import games
from diceless.api import open_table
from diceless.export import campaign
from diceless.games.dharma.pack import reader, writer
from diceless.kit import images, limits
from diceless.kit.errors import NotFound, Refused, Unreadable
from diceless.kit.text.links import links_in
from diceless.service.adventures import samples
from diceless.service.adventures.saving import save_adventure
from diceless.service.notebook.files.archive import Archive
from diceless.store.schema.games import metadata
from tests.pictures import upload
from tests.support import Sitting

FIXTURES = Path(__file__).parents[2] / "fixtures" / "scripted-samples"
SMALL = """
game = "balance"
title = "The Mill"
rules = { start = 7 }

[[npc]]
name = "Miller"
hidden = true
page = "The miller"
description = "Floury."

[[character]]
name = "Jo"
description = "A carter."

[[scene]]
title = "The yard"
text = "Sacks."
cast = ["Miller"]
handouts = ["Map"]
steps = ["say as Miller: Well?"]

[[pin]]
map = "Map"
page = "The miller"
at = [10, 20.5]
"""
PAGES = {"Map.md": "A map.", "People/The miller.md": "Tall.\n%%He did it.%%"}


def zipped(files):
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return file.getvalue()


def unzipped(file):
    with ZipFile(io.BytesIO(file)) as archive:
        return {path: archive.read(path) for path in archive.namelist()}


def saved(t, seat="gm"):
    save_adventure(t.service, t.name, t.seat(seat), out := io.BytesIO())
    return out.getvalue()


def started(file, t=None):
    t = t or Sitting(None)
    t.service.start_adventure(t.name, Archive.of_zip(io.BytesIO(file)))
    return t


def undecoded():
    """Give a service that stores PNG files as they are, which is quicker, and keeps them byte for byte."""
    t = Sitting(None)
    t.service.images.prepare = samples.as_it_is
    return t


def refusal(file):
    """Give why no table can be started from a file, which must leave nothing behind."""
    t = Sitting(None)
    with pytest.raises((Refused, Unreadable)) as why:
        started(file, t)
    assert t.service.tables() == []
    return str(why.value)


def may_see(t, seat, text):
    return t.service.images.may_see(t.name, t.seat(seat), images.shown_in(text)[0].name)


def test_counters_travel_with_clocks_empty_and_secrets_kept():
    t = Sitting("balance")
    t.play("""
        ann> say: Hi
        gm> counter Torches value 5
        gm> counter Flood segments 6 value 4 hidden
        gm> prepare Yard steps "counter Alarm segments 4"
        gm> next
        gm> scene Den with ann
        gm> counter Keys value 2
    """)
    new = started(saved(t))
    new.play("gm> next")
    found = [tuple(each.values()) for each in new.play("gm> counters").data["counters"]]
    assert found == [("Torches", 5, None), ("Flood", 0, 6), ("Keys", 2, None), ("Alarm", 0, 4)]
    assert [each["name"] for each in new.play("ann> counters").data["counters"]] == ["Torches", "Alarm"]
    assert "counter “Flood”" in refusal(
        zipped({"adventure.toml": 'game = "balance"\ncounter = [{name = "Flood", segments = 1}]'})
    )


@pytest.mark.parametrize("folder", ["", "The Mill/"])
def test_a_handwritten_adventure_sets_a_table_up_and_tells_the_players_nothing(folder):
    t = started(zipped({folder + path: text for path, text in {"adventure.toml": SMALL, **PAGES}.items()}))
    assert t.feed("gm")[-1] == (
        "The adventure “The Mill” is set up, with 1 prepared scene, 2 pages, 1 NPC and 1 ready character."
    )
    assert [seat.name for seat in t.view("gm").seats] == ["gm"] and not t.view("gm").may_undo
    assert "Mill" not in str(t.feed("ann")) and t.play("ann> pages").data["titles"] == []
    assert t.play("ann> take").data["ready"][:2] == ["Jo", "Odile Marsh"]
    assert t.play("ann> take Jo\nann> sheet").data["dharma"] == 7
    assert t.play("gm> next").told["ann"][-1] == "Miller: Well?"
    assert t.play("ann> read Miller").data == {"title": "Miller", "text": "Tall."}
    assert t.play("gm> read Miller").data["secret"] == "He did it."
    notebook = t.view("ann").notebook
    assert [(pin.page.name, pin.down) for pin in notebook.map_pins(notebook.page("Map"))] == [("Miller", 20.5)]


def test_a_ready_character_can_be_erased():
    t = started(zipped({"adventure.toml": SMALL, **PAGES}))
    assert "Jo" not in t.play("gm> unready Jo\nann> take").data["ready"]
    campaign.write(t.service, t.name, out := io.BytesIO())
    assert b"carter" not in out.getvalue()


@pytest.mark.parametrize("game", games.NAMES)
def test_a_saved_sample_starts_a_table_that_saves_the_same(game):
    sample = Sitting(game, sample=True)
    first = saved(sample)
    copy = started(first, undecoded())
    assert unzipped(saved(copy)) == unzipped(first)
    npcs = [each for each in sample.view("gm").characters if each.seat is None]
    assert [each.name for each in copy.view("gm").characters] == [each.name for each in npcs]
    for npc in npcs:
        assert copy.play(f"gm> sheet {npc.name}").data == sample.play(f"gm> sheet {npc.name}").data
    for seat, name in zip(("ann", "bo", "cy"), copy.view("gm").ready_characters, strict=False):
        assert copy.play(f"{seat}> take {name}\n{seat}> sheet").data == sample.play(f"{seat}> sheet").data
    taken = copy.view("ann").characters[-1]
    assert may_see(copy, None, copy.table.context(copy.table.gm).portrait(taken).text)
    copy.play("gm> next\ngm> next")
    assert copy.view("ann").awaited


def test_pictures_travel_and_stay_secret_until_their_scene_starts():
    t = Sitting("karma")
    _, picture = upload(t, "gm")
    t.play(f"gm> prepare Crypt: {picture}")
    copy = started(saved(t))
    [scene] = copy.view("gm").prepared_scenes()
    assert may_see(copy, "gm", scene.text) and not may_see(copy, "ann", scene.text)
    copy.play("bo> cast\ngm> begin Crypt with bo")
    assert may_see(copy, "bo", scene.text) and not may_see(copy, "ann", scene.text)
    t.play("gm> unprepare Crypt")
    with pytest.raises(NotFound):
        t.service.images.read(t.name, t.seat("gm"), images.shown_in(picture)[0].name)


def test_the_file_holds_nothing_that_is_a_players_own():
    plain, twin = Sitting("karma", sample=True), Sitting("karma", sample=True)
    for t in (plain, twin):
        t.play("gm> next\nann> write Clues: boots\nann> share Clues")
    twin.play(f"ann> write Diary: {upload(twin, 'ann')[1]}\nann> write Plea: help\nann> share Plea with gm")
    twin.play("ann> whisper bo: psst\nann> note: hm\nann> answer with Law/Reason spend: board\nann> orders: spend no")
    assert saved(twin) == saved(plain)
    assert "Clues.md" in unzipped(saved(twin))
    with pytest.raises(Refused, match="Only the GM"):
        saved(twin, "ann")


@pytest.mark.parametrize(
    ("game", "name", "about"),
    [("karma", "Nell", "Harbour detective"), ("balance", "Wren", "Nineteen"), ("dharma", "Kala", "Ignorant, ")],
)
def test_a_players_character_is_offered_with_a_description(game, name, about):
    t = Sitting(game)
    t.play(f"ann> take {name}")
    assert about in started(saved(t)).play("ann> take").offers[0].detail


def test_a_played_table_is_saved_as_it_would_be_played_again():
    t = Sitting("balance")
    t.play("""
        gm> npc Abbot hidden
        gm> write Abbot: My own notes on him.
        gm> prepare Crypt cast Abbot steps "say as Abbot: Kneel."
        gm> next
        gm> rename Abbot to Old Tenzin
        gm> write Old Tenzin: He is the killer.
        gm> retire Old Tenzin
    """)
    copy = started(saved(t))
    assert copy.play("ann> cast").data["characters"] == []
    assert copy.play("gm> next").told["ann"][-1] == "Old Tenzin: Kneel."
    assert copy.play("ann> pages").data["titles"] == []


def test_a_pack_travels():
    pack = (games.load("dharma").files / "pack.toml").read_text("utf-8").replace("Right View", "Clear Sight")
    t = Sitting("dharma", pack=pack)
    t.play("gm> npc Seer awake: Clear Sight\ngm> auto Seer strength master")
    assert started(saved(t)).state == t.state
    assert reader.read_pack(tomli_w.dumps(writer.document(reader.shipped_pack()))) == reader.shipped_pack()


def test_a_strangers_file_seats_nobody_and_gives_no_command():
    script = 'sample = ["ann> create Spy: a spy", "gm> say: Hello"]\n'
    t = started(zipped({"adventure.toml": script + SMALL, **PAGES}))
    assert len(t.view("gm").seats) == 1 and not t.view("gm").sample and "Hello" not in str(t.feed("gm"))


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ('"balance"', '"chess"', "“chess”, a game that is not installed"),
        ('"balance"', '"karma"', "no house rule"),
        ("title = ", "format = 2\ntitle = ", "newer version"),
        ("[[pin]]", "[[pins]]", "no key `pins`"),
        ('["Miller"]', '["Miler"]', "scene “The yard”: There is no NPC “Miler”. Did you mean Miller?"),
        ('["Map"]', '["Ma"]', "no page “Ma”. Did you mean Map?"),
        ('["Map"]', '["The miller"]', "an NPC's page"),
        ("say as Miller:", "ann> say:", "cannot be used"),
        ("say as Miller: Well?", "handover ann", "cannot be used"),
        ("hidden = true", 'portrait = "../../etc/passwd.png"', "not one of the adventure's pictures"),
        ("hidden = true", 'portrait = "Map.md"', "not one of the adventure's pictures"),
        ("hidden = true", 'seat = "ann"', "NPC “Miller”: “npc” has no field “seat”"),
        ('"A carter."', '""', "character “Jo”: The character file has an empty description"),
        ("Sacks.", "![x](broken.png)", "broken.png: That file is not a picture"),
        ("Sacks.", "a" * 20_001, "the limit is 20,000"),
        ("10, 20.5", "nan, 3", "from 0 to 100"),
    ],
    ids=lambda each: each[:20],
)
def test_a_mistake_is_named(old, new, why):
    assert why in refusal(zipped({"adventure.toml": SMALL.replace(old, new, 1), "broken.png": "no", **PAGES}))


def test_other_files_and_zip_bombs_are_refused_quickly():
    assert "not a zip" in refusal(SMALL.encode())
    assert "no adventure.toml" in refusal(zipped(PAGES))
    assert "no adventure.toml" in refusal(zipped({"../adventure.toml": SMALL}))
    bombs = (
        zipped({"adventure.toml": b" " * 30_000_000}),
        zipped({"adventure.toml": SMALL, "Map.md": b" " * 30_000_000}),
        zipped({"adventure.toml": SMALL} | {f"{n}.md": b"a" * limits.PAGE for n in range(101)}),
    )
    began = time.process_time()
    assert all("limit" in refusal(each) for each in bombs)
    assert time.process_time() - began < 5


def test_what_could_not_be_started_is_not_saved(monkeypatch):
    t = Sitting("karma", sample=True)
    file = saved(t)
    monkeypatch.setattr(limits, "ADVENTURE_BYTES", 50_000)
    with pytest.raises(Refused, match="may have 50,000 bytes"):
        saved(t)
    with pytest.raises(Unreadable, match="Leave out some"):
        started(file, undecoded())


def test_a_table_that_fails_while_it_is_stored_leaves_no_row(monkeypatch):
    def fail(*_):
        raise Refused("The disk is full.")

    t, file = undecoded(), saved(Sitting("balance", sample=True))
    monkeypatch.setattr("diceless.store.games.words.add", lambda _, rows: any(each for _, each in rows) and fail())
    with pytest.raises(Refused, match="disk is full"):
        started(file, t)
    with t.service.db.reading() as connection:
        own = (each for each in metadata.sorted_tables if "table_id" in each.c)
        assert [each.name for each in own if connection.scalar(select(func.count()).select_from(each))] == []


def mangled(value, chance):
    """Replace one value, somewhere inside a TOML document, by one of another kind."""
    if isinstance(value, (dict, list)) and value and chance.random() < 0.85:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = mangled(value[key], chance)
        return value
    odd = ("", " ", '"', "\0", "gm", "![](", "x" * 500, "ann> pass", -1, 2**70, 1.5, True, [], [[]], [1], {}, {"a": 1})
    return chance.choice(odd)


@pytest.mark.parametrize("game", games.NAMES)
def test_a_mangled_adventure_is_refused_or_gives_a_table_that_works(game):
    files = unzipped(saved(Sitting(game, sample=True)))
    files.pop("pack.toml", None)
    whole, chance, t, outcomes = zipped(files), random.Random(game), undecoded(), set()
    for number in range(40):
        if number % 4:
            document = tomllib.loads(files["adventure.toml"].decode())
            key = chance.choice([*document, "npc", "character", "scene"])
            file = zipped(files | {"adventure.toml": tomli_w.dumps(document | {key: mangled(document[key], chance)})})
        else:
            at = chance.randrange(len(whole) - 2000 * (number % 8 == 0), len(whole) + 1) % len(whole) or number * 99
            file = whole[:at] + chance.randbytes(4) + whole[at + 4 :]
        t.name = f"table {number}"
        try:
            started(file, t)
        except (Refused, Unreadable):
            outcomes.add("refused")
            continue
        outcomes.add("started")
        t.submit("gm", "next")
        t.play("ann> take\ngm> prepared")
    assert outcomes == {"refused", "started"}


def test_the_python_api_saves_and_starts_and_names_a_wrong_game(tmp_path):
    for path, text in {"adventure.toml": SMALL, **PAGES}.items():
        (tmp_path / "mill" / path).parent.mkdir(exist_ok=True)
        (tmp_path / "mill" / path).write_text(text)
    with open_table("one", db=":memory:", adventure=tmp_path / "mill") as table:
        (tmp_path / "mill.zip").write_bytes(table.save_adventure())
    shutil.rmtree(tmp_path / "mill")
    with open_table("two", "balance", db=":memory:", adventure=tmp_path / "mill.zip") as table:
        assert table.gm.do("prepared").data["titles"] == ["The yard"]
    with pytest.raises(Unreadable, match="is for Balance, not Karma"):
        open_table("three", "karma", db=":memory:", adventure=tmp_path / "mill.zip")


@pytest.mark.parametrize("game", games.NAMES)
def test_a_sample_has_every_picture_and_page_that_it_names(game):
    t = Sitting(game, sample=True)
    view = t.view("gm")
    notebook = view.notebook
    texts = [notebook.text(page, part).text for page in notebook.pages() for part in ("text", "secret")]
    texts += [scene.text for scene in view.prepared_scenes()]
    assert "pictures/" not in "".join(texts)
    assert all(each.alt for text in texts for each in images.shown_in(text))
    links = {link for text in texts for link in links_in(text)}
    assert notebook.linked(links, 1).keys() == links


@pytest.mark.parametrize("game", games.NAMES)
def test_a_sample_from_before_prepared_scenes_goes_on(game):
    t = Sitting(None)
    with (FIXTURES / f"{game}.json").open("rb") as file:
        campaign.read(t.service, file, t.name)
    t.play("gm> prepare Encore")
    titles = [scene.title for scene in samples.sample_contents(games.load(game)).scenes[2:]]
    for title in (*titles, "Encore"):
        assert t.view("gm").prompts[0].offers[0].label == f"Next: {title}"
        t.play("gm> next\ngm> undo\ngm> next")
        assert bool(t.view("gm").board) or title in (titles[-1], "Encore")
        t.submit("gm", "cancel")
    assert "![" not in str(t.feed("ann")) and "no more adventure" in t.refused("gm> next")
