"""Entries, panels and tracks in colour. All text passes through `text`, so none of it acts as markup."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.panel import Panel as Frame
from rich.table import Table
from rich.text import Text

from diceless.kit.display import Grid, Panel, Part, Row, Section, Track
from diceless.kit.text.plain import SHADES
from diceless.kit.text.sanitising import harmless, with_plain_breaks
from diceless.service.results import Entry, message_text

_KINDS = {
    "story": "",
    "talk": "dim",
    "rules": "cyan",
    "whisper": "magenta",
    "scene": "bold yellow",
    "page": "green",
    "summary": "italic",
    "revision": "dim",
}
_SHADE_STYLES = {-2: "red", -1: "yellow", 0: "dim", 1: "cyan", 2: "green"}


def text(words: str, style: str = "") -> Text:
    return Text(harmless(with_plain_breaks(words)), style, overflow="fold")


def columns(rows: Iterable[Iterable[RenderableType]]) -> Table:
    grid = Table.grid(padding=(0, 2))
    for row in rows:
        grid.add_row(*row)
    return grid


def entry(told: Entry) -> RenderableType:
    """Draw an entry beside its number, so that no line of a post can pass for an entry of its own."""
    body = text(told.text, "dim strike" if told.struck else _KINDS[told.kind])
    if told.by and not told.quote:
        body.stylize("bold", 0, len(message_text(told.kind, told.by, "", told.scene)))
    label = text(f"{told.label:>4}", "magenta" if told.private else "dim")
    grid = Table.grid(padding=(0, 1))
    grid.add_column(no_wrap=True)
    grid.add_row(label, body)
    return Padding(grid, (int(told.kind == "scene"), 0, 0, 0), expand=False)


def panel(shown: Panel, width: int) -> RenderableType:
    parts: list[RenderableType] = [text(shown.subtitle, "italic")] if shown.subtitle else []
    title = text(shown.title, "bold default")
    if not (fits := title.cell_len < width - 6):
        parts.insert(0, title)
    parts += _parts(shown.parts, width - 4)
    return Frame(Group(*parts), title=title if fits else None, title_align="left", border_style="blue", expand=False)


def _parts(parts: Iterable[Part], width: int) -> Iterator[RenderableType]:
    """Labelled rows that follow one another are drawn together, so that their values line up."""
    for labelled, run in groupby(parts, lambda part: isinstance(part, Row) and bool(part.label)):
        if labelled:
            rows = (part for part in run if isinstance(part, Row))
            yield columns((text(row.label, "dim" if row.dim else "bold"), _value(row)) for row in rows)
        else:
            yield from (_part(part, width) for part in run)


def _part(part: Part, width: int) -> RenderableType:
    match part:
        case Row():
            return _value(part)
        case Section():
            rows = Group(*_parts(part.rows, width))
            return Group(text(part.title, "bold yellow"), Padding(rows, (0, 0, 0, 2), expand=False))
        case Grid():
            grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
            for cell in part.head:
                grid.add_column(text(cell))
            for row in part.rows:
                grid.add_row(*map(text, row))
            return grid
        case Track():
            return track(part, width)


def _value(row: Row) -> Text:
    return text(row.value, "dim" if row.dim else "") + text(f" ({row.note})" if row.note else "", "dim")


def track(shown: Track, width: int) -> Text:
    """Draw the line, and a scale under it. A shade has a height as well as a colour."""
    numbers = range(shown.low, shown.high + 1)
    step = 2 if width >= 2 * len(numbers) + 4 else 1
    line, scale = Text(" "), [" "] * (len(numbers) * step + 3)
    for place, number in enumerate(numbers):
        marked = number % 5 == 0 or number in (shown.low, shown.high)
        shade = shown.shades[place] if shown.shades else None
        mark, style = ("─", "dim") if shade is None else (SHADES[shade], _SHADE_STYLES[shade])
        if number == shown.value:
            line.append("●", "bold yellow")
        else:
            line.append("┼" if marked and shade is None else mark, style)
        line.append(mark * (step - 1) * (number < shown.high or shade is not None), style)
        if number in (shown.low, shown.high) or (marked and shown.low + 2 < number < shown.high - 2):
            start = max(0, 1 + place * step - len(str(number)) // 2)
            scale[start : start + len(str(number))] = str(number)
    if shown.value is not None:
        line.append(f" {shown.value}", "bold yellow")
    return line + Text("\n") + Text("".join(scale).rstrip(), "dim")
