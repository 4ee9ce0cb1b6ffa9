"""What the form for a new character needs to know of the creation rules."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from diceless.games.dharma.pack.model import OTHER_KIND, OWN_KIND, Kind, Nature, qualities_to_choose
from diceless.games.dharma.rules.deaths import between_lives
from diceless.games.dharma.state import State
from diceless.kit.context import Context


class Allowance(Struct, frozen=True):
    """The qualities that a new character of one nature starts with."""

    choose: dict[Kind, int]
    from_background: Kind


def create_form(state: State, ctx: Context, given: Mapping[str, Any]) -> dict[Nature, Allowance]:
    return _allowances(None)


def reincarnate_form(state: State, ctx: Context, given: Mapping[str, Any]) -> dict[Nature, Allowance]:
    """Add the extra quality that the dead character brings: the one that is named, or else the seat's first."""
    dead = between_lives(state, [each for each in ctx.known() if ctx.controls(each)])
    meant = [each for each in dead if each.name == given.get("was")] or dead
    return _allowances(OWN_KIND.get(state.sheets[meant[0].id].nature) if meant else None)


def _allowances(bonus: Kind | None) -> dict[Nature, Allowance]:
    return {nature: Allowance(qualities_to_choose(nature, bonus), kind) for nature, kind in OTHER_KIND.items()}
