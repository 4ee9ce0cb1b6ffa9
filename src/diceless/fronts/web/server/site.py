"""What every handler shares: the service, the server's settings, and the rate limit."""

import time
from collections import OrderedDict
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Any

from litestar.connection import ASGIConnection

from diceless.fronts.web.hosting.sharing import Sharing
from diceless.fronts.web.notifications.mailer import Mailer
from diceless.fronts.web.notifications.push_services import PushServices
from diceless.fronts.web.notifications.pusher import Pusher
from diceless.fronts.web.notifications.smtp import Smtp
from diceless.fronts.web.server.batches import Batches
from diceless.kit import limits
from diceless.kit.errors import Refused
from diceless.kit.text.names import fold
from diceless.service.accounts.access import Access
from diceless.service.backups import Backups
from diceless.service.live import Live
from diceless.service.results import Request, Result
from diceless.service.service import Service

BURST_SECONDS = 10
"""A seat may send this many seconds' worth of commands at once."""
OPEN_HOUSE = "open-house"
"""While a key of this name exists, the host lets everyone create tables."""


class TooFast(Refused):
    """A seat has passed the rate limit."""


@dataclass(frozen=True)
class Settings:
    url: str
    """The server's own address, without a final slash. Links start with `Site.addresses.public`."""
    anyone_creates: bool = False
    rate: float = 50
    """Commands a second for each seat; 0 for no limit."""
    smtp: Smtp | None = None
    """Without it, no mail is sent."""
    push: PushServices | None = None
    """Without them, no push is sent."""
    backups: Path | None = None
    """The folder for daily backups."""


class Site:
    def __init__(self, service: Service, settings: Settings, sharing: Sharing) -> None:
        self.service, self.settings, self.sharing, self.addresses = service, settings, sharing, sharing.addresses
        self.live, self.access, self.drawing = Live(service), Access(service), Batches()
        self.database = self.access.installation_id()
        """The database's id, by which a browser keeps its cookie and drafts apart from another's on this computer."""
        self.cookie = f"diceless-{self.database}"
        looking = self.live.presence.looking
        self.mailer = Mailer(service, settings.smtp, self.addresses, looking) if settings.smtp else None
        self.pusher = Pusher(service, settings.push, looking) if settings.push else None
        self.backups = Backups(service, settings.backups) if settings.backups else None
        self._clear_at: OrderedDict[object, float] = OrderedDict()
        """For each client: when its recent requests will have been paid off at the allowed rate."""
        self._counting = Lock()

    def open_house(self) -> bool:
        """May every visitor create tables?"""
        return self.settings.anyone_creates or self.access.check(OPEN_HOUSE, OPEN_HOUSE) is not None

    def throttle(self, who: object, cost: float = 1) -> None:
        """Count something that `who` does against the rate limit, or raise `TooFast`."""
        if not self.settings.rate:
            return
        with self._counting:
            now = time.monotonic()
            clear_at = max(self._clear_at.get(who, now), now) + cost / self.settings.rate
            if clear_at > now + BURST_SECONDS:
                raise TooFast(
                    f"That is too fast: the limit is {self.settings.rate:g} commands a second. Wait a moment."
                )
            self._clear_at[who] = clear_at
            self._clear_at.move_to_end(who)
            while next(iter(self._clear_at.values())) < now:
                self._clear_at.popitem(last=False)

    async def submit(self, request: Request) -> Result:
        """A long page counts as the commands that its text would fill, since every version of it is stored."""
        text = "" if isinstance(request.command, str) else request.command.values.get("text")
        length = min(len(text), limits.PAGE) if isinstance(text, str) else 0
        cost = min(length / limits.COMMAND, self.settings.rate * BURST_SECONDS / 3)  # Both its parts must fit a burst.
        self.throttle((fold(request.table), request.seat), max(1, cost))
        return await self.live.submit(request)


def site_of(connection: ASGIConnection[Any, Any, Any, Any]) -> Site:
    site: Site = connection.scope["litestar_app"].state["site"]
    return site
