"""Pictures and their files, one for each width."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec import Struct
from sqlalchemy import Connection, exists, func, select

from diceless.store.bulk import ShortWrites
from diceless.store.database import Collision, Database, insert
from diceless.store.schema.games import tables
from diceless.store.schema.images import image_files, image_uses, images

SMALLEST = 20_000
"""The least that a picture counts towards a total, in bytes, so that their number is limited too."""


class StoredImage(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    uploader: int
    unused_since: float | None
    files: dict[int, bytes]
    """By width."""

    @property
    def size(self) -> int:
        return max(sum(map(len, self.files.values())), SMALLEST)


def add(connection: Connection, table: int, added: Iterable[StoredImage]) -> None:
    for each in added:
        insert(connection, images, [(table, each.name, each.uploader, each.size, each.unused_since)])
        insert(connection, image_files, ((table, each.name, *file) for file in each.files.items()))


def erase_if_unused(connection: Connection, table: int, name: str, unposted_too: bool = False) -> None:
    kept = exists().where(image_uses.c.table_id == table, image_uses.c.name == name)
    its = images.c.table_id == table, images.c.name == name
    connection.execute(images.delete().where(*its, ~kept, *[images.c.unused_since.is_(None)] * (not unposted_too)))
    connection.execute(image_files.delete().filter_by(table_id=table, name=name).where(~exists().where(*its)))


def drop_unused(db: Database, before: float) -> Iterator[None]:
    """Erase the uploads from before this time that nothing has shown. It yields after each."""
    writes = ShortWrites(db)
    for table, name in db.rows(select(images.c.table_id, images.c.name).where(images.c.unused_since < before)):
        with suppress(Collision), writes.next() as connection:
            erase_if_unused(connection, table, name, unposted_too=True)
        yield


def sizes(db: Database, table: int) -> dict[int, int]:
    """Give how many bytes each seat's pictures take."""
    query = select(images.c.uploader, func.sum(images.c.size)).filter_by(table_id=table).group_by(images.c.uploader)
    return dict(db.rows(query))


def tables_with(db: Database, name: str) -> list[str]:
    """Give the names of the tables that have this picture, the oldest first."""
    query = select(tables.c.name).join(images).where(images.c.name == name, tables.c.purge_at.is_(None))
    return db.rows_as(str, query.order_by(tables.c.id))


def content(db: Database, table: int, name: str, width: int) -> bytes | None:
    """Give a picture's narrowest file that is at least this wide."""
    its = image_files.c.table_id == table, image_files.c.name == name, image_files.c.width >= width
    query = select(image_files.c.content).where(*its).order_by(image_files.c.width).limit(1)
    return db.row_as(bytes, query)
