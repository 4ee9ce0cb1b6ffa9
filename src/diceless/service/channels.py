"""The chat channels of one network. Its name starts each of its places and accounts, as in "discord:1234"."""

from diceless.kit.errors import Refused
from diceless.kit.people import PUBLIC
from diceless.service.service import Service
from diceless.store import channels
from diceless.store.channels import Channel
from diceless.store.database import Collision

__all__ = ["Channel", "Channels"]


class Channels:
    def __init__(self, service: Service, network: str) -> None:
        self._service, self._db, self._network = service, service.db, network

    def link(self, place: str, table: str, is_open: bool) -> None:
        """Show a table in a channel, from its next entry on."""
        last = self._service.view(table, PUBLIC).feed.last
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
