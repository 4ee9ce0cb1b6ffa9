"""Exporting and importing a whole campaign's records. They hold every seat's secrets, so only the host may."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from operator import attrgetter
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from diceless.kit.errors import Refused, Unreadable
from diceless.kit.events import Kind
from diceless.kit.game import Game
from diceless.kit.people import ONLOOKER, PUBLIC
from diceless.kit.text.names import clipped
from diceless.kit.text.zones import tzinfo_of
from diceless.kit.words import PER_RECORD, Citation, Words
from diceless.service.cache.serialization import dump, dump_snapshot, record_decoder
from diceless.service.company.section import REACTIONS_SECTION
from diceless.service.images.section import IMAGES
from diceless.service.notebook.section import NOTEBOOK
from diceless.service.service import Service
from diceless.service.transfer.section import BATCH_SIZE, ROW_SIZE, Count, Section, damaged
from diceless.service.write import scheduler
from diceless.service.write.creation import table_name
from diceless.store import bulk
from diceless.store.database import Collision
from diceless.store.games import campaigns, feeds, tables
from diceless.store.games.feeds import FeedRow
from diceless.store.games.log import Changes
from diceless.store.games.tables import TableInfo
from diceless.store.games.words import WordsRow
from diceless.store.migrations.extract_words import OldEntry, WordExtractor
from diceless.table import clocks
from diceless.table.history import CLOCK, Record, Undone
from diceless.table.prompts import prompts_for
from diceless.table.setup_events import Opened
from diceless.table.table import Table

_SNAPSHOT_EVERY = 1000  # records
_LAST_TIME = 32_503_680_000  # The year 3000.
_UNDONE = Undone.__struct_config__.tag

SECTIONS: tuple[Section[Any], ...] = (NOTEBOOK, IMAGES, REACTIONS_SECTION)
"""They are written and restored in this order, after the log."""


class ExportedMessage(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """An entry as it reads now, once for all its readers. A public one has `number`, and a private one `readers`."""

    part: Count = 0
    number: Count = 0
    readers: tuple[int, ...] = ()
    kind: Kind
    author: int = PUBLIC
    by: str = ""
    body: str
    scene: int | str = 0
    """The private scene's id. Version 1 of the format has its name."""
    quote: int | None = None
    struck: bool = False
    edited: bool = False
    citations: tuple[Citation, ...] = ()
    reminds: str | None = None


class ExportedRecord(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One record of the log, what it told, and the words that it kept."""

    seq: int
    at: Annotated[float, Meta(ge=0, le=_LAST_TIME)]
    record: dict[str, Any]
    told: tuple[ExportedMessage, ...] = ()
    words: tuple[WordsRow, ...] = ()


def exported(service: Service, table: TableInfo) -> Iterator[tuple[str, Iterator[object]]]:
    """Give the log and then each section, by its key, as they stand at one moment, also while play goes on."""
    with bulk.consistent_read(service.db) as connection:
        yield "log", _exported_records(connection, table.id)
        for section in SECTIONS:
            yield section.key, section.read(connection, table.id)


def _exported_records(connection: Connection, table: int) -> Iterator[ExportedRecord]:
    for seq, at, record, rows, words in campaigns.read(connection, table):
        parts = groupby(sorted(rows, key=attrgetter("part")), attrgetter("part"))
        told = tuple(_exported_message(list(same)) for _, same in parts)
        yield ExportedRecord(seq, at, msgspec.json.decode(record), told, tuple(words))


def _exported_message(rows: list[FeedRow]) -> ExportedMessage:
    row, public = rows[0], rows[0].reader == PUBLIC
    return ExportedMessage(
        part=row.part, number=row.number if public else 0, readers=() if public else tuple(r.reader for r in rows),
        kind=row.kind, author=row.author, by=row.byline, body=row.body, scene=row.scene, quote=row.quote,
        struck=row.struck, edited=row.edited, citations=row.cited, reminds=row.reminds,
    )  # fmt: skip


def upgraded(game: str, log: Iterable[ExportedRecord]) -> Iterator[ExportedRecord]:
    """Bring an export of version 1 to the present one, as its database would be."""
    upgrade = WordExtractor(game)
    for old in log:
        entries = [
            OldEntry(each.readers, each.kind, each.author, each.by, each.body, str(each.scene or ""))
            for each in old.told
        ]
        try:
            words = upgrade.record(old.seq, old.record, entries)
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise damaged(f"record {old.seq} does not follow from those before it") from error
        told = (
            replace(each, scene=entry.scene_id, citations=tuple(entry.citations))
            for each, entry in zip(old.told, entries, strict=True)
        )
        yield replace(old, told=tuple(told), words=tuple(words))


def free_name(service: Service, name: str) -> str:
    name = table_name(name)
    if tables.named(service.db, name):
        raise _taken(name)
    return name


def _taken(name: str) -> Refused:
    return Refused(f"There is already a table called {name}. Give this one another name (with --table, in a terminal).")


def reach(exported: ExportedRecord) -> int | None:
    """Give the oldest record that this one undoes, if any. It has not been checked yet, so it may have any shape."""
    with suppress(AttributeError, TypeError, msgspec.ValidationError):
        undos = (each for each in exported.record.get("events", ()) if each.get("event") == _UNDONE)
        return min((seq for each in undos for seq in msgspec.convert(each, Undone).seqs), default=None)
    return None


def restore(
    service: Service,
    name: str,
    game: str,
    log: Iterable[ExportedRecord],
    reaches: dict[int, int],
    items_of: Callable[[Section[Any]], Iterator[Any]],
) -> TableInfo:
    """Replay a campaign, and make it a new table only if all of it is valid.

    `reaches` maps each undo's record to the oldest record that it takes back.
    """
    name = free_name(service, name)
    rules = service.load_game(game)
    with campaigns.Import(service.db, game) as arrival:
        table = _Replay(rules, reaches).run(log, arrival.add, service.clock())
        for section in SECTIONS:
            section.restore(arrival, table, items_of(section))
        listing = TableInfo(arrival.id, name, game, table.setup.archived)
        try:
            arrival.finish(listing, scheduler.due(table))
        except Collision:
            raise _taken(name) from None
    return listing


class _Replay:
    def __init__(self, game: Game[Any], reaches: dict[int, int]) -> None:
        self._table = Table.new(game)
        self._numbering = feeds.Numbering()
        self._reach = reaches
        """For each undo that is still to come, the oldest record that it takes back."""
        self._authors: dict[int, int] = {}
        """The author of each `Words` id so far. No rule reads the texts, so they are not kept in memory."""
        self._decoder = record_decoder(game, self._words)

    def _words(self, id: int) -> Words:
        if id not in self._authors:
            raise ValueError("some of its words are missing")
        return Words(id, "…")

    def _keep(self, exported: ExportedRecord) -> None:
        for each in exported.words:
            fits = each.id // PER_RECORD == exported.seq and each.id not in self._authors and 0 <= each.author < 2**31
            if not fits or "\0" in each.text or not (each.copied_from is None or each.copied_from in self._authors):
                raise damaged(f"some words of record {exported.seq} do not belong there")
            self._authors[each.id] = each.author

    def run(self, log: Iterable[ExportedRecord], keep: Callable[[Changes], None], now: float) -> Table:
        changes, weight = Changes(0), 0
        for exported in log:
            if changes.snapshot or weight > BATCH_SIZE:
                keep(changes)
                changes, weight = Changes(0), 0
            text = dump(exported.record)
            self._keep(exported)
            self._apply(exported.seq, text)
            rows = list(self._rows(exported))
            changes.records.append((exported.seq, exported.at, text))
            changes.rows += rows
            changes.words += exported.words
            texts = (text, *(row.body for row in rows), *(each.text for each in exported.words))
            weight += sum(ROW_SIZE + len(each) for each in texts)
            if exported.seq % _SNAPSHOT_EVERY == 0:
                changes.snapshot = (exported.seq, dump_snapshot(self._table))
                if all(oldest > exported.seq for oldest in self._reach.values()):  # No undo needs these steps.
                    self._table = replace(self._table, past=None)
        _check_playable(self._table)
        if events := tuple(clocks.renewed(self._table, now)):  # Nobody has their seat back yet, so none is skipped.
            self._apply(seq := self._table.seq + 1, text := dump(Record(self._table.gm.id, CLOCK, events)))
            changes.records.append((seq, now, text))
        changes.snapshot = (self._table.seq, dump_snapshot(self._table))
        keep(changes)
        return self._table

    def _decoded(self, seq: int, text: str) -> Any:
        try:
            return self._decoder.decode(text)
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
        except Exception as error:  # `apply` checks nothing, so an event that is out of place may fail in any way.
            raise damaged(f"record {seq} does not follow from those before it") from error
        self._reach.pop(seq, None)

    def _rows(self, exported: ExportedRecord) -> Iterator[FeedRow]:
        part = -1
        for told in exported.told:
            if fault := self._fault(told, part):
                raise damaged(f"an entry of record {exported.seq} {fault}")
            part = told.part
            for place in self._numbering.add(told.readers or None):
                yield FeedRow(
                    0, *place, exported.seq,
                    part, exported.at, told.author, told.kind, told.by, told.body, int(told.scene), told.quote,
                    told.struck, told.edited, feeds.stored(told.citations), told.reminds,
                )  # fmt: skip

    def _fault(self, told: ExportedMessage, last_part: int) -> str | None:
        seats, public = self._table.setup.seats, self._numbering.count(PUBLIC)
        if told.part <= last_part or told.number != (0 if told.readers else public + 1):
            return "is out of order, or one before it is missing"
        if len(seats.keys() & told.readers) < len(told.readers) or not (told.author == PUBLIC or told.author in seats):
            return "names a seat that is not at the table"
        if told.quote is not None and not 0 < told.quote <= public:
            return "quotes one that does not exist"
        if told.scene != 0 and told.scene not in self._table.setup.scenes:
            return "is in a scene that does not exist"
        if any(each.words and self._authors.get(each.words) != each.author for each in told.citations):
            return "shows words that do not exist"
        if not all(each.fits(told.body) for each in told.citations):
            return "shows words in a place that it lacks"
        return "holds a NUL character" if "\0" in told.body + told.by + (told.reminds or "") else None


def _check_playable(table: Table) -> None:
    """Build every seat's views once, so that an import that would break its pages is refused."""
    game, setup, state = table.game, table.setup, table.undoable.state
    if table.gm.role != "gm" or list(setup.seats) != list(range(1, len(setup.seats) + 1)):
        raise damaged("it has no GM, or a seat is missing")
    try:
        scheduler.due(table)
        for zone in setup.zones.values():
            tzinfo_of(zone)
        for seat in (ONLOOKER, *table.context(table.gm).present()):
            ctx = table.context(seat)
            prompts_for(table, ctx)
            game.board(state, ctx)
            game.picture(state, ctx)
        ctx = table.context(table.gm)
        for character in ctx.known():
            ctx.owner(character.id)
            game.sheet(state, ctx, character)
    except Exception as error:
        raise damaged("its records do not add up to a game that can go on") from error
