"""Giving each paragraph its own direction. It is written out as `dir`, since a book may not set it by a style."""

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from diceless.export.dialect.blocks import line_at
from diceless.kit.text.direction import direction, has_right_to_left


def _look(state: StateCore) -> None:
    state.env["right to left"] = has_right_to_left(state.src)
    state.env["may turn"] = state.env["right to left"] and "||" not in state.src  # That could cut a spoiler open.


def _turns(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """A line that runs the other way starts a paragraph."""
    if not (silent and state.env["may turn"] and (way := direction(line_at(state, line)))):
        return False
    above = (direction(line_at(state, each)) for each in range(line - 1, -1, -1))
    return next(filter(None, above), way) != way


def _mark(state: StateCore) -> None:
    if not state.env["right to left"]:
        return
    waiting: list[Token] = []  # The open blocks in which no letter has come yet.
    for token in state.tokens:
        if token.nesting > 0:
            waiting.append(token)
        elif token.nesting < 0:
            del waiting[-1:]
        elif way := direction("".join(each.content for each in token.children or [token] if each.type != "image")):
            for block in (*waiting, token):
                block.attrSet("dir", way)
            waiting.clear()
        for each in token.children or ():
            if each.type == "link_open" and each.info == "auto":
                each.attrSet("dir", "ltr")


def plugin(reader: MarkdownIt) -> None:
    reader.core.ruler.before("block", "look_for_directions", _look)
    reader.block.ruler.before("paragraph", "turns", _turns, {"alt": ["paragraph"]})
    reader.core.ruler.push("directions", _mark)
