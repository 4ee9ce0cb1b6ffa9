"""What a transaction changes about a table's pictures."""

from msgspec import Struct
from sqlalchemy import Connection

from diceless.store.database import insert
from diceless.store.images import files
from diceless.store.images.files import StoredImage
from diceless.store.images.uses import Edited, Holder, Use, add_edited
from diceless.store.schema.images import image_uses, images


class ImageChanges(Struct):
    added: list[StoredImage] = []
    dropped: set[Holder] = set()
    """The texts whose stored uses go."""
    uses: set[Use] = set()
    edited: list[Edited] = []

    def write(self, connection: Connection, table: int) -> None:
        files.add(connection, table, self.added)
        for holder in self.dropped:
            connection.execute(image_uses.delete().filter_by(table_id=table, **holder._asdict()))
        insert(connection, image_uses, ((table, *use.by, use.name, use.cited_in) for use in self.uses))
        for each in self.edited:
            add_edited(connection, table, each)
        if named := {use.name for use in self.uses}.union(*(each.seen for each in self.edited)):
            unmarked = images.c.table_id == table, images.c.name.in_(named), images.c.unused_since.is_not(None)
            connection.execute(images.update().where(*unmarked, files.IS_SHOWN).values(unused_since=None))
