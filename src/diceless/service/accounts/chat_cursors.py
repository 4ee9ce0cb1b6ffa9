"""How far a bot has told each channel and each seated account.

The bot goes by its own memory, and saves all the cursors together shortly afterwards, so no message waits for a commit.
A stored cursor may trail, but is never ahead: after a crash the last messages may be repeated, and none is lost.
"""

import asyncio
from functools import partial
from typing import Any

from msgspec.structs import replace

from diceless.service.accounts.access import Member
from diceless.service.accounts.saved_shortly import SavedShortly
from diceless.service.service import Service
from diceless.store.people import accounts, channels
from diceless.store.people.accounts import Place
from diceless.store.people.channels import Channel

__all__ = ["ChatCursors", "Place"]


class ChatCursors:
    def __init__(self, service: Service) -> None:
        self._service, self._db = service, service.db
        self._seats: dict[Place, int] = {}
        self._channels: dict[tuple[str, int], Channel] = {}
        """By place and table id."""
        self._saved_seats = SavedShortly[Place, int](partial(accounts.mark_seen, self._db))
        self._saved_channels = SavedShortly[tuple[str, int], Channel](partial(channels.move_cursors, self._db))

    # These may wait for the database, so they are for threads.

    def channel(self, place: str) -> Channel | None:
        """Give a channel with its newest cursor."""
        stored = channels.at(self._db, place)
        return stored and self._newest(stored)

    def restart_channel(self, place: str, table: str) -> None:
        """Go by the stored cursor again, since the channel has been linked anew."""
        self._channels.pop((place, self._service.table_id(table)), None)

    def place_of(self, member: Member) -> Place:
        return Place(self._service.table_id(member.table), member.seat, member.account)

    def seen(self, member: Member) -> int:
        return max(member.seen, self._seats.get(self.place_of(member), 0))

    def _newest(self, channel: Channel) -> Channel:
        known = self._channels.get((channel.place, channel.table_id))
        if known is None or known.seen < channel.seen:
            return channel
        return replace(channel, seen=known.seen, heard=known.heard, called=known.called)

    # These are for the event loop.

    def move_seat(self, place: Place, seen: int) -> None:
        self._seats[place] = max(seen, self._seats.get(place, 0))
        self._saved_seats.put(place, self._seats[place])

    def move_channel(self, channel: Channel, **cursor: Any) -> None:
        """Change any of a channel's `seen`, `heard` and `called`."""
        key = channel.place, channel.table_id
        self._channels[key] = replace(self._newest(channel), **cursor)
        self._saved_channels.put(key, self._channels[key])

    async def run(self) -> None:
        await asyncio.gather(self._saved_seats.run(), self._saved_channels.run())

    async def save(self) -> None:
        await asyncio.gather(self._saved_seats.save(), self._saved_channels.save())
