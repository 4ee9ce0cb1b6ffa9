"""Who sits at a table: invitations, codes for seats, signing a seat out, and removing someone."""

import asyncio
from typing import Literal

from litestar import Response, Router, get, post
from litestar.response import Redirect

from diceless.fronts.web.hosting.sharing import Status, Way
from diceless.fronts.web.pages.account.links import link_page, reach_of
from diceless.fronts.web.pages.rendering import page
from diceless.fronts.web.pages.viewer_info import viewer_info
from diceless.fronts.web.pages.visitors import Viewer, WebRequest, devices_of, only_the_host, redirect, viewer_of
from diceless.kit.errors import NotFound, Refused
from diceless.kit.people import Seat
from diceless.kit.text.names import fold
from diceless.service.accounts import seat_requests
from diceless.service.accounts.mail import Mail
from diceless.service.results import CommandFields, Request


def _seat(viewer: Viewer, number: int) -> Seat:
    """Give a seat that the visitor may manage: their own, or for the GM any."""
    if number != viewer.member.seat:
        viewer.must_be_gm()
    for seat in viewer.view.seats:
        if seat.id == number:
            return seat
    raise NotFound("That seat is no longer at the table.")


@get("/people", sync_to_thread=True)
def people(request: WebRequest, table: str, done: str = "") -> Response[str]:
    viewer = viewer_of(request, table)
    view, box = viewer.view, Mail(viewer.site.service).mailbox(viewer.visitor.account)
    played = {seat.id: [each.name for each in view.characters if each.seat == seat.id] for seat in view.seats}
    return page(
        "account/people.html", viewer=viewer_info(viewer), played=played, sample=view.sample, done=done, box=box
    )


@post("/invite")
async def invite(
    request: WebRequest, table: str, role: Literal["player", "spectator"] = "player", way: Way | None = None
) -> Response[str]:
    """Show an invitation. While only this computer can use one, ask the host in which `way` to let friends in."""
    viewer = await asyncio.to_thread(viewer_of, request, table)
    viewer.must_be_gm()
    viewer.site.throttle(viewer.visitor.account)
    if way:
        await asyncio.to_thread(only_the_host, request)
    status = await (viewer.site.sharing.ask(way) if way else viewer.site.sharing.settled())
    return await asyncio.to_thread(_invitation_page, viewer, role, status, bool(way and not status.url))


def _invitation_page(viewer: Viewer, role: str, status: Status, way_failed: bool) -> Response[str]:
    site, reach = viewer.site, reach_of(viewer.site, viewer.visitor, status)
    path = f"/join/{site.access.invite(viewer.view.name, role)}"
    info, action = viewer_info(viewer), viewer.url("/invite", role=role)
    if reach.host and (reach.local_only or way_failed):
        return page("account/friends.html", reach=reach, link=reach.url + path, viewer=info, action=action)
    return link_page(site, viewer.visitor, role, path, viewer=info, action=action)


@post("/revoke", sync_to_thread=True)
def revoke(request: WebRequest, table: str) -> Redirect:
    viewer = viewer_of(request, table)
    viewer.must_be_gm()
    for purpose in ("invite", "code", seat_requests.PURPOSE):
        viewer.site.access.revoke(purpose, table)
    return redirect(request, viewer.url("/people", done="revoked"))


@post("/people/{number:int}/code", sync_to_thread=True)
def make_code(request: WebRequest, table: str, number: int) -> Response[str]:
    viewer = viewer_of(request, table)
    seat = _seat(viewer, number)
    viewer.site.throttle(viewer.visitor.account)
    back = seat.id != viewer.member.seat
    code = viewer.site.access.code(table, seat.id, maker=viewer.visitor.account, back=back)
    shown = {"viewer": viewer_info(viewer), "seat": seat.name, "code": code}
    shown["back"] = back and viewer.site.access.has_had_browser(table, seat.id)
    return link_page(viewer.site, viewer.visitor, "seat", f"/seat/{code}", **shown)


@post("/people/{number:int}/sign-out", sync_to_thread=True)
def sign_seat_out(request: WebRequest, table: str, number: int) -> Redirect:
    viewer = viewer_of(request, table)
    if (seat := _seat(viewer, number)).id == viewer.member.seat:
        devices_of(request).sign_out_elsewhere(viewer.member)
        return redirect(request, viewer.url("/people", done="signed-out-elsewhere"))
    viewer.site.access.sign_out(table, seat.id)
    return redirect(request, viewer.url("/people", done="signed-out"))


@post("/get-up", sync_to_thread=True, guards=[only_the_host])
def get_up(request: WebRequest, table: str) -> Redirect:
    """The host gives up the GM's seat, which “Sit as GM” brings back."""
    viewer = viewer_of(request, table)
    viewer.must_be_gm()
    viewer.site.access.leave(viewer.member)
    return redirect(request, "/")


@post("/people/{number:int}/remove", sync_to_thread=True)
def remove(request: WebRequest, table: str, number: int) -> Redirect:
    viewer = viewer_of(request, table)
    typed = CommandFields("remove", {"name": _seat(viewer, number).name})
    viewer.site.throttle((fold(table), viewer.member.seat))
    result = viewer.site.service.submit(Request(table, viewer.member.seat, typed))
    if not result.ok:
        raise Refused(result.said)
    return redirect(request, viewer.url("/people", done="removed"))


router = Router("/t/{table:str}", route_handlers=[people, invite, revoke, make_code, sign_seat_out, get_up, remove])
