"""Who sits at a table: invitations, codes for seats, signing a seat out, and removing someone."""

from typing import Literal

from litestar import Response, Router, get, post
from litestar.response import Redirect

from diceless.fronts.web.pages.drawing import page
from diceless.fronts.web.pages.joining import link_page
from diceless.fronts.web.pages.visitors import Chair, Web, chair_of, devices_of, go, host_of
from diceless.kit.errors import NotFound, Refused
from diceless.kit.people import Seat
from diceless.service.mail import Mail
from diceless.service.results import Request, Typed


def _seat(chair: Chair, number: int) -> Seat:
    """Give a seat that the visitor may manage: their own, or for the GM any."""
    if number != chair.member.seat:
        chair.must_be_gm()
    for seat in chair.view.seats:
        if seat.id == number:
            return seat
    raise NotFound("That seat is no longer at the table.")


@get("/people")
async def people(request: Web, table: str, done: str = "") -> Response[str]:
    chair = chair_of(request, table)
    return page("people.html", chair=chair, done=done, box=Mail(chair.site.service).mailbox(chair.visitor.account))


@post("/invite")
async def invite(request: Web, table: str, role: Literal["player", "spectator"] = "player") -> Response[str]:
    chair = chair_of(request, table)
    chair.must_be_gm()
    chair.site.pace(chair.visitor.account)
    secret = chair.site.access.invite(table, role)
    return link_page(chair.site, role, f"/join/{secret}", chair=chair)


@post("/revoke")
async def revoke(request: Web, table: str) -> Redirect:
    chair = chair_of(request, table)
    chair.must_be_gm()
    for purpose in ("invite", "code"):
        chair.site.access.revoke(purpose, table)
    return go(request, chair.url("/people", done="revoked"))


@post("/people/{number:int}/code")
async def make_code(request: Web, table: str, number: int) -> Response[str]:
    chair = chair_of(request, table)
    seat = _seat(chair, number)
    chair.site.pace(chair.visitor.account)
    back = seat.id != chair.member.seat
    code = chair.site.access.code(table, seat.id, maker=chair.visitor.account, back=back)
    return link_page(chair.site, "seat", f"/seat/{code}", chair=chair, seat=seat, code=code, back=back)


@post("/people/{number:int}/sign-out")
async def sign_seat_out(request: Web, table: str, number: int) -> Redirect:
    chair = chair_of(request, table)
    if (seat := _seat(chair, number)).id == chair.member.seat:
        devices_of(request).sign_out_elsewhere(chair.member)
        return go(request, chair.url("/people", done="signed-out-elsewhere"))
    chair.site.access.sign_out(table, seat.id)
    return go(request, chair.url("/people", done="signed-out"))


@post("/get-up")
async def get_up(request: Web, table: str) -> Redirect:
    """The host gives up the GM's seat, which “Sit as GM” brings back."""
    host_of(request)
    chair = chair_of(request, table)
    chair.must_be_gm()
    chair.site.access.leave(chair.member)
    return go(request, "/")


@post("/people/{number:int}/remove")
async def remove(request: Web, table: str, number: int) -> Redirect:
    chair = chair_of(request, table)
    typed = Typed("remove", {"name": _seat(chair, number).name})
    result = await chair.site.submit(Request(table, chair.member.seat, typed))
    if not result.ok:
        raise Refused(result.said)
    return go(request, chair.url("/people", done="removed"))


router = Router("/t/{table:str}", route_handlers=[people, invite, revoke, make_code, sign_seat_out, get_up, remove])
