"""Finding pages and their versions. Who may see them is for the caller to decide."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, Literal, NamedTuple

from msgspec import json
from sqlalchemy import ColumnElement, Connection, Select, and_, bindparam, func, or_, select

from diceless.kit.pages import Part, StoredPage, Version
from diceless.store import bulk
from diceless.store.database import Database, chunks
from diceless.store.schema.notebook import page_keys, page_versions, page_words, pages

Key = Literal["title", "former title", "writer", "pinned by", "card", "changed", "text", "secret"]
"""What a page can be looked up by. The last two are the folded titles that each part links to."""

decode = json.Decoder(StoredPage).decode

_PAGES = select(pages.c.page).where(pages.c.table_id == bindparam("table"))
_SOME = bindparam("some", expanding=True, type_=pages.c.id.type)
_BY_ID = _PAGES.where(pages.c.id.in_(_SOME))
_OF_KIND = (page_keys.c.table_id == bindparam("table")) & (page_keys.c.kind == bindparam("kind"))
_KEYED = select(page_keys.c.page).where(_OF_KIND, page_keys.c.value.in_(bindparam("some", expanding=True)))
_BY_KEY = _PAGES.where(pages.c.id.in_(_KEYED))
_COUNT = select(func.count()).where(_OF_KIND, page_keys.c.value == bindparam("value"))
_VERSIONS = select(*(page_versions.c[name] for name in Version.__struct_fields__))


class Reach(NamedTuple):
    """The pages that one of these writers wrote, those that are shared with one of these readers, and these by id."""

    writers: Collection[int]
    readers: Collection[int] = ()
    ids: Collection[int] = ()

    @property
    def clause(self) -> ColumnElement[bool]:
        written = (pages.c.readers.startswith(f",{seat},") for seat in self.writers)
        return or_(
            *written, *(pages.c.readers.contains(f",{seat},") for seat in self.readers), pages.c.id.in_(self.ids)
        )


def _found(db: Database, query: Select[Any], given: dict[str, Any], values: Iterable[Any]) -> Iterator[StoredPage]:
    for some in chunks(values):
        yield from db.rows_as(decode, query, given | {"some": some})


def by_id(db: Database, table: int, ids: Iterable[int]) -> Iterator[StoredPage]:
    return _found(db, _BY_ID, {"table": table}, ids)


def by_key(db: Database, table: int, kind: Key, values: Iterable[str | int]) -> Iterator[StoredPage]:
    return _found(db, _BY_KEY, {"table": table, "kind": kind}, map(str, values))


def count(db: Database, table: int, kind: Key, value: str | int) -> int:
    return db.row_as(int, _COUNT, {"table": table, "kind": kind, "value": str(value)}) or 0


def time_key(time: float) -> str:
    """Give a time as text that sorts as times do."""
    return f"{time:016.3f}"


def changed_since(db: Database, table: int, time: float, seat: int) -> list[StoredPage]:
    """Give the pages that have been written or shared since then, but none that is this seat's alone."""
    later = select(page_keys.c.page).where(_OF_KIND, page_keys.c.value > time_key(time))
    query = _PAGES.where(pages.c.id.in_(later), pages.c.readers != f",{seat},")
    return db.rows_as(decode, query, {"table": table, "kind": "changed"})


def within(db: Database, table: int, reach: Reach) -> list[StoredPage]:
    return db.rows_as(decode, _PAGES.where(reach.clause), {"table": table})


def titled(db: Database, table: int, reach: Reach, words: Sequence[str], most: int) -> list[StoredPage]:
    """Give pages whose titles hold all these folded words, alphabetically, led by those that start with the first."""
    titles = (page_keys.c.table_id == table) & (page_keys.c.kind == "title") & _holds(page_keys.c.value, words)
    order = ~page_keys.c.value.startswith(words[0], autoescape=True), page_keys.c.value, pages.c.id
    query = _PAGES.where(titles, page_keys.c.page == pages.c.id, reach.clause).order_by(*order)
    return db.rows_as(decode, query.limit(most), {"table": table})


def holding(db: Database, table: int, reach: Reach, part: Part, words: Sequence[str], most: int) -> list[StoredPage]:
    """Give the newest pages in which this part holds every one of these folded words."""
    parts = (page_words.c.table_id == table) & (page_words.c.part == part) & _holds(page_words.c.words, words)
    query = _PAGES.where(parts, page_words.c.page == pages.c.id, reach.clause).order_by(page_words.c.page.desc())
    return db.rows_as(decode, query.limit(most), {"table": table})


def _holds(text: ColumnElement[str], words: Sequence[str]) -> ColumnElement[bool]:
    return and_(*(text.contains(word, autoescape=True) for word in words))


def version(db: Database, table: int, page: int, part: Part, number: int) -> Version | None:
    return db.row_as(Version, _VERSIONS.filter_by(table_id=table, page=page, part=part, number=number))


def history(db: Database, table: int, page: int, part: Part, first: int, most: int) -> list[tuple[int, int, float]]:
    """Give the number, author and time of the newest versions from `first` on, newest first."""
    each = page_versions.c
    query = select(each.number, each.author, each.at).filter_by(table_id=table, page=page, part=part)
    return list(map(tuple, db.rows(query.where(each.number >= first).order_by(each.number.desc()).limit(most))))


def everything(connection: Connection, table: int) -> Iterator[StoredPage | Version]:
    """Give each page, followed by its versions."""
    each = page_versions.c
    query = _VERSIONS.add_columns(each.page).filter_by(table_id=table).order_by(each.page, each.part, each.number)
    versions = groupby(bulk.rows(connection, query), lambda row: row.page)
    stored = bulk.rows(connection, select(pages.c.page).filter_by(table_id=table).order_by(pages.c.id))
    for (page,), (_, its) in zip(stored, versions, strict=True):
        yield decode(page)
        yield from (Version(*row[:-1]) for row in its)
