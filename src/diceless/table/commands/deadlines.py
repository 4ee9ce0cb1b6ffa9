"""Deadlines: how long each awaited seat has, and the time zone in which each seat reads that."""

from datetime import UTC, datetime
from typing import Annotated

from diceless.kit.commands import Subject, Text
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, Audience, Message
from diceless.kit.text import times, zones
from diceless.kit.text.names import clipped, fold
from diceless.table.clocks import changed_to, running, started
from diceless.table.deciding import TableCommand
from diceless.table.prompts import awaited
from diceless.table.setup_events import TimeLimitSet, ZoneSet
from diceless.table.table import Table

_YEAR = 366 * 86400


class Zone(TableCommand, frozen=True, kw_only=True, tag="zone"):
    """Set the time zone in which you read and give deadlines."""

    label = "Time zone"
    role = "anyone"
    examples = ("zone Asia/Kolkata", "zone Lisbon", "zone UTC+2")
    name: Annotated[
        str,
        Subject(
            help="A city, a country or an offset such as UTC+2",
            shown="ZONE",
            choices=lambda *_: zones.usual_zones(),
            open=True,
        ),
    ]

    def preview(self, state: Table, ctx: Context) -> str:
        if not self.name:
            return ""
        return f"It is now {times.moment_text(datetime.fromtimestamp(ctx.now, UTC), zones.read_zone(self.name))}."

    def decide(self, state: Table, ctx: Context) -> Decision:
        zone = zones.read_zone(self.name)
        yield ZoneSet(ctx.me.id, zone)
        advice = " An offset ignores daylight saving, which a city follows." * zone.startswith(("UTC+", "UTC-"))
        yield Reply(f"You now read deadlines in {zone} time.{advice}", {"zone": zone})


def _deadlines(table: Table, ctx: Context) -> list[str]:
    """Give the present deadline as it would be typed, and then some usual ones."""
    return [_present(table, ctx), "1 day", "2 days", "1 week", "off"]


def _present(table: Table, ctx: Context) -> str:
    limit = table.setup.time_limit
    for clock in running(table).values():
        if clock.due and not clock.expired and round(clock.due - clock.since) != limit:
            return times.as_typed(clock.due, table.setup.zones.get(ctx.me.id, "UTC"))
    return "off" if limit is None else times.span_text(limit)


class Deadline(TableCommand, frozen=True, kw_only=True, tag="deadline"):
    """Give everyone who is awaited a time to act, with one reminder.

    A span holds for every turn from now on. A date and time holds for those who are awaited now. When time is up,
    the player's standing orders are followed; without any, they are skipped if that costs them nothing.
    """

    label = "Set a deadline"
    role = "gm"
    examples = (
        "deadline: 2 days",
        "deadline: Friday 8pm Lisbon",
        "deadline: 2027-07-10 20:00 Europe/Lisbon",
        "deadline: off",
    )
    when: Annotated[str, Text(help="How long, or until when", long=False, choices=_deadlines, open=True, dated=True)]

    def preview(self, state: Table, ctx: Context) -> str:
        if not self.when:
            return ""
        if self._is_off():
            return "There will be no deadlines."
        if span := self._span():
            return f"Every turn from now on has {times.span_text(span)}."
        return self._moment(state, ctx)[1]

    def decide(self, state: Table, ctx: Context) -> Decision:
        if self._is_off():
            yield TimeLimitSet(None)
            yield Message(EVERYONE, "There are no deadlines now.")
        elif span := self._span():
            yield TimeLimitSet(span)
            yield Message(EVERYONE, f"From now on, whoever is awaited has {times.span_text(span)} to act.")
        else:
            due, understood = self._moment(state, ctx)
            prompts = awaited(state)
            yield from changed_to(state, {prompt.key: started(state, prompt, ctx.now, due) for prompt in prompts})
            for scene in sorted({prompt.scene for prompt in prompts}):
                yield Message(Audience(scene=scene), "The GM sets a deadline for those awaited.")
            yield Reply(understood, {"due": due})

    def _is_off(self) -> bool:
        return fold(self.when) in ("off", "none")

    def _span(self) -> int | None:
        span = times.read_span(self.when)
        if span is not None and not 0 < span <= _YEAR:
            raise Refused("A turn can have from a minute to a year.")
        return span

    def _moment(self, table: Table, ctx: Context) -> tuple[float, str]:
        """Give the moment, and a sentence that says how it was understood."""
        own = table.setup.zones.get(ctx.me.id)
        if not (read := times.read_moment(self.when, ctx.now, own)):
            raise Refused(
                f"“{clipped(self.when)}” is not a deadline. Give a span in minutes, hours, days or weeks, "
                "a moment such as “Friday 8pm” or “10 July 20:00 Lisbon”, or “off”."
            )
        at, zone = read
        due, said = at.timestamp(), times.moment_text(at, zone)
        if not ctx.now < due <= ctx.now + _YEAR:
            raise Refused(f"{said}, {'has passed' if due <= ctx.now else 'is over a year away'}.")
        if not awaited(table) or table.setup.paused:
            raise Refused("Nobody is awaited just now. For every turn to come, give a span, such as “2 days”.")
        yours = f" For you that is {times.moment_text(at, own)}." if own and own != zone else ""
        return due, f"Those awaited now have until {said}.{yours}"
