"""The home page, and the ways to start a table."""

import asyncio
from dataclasses import dataclass
from itertools import count

from litestar import Response, Router, get, post
from litestar.datastructures import UploadFile
from litestar.response import Redirect

from diceless.fronts.web.pages.drawing import game_macros, page
from diceless.fronts.web.pages.visitors import (
    NotAllowed,
    Visitor,
    Web,
    form_of,
    go,
    host_of,
    members_of,
    stranger,
    table_url,
    visitor_of,
)
from diceless.fronts.web.site import Site, site_of
from diceless.kit.errors import DicelessError, NotFound, Refused, Unreadable
from diceless.kit.files import decode
from diceless.kit.names import fold
from diceless.service.access import Key
from diceless.service.opening import GM_SEAT
from diceless.service.results import Request, Typed
from diceless.service.views import View

_OPEN_HOUSE = "open-house"
"""While a key of this name exists, the host lets everyone create tables."""
_CREATING_COST = 25
"""A new table counts as this many commands against the rate limit."""


@dataclass(frozen=True)
class Mine:
    """One of the visitor's tables."""

    url: str
    view: View
    unread: int


def _open_house(site: Site) -> bool:
    return site.settings.anyone_creates or site.access.check(_OPEN_HOUSE, _OPEN_HOUSE) is not None


def creator_of(request: Web) -> Visitor:
    """Give the visitor, if they may create tables. Sign them in with `go`, since they may be new."""
    site, visitor = site_of(request), visitor_of(request) or stranger()
    if not visitor.host and not _open_house(site):
        raise NotAllowed("Only the host creates tables on this server. Ask them for an invitation to one.")
    return visitor


def _mine(site: Site, account: str) -> tuple[list[Mine], list[str]]:
    """Give the visitor's tables, those that wait for them first, and what is wrong with any that cannot be read."""
    mine, faults = [], []
    for table in dict.fromkeys(member.table for member in site.access.members(account=account)):
        try:
            seats = [(each, site.service.view(table, each.seat)) for each in members_of(site, account, table)]
        except DicelessError as fault:
            faults.append(f"{table}: {fault}")
            continue
        if seats:
            member, view = max(seats, key=lambda seat: bool(seat[1].awaited))
            url = table_url(table, seat=member.seat if len(seats) > 1 else None)
            mine.append(Mine(url, view, max(view.feed.last - member.seen, 0)))
    return sorted(mine, key=lambda each: (each.view.archived, not each.view.awaited, not each.unread)), faults


@get("/")
async def home(request: Web) -> Response[str]:
    site, visitor = site_of(request), visitor_of(request)
    host = bool(visitor and visitor.host)
    mine, faults = await asyncio.to_thread(_mine, site, visitor.account) if visitor else ([], [])
    seated = {each.view.name for each in mine}
    return page(
        "home.html",
        visitor=visitor,
        mine=mine,
        faults=faults,
        others=[(each, table_url(each.name)) for each in site.service.tables() if each.name not in seated] * host,
        games=[(site.service.game(name), game_macros(name)) for name in site.service.games],
        open_house=_open_house(site),
        settings=site.settings,
    )


@get("/host/{secret:str}")
async def become_host(request: Web, secret: str) -> Redirect:
    if not site_of(request).access.check(secret, "host"):
        raise NotFound("That host's link is wrong or out of date. The server prints a new one each time it starts.")
    return go(request, "/", Visitor((visitor_of(request) or stranger()).account, host=True))


@post("/open-house")
async def set_open_house(request: Web) -> Redirect:
    host_of(request)
    access, wanted = site_of(request).access, (await form_of(request)).get("open")
    access.revoke(_OPEN_HOUSE)
    if wanted:
        access.issue(Key(_OPEN_HOUSE), _OPEN_HOUSE)
    return go(request, "/")


@post("/t/{table:str}/sit")
async def sit_as_gm(request: Web, table: str) -> Redirect:
    """The host takes the GM's seat of a table that was made elsewhere, or whose GM is locked out."""
    site, host = site_of(request), host_of(request)
    if not members_of(site, host.account, table):
        site.access.admit(host.account, table, site.service.view(table, 0).gm.id)
    return go(request, table_url(table))


def _new_page(site: Site, form: dict[str, str], why: str = "") -> Response[str]:
    games = [site.service.game(name) for name in site.service.games]
    return page("new.html", 422 if why else 200, games=games, form=form, why=why)


@get("/new")
async def new_table(request: Web, game: str = "") -> Response[str]:
    creator_of(request)
    return _new_page(site_of(request), {"game": game})


@post("/new")
async def create(request: Web) -> Response[str]:
    site, visitor, form = site_of(request), creator_of(request), await form_of(request)
    try:
        site.pace("new tables", _CREATING_COST)
        game = site.service.game(form.get("game", ""))
        rules = {rule.name: value for rule in game.house_rules if (value := form.get(f"{game.name}.{rule.name}"))}
        gm = form.get("gm", "").strip() or "GM"
        file = (await request.form()).get(f"{game.name}.pack")
        pack = decode(await file.read(), "That pack") if isinstance(file, UploadFile) else ""
        table = site.service.create(form.get("name", ""), game.name, gm, pack or None, rules).name
    except (Refused, Unreadable) as why:
        return _new_page(site, form, str(why))
    site.access.admit(visitor.account, table, GM_SEAT)
    return go(request, table_url(table), visitor)


def _ready_table(site: Site, game: str, kind: str, gm: str) -> str:
    """Create a table under a name of our choosing."""
    site.pace("new tables", _CREATING_COST)
    name, taken = f"{site.service.game(game).title} {kind}", {fold(each.name) for each in site.service.tables()}
    free = next(each for n in count(1) if fold(each := f"{name} {n}" if n > 1 else name) not in taken)
    return site.service.create(free, game, gm, sample=kind == "sample").name


@post("/try/{game:str}")
async def try_it(request: Web, game: str) -> Redirect:
    """Open the sample adventure at its first conflict, in the seat that it waits for."""
    site, visitor = site_of(request), creator_of(request)
    table = _ready_table(site, game, "sample", "GM")
    await site.submit(Request(table, GM_SEAT, Typed("next")))
    view = site.service.view(table, GM_SEAT)
    for seat in view.seats:
        site.access.admit(visitor.account, table, seat.id)
    first = next((prompt.seat for prompt in view.prompts if not prompt.optional), GM_SEAT)
    return go(request, table_url(table, seat=first), visitor)


@post("/alone/{game:str}")
async def play_alone(request: Web, game: str) -> Redirect:
    """Open a table for one, with a ready character, and give the command that the game's template names."""
    site, visitor = site_of(request), creator_of(request)
    chosen = site.service.game(game)
    if not (alone := getattr(game_macros(chosen.name), "alone", None)):
        raise Refused(f"{chosen.title} needs company. “Try it” lets you play every seat.")
    table = _ready_table(site, game, "practice", "Student")
    ready = await site.submit(Request(table, GM_SEAT, Typed("take")))
    for offer in (*ready.offers[:1], alone):
        await site.submit(Request(table, GM_SEAT, Typed(offer.verb, offer.values)))
    site.access.admit(visitor.account, table, GM_SEAT)
    return go(request, table_url(table), visitor)


router = Router(
    "/", route_handlers=[home, become_host, set_open_house, sit_as_gm, new_table, create, try_it, play_alone]
)
