"""Which texts show which pictures."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Integer, Select, Text, bindparam, case, cast, exists, func, literal, select

from diceless.kit.images import PREFIX
from diceless.kit.people import PUBLIC
from diceless.store import bulk
from diceless.store.database import SOME, Database
from diceless.store.schema.games import feed
from diceless.store.schema.images import image_uses, images
from diceless.store.schema.notebook import page_versions, pages

_uses = image_uses.c


class Holder(NamedTuple):
    """A text that can show pictures. `schema.images.image_uses` describes the fields."""

    kind: Literal["post", "words", "text", "secret"]
    holder: int
    part: int = 0


class Use(NamedTuple):
    by: Holder
    name: str
    cited_in: int = 0


def every(connection: Connection, table: int) -> Iterator[Use]:
    query = select(image_uses).filter_by(table_id=table).order_by(*_uses)
    for _, kind, holder, part, name, cited_in in bulk.rows(connection, query):
        yield Use(Holder(kind, holder, part), name, cited_in)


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
    named = images.c.table_id == table, images.c.name.in_(SOME)
    found = select(images.c.name, known.label("known")).where(*named).subquery()
    shows = (_uses.table_id == table) & (_uses.name == found.c.name) & (_uses.kind != "post") & ~found.c.known
    page = select(pages.c.page).where(pages.c.table_id == table, pages.c.id == _uses.holder, _uses.kind != "words")
    text = found.c.name, found.c.known, _uses.kind, _uses.holder
    query = select(*text, func.max(_uses.part), page.scalar_subquery()).select_from(found)
    return query.outerjoin(image_uses, shows).group_by(*text)


_SIGHTINGS = _sightings_query()


def sightings(db: Database, table: int, seat: int, names: Iterable[str]) -> list[Sighting]:
    """Give all that decides whether a seat may see these pictures, in one query."""
    return [Sighting(*row) for row in db.rows_for(names, _SIGHTINGS, {"table": table, "seat": seat})]


class Edited(NamedTuple):
    """A later version of a page's part, with the pictures that it names."""

    version: Holder
    named: set[str]
    seen: set[str]
    """Those that its writer is known to see."""
    first_readable: int
    """Its writer also sees those that the versions from this one on show."""


def add_edited(connection: Connection, table: int, edited: Edited) -> None:
    """Show what the version before showed, and what its writer sees.

    But saving or restoring someone else's lines opens no path that they had no right to: one that an earlier version
    holds, and does not show.
    """
    (kind, page, number), other = edited.version, page_versions.c
    shows = exists().where(_uses.table_id == table, _uses.kind == kind, _uses.holder == page)
    shows = shows.where(_uses.name == images.c.name).correlate_except(image_uses)
    earlier = exists().where(other.table_id == table, other.page == page, other.part == kind, other.number < number)
    holds = other.text.contains(f"]({PREFIX}" + images.c.name + ")")
    in_vain = earlier.where(holds, ~shows.where(_uses.part == other.number))
    seen = images.c.name.in_(edited.seen) | shows.where(_uses.part >= edited.first_readable)
    allowed = case((shows.where(_uses.part == number - 1), True), else_=seen & ~in_vain)
    rows = select(*map(literal, (table, *edited.version)), images.c.name, literal(0))
    rows = rows.where(images.c.table_id == table, images.c.name.in_(edited.named), allowed)
    connection.execute(image_uses.insert().from_select(list(_uses), rows))
