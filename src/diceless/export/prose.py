"""A post's Markdown, read safely: typed HTML stays text, and nothing is fetched from elsewhere."""

import re
from collections.abc import Sequence
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence
from markdown_it.token import Token

_LABEL = r"[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
_HOST = rf"(?:{_LABEL}\.){{0,9}}(?=[a-z]){_LABEL}|(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)(?:\.(?=\d)|(?![.\d]))){{4}}"
_PATH = r"[\w\-.~!$&'()*+,;=:@/?%]*"
_LINK = re.compile(rf"https?://(?:{_HOST})(?::\d{{1,5}})?(?:[/?]{_PATH})?(?:#{_PATH})?|mailto:[\w.+-]+@[\w.-]+", re.I)
_FENCE = re.compile(r"[`~]+[a-z0-9+#-]*")
_DEEPEST = 20
_MARKS = re.compile(r"[\x00-\x1f\\`*_~\[<&]")


class _Reader(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Only a whole web or mail address is a link. Any other would lead nowhere in an export or a feed."""
        return bool(_LINK.fullmatch(url))


def _fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Markdown hides the rest of a fence's first line, so "~~~ Next day ~~~" must not open one."""
    opening = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()
    return line + 1 < end and bool(_FENCE.fullmatch(opening)) and fence(state, line, end, silent)


# This preset escapes typed HTML. A remote image would track its readers, and references can multiply a post's size.
_reader = _Reader("js-default", {"breaks": True, "xhtmlOut": True, "maxNesting": _DEEPEST + 2})
_reader.disable(["image", "table", "reference"])
_reader.block.ruler.at("fence", _fence, {"alt": ["paragraph", "blockquote", "list"]})
_as_typed = MarkdownIt("zero").enable("newline")
# A heading in a post must not pass for one of the page's own.
_reader.add_render_rule("heading_open", lambda *_: "<p><strong>")
_reader.add_render_rule("heading_close", lambda *_: "</strong></p>\n")


def is_plain(markdown: str) -> bool:
    """Is a post one line with no markup? Most posts are, and need no parsing."""
    return markdown[:1].isalpha() and not markdown[-1].isspace() and not _MARKS.search(markdown)


def is_one_line(markdown: str) -> bool:
    """Is a post at most one line of a paragraph, which can follow other text?"""
    if len(markdown.splitlines()) > 1:
        return False
    return is_plain(markdown) or all(
        token.type in ("paragraph_open", "inline", "paragraph_close") for token in tokens(markdown)
    )


def tokens(markdown: str) -> Sequence[Token]:
    """Parse a post. One that is nested more deeply than anyone writes is shown as it was typed."""
    parsed = _reader.parse(markdown)
    deep = any(each.level > _DEEPEST for token in parsed for each in (token, *(token.children or ())))
    return _as_typed.parse(markdown) if deep else parsed


def to_html(markdown: str) -> str:
    if is_plain(markdown):
        return f"<p>{escape(markdown, quote=False)}</p>\n"
    html: str = _reader.renderer.render(tokens(markdown), _reader.options, {})
    return html
