"""The options that subcommands share."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

Db = Annotated[
    str | None,
    Parameter(env_var="DICELESS_DB", help="An SQLite file or a postgresql:// URL; by default in your data folder."),
]
Switch = Annotated[bool, Parameter(negative="", show_default=False)]
Input = Annotated[Path, Parameter(allow_leading_hyphen=True)]
Output = Annotated[
    Path | None,
    Parameter(
        name=("--output", "-o"), allow_leading_hyphen=True, help="The file to write; by default, standard output."
    ),
]
