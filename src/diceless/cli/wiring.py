"""What every subcommand shares: the `--db` option, and the service with the games handed to it."""

from typing import Annotated

from cyclopts import Parameter
from platformdirs import user_data_path

from diceless import games
from diceless.service.service import Service

Db = Annotated[
    str | None,
    Parameter(env_var="DICELESS_DB", help="An SQLite file or a postgresql:// URL; by default in your data folder."),
]


def open_service(db: str | None) -> Service:
    return Service(db or user_data_path("diceless", appauthor=False) / "diceless.db", games.NAMES, games.load)
