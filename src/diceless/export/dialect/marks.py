"""Telling the marks inside a paragraph from the same characters in ordinary writing."""

import re
from collections.abc import Callable
from functools import partial

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis, strikethrough

from diceless.export.dialect import addresses

Rule = Callable[[StateInline, bool], bool]

_NEXT_MARK = re.compile(rf"[\n!&*<=\[\\\]_`|~]|{addresses.START}")
_SPACED = r"[\da-zA-ZÀ-ÖØ-öø-\u052f\u1e00-\u1fff]"  # Digits, and scripts in which a word's start and end show.
_CJK = re.compile("[\u0e00-\u0eff\u1100-\u11ff\u2e80-\ud7ff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
_NEVER_MARKS = [
    r"(?<=¯)\\_.{1,12}?_/",  # ¯\_(ツ)_/¯
    r"(?<=[\d)])\*+(?=[\d(])",  # 2*3*(4+1)
    r"(?<=([-^;.=@+'\"]))[_*](?=\1)|(?<=[(\[>])[_*]+(?=[)\]<])",  # ^_^ >_< (*)
    r"(?<![\w*])\*[-_.^]\*(?![\w*])",  # *_*
]
_NO_MARKS_IN_POSTS = [
    rf"(?<={_SPACED})(?:\*+|`)(?={_SPACED})",  # d*mn, don`t
    r"`(?=\s)",  # As with emphasis, a mark that opens has no space after it.
    r"\\(?![*_`~|\[#>])",  # \\server, /!\
]
_INDENT = re.compile(r"\n([ \t]+)")


def _text(state: StateInline, silent: bool) -> bool:
    """Take all up to the next place where a rule could match. The library's own rule passes bars and addresses."""
    mark = _NEXT_MARK.search(state.src, state.pos, state.posMax)
    return _take(state, silent, mark.start() if mark else state.posMax)


def _as_typed(state: StateInline, silent: bool, pattern: re.Pattern[str]) -> bool:
    found = pattern.match(state.src, state.pos, state.posMax)
    return bool(found and _take(state, silent, found.end()))


def _take(state: StateInline, silent: bool, end: int) -> bool:
    if end == state.pos:
        return False
    if not silent:
        state.pending += state.src[state.pos : end]
    state.pos = end
    return True


def _indent(state: StateInline, silent: bool) -> bool:
    """Keep the indent of a paragraph's later lines, as verse and typed lists have."""
    if silent or not (found := _INDENT.match(state.src, state.pos, state.posMax)):
        return False
    state.push("softbreak", "br", 0)
    state.pending, state.pos = "\xa0" * len(found[1].expandtabs(4)), found.end()
    return True


def beside_cjk(rule: Rule) -> Rule:
    """CommonMark wants a space outside marks that have punctuation inside, and these scripts have no spaces."""

    def lenient(state: StateInline, silent: bool) -> bool:
        start, known = state.pos, len(state.delimiters)
        if not rule(state, silent):
            return False
        before, after = state.src[start - 1 : start], state.src[state.pos : min(state.pos + 1, state.posMax)]
        if state.src[start] != "_" and _CJK.search(before + after):
            for mark in state.delimiters[known:]:
                mark.open, mark.close = bool(after.strip()), bool(before.strip())
        return True

    return lenient


def plugin(reader: MarkdownIt, post: bool) -> None:
    rules = reader.inline.ruler
    rules.at("text", _text)
    pattern = re.compile("|".join(_NEVER_MARKS + _NO_MARKS_IN_POSTS * post))
    rules.after("text", "as_typed", partial(_as_typed, pattern=pattern))
    rules.at("emphasis", beside_cjk(emphasis.tokenize))
    rules.at("strikethrough", beside_cjk(strikethrough.tokenize))
    if post:
        rules.before("newline", "indent", _indent)
