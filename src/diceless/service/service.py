"""The synchronous service. A command is decided, saved, and only then answered. Any thread may call it."""

import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from diceless.kit.errors import NotFound, Refused, Unavailable, Unreadable
from diceless.kit.events import EVERYONE, GM, Message
from diceless.kit.game import CharacterFile, Game
from diceless.kit.people import PUBLIC, Role, Seat
from diceless.kit.text.names import clipped, find, fold
from diceless.service.adventures.adventure import read_adventure
from diceless.service.adventures.samples import read_sample
from diceless.service.adventures.unpacking import Unpacker
from diceless.service.cache.cached_table import CachedTable, seat_at
from diceless.service.cache.sign_ins import SignIns
from diceless.service.cache.tables import TableCache
from diceless.service.housekeeping import Housekeeper
from diceless.service.images.library import Images
from diceless.service.notebook.files.archive import Archive
from diceless.service.read.view_as import ViewAs
from diceless.service.read.views import View
from diceless.service.results import Request, Result
from diceless.service.slow_replies import finish_slow_reply
from diceless.service.write import scheduler
from diceless.service.write.creation import (
    open_sample,
    open_table,
    pack_event,
    samples_gm,
    save_new,
    seat_someone,
    table_name,
)
from diceless.service.write.due_actions import stage_due
from diceless.service.write.idempotency import stored_key
from diceless.service.write.pending import PendingWrite
from diceless.service.write.writer import Writer
from diceless.store import installation
from diceless.store.database import Collision, Database
from diceless.store.games import answers, pruning, tables
from diceless.store.games.tables import TableInfo
from diceless.table.commands.characters import create_from
from diceless.table.commands.seats import seat_named
from diceless.table.setup_events import Archived
from diceless.table.table import Table

_BATCH = 200  # The most commands of `submit_all` that share one transaction.


def _flip() -> bool:
    return bool(secrets.randbits(1))


def _taken(name: str) -> Refused:
    return Refused(f"There is already a table called {name}. Choose another name.")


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
        self.games, self.load_game = games, load
        self.clock = clock
        self.sign_ins = SignIns(self.db)
        self.cache = TableCache(self.db, load, self.sign_ins)
        self.writer = Writer(self.db, self.cache, self.sign_ins, clock, coin)
        self.housekeeper = Housekeeper(self.db, clock)
        self.images = Images(self.db, self.cache, clock)

    def close(self) -> None:
        self.images.close()
        self.housekeeper.close()
        self.db.close()

    def try_saving(self) -> None:
        """Make a test write, for the health check. It raises if nothing can be saved."""
        installation.probe(self.db)

    def game(self, name: str) -> Game[Any]:
        return self.load_game(find(name, self.games, "game"))

    # Tables and seats

    def tables(self) -> list[TableInfo]:
        return tables.every(self.db)

    def listing(self, table: str) -> TableInfo:
        return self.cached(table).listing

    def table_id(self, table: str) -> int:
        """Give a table's id, from memory if it is there."""
        return self.cache.get(table).listing.id

    def create(
        self,
        name: str,
        game: str,
        gm: str = "gm",
        pack: str | None = None,
        rules: Mapping[str, str] | None = None,
        sample: bool = False,
    ) -> TableInfo:
        """Open a new table, whole or not at all. The GM's is seat 1; `pack` is TOML text."""
        chosen = self.game(game)
        if not sample:
            return self._save(self._open(name, chosen, gm, pack, rules or {}))
        adventure = read_sample(chosen)
        pack, rules = adventure.pack if pack is None else pack, {**adventure.contents.rules, **(rules or {})}
        pending = self._open(name, chosen, samples_gm(adventure, gm), pack, rules, sample)
        open_sample(pending, adventure, self.images.prepare)
        return self._save(pending)

    def start_adventure(self, name: str, files: Archive, gm: str = "gm", game: str | None = None) -> TableInfo:
        """Open a new table from an adventure, whole or not at all. With `game`, it must be an adventure for that."""
        if tables.named(self.db, table_name(name)):  # Before its pictures are decoded, which is slow.
            raise _taken(name)
        adventure = read_adventure(files)
        meant = adventure.contents.game
        if fold(meant) not in self.games:
            raise Unreadable(f"That adventure is for “{clipped(meant)}”, a game that is not installed here.")
        chosen = self.load_game(fold(meant))
        if game is not None and (asked := self.game(game)).name != chosen.name:
            raise Unreadable(f"That adventure is for {chosen.title}, not {asked.title}. Leave the game out.")
        pending = self._open(name, chosen, gm, adventure.pack, adventure.contents.rules)
        Unpacker(pending, adventure, self.images.prepare, trusted=False).unpack()
        return self._save(pending)

    def _open(
        self, name: str, game: Game[Any], gm: str, pack: str | None, rules: Mapping[str, str], sample: bool = False
    ) -> PendingWrite:
        pending = self.writer.begin(CachedTable(self.db, TableInfo(0, table_name(name), game.name), Table.new(game)))
        open_table(pending, gm, pack_event(game, pack), rules, sample)
        return pending

    def _save(self, pending: PendingWrite) -> TableInfo:
        try:
            listing = save_new(self.db, pending)
        except Collision:
            raise _taken(pending.cached.listing.name) from None
        self.cache.forget(listing.name)
        return listing

    def delete(self, table: str) -> None:
        """Delete a table for good, also a damaged one."""
        if (listing := tables.named(self.db, table)) is None:
            raise NotFound(f"There is no table called “{clipped(table)}”.")
        tables.delete(self.db, listing.id)
        self.cache.forget(table)
        pruning.purge_now(self.db)

    def archive(self, table: str, archived: bool = True) -> None:
        """Make a table read-only, or bring it back."""
        news = "The host has archived this table." if archived else "The host has brought this table back into play."

        def change(pending: PendingWrite) -> None:
            if pending.table.setup.archived != archived:
                pending.act(PUBLIC, "archive", lambda _: iter([Archived(archived), Message(EVERYONE, news)]))

        self.writer.change(table, change)

    def tell_gm(self, table: str, text: str) -> None:
        """Whisper to the GM from the table itself, so that they get a notice."""
        self.writer.change(
            table, lambda pending: pending.act(PUBLIC, "tell", lambda _: iter([Message(GM, text, "whisper")]))
        )

    def pack_name(self, table: str) -> str:
        """Say which pack a table plays with; "" if its game has none."""
        found = self.cached(table, fresh=False).table
        return found.game.pack_name(found.undoable.state)

    def join(self, table: str, name: str, role: Role = "player") -> Seat:
        """Give someone a new seat. A name that is taken is refused."""
        return self.writer.change(table, lambda pending: seat_someone(pending, name, role))

    def seat(self, table: str, name: str, join: bool = False) -> Seat:
        """Find a seat by its whole name, or "gm". With `join`, a new name is seated as a player."""

        def look(pending: PendingWrite) -> Seat:
            ctx = pending.table.context(pending.table.gm)
            if seat := seat_named(ctx, name):
                return seat
            if join:
                return seat_someone(pending, name, "player")
            names = [each.name for each in ctx.present()]
            raise NotFound(f"There is no seat “{clipped(name)}” at this table. Its seats are: {', '.join(names)}.")

        return self.writer.change(table, look)

    def add_character(self, table: str, seat: int, file: CharacterFile) -> Result:
        """Create a character from a file, through the creation rules."""

        def create(pending: PendingWrite) -> Result:
            return pending.act(
                seat_at(pending.table, seat).id, "create", lambda _: create_from(pending.table, file, seat)
            )

        return self.writer.change(table, create)

    # Viewing

    def view(self, table: str, seat: int, fresh: bool = True) -> View:
        """Give what a seat sees; seat 0 is the public. With `fresh`, first load what other processes have written."""
        return self.view_of(self.cached(table, fresh), seat)

    def view_of(self, cached: CachedTable, seat: int) -> View:
        return View(cached, seat, self.clock, lambda: self.view_of(self.cache.with_more_history(cached), seat))

    def view_as(self, table: str, gm: int, seat: int) -> ViewAs:
        return ViewAs(self.cached(table), gm, seat, self.clock)

    def cached(self, table: str, fresh: bool = True) -> CachedTable:
        """Give the cached table. It holds every secret, so only the service's own modules may use it."""
        return self.cache.fresh(table) if fresh else self.cache.get(table)

    def sweep(self) -> None:
        """Evict idle tables from memory, and do a little housekeeping."""
        self.cache.sweep()
        self.housekeeper.tidy()

    # Commands

    def submit(self, request: Request) -> Result:
        """Carry out a command, and the automatic moves that it sets off. A refusal is a result that is not `ok`."""
        return next(self.submit_all([request]))

    def has_arrived(self, table: str, seat: int, key: str) -> bool:
        """Has the seat's command with this idempotency key been carried out?"""
        first = answers.find(self.db, self.table_id(table), stored_key(seat, key))
        return first is not None and first.origin is not None

    def submit_all(self, requests: Iterable[Request]) -> Iterator[Result]:
        """Like `submit`, for many commands in order. They share transactions, and each result is yielded once it is
        saved.
        """
        for _, together in groupby(requests, lambda request: fold(request.table)):
            waiting: list[Request] = []
            while waiting := waiting + list(islice(together, _BATCH - len(waiting))):
                results = self.writer.save(waiting)
                last, waiting = waiting[len(results) - 1], waiting[len(results) :]
                with suppress(Unavailable):  # The commands are saved, and the automatic moves will be tried again.
                    for unasked in self.advance(last.table):
                        results[-1].add_automatic(unasked, last.seat)
                yield from map(finish_slow_reply, results)

    # Automatic moves and deadlines

    def is_due(self, table: str) -> bool:
        due = scheduler.due(self.cached(table, fresh=False).table)
        return due is not None and due <= self.clock()

    def advance(self, table: str) -> Iterator[Result]:
        """Make the automatic moves and act on the deadlines that are due. Each acts once, however many processes try.

        The thinking is done before the write begins, so the table's other commands are not held up.
        """
        while self.is_due(table):
            seen = self.cached(table, fresh=False).table
            think = scheduler.automatic(seen)
            action = think() if think else None
            results = self.writer.change(table, partial(stage_due, seen=seen, action=action, now=self.clock()))
            yield from results
            if not results and self.cached(table, fresh=False).table is seen:
                return

    def due_tables(self) -> list[str]:
        return tables.due(self.db, self.clock())
