"""All that the web page draws for Karma."""

from collections.abc import Callable, Mapping
from typing import Any, get_args

from msgspec import Struct, field

from diceless.games.karma.rules.comparison import verdict
from diceless.games.karma.rules.ranks import ATTRIBUTE_TOTAL, GROUP_RANKS, GROUPS, OUTSTANDING, RANKS
from diceless.games.karma.rules.secrecy import may_read
from diceless.games.karma.state import Kind, Sheet, State
from diceless.games.karma.views.cards import Card, card, story_time
from diceless.games.karma.views.sheets import SheetView, sheet_view
from diceless.kit.conflicts import visible
from diceless.kit.context import Context
from diceless.kit.people import Character


class Builder(Struct, frozen=True):
    """What a guided form for `build` starts from. That command's preview says what is still illegal."""

    ranks: tuple[str, ...] = RANKS
    groups: dict[str, tuple[str, ...]] = field(default_factory=GROUPS.copy)
    group_ranks: tuple[tuple[int, int], ...] = GROUP_RANKS
    """For the first, second and third group, as indexes into `ranks`."""
    total: int = ATTRIBUTE_TOTAL
    highest: int = OUTSTANDING
    traits: tuple[str, ...] = ("Outstanding", "Excellent", "Good", "Good", "Poor")
    """The rank of each Trait to name, from the Tag to the Tank. A further Poor one comes with a further Good one."""
    kinds: tuple[str, ...] = get_args(Kind)


class Picture(Struct, frozen=True):
    conflicts: tuple[Card, ...]
    """Those that are running."""
    last: Card | None
    """The one that was resolved last."""
    story_time: str
    builder: Builder
    open_spends: bool
    """The house rule, for a conflict that is still to be opened."""

    def engages(self, name: str) -> bool:
        return any(entry.name == name for each in self.conflicts for side in each.sides for entry in side)


def picture(state: State, ctx: Context) -> Picture:
    seen = visible(state.conflicts, ctx)
    resolved = sorted((each for each in seen if each.result), key=lambda each: each.turn)
    last = card(state, ctx, resolved[-1]) if resolved else None
    running = tuple(card(state, ctx, each) for each in seen if not each.over)
    return Picture(running, last, story_time(state.weeks), Builder(), ctx.rules["spend"] == "open")


def sheet_picture(state: State, ctx: Context, character: Character) -> SheetView | None:
    sheet = state.sheets[character.id]
    return sheet_view(sheet, state.culture, ctx, character) if may_read(sheet, ctx, character) else None


def form_sheets(state: State, ctx: Context, given: Mapping[str, Any]) -> list[SheetView]:
    """Give the sheets that a form may be about: the seat's own, and the one that it names."""
    named = given.get("actor"), given.get("name")
    about = (each for each in ctx.known() if each.seat == ctx.me.id or each.name in named)
    return [view for each in about if (view := sheet_picture(state, ctx, each))]


def _sheet_to_edit(state: State, ctx: Context, given: Mapping[str, Any]) -> Sheet | None:
    named = given.get("actor") or given.get("name")
    return next((state.sheets[each.id] for each in ctx.known() if each.name == named and ctx.controls(each)), None)


def _outcomes(state: State, ctx: Context, given: Mapping[str, Any]) -> list[str]:
    """Word each way that a conflict may go."""
    meant = (each for each in visible(state.conflicts, ctx) if each.number == given.get("number"))
    return [verdict(each, side, ctx) for each in meant for side in (0, 1)]


FORM_PICTURES: dict[str, Callable[[State, Context, Mapping[str, Any]], object]] = {
    **dict.fromkeys(("conflict", "answer", "join", "build", "attributes", "traits", "describe"), form_sheets),
    **dict.fromkeys(("set", "claim"), _sheet_to_edit),
    "outcomes": _outcomes,
}
