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
IS_SHOWN = exists().where(image_uses.c.table_id == images.c.table_id, image_uses.c.name == images.c.name)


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


def every(connection: Connection, table: int) -> Iterator[StoredImage]:
    """Only one picture is in memory at a time."""
    listed = select(images.c.name, images.c.uploader, images.c.unused_since).filter_by(table_id=table)
    files = select(image_files.c.width, image_files.c.content).filter_by(table_id=table).order_by(image_files.c.width)
    for name, uploader, unused_since in connection.execute(listed.order_by(images.c.name)).all():
        yield StoredImage(name, uploader, unused_since, dict(connection.execute(files.filter_by(name=name)).all()))


def erase_unshown(connection: Connection, table: int, upload: str | None = None) -> None:
    """Erase this upload unless a text shows it; or else each picture that has been shown, and no longer is."""
    meant = images.c.name == upload if upload else images.c.unused_since.is_(None)
    connection.execute(images.delete().where(images.c.table_id == table, meant, ~IS_SHOWN))
    listed = exists().where(images.c.table_id == table, images.c.name == image_files.c.name)
    connection.execute(image_files.delete().where(image_files.c.table_id == table, ~listed))


def drop_unused(db: Database, before: float) -> Iterator[None]:
    """Erase the uploads from before this time that nothing has shown. It yields after each."""
    writes = ShortWrites(db)
    for table, name in db.rows(select(images.c.table_id, images.c.name).where(images.c.unused_since < before)):
        with suppress(Collision), writes.next() as connection:
            erase_unshown(connection, table, name)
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
