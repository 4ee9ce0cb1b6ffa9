"""The site as an installed app: its manifest, its service worker, and the page that it starts at.

The manifest is the same for everyone. An iPhone copies the browser's cookie as it installs the app, and so the seats.
"""

import re
from functools import cache

from litestar import Response, Router, get, post

from diceless.fronts.web.pages.rendering import TEMPLATES, page, plain_json
from diceless.fronts.web.pages.static import STATIC_FILES, STATIC_URL
from diceless.fronts.web.pages.visitors import Form, WebRequest, redirect, table_url, visitor_of
from diceless.fronts.web.server.site import site_of

_ALWAYS_CHECK = {"cache-control": "no-cache"}
_LINK = re.compile(r"/(device|join|seat)/[a-z0-9-]{16,64}(?![a-z0-9-])")
_CODE = re.compile(r"([a-z0-9]{4}[ -]?){4}")


@get("/manifest.webmanifest", sync_to_thread=False)
def manifest() -> Response[str]:
    icons = [
        {"src": f"{STATIC_URL}/app/{name}-{size}.png", "sizes": f"{size}x{size}", "type": "image/png", "purpose": use}
        for name, size, use in (("icon", 192, "any"), ("icon", 512, "any"), ("maskable", 512, "maskable"))
    ]
    app = {
        "id": "/",
        "name": "Diceless",
        "short_name": "Diceless",
        "description": "Role-playing without dice, live or by post.",
        "start_url": "/app",
        "scope": "/",
        "display": "standalone",
        "background_color": "#fbf8f2",
        "theme_color": "#fbf8f2",
        "icons": icons,
    }
    return Response(plain_json(app), media_type="application/manifest+json", headers=_ALWAYS_CHECK)


@cache
def _worker() -> str:
    given = {"STATIC": STATIC_URL, "OFFLINE_PAGE": TEMPLATES.get_template("app/offline.html").render()}
    constants = "".join(f"const {name} = {plain_json(value)};\n" for name, value in given.items())
    return constants + STATIC_FILES["app/service-worker.js"].decode()


@get("/service-worker.js", sync_to_thread=True)
def service_worker() -> Response[str]:
    """Its address is at the root and never changes, so that it serves every page and outlives an upgrade."""
    return Response(_worker(), media_type="text/javascript", headers=_ALWAYS_CHECK)


@get("/app", sync_to_thread=True)
def start(request: WebRequest) -> Response[str]:
    visitor = visitor_of(request)
    access = site_of(request).access
    tables = {each.table for each in access.members(account=visitor.account)} if visitor else set()
    if visitor and len(tables) == 1 and not visitor.host:
        [table] = tables
        if access.seats_of(visitor.account, table):
            return redirect(request, table_url(table))
    elif visitor and (tables or visitor.host):
        return redirect(request, "/")
    return page("app/start.html")


@post("/app", sync_to_thread=True)
def follow_pasted_link(request: WebRequest, form: Form) -> Response[str]:
    """An iPhone opens every link in its browser, never in the app. So one is pasted here, and only its path is used."""
    pasted = form.get("link", "").strip().lower()
    if link := _LINK.search(pasted):
        return redirect(request, link[0])
    if _CODE.fullmatch(pasted):
        return redirect(request, f"/seat/{pasted.replace(' ', '')}")
    return page("app/start.html", why="That is not a device's link, an invitation or a code. Copy the whole of it.")


router = Router("/", route_handlers=[manifest, service_worker, start, follow_pasted_link])
