"""The story as Markdown or BBCode. A post is parsed and written anew, so that nothing typed can act as markup."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import IO
from urllib.parse import quote

from markdown_it.token import Token
from msgspec import Struct

from diceless.export import prose
from diceless.export.story import Story, first_and_rest, quoted, remarks
from diceless.kit.text.direction import has_right_to_left, isolated
from diceless.kit.text.sanitising import printable
from diceless.service.results import Entry


class Dialect(Struct, frozen=True, kw_only=True):
    text: Callable[[str], str]
    """Makes plain text safe."""
    line_break: str
    shapes: Mapping[str, str]
    """A format string for each HTML tag, and for "rules": a message that is no post."""
    link: Callable[[str, str], str]
    address: Callable[[str], str] | None = None
    """Writes a pasted address, where that is not done as a link."""
    code: Callable[[str, bool], str]
    """Takes the code, and whether it is a block."""
    quote: Callable[[str], str]
    items: Callable[[Sequence[str]], str]
    table: Callable[[Sequence[Sequence[str]]], str]

    def shaped(self, tag: str, text: str) -> str:
        return self.shapes[tag].format(self.text(text))

    def post(self, markdown: str) -> str:
        if prose.is_plain(markdown):
            return self.text(markdown)
        return "\n\n".join(self._parts(iter(prose.tokens(markdown)))).replace("![", "! [")  # A link, not an image.

    def _parts(self, tokens: Iterator[Token]) -> list[str]:
        """Write tokens up to the end of the element that holds them."""
        parts = []
        for token in tokens:
            if token.nesting < 0:
                break
            parts.append(self._element(token, tokens) if token.nesting else self._leaf(token))
        return parts

    def _leaf(self, token: Token) -> str:
        if token.children is not None:
            return "".join(self._parts(iter(token.children)))
        if token.tag == "code":
            return self.code(printable(token.content).rstrip("\n"), token.block)
        return {"br": self.line_break, "hr": self.shapes["hr"]}.get(token.tag) or self.text(token.content)

    def _element(self, token: Token, rest: Iterator[Token]) -> str:
        if token.tag == "table":
            return self._table([*takewhile(lambda each: each.type != "table_close", rest)])
        if token.info == "auto" and self.address:
            typed, _close = next(rest), next(rest)
            return self.address(typed.content)
        parts = self._parts(rest)
        match token.tag:
            case "p":
                return "".join(parts)
            case "blockquote":
                return self.quote("\n\n".join(parts))
            case "a":
                return self.link(quote(str(token.attrs["href"]), safe="%/:?#&=@+,;!$~"), "".join(parts))
        return self.shapes[token.tag].format("".join(parts))

    def _table(self, tokens: Sequence[Token]) -> str:
        cells = [self._leaf(each) for each in tokens if each.type == "inline"]
        columns = sum(each.type == "th_open" for each in tokens)
        return self.table([cells[at : at + columns] for at in range(0, len(cells), columns)])

    def entry(self, entry: Entry) -> Iterator[str]:
        """Give an entry's paragraphs. All after its first line is quoted, so that it cannot pose as another entry."""
        if entry.kind == "scene":
            yield self.shaped("h3", entry.body)
            return
        remark = f" {self.shaped('em', f'({said})')}" if (said := remarks(entry)) else ""
        if not entry.by:
            first, rest = first_and_rest(entry)
            yield self.shapes["rules"].format(self._line(first, entry.struck) + remark)
            if rest:
                yield self.quote(self.line_break.join(self._line(line, entry.struck) for line in rest.split("\n")))
            return
        byline = self.shaped("strong", isolated(f"{entry.by}:", [entry.by])) + remark
        post, answered = self.post(entry.body), quoted(entry)
        if not answered and not has_right_to_left(entry.body) and prose.is_one_line(entry.body):
            yield f"{byline} {post}".rstrip()
            return
        yield byline
        yield self.quote(f"{self.quote(self.text(answered))}\n\n{post}" if answered else post)

    def _line(self, text: str, struck: bool) -> str:
        text = text.strip()
        return self.shaped("s", text) if struck and text else self.text(text)

    def write(self, story: Story, out: IO[bytes]) -> None:
        def paragraphs() -> Iterator[str]:
            yield self.shaped("h1", story.title)
            yield self.shaped("em", f"{story.subtitle}. {story.told}.")
            yield self.items([self.text(line) for line in story.cast])
            for chapter in story.chapters():
                yield self.shaped("h2", chapter.title)
                yield self.shaped("em", chapter.day)
                for entry in chapter.entries:
                    yield from self.entry(entry)

        out.writelines(f"{paragraph}\n\n".encode() for paragraph in paragraphs())


_MARKDOWN_MARKS = re.compile(r"[\\`*\[\]|~<>{]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[ \t]*(?:[#+=:-]|\d+[.)])", re.M)
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def _markdown_text(text: str) -> str:
    safe = _MARKDOWN_MARKS.sub(lambda m: _ENTITIES.get(m[0]) or f"{m[0][:-1]}\\{m[0][-1]}", printable(text))
    return safe.replace("\n", "  \n")


def _markdown_code(code: str, block: bool) -> str:
    if any(mark in code for mark in "<[`|"):  # Readers differ on where code ends, so these are never left bare.
        return _markdown_text(code)
    return f"```\n{code}\n```" if block else f"`{code}`"


def _markdown_table(rows: Sequence[Sequence[str]]) -> str:
    cells = ([cell.replace("||", r"\|\|") for cell in row] for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]))
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


MARKDOWN = Dialect(
    text=_markdown_text,
    line_break="  \n",
    shapes={
        "h1": "# {}", "h2": "## {}", "h3": "### {}", "hr": "* * *", "rules": "› {}",
        "em": "*{}*", "strong": "**{}**", "s": "~~{}~~", "spoiler": "||{}||",
    },
    link=lambda url, text: f"[{text}]({url})",
    code=_markdown_code,
    quote=lambda text: "> " + "\n> ".join(text.splitlines()),
    items=lambda items: "\n".join(f"- {item}" for item in items),
    table=_markdown_table,
)  # fmt: skip


def _bbcode_text(text: str) -> str:
    """Forums share no way to escape a tag, so typed brackets become their full-width twins."""
    return printable(text).replace("[", "［").replace("]", "］")


BBCODE = Dialect(
    text=_bbcode_text,
    line_break="\n",
    shapes={  # Forums disagree on what a [size] means, so headings do without.
        "h1": "[b][u]{}[/u][/b]", "h2": "[b][u]{}[/u][/b]", "h3": "[u]{}[/u]", "hr": "* * *",
        "rules": "[color=gray]{}[/color]", "em": "[i]{}[/i]", "strong": "[b]{}[/b]", "s": "[s]{}[/s]",
        "spoiler": "[spoiler]{}[/spoiler]",
    },
    link=lambda url, text: f"[url={url}]{text}[/url]",
    code=lambda code, block: f"[code]{_bbcode_text(code)}[/code]" if block else _bbcode_text(code),
    quote="[quote]{}[/quote]".format,
    items=lambda items: "\n".join(("[list]", *(f"[*]{item}" for item in items), "[/list]")),
    table=lambda rows: "\n".join(map(" | ".join, rows)),  # Many forums have no tag for one.
)  # fmt: skip
