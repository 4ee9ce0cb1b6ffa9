"""Try it and Practise alone: tables that start with one press."""

from contextlib import suppress
from functools import partial

from litestar import Router, post
from litestar.response import Redirect

from diceless.fronts.web.pages.home.creators import count_new_table, creator_of
from diceless.fronts.web.pages.viewer_info import LEARNER, is_practice
from diceless.fronts.web.pages.visitors import Visitor, WebRequest, redirect, signed_in, table_url, visitor_of
from diceless.fronts.web.server.addresses import client_of
from diceless.fronts.web.server.site import Site, site_of
from diceless.kit.errors import DicelessError, Refused
from diceless.kit.text.names import fold, spare_name
from diceless.service.accounts.trials import Trials
from diceless.service.results import CommandFields, Request
from diceless.service.write.creation import GM_SEAT


def _trier_of(request: WebRequest) -> Visitor:
    """Give the visitor, if they may start a sample or a practice table: as a creator, or as a seated player."""
    visitor = visitor_of(request)
    return visitor if visitor and Trials(site_of(request).service).may_start(visitor.account) else creator_of(request)


def _ready_table(request: WebRequest, creator: Visitor, game: str, kind: str, gm: str) -> str:
    """Create a sample or a practice table: within their allowance, if its creator may not create tables."""
    site = site_of(request)
    count_new_table(request, creator)
    create = partial(_create_named, site, game, kind, gm)
    if creator.host or site.open_house():
        return create()
    return Trials(site.service).start(creator.account, create, client_of(request))


def _create_named(site: Site, game: str, kind: str, gm: str) -> str:
    """Create a table under a name of our choosing."""
    name, taken = f"{site.service.game(game).title} {kind}", {fold(each.name) for each in site.service.tables()}
    free = spare_name(name, taken) if fold(name) in taken else name
    return site.service.create(free, game, gm, sample=kind == "sample").name


@post("/try/{game:str}", sync_to_thread=True)
def try_it(request: WebRequest, game: str) -> Redirect:
    """Open the sample adventure at its first conflict, in the seat that it waits for."""
    site, visitor = site_of(request), _trier_of(request)
    table = _ready_table(request, visitor, game, "sample", "GM")
    site.service.submit(Request(table, GM_SEAT, CommandFields("next")))
    view = site.service.view(table, GM_SEAT)
    for seat in view.seats:
        site.access.admit(visitor.account, table, seat.id)
    first = next((prompt.seat for prompt in view.prompts if not prompt.optional), GM_SEAT)
    return redirect(request, table_url(table, seat=first), visitor)


def _practice_table(site: Site, account: str, game: str) -> str | None:
    """Find a table of this game at which the visitor still practises alone."""
    for member in site.access.members(account=account):
        with suppress(DicelessError):
            view = site.service.view(member.table, member.seat)
            if view.game.name == game and not view.archived and is_practice(view):
                return view.name
    return None


@post("/alone/{game:str}", sync_to_thread=True)
def play_alone(request: WebRequest, game: str) -> Redirect:
    """Go back to the visitor's practice table, or open one with a ready character and give the `practice` command."""
    site, visitor = site_of(request), _trier_of(request)
    chosen = site.service.game(game)
    if not chosen.practice:
        raise Refused(f"{chosen.title} needs company. “Try it” lets you play every seat.")
    if begun := _practice_table(site, visitor.account, game):
        return redirect(request, table_url(begun), visitor)
    table = _ready_table(request, visitor, game, "practice", LEARNER)
    ready = site.service.submit(Request(table, GM_SEAT, CommandFields("take")))
    for offer in (*ready.offers[:1], chosen.practice):
        site.service.submit(Request(table, GM_SEAT, CommandFields(offer.verb, offer.values)))
    site.access.admit(visitor.account, table, GM_SEAT)
    return redirect(request, table_url(table), visitor)


@post("/t/{table:str}/clear-away", sync_to_thread=True)
def clear_away(request: WebRequest, table: str) -> Redirect:
    Trials(site_of(request).service).clear_away(signed_in(request).account, table)
    return redirect(request, "/")


router = Router("/", route_handlers=[try_it, play_alone, clear_away])
