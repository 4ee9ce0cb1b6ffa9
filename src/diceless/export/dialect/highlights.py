"""Obsidian's `==highlights==`, in Markdown. Their marks pair up as those of emphasis do."""

from markdown_it import MarkdownIt
from markdown_it.rules_inline.state_inline import Delimiter, StateInline

from diceless.export.dialect.marks import beside_cjk

_MARKER = ord("=")


def _parse(state: StateInline, silent: bool) -> bool:
    if silent or not state.src.startswith("==", state.pos, state.posMax):
        return False
    run = state.scanDelims(state.pos, True)
    state.push("text", "", 0).content = "=" * run.length
    if run.length == 2:
        state.delimiters.append(Delimiter(_MARKER, 0, len(state.tokens) - 1, -1, run.can_open, run.can_close))
    state.pos += run.length
    return True


def _mark_pairs(state: StateInline) -> None:
    for marks in (state.delimiters, *(each["delimiters"] for each in state.tokens_meta if each)):
        for start in (each for each in marks if each.marker == _MARKER and each.end >= 0):
            for mark, kind, nesting in (start, "mark_open", 1), (marks[start.end], "mark_close", -1):
                at = mark.token
                state.tokens[at] = state.tokens[at].copy(type=kind, tag="mark", nesting=nesting, content="")


def plugin(reader: MarkdownIt) -> None:
    reader.inline.ruler.before("emphasis", "highlight", beside_cjk(_parse))
    reader.inline.ruler2.before("emphasis", "highlight", _mark_pairs)
