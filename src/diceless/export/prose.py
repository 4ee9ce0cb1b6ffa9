"""A post's Markdown, read safely: typed HTML stays text, and nothing is fetched from elsewhere."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from diceless.export import page_links
from diceless.export.dialect import addresses, blocks, directions, marks, spoilers
from diceless.export.image_markup import Drawing, add_images
from diceless.export.text_cache import TextCache
from diceless.kit.text.direction import RIGHT_TO_LEFT
from diceless.kit.text.names import clipped
from diceless.kit.text.sanitising import printable
from diceless.kit.text.spoilers import COVER

_LABEL = r"[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
_HOST = rf"(?:{_LABEL}\.){{0,9}}(?=[a-z]){_LABEL}|(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)(?:\.(?=\d)|(?![.\d]))){{4}}"
_PATH = r"[\w\-.~!$&'()*+,;=:@/?%]*"
_LINK = re.compile(rf"https?://(?:{_HOST})(?::\d{{1,5}})?(?:[/?]{_PATH})?(?:#{_PATH})?|mailto:[\w.+-]+@[\w.-]+", re.I)
_DEEPEST = 20
_STEPS_A_CHARACTER = 2
_TOKENS_A_CHARACTER = 3  # A table fills its short rows with empty cells, which could be many more.
LONGEST_EXCERPT = 200  # characters
_MARKS = re.compile(rf"[\x00-\x1f\x7f-\x9f\\`*_~\[|\u2028\u2029{RIGHT_TO_LEFT}]")
_BLANK_LINE = re.compile(r"^[^\S\n]+$", re.M)  # Word processors leave no-break spaces on one.


class _Reader(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Only a whole web or mail address is a link. Any other would lead nowhere in an export or a feed."""
        return bool(_LINK.fullmatch(url))


class _TooInvolved(Exception):
    pass


def _count_step(state: StateBlock | StateInline, *_: object) -> bool:
    """A rule that matches nothing. It stops a parse that would take more than linear time, as some quotes do."""
    state.env["steps left"] -= 1
    if state.env["steps left"] < 0 or len(state.tokens) > state.env["most tokens"]:
        raise _TooInvolved
    return False


def new_reader(post: bool) -> MarkdownIt:
    """Make a parser for posts, or else the start of one for pages. Use it through `tokens`."""
    # This preset escapes typed HTML. A remote image would track its readers, and references can multiply a text's size.
    reader = _Reader("js-default", {"breaks": True, "xhtmlOut": True, "maxNesting": _DEEPEST + 2})
    reader.disable(["image", "reference", "code"])
    if post:  # Prose has dashes, years, underlines, "&" and "<" of its own.
        reader.disable(["list", "lheading", "entity", "autolink"])
    add_images(reader)
    reader.use(blocks.plugin, post).use(marks.plugin, post).use(addresses.plugin, titles=not post)
    reader.use(page_links.plugin).use(spoilers.plugin).use(directions.plugin)
    reader.block.ruler.before("table", "count", _count_step, {"alt": ["paragraph", "blockquote", "list"]})
    reader.inline.ruler.before("text", "count", _count_step)
    return reader


def _allowance(markdown: str) -> dict[str, int]:
    length = 250 + len(markdown)
    return {"steps left": _STEPS_A_CHARACTER * length, "most tokens": _TOKENS_A_CHARACTER * length}


def set_up(parser: MarkdownIt) -> MarkdownIt:
    """A parser sets itself up at its first use, which two threads must not share."""
    parser.parse("a", _allowance("a"))
    return parser


def _heading_as_bold(state: StateCore) -> None:
    """A heading in a post must not pass for one of the page's own."""
    for at, token in enumerate(state.tokens):
        if token.type == "heading_open":
            text, closing = state.tokens[at + 1 : at + 3]
            token.tag = closing.tag = "p"
            opening = Token("strong_open", "strong", 1)
            text.children = [opening, *(text.children or ()), Token("strong_close", "strong", -1)]


_reader = new_reader(post=True)
_reader.core.ruler.push("headings", _heading_as_bold)
set_up(_reader)
_as_typed = set_up(MarkdownIt("zero", {"breaks": True, "xhtmlOut": True}).enable("newline").use(directions.plugin))


def is_plain(markdown: str) -> bool:
    """Is a post one line with no markup? Most posts are, and need no parsing."""
    if not markdown or markdown[0] in "#>-" or markdown != markdown.strip() or _MARKS.search(markdown):
        return False
    return "://" not in markdown and "www." not in markdown


def is_one_line(markdown: str) -> bool:
    """Is a post at most one line of a paragraph, which can follow other text?"""
    if len(markdown.splitlines()) > 1:
        return False
    return is_plain(markdown) or all(
        token.type in ("paragraph_open", "inline", "paragraph_close") for token in tokens(markdown)
    )


def tokens(markdown: str, reader: MarkdownIt = _reader) -> Sequence[Token]:
    """Parse a post. One that is deeper or more involved than anyone writes is shown as it was typed."""
    markdown = _BLANK_LINE.sub("", printable(markdown))
    try:
        parsed = reader.parse(markdown, _allowance(markdown))
    except _TooInvolved:
        return _as_typed.parse(markdown)
    deep = any(each.level > _DEEPEST for each in (*parsed, *_flat(parsed)))
    return _as_typed.parse(markdown) if deep else parsed


def _flat(parsed: Sequence[Token]) -> Iterator[Token]:
    return (each for token in parsed for each in token.children or (token,))


class Rendered(NamedTuple):
    html: str
    excerpt: str
    """Its start as one line of plain text, of at most `LONGEST_EXCERPT` characters."""
    linked: str = ""
    """If it has [[links]], which `html` shows as their labels: the HTML for `page_links.resolved`."""


def render(markdown: str, images: Drawing | None = None) -> Rendered:
    """Render a post afresh. An export does, since it reads each post once and would only flush the cache."""
    if is_plain(markdown):
        return Rendered(f"<p>{escape(markdown, quote=False)}</p>\n", clipped(markdown, LONGEST_EXCERPT))
    return from_tokens(tokens(markdown), _reader, images)


def from_tokens(parsed: Sequence[Token], reader: MarkdownIt, images: Drawing | None = None) -> Rendered:
    html = reader.renderer.render(parsed, reader.options, {"images": images})
    start = clipped(" ".join(_text(parsed).split(maxsplit=LONGEST_EXCERPT)), LONGEST_EXCERPT)
    labelled = page_links.as_labels(html)
    return Rendered(labelled, start, "" if labelled == html else html)


def _text(parsed: Sequence[Token]) -> str:
    parts, hidden = [], False
    for each in _flat(parsed):
        if each.tag == "spoiler":
            hidden = each.nesting > 0
            parts.append(COVER * hidden)
        elif not hidden:
            parts.append(each.content + " " * (each.block or each.tag == "br"))
    return "".join(parts)


def plain_text(parsed: Sequence[Token]) -> str:
    """Give all of a text without its markup or its spoilers, on one line."""
    return " ".join(_text(parsed).split())


_cached = TextCache(render, most_bytes=40_000_000, quick=500)


def rendered(markdown: str) -> Rendered:
    """Give a post, rendered once for all its readers. For a long post that is new, it may block."""
    return render(markdown) if len(markdown) < 500 and is_plain(markdown) else _cached(markdown)


def excerpt(markdown: str, most: int = LONGEST_EXCERPT) -> str:
    """Give the start of a post as one line of plain text, unescaped. It shares the work of `rendered`."""
    return clipped(rendered(markdown).excerpt, most)
