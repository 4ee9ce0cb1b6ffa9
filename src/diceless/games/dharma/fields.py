"""The fields that several commands share, and the values to offer for them."""

from typing import Annotated

from diceless.games.dharma import moves
from diceless.games.dharma.moves import Move
from diceless.games.dharma.state import Direction, State
from diceless.kit.commands import Choices, Keyword
from diceless.kit.conflicts import running
from diceless.kit.context import Context


def qualities(state: State, _: Context) -> list[str]:
    return list(state.pack.qualities)


def backgrounds(state: State, _: Context) -> list[str]:
    return list(state.pack.backgrounds)


def opponents(state: State, _: Context) -> list[str]:
    return list(state.pack.opponents)


def living(state: State, at: Context) -> list[str]:
    return [each.name for each in at.known() if state.sheets[each.id].alive]


def others(state: State, at: Context) -> list[str]:
    """The living, without the character that this seat plays."""
    played = at.cast.playing.get(at.me.id)
    return [each.name for each in at.known() if state.sheets[each.id].alive and (at.is_gm or each.id != played)]


def fighters(state: State, at: Context) -> list[str]:
    return list(dict.fromkeys(at.name(who) for each in running(state.combats, at) for who in each.position.fighters))


def own_techniques(state: State, at: Context) -> list[str]:
    sheets = (state.sheets[each.id] for each in at.known() if at.controls(each))
    held = (quality for sheet in sheets if sheet.alive for quality in sheet.qualities)
    return list(dict.fromkeys(each.name for quality in held for each in state.pack.granted[quality]))


def _moves_now(state: State, at: Context) -> list[Move]:
    """Give the legal moves wherever this seat may move."""
    turns = [each for each in running(state.combats, at) if each.mover and at.controls(at.cast.characters[each.mover])]
    return [move for each in turns for move in moves.legal_moves(state.pack, each.position)]


def usable_techniques(state: State, at: Context) -> list[str]:
    usable = dict.fromkeys(move.technique for move in _moves_now(state, at) if move.technique)
    return list(usable) or own_techniques(state, at)


def _choices(choice: str) -> Choices:
    """Offer what the seat's legal moves hold for a choice, or out of turn whatever it might come to."""

    def offered(state: State, at: Context) -> list[str]:
        values = dict.fromkeys(getattr(move, choice) for move in _moves_now(state, at))
        if choice == "target":
            return [at.name(each) for each in values if each] or others(state, at)
        return [each for each in values if each] or qualities(state, at)

    return offered


Target = Annotated[
    str, Keyword(word="on", help="The opponent, if it has a target", shown="NAME", choices=_choices("target"))
]
Source = Annotated[
    str,
    Keyword(word="from", help="The quality to use, if several grant it", shown="QUALITY", choices=_choices("source")),
]
Closing = Annotated[
    str, Keyword(help="The quality to close, if it closes one", shown="QUALITY", choices=_choices("closing"))
]
Opening = Annotated[
    str, Keyword(help="The quality to open, if it opens one", shown="QUALITY", choices=_choices("opening"))
]
Opposing = Annotated[Direction | None, Keyword(help="The other side's direction, if not the usual one")]
