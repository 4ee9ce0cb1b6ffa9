"""What the service's own commands are handed: they need the language or the feed, which the table knows nothing of."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

from msgspec import Struct

from diceless.kit.commands import Command
from diceless.kit.context import Context
from diceless.language.grammar import Grammar
from diceless.service.read.feed import Feed
from diceless.table.deciding import Decider, TableCommand
from diceless.table.table import Table

S = TypeVar("S")
Groups = Mapping[str, tuple[type[Command[Any]], ...]]


class ServiceState(Struct, frozen=True):
    table: Table
    feed: Feed
    grammar: Grammar
    groups: Groups
    """Every command, under its heading in the help."""


class ServiceCommand(Command[ServiceState], frozen=True):
    """Everything before it is saved before it is decided, so that it finds the feed whole."""


def decide(decider: Decider, seat: int, command: Command[Any], service: Callable[[], ServiceState]) -> None:
    """Decide any command. `desk` is called only for one of the service's own, since making it may read the database."""
    if isinstance(command, ServiceCommand):
        decider.follow(seat, command.decide(service(), decider.permit(seat, type(command))))
    else:
        decider.decide(seat, command)


def state_for(kind: type[Command[S]], service: ServiceState, ctx: Context) -> S:
    """Give what this kind of command reads: a desk, the table, or the game's state as the seat knows it."""
    if issubclass(kind, ServiceCommand):
        return cast(S, service)
    return cast(S, service.table if issubclass(kind, TableCommand) else service.table.seen(ctx).state)
