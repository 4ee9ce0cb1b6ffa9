"""A whole campaign, out of one server and into another. It holds every seat's secrets, so it is for the host alone."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from tempfile import TemporaryFile
from typing import Annotated, Any
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from diceless.kit.errors import Refused, Unreadable
from diceless.kit.events import Kind
from diceless.kit.game import Game
from diceless.kit.names import clipped
from diceless.kit.people import ONLOOKER, PUBLIC
from diceless.service import unprompted
from diceless.service.catalogue import grammar_of
from diceless.service.formats import dump, dump_snapshot, record_decoder
from diceless.service.opening import table_name
from diceless.service.service import Service
from diceless.store import campaigns, tables
from diceless.store.database import Collision
from diceless.store.feeds import FeedRow
from diceless.store.log import Changes
from diceless.store.tables import Listing
from diceless.table.company import Opened
from diceless.table.history import Undone
from diceless.table.prompts import prompts_for
from diceless.table.table import Table

_SNAPSHOT_EVERY = 1000  # records
_BATCH = 2_000_000  # characters held in memory
_ROW = 200  # What a row weighs, besides its text.
_LAST_TIME = 32_503_680_000  # The year 3000.

Count = Annotated[int, Meta(ge=0, lt=2**31)]


class Telling(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """An entry as it reads now, once for all its readers. A public one has a number; a private one, readers."""

    part: Count = 0
    number: Count = 0
    readers: tuple[int, ...] = ()
    kind: Kind
    author: int = PUBLIC
    by: str = ""
    body: str
    scene: str = ""
    quote: int | None = None
    struck: bool = False
    edited: bool = False


class Chronicle(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One record of the log, and what it told."""

    seq: int
    at: Annotated[float, Meta(ge=0, le=_LAST_TIME)]
    record: dict[str, Any]
    told: tuple[Telling, ...] = ()


def chronicles(service: Service, table: Listing) -> Iterator[Chronicle]:
    """Give a table as it stands at one moment, also while play goes on."""
    for seq, at, record, rows in campaigns.read(service.db, table.id):
        parts = groupby(sorted(rows, key=attrgetter("part")), attrgetter("part"))
        yield Chronicle(seq, at, msgspec.json.decode(record), tuple(_telling(list(same)) for _, same in parts))


def _telling(rows: list[FeedRow]) -> Telling:
    row, public = rows[0], rows[0].reader == PUBLIC
    return Telling(
        part=row.part, number=row.number if public else 0, readers=() if public else tuple(r.reader for r in rows),
        kind=row.kind, author=row.author, by=row.byline, body=row.body, scene=row.scene, quote=row.quote,
        struck=row.struck, edited=row.edited,
    )  # fmt: skip


def free_name(service: Service, name: str) -> str:
    name = table_name(name)
    if tables.named(service.db, name):
        raise _taken(name)
    return name


def _taken(name: str) -> Refused:
    return Refused(f"There is already a table called {name}. Give this one another name (with --table, in a terminal).")


def undoes(chronicle: Chronicle) -> bool:
    """Might this record undo an earlier one? It has not been checked yet, so it may have any shape."""
    events = chronicle.record.get("events")
    tag = Undone.__struct_config__.tag
    return isinstance(events, list) and any(isinstance(each, dict) and each.get("event") == tag for each in events)


def restore(service: Service, name: str, game: str, log: Iterable[Chronicle], undos: Iterable[Chronicle]) -> Listing:
    """Replay a campaign, and only if all of it fits, save it as a new table. `undos` are those of `log` that undo."""
    name = free_name(service, name)
    if game not in service.games:
        raise Unreadable(f"That campaign plays “{clipped(game)}”, which this version lacks. Upgrade Diceless.")
    with TemporaryFile() as scratch:
        arrival = campaigns.Arrival(scratch)
        table = _Replay(service.game(game), undos).run(log, arrival.add)
        try:
            listing = arrival.save(service.db, name, game, due=unprompted.due(table), archived=table.company.archived)
        except Collision:
            raise _taken(name) from None
    return replace(listing, archived=table.company.archived)


def damaged(cause: str) -> Unreadable:
    return Unreadable(f"That export is damaged: {cause}. Nothing was imported. Export the table again.")


class _Replay:
    def __init__(self, game: Game[Any], undos: Iterable[Chronicle]) -> None:
        self._table = Table.new(game)
        self._counts: Counter[int] = Counter()
        self._reach: dict[int, int] = {}
        """For each undo that is still to come, the oldest record that it takes back."""
        for chronicle in undos:
            events = self._decoded(chronicle.seq, dump(chronicle.record)).events
            seqs = (seq for event in events if isinstance(event, Undone) for seq in event.seqs)
            self._reach[chronicle.seq] = min(seqs, default=chronicle.seq)

    def run(self, log: Iterable[Chronicle], keep: Callable[[Changes], None]) -> Table:
        changes, weight = Changes(0), 0
        for chronicle in log:
            if changes.snapshot or weight > _BATCH:
                keep(changes)
                changes, weight = Changes(0), 0
            text = dump(chronicle.record)
            self._apply(chronicle.seq, text)
            rows = list(self._rows(chronicle))
            changes.records.append((chronicle.seq, chronicle.at, text))
            changes.rows += rows
            weight += len(text) + sum(_ROW + len(row.body) for row in rows)
            if chronicle.seq % _SNAPSHOT_EVERY == 0:
                changes.snapshot = (chronicle.seq, dump_snapshot(self._table))
                if all(oldest > chronicle.seq for oldest in self._reach.values()):  # No undo needs these steps.
                    self._table = replace(self._table, past=None)
        _check_playable(self._table)
        changes.snapshot = (self._table.seq, dump_snapshot(self._table))
        keep(changes)
        return self._table

    def _decoded(self, seq: int, text: str) -> Any:
        try:
            return record_decoder(self._table.game).decode(text)
        except msgspec.DecodeError as error:
            raise Unreadable(
                f"That export is damaged, or comes from a newer version of Diceless: record {seq} cannot be read "
                f"({clipped(str(error), 200)}). Nothing was imported."
            ) from None

    def _apply(self, seq: int, text: str) -> None:
        if seq != self._table.seq + 1:
            raise damaged(f"record {self._table.seq + 1} is missing")
        record = self._decoded(seq, text)
        if seq == 1 and not any(isinstance(e, Opened) and e.game == self._table.game.name for e in record.events):
            raise damaged(f"its first record does not open a table of {self._table.game.title}")
        try:
            self._table = self._table.replayed(record)
        except Exception as error:  # Events never judge, so one that does not belong here may fail in any way.
            raise damaged(f"record {seq} does not follow from those before it") from error
        self._reach.pop(seq, None)

    def _rows(self, chronicle: Chronicle) -> Iterator[FeedRow]:
        counts, part = self._counts, -1
        for told in chronicle.told:
            if fault := self._fault(told, part):
                raise damaged(f"an entry of record {chronicle.seq} {fault}")
            part = told.part
            for reader in told.readers or (PUBLIC,):
                counts[reader] += 1
                yield FeedRow(
                    0, reader, counts[reader] + (counts[PUBLIC] if told.readers else 0), counts[reader], chronicle.seq,
                    part, chronicle.at, told.author, told.kind, told.by, told.body, told.scene, told.quote,
                    told.struck, told.edited,
                )  # fmt: skip

    def _fault(self, told: Telling, last_part: int) -> str | None:
        seats, public = self._table.company.seats, self._counts[PUBLIC]
        if told.part <= last_part or told.number != (0 if told.readers else public + 1):
            return "is out of order, or one before it is missing"
        if len(seats.keys() & told.readers) < len(told.readers) or not (told.author == PUBLIC or told.author in seats):
            return "names a seat that is not at the table"
        if told.quote is not None and not 0 < told.quote <= public:
            return "quotes one that does not exist"
        return "holds a NUL character" if "\0" in told.body + told.by + told.scene else None


def _check_playable(table: Table) -> None:
    """Look at the table as its pages and clocks will, so that one that could not be opened is never saved."""
    game, company, state = table.game, table.company, table.play.state
    if table.gm.role != "gm" or list(company.seats) != list(range(1, len(company.seats) + 1)):
        raise damaged("it has no GM, or a seat is missing")
    try:
        unprompted.due(table)
        for zone in company.zones.values():
            ZoneInfo(zone)
        for order in (order for orders in company.orders.values() for order in orders):
            grammar_of(game).parse(order)
        for seat in (ONLOOKER, *table.context(table.gm).present()):
            at = table.context(seat)
            prompts_for(table, at)
            game.board(state, at)
            game.picture(state, at)
        at = table.context(table.gm)
        for character in at.known():
            at.owner(character.id)
            game.sheet(state, at, character)
    except Exception as error:
        raise damaged("its records do not add up to a game that can go on") from error
