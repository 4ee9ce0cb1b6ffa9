"""The reactions in a campaign export."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import astuple
from sqlalchemy import Connection

from diceless.service.company.reactions import REACTIONS
from diceless.service.transfer.section import Count, Section, damaged, in_batches
from diceless.store.games import reactions
from diceless.store.games.campaigns import Import
from diceless.table.table import Table


class ExportedReaction(Struct, frozen=True, forbid_unknown_fields=True):
    seq: Count
    """With `part`, the post: its record, and its place among that record's messages."""
    part: Count
    seat: int
    name: str


def _read(connection: Connection, table: int) -> Iterator[ExportedReaction]:
    return (ExportedReaction(*row) for row in reactions.every(connection, table))


def _restore(arrival: Import, table: Table, items: Iterator[ExportedReaction]) -> None:
    for batch in in_batches(items, lambda _: 0):
        if any(each.seat not in table.setup.seats or each.name not in REACTIONS for each in batch):
            raise damaged("a reaction does not belong there")
        with arrival.writing() as connection:
            reactions.add(connection, arrival.id, map(astuple, batch))


REACTIONS_SECTION = Section("reactions", ExportedReaction, _read, _restore)
