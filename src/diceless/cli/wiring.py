"""What every subcommand shares: the `--db` option, and the service with the games handed to it."""

from typing import Annotated

from cyclopts import Parameter

from diceless.api import open_service as open_service

Db = Annotated[
    str | None,
    Parameter(env_var="DICELESS_DB", help="An SQLite file or a postgresql:// URL; by default in your data folder."),
]
