"""The front ends know no game, and the templates are handed nothing that a seat may not know."""

import ast
import gc
import html
import json
import re
from pathlib import Path
from types import FunctionType, ModuleType
from typing import get_args

import pytest
from jinja2 import Environment, Template
from jinja2.environment import TemplateModule
from jinja2.runtime import Macro
from litestar.testing import TestClient

from diceless import fronts, games
from diceless.fronts.web.pages.notebook.places import Place
from diceless.fronts.web.server.app import create_app
from diceless.fronts.web.server.site import Settings, Site
from diceless.kit.commands import fields_of
from diceless.kit.context import Context
from diceless.kit.game import Game
from diceless.kit.people import Character, Seat
from diceless.service.accounts.access import HOST, Access, Key
from diceless.service.read.feed import Feed
from diceless.service.read.views import View
from diceless.service.results import Result
from diceless.service.service import Service
from diceless.table.table import Table
from tests.support import Sitting

FRONTS = Path(fronts.__file__).parent
SHIPPED = ("karma", "balance", "dharma")
HOMONYMS = {
    "/": "",
    "player": "",
    "hidden": "",
    "open": "",
    "push": "",
    "line": "",
    "good": "",
    "number": "controls.html",
    "practice": "trials.py",
    "description": "installing.py",
    "time": "page.js",
}
"""Words of a game that have another meaning in the web code: everywhere, or in the one file that is named."""

pytestmark = pytest.mark.filterwarnings("ignore::litestar.exceptions.LitestarDeprecationWarning")


def sources(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.suffix != ".png")
    return [file for file in files if "__pycache__" not in file.parts]


def test_no_front_end_names_a_game():
    name = re.compile("|".join(SHIPPED), re.IGNORECASE)
    files = sources(FRONTS)
    assert files and [file for file in files if name.search(file.name + file.read_text(encoding="utf-8"))] == []


def quoted_words(file):
    """Give the strings in a file's code, leaving out the values of HTML attributes."""
    text = file.read_text(encoding="utf-8")
    if file.suffix == ".py":
        return {node.value for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Constant)}
    return set(re.findall(r"""(?<![\w]=)["']([\w-]+)["']""", text))


def words_of(commands):
    fields = (field for command in commands.values() for field in fields_of(command))
    return {*commands, *(word for field in fields for word in (field.name, field.keyword))}


@pytest.mark.parametrize("game", SHIPPED)
def test_the_shared_web_code_holds_none_of_a_games_verbs_fields_or_keywords(game):
    view = Sitting(game).view("gm")
    shared = {verb: each for verb, each in view.grammar.commands.items() if each not in view.game.commands}
    own = words_of(view.grammar.commands) - words_of(shared)
    assert {"create", "npc"} <= own
    files = [file for folder in ("pages", "templates", "static") for file in sources(FRONTS / "web" / folder)]
    found = [(file.name, word) for file in files for word in quoted_words(file) & own]
    assert [(file, word) for file, word in found if HOMONYMS.get(word) not in ("", file)] == []


def reachable(*roots):
    """Yield every object that attributes, items, bound methods and closures lead to. Code is not followed."""
    seen, left = set(), list(roots)
    while left:
        each = left.pop()
        if id(each) in seen or isinstance(each, (type, ModuleType, Environment, TemplateModule, Macro)):
            continue
        seen.add(id(each))
        yield each
        if isinstance(each, FunctionType):
            left += [each.__closure__, each.__defaults__, each.__kwdefaults__]
        else:
            left += gc.get_referents(each)


@pytest.fixture
def handed(monkeypatch, plain_jinja):
    """Record all that Python hands to a page or a macro, with the page's or the macro's name."""
    calls = []

    def record(kind, method):
        original = getattr(kind, method)

        def recording(self, *args, **kwargs):
            calls.append((self.name, [args, kwargs]))
            return original(self, *args, **kwargs)

        recording.__dict__.update(original.__dict__)  # Jinja marks the method with what it must pass.
        monkeypatch.setattr(kind, method, recording)

    plain_jinja()  # Our own compiler makes macros bare functions.
    record(Template, "render")
    record(Macro, "__call__")
    return calls


def visit_every_page(t, client):
    access, url = Access(t.service), f"/t/{t.name}"

    def get(*paths):
        return "".join(client.get(path).raise_for_status().text for path in paths)

    def post(path, **body):
        return client.post(path, **body).raise_for_status().text

    def shown_link(page):
        return re.search('id="link" value="([^"]+)"', page)[1]

    host_link = f"/host/{access.issue(Key(HOST))}"
    get(host_link, f"/join/{access.invite(t.name, 'player')}", "/seat", "/mail/stop/x", "/sign-out", "/app")
    assert client.get(url).status_code == 403
    post(f"/join/{access.invite(t.name, 'player')}/back", data={"name": "Cy"})
    get(f"/join/{access.invite(t.name, 'player')}/back")
    for seat in reversed(t.view("gm").seats):
        client.cookies.clear()
        post("/seat", data={"code": access.code(t.name, seat.id)})
        pages = get(*(url + path for path in ("", "/commands", "/house-rules", "/people", "/downloads", "/search?q=a")))
        get("/", "/devices", "/notices", *(f"{url}/sheet?name={each.name}" for each in t.view(seat.name).characters))
        get(*(f"{url}/notebook?title=Map&screen={screen}" for screen in get_args(Place.__annotations__["screen"])))
        for offer in set(re.findall(r'data-offer="([^"]+)" data-form', pages)):
            assert client.post(f"{url}/form", json=json.loads(html.unescape(offer))).status_code < 500
        assert json.loads(post(f"{url}/do", json={"line": "status"}))["reply"]
    post(host_link)
    post(f"{url}/invite")
    post(f"{url}/people/2/code")
    get(f"{url}/prepared", f"{url}/orders", "/rules/balance/how-to-play")
    get(*[f"{url}/pack"] * bool(t.table.game.write_pack))
    get("/hosting", "/hosting/checks", f"{url}/attention")
    get(f"{url}/scenes", f"{url}/overview")
    get("/", "/new", "/tables", f"/rules/{t.table.game.name}", f"{url}/as/2", shown_link(post("/device")))


@pytest.mark.parametrize("game", games.NAMES)
def test_templates_can_reach_no_state_table_service_or_database(game, handed, tmp_path):
    t = Sitting(game, db=tmp_path / "a.db", sample=True)
    t.play(f"gm> next\ngm> whisper @{t.view('gm').seats[1].name}: Psst.\ngm> say quote 1: Well?")
    t.play("gm> write Map: See [[Map]].\ngm> share Map")
    with TestClient(create_app(t.service, Settings("http://127.0.0.1", rate=0)), "http://127.0.0.1") as client:
        visit_every_page(t, client)
    templates = FRONTS / "web" / "templates"
    pages = {str(file.relative_to(templates)) for file in sources(templates) if "{% extends" in file.read_text("utf-8")}
    pages -= set() if t.table.game.write_pack else {"table/pack.html"}
    assert pages | {"card", "entry", "form", "reply", "board", "side_end"} <= {name for name, _ in handed}
    unfiltered = (type(t.state), Table, Context, Game, Character, Seat, Result, View, Feed)
    forbidden = (*unfiltered, Service, type(t.service.db), Site, Settings)
    assert {type(each) for each in reachable(handed) if isinstance(each, forbidden)} == set()
    assert Table in map(type, reachable(t.view("gm").sheet)), "The walk must see through a bound method"
