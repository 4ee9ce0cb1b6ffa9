"""`PendingWrite`: the commands that have been decided at one table, and that nobody sees until they are saved."""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from diceless.kit.commands import verb_of
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, SlowReply
from diceless.kit.errors import Refused
from diceless.kit.events import OPEN_TABLE, Event, PostStruck
from diceless.kit.people import PUBLIC
from diceless.service.cache.cached_table import CachedTable, seat_at, without_history
from diceless.service.cache.rewording import reworded
from diceless.service.cache.serialization import dump, dump_snapshot, words_in
from diceless.service.commands.base import ServiceCommand, ServiceState, decide
from diceless.service.commands.catalogue import grammar_of, service_state
from diceless.service.commands.standing_orders import tell_inherited, tell_stopped
from diceless.service.commands.undo import needs_older_history
from diceless.service.images.uses import Sight, Uses
from diceless.service.read.feed import Feed
from diceless.service.read.prompts import is_stale
from diceless.service.results import Request, Result, message_text, read_command, refusal
from diceless.service.write import audiences, idempotency, scheduler
from diceless.store.games import answers, feeds
from diceless.store.games.answers import Answer
from diceless.store.games.feeds import FeedRow, Numbering
from diceless.store.games.log import Changes
from diceless.store.games.words import Finder, WordsRow
from diceless.store.images.changes import ImageChanges
from diceless.store.images.files import StoredImage
from diceless.store.read_ahead import reading_ahead
from diceless.table import clocks
from diceless.table.commands.seats import Pause
from diceless.table.deciding import AddressedMessage, Decider
from diceless.table.history import Undone, steps
from diceless.table.setup_events import Removed
from diceless.table.table import Table

SNAPSHOT_EVERY = 200
_STALE = "The table has moved on since that was offered, so nothing was done. Look at what is awaited now."

SystemAction = Callable[[Context], Decision]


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


class PendingWrite:
    def __init__(self, cached: CachedTable, now: float, coin: Callable[[], bool], sign_out_mark: str) -> None:
        self.cached = cached
        self.table = cached.table
        self.sign_out_mark = sign_out_mark
        """The mark that was known before its requests' `check` ran: see `SignIns`."""
        self.changes = Changes(cached.listing.id, cached.table.seq)
        self.results: list[Result] = []
        """One for each request that has been submitted."""
        self._now, self._coin = now, coin
        self._places_of = Finder(cached.db, cached.listing.id)
        self._feeds: dict[int, Feed] = {}
        """Those that commands have read, which remember their rows."""
        self._numbering = Numbering(cached.counts)
        self._quoted: list[FeedRow] = []
        self._due: tuple[int, float | None] | None = None

    @property
    def is_empty(self) -> bool:
        return not (self.changes.records or self.changes.answers)

    @property
    def due(self) -> float | None:
        """Give the time of the table's next automatic action."""
        if self._due is None or self._due[0] != self.table.seq:
            self._due = self.table.seq, scheduler.due(self.table)
        return self._due[1]

    @property
    def is_due(self) -> bool:
        return self.due is not None and self.due <= self._now

    def decider(self) -> Decider:
        return Decider(self.table, self._now, self._coin)

    def submit(self, request: Request, look_up_keys: bool) -> Deferral | None:
        """Decide a request, and add its changes and its result; or say why it must wait.

        Without `look_up_keys`, a repeated idempotency key is found only when saving collides with its stored answer.
        """
        if request.check:
            request.check()
        outcome = self._answer(request, look_up_keys)
        if isinstance(outcome, Deferral):
            return outcome
        self.results.append(outcome)
        return None

    def _answer(self, request: Request, look_up_keys: bool) -> Result | Deferral:
        if self.changes.rewordings:  # The state still holds those words as they were.
            return Deferral.SAVE_FIRST
        try:
            seat_at(self.table, request.seat)
        except Refused as why:
            return refusal(why, self.table.game.gm_title)
        key = None if request.key is None else idempotency.stored_key(request.seat, request.key)
        first = self._first_answer(key, look_up_keys) if key else None
        if first and (answer := idempotency.again(request, first)):
            return answer
        before = self.table.seq
        try:
            with reading_ahead():
                decided = self._decide(request)
        except Refused as why:
            decided = _Decided(refusal(why, self.table.game.gm_title), request.seat)
        if isinstance(decided, Deferral):
            return decided
        if key and not first:
            origin = self.table.seq if self.table.seq > before else None
            self.changes.answers[key] = idempotency.to_store(
                request, decided.seat, origin, None if decided.afresh else decided.result, self._now
            )
        return decided.result

    def _first_answer(self, key: str, look_up_keys: bool) -> Answer | None:
        return self.changes.answers.get(key) or (
            answers.find(self.cached.db, self.changes.table, key) if look_up_keys else None
        )

    def _decide(self, request: Request) -> _Decided | Deferral:
        command, seat = read_command(grammar_of(self.table.game), request.command), request.seat
        decider, reads_feed = self.decider(), isinstance(command, ServiceCommand)
        ctx = decider.context(seat)
        short_of_history = needs_older_history(self.table, ctx, command)
        if self.changes.records and (reads_feed or short_of_history):
            return Deferral.SAVE_FIRST
        if short_of_history:
            return Deferral.LOAD_HISTORY
        if is_stale(request.prompt, self.table, ctx):
            return _Decided(Result(False, _STALE, said=_STALE, stale=True), seat)
        sight = Sight(self.cached.db, self.changes.table, self.table) if reads_feed else None
        if sight:
            sight.expect(seat, command)
        decide(decider, seat, command, partial(self._service_state, seat))
        if self.changes.records and decider.touches_images:  # Who may see a picture is read from the database.
            return Deferral.SAVE_FIRST
        now = audiences.of_decision(decider, seat, words_only=True) if request.readers else None
        if now and now.key != request.readers:
            now = audiences.with_sheet_readers(now, self.table, decider, seat)
            why = f"This would now be read by {now.text}, so it was not sent. Your words are kept."
            return _Decided(Result(False, why, said=why, held=now), seat)
        recorded = PUBLIC if isinstance(command, Pause) else seat
        first = self._numbering.next_seq(seat)
        result = self.stage(decider, recorded, verb_of(type(command)), sight=sight)
        result.places = range(first, self._numbering.next_seq(seat))
        return _Decided(result, recorded, command.reads and (reads_feed or bool(result.later)))

    def _service_state(self, seat: int) -> ServiceState:
        state = service_state(self.cached, seat, self._places_of)
        self._feeds[seat] = state.feed
        return state

    def act(self, seat: int, verb: str, action: SystemAction, automatic: bool = False) -> Result:
        """Add a change that is no typed command, such as a join or an automatic move."""
        decider = self.decider()
        decider.follow(seat, action(decider.context(seat)))
        return self.stage(decider, seat, verb, automatic)

    def add_image(self, image: StoredImage) -> None:
        """Store a picture with these changes, whose texts may then show it. The caller checks the table's total."""
        self.changes.images = self.changes.images or ImageChanges()
        self.changes.images.added.append(image)

    def stage(
        self, decider: Decider, seat: int, verb: str, automatic: bool = False, sight: Sight | None = None
    ) -> Result:
        """Add a decided command to what will be saved, and give its result for that seat."""
        result = Result(True, "")
        if decider.changes:
            for quote in {told.message.quote for told in decider.told if told.message.quote is not None}:
                if not 0 < quote <= self._numbering.count(PUBLIC):
                    raise Refused(f"There is no public entry {quote} to quote.", typed="“recap” shows their numbers.")
                self._quoted += (self._feeds.get(seat) or Feed(self.cached, PUBLIC)).public({quote}).values()
            decider.keep_private(seat)
            decider.follow(PUBLIC, tell_stopped(self.table, decider.table, grammar_of(self.table.game)))
            decider.follow(PUBLIC, tell_inherited(self.table, decider.table))
            given_back = any(event.gives_back for event in decider.events)
            decider.follow(PUBLIC, clocks.update(self.table, decider.table, self._now, given_back))
            record = decider.close(seat, verb, automatic)
            before, self.table = self.table, decider.table
            self.changes.records.append((self.table.seq, self._now, stored := dump(record)))
            self._keep_words(decider, stored)
            self.changes.places |= {c.words.id: c for c in self._places_of([each.id for each in decider.rewordings])}
            if decider.touches_images:
                Uses(sight or Sight(self.cached.db, self.changes.table, before), self.changes).record(decider, seat)
            self.changes.rewordings += decider.rewordings
            self.changes.removes |= any(isinstance(event, Removed) and event.seat != seat for event in record.events)
            self.changes.revisions += decider.revisions
            self.changes.pages += decider.pages
            self._strike(record.events, before)
            result.news = [(told.readers, self._add_message(told, part)) for part, told in enumerate(decider.told)]
            result.reply = "\n".join(text for readers, text in result.news if readers is None or seat in readers)
            result.seats = self.table.setup.seats
        if isinstance(decider.reply, SlowReply):
            result.later, result.gm_title = decider.reply, self.table.game.gm_title
        elif decider.reply:
            result.add(decider.reply)
        return result

    def _strike(self, events: Iterable[Event[Any]], before: Table) -> None:
        """Strike out the entries that these events take back, and restore the posts that an undone one had struck."""
        for event in events:
            if isinstance(event, PostStruck):
                self.changes.struck_posts[event.record, event.whole] = True
            elif isinstance(event, Undone):
                self.changes.struck += event.seqs
                undone = (each for step in steps(before.past) if step.seq in event.seqs for each in step.record.events)
                for each in undone:
                    if isinstance(each, PostStruck):
                        self.changes.struck_posts[each.record, each.whole] = False

    def _keep_words(self, decider: Decider, record: str) -> None:
        """Save the new `Words` that the record or a message refers to. Any others could never be erased."""
        if decider.kept:
            held = words_in(record) | {cited.words for told in decider.told for cited in told.citations}
            kept = ((each.words, each.copied_from) for id, each in decider.kept.items() if id in held)
            self.changes.words += (WordsRow(words.id, words.author, words.text, order) for words, order in kept)

    def _add_message(self, told: AddressedMessage, part: int) -> str:
        message = told.message
        author = told.author if message.by else PUBLIC
        scene, cited = message.to.scene or OPEN_TABLE, feeds.stored(told.citations)
        for place in self._numbering.add(told.readers):
            self.changes.rows.append(
                FeedRow(
                    self.changes.table, *place, self.table.seq, part, self._now,
                    author, message.kind, message.by, message.text, scene, message.quote,
                    citations=cited, reminds=message.reminds,
                )
            )  # fmt: skip
        where = self.table.setup.scenes[scene].name if scene else ""
        return message_text(message.kind, message.by, message.text, where)

    def finish(self) -> Changes:
        """Give the changes to save, adding a snapshot if one is due, and the time of the next automatic action."""
        before, after = self.cached.table, self.table
        if after is not before:
            if after.seq - self.cached.snapshot_seq >= SNAPSHOT_EVERY:
                self.changes.snapshot = (after.seq, dump_snapshot(after))
            if self.due != scheduler.due(before) or after.setup.archived != before.setup.archived:
                self.changes.listing = {"due": self.due, "archived": after.setup.archived}
        return self.changes

    def saved(self) -> CachedTable:
        """Give the table as it is once the changes are on disk."""
        cached, changes, table = self.cached, self.changes, self.table
        if changes.snapshot:  # Older steps can be read back if an undo ever needs them.
            cached = replace(cached, snapshot_seq=table.seq, snapshot_size=len(changes.snapshot[1]))
            table = without_history(table)
        if changes.rewordings:
            table = reworded(table, changes.rewordings)
        if changes.struck or changes.struck_posts or changes.revisions or changes.rewordings:
            return cached.followed_by(table, changes.rows, (row for row in changes.rows if row.origin == table.seq))
        return replace(cached.followed_by(table, changes.rows, (*cached.tail, *changes.rows)), quoted=self._quoted)
