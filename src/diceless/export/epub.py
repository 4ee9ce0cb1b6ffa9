"""The story as an EPUB 3 book: a cover, a title page, the contents, and a chapter for each scene."""

import textwrap
from collections.abc import Iterator
from typing import IO
from uuid import NAMESPACE_URL, uuid5
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from diceless.export.book_images import Packed
from diceless.export.dialect import spoilers
from diceless.export.page import drawn, escape, heading, stylesheet, title_page
from diceless.export.story import Chapter, Story
from diceless.kit.text.names import clipped, listed
from diceless.kit.text.spoilers import COVER

_LONGEST_FILE = 150_000  # characters. Small readers stall on more, so a long chapter goes on in another file.

_XML = '<?xml version="1.0" encoding="utf-8"?>\n'
_CONTAINER = f"""{_XML}<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>
<rootfile full-path="book/package.opf" media-type="application/oebps-package+xml"/>
</rootfiles></container>"""


def write(story: Story, out: IO[bytes]) -> None:
    with ZipFile(out, "w") as book:

        def add(name: str, text: str | bytes, method: int = ZIP_DEFLATED) -> None:
            book.writestr(ZipInfo(name), text, method)

        add("mimetype", "application/epub+zip", ZIP_STORED)
        add("META-INF/container.xml", _CONTAINER)
        add("book/story.css", stylesheet("story"))
        add("book/cover.svg", _cover(story))
        add("book/title.xhtml", _document(story.title, title_page(story)))
        images = Packed(story, lambda name, content: add(f"book/{name}", content, ZIP_STORED))
        names, contents = ["title", "contents"], ['<li><a href="title.xhtml">Title page</a></li>']
        for number, chapter in enumerate(story.chapters(), 1):
            contents.append(f'<li><a href="chapter-{number}-1.xhtml">{escape(chapter.title)}</a></li>')
            for part, body in enumerate(_parts(chapter, number, images), 1):
                names.append(f"chapter-{number}-{part}")
                add(f"book/{names[-1]}.xhtml", _document(chapter.title, _with_notes(body)))
        nav = f'<nav epub:type="toc"><h2>Contents</h2><ol>{"".join(contents)}</ol></nav>'
        add("book/contents.xhtml", _document("Contents", nav))
        add("book/package.opf", _package(story, names, images.manifest))


def _parts(chapter: Chapter, number: int, images: Packed) -> Iterator[str]:
    pieces, length = [heading(chapter, number)], 0
    for piece in (drawn(entry, images) for entry in chapter.entries):
        if length > _LONGEST_FILE:
            yield "".join(pieces)
            pieces, length = [], 0
        pieces.append(piece)
        length += len(piece)
    yield "".join(pieces)


def _with_notes(body: str) -> str:
    """Make each spoiler a note, which a reader opens by a tap or finds at the end. A book's checkbox may not work."""
    notes: list[str] = []

    def note(hidden: str) -> str:
        n = len(notes) + 1
        back = f'<a href="#to-spoiler-{n}">Spoiler {n}</a>'
        notes.append(f'<aside epub:type="footnote" id="spoiler-{n}"><p>{back}</p><p dir="auto">{hidden}</p></aside>\n')
        return f'<a epub:type="noteref" id="to-spoiler-{n}" href="#spoiler-{n}">{COVER}</a>'

    body = spoilers.redrawn(body, note)
    return f'{body}<div class="notes">{"".join(notes)}</div>' if notes else body


def _document(title: str, body: str) -> str:
    return f"""{_XML}<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops" lang="en" xml:lang="en">
<head><title>{escape(title)}</title><link rel="stylesheet" type="text/css" href="story.css"/></head>
<body>{body}</body></html>"""


def _package(story: Story, names: list[str], images: str) -> str:
    nav = {"contents": ' properties="nav"'}
    items = "".join(
        f'<item id="{name}" href="{name}.xhtml" media-type="application/xhtml+xml"{nav.get(name, "")}/>\n'
        for name in names
    )
    return f"""{_XML}<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:identifier id="id">{uuid5(NAMESPACE_URL, f"diceless:{story.title}/{story.told}").urn}</dc:identifier>
<dc:title>{escape(story.title)}</dc:title>
{"".join(f"<dc:creator>{escape(name)}</dc:creator>" for name in story.authors)}
<dc:description>{escape(story.subtitle)}. {escape(story.told)}.</dc:description>
<dc:language>en</dc:language>
<meta property="dcterms:modified">{story.ended.date()}T00:00:00Z</meta>
<meta name="cover" content="cover"/>
</metadata>
<manifest>
<item id="style" href="story.css" media-type="text/css"/>
<item id="cover" href="cover.svg" media-type="image/svg+xml" properties="cover-image"/>
{items}{images}</manifest>
<spine>{"".join(f'<itemref idref="{name}"/>' for name in names)}</spine>
</package>"""


def _cover(story: Story) -> str:
    """Draw the title over a lamp's rings."""
    width, size = (14, 58) if len(story.title) <= 40 else (22, 38)
    lines = textwrap.wrap(story.title, width)
    top = 250 - (len(lines) - 1) * size * 0.6
    title = "".join(
        f'<text x="300" y="{top + place * size * 1.2:.0f}" font-size="{size}">{escape(line)}</text>'
        for place, line in enumerate(lines)
    )
    rings = "".join(f'<circle cx="300" cy="590" r="{r}" opacity="{1.15 - r / 130:.2f}"/>' for r in range(30, 131, 20))
    return f"""{_XML}<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 900" width="600" height="900">
<rect width="600" height="900" fill="#22303a"/>
<g fill="none" stroke="#d2a960" stroke-width="2"><rect x="28" y="28" width="544" height="844"/>{rings}</g>
<circle cx="300" cy="590" r="12" fill="#d2a960"/>
<g font-family="Palatino, Georgia, serif" text-anchor="middle" fill="#f5eddc">{title}
<text x="300" y="415" font-size="26" font-style="italic" fill="#d2a960">{escape(story.subtitle)}</text>
<text x="300" y="805" font-size="22">{escape(clipped(listed(story.authors), 42))}</text></g>
</svg>"""
