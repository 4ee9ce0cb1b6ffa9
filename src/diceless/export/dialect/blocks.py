"""Quotations, headings, code and tables, where CommonMark would take ordinary writing for one, or lose words in it."""

import re
from functools import partial
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, blockquote, fence, heading, table

from diceless.kit.text.links import LINK
from diceless.kit.text.spoilers import SPOILER

_FENCE = re.compile(r"[`~]+[a-z0-9+#-]*")
_LANGUAGES = {"", "text", "txt", "md", "markdown", "json", "toml", "yaml", "html", "js", "py", "python", "sh"}
_QUOTE = re.compile(r">+(?:\s|$)")
_BAR = re.compile(rf"{LINK.pattern}|{SPOILER.pattern}|(?P<bar>(?<!\\)\|)")
_INNER_BAR = re.compile(r"(?<=[^\\])\|(?=.)")


def line_at(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()


def _fence(state: StateBlock, line: int, end: int, silent: bool, post: bool) -> bool:
    """Markdown hides the rest of a fence's first line, so "~~~ Next day ~~~" must not open one."""
    opening = line_at(state, line)
    if line + 1 >= end or not _FENCE.fullmatch(opening) or (post and opening[0] == "~"):
        return False
    found = fence(state, line, end, silent)
    if found and post and not silent and (code := state.tokens[-1]).info not in _LANGUAGES:
        code.content, code.info = f"{code.info}\n{code.content}", ""
    return found


def _quote(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A quotation needs its space, which ">_<" and ">5 guards" lack."""
    return bool(_QUOTE.match(line_at(state, line))) and blockquote(state, line, end, silent)


def _heading(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A heading needs words. Writers part two scenes with "#" or "###"."""
    return bool(line_at(state, line).strip("# \t")) and heading(state, line, end, silent)


def _ends_quote(state: StateBlock, _line: int, _end: int, silent: bool) -> bool:
    """The library asks this of a line with no ">", which is the answer and no part of the quotation."""
    return silent and state.parentType == "blockquote"


def _cells(row: str, count: int) -> list[str]:
    """Split a row at the bars that are in no link or spoiler. Its last cell takes all that is left."""
    bars = [each.start() for each in _BAR.finditer(row) if each["bar"]]
    start, end = 0 if 0 in bars else -1, len(row) - (len(row) - 1 in bars)
    edges = [start, *(at for at in bars if start < at < end), *[end] * count][:count]
    return [row[after + 1 : before].strip() for after, before in pairwise([*edges, end])]


def _table(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """The library drops a row's extra cells, and cuts a [[link|label]] open. Such a row is split again here."""
    known = len(state.tokens)
    if not table(state, line, end, silent):
        return False
    rows: dict[int, list[int]] = {}
    for at, token in enumerate(state.tokens[known:], known):
        if token.type == "inline" and token.map:
            rows.setdefault(token.map[0], []).append(at)
    for number, cells in rows.items():
        row = line_at(state, number)
        if len(_INNER_BAR.findall(row)) >= len(cells) or LINK.search(row):
            for at, text in zip(cells, _cells(row, len(cells)), strict=True):
                state.tokens[at].content = text
    for token in state.tokens[known:]:
        if style := token.attrs.pop("style", None):  # A cell's alignment. Inline styles are blocked.
            token.attrSet("class", str(style).removeprefix("text-align:"))
        elif token.type == "table_open":  # A wide table scrolls, so the keyboard must be able to reach it.
            token.attrSet("tabindex", "0")
    return True


def plugin(reader: MarkdownIt, post: bool) -> None:
    rules = reader.block.ruler
    rules.at("table", _table, {"alt": ["paragraph"]})
    rules.at("fence", partial(_fence, post=post), {"alt": ["paragraph", "blockquote", "list"]})
    if post:
        rules.at("blockquote", _quote, {"alt": ["paragraph", "blockquote"]})
        rules.at("heading", _heading, {"alt": ["paragraph", "blockquote"]})
        rules.before("paragraph", "ends_quote", _ends_quote, {"alt": ["blockquote"]})
