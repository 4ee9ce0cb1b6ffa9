"""What the service's own commands are handed: they need the language or the feed, which the table knows nothing of."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from diceless.kit.commands import Command
from diceless.language.grammar import Grammar
from diceless.service.reading import Feed
from diceless.table.table import Table

Groups = Mapping[str, tuple[type[Command[Any]], ...]]


class Desk(Struct, frozen=True):
    table: Table
    feed: Feed
    grammar: Grammar
    groups: Groups
    """Every command, under its heading in the help."""


class DeskCommand(Command[Desk], frozen=True):
    """Everything before it is saved before it is decided, so that it finds the feed whole."""
