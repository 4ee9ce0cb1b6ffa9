"""Pictures in a campaign export: each with all its files, and then what shows them."""

from collections.abc import Iterator

from msgspec import Struct
from sqlalchemy import Connection

from diceless.kit.images import NAME, WIDTHS, Shown
from diceless.service.images.uploads import MOST_STORED
from diceless.service.transfer.section import Section, damaged, in_batches
from diceless.store.database import Collision
from diceless.store.games.campaigns import Import
from diceless.store.images import files, uses
from diceless.store.images.changes import ImageChanges
from diceless.store.images.files import StoredImage
from diceless.store.images.uses import Use
from diceless.table.table import Table

_SIGNATURES = {"image/jpeg": b"\xff\xd8\xff", "image/png": b"\x89PNG\r\n\x1a\n"}


class ExportedImage(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A picture, or one use of a picture on an earlier line."""

    image: StoredImage | None = None
    use: Use | None = None


def _read(connection: Connection, table: int) -> Iterator[ExportedImage]:
    yield from map(ExportedImage, files.every(connection, table))
    yield from (ExportedImage(use=each) for each in uses.every(connection, table))


def _restore(arrival: Import, table: Table, items: Iterator[ExportedImage]) -> None:
    for batch in in_batches(items, lambda item: item.image.size if item.image else 0):
        changes = ImageChanges([each.image for each in batch if each.image], uses={e.use for e in batch if e.use})
        if not all(_is_whole(each, table) for each in changes.added) or not all(map(_fits, changes.uses)):
            raise damaged("a picture is not as it was stored")
        try:
            with arrival.writing() as connection:
                changes.write(connection, arrival.id)
        except Collision:
            raise damaged("a picture is missing, or is there twice") from None


def _is_whole(image: StoredImage, table: Table) -> bool:
    if not (NAME.fullmatch(image.name) and image.uploader in table.setup.seats and image.size <= MOST_STORED):
        return False
    shown = Shown(image.name)
    widths = {shown.width} <= image.files.keys() <= {shown.width, *WIDTHS}
    return widths and all(each.startswith(_SIGNATURES[shown.media_type]) for each in image.files.values())


def _fits(use: Use) -> bool:
    in_range = 0 <= use.by.holder < 2**63 and all(0 <= each < 2**31 for each in (use.by.part, use.cited_in))
    return in_range and bool(NAME.fullmatch(use.name)) and (use.by.kind == "words" or use.by.holder < 2**31)


IMAGES = Section("images", ExportedImage, _read, _restore)
