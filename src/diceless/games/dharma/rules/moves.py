"""Dharma combat as pure values: who may do what, what it does, and who wins. The table and the solver both call this.

    position = begin([fighter(pack, 1, 0, [...]), fighter(pack, 2, 1, [...])], (RAISE, LOWER), last_round=8)
    opening = next(ways(pack, position, Move("Violence"))).move
    position = play(pack, replace(position, number=5), opening)
    position.mover, position.end

Side 0 is the starter's. Fighters are known by an id, for which the table uses the character's. Nothing here refuses:
the caller narrows the `ways` down to the one that was meant. Every value round-trips through JSON.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from diceless.games.dharma.pack.model import Pack, Technique, Which

END = 15
NUMBERS = range(1 - END, END)
"""The numbers at which a combat can start or go on."""
RAISE, LOWER = 1, -1

Masks = Any
"""A set of one fighter's qualities as an int, with bit i for `qualities[i]`; or a NumPy array of such sets."""


class Fighter(Struct, frozen=True):
    id: int
    side: int
    qualities: tuple[str, ...]
    attainments: int
    """The mask of those that are attainments."""

    def names(self, mask: int) -> tuple[str, ...]:
        return tuple(name for bit, name in enumerate(self.qualities) if mask >> bit & 1)

    def mask(self, which: Which) -> int:
        """Give the qualities that are of this kind."""
        every = (1 << len(self.qualities)) - 1
        if not which.kind:
            return every
        return every & (self.attainments if which.kind == "attainment" else ~self.attainments)

    def bits(self, which: Which, named: str = "") -> list[int]:
        """Give the bits of the qualities that are of this kind, or of the `named` one if it is."""
        mask = self.mask(which)
        if not named:
            return [bit for bit in range(len(self.qualities)) if mask >> bit & 1]
        return [bit] if named in self.qualities and mask >> (bit := self.qualities.index(named)) & 1 else []


class Move(Struct, frozen=True, omit_defaults=True):
    """A technique with all its choices, or `REST`. A choice that does not arise is "" or None."""

    technique: str = ""
    source: str = ""
    """The quality that grants the technique, and that closes when it is used."""
    target: int | None = None
    closing: str = ""
    """A quality of the user or of the target, as the technique's `closes.whose` says. So too `opening`."""
    opening: str = ""


REST = Move()


class Ending(Struct, frozen=True):
    how: Literal["outright", "points", "impasse"]
    """Always "impasse" if nobody won."""
    sides: tuple[int, ...] = ()
    """The sides that won."""
    favoured: int | None = None
    """When both won at 15, the side that got there."""

    @property
    def value(self) -> int:
        """The result for side 0: 2 for an outright win, 1 on points, 0 for neither side, and -1 and -2 for side 1."""
        ahead = self.sides if self.favoured is None else (self.favoured,)
        return ((0 in ahead) - (1 in ahead)) * (2 if self.how == "outright" else 1)


class Position(Struct, frozen=True):
    fighters: dict[int, Fighter]
    """Those who are in the combat now, in the order in which they came in."""
    directions: tuple[int, int]
    """`RAISE` or `LOWER`, for each side."""
    last_round: int | None
    """None for `rounds none`."""
    number: int
    round: int
    turn: int
    """An index into `order`."""
    order: tuple[int, ...]
    next_order: tuple[int, ...]
    closed: dict[int, int]
    """For each fighter, the mask of closed qualities."""
    end: Ending | None = None

    @property
    def mover(self) -> int | None:
        """Whose turn it is, or None once it is over."""
        return None if self.end else self.order[self.turn]

    @property
    def on_turn(self) -> int:
        """Like `mover`, for a combat that is known to be running."""
        return self.order[self.turn]

    @property
    def sign(self) -> int:
        """1 or -1: multiply a value for side 0 by this to get the value for the mover's side."""
        return -1 if self.fighters[self.order[self.turn]].side else 1

    @property
    def winners(self) -> list[int]:
        return [each.id for each in self.fighters.values() if self.end and each.side in self.end.sides]

    def side(self, side: int) -> list[int]:
        return [each.id for each in self.fighters.values() if each.side == side]

    def allies(self, who: int) -> list[int]:
        """Give a fighter's whole side, themselves included."""
        return self.side(self.fighters[who].side)

    def opponents(self, who: int) -> list[int]:
        return self.side(1 - self.fighters[who].side)

    def direction(self, who: int) -> int:
        return self.directions[self.fighters[who].side]

    def closed_names(self, who: int) -> tuple[str, ...]:
        return self.fighters[who].names(self.closed[who])


class Effect(Struct, frozen=True):
    """What a move does. Given arrays of masks, each field but `move` holds a value for every one of them."""

    move: Move
    legal: Any
    push: Any
    """The full push, even if it would carry the number past an end."""
    own: Masks
    theirs: Masks
    """The user's and the target's closed qualities afterwards."""


def fighter(pack: Pack, who: int, side: int, qualities: Iterable[str]) -> Fighter:
    names = tuple(qualities)
    attainments = sum(1 << bit for bit, name in enumerate(names) if pack.qualities[name].kind == "attainment")
    return Fighter(who, side, names, attainments)


def begin(
    fighters: Sequence[Fighter], directions: tuple[int, int], last_round: int | None, number: int = 0
) -> Position:
    """Give the position before the opening move. The first of `fighters` is the starter."""
    starter, *others = fighters
    others.sort(key=lambda each: (-len(each.qualities), each.side != starter.side))
    order = tuple(each.id for each in (starter, *others))
    closed = {each.id: 0 for each in fighters}
    return Position({each.id: each for each in fighters}, directions, last_round, number, 1, 0, order, order, closed)


def effects(
    technique: Technique, user: Fighter, own: Masks, target: Fighter | None, theirs: Masks, wanted: Move = REST
) -> Iterator[Effect]:
    """Carry a technique out in every way that agrees with the `wanted` choices, step by step as the rules say.

    This is the one place that knows what a technique does. Given ints, it yields only the legal ways.
    """
    holders = {"own": user, "target": target or user}
    for source in sources(technique, user, wanted.source):
        used = 1 << user.qualities.index(source)
        if (usable := own & used == 0) is False:
            continue
        closed = {"own": own | used, "target": theirs}
        push = technique.push
        if per := technique.per:
            push = push + technique.each * count(per, holders[per.whose], closed[per.whose])
        for closing, can_close, shut in _flips(technique.closes, holders, closed, 0, 0, wanted.closing):
            for opening, can_open, after in _flips(technique.opens, holders, shut, 1, used, wanted.opening):
                move = Move(technique.name, source, target.id if target else None, closing, opening)
                yield Effect(move, usable & can_close & can_open, push, after["own"], after["target"])


def sources(technique: Technique, user: Fighter, named: str = "") -> list[str]:
    """Give the user's qualities that grant a technique, or the `named` one if it does."""
    places = technique.source_places
    if named:
        return [named] if named in places and named in user.qualities else []
    return sorted(filter(places.__contains__, user.qualities), key=places.__getitem__)


def count(per: Which, holder: Fighter, closed: Masks) -> Any:
    """Give how many of the holder's qualities a technique counts."""
    mask = holder.mask(per)
    if per.state is None:
        return mask.bit_count()
    shut = (
        (closed & mask).bit_count() if isinstance(closed, int) else sum(closed >> bit & 1 for bit in holder.bits(per))
    )
    return shut if per.state == "closed" else mask.bit_count() - shut


def _flips(
    which: Which | None, holders: dict[str, Fighter], closed: dict[str, Masks], was: int, used: int, named: str
) -> Iterator[tuple[str, Any, dict[str, Masks]]]:
    """Give each way to close (`was` is 0) or open (1) one fitting quality: its name, its legality and the masks.

    The step is skipped, under the name "", exactly if no quality fits. The user's quality `used` never fits.
    """
    if which is None:
        if not named:
            yield "", True, closed
        return
    holder, mask = holders[which.whose], closed[which.whose]
    of_kind = holder.mask(which) & ~(used if which.whose == "own" else 0)
    fitting = (mask if was else ~mask) & of_kind
    for bit in holder.bits(which, named):
        if of_kind >> bit & 1 and (fits := fitting & 1 << bit != 0) is not False:
            yield holder.qualities[bit], fits, closed | {which.whose: mask ^ 1 << bit}
    if not named and (none_fits := not of_kind or fitting == 0) is not False:
        yield "", none_fits, closed


def techniques_of(pack: Pack, who: Fighter) -> list[Technique]:
    """Give every technique that a fighter holds, open or closed."""
    return list({each.name: each for quality in who.qualities for each in pack.granted[quality]}.values())


def resting(theirs: Masks) -> Effect:
    return Effect(REST, True, 0, 0, theirs)


def ways(pack: Pack, position: Position, wanted: Move) -> Iterator[Effect]:
    """Give the legal moves that fit one whose choices may be left open. There may be millions, so take only a few."""
    if position.mover is None:
        return
    if not wanted.technique:
        yield resting(0)
        return
    technique, user, closed = pack.techniques[wanted.technique], position.fighters[position.mover], position.closed
    if not sources(technique, user, wanted.source):
        return
    opponents = [position.fighters[each] for each in position.opponents(user.id) if wanted.target in (None, each)]
    for target in opponents if technique.targets else [None]:
        closing = wanted.closing
        if wanted.opening and not closing and (opens := technique.opens):
            holder = target if target and opens.whose == "target" else user
            if not any(closed[holder.id] >> bit & 1 for bit in holder.bits(opens, wanted.opening)):
                closing = wanted.opening  # Only closing it could let it be opened, so try nothing else.
        theirs = closed[target.id] if target else 0
        yield from effects(technique, user, closed[user.id], target, theirs, replace(wanted, closing=closing))


def is_legal(pack: Pack, position: Position, move: Move) -> bool:
    return (effect := next(ways(pack, position, move), None)) is not None and effect.move == move


def effect_of(pack: Pack, position: Position, move: Move) -> Effect:
    """Say what a move would do, or raise ValueError if it is not legal."""
    if not is_legal(pack, position, move):
        raise ValueError(f"{move} is not legal here")
    return next(ways(pack, position, move))


def play(pack: Pack, position: Position, move: Move) -> Position:
    """Make a legal move for whoever's turn it is."""
    return after(pack, position, effect_of(pack, position, move))


def after(pack: Pack, position: Position, effect: Effect) -> Position:
    """Like `play`, for one of the position's `ways`."""
    user, move = position.order[position.turn], effect.move
    number = max(-END, min(END, position.number + effect.push))
    next_order = moved_up(position.next_order, user, places(pack, move))
    position = replace(position, number=number, closed=closed_after(position, effect), next_order=next_order)
    if abs(number) == END:
        return replace(position, end=at_end(position.directions, number, position.fighters[user].side))
    return _from_turn(position, position.turn + 1)


def closed_after(position: Position, effect: Effect) -> dict[int, int]:
    """Give each fighter's closed qualities once the mover has made this move."""
    closed = position.closed | {position.order[position.turn]: effect.own}
    if effect.move.target is not None:
        closed[effect.move.target] = effect.theirs
    return closed


def places(pack: Pack, move: Move) -> int:
    return pack.techniques[move.technique].order if move.technique else 0


def moved_up(order: tuple[int, ...], who: int, places: int) -> tuple[int, ...]:
    if not places:
        return order
    was = order.index(who)
    now = max(0, was - places)
    return (*order[:now], who, *order[now:was], *order[was + 1 :])


def _from_turn(position: Position, turn: int) -> Position:
    if turn < len(position.order):
        return replace(position, turn=turn)
    if position.last_round is not None and position.round >= position.last_round:
        return called(position)
    return replace(position, round=position.round + 1, turn=0, order=position.next_order)


def at_end(directions: tuple[int, int], number: int, side: int) -> Ending:
    """Say who wins when this side has brought the number to 15 or -15."""
    pushing = tuple(each for each in (0, 1) if directions[each] * number > 0)
    if len(pushing) == 2:
        return Ending("outright", pushing, side) if number > 0 else Ending("outright", (side,))
    return Ending("outright" if pushing else "impasse", pushing)


def on_points(directions: tuple[int, int], number: int) -> Ending:
    ahead = tuple(each for each in (0, 1) if directions[each] * number > 0)
    return Ending("points", ahead) if len(ahead) == 1 or (ahead and number > 0) else Ending("impasse")


def may_kill(pack: Pack, move: Move, position: Position) -> bool:
    """May the user of the move that led to this position pick an opponent to die?"""
    return position.number == -END and bool(move.technique) and pack.techniques[move.technique].kills


def called(position: Position) -> Position:
    """Decide the combat on points, now."""
    return replace(position, end=on_points(position.directions, position.number))


def yielded(position: Position, side: int) -> Position:
    """This side gives up, and loses outright."""
    return replace(position, end=Ending("outright", (1 - side,)))


def joined(position: Position, latecomer: Fighter) -> Position:
    """Add a fighter with every quality open, who can be a target at once and goes last from the next round."""
    return replace(
        position,
        fighters=position.fighters | {latecomer.id: latecomer},
        next_order=(*position.next_order, latecomer.id),
        closed=position.closed | {latecomer.id: 0},
    )


def left(position: Position, who: int) -> Position:
    """Take a fighter out. The last of a side yields instead, and so stays in `fighters`."""
    side = position.fighters[who].side
    if position.side(side) == [who]:
        return yielded(position, side)
    without = replace(
        position,
        fighters={each: kept for each, kept in position.fighters.items() if each != who},
        closed={each: mask for each, mask in position.closed.items() if each != who},
        order=tuple(each for each in position.order if each != who),
        next_order=tuple(each for each in position.next_order if each != who),
    )
    return _from_turn(without, position.turn - (who in position.order[: position.turn]))
