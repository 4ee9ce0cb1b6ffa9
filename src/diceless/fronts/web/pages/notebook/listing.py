"""The notebook's list: a folder at a time, or what a search finds."""

import re
from bisect import bisect_left
from collections import Counter
from typing import NamedTuple

from diceless.export import page_prose
from diceless.kit.pages import Part
from diceless.kit.text.folding import fold_text
from diceless.kit.text.names import fold
from diceless.service.notebook.access import Page
from diceless.service.notebook.notebook import Notebook
from diceless.service.read.feed import search_words

ROWS = 100
FOUND = 20
_BEFORE, _AFTER = 40, 140  # characters around a word that is found


class Folder(NamedTuple):
    name: str
    path: str
    pages: int


class Listing(NamedTuple):
    path: list[Folder]
    """The folders that lead to this one, and itself."""
    pinned: list[Page]
    rows: list[Folder | Page]
    more: bool


def listing(notebook: Notebook, folder: str, skip: int) -> Listing:
    """A folder that has become empty gives way to the top."""
    pages, start = notebook.pages(), f"{folder}/" if folder else ""
    inside = [page for page in pages if f"{page.folder}/".startswith(start)]
    if folder and not inside:
        folder, start, inside = "", "", pages
    below = Counter(page.folder.removeprefix(start).partition("/")[0] for page in inside if page.folder != folder)
    rows: list[Folder | Page] = [Folder(name, start + name, below[name]) for name in sorted(below, key=_in_order)]
    rows += sorted((page for page in inside if page.folder == folder), key=lambda page: _in_order(page.name))
    pinned = [] if folder or skip else sorted((page for page in pages if page.pinned), key=lambda p: _in_order(p.name))
    return Listing(path_to(folder), pinned[:ROWS], rows[skip : skip + ROWS], len(rows) > skip + ROWS)


def path_to(folder: str) -> list[Folder]:
    names = folder.split("/") if folder else []
    return [Folder(name, "/".join(names[: at + 1]), 0) for at, name in enumerate(names)]


def _in_order(name: str) -> str:
    """Give a sort key by which "Session 2" comes before "Session 10"."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), fold(name))


class Match(NamedTuple):
    page: Page
    words: str
    secret: bool
    """The words are from the page's secret part."""


def matches(notebook: Notebook, words: str) -> list[Match]:
    pages = notebook.search(words, FOUND)
    return [_match(notebook, page, search_words(words)) for page in pages]


def _match(notebook: Notebook, page: Page, words: list[str]) -> Match:
    parts: list[Part] = ["text", "secret"] if page.sees_secret else ["text"]
    for part in parts:
        for line in notebook.text(page, part).text.split("\n"):
            if _holds(line, words):
                return Match(page, _around(page_prose.plain_text(line[:2000]), words), part == "secret")
    return Match(page, "", False)


def _holds(text: str, words: list[str]) -> bool:
    return any(map(fold_text(text).__contains__, words))


def _around(line: str, words: list[str]) -> str:
    """Folding changes a text's length, so the place is that of the shortest start which holds a word."""
    at = bisect_left(range(len(line)), True, key=lambda end: _holds(line[:end], words)) if _holds(line, words) else 0
    start = line.rfind(" ", 0, at - _BEFORE) + 1 if at > _BEFORE else 0
    return "…" * bool(start) + line[start : at + _AFTER] + "…" * (len(line) > at + _AFTER)
