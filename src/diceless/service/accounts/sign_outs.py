"""Tells open sockets when their seat has been signed out, by any process."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from diceless.kit.errors import Unavailable, Unreadable
from diceless.store import installation
from diceless.store.database import Database


class SignOuts:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._waiting: dict[asyncio.Event, Callable[[], bool]] = {}
        self.check_due = asyncio.Event()
        """Set it when somebody may have been signed out."""

    async def wait(self, allowed: Callable[[], bool]) -> None:
        """Wait until `allowed` says no. It is asked now, and again after each sign-out."""
        out = asyncio.Event()
        self._waiting[out] = allowed
        try:
            if allowed():
                await out.wait()
        finally:
            del self._waiting[out]

    async def run(self) -> None:
        """Ask every waiter again whenever the database's mark of the latest sign-out has changed."""
        checked = None
        while True:
            await self.check_due.wait()
            self.check_due.clear()
            with suppress(Unavailable, Unreadable):  # The next check tries again.
                if not self._waiting or (latest := installation.get(self._db, "sign-outs")) == checked:
                    continue
                for out, allowed in list(self._waiting.items()):
                    with suppress(Unreadable):  # One damaged table must not keep the others' sockets open.
                        if out in self._waiting and not allowed():
                            out.set()
                    await asyncio.sleep(0)
                checked = latest
