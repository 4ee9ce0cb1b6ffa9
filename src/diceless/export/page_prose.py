"""A notebook page's Markdown: a post's, with headings, lists, checklists, and Obsidian's callouts and highlights."""

import re
from collections.abc import Sequence
from html import escape

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from diceless.export import prose
from diceless.export.dialect import highlights
from diceless.export.text_cache import TextCache
from diceless.kit.errors import Refused
from diceless.kit.text.folding import fold_text
from diceless.kit.text.sanitising import with_plain_breaks

_TOP_HEADING = 3  # The table's name and the page's title are above it.
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[^\n:]*:(?:\s|$)|---)((?:[^\n]*\n)*?)---[ \t]*(?:\n|\Z)")
_TASK = re.compile(r"\[([ xX])\](?:[ \t]+|$)")
_TASK_LINE = re.compile(r"(?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t])*\[([ xX])\]")
_CALLOUT = re.compile(r"\[!([\w-]{1,30})\][+-]?[ \t]*")
_WARNINGS = {"warning", "caution", "attention", "danger", "error", "failure", "bug"}


def _split_front_matter(markdown: str) -> tuple[str, str]:
    """Give the properties at the top of an Obsidian note, and the text without them, whose lines keep their numbers."""
    if not (found := _FRONT_MATTER.match(markdown)):
        return "", markdown
    return found[1].strip(), "\n" * found[0].count("\n") + markdown[found.end() :]


def _mark_blocks(state: StateCore) -> None:
    """Find tasks and callouts, and take their marks off the text before that is parsed."""
    for holder, paragraph, text in zip(state.tokens, state.tokens[1:], state.tokens[2:], strict=False):
        if paragraph.type != "paragraph_open" or not paragraph.map:
            continue
        if holder.type == "list_item_open" and (task := _TASK.match(text.content)):
            holder.attrSet("class", "task")
            text.content = text.content[task.end() :]
            text.meta["task"] = paragraph.map[0], task[1] != " "
        elif holder.type == "blockquote_open" and (callout := _CALLOUT.match(text.content)):
            holder.attrSet("class", "callout warning" if callout[1].lower() in _WARNINGS else "callout")
            title, line_break, rest = text.content[callout.end() :].partition("\n")
            text.content = (title or callout[1].capitalize()) + line_break + rest
            text.meta["callout"] = True


def _keep_numbers(state: StateCore) -> None:
    """Show a list's numbers as typed, unless each is 1, which asks for counting."""
    lists: list[list[Token]] = []
    for token in state.tokens:
        if token.type == "ordered_list_open":
            lists.append([])
        elif token.type == "list_item_open" and token.info:
            lists[-1].append(token)
        elif token.type == "ordered_list_close":
            items = lists.pop()
            if (typed := [int(each.info) for each in items]) not in ([1] * len(items), [*range(1, len(items) + 1)]):
                for item, number in zip(items, typed, strict=True):
                    item.attrSet("value", number)


_reader = prose.new_reader(post=False).use(highlights.plugin)
_reader.core.ruler.push("keep_numbers", _keep_numbers)
_reader.core.ruler.before("inline", "mark_blocks", _mark_blocks)
_reader.add_render_rule("properties", lambda _, each, at, *__: f'<p class="properties">{escape(each[at].info)}</p>\n')
prose.set_up(_reader)


def _label_task(text: list[Token], line: int, done: bool) -> None:
    box = Token("checkbox", "input", 0, {"type": "checkbox", "data-line": line, "disabled": "disabled"})
    box.attrSet("aria-label", prose.plain_text(text)[: prose.LONGEST_EXCERPT] or "Item")
    if done:
        box.attrSet("checked", "checked")
    text.insert(0, box)


def _embolden_first_line(text: list[Token]) -> None:
    end = next((at for at, each in enumerate(text) if each.tag == "br" and not each.level), len(text))
    text.insert(end, Token("strong_close", "strong", -1))
    text.insert(0, Token("strong_open", "strong", 1))


def _finish(parsed: Sequence[Token]) -> None:
    above: list[str] = []  # The headings that the text is under, as typed. Those shown skip no level.
    for at, token in enumerate(parsed):
        if token.type == "heading_open":
            above = [tag for tag in above if tag < token.tag] + [token.tag]
            token.tag = parsed[at + 2].tag = f"h{min(_TOP_HEADING + len(above) - 1, 6)}"
            token.attrSet("data-heading", fold_text("".join(each.content for each in parsed[at + 1].children or ())))
        elif token.children is not None and "task" in token.meta:
            _label_task(token.children, *token.meta["task"])
        elif token.children is not None and "callout" in token.meta:
            _embolden_first_line(token.children)


def render(markdown: str) -> prose.Rendered:
    """Render a page afresh. Its checkboxes are disabled, and each has the number of its line, from 0."""
    properties, text = _split_front_matter(with_plain_breaks(markdown))
    parsed = prose.tokens(text, _reader)
    _finish(parsed)
    if properties:  # They are shown, since whoever shares a page must see all that it holds.
        parsed = [Token("properties", "", 0, info=properties), *parsed]
    return prose.from_tokens(parsed, _reader)


rendered = TextCache(render, most_bytes=20_000_000, quick=500)
"""Give a page, rendered once for all its readers. It may block."""


def plain_text(markdown: str) -> str:
    return prose.plain_text(prose.tokens(markdown, _reader))


def with_live_boxes(html: str) -> str:
    return html.replace(' disabled="disabled"', "")  # A typed quotation mark is escaped, so only boxes hold this.


def ticked(markdown: str, line: int, done: bool) -> str:
    """Give the text with the checkbox on that line ticked or cleared."""
    lines = with_plain_breaks(markdown).split("\n")
    task = _TASK_LINE.match(lines[line]) if 0 <= line < len(lines) else None
    if not task:
        raise Refused("That item is no longer on the page. Look at the page again.")
    lines[line] = lines[line][: task.start(1)] + ("x" if done else " ") + lines[line][task.end(1) :]
    return "\n".join(lines)
