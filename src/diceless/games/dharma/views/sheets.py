"""A character's sheet, as a panel and as data for programs."""

from collections.abc import Sequence

from diceless.games.dharma.pack.model import OTHER_KIND, OWN_KIND, Pack
from diceless.games.dharma.rules.characters import nature_of, strength_of
from diceless.games.dharma.rules.deaths import days_to_rebirth
from diceless.games.dharma.state import DRIFT, Sheet, State
from diceless.games.dharma.views.descriptions import granted
from diceless.kit.caching import cached_by_identity
from diceless.kit.context import Context
from diceless.kit.decisions import Reply
from diceless.kit.display import Panel, Part, Row, Section
from diceless.kit.people import Character
from diceless.kit.text.names import counted, listed


def sheet(state: State, ctx: Context, character: Character) -> Reply:
    pack, held = state.pack, state.sheets[character.id]
    parts: list[Part] = [Row("", held.text)] if held.text else []
    parts += _qualities(pack, held)
    other, strength = OTHER_KIND.get(held.nature), strength_of(state, ctx, character.id)
    details = {
        "Gear": held.gear,
        "Drift": f"{held.drift} of {DRIFT} toward an {other}" if other else "",
        "Still to choose": listed(f"an {kind}" for kind in held.earned),
        "Past lives": ", ".join(held.past_lives),
        "Rebirth": _rebirth(state, character),
        "Plays itself": f"at {strength} strength" if strength else "",
        "Ladder": f"rung {held.rung} of {len(pack.ladder)}" if held.rung else "",
    }
    parts += [Row(label, value) for label, value in details.items() if value]
    subtitle = ", ".join(filter(None, (nature_of(held.nature), held.background, "" if held.alive else "dead")))
    data = {
        "name": character.name,
        "nature": held.nature,
        "attainments": sorted(pack.of_kind("attainment", held.qualities)),
        "attachments": sorted(pack.of_kind("attachment", held.qualities)),
        "drift": held.drift,
        "alive": held.alive,
        "background": held.background,
        "gear": held.gear,
        "earned": list(held.earned),
        "past_lives": list(held.past_lives),
        "strength": strength,
        "rung": held.rung,
    }
    return Reply(data=data, panels=(Panel(character.name, tuple(parts), subtitle),))


@cached_by_identity
def _qualities(pack: Pack, held: Sheet) -> Sequence[Section]:
    return granted(pack, [each for kind in OWN_KIND.values() for each in pack.of_kind(kind, held.qualities)])


def _rebirth(state: State, character: Character) -> str:
    held = state.sheets[character.id]
    if held.alive or character.seat is None:
        return ""
    if held.reborn:
        return "already reborn"
    days = days_to_rebirth(state, character)
    return f"in {counted(days, 'story day')}" if days else "can be reborn now"
