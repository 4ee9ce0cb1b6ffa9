"""Storing pages, with the keys and words by which they are found."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec import json
from msgspec.structs import astuple
from sqlalchemy import Connection, Delete

from diceless.kit.images import described
from diceless.kit.pages import PageChange, Part, StoredPage, Version
from diceless.kit.text.folding import fold_text
from diceless.kit.text.links import links_in, titles_meant, without_hidden_titles
from diceless.kit.text.names import fold
from diceless.store.database import insert
from diceless.store.games import answers
from diceless.store.notebook.reading import Key, time_key
from diceless.store.schema.images import image_uses
from diceless.store.schema.notebook import page_keys, page_versions, page_words, pages

_PARTS: tuple[Part, ...] = ("text", "secret")
_LINKS: dict[Part, tuple[Key, ...]] = {"text": ("text", "plain link"), "secret": ("secret",)}
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~]+")


def searched(text: str) -> list[str]:
    """Give each word of a text once, folded, and without the punctuation that Markdown uses."""
    return list(dict.fromkeys(_WORD.findall(fold_text(text))))


def save(connection: Connection, table: int, changes: Sequence[PageChange]) -> None:
    """No statement's result is read, so it can be part of a pipeline."""
    kept = list(({each.page.id: each.page for each in changes}).values())
    ids = [page.id for page in kept]
    connection.execute(pages.delete().where(pages.c.table_id == table, pages.c.id.in_(ids)))
    connection.execute(_keys_of(table, ids).where(page_keys.c.kind.not_in(_LINKS["text"] + _LINKS["secret"])))
    insert(connection, pages, ((table, page.id, _readers(page), json.encode(page).decode()) for page in kept))
    insert(connection, page_keys, ((table, page.id, *key) for page in kept for key in dict.fromkeys(_keys(page))))
    add_versions(connection, table, [(each.page.id, version) for each in changes for version in each.versions])
    newest = {(each.page.id, version.part): version for each in changes for version in each.versions}
    index(connection, table, [(page, version) for (page, _), version in newest.items()])
    for each in changes:
        if each.erase:
            _erase(connection, table, each)


def add_versions(connection: Connection, table: int, versions: Iterable[tuple[int, Version]]) -> None:
    insert(connection, page_versions, ((table, page, *astuple(version)) for page, version in versions))


def index(connection: Connection, table: int, newest: Sequence[tuple[int, Version]]) -> None:
    """Make these pages' words and links those of these versions."""
    for part in _PARTS:
        if ids := [page for page, version in newest if version.part == part]:
            connection.execute(_keys_of(table, ids).where(page_keys.c.kind.in_(_LINKS[part])))
            its = page_words.delete().filter_by(table_id=table, part=part)
            connection.execute(its.where(page_words.c.page.in_(ids)))
    words = ((table, each.part, page, _words(each.text)) for page, each in newest)
    links = {
        (table, page, kind, title)
        for page, each in newest
        for link in links_in(each.text)
        for title in titles_meant(link.target)
        for kind in ((each.part,) if link.labelled else _LINKS[each.part])
    }
    insert(connection, page_words, words)
    insert(connection, page_keys, sorted(links))


def _words(text: str) -> str:
    return " ".join(searched(without_hidden_titles(described(text))))


def _keys_of(table: int, ids: Sequence[int]) -> Delete:
    return page_keys.delete().where(page_keys.c.table_id == table, page_keys.c.page.in_(ids))


def _readers(page: StoredPage) -> str:
    return f",{','.join(map(str, (page.writer, *page.readers)))},"


def _keys(page: StoredPage) -> Iterator[tuple[Key, str]]:
    yield "title", fold(page.title)
    yield "writer", str(page.writer)
    yield "changed", time_key(max((page.at, *(each.at for each in page.readers.values()))))
    yield from (("former title", fold(each.title)) for each in page.former_titles)
    yield from (("pinned by", str(seat)) for seat in page.pinned_by)
    yield from (("card", str(words)) for words in page.cards)


def _erase(connection: Connection, table: int, change: PageChange) -> None:
    page = change.page
    if change.erase == "page":
        connection.execute(pages.delete().filter_by(table_id=table, id=page.id))
        for rows in (page_keys, page_words):
            connection.execute(rows.delete().filter_by(table_id=table, page=page.id))
        answers.forget(connection, table, page.title)
    for part in _PARTS:
        kept = page.newest(part) + 1 if change.erase == "page" else change.oldest_kept(part)
        its = page_versions.delete().filter_by(table_id=table, page=page.id, part=part)
        connection.execute(its.where(page_versions.c.number < kept))
        uses = image_uses.delete().filter_by(table_id=table, holder=page.id, kind=part)
        connection.execute(uses.where(image_uses.c.part < kept))
