"""`diceless play`."""

import sys
from collections.abc import Iterator
from contextlib import closing
from io import BufferedIOBase
from itertools import chain
from pathlib import Path
from typing import Annotated, cast

from cyclopts import Parameter

from diceless.cli.wiring import Db, open_service
from diceless.fronts.terminal.script import run_script
from diceless.kit import limits
from diceless.kit.errors import Unreadable
from diceless.kit.files import read_text
from diceless.service.resuming import resume_or_create
from diceless.service.scripts import Line, read_script

Switch = Annotated[bool, Parameter(negative="", show_default=False)]


def play(
    table: str,
    /,
    *,
    game: str | None = None,
    pack: Path | None = None,
    script: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    json: Switch = False,
    sample: Switch = False,
    db: Db = None,
) -> int:
    """Create or resume a table, and play it at a prompt or from a script."""
    pack_text = read_text(pack, limits.PACK) if pack else None
    lines = _script(script or "-")
    first = next(lines, [])  # A script that cannot be read creates no table.
    with closing(open_service(db)) as service:
        name = resume_or_create(service, table, game, pack_text, sample).name
        return 0 if run_script(service, name, chain([first], lines), json) else 1


def _script(file: str) -> Iterator[list[Line]]:
    what = "Standard input" if file == "-" else file
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            yield from read_script(cast(BufferedIOBase, stream), what)
    except OSError as error:
        raise Unreadable(f"Cannot read {what}: {error.strerror}.") from None
