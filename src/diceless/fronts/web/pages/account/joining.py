"""Signing in by a host's link, an invitation, a seat's code or a device's link, and signing out."""

from litestar import Response, Router, get, post
from litestar.response import Redirect

from diceless.fronts.web.pages.account.links import link_page
from diceless.fronts.web.pages.games import game_info
from diceless.fronts.web.pages.rendering import page
from diceless.fronts.web.pages.visitors import (
    Form,
    Visitor,
    WebRequest,
    redirect,
    seats_held,
    session_secret,
    signed_in,
    table_url,
    visitor_of,
    visitor_or_new,
)
from diceless.fronts.web.server.addresses import client_of
from diceless.fronts.web.server.site import Site, site_of
from diceless.kit.errors import NotFound, Refused
from diceless.kit.people import PUBLIC
from diceless.service.accounts.access import AT_ONCE, BAD_CODE, GIVEN_BACK, HOST, Key, Member
from diceless.service.accounts.devices import take_over
from diceless.service.accounts.mail import Mail
from diceless.service.accounts.seat_requests import SeatRequests, asker_secret

_DEVICE_SECONDS = 15 * 60
ASKER_COOKIE = "diceless-asking"
"""It ties a request for a seat to the browser that made it, which is signed in only once the GM has agreed."""


def _as_host(request: WebRequest, secret: str) -> Redirect:
    visitor = visitor_or_new(request)
    if not site_of(request).access.redeem(secret, HOST) and not visitor.host:
        raise NotFound(
            "That host's link is used or out of date. The server prints a new one each time it starts, "
            "and a browser that is the host's can “Add a device”."
        )
    return redirect(request, "/", Visitor(visitor.account, host=True))


@get("/host/{secret:str}", sync_to_thread=True)
def ask_host(request: WebRequest, secret: str) -> Response[str]:
    key, visitor = site_of(request).access.check(secret, HOST), visitor_of(request)
    asks = key and key.detail != AT_ONCE and not (visitor and visitor.host)
    return page("account/one_button.html", step="host") if asks else _as_host(request, secret)


@post("/host/{secret:str}", sync_to_thread=True)
def become_host(request: WebRequest, secret: str) -> Redirect:
    return _as_host(request, secret)


def invitation(site: Site, secret: str) -> tuple[str, bool]:
    """Give the table that an invitation is to, and whether it is only to watch."""
    key = site.access.check_invitation(secret)
    if key is None or key.table is None:
        raise NotFound("That invitation is wrong or has ended. Ask the GM for a new one.")
    return key.table, key.detail == "spectator"


def invitation_page(site: Site, template: str, secret: str, name: str = "", why: str = "") -> Response[str]:
    """Draw a page that asks an invited person for their name."""
    table, watching = invitation(site, secret)
    view = site.service.view(table, PUBLIC)
    game = game_info(view.game)
    return page(f"account/{template}", why=why, name=name, table=view.name, game=game, watching=watching, secret=secret)


@get("/join/{secret:str}", sync_to_thread=True)
def invited(request: WebRequest, secret: str) -> Response[str]:
    site = site_of(request)
    table, _ = invitation(site, secret)
    if seats_held(request, table):
        return redirect(request, table_url(table))
    asking = asker_secret(request.cookies.get(ASKER_COOKIE, ""), table)
    asked = SeatRequests(site.service).find(asking)
    if (asked and not asked.refused) or site.access.check_code(asking):
        return redirect(request, table_url(table, "/waiting"))
    return invitation_page(site, "join.html", secret)


@post("/join/{secret:str}", sync_to_thread=True)
def join(request: WebRequest, form: Form, secret: str) -> Response[str]:
    site, visitor = site_of(request), visitor_or_new(request)
    name = form.get("name", "")
    table, watching = invitation(site, secret)
    if not seats_held(request, table):
        try:
            site.throttle(("joining", client_of(request)))
            seat = site.service.join(table, name, "spectator" if watching else "player")
        except Refused as why:
            return invitation_page(site, "join.html", secret, name, why.for_buttons)
        site.access.admit(visitor.account, table, seat.id)
        site.access.mark_seen(Member(visitor.account, table, seat.id, 0), site.service.view(table, seat.id).feed.last)
    return redirect(request, table_url(table), visitor)


def _code_page(code: str, why: str = "") -> Response[str]:
    return page("account/code.html", code=code, why=why, seat="")


@get("/seat", sync_to_thread=True)
def ask_code() -> Response[str]:
    return _code_page("")


@get("/seat/{code:str}", sync_to_thread=True)
def show_code(request: WebRequest, code: str) -> Response[str]:
    return _seat_page(site_of(request), code)


def _seat_page(site: Site, code: str) -> Response[str]:
    key = site.access.check_code(code)
    if key is None or key.table is None or key.seat is None:
        return _code_page(code, BAD_CODE)
    seat = site.service.view(key.table, key.seat).me.name
    return page("account/code.html", code=code, seat=seat, table=key.table, back=_replaces_browser(site, key))


def _replaces_browser(site: Site, key: Key) -> bool:
    return bool(
        key.detail == GIVEN_BACK and key.table and key.seat and site.access.has_had_browser(key.table, key.seat)
    )


def take_seat(request: WebRequest, visitor: Visitor, code: str, same_person: bool) -> Redirect:
    """Use a code. Whoever gets a seat back is shown which notices came along, or that there were none to come."""
    site = site_of(request)
    if not (key := site.access.check_code(code)) or not key.table or not key.seat:
        raise NotFound(BAD_CODE)
    held, given_back = seats_held(request, key.table), key.detail == GIVEN_BACK
    if held and (key.seat not in held or key.account == visitor.account):
        raise Refused(f"You already sit at {key.table} in this browser. The code still works for someone else.")
    if held and given_back:
        site.access.dismiss(key.table, seat=key.seat, account=visitor.account)  # The lost device may share it.
    replaces = _replaces_browser(site, key)
    member, done = site.access.claim(visitor.account, code), ""
    if given_back:
        SeatRequests(site.service).end_for(member.table, member.seat)
    if replaces:
        done = "brought" * take_over(site.service, member, same_person, key.account)
    elif given_back:
        site.access.guess_read_mark(member)
        done = "" if Mail(site.service).is_on(visitor.account) else "seated"
    seat = member.seat if len(held) > 1 else None
    return redirect(request, table_url(member.table, "/notices" if done else "", seat=seat, done=done or None), visitor)


@post("/seat", sync_to_thread=True)
def claim(request: WebRequest, form: Form) -> Response[str]:
    site, visitor = site_of(request), visitor_or_new(request)
    code, person = form.get("code", ""), form.get("person")
    key = site.access.check_code(code)
    if key and _replaces_browser(site, key) and person not in ("same", "other"):
        return _seat_page(site, code)
    try:
        return take_seat(request, visitor, code, person == "same")
    except Refused as why:
        return _code_page(code, why.for_buttons)


@post("/device", sync_to_thread=True)
def add_device(request: WebRequest) -> Response[str]:
    site, visitor = site_of(request), signed_in(request)
    site.throttle(visitor.account)
    expires = site.service.clock() + _DEVICE_SECONDS
    secret = site.access.issue(Key("device", visitor.account, detail=HOST if visitor.host else "", expires=expires))
    return link_page(site, visitor, "device", f"/device/{secret}")


def _device(key: Key | None) -> Visitor:
    if key is None or key.account is None:
        raise NotFound("That link is used or out of date. Make a new one with “Add a device” on your first device.")
    return Visitor(key.account, key.detail == HOST)


@get("/device/{secret:str}", sync_to_thread=True)
def ask_device(request: WebRequest, secret: str) -> Response[str]:
    _device(site_of(request).access.check(secret, "device"))
    return page("account/one_button.html", step="device")


@post("/device/{secret:str}", sync_to_thread=True)
def sign_in_device(request: WebRequest, secret: str) -> Redirect:
    """A browser with seats or rights of its own keeps them to itself, and gains the first device's."""
    site, here = site_of(request), visitor_of(request)
    first = _device(site.access.redeem(secret, "device"))
    if here is None or not ((here.host and not first.host) or site.access.members(account=here.account)):
        return redirect(request, "/", first)
    for table in site.access.tables_of(first.account):
        if not site.access.seats_of(here.account, table):
            for member in site.access.seats_of(first.account, table)[:1]:
                site.access.admit(here.account, table, member.seat)
    return redirect(request, "/", Visitor(here.account, here.host or first.host))


@get("/sign-out", sync_to_thread=True)
def ask_sign_out(request: WebRequest) -> Response[str]:
    return page("account/sign_out.html", database=site_of(request).database)


@post("/sign-out", sync_to_thread=True)
def sign_out(request: WebRequest) -> Redirect:
    site_of(request).access.redeem(session_secret(request), "session")
    response = redirect(request, "/")
    response.delete_cookie(site_of(request).cookie)
    return response


router = Router(
    "/",
    route_handlers=[
        ask_host, become_host, invited, join, ask_code, show_code, claim, add_device, ask_device,
        sign_in_device, ask_sign_out, sign_out,
    ],
)  # fmt: skip
