"""The base of the commands that need a seat's feed or the parser, which a `Table` does not have."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

from msgspec import Struct

from diceless.kit.caching import cached_property
from diceless.kit.commands import Command
from diceless.kit.context import Context
from diceless.language.grammar import Grammar
from diceless.service.notebook.notebook import Notebook
from diceless.service.read.feed import Feed
from diceless.store.games.words import Finder
from diceless.table.deciding import Decider, TableCommand
from diceless.table.table import Table

S = TypeVar("S")
Groups = Mapping[str, tuple[type[Command[Any]], ...]]


class ServiceState(Struct, frozen=True, dict=True):
    table: Table
    feed: Feed
    grammar: Grammar
    groups: Groups
    """Every command, under its heading in the help."""
    open_notebook: Callable[[], Notebook]
    places_of: Finder
    """Gives stored words by id, with every seat's rows that show them."""

    @cached_property
    def notebook(self) -> Notebook:
        return self.open_notebook()


class ServiceCommand(Command[ServiceState], frozen=True):
    """A command that reads the feed or uses the parser. Earlier commands are saved first, so the feed is whole."""


def decide(decider: Decider, seat: int, command: Command[Any], service: Callable[[], ServiceState]) -> None:
    """Decide any kind of command. `service` is called only for a `ServiceCommand`, since it may query the database."""
    if isinstance(command, ServiceCommand):
        decider.follow(seat, command.decide(service(), decider.permit(seat, type(command))))
    else:
        decider.decide(seat, command)


def state_for(kind: type[Command[S]], service: ServiceState, ctx: Context) -> S:
    """Give the state that this kind of command reads: the service's, the table, or the game's as the seat knows it."""
    if issubclass(kind, ServiceCommand):
        return cast(S, service)
    return cast(S, service.table if issubclass(kind, TableCommand) else service.table.seen(ctx).state)
