"""Who is asking, and where they sit. A browser holds one cookie, which stands for an account."""

import secrets
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

from litestar import Request, Response
from litestar.connection import ASGIConnection
from litestar.di import NamedDependency
from litestar.params import SkipValidation
from litestar.response import Redirect
from msgspec import Struct

from diceless.fronts.web.server.browsers import browser_name
from diceless.fronts.web.server.site import Site, site_of
from diceless.kit.errors import NotFound, Refused
from diceless.kit.text.names import titled
from diceless.service.accounts.access import BROWSER, HOST, Key, Member
from diceless.service.accounts.devices import Devices
from diceless.service.read.views import View

WebRequest = Request[Any, Any, Any]
Connection = ASGIConnection[Any, Any, Any, Any]
Form = NamedDependency[SkipValidation[dict[str, str]]]
"""A handler that takes `form: Form` is given `form_of` its request."""
R = TypeVar("R", bound=Response[Any])

COOKIE = "diceless"
"""Version 0.1.0's name for the cookie. It is read if the browser has none named `Site.cookie`, and never written."""
_COOKIE_SECONDS = 400 * 86400  # The longest that browsers allow. Each visit to a table renews it.
NO_SEAT = (
    "You have no seat at that table in this browser. If you play in another one, open this link there, or bring your "
    "seats here with its Menu → Devices → Add a device. Otherwise, ask the GM for an invitation or a code."
)
_REMOVED = "The GM has removed you from that table, or you left it. To come back, ask the GM for a new invitation."
_SIGNED_OUT = (
    "This browser was signed out of your seat, or the seat was given back to another browser. "
    "To play here again, open the invitation and choose “I already have a seat”, or ask the GM for a code."
)


class NotAllowed(Refused):
    """The visitor lacks the seat, or the right, that a page needs."""


class SeatLost(NotAllowed):
    """The visitor once had a seat at the table, and so may be told what became of it."""


class Visitor(Struct, frozen=True):
    account: str
    host: bool = False


def session_secret(connection: Connection) -> str:
    cookies = connection.cookies
    return cookies.get(site_of(connection).cookie) or cookies.get(COOKIE, "")


def visitor_of(connection: Connection, fresh: bool = True) -> Visitor | None:
    secret = session_secret(connection)
    key = site_of(connection).access.check(secret, "session", fresh) if secret else None
    return Visitor(key.account, key.detail == HOST) if key and key.account else None


def signed_in(connection: Connection) -> Visitor:
    if (visitor := visitor_of(connection)) is None:
        raise NotAllowed("This browser is not signed in. Join a table first.")
    return visitor


def seats_held(connection: Connection, table: str) -> list[int]:
    visitor = visitor_of(connection)
    return [each.seat for each in site_of(connection).access.seats_of(visitor.account, table)] if visitor else []


def devices_of(connection: Connection) -> Devices:
    return Devices(site_of(connection).service, session_secret(connection))


def only_the_host(connection: Connection, _: object = None) -> None:
    """As a route's guard, this runs in a thread before the body is read."""
    visitor = visitor_of(connection)
    if not visitor or not visitor.host:
        raise NotAllowed("Only the host can do that. The host's link is printed where the server runs.")


def visitor_or_new(connection: Connection) -> Visitor:
    """A new one is signed in only by `redirect`."""
    return visitor_of(connection) or Visitor(f"{BROWSER}{secrets.token_hex(8)}")


def redirect(request: WebRequest, url: str, visitor: Visitor | None = None) -> Redirect:
    """Send the browser on to a page, signed in as this visitor."""
    response = Redirect(url, status_code=303)
    if visitor is None or visitor == visitor_of(request):
        return response
    access = site_of(request).access
    access.redeem(session_secret(request), "session")
    device = browser_name(request.headers.get("user-agent", ""))
    key = Key("session", visitor.account, detail=HOST if visitor.host else "", device=device)
    return with_cookie(request, response, access.issue(key))


def with_cookie(request: WebRequest, response: R, secret: str, name: str = "") -> R:
    """Set a cookie, by default the session's."""
    site = site_of(request)
    name, secure = name or site.cookie, site.addresses.origin(request).startswith("https:")
    response.set_cookie(name, secret, max_age=_COOKIE_SECONDS, httponly=True, samesite="lax", secure=secure)
    return response


async def form_of(request: WebRequest) -> dict[str, str]:
    """Give the text fields of a plain form."""
    return {name: value for name, value in (await request.form()).items() if isinstance(value, str)}


def table_url(table: str, path: str = "", **query: object) -> str:
    given = {name: value for name, value in query.items() if value is not None}
    return f"/t/{quote(table, safe='')}{path}{'?' * bool(given)}{urlencode(given)}"


class Viewer(Struct, frozen=True):
    """A visitor in one seat of one table, at one moment. Templates get a `ViewerInfo` in its place."""

    site: Site
    visitor: Visitor
    member: Member
    view: View
    held: tuple[int, ...] = ()
    """Every seat that the visitor may switch to. There are several at a sample, or if a host also sits as the GM."""

    @property
    def linked_seat(self) -> int | None:
        """Give the seat that links must name, if the visitor holds several."""
        return self.member.seat if len(self.held) > 1 else None

    def url(self, path: str = "", **query: object) -> str:
        """Give a link to one of the table's pages, for this seat."""
        return table_url(self.view.name, path, **{"seat": self.linked_seat, **query})

    @property
    def is_gm(self) -> bool:
        return self.view.me.role == "gm"

    def must_be_gm(self, otherwise: str = "Only the GM can do that. Ask them.") -> None:
        if not self.is_gm:
            raise NotAllowed(titled(otherwise, self.view.game.gm_title))


def seat_of(
    connection: Connection, table: str, seat: int | None = None, fresh: bool = True
) -> tuple[Visitor, Member, list[Member]]:
    """Give the visitor, their seat at a table, and all that they hold there. A missing table is refused alike.

    Without `fresh` it usually needs no query. That is only for commands and sockets: see `SignIns`.
    """
    site, query = site_of(connection), connection.query_params
    if query.get("database", site.database) != site.database:
        raise NotFound("Other tables are at this address now. Your words are kept until this one is back.")
    visitor = visitor_of(connection, fresh)
    own = site.access.seats_of(visitor.account, table, fresh) if visitor else []
    wanted = str(seat) if seat else query.get("seat")
    member = next((each for each in own if wanted in (None, str(each.seat))), None)
    if visitor and member:
        return visitor, member, own
    if not fresh:
        return seat_of(connection, table, seat)
    if visitor and not own:
        with suppress(NotFound):
            if site.access.members(table, account=visitor.account):
                raise SeatLost(_REMOVED)
            if site.access.was_signed_out(visitor.account, table):
                raise SeatLost(_SIGNED_OUT)
    raise NotAllowed(NO_SEAT)


def viewer_of(connection: Connection, table: str, fresh: bool = True) -> Viewer:
    """Give the visitor in the seat that `seat_of` finds. With `fresh`, finding it has brought the table up to date."""
    site, (visitor, member, own) = site_of(connection), seat_of(connection, table, fresh=fresh)
    view = site.service.view(table, member.seat, fresh=False)
    return Viewer(site, visitor, member, view, tuple(each.seat for each in own))
