"""Setting up a combat's first position: the sides, their directions and the number."""

from collections.abc import Sequence

from msgspec.structs import replace

from diceless.games.dharma.pack.model import Nature, Pack
from diceless.games.dharma.rules import moves
from diceless.games.dharma.rules.moves import LOWER, RAISE, Position
from diceless.games.dharma.state import SIGN, Direction, Sheet
from diceless.kit.context import Context
from diceless.kit.errors import Refused

Side = Sequence[tuple[int, Sheet]]


def usual_direction(nature: Nature, against: int) -> int:
    """Give the way that a nature pushes. An object resists the other side, which pushes `against`."""
    return {"awake": RAISE, "ignorant": LOWER}.get(nature, -against)


def line_up(pack: Pack, ctx: Context, direction: int, starters: Side, opponents: Side) -> Position:
    """Give a combat's first position, with the opponents pushing their usual way."""
    fighters = [
        moves.fighter(pack, who, side, sheet.qualities)
        for side, members in enumerate((starters, opponents))
        for who, sheet in members
    ]
    rounds = ctx.rules["rounds"]
    directions = (direction, usual_direction(opponents[0][1].nature, direction))
    return moves.begin(fighters, directions, None if rounds == "none" else int(rounds))


def opposed(position: Position, opposing: Direction | None) -> Position:
    """Change the challenged side's direction, if one is given."""
    return replace(position, directions=(position.directions[0], SIGN[opposing])) if opposing else position


def in_range(number: int) -> int:
    if number not in moves.NUMBERS:
        raise Refused(f"A combat cannot stand at {number}. Give a number from -14 to 14.")
    return number
