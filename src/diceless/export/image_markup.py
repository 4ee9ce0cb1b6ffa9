"""Pictures in Markdown: reading the uploaded ones, and drawing them. Any other image stays text."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from diceless.kit.images import MARKDOWN, WIDTHS, Shown

Drawing = Callable[[Shown, bool], str]
"""Gives a picture's HTML. It is also told whether the picture is inside a link."""

_WIDEST, _TALLEST = 720, 440  # CSS pixels


def add_images(reader: MarkdownIt) -> None:
    """The token's content is the picture's description. A render's `env["images"]` may hold another `Drawing`."""
    reader.inline.ruler.before("image", "upload", _read)
    reader.add_render_rule("image", _render)


def _read(state: StateInline, silent: bool) -> bool:
    if not (found := MARKDOWN.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token, shown = state.push("image", "img", 0), Shown.of(found)
        token.content, token.meta = shown.description, {"shown": shown, "linked": state.linkLevel > 0}
    state.pos = found.end()
    return True


def _render(_: object, tokens: Sequence[Token], at: int, _options: object, env: dict[str, Any]) -> str:
    draw: Drawing = env.get("images") or _on_the_web
    return draw(tokens[at].meta["shown"], tokens[at].meta["linked"])


def alt_attribute(shown: Shown) -> str:
    return f'alt="{escape(shown.alt or "A picture")}"'


def _on_the_web(shown: Shown, linked: bool) -> str:
    """Draw a picture at a size that is known before it loads, so that nothing jumps. It links to its largest copy."""
    scale = min(1, _WIDEST / shown.width, _TALLEST / shown.height)
    width, height = (max(1, round(each * scale)) for each in (shown.width, shown.height))
    copies = ", ".join(f"{shown.sized(each)} {each}w" for each in sorted({*WIDTHS, shown.width}) if each <= shown.width)
    image = (
        f'<img src="{shown.sized(width)}" srcset="{copies}" sizes="(max-width: {width}px) 100vw, {width}px" '
        f'width="{width}" height="{height}" {alt_attribute(shown)} loading="lazy" decoding="async" />'
    )
    return f'<span class="picture">{image}</span>' if linked else f'<a class="picture" href="{shown.path}">{image}</a>'
