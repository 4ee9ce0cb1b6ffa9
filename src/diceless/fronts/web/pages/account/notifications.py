"""The Notices page: what each table tells of, mail and the private feed."""

from collections.abc import Iterator
from contextlib import suppress

from litestar import Response, Router, get, post
from litestar.response import Redirect

from diceless.fronts.web.notifications.atom import feed_of
from diceless.fronts.web.pages.account.push import subscription_of
from diceless.fronts.web.pages.rendering import page
from diceless.fronts.web.pages.viewer_info import viewer_info
from diceless.fronts.web.pages.visitors import Form, WebRequest, redirect, seat_of, signed_in, table_url, viewer_of
from diceless.fronts.web.server.addresses import client_of
from diceless.fronts.web.server.site import Site, site_of
from diceless.kit.errors import NotFound, Refused, Unreadable
from diceless.service.accounts.access import FEED, Key
from diceless.service.accounts.mail import REST_SECONDS, Mail
from diceless.service.results import CommandFields, Request


def _mail(request: WebRequest) -> Mail:
    return Mail(site_of(request).service)


def _choices(site: Site, account: str) -> Iterator[tuple[str, str, bool]]:
    """Give each of the visitor's tables with its address, and whether they get a notice of every post there."""
    for table in site.access.tables_of(account):
        with suppress(NotFound, Unreadable):
            for member in site.access.seats_of(account, table)[:1]:
                if not (view := site.service.view(table, member.seat, fresh=False)).archived:
                    yield table, table_url(table), view.every_post_since is not None


def _table(request: WebRequest) -> str:
    table: str = request.path_params.get("table") or request.query_params.get("table", "")
    return table


def _back_to_page(request: WebRequest, done: str) -> Redirect:
    table = _table(request)
    return redirect(request, f"{table_url(table) if table else ''}/notices?done={done}")


def _page(request: WebRequest, why: str = "", done: str = "", link: str = "", typed: str = "") -> Response[str]:
    """Opened from a table, the page has a way back, and its forms name that table. An installed app has no button."""
    site, visitor, table = site_of(request), signed_in(request), _table(request)
    viewer = viewer_info(viewer_of(request, table)) if table else None
    return page(
        "account/notifications.html", visitor=visitor, box=_mail(request).mailbox(visitor.account),
        sends_mail=bool(site.settings.smtp), minutes=REST_SECONDS // 60, viewer=viewer,
        has_feed=bool(site.access.keys(FEED, account=visitor.account)), choices=list(_choices(site, visitor.account)),
        pushes=bool(site.pusher), subscription=subscription_of(request), why=why, done=done, link=link, typed=typed,
    )  # fmt: skip


@get("/notices", sync_to_thread=True)
def notices(request: WebRequest, done: str = "") -> Response[str]:
    return _page(request, done=done)


# Litestar cannot run a handler that has two paths in a thread.
@get("/t/{table:str}/notices", sync_to_thread=True)
def notices_from_table(request: WebRequest, done: str = "") -> Response[str]:
    return _page(request, done=done)


@post("/t/{table:str}/notices", sync_to_thread=True)
def choose(request: WebRequest, form: Form, table: str) -> Response[str]:
    site, (visitor, member, _) = site_of(request), seat_of(request, table)
    site.throttle(visitor.account)
    result = site.service.submit(Request(table, member.seat, CommandFields("notices", {"when": form.get("when", "")})))
    return redirect(request, table_url(table, "/notices#tables")) if result.ok else _page(request, why=result.reply)


@post("/notices/mail", sync_to_thread=True)
def ask_for_mail(request: WebRequest, form: Form) -> Response[str]:
    site, account, typed = site_of(request), signed_in(request).account, form.get("address", "")
    try:
        if site.settings.smtp is None:
            raise Refused("This server sends no mail. Its host can set that up; the feed works without.")
        if not site.access.members(account=account):
            raise Refused("Join a table first: there is nothing to tell you of yet.")
        _mail(request).ask(account, typed, client_of(request))
    except Refused as why:
        return _page(request, why=why.for_buttons, typed=typed)
    return _back_to_page(request, "asked")


@post("/notices/mail/stop", sync_to_thread=True)
def stop_mail(request: WebRequest) -> Redirect:
    _mail(request).stop(signed_in(request).account)
    return _back_to_page(request, "stopped")


@post("/notices/stop", sync_to_thread=True)
def stop_all(request: WebRequest, table: str) -> Redirect:
    """Stop mail and the feed, for someone who was given a seat along with another person's notices."""
    account = signed_in(request).account
    _mail(request).stop(account)
    site_of(request).access.revoke(FEED, account=account)
    return redirect(request, table_url(table))


@post("/notices/feed", sync_to_thread=True)
def new_feed_link(request: WebRequest, off: bool = False) -> Response[str]:
    site, account = site_of(request), signed_in(request).account
    site.throttle(account)
    site.access.revoke(FEED, account=account)
    if off:
        return _back_to_page(request, "revoked")
    return _page(request, link=f"{site.addresses.public}/feed/{site.access.issue(Key(FEED, account))}")


@get("/feed/{secret:str}", sync_to_thread=True)
def feed(request: WebRequest, secret: str) -> Response[bytes]:
    site = site_of(request)
    if not (key := site.access.check(secret, FEED)) or not key.account:
        raise NotFound("That feed link is wrong, or has been replaced. Make a new one under Notices.")
    site.throttle((FEED, key.account), site.settings.rate / 2)  # Twice a second.
    xml = feed_of(site.service, key.account, site.addresses.public)
    return Response(xml, media_type="application/atom+xml")


@get("/mail/confirm/{secret:str}", sync_to_thread=True)
def ask_to_confirm() -> Response[str]:
    return page("account/one_button.html", step="confirm")


@post("/mail/confirm/{secret:str}", status_code=200, sync_to_thread=True)
def confirm(request: WebRequest, secret: str) -> Response[str]:
    _mail(request).confirm(secret)
    return page("account/one_button.html", step="confirmed")


@get("/mail/stop/{secret:str}", sync_to_thread=True)
def ask_to_unsubscribe() -> Response[str]:
    return page("account/one_button.html", step="stop")


@post("/mail/stop/{secret:str}", status_code=200, sync_to_thread=True)
def unsubscribe(request: WebRequest, secret: str) -> Response[str]:
    """This is also RFC 8058's one click, which needs no cookie and must not redirect."""
    _mail(request).unsubscribe(secret)
    return page("account/one_button.html", step="stopped")


router = Router(
    "/",
    route_handlers=[
        notices, notices_from_table, choose, ask_for_mail, stop_mail, stop_all, new_feed_link, feed,
        ask_to_confirm, confirm, ask_to_unsubscribe, unsubscribe,
    ],
)  # fmt: skip
