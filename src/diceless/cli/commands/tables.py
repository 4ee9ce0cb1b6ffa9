"""`diceless tables`, `archive`, `unarchive` and `delete`."""

import sys
from contextlib import closing, suppress
from typing import Annotated

from cyclopts import Parameter

from diceless.api import open_service
from diceless.cli.options import Db, Switch, Table
from diceless.kit.errors import NotFound, Refused
from diceless.kit.text.names import clipped, fold
from diceless.service.service import Service
from diceless.service.transfer.open_or_create import did_you_mean


def tables(*, db: Db = None) -> None:
    """List the tables, each with its game."""
    with closing(open_service(db)) as service:
        found = service.tables()
    if not found:
        print("There is no table yet. Start with “diceless try karma”, or “diceless play NAME”.", file=sys.stderr)
    width = max((len(each.name) for each in found), default=0)
    for each in found:
        print(f"{each.name:{width}}  {each.game}{'  (archived)' * each.archived}")


def archive(table: Table, /, *, db: Db = None) -> None:
    """Make a table read-only."""
    with closing(open_service(db)) as service:
        service.archive(name := _named(service, table))
    print(f"{name} is archived: it can be read, but not played. “diceless unarchive” brings it back.")


def unarchive(table: Table, /, *, db: Db = None) -> None:
    """Let an archived table be played again."""
    with closing(open_service(db)) as service:
        service.archive(name := _named(service, table), archived=False)
    print(f"{name} can be played again.")


def delete(
    table: Table, /, *, yes: Annotated[Switch, Parameter(help="Do not ask first.")] = False, db: Db = None
) -> None:
    """Delete a table and its whole story for good."""
    with closing(open_service(db)) as service:
        name, answer = _named(service, table), ""
        if not yes:
            with suppress(EOFError):
                answer = input(f"This deletes {name} and its whole story for good. Type its name to go on: ")
            if fold(answer) != fold(name):
                raise Refused("Nothing was deleted. Type the table's name when asked, or add --yes.")
        service.delete(name)
    print(f"{name} is deleted.")


def _named(service: Service, typed: str) -> str:
    """Give the stored name of the table that is meant, or raise. It is not opened, since it may be damaged."""
    for each in service.tables():
        if fold(each.name) == fold(typed):
            return each.name
    missing = f"There is no table called “{clipped(typed)}”.{did_you_mean(service, typed)}"
    raise NotFound(f"{missing} “diceless tables” lists them.")
