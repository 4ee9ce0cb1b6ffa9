"""One seat's feed: pages, single entries and search."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

from diceless.kit import limits
from diceless.kit.context import Context
from diceless.kit.errors import Refused
from diceless.kit.events import OPEN_TABLE
from diceless.kit.people import ONLOOKER, PUBLIC
from diceless.kit.text.folding import fold_text
from diceless.kit.text.links import as_plain_text
from diceless.kit.text.names import clipped, fold
from diceless.kit.words import ERASED
from diceless.service.cache.cached_table import CachedTable
from diceless.service.read import faces
from diceless.service.results import WHISPERS, Entry, Face, Passage, Quote
from diceless.store.games import feeds, log, words
from diceless.store.games.feeds import FeedRow
from diceless.store.games.scenes import SceneQueries
from diceless.store.people import thread_marks
from diceless.table.history import UNASKED

PAGE = 200
_QUOTED_LENGTH = 160
_SEARCH_WORDS = 10
_LABEL = re.compile(rf"#?(p?)([0-9]{{1,{limits.DIGITS}}})")


class Feed:
    """A seat's feed, up to where it stood when this was made. It may be read from any thread."""

    def __init__(self, cached: CachedTable, seat: int, known: Context | None = None) -> None:
        self._db, self._table, self._seat = cached.db, cached.listing.id, seat
        self._now = cached.table
        self.known = known
        """What the seat knows, which decides the faces beside posts. It is worked out if it is not given."""
        self._tail, self.scenes = cached.tail, cached.table.setup.scenes
        self._found = {(PUBLIC, row.number): (row, [row]) for row in cached.quoted}
        """By reader and number: a row, and every reader's copy of it."""
        self.last = cached.last(seat)
        """The newest entry's `seq`."""
        self._own = self.last - cached.count(PUBLIC)

    @property
    def last_at(self) -> float:
        """Give the newest entry's time; 0 if there is none."""
        return max((entry.at for entry in self.after(self.last - 1)), default=0)

    @property
    def has_private(self) -> bool:
        return self._own > 0

    @property
    def by_scene(self) -> SceneQueries:
        return SceneQueries(self._db, self._table, self._seat, self.last - self._own, self._own)

    def thread_marks(self, seen: int) -> dict[int, int]:
        return thread_marks.since(self._db, self._table, self._seat, seen)

    def key_of(self, scene: int) -> int:
        """Give the `Entry.thread` for a scene's id, `OPEN_TABLE` or `WHISPERS`."""
        return self.scenes[scene].key if scene > 0 else scene

    def after(self, seq: int, most: int = PAGE) -> list[Entry]:
        """Give the next entries, oldest first."""
        seq = max(seq, 0)
        return self._entries(self._rows_after(seq, most), range(seq + 1, self.last + 1))

    def own_after(self, seq: int) -> set[int]:
        """Give the `seq` of each later entry that the seat's own commands made, among the newest `PAGE`."""
        seq = max(seq, self.last - PAGE, 0)
        rows = self._rows_after(seq, PAGE)
        own = log.made_by(self._db, self._table, self._seat, {row.origin for row in rows}, but=UNASKED)
        return {place for place, row in enumerate(rows, seq + 1) if row.origin in own}

    def posted_in(self, record: int) -> FeedRow | None:
        """Give this record's post to the story, if it is among the newest `PAGE` entries."""
        rows = self._rows_after(max(self.last - PAGE, 0), PAGE)
        return next((row for row in rows if row.origin == record and row.kind == "story"), None)

    def _rows_after(self, seq: int, most: int) -> Sequence[FeedRow]:
        missing = self.last - seq
        if missing <= 0:
            return []
        rows = []
        for row in reversed(self._tail if missing <= len(self._tail) else ()):
            if row.reader in (PUBLIC, self._seat):
                rows.append(row)
                if len(rows) == missing:
                    return rows[::-1][:most]
        return feeds.page(self._db, self._table, self._seat, seq, min(most, missing), self._own)

    def all_after(self, seq: int) -> Iterator[Entry]:
        """Give all the later entries, reading them a page at a time."""
        while entries := self.after(seq):
            yield from entries
            seq = entries[-1].seq

    def private_after(self, seq: int) -> list[Entry]:
        """Give all the later private entries, however many public ones lie between."""
        if self.last - seq <= PAGE:
            return [entry for entry in self.after(seq) if entry.private]
        rows = feeds.private(self._db, self._table, self._seat, seq, self.last) if self._own else []
        return self._entries(rows, [row.seq for row in rows])

    def before(self, seq: int, most: int = PAGE) -> list[Entry]:
        """Give the entries just before this one, oldest first."""
        end = min(seq - 1, self.last)
        return self.after(end - most, min(most, end)) if end > 0 else []

    def row(self, label: str) -> FeedRow:
        """Find an entry by its label. Private labels are per seat, so none can name another seat's entry."""
        read = _LABEL.fullmatch(fold(label))
        if read and (self._seat != PUBLIC or not read[1]):
            for row in self._numbered(self._seat if read[1] else PUBLIC, {int(read[2])}).values():
                return row
        raise Refused(f"There is no entry “{clipped(label)}”.", typed="“recap” shows the newest, each with its number.")

    def entry(self, label: str) -> Entry:
        return self.placed([self.row(label)])[0]

    def passages(self, label: str) -> tuple[FeedRow, list[int]]:
        """Find an entry and the ids of the words that it shows: all, or for a label such as "12.2", that one."""
        entry, dot, place = fold(label).partition(".")
        row = self.row(entry)
        ids = [each.words for n, each in enumerate(row.cited, 1) if each.words and (not place or str(n) == place)]
        if dot and place and not ids:
            raise Refused(f"Entry {label_of(row)} holds no words numbered {clipped(place)}, or they have been erased.")
        return row, ids

    def source(self, label: str) -> str:
        """Give a post, or some words in one of the table's own lines, as typed."""
        row, ids = self.passages(label)
        return words.find(self._db, self._table, ids[:1])[ids[0]].text if ids else row.body

    def newest_post(self) -> FeedRow:
        """Give the seat's own newest post."""
        recent = [row for row in self.noted(self._tail) if row.author == self._seat and row.byline and row.body]
        found = recent or self.noted(feeds.newest_posts(self._db, self._table, self._seat))
        if not found:
            raise Refused("You have not posted yet.")
        return found[-1]

    def typed_in_private_by(self, author: int) -> list[FeedRow]:
        """Give another seat's private rows that may hold its words, with their copies. None may be shown."""
        return feeds.privately_typed(self._db, self._table, author)

    def readers(self, entry: Entry) -> set[int]:
        """Give the seats that were told a private entry."""
        return {each.reader for each in self.copies_of(self.row(entry.label))}

    def quoted_in_full(self, quote: Quote) -> str:
        """Give the whole text of which a quote is the start."""
        return self.row(quote.label).body

    def public(self, numbers: Collection[int]) -> dict[int, FeedRow]:
        return self._numbered(PUBLIC, numbers)

    def noted(self, with_copies: Iterable[FeedRow]) -> list[FeedRow]:
        """Remember every reader's rows of some entries, and give this seat's, oldest first."""
        own = []
        for _, same in groupby(feeds.in_order(with_copies), lambda row: (row.origin, row.part)):
            for row in (copies := list(same)):
                if row.reader in (PUBLIC, self._seat):
                    self._found[row.reader, row.number] = row, copies
                    own.append(row)
        return own

    def _numbered(self, reader: int, numbers: Collection[int]) -> dict[int, FeedRow]:
        """Find a reader's rows by number. Only those that are older than the tail need a query, and each only once."""
        if any((reader, each) not in self._found for each in numbers):
            self.noted(self._tail)
        missing = [each for each in numbers if (reader, each) not in self._found]
        self.noted(feeds.numbered(self._db, self._table, reader, missing))
        return {each: self._found[reader, each][0] for each in numbers if (reader, each) in self._found}

    def copies_of(self, row: FeedRow) -> list[FeedRow]:
        """Give every reader's row of an entry that `row` or `noted` has given."""
        return self._found[row.reader, row.number][1]

    def search(self, text: str, most: int = 50) -> list[Entry]:
        """Give the newest entries that hold every word, newest first, whatever their case and accents."""
        return self.placed(feeds.holding(self._db, self._table, self._seat, most, search_words(text)))

    def placed(self, rows: Sequence[FeedRow]) -> list[Entry]:
        """Turn rows into entries, by working out each one's `seq` in this seat's feed."""
        public = [row.number for row in rows if row.reader != self._seat]
        self._db.expect(partial(self._quotes, rows))
        later = feeds.public_before(self._db, self._table, self._seat, min(public), self._own) if public else []

        def place(row: FeedRow) -> int:
            own_after = len(later) - bisect_left(later, row.number)
            return row.seq if row.reader == self._seat else row.number + self._own - own_after

        return self._entries(rows, list(map(place, rows)))

    def _quotes(self, rows: Sequence[FeedRow]) -> dict[int | None, Quote]:
        if not (quoted := {row.quote for row in rows if row.quote}):
            return {}
        return {
            number: Quote(
                label_of(row), row.byline, clipped(as_plain_text(row.body), _QUOTED_LENGTH) or ERASED, row.struck
            )
            for number, row in self.public(quoted).items()
        }

    def _entries(self, rows: Sequence[FeedRow], seqs: Sequence[int]) -> list[Entry]:
        quotes = self._quotes(rows)
        return [
            Entry(
                seq, label_of(row), row.kind, row.byline, _body(row), row.at, row.author,
                self.scenes[row.scene].name if row.scene else "", quotes.get(row.quote), row.struck, row.edited,
                passages_of(row) if row.citations and not row.byline else (),
                bool(row.scene) and not self.scenes[row.scene].ended,
                face=self._face(row), thread=OPEN_TABLE if row.reader == PUBLIC else self.key_of(row.scene or WHISPERS),
                reminds=row.reminds,
            )
            for seq, row in zip(seqs, rows, strict=False)
        ]  # fmt: skip

    def _face(self, row: FeedRow) -> Face:
        if not row.byline:
            return faces.NARRATOR
        if self.known is None:
            self.known = self._now.context(self._now.setup.seats.get(self._seat, ONLOOKER))
        if row.kind != "story":
            return faces.of_seat(self.known, row.author)
        return faces.of_story_post(self.known, self._now.speakers, row.byline, row.author, row.origin)


def search_words(text: str) -> list[str]:
    words = fold_text(text.replace("\0", " ")).split()
    if not 0 < len(words) <= _SEARCH_WORDS or max(map(len, words)) > limits.NAME:
        raise Refused(f"Search for 1 to {_SEARCH_WORDS} words of up to {limits.NAME} letters.")
    return words


def label_of(row: FeedRow) -> str:
    return str(row.number) if row.reader == PUBLIC else f"p{row.number}"


def _body(row: FeedRow) -> str:
    """A page's card loses its title when a reader loses the page, though the page itself may be intact."""
    if row.kind == "page" and not passages_of(row):
        return row.body.replace(f"shares a page: “{ERASED}”", "shared a page, which has been taken back")
    return row.body


def passages_of(row: FeedRow) -> tuple[Passage, ...]:
    cited = enumerate(row.cited, 1)
    return tuple(Passage(f"{label_of(row)}.{n}", row.body[c.start : c.end], c.author) for n, c in cited if c.words)
