"""`diceless adventure start` and `diceless adventure save`."""

from contextlib import closing

from cyclopts import App

from diceless.api import open_service
from diceless.cli.files import output, refuse_terminal
from diceless.cli.options import Db, File, Output, Table
from diceless.kit.text.sanitising import harmless
from diceless.service.adventures.saving import save_adventure
from diceless.service.notebook.files.archive import Archive

adventure = App(name="adventure", help="Start a table from an adventure, or save a table as one.")


@adventure.command
def start(table: str, file: File, /, *, db: Db = None) -> None:
    """Make a new table from an adventure.

    Args:
        table: The new table's name.
        file: The adventure: a zip, or a folder that is laid out like one.
    """
    with closing(open_service(db)) as service, Archive.at(file) as files:
        name = service.start_adventure(table, files).name
    print(harmless(f"Started {name}. Open it with “diceless play”, or as the host on the web."))


@adventure.command
def save(table: Table, /, *, file: Output = None, db: Db = None) -> None:
    """Write a table's pages, NPCs, characters and prepared scenes as a zip. It holds the GM's secrets."""
    refuse_terminal(file, "A zip")
    with closing(open_service(db)) as service, output(file, service) as out:
        save_adventure(service, table, service.seat(table, "gm").id, out)
