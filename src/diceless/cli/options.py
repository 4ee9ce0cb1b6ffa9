"""The options that subcommands share."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, Token


def _expanded(_: object, tokens: Sequence[Token]) -> Path:
    """Read a leading ~ as a Unix shell does, since Windows' shells pass it on. One that names nobody stays as it is."""
    return Path(os.path.expanduser(tokens[0].value))  # noqa: PTH111


Db = Annotated[
    str | None,
    Parameter(env_var="DICELESS_DB", help="An SQLite file or a postgresql:// URL; by default in your data folder."),
]
Table = Annotated[str, Parameter(help="The table's name.")]
Seat = Annotated[str, Parameter(name="--as")]
Switch = Annotated[bool, Parameter(negative="", show_default=False)]
_PATH = Parameter(converter=_expanded, allow_leading_hyphen=True)
File = Annotated[Path, _PATH]
OptionalFile = Annotated[Path | None, _PATH]
Output = Annotated[
    OptionalFile, Parameter(name=("--output", "-o"), help="The file to write; by default, standard output.")
]
