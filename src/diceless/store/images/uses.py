"""Which texts show which pictures."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from sqlalchemy import Integer, Select, Text, bindparam, cast, exists, func, select

from diceless.kit.images import PREFIX
from diceless.kit.people import PUBLIC
from diceless.store.database import Database, chunks
from diceless.store.schema.games import feed
from diceless.store.schema.images import image_uses, images
from diceless.store.schema.notebook import page_versions, pages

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


class Sighting(NamedTuple):
    """A picture, and one text outside the feed that shows it, if any: `Words`, or a page's newest version to do so."""

    name: str
    is_known: bool
    """The seat uploaded it, or an entry of its feed shows it."""
    kind: str | None
    holder: int
    version: int
    page: str | None
    """The page, as it is stored."""


def _sightings_query() -> Select[Any]:
    table, seat, other = bindparam("table", type_=Integer), bindparam("seat", type_=Integer), image_uses.alias().c
    its = other.table_id == table, other.name == images.c.name, feed.c.table_id == table
    read = feed.c.reader.in_([PUBLIC, seat])
    posted = other.kind == "post", feed.c.origin == other.holder, feed.c.part == other.part
    cited = other.kind == "words", feed.c.origin == other.cited_in, feed.c.body.contains(other.name)
    cites_them = feed.c.citations.contains("," + cast(other.holder, Text) + ',"')
    uploaded = (images.c.uploader == seat) & (seat != PUBLIC)
    known = uploaded | exists().where(*its, read, *posted) | exists().where(*its, read, *cited, cites_them)
    named = images.c.table_id == table, images.c.name.in_(bindparam("names", expanding=True))
    found = select(images.c.name, known.label("known")).where(*named).subquery()
    shows = (_uses.table_id == table) & (_uses.name == found.c.name) & (_uses.kind != "post") & ~found.c.known
    page = select(pages.c.page).where(pages.c.table_id == table, pages.c.id == _uses.holder, _uses.kind != "words")
    text = found.c.name, found.c.known, _uses.kind, _uses.holder
    query = select(*text, func.max(_uses.part), page.scalar_subquery()).select_from(found)
    return query.outerjoin(image_uses, shows).group_by(*text)


_SIGHTINGS = _sightings_query()


def sightings(db: Database, table: int, seat: int, names: Iterable[str]) -> Iterator[Sighting]:
    """Give all that decides whether a seat may see these pictures, in one query."""
    for some in chunks(names):
        yield from db.rows_as(Sighting, _SIGHTINGS, {"table": table, "seat": seat, "names": some})


def of_page(db: Database, table: int, page: int) -> list[Use]:
    query = select(_uses.kind, _uses.part, _uses.name).where(_uses.kind.in_(_PARTS))
    rows = db.rows(query.filter_by(table_id=table, holder=page))
    return [Use(Holder(kind, page, version), name) for kind, version, name in rows]


def named_in_vain(db: Database, table: int, version: Holder, name: str) -> bool:
    """Does another version of this part of a page hold a picture's path, and yet not show it?"""
    other = page_versions.c
    shows = exists().where(
        _uses.table_id == table, _uses.kind == other.part, _uses.holder == other.page,
        _uses.part == other.number, _uses.name == name,
    )  # fmt: skip
    query = select(other.number).filter_by(table_id=table, page=version.holder, part=version.kind)
    return bool(db.rows(query.where(other.text.contains(f"]({PREFIX}{name})"), ~shows).limit(1)))
