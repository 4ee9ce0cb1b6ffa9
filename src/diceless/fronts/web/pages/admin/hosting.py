"""The host's page for letting friends in, and for seeing that all is well."""

import asyncio

from litestar import Response, Router, get, post
from litestar.response import Redirect

from diceless.fronts.web.hosting.checks import backups, run_checks
from diceless.fronts.web.hosting.sharing import Status, Way
from diceless.fronts.web.pages.account.links import link_page, reach_of
from diceless.fronts.web.pages.account.returning import requests_for
from diceless.fronts.web.pages.rendering import page
from diceless.fronts.web.pages.visitors import Form, Visitor, WebRequest, only_the_host, redirect, signed_in, table_url
from diceless.fronts.web.server.site import OPEN_HOUSE, Site, site_of
from diceless.kit.people import PUBLIC
from diceless.service.accounts.access import Key


def worries(site: Site, host: Visitor) -> list[str]:
    """Say what is known to need the host, without the checks that take time."""
    found = {
        "Friends cannot reach the table just now.": site.sharing.status.is_down,
        "A GM asks for their seat back.": requests_for(site, host),
        "The last mail was not sent.": site.mailer and site.mailer.failure,
        "Backups are not being made.": backups(site).verdict == "bad",
    }
    return [text for text, applies in found.items() if applies]


def _page(request: WebRequest, status: Status | None = None) -> Response[str]:
    site, host = site_of(request), signed_in(request)
    seated = {member.table for member in site.access.members(account=host.account)}
    tables = [each.name for each in site.service.tables() if each.name not in seated and not each.archived]
    return page(
        "admin/hosting.html",
        reach=reach_of(site, host, status),
        requests=requests_for(site, host),
        always_open=site.settings.anyone_creates,
        tables=[(name, table_url(name, "/gm-code")) for name in tables],
    )


@get("/hosting", sync_to_thread=True)
def hosting(request: WebRequest) -> Response[str]:
    return _page(request)


@get("/hosting/checks")
async def checks(request: WebRequest) -> Response[str]:
    """These can take seconds, so the page asks for them once it is shown."""
    return page("admin/checks.html", checks=await run_checks(site_of(request)))


@post("/hosting")
async def share(request: WebRequest, way: Way) -> Response[str]:
    status = await site_of(request).sharing.ask(way)
    return redirect(request, "/hosting") if status.url else await asyncio.to_thread(_page, request, status)


@post("/hosting/stop")
async def stop(request: WebRequest) -> Redirect:
    await site_of(request).sharing.stop()
    return redirect(request, "/hosting")


@post("/open-house", sync_to_thread=True)
def set_open_house(request: WebRequest, form: Form) -> Redirect:
    access, wanted = site_of(request).access, form.get("open")
    access.revoke(OPEN_HOUSE)
    if wanted:
        access.issue(Key(OPEN_HOUSE), OPEN_HOUSE)
    return redirect(request, "/hosting")


@post("/t/{table:str}/gm-code", sync_to_thread=True)
def gm_code(request: WebRequest, table: str) -> Response[str]:
    """A GM who is not the host has nobody else to bring them to a new address."""
    site, host = site_of(request), signed_in(request)
    gm = site.service.view(table, PUBLIC).gm
    code = site.access.code(table, gm.id, back=True)
    site.service.tell_gm(table, "The server's host has made a link that gives the GM's seat back.")
    back = site.access.has_had_browser(table, gm.id)
    return link_page(site, host, "seat", f"/seat/{code}", seat=gm.name, code=code, back=back)


router = Router("/", route_handlers=[hosting, checks, share, stop, set_open_house, gm_code], guards=[only_the_host])
