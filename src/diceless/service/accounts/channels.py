"""The chat channels of one network. The network's name prefixes its channel and account ids, as in "discord:1234"."""

import msgspec
from msgspec import Struct

from diceless.kit.errors import Refused
from diceless.kit.people import PUBLIC
from diceless.service.results import CommandFields
from diceless.service.service import Service
from diceless.store.database import Collision
from diceless.store.people import channels
from diceless.store.people.channels import Channel

__all__ = ["Channel", "Channels", "Held", "Memory"]


class Held(Struct, frozen=True):
    """A command that was not sent because its readers had changed. It waits for its writer to confirm."""

    number: int
    command: str | CommandFields
    prompt: str | None
    readers: str
    """The key of the readers that the writer was asked about."""


class Memory(Struct, frozen=True):
    """What a bot remembers of a seat. It is stored, so a new field needs a default."""

    gm: int
    """The seat that was the GM when this seat last wrote, by which a handover is noticed."""
    readers: str = ""
    """The key of the private audience that it expects to write to; empty for the open table."""
    held: tuple[Held, ...] = ()
    last_number: int = 0


class Channels:
    def __init__(self, service: Service, network: str) -> None:
        self._service, self._db, self._network = service, service.db, network

    def link(self, place: str, table: str, is_open: bool, from_start: bool = False) -> None:
        """Show a table in a channel, from its next entry on, or from its first."""
        last = 0 if from_start else self._service.view(table, PUBLIC).feed.last
        try:
            channels.add(self._db, place, self._service.listing(table).id, is_open, last)
        except Collision:
            raise Refused("This channel already has a table.") from None

    def unlink(self, place: str) -> None:
        channels.drop(self._db, place)

    def at(self, place: str) -> Channel | None:
        return channels.at(self._db, place)

    def every(self) -> list[Channel]:
        return channels.within(self._db, self._network)

    def change(self, place: str, **fields: object) -> None:
        channels.change(self._db, place, **fields)

    def seated(self) -> list[tuple[str, str, int]]:
        """Give each account of the network that has a seat, with its table and seat."""
        return channels.seated(self._db, self._network)

    def memory(self, table: str, seat: int) -> Memory | None:
        stored = channels.memory(self._db, self._service.table_id(table), seat, self._network)
        return msgspec.json.decode(stored, type=Memory) if stored else None

    def remember(self, table: str, seat: int, memory: Memory | None) -> None:
        stored = msgspec.json.encode(memory).decode() if memory else None
        channels.remember(self._db, self._service.table_id(table), seat, self._network, stored)
