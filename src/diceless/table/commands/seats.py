"""Seats and roles: joining, leaving, handing over, being away, and the pause card."""

from collections.abc import Generator
from typing import Annotated, Any, Literal

from diceless.kit import limits
from diceless.kit.commands import Flag, For, Keyword, Subject, Text
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.display import Panel, Row
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, Event, Message
from diceless.kit.people import Role, Seat
from diceless.kit.text.names import called, fold, is_quoted, listed, match, new_name
from diceless.table.deciding import TableCommand
from diceless.table.setup_events import Paused, Removed, Seated, WentAway
from diceless.table.table import Table

_ROLES = {"gm": "the GM", "player": "a player", "spectator": "a spectator"}


def other_seats(_: object, ctx: Context) -> list[str]:
    return [seat.name for seat in ctx.present() if seat.id != ctx.me.id]


def seat_named(ctx: Context, name: str) -> Seat | None:
    """Find a seat by its whole name. "gm", or the game's word for it, is the GM's, whatever that is called."""
    titled = ctx.gm if fold(name) in ("gm", fold(ctx.gm_title)) else None
    return next(iter(called(name, ctx.present(), lambda seat: seat.name)), titled)


def _free_name(ctx: Context, typed: str, renamed: Seat | None = None) -> str:
    name = new_name(typed)
    if ctx.seats and seat_named(ctx, name) not in (None, renamed):
        raise Refused(f"The name {name} is taken at this table. Choose another, or ask the GM for your seat back.")
    if name.startswith("@") or ">" in name:
        raise Refused("A seat's name cannot start with @ or hold >. Choose another.")
    ctx.check_not_posing(name)
    return name


def _needs_its_gm() -> Refused:
    advice = "Hand that seat to someone else first."
    return Refused("A table needs its GM.", clicked=advice, typed="Use “handover NAME” first.")


def join(ctx: Context, typed: str, role: Role) -> Generator[Event[Any] | Message, None, None]:
    if len(ctx.present()) >= limits.SEATS:
        raise Refused(
            f"This table has {limits.SEATS} seats, which is the most.",
            clicked="The GM can remove one.",
            typed="The GM can “remove” one.",
        )
    name = _free_name(ctx, typed)
    yield Seated(len(ctx.seats) + 1, name, role)
    if role != "gm":
        yield Message(EVERYONE, f"{name} joins the table as {_ROLES[role]}.")


class Seats(TableCommand, frozen=True, kw_only=True, tag="seats"):
    """List who is at the table, and whom they play."""

    label = "Who is at the table"
    role = "anyone"
    reads = True
    aliases = ("who",)
    examples = ("seats",)

    def decide(self, state: Table, ctx: Context) -> Decision:
        rows = []
        for seat in ctx.present():
            played = listed(each.name for each in ctx.played_by(seat.id))
            role = _ROLES[seat.role] + (f", playing {played}" if played else "")
            rows.append(Row(seat.name, role, "away" if seat.away else ""))
        data = [{"name": seat.name, "role": seat.role, "away": seat.away} for seat in ctx.present()]
        yield Reply(data={"seats": data}, panels=(Panel("At the table", tuple(rows)),))


class SeatSomeone(TableCommand, frozen=True, kw_only=True, tag="seat"):
    """Add a seat, or change a seat's role or name."""

    label = "Add or change a seat"
    role = "gm"
    examples = ("seat cy", "seat cy spectator", "seat cy called Cyril")
    name: Annotated[str, Subject(help="The seat", shown="SEAT", choices=other_seats, open=True, quotes=True)]
    kind: Annotated[Literal["player", "spectator"] | None, Flag(help="Its role")] = None
    called: Annotated[str, Keyword(help="Its new name", shown="NAME")] = ""

    def decide(self, state: Table, ctx: Context) -> Decision:
        seat = seat_named(ctx, self.name)
        if seat is None:
            if self.called:
                match(self.name, (each.name for each in ctx.present()), "seat")
                raise Refused(f"There is no seat “{new_name(self.name)}” to rename.", typed="“seats” lists them.")
            if fold(self.name).endswith(" gm") and not is_quoted(self.name):
                raise Refused(
                    "A table has one GM.",
                    clicked="To pass that seat on, hand it over.",
                    typed="To pass that seat on, use “handover NAME”; a new seat is a player.",
                )
            yield from join(ctx, self.name, self.kind or "player")
            return
        if self.kind and seat.role == "gm":
            raise _needs_its_gm()
        if not self.called and self.kind in (None, seat.role):
            raise Refused(
                f"{seat.name} is already {_ROLES[seat.role]}.",
                clicked="Choose another role, or a new name.",
                typed="Add “player”, “spectator” or “called NAME”.",
            )
        name, role = _free_name(ctx, self.called, seat) if self.called else seat.name, self.kind or seat.role
        yield Seated(seat.id, name, role)
        yield Message(EVERYONE, f"{seat.name} is now {f'called {name}, and is ' if self.called else ''}{_ROLES[role]}.")


class Remove(TableCommand, frozen=True, kw_only=True, tag="remove"):
    """Remove someone from the table. The GM plays their characters until they are given to another."""

    label = "Remove someone"
    role = "gm"
    examples = ("remove cy",)
    name: Annotated[str, Subject(help="The seat", shown="SEAT", choices=other_seats)]

    def decide(self, state: Table, ctx: Context) -> Decision:
        seat = seat_named(ctx, self.name.removeprefix("@"))
        if seat is None:
            raise Refused(
                clicked="That seat has gone, or changed its name. Choose again.",
                typed=f"This cannot be undone, so type the seat's whole name: “remove {ctx.seat(self.name).name}”.",
            )
        yield from _unseat(seat, f"{seat.name} is removed from the table.")


class LeaveTable(TableCommand, frozen=True, kw_only=True, tag="leave-table"):
    """Give up your seat for good. To come back later, say that you are away instead."""

    label = "Leave the table"
    role = "anyone"
    examples = ("leave-table forever",)
    forever: Annotated[bool, Flag(help="Yes, I am sure")] = False

    def preview(self, state: Table, ctx: Context) -> str:
        return "You can then read nothing here. To keep the story or a character, first open Downloads, in the menu."

    def decide(self, state: Table, ctx: Context) -> Decision:
        if not self.forever:
            raise Refused(
                "This cannot be undone.",
                clicked="Say that you are sure first.",
                typed="Type “leave-table forever” if you are sure, or “away” for a break.",
            )
        yield from _unseat(ctx.me, f"{ctx.me.name} leaves the table.")


def _unseat(seat: Seat, news: str) -> Decision:
    if seat.role == "gm":
        raise _needs_its_gm()
    yield Removed(seat.id)
    yield Message(EVERYONE, news)


class Away(TableCommand, frozen=True, kw_only=True, tag="away"):
    """Say that you are away. Your standing orders then play for you, and a veto does not need you."""

    label = "I am away"
    examples = ("away: Back on Monday.", "away for bo")
    seat: For = ""
    text: Annotated[str, Text(help="Until when, if you like")] = ""

    def decide(self, state: Table, ctx: Context) -> Decision:
        seat = ctx.seat_for(self.seat)
        yield WentAway(seat.id, True)
        yield Message(EVERYONE, f"{seat.name} is away." if seat is ctx.me else f"The GM marks {seat.name} as away.")
        if self.text:
            yield Message(EVERYONE, self.text, "talk", f"{ctx.me.name} (ooc)")


class Back(TableCommand, frozen=True, kw_only=True, tag="back"):
    """Say that you are back."""

    label = "I am back"
    examples = ("back",)
    seat: For = ""

    def decide(self, state: Table, ctx: Context) -> Decision:
        seat = ctx.seat_for(self.seat)
        if not seat.away:
            raise Refused(f"{seat.name} is not away.")
        yield WentAway(seat.id, False)
        yield Message(EVERYONE, f"{seat.name} is back.")


class Pause(TableCommand, frozen=True, kw_only=True, tag="pause"):
    """Raise the pause card, without a reason and without your name. Deadlines and automatic moves stop."""

    role = "anyone"
    secret = True
    examples = ("pause",)

    def decide(self, state: Table, ctx: Context) -> Decision:
        yield Paused(True)
        yield Message(EVERYONE, "Someone has raised the pause card. Stop, check in with each other, and then resume.")


class Resume(TableCommand, frozen=True, kw_only=True, tag="resume"):
    """Lower the pause card, once everyone is ready to go on."""

    examples = ("resume",)

    def decide(self, state: Table, ctx: Context) -> Decision:
        if not state.setup.paused:
            raise Refused("The pause card is not up.")
        yield Paused(False)
        yield Message(EVERYONE, f"{ctx.me.name} lowers the pause card. Play goes on.")
