"""`diceless link`."""

from contextlib import closing

from diceless.api import open_service
from diceless.cli.options import Db
from diceless.fronts.web.server.addresses import USUAL_URL, read_url
from diceless.service.accounts.access import Access


def link(table: str, seat: str, /, *, url: str | None = None, db: Db = None) -> None:
    """Print a link that signs one browser in to a seat. It works once, within a week.

    Parameters
    ----------
    table
        The table's name.
    seat
        The seat's whole name; "gm" is the game master's.
    url
        The web server's address. By default, the one that it last started with.
    """
    start = read_url(url) if url else None
    with closing(open_service(db)) as service:
        access = Access(service)
        print((start or access.server_url() or USUAL_URL) + access.link(table, service.seat(table, seat).id))
