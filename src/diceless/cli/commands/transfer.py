"""`diceless export` and `diceless import`."""

from contextlib import closing
from typing import Annotated

from cyclopts import Parameter

from diceless.api import open_service
from diceless.cli.files import opened, output, refuse_terminal
from diceless.cli.options import Db, File, Output, Table
from diceless.export import campaign
from diceless.export.disk_space import DiskSpace
from diceless.kit.errors import Refused
from diceless.kit.people import PUBLIC
from diceless.kit.text.names import find
from diceless.kit.text.sanitising import harmless


def export(
    table: Table,
    /,
    *,
    format: str,
    seat: Annotated[str | None, Parameter(name="--as")] = None,
    file: Output = None,
    db: Db = None,
) -> None:
    """Write a table's whole campaign, or its story, to a file.

    Args:
        format: json is the whole campaign, with everyone's secrets. markdown, html, bbcode and epub are the story.
        seat: Give the story as this seat saw it; by default, the public story.
    """
    from diceless.export.formats import STORY_FORMATS
    from diceless.export.story import Story

    format = find(format, ("json", *STORY_FORMATS), "format")
    if format == "json" and seat is not None:
        raise Refused("A json export holds every seat's secrets. Leave out --as, or choose a story format.")
    if format == "epub":
        refuse_terminal(file, "An EPUB")
    with closing(open_service(db)) as service, output(file, service) as out:
        if format == "json":
            campaign.write(service, table, out)
        else:
            view = service.view(table, PUBLIC if seat is None else service.seat(table, seat).id)
            STORY_FORMATS[format].write(Story(view), out)


def import_(file: File, /, *, table: str | None = None, db: Db = None) -> None:
    """Restore a json export as a new table.

    Args:
        file: The export; - is standard input.
        table: The new table's name; by default, the one that it had.
    """
    with opened(file, f"import {file}") as stream, closing(open_service(db)) as service:
        DiskSpace(service).check(file.stat().st_size if file.is_file() else 0)
        name = campaign.read(service, stream, table)
    print(harmless(f"Imported {name}. Links and tokens do not travel, so give each seat a new one."))
