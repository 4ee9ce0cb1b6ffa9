"""`diceless character export` and `diceless character import`."""

from contextlib import closing

from cyclopts import App

from diceless.api import open_service
from diceless.cli.files import opened, output
from diceless.cli.options import Db, File, Output, Seat, Table
from diceless.export import characters
from diceless.kit.text.sanitising import harmless

character = App(name="character", help="Save a character as a TOML file, or bring one to a table.")


@character.command
def export(table: Table, name: str, /, *, file: Output = None, db: Db = None) -> None:
    """Write a character as a TOML file.

    Args:
        name: The character's name.
    """
    with closing(open_service(db)) as service, output(file, service) as out:
        out.write(characters.write(service.view(table, service.seat(table, "gm").id), name))


@character.command(name="import")
def import_(table: Table, file: File, /, *, seat: Seat, db: Db = None) -> None:
    """Create a character from a TOML file, by the game's creation rules.

    Args:
        file: The character's file; - is standard input.
        seat: The seat that will play it.
    """
    with opened(file, f"import {file}") as stream:
        content = stream.read(characters.LARGEST + 1)
    with closing(open_service(db)) as service:
        print(harmless(characters.read(service, table, service.seat(table, seat).id, content).reply))
