"""Turning a browser's pushes on and off. static/app/push.js sends these requests."""

from litestar import Router, get, post

from diceless.fronts.web.notifications.pusher import Pusher
from diceless.fronts.web.pages.visitors import Form, WebRequest, session_secret, signed_in
from diceless.fronts.web.server.site import site_of
from diceless.kit.errors import Refused
from diceless.service.accounts.access import digest_of
from diceless.service.accounts.push import Subscription

_TEST_SECONDS = 3
"""What a test push costs of the rate limit's allowance."""


def _pusher(request: WebRequest) -> Pusher:
    site = site_of(request)
    site.throttle((signed_in(request).account, "push"))
    if site.pusher is None:
        raise Refused("The host has turned off notices to phones and browsers. Use mail or the feed.")
    return site.pusher


def _session(request: WebRequest) -> str:
    return digest_of(session_secret(request))


def subscription_of(request: WebRequest) -> Subscription | None:
    pusher = site_of(request).pusher
    return pusher.subscriptions.of(_session(request)) if pusher else None


@get("/", sync_to_thread=True)
def server_key(request: WebRequest) -> dict[str, str]:
    return {"key": _pusher(request).client.public_key}


@post("/", status_code=204, sync_to_thread=True)
def subscribe(request: WebRequest, form: Form) -> None:
    pusher = _pusher(request)
    new = Subscription(_session(request), form.get("endpoint", ""), form.get("p256dh", ""), form.get("auth", ""))
    pusher.client.check(new)
    pusher.subscriptions.add(signed_in(request).account, new)


@post("/stop", status_code=204, sync_to_thread=True)
def unsubscribe(request: WebRequest) -> None:
    pusher = _pusher(request)
    if old := subscription_of(request):
        pusher.subscriptions.drop(old)


@post("/names", status_code=204, sync_to_thread=True)
def name_tables(request: WebRequest, form: Form) -> None:
    _pusher(request).subscriptions.name_tables(_session(request), form.get("shown") == "true")


@post("/test", status_code=204, sync_to_thread=True)
def send_test(request: WebRequest) -> None:
    site, pusher = site_of(request), _pusher(request)
    site.throttle((signed_in(request).account, "test push"), site.settings.rate * _TEST_SECONDS)
    if (subscription := subscription_of(request)) is None:
        raise Refused("Notices are off on this device. Turn them on first.")
    pusher.send_test(subscription)


router = Router("/push", route_handlers=[server_key, subscribe, unsubscribe, name_tables, send_test])
