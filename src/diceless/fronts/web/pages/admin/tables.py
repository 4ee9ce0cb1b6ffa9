"""The host's page for tables: sitting as GM, exporting and importing campaigns, archiving and deleting."""

import asyncio
from functools import partial

from litestar import Response, Router, get, post
from litestar.response import Redirect, Stream
from litestar.types import Receive, ReceiveMessage

from diceless.export import campaign
from diceless.export.disk_space import DiskSpace, size_text
from diceless.fronts.web.pages.file_transfer import download, in_worker_thread, upload_of
from diceless.fronts.web.pages.rendering import page
from diceless.fronts.web.pages.visitors import Form, WebRequest, form_of, only_the_host, redirect, signed_in, table_url
from diceless.fronts.web.server.site import site_of
from diceless.kit.errors import Refused, Unreadable
from diceless.kit.people import PUBLIC
from diceless.kit.text.names import fold
from diceless.service.accounts.access import Member


def _page(request: WebRequest, done: str = "", why: str = "") -> Response[str]:
    service = site_of(request).service
    tables = [(each, table_url(each.name)) for each in service.tables()]
    largest = size_text(DiskSpace(service).largest)
    return page("admin/tables.html", tables=tables, done=done, why=why, largest=largest)


def _size_checked(space: DiskSpace, receive: Receive) -> Receive:
    """Measure a request's body as it arrives, since a proxy may not say its length beforehand."""

    async def measured() -> ReceiveMessage:
        message = await receive()
        space.counted(message["body"] if message["type"] == "http.request" else b"")
        return message

    return measured


@get("/tables", sync_to_thread=True)
def tables(request: WebRequest, done: str = "") -> Response[str]:
    return _page(request, done)


@post("/tables", request_max_body_size=None)
async def import_campaign(request: WebRequest) -> Response[str]:
    try:
        space = DiskSpace(site_of(request).service)
        space.check(request.content_length or 0)
        request.receive = _size_checked(space, request.receive)
        upload, name = await upload_of(request), (await form_of(request)).get("name", "").strip()
        await in_worker_thread(request, partial(campaign.read, site_of(request).service, upload.file, name or None))
    except (Refused, Unreadable) as why:
        return await asyncio.to_thread(_page, request, why=why.for_buttons)
    return redirect(request, "/tables?done=imported")


@post("/t/{table:str}/sit", sync_to_thread=True)
def sit_as_gm(request: WebRequest, table: str) -> Redirect:
    """The host takes the GM's seat of a table that was made elsewhere, or whose GM is locked out."""
    site, host = site_of(request), signed_in(request)
    view = site.service.view(table, PUBLIC)
    held = [each.seat for each in site.access.seats_of(host.account, table)]
    if view.gm.id not in held:
        if held and view.sample and site.access.holders(table, view.gm.id) and view.gm.id > held[0]:
            raise Refused(f"{view.gm.name} has taken the GM's seat of this sample. Ask them to hand it over.")
        also = f", who also sits here as {view.seat_name(held[0])}," if held else ""
        site.service.tell_gm(
            table,
            f"The server's host{also} has sat down in the GM's seat, and can read all that it can. "
            "Menu → Devices shows their browser, and can sign it out.",
        )
        played_elsewhere = not site.access.has_had_browser(table, view.gm.id)
        site.access.admit(host.account, table, view.gm.id)
        if played_elsewhere:
            site.access.guess_read_mark(Member(host.account, table, view.gm.id, 0))
    return redirect(request, table_url(table, seat=view.gm.id if set(held) - {view.gm.id} else None), host)


@get("/t/{table:str}/campaign")
async def export_campaign(request: WebRequest, table: str) -> Stream:
    return await download(
        request, f"{table}.json", "application/json", partial(campaign.write, site_of(request).service, table)
    )


@post("/t/{table:str}/archive", sync_to_thread=True)
def archive(request: WebRequest, table: str, undo: bool = False) -> Redirect:
    site_of(request).service.archive(table, not undo)
    return redirect(request, f"/tables?done={'back' if undo else 'archived'}")


@post("/t/{table:str}/delete", sync_to_thread=True)
def delete(request: WebRequest, form: Form, table: str) -> Response[str]:
    if fold(form.get("name", "")) != fold(table):
        return _page(request, why=f"Nothing was deleted. To delete {table}, type its whole name.")
    site_of(request).service.delete(table)
    return redirect(request, "/tables?done=deleted")


router = Router(
    "/", route_handlers=[tables, import_campaign, sit_as_gm, export_campaign, archive, delete], guards=[only_the_host]
)
