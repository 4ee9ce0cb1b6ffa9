"""[[Links]] to pages, in Markdown. A text is rendered once with its links marked, and then resolved for each reader.

The mark is an element of our own, which nobody can type, since a typed "<" is always escaped.
"""

import re
from collections.abc import Callable, Sequence
from html import escape, unescape

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from diceless.kit.text.links import LINK, Link, label_of

_MARKED = re.compile(r'<page-link to="([^"]*)"( labelled)?>([^<]*)</page-link>')


def _parse(state: StateInline, silent: bool) -> bool:
    """Obsidian's `![[Title]]` would embed a page. Here it is a link like any other."""
    link = LINK.match(state.src, state.pos + (state.src[state.pos] == "!"), state.posMax)
    # Looking ahead for the end of a web link's text, this would count as a link within a link, and spoil both.
    if not link or silent:
        return False
    token = state.push("text" if state.linkLevel else "page_link", "", 0)
    token.content, token.meta, state.pos = label_of(link), {"link": Link.of(link)}, link.end()
    return True


def _mark(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    target, labelled = tokens[at].meta["link"]
    return f'<page-link to="{escape(target)}"{" labelled" * labelled}>{escape(tokens[at].content)}</page-link>'


def plugin(reader: MarkdownIt) -> None:
    reader.inline.ruler.before("link", "page_link", _parse)
    reader.add_render_rule("page_link", _mark)


def _link(mark: re.Match[str]) -> Link:
    return Link(unescape(mark[1]), bool(mark[2]))


def links(html: str) -> list[Link]:
    return list(map(_link, _MARKED.finditer(html)))


def as_labels(html: str) -> str:
    return _MARKED.sub(r"\3", html)


def resolved(html: str, draw: Callable[[Link, str], str]) -> str:
    """Draw each marked link, with its label as HTML."""
    return _MARKED.sub(lambda mark: draw(_link(mark), mark[3]), html)
