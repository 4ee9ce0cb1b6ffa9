"""Which texts show which pictures."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from sqlalchemy import Text, cast, exists, func, select

from diceless.kit.images import PREFIX
from diceless.kit.people import PUBLIC
from diceless.store.database import Database
from diceless.store.schema.games import feed
from diceless.store.schema.images import image_uses
from diceless.store.schema.notebook import page_versions

_uses = image_uses.c
_PARTS = ("text", "secret")


class Holder(NamedTuple):
    """A text that can show pictures. `schema.images.image_uses` describes the fields."""

    kind: Literal["post", "words", "text", "secret"]
    holder: int
    part: int = 0


class Use(NamedTuple):
    by: Holder
    name: str
    cited_in: int = 0


def names(db: Database, table: int, holder: Holder) -> set[str]:
    return set(db.rows_as(str, select(_uses.name).filter_by(table_id=table, **holder._asdict())))


def in_feed(db: Database, table: int, name: str, seat: int) -> bool:
    """Does an entry of this seat's feed show a picture?"""
    its = _uses.table_id == table, _uses.name == name, feed.c.table_id == table, feed.c.reader.in_({PUBLIC, seat})
    posted = _uses.kind == "post", feed.c.origin == _uses.holder, feed.c.part == _uses.part
    cited = _uses.kind == "words", feed.c.origin == _uses.cited_in, feed.c.body.contains(name)
    cites_them = feed.c.citations.contains("," + cast(_uses.holder, Text) + ',"')
    return bool(db.row_as(bool, select(exists().where(*its, *posted) | exists().where(*its, *cited, cites_them))))


def in_words(db: Database, table: int, name: str, ids: Collection[int]) -> bool:
    """Do any of these `Words` show a picture?"""
    query = exists().where(_uses.table_id == table, _uses.name == name, _uses.kind == "words", _uses.holder.in_(ids))
    return bool(db.row_as(bool, select(query)))


def of_page(db: Database, table: int, page: int) -> list[Use]:
    query = select(_uses.kind, _uses.part, _uses.name).where(_uses.kind.in_(_PARTS))
    rows = db.rows(query.filter_by(table_id=table, holder=page))
    return [Use(Holder(kind, page, version), name) for kind, version, name in rows]


def newest_versions(db: Database, table: int, name: str) -> list[Holder]:
    """Give the newest version that shows a picture, of each part of each page that ever has."""
    query = select(_uses.kind, _uses.holder, func.max(_uses.part)).where(_uses.kind.in_(_PARTS))
    return db.rows_as(Holder, query.filter_by(table_id=table, name=name).group_by(_uses.kind, _uses.holder))


def named_in_vain(db: Database, table: int, version: Holder, name: str) -> bool:
    """Does another version of this part of a page hold a picture's path, and yet not show it?"""
    other = page_versions.c
    shows = exists().where(
        _uses.table_id == table, _uses.kind == other.part, _uses.holder == other.page,
        _uses.part == other.number, _uses.name == name,
    )  # fmt: skip
    query = select(other.number).filter_by(table_id=table, page=version.holder, part=version.kind)
    return bool(db.rows(query.where(other.text.contains(f"]({PREFIX}{name})"), ~shows).limit(1)))
