"""Commands that have been decided at one table, and not yet saved. Nothing outside sees them until they are."""

from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from diceless.kit.commands import verb_of
from diceless.kit.decisions import Later
from diceless.kit.errors import Refused
from diceless.kit.people import PUBLIC
from diceless.service import unprompted
from diceless.service.adventure import offered
from diceless.service.catalogue import desk_for, grammar_of
from diceless.service.desk import DeskCommand
from diceless.service.formats import dump, dump_snapshot
from diceless.service.plain_text import worded
from diceless.service.results import Request, Result, refusal
from diceless.service.shelf import OpenTable, seat_at
from diceless.service.unprompted import Deed
from diceless.store import log
from diceless.store.feeds import FeedRow
from diceless.store.log import Changes
from diceless.table import clocks
from diceless.table.history import Undone
from diceless.table.ruling import Ruling, Told
from diceless.table.seating import Pause

SNAPSHOT_EVERY = 200
_STALE = "The table has moved on since that was offered, so nothing was done. Look at what is awaited now."


class Unsaved(Exception):
    """This command must wait until those before it are saved."""


class Draft:
    def __init__(self, opened: OpenTable, now: float, coin: Callable[[], bool]) -> None:
        self.opened = opened
        self.table = opened.table
        self.changes = Changes(opened.listing.id)
        self._now, self._coin = now, coin
        self._counts: dict[int, int] = {}

    def ruling(self) -> Ruling:
        return Ruling(self.table, self._now, self._coin)

    def submit(self, request: Request, careful: bool) -> Result:
        """Decide a request. Only when `careful` is its key looked up first; otherwise a repeat collides on saving."""
        seat, key = request.seat, request.key
        try:
            seat_at(self.table, seat)
        except Refused as why:
            return refusal(why)
        if key is not None and (first := self._first_answer(seat, key, careful)):
            answered = msgspec.json.decode(first)
            return Result(**answered, said=answered["reply"])
        before = self.table.seq
        try:
            result, afresh = self._decide(request)
        except Refused as why:
            result, afresh = refusal(why), False
        if key is not None and not afresh:
            answer = dump({"ok": result.ok, "reply": result.reply, "data": result.data})
            self.changes.answers[seat, key] = (self.table.seq if self.table.seq > before else None, answer)
        return result

    def _first_answer(self, seat: int, key: str, careful: bool) -> str | None:
        if (seat, key) in self.changes.answers:
            return self.changes.answers[seat, key][1]
        return log.answer(self.opened.db, self.changes.table, seat, key) if careful else None

    def _decide(self, request: Request) -> tuple[Result, bool]:
        """Also say if a repeat is answered afresh: the reply may quote posts that get erased, or is not ready yet."""
        grammar, given = grammar_of(self.table.game), request.command
        command = grammar.parse(given) if isinstance(given, str) else grammar.build(given.verb, given.values)
        ruling = self.ruling()
        if request.prompt and all(
            each.version != request.prompt for each in offered(self.table, ruling.context(request.seat))
        ):
            return replace(refusal(_STALE), stale=True), False
        desk = None
        if isinstance(command, DeskCommand):
            if self.changes.records:
                raise Unsaved
            desk = desk_for(self.opened, request.seat)
        ruling.decide(request.seat, command, desk)
        anonymous = isinstance(command, Pause)
        result = self.stage(ruling, PUBLIC if anonymous else request.seat, verb_of(type(command)))
        return result, command.reads and bool(desk or result.later)

    def act(self, seat: int, verb: str, deed: Deed, automatic: bool = False) -> Result:
        """Stage something that is no typed command."""
        ruling = self.ruling()
        ruling.follow(seat, deed(ruling.context(seat)))
        return self.stage(ruling, seat, verb, automatic)

    def stage(self, ruling: Ruling, seat: int, verb: str, automatic: bool = False) -> Result:
        """Add a ruling to what will be saved, and give its result for that seat."""
        result = Result(True, "")
        if ruling.changes:
            for told in ruling.told:
                if told.tell.quote is not None and not 0 < told.tell.quote <= self._count(PUBLIC):
                    raise Refused(f"There is no public entry {told.tell.quote} to quote. “recap” shows their numbers.")
            undid = any(isinstance(event, Undone) for event in ruling.events)
            ruling.follow(PUBLIC, clocks.wind(self.table, ruling.table, self._now, undid))
            record = ruling.close(seat, verb, automatic)
            self.table = ruling.table
            self.changes.records.append((self.table.seq, self._now, dump(record)))
            self.changes.revisions += ruling.revisions
            self.changes.struck += [seq for event in record.events if isinstance(event, Undone) for seq in event.seqs]
            result.news = [(told.readers, self._tell(told, part)) for part, told in enumerate(ruling.told)]
            result.reply = "\n".join(text for readers, text in result.news if readers is None or seat in readers)
            result.seats = self.table.company.seats
        if isinstance(ruling.reply, Later):
            result.later = ruling.reply
        elif ruling.reply:
            result.add(ruling.reply)
        return result

    def _count(self, reader: int) -> int:
        return self._counts[reader] if reader in self._counts else self.opened.count(reader)

    def _tell(self, told: Told, part: int) -> str:
        tell = told.tell
        author, body = told.author if tell.by else PUBLIC, tell.text.replace("\0", "")  # A pack's text may hold one.
        for reader in (PUBLIC,) if told.readers is None else told.readers:
            number = self._counts[reader] = self._count(reader) + 1
            seq = number if reader == PUBLIC else number + self._count(PUBLIC)
            self.changes.rows.append(
                FeedRow(
                    self.changes.table, reader, seq, number, self.table.seq, part, self._now,
                    author, tell.kind, tell.by, body, told.scene, tell.quote,
                )
            )  # fmt: skip
        return worded(tell.kind, tell.by, body, told.scene)

    def finish(self) -> Changes:
        """Add what follows from the last state alone."""
        before, after = self.opened.table, self.table
        if after is not before:
            if after.seq - self.opened.snapshot_seq >= SNAPSHOT_EVERY and not self.changes.revisions:
                self.changes.snapshot = (after.seq, dump_snapshot(after))
            due = unprompted.due(after)
            if due != unprompted.due(before) or after.company.archived != before.company.archived:
                self.changes.listing = {"due": due, "archived": after.company.archived}
        return self.changes

    def saved(self) -> None:
        """Make the draft the open table's state."""
        opened, changes = self.opened, self.changes
        opened.table = self.table
        if changes.snapshot:  # Older steps can be read back if an undo ever needs them.
            opened.snapshot_seq = self.table.seq
            opened.forget_steps()
        opened.revised = bool(changes.revisions)
        opened.counts |= self._counts
        opened.tail += changes.rows
        if changes.struck or changes.revisions:
            opened.tail.clear()
