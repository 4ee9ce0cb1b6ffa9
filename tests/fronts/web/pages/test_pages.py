"""What the server draws, without a browser: secrets, every form, bad input and size."""

import html
import json
import re
from urllib.parse import urljoin

import pytest
from msgspec.structs import replace
from websockets import ConnectionClosed
from websockets.sync.client import connect

from diceless import games
from diceless.fronts.web.pages.table.parts.regions import regions
from diceless.fronts.web.pages.visitors import Viewer, Visitor, table_url
from diceless.kit.commands import fields_of, verb_of
from tests.servers import cookie_header
from tests.support import Sitting

LEFT_OUT = {
    ("karma", "answer"): {"spend"},  # The sample's first NPC has no Karma.
    ("dharma", "set"): {"add", "remove"},  # The form ticks the whole list of qualities.
}
DUEL = """
ann> take Nell Okafor
bo> take Tomas Reyk
gm> npc Ferryman: {ranks}
ann> conflict against Ferryman with Investigation/Reason: cross for free
"""
SECRETS = """
gm> npc Veiled Abbot hidden: excellent, karma 3
gm> note: The abbot is lying.
gm> edit: The abbot is dying.
gm> undo
gm> npc Veiled Abbot hidden: good
gm> whisper bo: The abbot trusts you.
ann> spend yes
gm> scene The Crypt with ann: The abbot waits.
gm> scene
"""


def socket_of(client, server, t, after):
    """Connect as a page that has opened every fold, and some that it should not know of."""
    sheets = [f"sheet {name}" for name in ("Ferryman", "Wren", "Veiled Abbot")]
    unfolded = json.dumps(["others", "theirs", "moves", *sheets])
    url = server.url.replace("http", "ws") + table_url(t.name, "/live", after=after, unfolded=unfolded)
    return connect(url, additional_headers=cookie_header(client), proxy=None)


def is_asked(view, command, field):
    """An optional list is left out of a form while there is nothing to choose for it."""
    chosen = field.kind == "list" and field.place.choices and not (field.place.open or field.required)
    return not field.place.unasked and (not chosen or bool(view.choices(command, field)))


def nameless(text, t):
    """Twins differ in their names and clocks, too."""
    return re.sub(r'datetime=\\?"[^"]+"', "", text).replace(table_url(t.name), "").replace(t.name, "")


def test_twin_tables_that_differ_only_in_secrets_look_the_same(table, visitor, server):
    seen = []
    for ranks, secrets in ("good, karma 1", ""), ("poor, Lying outstanding, karma 4", SECRETS):
        t = table("karma", DUEL.format(ranks=ranks) + "cy> take Juno Vale")
        cy = visitor(t, "cy")
        with socket_of(cy, server, t, t.view("cy").feed.last) as socket:
            texts = [socket.recv(15, decode=True)]
            t.play(secrets + "gm> ooc: Where were we?")
            texts.append(socket.recv(15, decode=True))
        paths = ["", "/story?after=0", "/search?q=abbot", "/people", "/commands", "/sheet?name=Ferryman"]
        paths += ["/sheet?name=vei", "/source?entry=p1", "?at=p1"]
        texts += [cy.get(table_url(t.name) + path).text for path in paths] + [cy.get("/").text]
        posts = [("/complete", {"line": "sheet v"}), ("/do", {"line": "sheet vei"}), ("/do", {"line": "status"})]
        posts += [("/form", {"verb": verb, "bare": True}) for verb in ("conflict", "join", "whisper", "sheet")]
        posts += [("/preview", {"verb": "build", "values": {"name": "Veiled Abbot"}})]
        texts += [cy.post(table_url(t.name, path), json=body).text for path, body in posts]
        seen.append([nameless(text, t) for text in texts])
    assert "Where were we?" in seen[0][1] and "Ferryman" in seen[0][2]
    assert seen[0] == seen[1]


def test_the_gm_sees_no_seal_whisper_or_note_even_as_the_player(table, visitor):
    seen = []
    for secrets in "", "ann> spend yes\nann> note: Run.\nann> whisper bo: Help me.":
        t = table("karma", DUEL.format(ranks="good") + "gm> whisper ann: Psst.\ngm> note: Mine.\n" + secrets)
        gm = visitor(t, "gm")
        seen.append([nameless(gm.get(table_url(t.name, path)).text, t) for path in ("", "/as/2")])
    assert seen[0] == seen[1]
    assert "Psst." in seen[0][1] and "Mine." not in seen[0][1]


@pytest.mark.parametrize("game", games.NAMES)
def test_every_command_has_a_form_with_all_its_fields(game, visitor, server):
    gm = visitor()
    gm.get(server.host_link)
    path = gm.post(f"/try/{game}").url.path
    listed = html.unescape(gm.get(f"{path}/commands").text)
    view = Sitting(game).view("gm")
    for commands in view.commands.values():
        for command in commands:
            if verb_of(command) in ("help", "orders", "edit-step"):  # The list, or a page of their own, does for these.
                continue
            assert f'"verb":"{verb_of(command)}"' in listed
            asked = {"verb": verb_of(command), "bare": True}
            drawn = gm.post(f"{path}/form", json=asked).json()
            if first := re.search(r'name="~which".*?value="({.*?})"', drawn["form"], re.S):
                drawn = gm.post(f"{path}/form", json=asked | {"picks": json.loads(html.unescape(first[1]))}).json()
            asks_as_it_goes = 'class="questions"' in drawn["form"]  # Dharma's challenge, which has tests of its own.
            wanted = {field.name for field in fields_of(command) if field.required or not asks_as_it_goes}
            wanted -= {field.name for field in fields_of(command) if not is_asked(view, command, field)}
            wanted -= LEFT_OUT.get((game, verb_of(command)), set())
            assert wanted <= {*re.findall(r'name="(\w+)"', drawn["form"]), *drawn["fixed"]}, asked
    for seat in 1, 2, 3:
        page = gm.get(path, params={"seat": seat}).text
        for offer in set(re.findall(r'data-offer="([^"]+)" data-form', page)):
            assert gm.post(f"{path}/form?seat={seat}", json=json.loads(html.unescape(offer))).status_code == 200
        assert gm.get(f"{path}/as/{seat}").status_code == 200


def test_a_game_without_a_template_is_drawn_from_its_panels(monkeypatch):
    plain = replace(games.load("balance"), web=None)
    monkeypatch.setattr(games, "load", lambda _: plain)
    t = Sitting("balance")
    t.play("ann> create Mira: A pilot\ngm> conflict: cross before dawn")
    drawn = regions(Viewer(None, Visitor("ann"), None, t.view("ann")))
    assert "At stake" in drawn["board"]
    assert "Burn 2 Dharma" in drawn["card"]


@pytest.mark.parametrize("game", games.NAMES)
def test_a_table_loads_only_its_own_games_files_which_are_cached_for_good(game, host):
    [sheet] = re.findall(r'"(/static/games/[^"]+)"', host.post(f"/try/{game}").text)
    served = host.get(sheet)
    assert served.content == (games.load(game).web / "static" / "game.css").read_bytes()
    assert served.headers["content-type"].startswith("text/css") and "immutable" in served.headers["cache-control"]
    folder = sheet.removesuffix("/game.css")
    for wrong in f"{folder}/%2e%2e/game.html", f"{folder}0/game.css", sheet.replace(game, "chess"):
        assert host.get(wrong).status_code == 404


def test_the_socket_of_a_seat_that_was_signed_out_closes_unheard(table, visitor, server):
    t = table("balance", "ann> create Mira: A pilot")
    with socket_of(visitor(t, "ann"), server, t, t.view("ann").feed.last) as socket:
        socket.recv(15, decode=True)
        visitor(t, "gm").post(table_url(t.name, "/people/2/sign-out"))
        t.play("gm> whisper ann: For your eyes only.")
        with pytest.raises(ConnectionClosed, match="4403"):
            socket.recv(15, decode=True)


def test_typed_html_stays_text(table, visitor):
    evil = "<img src=x onerror=f()>'"
    t = table("balance", f"ann> create {evil}: {evil}\nann> say: {evil} ![](http://x.test/a) [a](javascript:f())")
    t.play(f"gm> scene {evil}\ngm> conflict: {evil}\nann> burn 2 dharma: {evil}")
    gm = visitor(t, "gm")
    for path in "", "/search?q=img", "/people", "/as/2", "/sheet?name=<img":
        page = gm.get(table_url(t.name) + path).text
        assert "&lt;img" in page and "<img" not in page and 'href="javascript' not in page


def test_bad_requests_get_a_sentence(table, visitor):
    t = table("karma", DUEL.format(ranks="good"))
    ann, url = visitor(t, "ann"), table_url(t.name)
    huge = "9" * 30
    for path in "?at=zzz", f"?at={huge}", "/story?after=x", f"/story?after={huge}&most=-1", "/search?q=%00", "/sheet":
        assert ann.get(url + path).status_code < 500, path
    odd = {"trait": ["x"], "attribute": 7, "actor": {}, "number": [1]}
    bodies = [{}, [], {"verb": "nope"}, {"verb": "answer", "values": odd}, {"line": "say: \0"}, {"key": "\0"}]
    for path in "/do", "/form", "/preview", "/complete":
        for body in bodies:
            assert ann.post(url + path, json=body).status_code < 500, (path, body)
    assert "limit is 20,000" in ann.post(f"{url}/do", json={"line": "say: " + "a" * 20_001}).json()["said"]


@pytest.mark.parametrize("game", games.NAMES)
def test_the_table_page_is_under_100_kb_compressed(game, visitor, server):
    me = visitor()
    me.get(server.host_link)
    page = me.post(f"/try/{game}")
    # Its stylesheets and scripts, and what those import at once.
    files, paths = [page], re.findall(r'(?:href|src)="(/static/[^"]+\.(?:css|js))"', page.text)
    for path in paths:
        files.append(me.get(path))
        imported = (urljoin(path, each) for each in re.findall(r'^import [^"]*"(.+)"', files[-1].text, re.M))
        paths += [each for each in dict.fromkeys(imported) if each not in paths]
    assert any(path.endswith("/composer.js") for path in paths)
    size = sum(each.raise_for_status().num_bytes_downloaded for each in files)
    print(f"{game}: {size:,} bytes")
    assert size < 100_000
