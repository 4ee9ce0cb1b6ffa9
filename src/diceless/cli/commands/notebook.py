"""`diceless notebook import` and `diceless notebook export`."""

from contextlib import closing

from cyclopts import App

from diceless.api import open_service
from diceless.cli.files import output, refuse_terminal
from diceless.cli.options import Db, File, Output, Seat, Table
from diceless.kit.text.sanitising import harmless
from diceless.service.notebook.files.archive import Archive
from diceless.service.notebook.files.exporting import export_pages
from diceless.service.notebook.files.importing import import_pages

notebook = App(name="notebook", help="Bring Markdown files into a table's notebook, or take its pages out.")


@notebook.command(name="import")
def import_(table: Table, files: File, /, *, seat: Seat = "gm", db: Db = None) -> None:
    """Import Markdown files with their links and pictures, as Obsidian keeps them. The pages are unshared.

    Args:
        files: A folder, or a zip of one.
        seat: The seat whose pages they become.
    """
    with Archive.at(files) as source, closing(open_service(db)) as service:
        print(harmless(import_pages(service, table, service.seat(table, seat).id, source).text))


@notebook.command
def export(table: Table, /, *, seat: Seat = "gm", file: Output = None, db: Db = None) -> None:
    """Write the pages that a seat can see, and their pictures, as a zip that Obsidian opens.

    Args:
        seat: The seat whose notebook it is.
    """
    refuse_terminal(file, "A zip")
    with closing(open_service(db)) as service, output(file, service) as out:
        export_pages(service, table, service.seat(table, seat).id, out)
