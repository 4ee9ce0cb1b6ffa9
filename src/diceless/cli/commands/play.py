"""`diceless play` and `diceless try`."""

import sys
from collections.abc import Iterator
from contextlib import closing
from io import BufferedIOBase
from itertools import chain
from pathlib import Path
from typing import Annotated, cast

from cyclopts import Parameter

from diceless.api import open_service
from diceless.cli.files import opened
from diceless.cli.options import Db, OptionalFile, Switch
from diceless.fronts.terminal.script import run_script
from diceless.game_checks import working_games
from diceless.kit import limits
from diceless.kit.errors import Refused
from diceless.kit.text.files import read_text
from diceless.kit.text.names import listed
from diceless.service.service import Service
from diceless.service.transfer.open_or_create import exists, resume_or_create
from diceless.service.transfer.scripts import Line, read_script


def play(
    table: str | None = None,
    /,
    *,
    game: str | None = None,
    pack: OptionalFile = None,
    script: OptionalFile = None,
    json: Switch = False,
    sample: Switch = False,
    seat: Annotated[str | None, Parameter(name="--as")] = None,
    db: Db = None,
) -> int:
    """Play at the prompt, or run a script. A table that does not exist yet is made.

    Args:
        table: The table's name.
        game: A new table's game: karma, balance, dharma, or another that is installed.
        pack: A new Dharma table's own pack, as a TOML file.
        script: A file with one "seat> command" a line, or - for standard input.
        json: Answer each line of a script with one line of JSON.
        sample: Make the new table the game's sample adventure.
        seat: The seat that the prompt starts in; by default the GM's.
    """
    pack_text = read_text(pack, limits.PACK) if pack else None
    if script is None and not json and sys.stdin.isatty():
        from diceless.fronts.terminal.choosing import choose_game, choose_table
        from diceless.fronts.terminal.prompt import run_prompt

        with closing(open_service(db)) as service:
            table = table or choose_table(service)
            if game is None and not exists(service, table):
                game = choose_game(service, working_games(), table)
            run_prompt(service, resume_or_create(service, table, game, pack_text, sample).name, seat or "gm")
        return 0
    if seat is not None:
        raise Refused("--as is for the prompt. In a script, each line names its seat, as in “ann> say: Hello.”")
    lines = _script(script or Path("-"))
    first = next(lines, []) if table is not None else []  # A script that cannot be read creates no table.
    with closing(open_service(db)) as service:
        if table is None:
            raise Refused(_which_table(service))
        name = resume_or_create(service, table, game, pack_text, sample).name
        return 0 if run_script(service, name, chain([first], lines), json) else 1


def try_game(game: str | None = None, /, *, db: Db = None) -> int:
    """Play a game's sample adventure, with ready characters, or go on with it.

    Args:
        game: karma, balance, dharma, or another that is installed.
    """
    with closing(open_service(db)) as service:
        if game is None:
            if not sys.stdin.isatty():
                raise Refused(f"Name the game to try: {listed(working_games(), 'or')}.")
            from diceless.fronts.terminal.choosing import choose_game

            game = choose_game(service, working_games())
        game = service.game(game).name
    return play(f"{game}-sample", game=game, sample=True, db=db)


def _which_table(service: Service) -> str:
    names = [each.name for each in service.tables()][:20]
    advice = "Name a table, as in “diceless play friday --game karma”."
    return f"{advice} You have {listed(names)}." if names else advice


def _script(file: Path) -> Iterator[list[Line]]:
    what = "Standard input" if str(file) == "-" else str(file)
    with opened(file, f"read {what}") as stream:
        yield from read_script(cast(BufferedIOBase, stream), what)
