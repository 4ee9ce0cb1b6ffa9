"""The formats in which a story can be exported."""

from collections.abc import Callable
from typing import IO

from msgspec import Struct

from diceless.export import epub, markup, page
from diceless.export.story import Story


class Format(Struct, frozen=True):
    title: str
    about: str
    suffix: str
    media_type: str
    write: Callable[[Story, IO[bytes]], None]


STORY_FORMATS = {
    "epub": Format("EPUB", "an e-book", ".epub", "application/epub+zip", epub.write),
    "html": Format("HTML", "to read offline or print", ".html", "text/html", page.write),
    "markdown": Format("Markdown", "for notes and wikis", ".md", "text/markdown", markup.MARKDOWN.write),
    "bbcode": Format("BBCode", "to paste into a forum", ".txt", "text/plain", markup.BBCODE.write),
}
