"""The notebook's routes and its part of the socket, with no browser."""

import html
import json
import re
from io import BytesIO
from itertools import count
from typing import get_args
from zipfile import ZipFile

import pytest
from websockets.sync.client import connect

from diceless.fronts.web.pages.notebook.listing import Folder, listing, matches
from diceless.fronts.web.pages.notebook.places import Place
from diceless.fronts.web.pages.notebook.screens import digest
from diceless.fronts.web.pages.table.socket import OpenPage
from diceless.fronts.web.pages.visitors import Viewer, Visitor, table_url
from diceless.fronts.web.server.batches import finished
from diceless.kit import limits
from diceless.service.results import CommandFields
from tests.fronts.web.pages.test_pages import nameless
from tests.pictures import upload
from tests.servers import cookie_header
from tests.support import Sitting

SCREENS = get_args(Place.__annotations__["screen"])
_keys = count()

OPEN = """
    bo> say: Hi
    gm> write Map in-folder Places: {map} See [[Lair|the cave]] and [[Clues]].
    gm> share Map
    gm> write Clues: - [ ] two keys
    gm> share Clues with ann for-editing
    gm> map-pin Clues on-map Map at-place 10, 10
    gm> say: To [[Lair|the cave]], by the [[Map]].
"""
SECRETS = """
    gm> write Lair in-folder Plots: The abbot, by the [[Map]]. Two keys. [[Clues]]
    gm> map-pin Lair on-map Map at-place 50, 50
    gm> secret Map: The abbot hides in the [[Lair]].
    gm> secret Clues: - [ ] a third of the keys
    gm> pin Map
    gm> share Lair with bo
    gm> pin Lair for-everyone
    gm> move-page Map in-folder Traps
    gm> npc Veiled Abbot hidden: good
    gm> bio Veiled Abbot: Tall.
    bo> write Diary: Bo's keys, on the [[Map]].
"""


def saving(screen, title, **parts):
    return {"screen": screen, "title": title, "parts": parts, "key": f"{next(_keys):x}"}


def socket_showing(client, server, t, seat, **shown):
    unfolded = json.dumps([f"notebook {json.dumps(shown)}"])
    path = table_url(t.name, "/live", after=t.view(seat).feed.last, unfolded=unfolded)
    cookie = cookie_header(client)
    return connect(server.url.replace("http", "ws") + path, additional_headers=cookie, proxy=None)


def screens(client, t, **more):
    places = [{"search": words} for words in ("keys", "abbot")] + [{"folder": "Plots"}, {}]
    places += [{"screen": each, "title": title} for each in SCREENS for title in ("Map", "Clues", "Lair")]
    places += [{"screen": "page", "title": "Veiled Abbot"}]
    places += [{"screen": "page", "title": "Clues", "part": part, "version": 1} for part in ("text", "secret")]
    answers = [client.get(table_url(t.name, "/notebook", **place, **more)).json() for place in places]
    return [json.dumps(each | {"digest": ""}, ensure_ascii=False) for each in answers]  # It covers the table's name.


def without_pictures(text):
    return re.sub(r"/images/[\w.-]+", "", text)


def test_twin_tables_that_differ_only_in_secret_pages_look_the_same(table, visitor):
    seen = []
    for secrets in "", SECRETS:
        t = table("karma", "ann> say: Hi")
        t.play(OPEN.format(map=upload(t, "gm")[1]) + secrets)
        ann, url = visitor(t, "ann"), table_url(t.name)
        texts = screens(ann, t)
        texts += [ann.get(url + path).text for path in ("", "?page=Lair", "/story?after=0", "/search?q=keys")]
        posts = [("/titles", {"text": text}) for text in ("", "l", "abbot")]
        posts += [("/preview", {"title": title, "parts": {"text": "[[Lair]] [[Map]]"}}) for title in ("Lair", "Map")]
        for title in "Lair", "Map", "Clues":
            for part in "secret", "text":
                posts += [("/tick", {"title": title, "part": part, "version": 1, "line": 0, "done": True})]
                posts += [("/save", saving("edit", title, **{part: {"text": "Mine", "version": 1}}))]
        posts += [("/save", saving(screen, title)) for screen in ("bio", "new") for title in ("Lair", "Veiled Abbot")]
        texts += [ann.post(f"{url}/notebook{path}", json=body).text for path, body in posts]
        with ZipFile(BytesIO(ann.get(f"{url}/notebook/download").content)) as zipped:
            texts += [name for name in zipped.namelist() if name.endswith(".md")]
        seen.append([without_pictures(nameless(text, t)) for text in texts])
    assert seen[0] == seen[1]
    assert "two keys" in seen[0][0] and "Clues.md" in seen[0] and "<b>Map</b>" in "".join(seen[0])


def test_view_as_shows_only_the_pages_that_both_may_see(table, visitor):
    seen = []
    for secrets in "", SECRETS + "ann> write Lair: My keys.\nann> pin Clues\nbo> share Diary with ann":
        t = table("karma", "ann> say: Hi")
        t.play(OPEN.format(map="") + secrets)
        texts = screens(visitor(t, "gm"), t, player=t.seat("ann"))
        seen.append([nameless(text, t) for text in texts])
    assert seen[0] == seen[1]
    assert "two keys" in seen[0][0] and ">Edit<" not in "".join(seen[0])
    assert visitor(t, "bo").get(table_url(t.name, "/notebook", player=t.seat("ann"))).status_code == 403


@pytest.mark.parametrize(("writer", "guesser"), [("gm", "ann"), ("gm", "bo"), ("bo", "ann"), ("ann", "gm")])
def test_a_page_with_a_guessed_title_does_not_tell_what_is_behind_a_label(table, visitor, writer, guesser):
    reader, seen = "gm" if guesser == "gm" else "ann", []
    for title in "Lair", "Den":
        t = table("karma", "ann> say: Hi\nbo> say: Hi\ngm> write Inn: Beer.\ngm> share Inn")
        text = f"[[{title}|a cave]], [[{title}/Inn|an inn]] and [[Road]]."
        t.play(f"{writer}> write Map: {text}\n{writer}> share Map\n{writer}> say: {text}")
        for guess in "Lair", "Lair/Inn", "Road":
            t.play(f"{guesser}> write {guess}: Mine." + f"\n{guesser}> share {guess}" * (guesser != "gm"))
        client = visitor(t, reader)
        pages = [table_url(t.name, "/notebook", screen="page", title=each) for each in ("Map", "Lair", "Road")]
        texts = [client.get(each).json()["html"] for each in pages]
        texts += [client.get(table_url(t.name, "/story", after=0)).text, t.play(f"{reader}> read Lair").reply]
        seen.append([nameless(each, t) for each in texts])
    assert seen[0] == seen[1]
    assert re.findall('data-page="(.*?)"', seen[0][0]) == ["Inn", "Road"] and "Linked from" in seen[0][2]
    sharing = visitor(t, writer).get(table_url(t.name, "/notebook", screen="share", title="Map"))
    assert "sees the titles behind its links: Den and Den/Inn." in sharing.text


def news_in(message):
    return json.loads(html.unescape(json.loads(message)["regions"]["notebook-news"]))


@pytest.mark.parametrize("place", [{}, {"screen": "page", "title": "Map"}, {"screen": "edit", "title": "Clues"}])
def test_the_socket_is_silent_about_secret_changes_and_tells_of_others(table, visitor, server, place):
    t = table("karma", "ann> say: Hi")
    t.play(OPEN.format(map=upload(t, "gm")[1]))
    post = t.entries("ann")[-1].label
    with socket_showing(visitor(t, "ann"), server, t, "ann", place=place, entries=[post, "p9", "x"]) as socket:
        first = news_in(socket.recv(15, decode=True))
        assert first["links"] == {post: ["", "Map"]}
        t.play(SECRETS + "gm> ooc: Where were we?")
        after_secrets = json.loads(socket.recv(15, decode=True))
        assert "Where were we?" in after_secrets["story"] and not after_secrets["regions"]
        t.play("gm> unshare Clues")  # It makes no entry.
        assert news_in(socket.recv(15, decode=True))["digest"] != first["digest"]
        t.play("gm> share Lair")
        assert news_in(socket.recv(15, decode=True))["links"] == {post: ["Lair", "Map"]}


def test_a_command_that_leaves_the_notebook_alone_reads_nothing_of_it(monkeypatch):
    t = Sitting("balance")
    t.play("ann> take Wren\ngm> write Map: Here.\ngm> share Map")
    page, unfolded = OpenPage(), frozenset(['notebook {"place": {}}'])

    def redraw(entries):
        return finished(page.message(Viewer(None, Visitor("a"), None, t.view("ann")), entries, unfolded))[0].decode()

    assert "notebook-news" in redraw([])
    t.play("gm> conflict: cross\nann> say: I *cast* off.")
    entries = t.entries("ann")[-2:]
    monkeypatch.setattr("diceless.service.notebook.notebook.Notebook.__init__", None)
    assert "<em>cast</em>" in redraw(entries)


def test_the_longest_page_is_saved_and_a_longer_one_changes_nothing(table, visitor):
    t = table("balance")
    gm, url, longest = visitor(t, "gm"), table_url(t.name, "/notebook/save"), {"text": "語" * limits.PAGE}
    refused = gm.post(url, json=saving("new", "Long", text=longest, secret={"text": "a" * 100_001})).json()
    assert "limit is 100,000" in refused["said"] and t.view("gm").notebook.pages() == []
    assert gm.post(url, json=saving("new", "Long", text=longest, secret=longest)).json()["ok"]
    assert t.play("gm> read Long").data["secret"] == longest["text"]


def test_an_edit_loses_nothing_though_the_versions_were_numbered_anew(table, visitor):
    t = table("balance", "ann> say: Hi\ngm> write Clues: one\ngm> share Clues for-editing")
    t.play("gm> unshare Clues\ngm> write Clues: two\ngm> share Clues for-editing")
    edit = saving("edit", "Clues", text={"text": "one more", "version": 1, "digest": digest("one")})
    assert visitor(t, "ann").post(table_url(t.name, "/notebook/save"), json=edit).json()["ok"]
    assert t.play("gm> read Clues").data["text"] == "two\none more"


def test_a_gms_comments_go_to_the_secret_part_and_never_to_the_readers(table, visitor):
    t = table("balance", "ann> write Diary: Dear diary\nann> share Diary for-editing")
    new = saving("new", "Mill", text={"text": "A wheel. %%Haunted.%%"}, secret={"text": "Old."})
    assert "secret part" in visitor(t, "gm").post(table_url(t.name, "/notebook/save"), json=new).json()["said"]
    t.play("gm> share Mill\ngm> write Mill: A wheel, `5%%`. %%Not closed")
    read = t.play("gm> read Mill").data
    assert (read["text"], read["secret"]) == ("A wheel, `5%%`.", "Haunted.\nOld.\n\nNot closed")
    assert "%% marks" in t.submit("gm", "write Diary: Dear diary %%She lies%%").reply
    assert t.play("ann> read Diary").data["text"] == "Dear diary"


def test_a_tick_finds_its_line_though_the_page_has_changed(table, visitor):
    t = table("balance", "ann> say: Hi\ngm> write Kit: - [ ] rope\ngm> share Kit for-editing")
    t.submit("gm", CommandFields("write", {"title": "Kit", "text": "- [ ] lamp\n- [ ] rope"}))
    tick = {"title": "Kit", "part": "text", "version": 1, "line": 0, "done": True}
    visitor(t, "ann").post(table_url(t.name, "/notebook/tick"), json=tick)
    assert t.play("gm> read Kit").data["text"] == "- [ ] lamp\n- [x] rope"


def test_the_gm_starts_an_npcs_page_by_opening_it(table, visitor):
    t = table("karma", "ann> say: Hi\ngm> npc Ferryman: good")
    gm, url = visitor(t, "gm"), table_url(t.name, "/notebook")
    opened = gm.get(url, params={"screen": "page", "title": "Ferryman"}).json()
    assert opened["place"]["screen"] == "bio" and "Seen by everyone" in opened["html"]
    assert gm.post(f"{url}/save", json=saving("bio", "Ferryman", text={"text": "Damp."}, secret={"text": "Spy"}))
    assert t.play("ann> read Ferryman").data == {"title": "Ferryman", "text": "Damp."}
    assert t.play("gm> read Ferryman").data["secret"] == "Spy"


def test_a_folder_lists_its_own_folders_and_pages_in_counting_order():
    t = Sitting("balance")
    for title, folder in ("Day 10", "Log"), ("Day 2", "Log"), ("Ox", "Log/Old/Beasts"), ("Inn", "Logs"):
        t.play(f"gm> write {title} in-folder {folder}: .")
    first, *pages = listing(t.view("gm").notebook, "Log", 0).rows
    assert (first, [page.name for page in pages]) == (Folder("Old", "Log/Old", 1), ["Day 2", "Day 10"])


def test_typed_markup_stays_text_and_bad_requests_are_refused(table, visitor, server):
    t, typed = table("balance"), "<img src=x onerror='a'>"
    values = {"title": typed, "folder": typed, "text": f"</textarea>{typed} [[{typed}]] [[{typed}!]]"}
    t.submit("gm", CommandFields("write", values))
    t.submit("gm", CommandFields("share", {"title": typed}))
    gm, url = visitor(t, "gm"), table_url(t.name, "/notebook")
    places = [{"screen": each, "title": typed, "folder": typed} for each in SCREENS] + [{"search": "onerror"}]
    drawn = [gm.get(url, params=place).json()["html"] for place in places] + [gm.get(table_url(t.name)).text]
    assert "<img src=x" not in "".join(drawn) and "&lt;img src=x" in drawn[1]

    for query in "screen=x", "title=%00&screen=page", "version=-1", "skip=" + "9" * 30, "player=99", "search=%22":
        assert gm.get(f"{url}?{query}").status_code < 500, query
    bodies = [
        {},
        [],
        {"text": "\0"},
        {"title": "a", "parts": {"text": "\ud800"}},
        saving("new", "", text={"text": "\0"}),
    ]
    for path in "titles", "preview", "save", "tick", "import", "import?folder=true":
        for body in bodies:
            assert gm.post(f"{url}/{path}", content=json.dumps(body)).status_code < 500, (path, body)
        assert visitor().post(f"{url}/{path}", json=saving("new", "a")).status_code in (400, 403)
    assert "not a zip file" in gm.post(f"{url}/import", content=b"no").text
    with socket_showing(gm, server, t, "gm", place=7) as socket:
        assert "notebook-news" not in socket.recv(15, decode=True)


def test_a_deleted_pages_card_keeps_nothing_of_it(table, visitor):
    t = table("balance", "ann> say: Hi\ngm> write Plum: Ripe.\ngm> share Plum")
    ann, url = visitor(t, "ann"), table_url(t.name, "/story", after=0)
    assert "<b>Plum</b>" in ann.get(url).json()["story"]
    t.play("gm> delete-page Plum")
    story = ann.get(url).json()["story"]
    assert "taken back" in story and "Plum" not in story and "data-page" not in story


def test_an_npcs_page_shows_the_portrait_that_its_reader_may_see(table, visitor):
    t = table("balance", "ann> say: Hi\nbo> say: Hi\ngm> npc Miller\ngm> bio Miller: Tall.\ngm> scene Den with ann")
    name, text = upload(t, "gm")
    t.play(f"gm> portrait Miller: {text}")
    url = table_url(t.name, "/notebook", screen="page", title="Miller")
    inside, outside = (visitor(t, seat).get(url).text for seat in ("ann", "bo"))
    assert name in inside and name not in outside and "Tall." in outside


def test_a_search_shows_the_words_that_it_found_however_they_were_typed():
    t = Sitting("karma")
    t.play(f"gm> write Road: {'Far, ' * 30}far beyond Łódź.")
    [found] = matches(t.view("gm").notebook, "lodz")
    assert found.words.startswith("…") and found.words.endswith("far beyond Łódź.")
