"""What the forms for a new character or opponent need to know of the pack and the creation rules."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from diceless.games.dharma.pack.model import (
    OTHER_KIND,
    OWN_KIND,
    Background,
    Kind,
    Nature,
    Opponent,
    Pack,
    qualities_to_choose,
)
from diceless.games.dharma.rules.deaths import between_lives
from diceless.games.dharma.state import State
from diceless.games.dharma.views.descriptions import NAMED, in_short
from diceless.kit.context import Context

_IN_ALL = 300  # techniques that a form describes


class Allowance(Struct, frozen=True):
    """The qualities that a new character of one nature starts with."""

    choose: dict[Kind, int]
    from_background: Kind


class QualityTile(Struct, frozen=True):
    name: str
    text: str
    techniques: dict[str, str]
    """What each of its techniques does, unless there are too many to show."""
    count: int


class CharacterForm(Struct, frozen=True):
    allowances: dict[Nature, Allowance]
    backgrounds: tuple[Background, ...]
    qualities: dict[Kind, list[QualityTile]]
    last_life: str
    """For a rebirth, a sentence on the quality that the last life brings."""


def create_form(state: State, ctx: Context, given: Mapping[str, Any]) -> CharacterForm:
    return _form(state.pack)


def reincarnate_form(state: State, ctx: Context, given: Mapping[str, Any]) -> CharacterForm:
    """Add the extra quality that the dead character brings: the one that is named, or else the seat's first."""
    dead = between_lives(state, [each for each in ctx.known() if ctx.controls(each)])
    meant = [each for each in dead if each.name == given.get("was")] or dead
    if not meant or not (bonus := OWN_KIND.get((last := state.sheets[meant[0].id]).nature)):
        return _form(state.pack)
    brings = f"{meant[0].name} was {last.nature.title()}, so the new life has one more {bonus}."
    return _form(state.pack, bonus, brings)


def summon_form(state: State, ctx: Context, given: Mapping[str, Any]) -> tuple[Opponent, ...]:
    return tuple(state.pack.opponents.values()) if ctx.is_gm else ()


def _form(pack: Pack, bonus: Kind | None = None, last_life: str = "") -> CharacterForm:
    most = min(NAMED, _IN_ALL // max(1, len(pack.qualities)))

    def tile(name: str) -> QualityTile:
        granted = pack.granted[name]
        techniques = {each.name: in_short(each) for each in granted} if len(granted) <= most else {}
        return QualityTile(name, pack.qualities[name].text if most else "", techniques, len(granted))

    allowances = {nature: Allowance(qualities_to_choose(nature, bonus), kind) for nature, kind in OTHER_KIND.items()}
    qualities = {kind: list(map(tile, pack.of_kind(kind))) for kind in OWN_KIND.values()}
    return CharacterForm(allowances, tuple(pack.backgrounds.values()), qualities, last_life)
