"""One table in memory at one moment, and reading it from its snapshot and log."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import dropwhile
from typing import Any, Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from diceless.kit.errors import NotFound, Unreadable
from diceless.kit.events import Event
from diceless.kit.people import ONLOOKER, PUBLIC, Seat
from diceless.kit.text.names import clipped
from diceless.kit.words import Words
from diceless.service.cache.serialization import WordsLookup, load_snapshot, record_decoder, words_in
from diceless.store.database import Database
from diceless.store.games import feeds, log, news, snapshots, words
from diceless.store.games.feeds import FeedRow
from diceless.store.games.news import News
from diceless.store.games.tables import TableInfo
from diceless.store.games.words import WordsRow
from diceless.table.history import Record, oldest_undone
from diceless.table.table import Table

_TAIL = 100
_MOST_STEPS = 500  # Undo steps kept from other processes' writes. An undo loads older ones if it needs them.
_LARGE = 100_000  # characters
_NEWEST = 2**31 - 1


def _damaged(name: str, seq: int, cause: object) -> Unreadable:
    """Give the error for a record that cannot be read. Its table stops, since guessing would change the game."""
    return Unreadable(
        f"The table {name} is damaged, or was written by a newer version of Diceless: record {seq} "
        f"cannot be read ({clipped(str(cause), 200)}). Upgrade Diceless, or restore a backup."
    )


def _fits(table: Table, records: Iterable[Record[Event[Any]]]) -> bool:
    """Does the table's history reach back as far as the undos among these records?"""
    oldest = oldest_undone(records)
    return oldest is None or oldest > table.history_after


def without_history(table: Table) -> Table:
    return replace(table, past=None, history_after=table.seq, could_undo=table.undoers)


class CachedTable(Struct, frozen=True):
    """It never changes, so any thread may use it without a lock. Each method gives a later one."""

    db: Database
    listing: TableInfo
    table: Table
    snapshot_seq: int = 0
    """The sequence number of the newest snapshot that this process knows of."""
    counts: Mapping[int, int] = {}
    """How many feed rows each reader has, if any."""
    tail: tuple[FeedRow, ...] = ()
    """The newest feed rows, so that followers need no query. Of each entry it has every reader's row, or none."""
    quoted: Sequence[FeedRow] = ()
    """The public rows that its newest write quotes, which may be older than the tail."""
    first_size: int = 0
    """The length of its first record, which holds any pack."""
    snapshot_size: int = 0

    @property
    def is_large(self) -> bool:
        """Might a command or a view take more than a few milliseconds?"""
        return self.first_size + self.snapshot_size > _LARGE

    def count(self, reader: int) -> int:
        return self.counts.get(reader, 0)

    def last(self, seat: int) -> int:
        """Give the number of entries in a seat's feed."""
        return self.count(PUBLIC) + (self.count(seat) if seat != PUBLIC else 0)

    def followed_by(self, table: Table, rows: Sequence[FeedRow], unrevised: Iterable[FeedRow]) -> Self:
        """Give it as it is after records that told these rows. `unrevised` are the newest rows that are still right."""
        counts = {**self.counts, **{row.reader: row.number for row in rows}}
        tail = tuple(unrevised)
        if len(tail) > _TAIL:
            dropped = tail[-_TAIL - 1]
            tail = tuple(dropwhile(lambda row: (row.origin, row.part) == (dropped.origin, dropped.part), tail[-_TAIL:]))
        return replace(self, table=table, counts=counts, tail=tail, quoted=())

    def loaded(self, last: int = _NEWEST) -> Self:
        """Replay from the newest snapshot at or before `last`, or from an earlier one if an undo needs that."""
        game = self.table.game
        while True:
            snapshot = snapshots.newest(self.db, self.listing.id, last) or snapshots.Stored(0, "", "")
            stored = self._after(base := snapshot.seq, log.since(self.db, self.listing.id, snapshot.seq))
            texts = self._texts((snapshot.state, snapshot.first_record, *(text for _, text in stored)), {})
            records = self._decoded(base, stored, texts)
            start = load_snapshot(game, snapshot, texts) if base else Table.new(game)
            if start and (not base or _fits(start, records)):
                break
            last = base - max(1, len(records))  # Twice as far back each time.
        return replace(
            self._counted(self._replayed(start, records)),
            snapshot_seq=max(base, self.snapshot_seq),
            first_size=len(snapshot.first_record or stored[0][1]),
            snapshot_size=max(len(snapshot.state), self.snapshot_size),
        )

    def with_more_history(self) -> Self:
        base = self.table.history_after
        return self.loaded(base - max(1, self.table.seq - base))

    def read_news(self) -> News:
        """Read what other processes have written."""
        return news.since(self.db, self.listing.id, self.table.seq, _TAIL)

    def caught_up(self, news: News) -> Self:
        """Apply its news. If there is none, give this very one."""
        before = self.table
        if not (stored := self._after(before.seq, news.records)):
            return self
        records = self._decoded(before.seq, stored, self._texts((text for _, text in stored), news.words))
        if not _fits(before, records):
            return self.loaded(before.history_after)
        table = self._replayed(before, records)
        if table.setup.rewordings != before.setup.rewordings:
            return self.loaded()
        if table.seq - table.history_after > _MOST_STEPS:
            table = without_history(table)
        return self.followed_by(table, news.rows, news.rows) if len(news.rows) < _TAIL else self._counted(table)

    def _counted(self, table: Table) -> Self:
        counts = feeds.counts(self.db, self.listing.id, max(table.setup.seats, default=0), table.seq)
        return replace(self, table=table, counts=counts, tail=(), quoted=())

    def _decoded(self, after: int, stored: Iterable[tuple[int, str]], texts: WordsLookup) -> list[Record[Event[Any]]]:
        decode, records = record_decoder(self.table.game, texts).decode, []
        for expected, (seq, text) in enumerate(stored, after + 1):
            if seq != expected:
                raise _damaged(self.listing.name, seq, f"record {expected} is missing")
            try:
                records.append(decode(text))
            except msgspec.DecodeError as error:
                raise _damaged(self.listing.name, seq, error) from error
        return records

    def _replayed(self, table: Table, records: Iterable[Record[Event[Any]]]) -> Table:
        try:
            for record in records:
                table = table.replayed(record)
        except (LookupError, ValueError, TypeError, AttributeError) as error:
            raise _damaged(self.listing.name, table.seq + 1, "it does not fit") from error
        return table

    def _after(self, seq: int, records: Sequence[tuple[int, str]]) -> list[tuple[int, str]]:
        """Give the records after `seq`. Record `seq` is read with them: if there is none, the table is deleted."""
        if not records:
            raise NotFound(f"The table {self.listing.name} has been deleted.")
        return [record for record in records if record[0] > seq]

    def _texts(self, stored: Iterable[str], known: Mapping[int, WordsRow]) -> WordsLookup:
        """Load the `Words` that these JSON records or snapshots refer to.

        Call it after reading those, so that no text is older than a record that edits it.
        """
        missing = {id for each in stored for id in words_in(each)} - known.keys()
        rows = {**known, **words.find(self.db, self.listing.id, missing)}

        def find(id: int) -> Words:
            if id not in rows:
                raise ValueError("some of its words are missing")
            return Words(id, rows[id].text, rows[id].author)

        return find


def seat_at(table: Table, seat: int) -> Seat:
    found = ONLOOKER if seat == PUBLIC else table.setup.seats.get(seat)
    if found is None or found.removed:
        raise NotFound("You no longer have a seat at this table. Ask its GM for a new invitation.")
    return found
