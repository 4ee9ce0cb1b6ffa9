"""A move's choices, taken one at a time.

A technique can be used in as many ways as its targets, sources, closings and openings multiplied, and a pack may give a
fighter thousands of techniques. So nothing here lists them all.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from diceless.games.dharma.pack.model import Pack, Technique
from diceless.games.dharma.rules import moves
from diceless.games.dharma.rules.moves import Effect, Move, Position
from diceless.kit.caching import cached_by_identity

CHOICES = {"target": "on", "source": "from", "closing": "closing", "opening": "opening"}
"""The choices that a move holds, in the order in which they are made, with the word that each is typed after."""

HAND = 60
"""The most techniques that are shown for one character. The rest are found by name."""
_COMPARED = 32  # ways that `left_open` compares


def first(pack: Pack, position: Position, wanted: Move) -> Effect | None:
    return next(moves.ways(pack, position, wanted), None)


def answers(pack: Pack, position: Position, wanted: Move, choice: str) -> Iterator[tuple[Any, Effect]]:
    """Give each value that a choice can take besides the `wanted` ones, with the first way that has it."""
    technique, user = pack.techniques[wanted.technique], position.fighters[position.on_turn]
    step = technique.closes if choice == "closing" else technique.opens
    candidates: Sequence[Any] = ()
    if given := getattr(wanted, choice):
        candidates = [given]
    elif choice == "target":
        candidates = position.opponents(user.id) if technique.targets else ()
    elif choice == "source":
        candidates = moves.sources(technique, user)
    elif step:
        candidates = (
            user if step.whose == "own" or wanted.target is None else position.fighters[wanted.target]
        ).qualities
    for value in candidates:
        if effect := first(pack, position, replace(wanted, **{choice: value})):
            yield value, effect


def strongest(pack: Pack, position: Position, wanted: Move) -> Effect | None:
    """Give the way that pushes furthest in the mover's direction. Only the choice of whom it counts can matter."""
    per = pack.techniques[wanted.technique].per if wanted.technique else None
    if per is None:
        return first(pack, position, wanted)
    direction = position.direction(position.on_turn)
    found = (way for _, way in answers(pack, position, wanted, "target" if per.whose == "target" else "source"))
    return max(found, key=lambda each: each.push * direction, default=None)


def likeliest(pack: Pack, position: Position, wanted: Move) -> Effect | None:
    """Give the `strongest` way, with a sensible answer to what it closes and opens, where that is left open.

    It closes an opponent's most useful quality or the user's least useful, and opens the reverse.
    """
    best = strongest(pack, position, wanted)
    if best is None or not wanted.technique:
        return best
    technique = pack.techniques[wanted.technique]
    move = replace(wanted, source=best.move.source, target=best.move.target)
    for choice, step in (("closing", technique.closes), ("opening", technique.opens)):
        if step and (ways := dict(answers(pack, position, move, choice))):
            holder = move.target if step.whose == "target" and move.target is not None else position.on_turn
            pick = max if (step.whose == "target") == (choice == "closing") else min
            name = pick(ways, key=partial(_usefulness, pack, position.direction(holder)))
            move, best = replace(move, **{choice: name}), ways[name]
    return best


def _usefulness(pack: Pack, direction: int, quality: str) -> int:
    """Rate a quality by the biggest push that it grants, supposing that a technique counts two qualities."""
    return max((direction * (each.push + 2 * each.each) for each in pack.granted[quality][:HAND]), default=-1000)


def left_open(pack: Pack, position: Position, technique: str) -> tuple[str, ...]:
    """Give the choices in which a technique's ways differ. With many ways, give all in which they could."""
    some = [each.move for each in islice(moves.ways(pack, position, Move(technique)), _COMPARED)]
    differing = {choice for choice in CHOICES if len({getattr(each, choice) for each in some}) > 1}
    if len(some) == _COMPARED:
        it = pack.techniques[technique]
        differing |= {each for each in ("target", "source") if has_several(pack, position, Move(technique), each)}
        differing |= {choice for choice, step in (("closing", it.closes), ("opening", it.opens)) if step}
    return tuple(choice for choice in CHOICES if choice in differing)


def has_several(pack: Pack, position: Position, wanted: Move, choice: str) -> bool:
    return len(list(islice(answers(pack, position, wanted, choice), 2))) > 1


def hand(pack: Pack, position: Position) -> list[Technique]:
    """Give the mover's techniques, or `HAND` of them if there are more."""
    who = position.on_turn
    return first_of_each([pack.granted[each] for each in position.fighters[who].qualities], position.closed[who])


class Option(NamedTuple):
    best: Effect
    """The `strongest` way to use a technique."""
    left_open: tuple[str, ...]


@cached_by_identity
def options(pack: Pack, position: Position) -> Mapping[str, Option | None]:
    """Give each technique in the mover's `hand`, with None if it cannot be used now."""
    found = {each.name: strongest(pack, position, Move(each.name)) for each in hand(pack, position)}
    return {name: Option(best, left_open(pack, position, name)) if best else None for name, best in found.items()}


RESTING = Option(moves.resting(0), ())


def first_of_each(granted: list[list[Technique]], closed: int) -> list[Technique]:
    """Give up to `HAND` of the techniques that some qualities grant: the first few of each, the open ones' first."""
    places = (
        (bit, rank)
        for state in (0, 1)
        for rank in range(min(HAND, max(map(len, granted), default=0)))
        for bit, techniques in enumerate(granted)
        if rank < len(techniques) and closed >> bit & 1 == state
    )
    taken: dict[str, tuple[int, int]] = {}
    for bit, rank in places:
        name = granted[bit][rank].name
        if name not in taken and len(taken) == HAND:
            break
        taken[name] = min(taken.get(name, (bit, rank)), (bit, rank))
    return [granted[bit][rank] for bit, rank in sorted(taken.values())]


def usable(pack: Pack, position: Position) -> Iterator[str]:
    """Give the names of the techniques that the mover's open qualities grant. One may come twice."""
    who = position.on_turn
    opened = position.fighters[who].names(~position.closed[who])
    return (each.name for quality in opened for each in pack.granted[quality])
