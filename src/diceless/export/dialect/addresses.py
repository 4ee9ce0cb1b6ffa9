"""Links: a pasted address is one, and `[words](address)` is one only if it has both parts.

The linkify plug-ins run on through Chinese and Japanese punctuation, and respell the address that they show.
"""

import re
from functools import partial

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, link

START = r"(?<![a-zA-Z0-9.@/])(?:(?i:https?)://|www\.(?=[\w-]{1,63}\.\w))"
_UNSPACED = "\u0e00-\u0eff\u2e80-\ud7ff"  # Scripts in which the next word may follow an address with no space.
_NEVER = r'\s<>"`|\\()\[\]{}«»' + "\u060c\u061b\u061f\u0964\u200e-\u206f\u3000-\u3004\u3008-\u301f\uff00-\uff65"
_PART = rf"(?:(?!(?<=[a-zA-Z0-9])[{_UNSPACED}])[^{_NEVER}])"
_PASTED = re.compile(rf"{START}(?:{_PART}|\({_PART}*+\)|\[{_PART}*+\](?!\())++")
_SENTENCE_MARKS = ".,:;!?'*~"


def _pasted(state: StateInline, silent: bool) -> bool:
    if silent or state.linkLevel or not (found := _PASTED.match(state.src, state.pos, state.posMax)):
        return False
    typed = found[0].rstrip(_SENTENCE_MARKS + "_=" * bool(state.delimiters))  # Those may close an emphasis.
    address = state.md.normalizeLink(f"https://{typed}" if typed[0] == "w" else typed)
    if state.md.validateLink(address):
        opening = state.push("link_open", "a", 1)
        opening.attrs, opening.info = {"href": address}, "auto"
        state.push("text", "", 0).content = typed
        state.push("link_close", "a", -1)
    else:
        state.pending += typed
    state.pos += len(typed)
    return True


def _whole_link(state: StateInline, silent: bool, titles: bool) -> bool:
    start = state.pos
    if not link(state, True):
        return False
    end, state.pos = state.pos, start
    middle = state.md.helpers.parseLinkLabel(state, start, True)
    words, target = state.src[start + 1 : middle].strip(), state.src[middle + 2 : end - 1].split()
    return bool(words and target) and (titles or len(target) == 1) and link(state, silent)


def plugin(reader: MarkdownIt, titles: bool) -> None:
    """Without `titles`, a link that has one stays text, since a phone or an export would never show it."""
    reader.inline.ruler.before("link", "pasted", _pasted)
    reader.inline.ruler.at("link", partial(_whole_link, titles=titles))
