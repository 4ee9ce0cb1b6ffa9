"""Commands that have been decided at one table, and not yet saved. Nothing outside sees them until they are."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from diceless.kit.commands import verb_of
from diceless.kit.decisions import Later
from diceless.kit.errors import Refused
from diceless.kit.people import PUBLIC
from diceless.service import readers, repeats, unprompted
from diceless.service.adventure import offered
from diceless.service.catalogue import desk_for, grammar_of
from diceless.service.desk import DeskCommand, decide
from diceless.service.formats import dump, dump_snapshot, words_in
from diceless.service.plain_text import worded
from diceless.service.results import Request, Result, refusal
from diceless.service.shelf import OpenTable, seat_at
from diceless.service.unprompted import Deed
from diceless.store import answers, feeds
from diceless.store.answers import Answer
from diceless.store.feeds import FeedRow, Numbering
from diceless.store.log import Changes
from diceless.store.words import WordsRow
from diceless.table import clocks
from diceless.table.company import Removed
from diceless.table.history import Undone
from diceless.table.ruling import Ruling, Told
from diceless.table.seating import Pause
from diceless.table.undo import needs_older_history

SNAPSHOT_EVERY = 200
_STALE = "The table has moved on since that was offered, so nothing was done. Look at what is awaited now."


class Deferral(Enum):
    """Why a request cannot be decided yet. Nothing of it has been staged."""

    SAVE_FIRST = auto()
    """The commands before it must be saved."""
    LOAD_HISTORY = auto()
    """It is an undo that reaches back past the history in memory."""


class _Decided(NamedTuple):
    result: Result
    seat: int
    """Whose command it is recorded as."""
    afresh: bool = False
    """A repeat is answered afresh: the reply may quote posts that get erased, or is not ready yet."""


class Draft:
    def __init__(self, opened: OpenTable, now: float, coin: Callable[[], bool]) -> None:
        self.opened = opened
        self.table = opened.table
        self.changes = Changes(opened.listing.id)
        self._now, self._coin = now, coin
        self._numbering = Numbering(opened.count)

    def ruling(self) -> Ruling:
        return Ruling(self.table, self._now, self._coin)

    def submit(self, request: Request, careful: bool) -> Result | Deferral:
        """Decide a request. Only when `careful` is its key looked up first; otherwise a repeat collides on saving."""
        if self.changes.rewordings:  # The state still holds those words as they were.
            return Deferral.SAVE_FIRST
        try:
            seat_at(self.table, request.seat)
        except Refused as why:
            return refusal(why)
        key = None if request.key is None else repeats.stored_key(request)
        first = self._first_answer(key, careful) if key else None
        if first and (answer := repeats.again(request, first)):
            return answer
        before = self.table.seq
        try:
            decided = self._decide(request)
        except Refused as why:
            decided = _Decided(refusal(why), request.seat)
        if isinstance(decided, Deferral):
            return decided
        if key and not first:
            origin = self.table.seq if self.table.seq > before else None
            self.changes.answers[key] = repeats.to_store(
                request, decided.seat, origin, None if decided.afresh else decided.result
            )
        return decided.result

    def _first_answer(self, key: str, careful: bool) -> Answer | None:
        return self.changes.answers.get(key) or (
            answers.find(self.opened.db, self.changes.table, key) if careful else None
        )

    def _decide(self, request: Request) -> _Decided | Deferral:
        grammar, given, seat = grammar_of(self.table.game), request.command, request.seat
        command = grammar.parse(given) if isinstance(given, str) else grammar.build(given.verb, given.values)
        ruling, reads_feed = self.ruling(), isinstance(command, DeskCommand)
        at = ruling.context(seat)
        if request.prompt and all(each.version != request.prompt for each in offered(self.table, at)):
            return _Decided(replace(refusal(_STALE), stale=True), seat)
        short_of_history = needs_older_history(self.table, at, command)
        if self.changes.records and (reads_feed or short_of_history):
            return Deferral.SAVE_FIRST
        if short_of_history:
            return Deferral.LOAD_HISTORY
        decide(ruling, seat, command, partial(desk_for, self.opened, seat))
        now = readers.of_ruling(ruling, seat, words_only=True) if request.readers else None
        if now and now.key != request.readers:
            why = f"This would now be read by {now.text}, so it was not sent. Your words are kept."
            return _Decided(replace(refusal(why), held=now), seat)
        recorded = PUBLIC if isinstance(command, Pause) else seat
        result = self.stage(ruling, recorded, verb_of(type(command)))
        return _Decided(result, recorded, command.reads and (reads_feed or bool(result.later)))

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
                if told.tell.quote is not None and not 0 < told.tell.quote <= self._numbering.count(PUBLIC):
                    raise Refused(f"There is no public entry {told.tell.quote} to quote. “recap” shows their numbers.")
            ruling.keep_private(seat)
            undid = any(isinstance(event, Undone) for event in ruling.events)
            ruling.follow(PUBLIC, clocks.wind(self.table, ruling.table, self._now, undid))
            record = ruling.close(seat, verb, automatic)
            self.table = ruling.table
            self.changes.records.append((self.table.seq, self._now, stored := dump(record)))
            self._keep_words(ruling, stored)
            self.changes.rewordings += ruling.rewordings
            self.changes.removes |= any(isinstance(event, Removed) and event.seat != seat for event in record.events)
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

    def _keep_words(self, ruling: Ruling, record: str) -> None:
        """Save only the words that something holds, since nobody could ask for others to be erased."""
        if ruling.kept:
            held = words_in(record) | {cited.words for told in ruling.told for cited in told.citations}
            kept = ((each.words, each.copied_from) for id, each in ruling.kept.items() if id in held)
            self.changes.words += (WordsRow(words.id, words.author, words.text, order) for words, order in kept)

    def _tell(self, told: Told, part: int) -> str:
        tell = told.tell
        author, scene, cited = told.author if tell.by else PUBLIC, tell.to.scene or 0, feeds.stored(told.citations)
        for place in self._numbering.add(told.readers):
            self.changes.rows.append(
                FeedRow(
                    self.changes.table, *place, self.table.seq, part, self._now,
                    author, tell.kind, tell.by, tell.text, scene, tell.quote, citations=cited,
                )
            )  # fmt: skip
        return worded(tell.kind, tell.by, tell.text, self.table.company.scenes[scene].name if scene else "")

    def finish(self) -> Changes:
        """Add what follows from the last state alone."""
        before, after = self.opened.table, self.table
        if after is not before:
            if after.seq - self.opened.snapshot_seq >= SNAPSHOT_EVERY:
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
        opened.reworded = bool(changes.rewordings)
        opened.counts |= self._numbering.counts
        opened.tail += changes.rows
        if changes.struck or changes.revisions or changes.rewordings:
            opened.tail.clear()
