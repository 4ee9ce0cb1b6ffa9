"""Who may create tables, and how fast."""

from diceless.fronts.web.pages.visitors import NotAllowed, Visitor, WebRequest, visitor_or_new
from diceless.fronts.web.server.addresses import client_of
from diceless.fronts.web.server.site import BURST_SECONDS, TooFast, site_of

_AT_ONCE = 20
"""Tables that may be created in one burst. The allowance then comes back over `BURST_SECONDS`."""


def creator_of(request: WebRequest) -> Visitor:
    """Give the visitor, if they may create tables. Sign them in with `redirect`, since they may be new."""
    site, visitor = site_of(request), visitor_or_new(request)
    if not visitor.host and not site.open_house():
        raise NotAllowed("Only the host creates tables on this server. Ask them for an invitation to one.")
    return visitor


def count_new_table(request: WebRequest, creator: Visitor) -> None:
    """Count a table against the host's allowance, or that of the visitor's address, since anyone can drop a cookie."""
    site = site_of(request)
    try:
        site.throttle(("new tables", creator.host or client_of(request)), site.settings.rate * BURST_SECONDS / _AT_ONCE)
    except TooFast:
        raise TooFast("Too many tables have just been created here. Try again in a few seconds.") from None
