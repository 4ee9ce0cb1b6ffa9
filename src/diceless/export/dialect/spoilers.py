"""`||Spoilers||` in Markdown. One is drawn as a checkbox's label, so touch and keyboard open it with no script."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from diceless.kit.text.spoilers import SPOILER

_OPEN = '<label class="spoiler"><input type="checkbox" aria-label="Show the spoiler" /><span>'
_CLOSE = "</span></label>"
_DRAWN = re.compile(f"{_OPEN}(.*?){_CLOSE}", re.DOTALL)


def _parse(state: StateInline, silent: bool) -> bool:
    if silent or state.linkLevel or not (found := SPOILER.match(state.src, state.pos, state.posMax)):
        return False
    end, state.pos, state.posMax = state.posMax, found.start() + 2, found.end() - 2
    state.push("spoiler_open", "spoiler", 1)
    state.md.inline.tokenize(state)
    state.push("spoiler_close", "spoiler", -1)
    state.pos, state.posMax = found.end(), end
    return True


def plugin(reader: MarkdownIt) -> None:
    reader.inline.ruler.before("link", "spoiler", _parse)
    reader.add_render_rule("spoiler_open", lambda *_: _OPEN)
    reader.add_render_rule("spoiler_close", lambda *_: _CLOSE)


def redrawn(html: str, draw: Callable[[str], str]) -> str:
    """Draw each spoiler in another way, from the HTML that it hides."""
    return _DRAWN.sub(lambda found: draw(found[1]), html)
