"""The story as one HTML file that needs nothing else. The EPUB is made of the same pieces, so they are valid XML."""

import html
from importlib.resources import files
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO

from diceless.export.book_images import Embedded
from diceless.export.image_markup import Drawing
from diceless.export.prose import render
from diceless.export.story import Chapter, Story, first_and_rest, quoted, remarks
from diceless.kit.text.direction import direction, isolated
from diceless.kit.text.sanitising import printable
from diceless.service.results import Entry

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def escape(text: str) -> str:
    return html.escape(printable(text), quote=False)


def stylesheet(name: str) -> str:
    return (files(__package__) / f"{name}.css").read_text(encoding="utf-8")


def title_page(story: Story) -> str:
    cast = "".join(f"<li>{escape(line)}</li>" for line in story.cast)
    return (
        f'<header class="title"><h1 dir="auto">{escape(story.title)}</h1>'
        f'<p class="subtitle">{escape(story.subtitle)}</p>'
        f'<ul class="cast">{cast}</ul><p class="told">{escape(story.told)}</p></header>\n'
    )


def heading(chapter: Chapter, number: int) -> str:
    return f'<h2 id="chapter-{number}" dir="auto">{escape(chapter.title)}</h2>\n<p class="day">{chapter.day}</p>\n'


def drawn(entry: Entry, images: Drawing) -> str:
    if entry.kind == "scene":
        return f"<h3>{escape(entry.body)}</h3>\n"
    remark = f' <span class="remark">({escape(said)})</span>' if (said := remarks(entry)) else ""
    marks = (
        f'id="entry-{entry.label}" class="{"post " + entry.kind if entry.by else "aside"}{" private" * entry.private}"'
    )
    if not entry.by:
        shape = "<s>{}</s>" if entry.struck else "{}"
        first, rest = first_and_rest(entry)
        more = _indented(f"<p>{shape.format('<br />'.join(map(escape, rest.splitlines())))}</p>") if rest else ""
        return f"<div {marks}><p>{shape.format(escape(first))}{remark}</p>{more}</div>\n"
    quote = f'<blockquote class="quote"><p>{escape(answered)}</p></blockquote>' if (answered := quoted(entry)) else ""
    post = render(entry.body, images)
    words = _indented(printable(post.html), direction(post.excerpt))
    return f'<div {marks}><p class="by">{escape(isolated(entry.by, [entry.by]))}{remark}</p>{quote}{words}</div>\n'


def _indented(words: str, way: str = "") -> str:
    """Wrap people's words in a blockquote, so that they cannot pose as another entry, even without our styles."""
    return f'<blockquote class="words" dir="{way or "ltr"}">{words}</blockquote>'


def write(story: Story, out: IO[bytes]) -> None:
    contents, images = [], Embedded(story)
    with TemporaryFile() as body:  # The contents come first, and are known last.
        for number, chapter in enumerate(story.chapters(), 1):
            contents.append(f'<li dir="auto"><a href="#chapter-{number}">{escape(chapter.title)}</a></li>\n')
            body.write(heading(chapter, number).encode())
            body.writelines(drawn(entry, images).encode() for entry in chapter.entries)
        nav = f'<nav aria-label="Contents"><ol>\n{"".join(contents)}</ol></nav>\n' if len(contents) > 1 else ""
        start = (
            '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8" />\n'
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}" />\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1" />\n'
            f"<title>{escape(story.title)}</title>\n<style>\n{stylesheet('story')}{stylesheet('page')}</style></head>\n"
            f"<body>{title_page(story)}{nav}<main>\n"
        )
        out.write(start.encode())
        body.seek(0)
        copyfileobj(body, out)
    out.write(b"</main></body></html>\n")
