"""“I already have a seat”: asking for it with an invitation, waiting, and the GM's answer.

A browser's cookie is tied to the server's address, so a new address makes strangers of everybody.
"""

import secrets
from dataclasses import dataclass

from litestar import Response, Router, get, post
from litestar.response import Redirect

from diceless.fronts.web.pages.account.joining import ASKER_COOKIE, invitation, invitation_page, take_seat
from diceless.fronts.web.pages.account.links import reach_of
from diceless.fronts.web.pages.rendering import page
from diceless.fronts.web.pages.visitors import (
    Form,
    NotAllowed,
    Visitor,
    WebRequest,
    redirect,
    seats_held,
    signed_in,
    table_url,
    viewer_of,
    visitor_or_new,
    with_cookie,
)
from diceless.fronts.web.server.addresses import client_of
from diceless.fronts.web.server.browsers import browser_name
from diceless.fronts.web.server.site import Site, site_of
from diceless.kit.errors import NotFound, Refused
from diceless.kit.people import PUBLIC
from diceless.service.accounts.seat_requests import SeatRequest, SeatRequests, asker_secret


@get("/join/{secret:str}/back", sync_to_thread=True)
def ask_page(request: WebRequest, secret: str, name: str = "") -> Response[str]:
    return invitation_page(site_of(request), "return.html", secret, name)


@post("/join/{secret:str}/back", sync_to_thread=True)
def ask(request: WebRequest, form: Form, secret: str) -> Response[str]:
    site, name = site_of(request), form.get("name", "")
    table, _ = invitation(site, secret)
    if seats_held(request, table):
        return redirect(request, table_url(table))
    cookie, client = request.cookies.get(ASKER_COOKIE) or secrets.token_hex(20), client_of(request)
    device = browser_name(request.headers.get("user-agent", ""))
    try:
        site.throttle(("joining", client))
        SeatRequests(site.service).ask(table, name, asker_secret(cookie, table), client, device)
    except Refused as why:
        return invitation_page(site, "return.html", secret, name, why.for_buttons)
    return with_cookie(request, redirect(request, table_url(table, "/waiting")), cookie, ASKER_COOKIE)


@get("/t/{table:str}/waiting", sync_to_thread=True)
def waiting(request: WebRequest, table: str, peek: bool = False) -> Response[str]:
    """Show the request's words, or take the seat once that is allowed. With `peek`, only say if it is still open."""
    site, secret = site_of(request), asker_secret(request.cookies.get(ASKER_COOKIE, ""), table)
    asked = SeatRequests(site.service).find(secret)
    if peek:
        return Response("open" if asked and not asked.refused else "answered", media_type="text/plain")
    if asked:
        gm_title = site.service.view(table, PUBLIC).game.gm_title
        return page(
            "account/waiting.html", asked=asked, gm_title=gm_title, peek=table_url(table, "/waiting", peek=True)
        )
    if site.access.check_code(secret):
        return take_seat(request, visitor_or_new(request), secret, same_person=True)
    if seats_held(request, table):
        return redirect(request, table_url(table))
    raise NotFound("That request has ended. Open the invitation to ask again.")


@dataclass(frozen=True)
class ShownRequest:
    asked: SeatRequest
    url: str
    seat_name: str
    """Empty if the one who answers must choose among `seats`."""
    seats: list[tuple[int, str]]
    elsewhere: bool


def requests_for(site: Site, visitor: Visitor, as_gm_of: str | None = None) -> list[ShownRequest]:
    """Give the requests that a visitor may answer: all at the GM's own table, and for the host any for a GM's seat."""
    if not (visitor.host or as_gm_of):
        return []
    shown = []
    for each in SeatRequests(site.service).open(None if visitor.host else as_gm_of):
        view = site.service.view(each.table, PUBLIC)
        seats = {seat.id: seat.name for seat in view.seats}
        if each.table == as_gm_of or each.seat == view.gm.id:
            url, name = table_url(each.table, f"/requests/{each.id}"), seats.get(each.seat or 0, "")
            shown.append(ShownRequest(each, url, name, list(seats.items()), each.table != as_gm_of))
    return shown


@get("/t/{table:str}/attention", sync_to_thread=True)
def attention(request: WebRequest, table: str) -> Response[str]:
    """What a GM or a host must see above the story: requests for seats, and that friends are cut off."""
    viewer = viewer_of(request, table)
    requests = requests_for(viewer.site, viewer.visitor, viewer.view.name if viewer.is_gm else None)
    invite = viewer.url("/invite") if viewer.is_gm else None
    return page("account/attention.html", requests=requests, reach=reach_of(viewer.site, viewer.visitor), invite=invite)


@post("/t/{table:str}/requests/{request_id:str}", sync_to_thread=True)
def answer(request: WebRequest, form: Form, table: str, request_id: str) -> Redirect:
    site, visitor, held = site_of(request), signed_in(request), seats_held(request, table)
    gm = site.service.view(table, PUBLIC).gm.id if held or visitor.host else None
    only_the_gm = NotAllowed("Only the GM can let someone back.")
    if gm not in held and not visitor.host:
        raise only_the_gm
    requests = SeatRequests(site.service)
    asked = requests.get(table, request_id)
    if gm not in held and asked.seat != gm:
        raise only_the_gm
    chosen = form.get("seat", "") if gm in held else ""
    if "refuse" in form:
        requests.refuse(asked)
    elif seat := int(chosen) if chosen.isdecimal() and len(chosen) < 9 else asked.seat:
        requests.grant(asked, seat, visitor.account if gm in held else None)
    else:
        raise Refused("Choose the seat that is theirs.")
    return redirect(request, table_url(table, "/people", seat=gm) if gm in held else "/hosting")


router = Router("/", route_handlers=[ask_page, ask, waiting, attention, answer])
