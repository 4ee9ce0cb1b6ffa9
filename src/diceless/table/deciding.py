"""Running a command's `decide`, to get the next table, one record for the log, and the messages with their readers."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from diceless.kit.caching import cached_property
from diceless.kit.commands import Command, verb_of
from diceless.kit.conflicts import ConflictEvent
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, FollowUp, MadeReady, PostedLater, Reply, Rewording, SlowReply
from diceless.kit.errors import Refused
from diceless.kit.events import Audience, Event, Message, Revision
from diceless.kit.images import PREFIX
from diceless.kit.pages import PageChange
from diceless.kit.people import ONLOOKER, PUBLIC, Seat
from diceless.kit.text.names import clipped
from diceless.kit.words import PER_RECORD, Citation, Words, citations, without_words
from diceless.table import privacy
from diceless.table.history import SCENE_START, Action, Record, Undone
from diceless.table.setup_events import OrderFollowed, PageChanged, ReadyCharactersSet, Reworded, answered
from diceless.table.table import Table


class TableCommand(Command[Table], frozen=True):
    """A command that every game shares. Its state is the whole `Table`, where a game's gets the game's state."""


class AddressedMessage(Struct, frozen=True):
    message: Message
    """The message, without citation marks."""
    citations: tuple[Citation, ...]
    readers: tuple[int, ...] | None
    """The seats that get it; None if it is public."""
    author: int
    typed: bool
    """Whether it holds words that were typed in this command."""


class NewWords(Struct, frozen=True):
    """Words that were typed in this command."""

    words: Words
    copied_from: int | None
    """The id of the standing order that they came from."""


def may_give(seat: Seat, command: type[Command[Any]]) -> bool:
    return command.role == "anyone" or seat.role in ("gm", command.role)


class Decider:
    """Collects the events, messages and reply of one command. Tables are immutable, so a refusal needs no rollback."""

    def __init__(self, table: Table, now: float, coin: Callable[[], bool]) -> None:
        self.table = table
        self.now = now
        self.events: list[Event[Any]] = []
        self.told: list[AddressedMessage] = []
        self.revisions: list[Revision] = []
        self.kept: dict[int, NewWords] = {}
        self.rewordings: list[Words] = []
        self.pages: list[PageChange] = []
        self.posted_later: PostedLater | None = None
        self.reply: Reply | SlowReply | None = None
        self.for_good = table.seq == 0
        """What it does is part of setting the table up, and so cannot be undone."""
        self._before = table
        self._coin = coin
        self._order: int | None = None

    @property
    def changes(self) -> bool:
        return bool(self.events or self.told or self.revisions)

    @cached_property
    def touches_images(self) -> bool:
        """Might a command show a picture, or stop showing one? Ask once it is decided. It must stay quick."""
        for told in self.told:
            if PREFIX in told.message.text:
                return True
        if self.kept and any(PREFIX in each.words.text for each in self.kept.values()):
            return True
        if self.pages and any(PREFIX in each.text for change in self.pages for each in change.versions):
            return True
        if self.revisions and any(each.pictures or PREFIX in (each.text or "") for each in self.revisions):
            return True
        return bool(self.rewordings)

    @property
    def _undoable(self) -> bool:
        return not self.for_good and not all(event.lasting for event in self.events)

    def context(self, seat: int) -> Context:
        ctx = self.table.context(self.table.setup.seats.get(seat, ONLOOKER), self.now, self._coin, self._keep)
        return replace(ctx, for_order=True) if self._order else ctx

    def _keep(self, author: int, text: str) -> Words:
        if len(self.kept) >= PER_RECORD:
            raise Refused("That holds too many separate texts. Send it in parts.")
        words = Words((self.table.seq + 1) * PER_RECORD + len(self.kept), text.replace("\0", ""), author)
        self.kept[words.id] = NewWords(words, self._order)
        return words

    def permit(self, seat: int, kind: type[Command[Any]]) -> Context:
        """Give the seat's context, or refuse if it may not give such a command now."""
        ctx = self.context(seat)
        if not may_give(ctx.me, kind) or (seat == PUBLIC and not kind.reads):
            raise _not_yours(ctx.me, kind)
        if self.table.setup.archived and not kind.reads:
            raise Refused("This table is archived, so it can only be read. Its host can bring it back.")
        return ctx

    def decide(self, seat: int, command: Command[Any]) -> None:
        """Decide a command of the table's or the game's as this seat."""
        ctx, table = self.permit(seat, type(command)), self.table
        if isinstance(command, TableCommand):
            self.follow(seat, command.decide(table, ctx))
            return
        events, told = len(self.events), len(self.told)
        self.follow(seat, command.decide(table.seen(ctx).state, ctx))
        if table.undoable.concealed and privacy.overwrites_unseen(table, self.table, ctx):
            self.table, self.events[events:], self.told[told:] = table, [], []
            self.follow(seat, command.decide(table.undoable.state, replace(ctx, cast=table.undoable.cast)))
        if table.undoable.concealed:
            self.follow(seat, privacy.bring_back(self.table))

    def follow(self, seat: int, decision: Decision) -> None:
        for item in decision:
            if isinstance(item, Message):
                self._add_message(item.author or seat, item)
            elif isinstance(item, Event):
                self.table = self.table.after(item)
                self.events.append(item)
                self._order = item.order.id if isinstance(item, OrderFollowed) else self._order
            elif isinstance(item, Rewording):
                self.rewordings.append(item.words)
                self.follow(seat, iter([Reworded()]))
                if reworded := self.table.game.reworded:
                    self.follow(seat, reworded(self.table.undoable.state, item.words))
            elif isinstance(item, PageChange):
                self.pages.append(item)
                self.follow(seat, iter([PageChanged(item.page.id)]))
            elif isinstance(item, PostedLater):
                self.posted_later = item
            elif isinstance(item, MadeReady):
                ready = self.table.setup.prepared.with_ready(item.file, self.context(seat))
                self.follow(seat, iter([ReadyCharactersSet(ready)]))
            elif isinstance(item, FollowUp):
                self._follow_up(seat, item)
            elif isinstance(item, Revision):
                self.revisions.append(item)
            else:
                self.reply = item

    def _add_message(self, author: int, message: Message) -> None:
        text, cited = citations(message.text.replace("\0", ""))  # A pack's text may hold a NUL.
        if message.by and self._order and not cited:  # Erasing this post must reach the order too.
            text, cited = citations(f"{self._keep(author, text)}")
        typed = any(each.words in self.kept for each in cited) if cited else bool(message.by)
        told = message if text == message.text else replace(message, text=text)
        self.told.append(AddressedMessage(told, cited, self.table.readers(message.to), author, typed))
        if message.by and message.kind == "story":
            if self.table.setup.questions:
                self.follow(author, answered(self.table.setup, author, message.to.scene))
            if posted := self.table.game.posted:
                ctx = self.context(author)
                self.follow(author, posted(self.table.seen(ctx).state, ctx, message))

    def _follow_up(self, seat: int, follow_up: FollowUp) -> None:
        kept, earlier = self.reply, len(self.told)
        try:
            self.decide(seat if follow_up.seat is None else follow_up.seat, follow_up.command)
            if follow_up.in_scene:
                self._check_in_scene(seat, self.told[earlier:])
        except Refused as refusal:
            raise refusal.within(follow_up.failing, typed=follow_up.typed) from None
        if follow_up.seat not in (None, seat):
            self.reply = kept  # Another seat's reply may hold that seat's secrets.

    def _check_in_scene(self, seat: int, told: list[AddressedMessage]) -> None:
        inside = self.table.readers(Audience(scene=self.table.setup.seats[seat].scene))
        if inside and any(each.readers is None or not set(each.readers) <= set(inside) for each in told):
            raise Refused(
                "It would be told outside the private scene. Include the players whom it concerns, or remove the step."
            )

    def keep_private(self, seat: int) -> None:
        """Add the events that hide a private scene's changes from outsiders. Call it once, after all deciding."""
        before = self._before
        if not before.setup.scenes or any(isinstance(event, Undone) for event in self.events):
            return
        told = [each.message.to.scene for each in self.told if each.message.to.scene is not None]
        ctx = before.context(before.setup.seats.get(seat, ONLOOKER))
        alike_for_all = reduce(Table.after, (event for event in self.events if event.everywhere), before)
        of_conflict = any(isinstance(event, ConflictEvent) for event in self.events)
        if first := list(privacy.concealing(alike_for_all, self.table, ctx, told, of_conflict)):
            self.events[:0] = first
            self.table = reduce(Table.after, self.events, before)
        if self.table.undoable.concealed and self.table.undoable.cast is not before.undoable.cast:
            self.follow(seat, privacy.rename_namesakes(self.table, self._undoable))

    def close(self, seat: int, verb: str, automatic: bool = False) -> Record[Event[Any]]:
        """Give the record for the log, and advance `self.table` to its sequence number."""
        record = Record(seat, verb, tuple(self.events), self._action(verb) if self._undoable else None, automatic)
        self.table = self.table.with_record(record, self._before)
        return record

    def _action(self, verb: str) -> Action:
        """Summarise the action for `undo`, using only messages that every seat that heard of it has read."""
        readers: tuple[int, ...] | None = None
        if all(told.readers is not None for told in self.told):
            readers = tuple(sorted({seat for told in self.told for seat in told.readers or ()}))
        if any(told.message.kind == "scene" and told.readers == readers for told in self.told):
            return Action(SCENE_START, readers)
        first_lines = (
            without_words(told.message.text, told.citations).partition("\n")[0]
            for told in self.told
            if told.readers == readers and told.message.kind == "rules"
        )
        return Action(clipped(" ".join(first_lines) or verb, 200, whole_words=True), readers)


def _not_yours(seat: Seat, command: type[Command[Any]]) -> Refused:
    if seat.id == PUBLIC:
        return Refused("You have no seat at this table. Join it first.")
    if command.role == "gm":
        return Refused(
            clicked="Only the GM can do that. Ask them.",
            typed=f"Only the GM can use “{verb_of(command)}”. Ask them, with “ooc: …”.",
        )
    return Refused(
        clicked="Spectators watch, and may talk out of character. The GM can make you a player.",
        typed="Spectators watch, and may talk with “ooc: …”. The GM can make you a player with “seat”.",
    )
