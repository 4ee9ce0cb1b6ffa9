"""What a seat might do next, as numbered choices."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct
from rich.console import Group, RenderableType
from rich.table import Table

from diceless.fronts.terminal import drawing
from diceless.fronts.terminal.drawing import text
from diceless.kit.commands import fields_of
from diceless.kit.display import Offer, Prompt, Track
from diceless.kit.names import clipped
from diceless.language.spelling import spell, unfinished
from diceless.service.results import Typed
from diceless.service.views import View


class Choice(Struct, frozen=True):
    heading: str
    line: str
    """As it would be typed."""
    detail: str
    pressing: bool
    command: Typed | None = None
    """None if it is to switch seats."""
    prompt: str | None = None
    start: tuple[str, str] | None = None
    """If something is left to type: the line before and after the cursor."""


def choices(view: View, offered: Sequence[Offer]) -> list[Choice]:
    """Give what the last reply offered, what waits on this seat and on others, and then what else it might do."""
    mine = [prompt for prompt in view.prompts if prompt.seat == view.me.id]
    others = [prompt for prompt in view.prompts if prompt.seat != view.me.id and not prompt.optional]
    standing = [offer for prompt in mine for offer in prompt.offers]
    found = [_choice(view, offer, None, True) for offer in offered if offer not in standing]
    found += _offers(view, view.awaited, True)
    for prompt in others:
        name = view.seat_name(prompt.seat)
        found.append(Choice(f"Waiting for {name}: {prompt.text}", f"{name}>", f"Switch to {name}’s seat", True))
    optional = [prompt for prompt in mine if prompt.optional and prompt.offers]
    idle = not (view.awaited or others)
    found += _offers(view, optional[:2], idle)
    return found + list(_offers(view, optional[2:], False))


def _offers(view: View, prompts: Sequence[Prompt], pressing: bool) -> Iterator[Choice]:
    return (_choice(view, offer, prompt, pressing) for prompt in prompts for offer in prompt.offers)


def _choice(view: View, offer: Offer, prompt: Prompt | None, pressing: bool) -> Choice:
    command, values = view.grammar.command(offer.verb), _needed(view, offer, prompt)
    heading = "" if prompt is None else " ".join(filter(None, (prompt.text, view.due_text(prompt))))
    line = spell(command, values, offer.ask)
    label = "" if offer.label.casefold() in line.casefold() else offer.label
    detail = ": ".join(filter(None, (label, offer.detail)))
    key = prompt.key if prompt and not prompt.optional else None
    start = unfinished(command, values, offer.ask)
    return Choice(heading, spell(command, values), detail, pressing, Typed(offer.verb, offer.values), key, start)


def _needed(view: View, offer: Offer, prompt: Prompt | None) -> dict[str, Any]:
    """Give an offer's values, without the `as` and `#N` that go without saying."""
    conflicts = {each.conflict for each in view.prompts} - {None}
    actors = {each.name for each in view.characters if each.seat == view.me.id}
    if view.me.role == "gm" and view.awaited == [prompt]:
        actors = {each.name for each in view.characters if each.seat is None} & set(map(str, offer.values.values()))
        actors = actors or {each.name for each in view.characters if each.seat == view.me.id}
    defaults: dict[str, set[Any]] = {"#": conflicts, "as": actors}
    keywords = {field.name: field.keyword for field in fields_of(view.grammar.command(offer.verb))}
    return {
        name: value
        for name, value in offer.values.items()
        if keywords[name] not in defaults or defaults[keywords[name]] != {value}
    }


def brief(view: View, found: Sequence[Choice], width: int, height: int) -> RenderableType:
    """Draw what stands above the prompt, in about `height` lines: the number track, and the pressing choices."""
    parts: list[RenderableType] = []
    if view.archived or view.paused:
        state = "archived, so it can only be read" if view.archived else "paused: “resume” goes on"
        parts.append(text(f"This table is {state}.", "yellow"))
    tracks = [part for panel in view.board for part in panel.parts if isinstance(part, Track)]
    if tracks and any(prompt.conflict and not prompt.optional for prompt in view.prompts):
        parts.append(drawing.track(tracks[-1], width))
    shown: list[Choice] = []
    height -= 2 * len(parts)
    for choice in found:
        height -= 1 if shown and shown[-1].heading == choice.heading else 2 + min(len(choice.heading) // width, 1)
        if not choice.pressing or height < 0:
            break
        shown.append(choice)
    parts.append(listing(shown, width))
    if rest := len(found) - len(shown):
        parts.append(text(f"    “more” lists {rest} more.", "dim"))
    return Group(*parts)


def listing(found: Sequence[Choice], width: int | None = None) -> RenderableType:
    """Number the choices under their headings. With a width, each is cut to one line."""
    parts: list[RenderableType] = []
    for number, choice in enumerate(found, 1):
        if choice.heading and (number == 1 or found[number - 2].heading != choice.heading):
            parts.append(text(clipped(choice.heading, 2 * width - 12) if width else choice.heading, "bold"))
        line = text(choice.line, "green") + text(f"  {choice.detail}", "dim")
        row = Table.grid(padding=(0, 1))
        row.add_column(no_wrap=True)
        if width:
            line.truncate(width - 5, overflow="ellipsis")
        row.add_row(text(f"{number:>3}", "bold yellow"), line)
        parts.append(row)
    return Group(*parts)
