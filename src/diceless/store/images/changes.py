"""What a transaction changes about a table's pictures."""

from msgspec import Struct
from sqlalchemy import Connection

from diceless.store.database import insert
from diceless.store.images import files
from diceless.store.images.files import StoredImage
from diceless.store.images.uses import Holder, Use
from diceless.store.schema.images import image_uses, images


class ImageChanges(Struct):
    added: list[StoredImage] = []
    dropped: set[Holder] = set()
    """The texts whose stored uses go."""
    uses: set[Use] = set()
    released: set[str] = set()
    """The pictures that may lose a use. Each is erased if it has been shown, and no longer is."""

    def write(self, connection: Connection, table: int) -> None:
        files.add(connection, table, self.added)
        for holder in self.dropped:
            connection.execute(image_uses.delete().filter_by(table_id=table, **holder._asdict()))
        insert(connection, image_uses, ((table, *use.by, use.name, use.cited_in) for use in self.uses))
        if used := {use.name for use in self.uses}:
            unmarked = images.c.table_id == table, images.c.name.in_(used), images.c.unused_since.is_not(None)
            connection.execute(images.update().where(*unmarked).values(unused_since=None))
        for name in self.released:
            files.erase_if_unused(connection, table, name)
