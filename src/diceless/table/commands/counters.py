"""Making, changing and listing counters."""

from typing import Annotated

from msgspec.structs import replace

from diceless.kit import limits
from diceless.kit.commands import Flag, Keyword, Subject
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.display import Panel, Row
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, OPEN_TABLE, Audience, Message
from diceless.kit.text.names import find, find_whole, fold, new_name
from diceless.table.counters import Counter, known_counters, readings
from diceless.table.deciding import TableCommand
from diceless.table.setup_events import CounterRemoved, CounterSet
from diceless.table.table import Table


def _names(table: Table, ctx: Context) -> list[str]:
    return list(known_counters(table.setup.counters, ctx))


Named = Annotated[str, Subject(help="The counter or clock", choices=_names)]


def free_name(table: Table, ctx: Context, typed: str, own: Counter | None = None) -> str:
    name = new_name(typed, "counter's name")
    ctx.check_not_posing(name)
    others = (each for each, counter in known_counters(table.setup.counters, ctx).items() if counter is not own)
    if fold(name) in map(fold, others):
        raise Refused(f"There is already a counter called {name}. Choose another name.")
    return name


def _line(counter: Counter, scene: int = OPEN_TABLE) -> str:
    """Say where a counter stands. No line starts with its name, which could then pass for a speaker's."""
    kind = "secret " * (counter.scene is None) + ("clock" if counter.segments else "counter")
    full = " It is full." * (0 < counter.segments == counter.value_in(scene))
    return f"The {kind} “{counter.name}” is at {counter.reading(scene)}.{full}"


def _within_bounds(counter: Counter, value: int) -> int:
    low, high = counter.bounds
    if not low <= value <= high:
        raise Refused(f"That would make {value:,}, and it runs only from {low:,} to {high:,}.")
    return value


def disclose_counters(table: Table, scene: int) -> Decision:
    """Let everyone see what a private scene that is ending has done to the table's counters."""
    for each in table.setup.counters.values():
        if scene in each.added:
            yield CounterSet(after := each.after_end_of(scene))
            if after.value != each.value:
                yield Message(EVERYONE, _line(after))


class NewCounter(TableCommand, frozen=True, kw_only=True, tag="counter"):
    """Add a named number, or with segments a clock that fills up.

    One that is made in a private scene is known there alone, until you reveal it at the open table.
    """

    label = "New counter"
    role = "gm"
    may_be_secret = True
    examples = ("counter Torches value 5", "counter The alarm segments 6", "counter The ritual segments 8 hidden")
    name: Annotated[str, Subject(help="Its name")]
    segments: Annotated[int | None, Keyword(help="Segments, to make it a clock", shown="N")] = None
    value: Annotated[int | None, Keyword(help="Where it starts, if not at 0", shown="N")] = None
    hidden: Annotated[bool, Flag(help="Keep it secret from the players", secret=True)] = False

    def decide(self, state: Table, ctx: Context) -> Decision:
        counters = state.setup.counters
        if len(counters) >= limits.COUNTERS:
            raise Refused(f"A table holds at most {limits.COUNTERS} counters and clocks. Remove one first.")
        if self.segments is not None and not 2 <= self.segments <= limits.SEGMENTS:
            raise Refused(f"A clock has 2 to {limits.SEGMENTS} segments. For a plain number, leave them out.")
        name, scene = ctx.keep(free_name(state, ctx, self.name)), None if self.hidden else ctx.me.scene
        counter = Counter(max(counters, default=0) + 1, name, self.value or 0, self.segments or 0, scene)
        _within_bounds(counter, counter.value)
        yield CounterSet(counter)
        yield Message(counter.known_to, _line(counter))


class Tick(TableCommand, frozen=True, kw_only=True, tag="tick"):
    """Move a counter or a clock on by one, or by another amount, or set it.

    Done in a private scene, it shows to those outside only when the scene ends.
    """

    label = "Move a counter"
    role = "gm"
    may_be_secret = True
    examples = ("tick The alarm", "tick Torches by -1", "tick Torches value 12")
    name: Named
    by: Annotated[int | None, Keyword(help="How much to add; 1 by default", shown="N")] = None
    value: Annotated[int | None, Keyword(help="Its new value", shown="N")] = None

    def decide(self, state: Table, ctx: Context) -> Decision:
        if self.by is not None and self.value is not None:
            raise Refused("Give either an amount to add or a new value, not both.")
        known = known_counters(state.setup.counters, ctx)
        counter = known[find(self.name, known, "counter")]
        inside = ctx.me.scene if counter.scene == OPEN_TABLE else OPEN_TABLE
        now = counter.value_in(inside)
        value = now + (1 if self.by is None else self.by) if self.value is None else self.value
        if value == now:
            raise Refused(f"It is already at {counter.reading(inside)}.")
        yield CounterSet(counter := counter.set_in(inside, _within_bounds(counter, value)))
        yield Message(Audience(scene=inside) if inside else counter.known_to, _line(counter, inside))


class EditCounter(TableCommand, frozen=True, kw_only=True, tag="edit-counter"):
    """Rename, reveal or remove a counter or a clock.

    Revealing shows it to the scene that you are in.
    """

    label = "Edit a counter"
    role = "gm"
    may_be_secret = True
    examples = ("edit-counter Torches called Lamps", "edit-counter The ritual reveal", "edit-counter Lamps remove")
    name: Named
    called: Annotated[str, Keyword(help="Its new name", shown="NAME")] = ""
    reveal: Annotated[bool, Flag(help="Show it to the players")] = False
    remove: Annotated[bool, Flag(help="Remove it")] = False

    def decide(self, state: Table, ctx: Context) -> Decision:
        known = known_counters(state.setup.counters, ctx)
        counter = known[find_whole(self.name, known, "counter")]
        if self.remove == bool(self.called or self.reveal):
            raise Refused("Either give it a new name or reveal it, or else remove it.")
        if not counter.editable_from(ctx.me.scene) and not self.reveal:
            raise Refused("Everyone sees that counter, and would notice. Go to the open table to rename or remove it.")
        if self.remove:
            yield CounterRemoved(counter.id)
            yield Message(counter.known_to, f"The GM removes “{counter.name}”.")
        if self.called:
            was, name = counter.name, ctx.keep(free_name(state, ctx, self.called, counter))
            yield CounterSet(counter := replace(counter, name=name))
            yield Message(counter.known_to, f"The GM renames “{was}” to “{name}”.")
        if self.reveal:
            yield from self._reveal(counter, ctx.me.scene)

    def _reveal(self, counter: Counter, scene: int) -> Decision:
        if counter.scene in (OPEN_TABLE, scene):
            raise Refused("The players here already see it.")
        if counter.scene is not None and scene != OPEN_TABLE:
            raise Refused("That belongs to another private scene. At the open table you can reveal it to everyone.")
        yield CounterSet(counter := replace(counter, scene=scene))
        yield Message(counter.known_to, _line(counter))


class Counters(TableCommand, frozen=True, kw_only=True, tag="counters"):
    """Show the counters and clocks."""

    role = "anyone"
    reads = True
    examples = ("counters",)

    def decide(self, state: Table, ctx: Context) -> Decision:
        known = readings(state.setup.counters, ctx)
        rows = tuple(Row(each.name, each.text, each.remark) for each in known)
        data = [{"name": each.name, "value": each.value, "segments": each.segments or None} for each in known]
        yield Reply(data={"counters": data}, panels=(Panel("Counters and clocks", rows or (Row("", "None."),)),))
