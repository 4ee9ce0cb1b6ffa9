"""What the service's own commands are handed: they need the language or the feed, which the table knows nothing of."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

from msgspec import Struct

from diceless.kit.commands import Command
from diceless.kit.context import Context
from diceless.language.grammar import Grammar
from diceless.service.reading import Feed
from diceless.table.ruling import Ruling, TableCommand
from diceless.table.table import Table

S = TypeVar("S")
Groups = Mapping[str, tuple[type[Command[Any]], ...]]


class Desk(Struct, frozen=True):
    table: Table
    feed: Feed
    grammar: Grammar
    groups: Groups
    """Every command, under its heading in the help."""


class DeskCommand(Command[Desk], frozen=True):
    """Everything before it is saved before it is decided, so that it finds the feed whole."""


def decide(ruling: Ruling, seat: int, command: Command[Any], desk: Callable[[], Desk]) -> None:
    """Decide any command. `desk` is called only for one of the service's own, since making it may read the database."""
    if isinstance(command, DeskCommand):
        ruling.follow(seat, command.decide(desk(), ruling.permit(seat, type(command))))
    else:
        ruling.decide(seat, command)


def state_for(kind: type[Command[S]], desk: Desk, at: Context) -> S:
    """Give what this kind of command reads: a desk, the table, or the game's state as the seat knows it."""
    if issubclass(kind, DeskCommand):
        return cast(S, desk)
    return cast(S, desk.table if issubclass(kind, TableCommand) else desk.table.seen(at).state)
