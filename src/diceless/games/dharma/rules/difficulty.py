"""Starting numbers that are easy, fair and hard for the players' side."""

from diceless.games.dharma.pack.model import Pack
from diceless.games.dharma.rules.moves import NUMBERS, Position
from diceless.games.dharma.solver import ask
from diceless.games.dharma.solver.answers import StartingOdds
from diceless.games.dharma.state import Combat, Level
from diceless.kit.context import Context


def players_side(ctx: Context, position: Position) -> int:
    """Give the side that a difficulty speaks of: the starter's, unless only the other holds a player's character."""
    starters, others = (all(map(ctx.is_npc, position.side(side))) for side in (0, 1))
    return int(starters and not others)


def levels(odds: StartingOdds) -> dict[Level, int]:
    return {"easy": odds.easy, "fair": odds.fair, "hard": odds.hard}


def share(odds: StartingOdds, number: int, side: int) -> float:
    """Give how often ordinary play wins for this side; for the side that did not start, a draw counts too."""
    return 1 - odds.ordinary[number] if side else odds.ordinary[number]


def rating(won: float) -> str:
    """Say how hard a number really is. In a lopsided fight, even the best may be hard, or the worst easy."""
    return "easy" if won >= 0.7 else "fair" if won > 0.3 else "hard" if won >= 0.05 else "hopeless"


def work_out(pack: Pack, combat: Combat, side: int) -> tuple[int, float]:
    """Give a combat's starting number and its `share`. The budget is work, not time, so it is always the same."""
    odds = ask.starting_odds(pack, combat.position, combat.opening, None, side)
    nearest = min((number for number in NUMBERS if odds.values[number] > 0), key=abs, default=odds.easy)
    number = levels(odds)[combat.level] if combat.level else nearest
    return number, share(odds, number, side)
