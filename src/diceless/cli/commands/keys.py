"""`diceless link` and `diceless token`."""

from contextlib import closing

from diceless.api import open_service
from diceless.cli.options import Db, Switch, Table
from diceless.fronts.web.server.addresses import USUAL_URL, read_url
from diceless.service.accounts.access import Access


def link(table: Table, seat: str, /, *, url: str | None = None, db: Db = None) -> None:
    """Print a link that signs one browser in to a seat. It works once, within a week.

    Args:
        seat: The seat's whole name; "gm" is the game master's.
        url: The web server's address. By default, the one that it last started with.
    """
    start = read_url(url) if url else None
    with closing(open_service(db)) as service:
        access = Access(service)
        print((start or access.server_url() or USUAL_URL) + access.link(table, service.seat(table, seat).id))


def token(table: Table, seat: str, /, *, revoke: Switch = False, db: Db = None) -> None:
    """Print an API token for a seat, seating it if it is new.

    Args:
        seat: The seat's name; "gm" is the game master's.
        revoke: Make the seat's earlier tokens useless.
    """
    with closing(open_service(db)) as service:
        access, taken = Access(service), service.seat(table, seat, join=True)
        if revoke:
            access.revoke("token", table, seat=taken.id)
        print(access.token(table, taken.id))
