"""The synchronous door. A command is decided, saved, and only then answered. It may be called from any thread."""

import secrets
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from diceless.kit.errors import NotFound, Refused, Unavailable, Unreadable
from diceless.kit.events import EVERYONE, GM, Tell
from diceless.kit.game import CharacterFile, Game
from diceless.kit.names import clipped, find
from diceless.kit.people import PUBLIC, Role, Seat
from diceless.service import unprompted
from diceless.service.draft import Draft
from diceless.service.opening import open_table, pack_event, seat_someone, table_name
from diceless.service.results import Request, Result, refusal
from diceless.service.shelf import OpenTable, Shelf, seat_at
from diceless.service.unprompted import Deed
from diceless.service.views import View, ViewAs
from diceless.service.writer import Writer
from diceless.store import installation, log, tables
from diceless.store.database import Collision, Database
from diceless.store.tables import Listing
from diceless.table.casting import create_from
from diceless.table.company import Archived
from diceless.table.seating import seat_named
from diceless.table.table import Table


def _flip() -> bool:
    return bool(secrets.randbits(1))


class Service:
    def __init__(
        self,
        db: str | Path,
        games: Sequence[str],
        load: Callable[[str], Game[Any]],
        clock: Callable[[], float] = time.time,
        coin: Callable[[], bool] = _flip,
    ) -> None:
        self.db = Database(db)
        self.games, self._load = games, load
        self.clock = clock
        self._shelf = Shelf(self.db, self._stored_game)
        self.writer = Writer(self.db, self._shelf, clock, coin)
        self._lock = self.writer.lock

    def close(self) -> None:
        self.db.close()

    def try_saving(self) -> None:
        """Write to the database, or raise why that cannot be done."""
        installation.probe(self.db)

    def game(self, name: str) -> Game[Any]:
        return self._load(find(name, self.games, "game"))

    def _stored_game(self, name: str) -> Game[Any]:
        if name not in self.games:
            raise Unreadable(f"That table plays {name}, which this version of Diceless lacks. Upgrade Diceless.")
        return self._load(name)

    # Tables and seats

    def tables(self) -> list[Listing]:
        return tables.every(self.db)

    def listing(self, table: str) -> Listing:
        return self.opened(table).listing

    def create(
        self,
        name: str,
        game: str,
        gm: str = "gm",
        pack: str | None = None,
        rules: Mapping[str, str] | None = None,
        sample: bool = False,
    ) -> Listing:
        """Open a new table, whole or not at all. The GM's is seat 1; `pack` is TOML text."""
        name, chosen = table_name(name), self.game(game)
        packed = pack_event(chosen, pack)  # A large pack is slow to read, so no lock is held yet.
        try:
            with self._lock, self.db.writing() as connection:
                opened = OpenTable(self.db, tables.add(connection, name, chosen.name), chosen)
                draft = Draft(opened, self.clock(), self.writer.coin)
                open_table(draft, gm, packed, rules or {}, sample)
                log.write(connection, [draft.finish()])
                self._shelf.forget(name)
        except Collision:
            raise Refused(f"There is already a table called {name}. Choose another name.") from None
        return opened.listing

    def delete(self, table: str) -> None:
        """Delete a table for good, also a damaged one."""
        with self._lock:
            if (listing := tables.named(self.db, table)) is None:
                raise NotFound(f"There is no table called “{clipped(table)}”.")
            tables.delete(self.db, listing.id)
            self._shelf.forget(table)
        self.writer.on_saved([listing.name])

    def archive(self, table: str, archived: bool = True) -> None:
        """Make a table read-only, or bring it back."""
        news = "The host has archived this table." if archived else "The host has brought this table back into play."

        def change(draft: Draft) -> None:
            if draft.table.company.archived != archived:
                draft.act(PUBLIC, "archive", lambda _: iter([Archived(archived), Tell(EVERYONE, news)]))

        self.writer.change(table, change)

    def tell_gm(self, table: str, text: str) -> None:
        """Whisper to the GM from the table itself, so that they get a notice."""
        self.writer.change(table, lambda draft: draft.act(PUBLIC, "tell", lambda _: iter([Tell(GM, text, "whisper")])))

    def pack_name(self, table: str) -> str:
        """Say which pack a table plays with; "" if its game has none."""
        found = self.opened(table, fresh=False).table
        return found.game.pack_name(found.play.state)

    def join(self, table: str, name: str, role: Role = "player") -> Seat:
        """Give someone a new seat. A name that is taken is refused."""
        return self.writer.change(table, lambda draft: seat_someone(draft, name, role))

    def seat(self, table: str, name: str, join: bool = False) -> Seat:
        """Find a seat by its whole name, or "gm". With `join`, a new name is seated as a player."""

        def look(draft: Draft) -> Seat:
            if seat := seat_named(draft.table.context(draft.table.gm), name):
                return seat
            if join:
                return seat_someone(draft, name, "player")
            names = [each.name for each in draft.table.context(draft.table.gm).present()]
            raise NotFound(f"There is no seat “{clipped(name)}” at this table. Its seats are: {', '.join(names)}.")

        return self.writer.change(table, look)

    def add_character(self, table: str, seat: int, file: CharacterFile) -> Result:
        """Create a character from a file, through the creation rules."""

        def create(draft: Draft) -> Result:
            return draft.act(seat_at(draft.table, seat).id, "create", lambda _: create_from(draft.table, file, seat))

        return self.writer.change(table, create)

    # Viewing

    def view(self, table: str, seat: int, fresh: bool = True) -> View:
        """Give what a seat sees; seat 0 is the public. Without `fresh`, as this process last saw it."""
        with self._lock:
            return View(self.opened(table, fresh), seat, lambda: self._view_further(table, seat))

    def _view_further(self, table: str, seat: int) -> View:
        with self._lock:
            self.opened(table).remember_more()
            return self.view(table, seat)

    def view_as(self, table: str, gm: int, seat: int) -> ViewAs:
        with self._lock:
            return ViewAs(self._shelf.fresh(table), gm, seat)

    def opened(self, table: str, fresh: bool = True) -> OpenTable:
        """For the service's own modules: the table with all its secrets."""
        with self._lock:
            return self._shelf.fresh(table) if fresh else self._shelf.get(table)

    def sweep(self) -> None:
        """Let idle tables leave memory, and erased text the disk."""
        with self._lock:
            self._shelf.sweep()
            if self.db.unscrubbed:
                self.db.scrub()

    # Commands

    def submit(self, request: Request) -> Result:
        """Carry out a command, and whatever then happens by itself. A refusal is a result that is not `ok`."""
        return next(self.submit_all([request]))

    def submit_all(self, requests: Iterable[Request]) -> Iterator[Result]:
        """The same for many, in order. They share transactions, and each result is yielded once it is saved."""
        given = list(requests)
        waiting = deque(given)
        while waiting:
            results = self.writer.save(waiting, until_due=True)
            last = given[-len(waiting) - 1]
            with suppress(Unavailable):  # These commands are saved all the same, and what is due stays due.
                for unasked in self.advance(last.table):
                    results[-1].follow_with(unasked, last.seat)
            yield from map(finished, results)

    # What happens by itself

    def is_due(self, table: str) -> bool:
        due = unprompted.due(self.opened(table, fresh=False).table)
        return due is not None and due <= self.clock()

    def advance(self, table: str) -> Iterator[Result]:
        """Make the automatic moves and serve the clocks. Each acts once, however many processes try.

        The thinking is done without the lock, so other threads are not held up.
        """
        while self.is_due(table):
            seen = self.opened(table, fresh=False).table
            think = unprompted.automatic(seen)
            deed = think() if think else None
            result = self.writer.change(table, lambda draft: _unasked(draft, seen, deed, self.clock()))  # noqa: B023
            if result:
                yield result
            elif self.opened(table, fresh=False).table is seen:
                return

    def due_tables(self) -> list[str]:
        return tables.due(self.db, self.clock())


def _unasked(draft: Draft, seen: Table, deed: Deed | None, now: float) -> Result | None:
    table = draft.table
    if deed:
        unchanged = table.play == seen.play and unprompted.automatic(table)
        return draft.act(table.gm.id, "automatic", deed, automatic=True) if unchanged else None
    for timed, automatic in unprompted.on_the_clock(table, now):
        try:
            return draft.act(table.gm.id, "clock", timed, automatic)
        except Refused:
            continue
    return None


def finished(result: Result) -> Result:
    """Do the slow work that a reply still needs, within its time."""
    if later := result.later:
        end = time.monotonic() + later.seconds
        try:
            result.add(later.work(lambda: time.monotonic() > end))
        except Refused as why:
            return refusal(why)
        result.later = None
    return result
