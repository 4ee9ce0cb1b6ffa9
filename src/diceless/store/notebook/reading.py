"""Finding pages and their versions. Who may see them is for the caller to decide."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from msgspec import json
from sqlalchemy import ColumnElement, Connection, and_, bindparam, func, or_, select

from diceless.kit.pages import Part, StoredPage, Version
from diceless.store import bulk
from diceless.store.database import SOME, Database
from diceless.store.schema.notebook import page_keys, page_versions, page_words, pages

Key = Literal["title", "former title", "writer", "pinned by", "card", "changed", "text", "secret", "plain link"]
"""What a page can be looked up by. The last three are the folded titles that it links to: in each part, and in
its text with no label."""
Namesakes = list[StoredPage]
"""A page that was found, and then the others of its title, on which its name depends."""

decode = json.Decoder(StoredPage).decode

_ITS = pages.c.table_id == bindparam("table")


def _namesakes_column() -> ColumnElement[str]:
    own, same, other = page_keys.alias().c, page_keys.alias().c, pages.alias().c
    title = select(own.value).where(own.table_id == bindparam("table"), own.page == pages.c.id, own.kind == "title")
    alike = same.kind == "title", same.value == title.correlate(pages).scalar_subquery(), same.page != pages.c.id
    page = select(other.page).where(other.table_id == same.table_id, other.id == same.page).scalar_subquery()
    query = select(func.aggregate_strings(page, "\n")).where(same.table_id == bindparam("table"), *alike)
    return query.correlate(pages).scalar_subquery()


def _namesakes(page: str, others: str | None) -> Namesakes:
    return [decode(page), *map(decode, others.split("\n") if others else ())]


_PAGES = select(pages.c.page, _namesakes_column()).where(_ITS)
_BY_ID = _PAGES.where(pages.c.id.in_(SOME))
_OF_KIND = (page_keys.c.table_id == bindparam("table")) & (page_keys.c.kind == bindparam("kind"))
_KEYED = select(page_keys.c.page).where(_OF_KIND, page_keys.c.value.in_(SOME))
_BY_KEY = _PAGES.where(pages.c.id.in_(_KEYED))
_COUNT = _KEYED.with_only_columns(func.count())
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


def by_id(db: Database, table: int, ids: Iterable[int]) -> list[Namesakes]:
    return [_namesakes(*row) for row in db.rows_for(ids, _BY_ID, {"table": table})]


def by_key(db: Database, table: int, kind: Key, values: Iterable[str | int]) -> list[Namesakes]:
    return [_namesakes(*row) for row in db.rows_for(map(str, values), _BY_KEY, {"table": table, "kind": kind})]


def count(db: Database, table: int, writers: Iterable[int]) -> int:
    return db.row_as(int, _COUNT, {"table": table, "kind": "writer", "some": list(map(str, writers))}) or 0


def time_key(time: float) -> str:
    """Give a time as text that sorts as times do."""
    return f"{time:016.3f}"


def changed_since(db: Database, table: int, time: float, seat: int) -> list[Namesakes]:
    """Give the pages that have been written or shared since then, but none that is this seat's alone."""
    later = select(page_keys.c.page).where(_OF_KIND, page_keys.c.value > time_key(time))
    query = _PAGES.where(pages.c.id.in_(later), pages.c.readers != f",{seat},")
    return db.rows_as(_namesakes, query, {"table": table, "kind": "changed"})


def within(db: Database, table: int, reach: Reach, unless_titled: Sequence[str]) -> list[StoredPage]:
    """Give every page in reach; but none if one of them has any of these folded titles."""
    every = select(pages.c.page).where(_ITS, reach.clause)
    query = every.where(~every.where(pages.c.id.in_(_KEYED)).correlate(None).exists())
    return db.rows_as(decode, query, {"table": table, "kind": "title", "some": unless_titled})


def titled(db: Database, table: int, reach: Reach, words: Sequence[str], most: int) -> list[Namesakes]:
    """Give pages whose titles hold all these folded words, alphabetically, led by those that start with the first."""
    titles = (page_keys.c.table_id == table) & (page_keys.c.kind == "title") & _holds(page_keys.c.value, words)
    order = ~page_keys.c.value.startswith(words[0], autoescape=True), page_keys.c.value, pages.c.id
    query = _PAGES.where(titles, page_keys.c.page == pages.c.id, reach.clause).order_by(*order)
    return db.rows_as(_namesakes, query.limit(most), {"table": table})


def holding(db: Database, table: int, reach: Reach, part: Part, words: Sequence[str], most: int) -> list[Namesakes]:
    """Give the newest pages in which this part holds every one of these folded words."""
    parts = (page_words.c.table_id == table) & (page_words.c.part == part) & _holds(page_words.c.words, words)
    query = _PAGES.where(parts, page_words.c.page == pages.c.id, reach.clause).order_by(page_words.c.page.desc())
    return db.rows_as(_namesakes, query.limit(most), {"table": table})


def _holds(text: ColumnElement[str], words: Sequence[str]) -> ColumnElement[bool]:
    return and_(*(text.contains(word, autoescape=True) for word in words))


def version(db: Database, table: int, page: int, part: Part, number: int) -> Version | None:
    return db.row_as(Version, _VERSIONS.filter_by(table_id=table, page=page, part=part, number=number))


def newest_texts(db: Database, table: int, titles: Sequence[str], ids: Sequence[int]) -> dict[int, Version]:
    """Give the texts of the pages with these folded titles or these ids, by id."""
    each, other = page_versions.c, page_versions.alias().c
    newest = select(func.max(other.number)).where(
        other.table_id == table, other.page == each.page, other.part == "text"
    )
    query = _VERSIONS.add_columns(each.page).filter_by(table_id=table, part="text", number=newest.scalar_subquery())
    meant = _KEYED.union(select(pages.c.id).where(_ITS, pages.c.id.in_(ids)))
    rows = db.rows(query.where(each.page.in_(meant)), {"table": table, "kind": "title", "some": titles})
    return {row[-1]: Version(*row[:-1]) for row in rows}


def written_in_by_others(db: Database, table: int, writer: int) -> set[int]:
    """Give the ids of a writer's pages whose text has a version by someone else."""
    each = page_versions.c
    query = select(each.page).filter_by(table_id=table, part="text").where(each.page.in_(_KEYED), each.author != writer)
    return set(db.rows_as(int, query.distinct(), {"table": table, "kind": "writer", "some": [str(writer)]}))


def history(db: Database, table: int, page: int, part: Part, first: int, most: int) -> Sequence[tuple[int, int, float]]:
    """Give the number, author and time of the newest versions from `first` on, newest first."""
    each = page_versions.c
    query = select(each.number, each.author, each.at).filter_by(table_id=table, page=page, part=part)
    return db.rows(query.where(each.number >= first).order_by(each.number.desc()).limit(most))


def everything(connection: Connection, table: int) -> Iterator[StoredPage | Version]:
    """Give each page, followed by its versions."""
    each = page_versions.c
    query = _VERSIONS.add_columns(each.page).filter_by(table_id=table).order_by(each.page, each.part, each.number)
    versions = groupby(bulk.rows(connection, query), lambda row: row.page)
    stored = bulk.rows(connection, select(pages.c.page).filter_by(table_id=table).order_by(pages.c.id))
    for (page,), (_, its) in zip(stored, versions, strict=True):
        yield decode(page)
        yield from (Version(*row[:-1]) for row in its)
