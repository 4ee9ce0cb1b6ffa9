"""What the solver finds. `rough` marks an estimate that left moves out, or that could not play a fight to its end."""

from msgspec import Struct

from diceless.games.dharma.rules.moves import Move


class StartingOdds(Struct, frozen=True):
    exact: bool
    rough: bool
    values: dict[int, int]
    """For each of the 29 numbers, under best play."""
    ordinary: dict[int, float]
    """The share of seeded fights that the starter's side wins from each number in ordinary play."""
    easy: int
    fair: int
    hard: int
    """Numbers to offer, as the side that was asked about finds them."""


class Analysis(Struct, frozen=True):
    exact: bool
    value: int
    best: tuple[Move, ...]
    rough: bool = False


class Turn(Struct, frozen=True):
    """A move that made its side's value worse."""

    index: int
    round: int
    mover: int
    before: int
    after: int
    better: Move


class Review(Struct, frozen=True):
    turn: Turn | None
    complete: bool
    """No move that could be the turning point was left out for lack of time."""
    exact: bool


class Threat(Struct, frozen=True):
    """How starting characters fare against an opponent, in ordinary play."""

    wins: float
    """Their share of the fights from 0."""
    even: int | None
    """The worst number from which they win half, if there is one."""
    wins_at_once: bool
    """The opponent could win from 0 with its opening."""
