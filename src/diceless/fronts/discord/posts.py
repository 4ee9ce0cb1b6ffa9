"""Text in Discord's own Markdown. A post is parsed and written anew, so that it reads there as on the page."""

import re
from collections.abc import Iterator

from diceless.blocking import may_block
from diceless.export.markup import MARKDOWN, Dialect
from diceless.kit.text.sanitising import printable

GOES_ON = "> "
_FENCE = "```"
_QUICK = 500  # characters
_MARKUP = re.compile(r"[\\*_~`|<\[]|^[^\S\n]*(?:[#>-]|\d+\.(?= ))", re.MULTILINE)
_KEPT_OR_MARKUP = re.compile(rf"\|\|(?P<spoiler>[^|\n]+)\|\||(?P<address>https?://[^\s<]+)|{_MARKUP.pattern}", re.M)
_ESCAPE_OR_SPOILER = re.compile(r"\\.|`[^`]+`|(\|\|)")


def escaped(text: str) -> str:
    return _MARKUP.sub(_with_backslash, text)


def _with_backslash(found: re.Match[str]) -> str:
    return f"{found[0][:-1]}\\{found[0][-1]}"


def literal(text: str) -> str:
    """Escape text that is no post. A spoiler stays covered, and an address gets no backslash, which would show."""

    def written(found: re.Match[str]) -> str:
        return f"||{literal(found['spoiler'])}||" if found["spoiler"] else found["address"] or _with_backslash(found)

    return _KEPT_OR_MARKUP.sub(written, text)


def cut(text: str, most: int, goes_on: str = GOES_ON) -> Iterator[str]:
    """Cut text into parts of at most this length, after a line or a word if one ends near.

    The rest of a line that was cut starts with `goes_on`.
    """
    while len(text) > most:
        end = text.rfind("\n", most // 2, most) + 1 or text.rfind(" ", most // 2, most) + 1 or most
        yield from [text[:end]] if text[:end].strip() else []
        text = ("" if text[end - 1] == "\n" else goes_on) + text[end:]
    if text.strip():
        yield text


def _code(code: str, block: bool) -> str:
    return escaped(code) if "`" in code else f"```\n{code}\n```" if block else f"`{code}`"


DISCORD = Dialect(
    text=lambda text: escaped(printable(text)),
    line_break="\n",
    shapes={**MARKDOWN.shapes, "hr": escaped("* * *")},
    link="[{1}](<{0}>)".format,
    address=lambda typed: escaped(typed) if typed.startswith("www.") else f"<{typed}>",
    code=_code,
    quote=MARKDOWN.quote,
    items=MARKDOWN.items,
    table=lambda rows: "\n".join(map(" | ".join, rows)),
)


def parts(post: str, most: int) -> Iterator[str]:
    """Write a post in parts of at most this length. A spoiler or code that is cut goes on in the next. It may block."""
    if len(post) > _QUICK:
        may_block()
    written, opened = DISCORD.post(post), ""
    for part in cut(written, most - (8 if _FENCE in written else 4), goes_on=""):
        text = opened + part
        in_code, in_spoiler = text.count(_FENCE) % 2, _ESCAPE_OR_SPOILER.findall(text).count("||") % 2
        opened = f"{_FENCE}\n" if in_code else "||" * in_spoiler
        yield text + opened.strip()
