"""What a seat might do next, as numbered choices."""

from collections.abc import Iterator, Sequence
from itertools import count, groupby

from msgspec import Struct
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from diceless.fronts.terminal import rendering
from diceless.fronts.terminal.rendering import text
from diceless.kit.display import Offer, Prompt, Track
from diceless.kit.text.names import clipped, listed
from diceless.language.spelling import spell, unfinished
from diceless.service.read.views import View
from diceless.service.results import CommandFields


class Choice(Struct, frozen=True):
    heading: str
    line: str
    """The command, as it would be typed."""
    label: str
    detail: str
    urgent: bool
    """Whether it is shown above the prompt, and not only by “more”."""
    command: CommandFields | None = None
    """None for a choice that switches seats."""
    prompt: str | None = None
    start: tuple[str, str] | None = None
    """If something is left to type: the line before and after the cursor."""


def choices(view: View, offered: Sequence[Offer]) -> list[Choice]:
    """Give what the last reply offered, what waits on this seat and on others, and then what else it might do."""
    others = [prompt for prompt in view.prompts if prompt.seat != view.me.id and not prompt.optional]
    standing = [offer for prompt in view.own_prompts for offer in prompt.offers]
    found = [_choice(view, offer, None, True) for offer in offered if offer not in standing]
    found += _offers(view, view.awaited, True)
    found += _switches(view, others)
    optional = [prompt for prompt in view.own_prompts if prompt.optional and prompt.offers]
    idle = not (view.awaited or others)
    found += _offers(view, optional[:2], idle)
    return found + list(_offers(view, optional[2:], False))


def _switches(view: View, prompts: Sequence[Prompt]) -> list[Choice]:
    texts = {view.seat_name(prompt.seat): _prompt_line(view, prompt) for prompt in prompts}
    if len(texts) == 1:
        return [
            Choice(f"Waiting for {name}: {why}", f"{name}>", "Switch seat", "", True) for name, why in texts.items()
        ]
    return [Choice(f"Waiting for {listed(texts)}.", f"{name}>", "", why, True) for name, why in texts.items()]


def _prompt_line(view: View, prompt: Prompt) -> str:
    """Give a prompt's text and deadline on one line, so that no part of a goal can pass for an entry."""
    return " ".join(f"{prompt.text} {view.due_text(prompt)}".split())


def _offers(view: View, prompts: Sequence[Prompt], urgent: bool) -> Iterator[Choice]:
    return (_choice(view, offer, prompt, urgent) for prompt in prompts for offer in prompt.offers)


def _choice(view: View, offer: Offer, prompt: Prompt | None, urgent: bool) -> Choice:
    command, values = view.grammar.command(offer.verb), view.shortest(offer, prompt).values
    line, start = spell(command, values), unfinished(command, values, offer.ask)
    if start and not unfinished(command, values, ()):  # All that is left to type is optional.
        line = "…".join(start)
    key = prompt.version if prompt and not prompt.optional else None
    heading = _prompt_line(view, prompt) if prompt else ""
    return Choice(heading, line, offer.label, offer.detail, urgent, CommandFields(offer.verb, offer.values), key, start)


def brief(view: View, found: Sequence[Choice], width: int, height: int) -> RenderableType:
    """Draw what stands above the prompt, in about `height` lines: the number track, and the urgent choices."""
    parts: list[RenderableType] = []
    if view.archived or view.paused:
        state = "archived, so it can only be read" if view.archived else "paused: “resume” goes on"
        parts.append(text(f"This table is {state}.", "yellow"))
    tracks = [part for panel in view.board for part in panel.parts if isinstance(part, Track)]
    in_conflict = any(prompt.conflict and not prompt.optional for prompt in view.prompts)
    if in_conflict and tracks and tracks[-1].value is not None:
        parts.append(rendering.track(tracks[-1], width))
    shown: list[Choice] = []
    height -= 2 * len(parts)
    for choice in found:
        height -= 1 if shown and shown[-1].heading == choice.heading else 2 + min(len(choice.heading) // width, 1)
        if not choice.urgent or height < 0:
            break
        shown.append(choice)
    parts.append(listing(shown, width, short=True))
    if rest := len(found) - len(shown):
        parts.append(text(f"    “more” lists {rest} more.", "dim"))
    return Group(*parts)


def listing(found: Sequence[Choice], width: int, short: bool = False) -> RenderableType:
    """Number the choices under their headings. `short` cuts each to one line."""
    parts: list[RenderableType] = []
    numbers = count(1)
    for heading, run in groupby(found, lambda choice: choice.heading):
        group = list(run)
        if heading:
            parts.append(text(clipped(heading, 2 * width - 12) if short else heading, "bold"))
        by_label = any(len(each.line) > width // 2 and (each.detail or len(each.label) > 20) for each in group)
        rows = Table.grid(padding=(0, 1))
        rows.add_column(no_wrap=True)
        for choice in group:
            line = _row(choice, by_label)
            if short:
                line.truncate(width - 5, overflow="ellipsis")
            rows.add_row(text(f"{next(numbers):>3}", "bold yellow"), line)
        parts.append(rows)
    return Group(*parts)


def _row(choice: Choice, by_label: bool) -> Text:
    """Show the command, so that it is learnt; or its label, where long commands would crowd out what they do."""
    lead = choice.label if by_label and choice.label else choice.line
    label = "" if choice.label.partition(" (")[0].casefold() in lead.casefold() else choice.label
    return text(lead, "green") + text(f"  {': '.join(filter(None, (label, choice.detail)))}", "dim")
