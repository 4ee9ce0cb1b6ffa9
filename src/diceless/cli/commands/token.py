"""`diceless token`."""

from contextlib import closing

from diceless.api import open_service
from diceless.cli.options import Db, Switch
from diceless.service.accounts.access import Access


def token(table: str, seat: str, /, *, revoke: Switch = False, db: Db = None) -> None:
    """Print an API token for a seat, seating it if it is new.

    Parameters
    ----------
    table
        The table's name.
    seat
        The seat's name; "gm" is the game master's.
    revoke
        Make the seat's earlier tokens useless.
    """
    with closing(open_service(db)) as service:
        access, taken = Access(service), service.seat(table, seat, join=True)
        if revoke:
            access.revoke("token", table, seat=taken.id)
        print(access.token(table, taken.id))
