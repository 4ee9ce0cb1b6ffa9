"""Who may be killed, and who waits to be reborn."""

from collections.abc import Iterable

from diceless.games.dharma.state import BARDO, Combat, State
from diceless.kit.context import Context
from diceless.kit.people import Character


def victims(state: State, ctx: Context, combat: Combat) -> list[int]:
    def in_play(who: int) -> bool:
        return state.sheets[who].alive and not ctx.cast.characters[who].retired

    if combat.killer is None or not in_play(combat.killer):
        return []
    return list(filter(in_play, combat.position.opponents(combat.killer)))


def between_lives(state: State, characters: Iterable[Character]) -> list[Character]:
    sheets = state.sheets
    return [
        each for each in characters if each.seat is not None and not (sheets[each.id].alive or sheets[each.id].reborn)
    ]


def days_to_rebirth(state: State, character: Character) -> int:
    return max(0, (state.sheets[character.id].died or 0) + BARDO - state.day)
