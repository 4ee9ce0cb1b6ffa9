"""The sentences that announce what happens in a combat."""

from collections.abc import Callable, Iterable

from diceless.games.dharma.pack.model import Pack, Which
from diceless.games.dharma.rules.moves import END, RAISE, Effect, Move, Position
from diceless.games.dharma.state import DIRECTION, Combat, State
from diceless.kit.context import Context
from diceless.kit.events import OPEN_TABLE, Audience, Message
from diceless.kit.text.names import counted, joined, listed


def names(ctx: Context, characters: Iterable[int]) -> str:
    return listed(map(ctx.name, characters))


def side_does(ctx: Context, position: Position, side: int, verb: str) -> str:
    """Give "Asha wins" or "Asha and Bandu win"."""
    members = position.side(side)
    return f"{names(ctx, members)} {verb}{'s' if len(members) == 1 else ''}"


def message(state: State, combat: Combat, *sentences: str) -> Message:
    """Make a message for a combat's scene, prefixed with its #N if it could be mistaken for another combat's."""
    crowded = combat.scene != OPEN_TABLE or any(
        each.number != combat.number and not each.over and each.scene == OPEN_TABLE for each in state.combats.values()
    )
    text = joined(*sentences)
    return Message(Audience(scene=combat.scene), f"#{combat.number}: {text}" if crowded else text)


def aims(ctx: Context, position: Position) -> str:
    if position.directions == (RAISE, RAISE):
        return "Both sides raise toward 15, and the one that gets there is favoured"
    if RAISE not in position.directions:
        return "Both sides lower toward -15, and only the one that gets there wins"
    return "; ".join(
        f"{side_does(ctx, position, side, DIRECTION[way])} toward {way * END}"
        for side, way in enumerate(position.directions)
    )


def round_of(position: Position) -> str:
    return f"Round {position.round}" + (f" of {position.last_round}" if position.last_round else "")


def up_next(ctx: Context, before: Position, now: Position) -> str:
    if now.mover is None:
        return ""
    turn = f"It is {ctx.name(now.mover)}'s turn."
    return turn if now.round == before.round else f"{round_of(now)} begins. {turn}"


def outcome(ctx: Context, pack: Pack, before: Position, effect: Effect, now: Position) -> str:
    """Say what a move does: the rest of the sentence that `uses` begins."""
    who, move = before.order[before.turn], effect.move
    if not move.technique:
        opened = before.closed_names(who)
        return f"{listed(opened)} {'opens' if len(opened) == 1 else 'open'} again." if opened else "Nothing is closed."
    technique = pack.techniques[move.technique]

    def held(which: Which | None, quality: str) -> str:
        theirs = which is not None and which.whose == "target" and move.target is not None
        return f"{ctx.name(move.target or who)}'s {quality}" if theirs else quality

    push = f"{effect.push:+}, from {before.number} to {now.number}" if effect.push else f"the number stays {now.number}"
    if (per := technique.per) and technique.each:
        count = (effect.push - technique.push) // technique.each
        state = f"{per.state} " if per.state else ""
        things = counted(count, state + (per.kind or "quality"), "" if per.kind else f"{state}qualities")
        push += f" ({ctx.name(move.target if per.whose == 'target' and move.target else who)} has {things})"
    steps = [f"{move.source} closes"]
    if move.closing:
        steps = [f"{move.source} and {held(technique.closes, move.closing)} close"]
    if move.opening:
        steps.append(f"{held(technique.opens, move.opening)} opens")
    if now.next_order != before.next_order and not now.end:
        steps.append(
            f"{ctx.name(who)} moves ahead of {ctx.name(now.next_order[now.next_order.index(who) + 1])} next round"
        )
    return f"{push}. {'; '.join(steps)}."


def uses(ctx: Context, effect: Effect) -> str:
    move = effect.move
    if not move.technique:
        return "rests."
    return f"uses {move.technique}" + ("" if move.target is None else f" on {ctx.name(move.target)}") + ":"


def headline(ctx: Context, position: Position) -> str:
    winners = position.winners
    return f"{names(ctx, winners)} {'wins' if len(winners) == 1 else 'win'}." if winners else "Nobody wins."


def result(ctx: Context, combat: Combat) -> str:
    """Say how a combat ended, and why."""
    position, end = combat.position, combat.position.end
    if end is None:
        return "The challenge was withdrawn, and counts for nothing."
    number, winners = position.number, names(ctx, position.winners)
    if end.how == "impasse":
        return f"It ends in an impasse: {_why_nobody(position)}, so nobody wins."
    if end.favoured is not None:
        favoured = names(ctx, position.side(end.favoured))
        return f"Both sides were raising, so {winners} win together at 15. It favours {favoured}, who got there."
    if len(end.sides) == 2:
        return f"It ends above 0 with both sides raising, so {winners} win together on points: success at a cost."
    wins = side_does(ctx, position, end.sides[0], "win")
    if end.how == "points":
        return f"It ends at {number}, {'above' if number > 0 else 'below'} 0, so {wins} on points: success at a cost."
    if abs(number) != END:
        return f"{wins} outright, since the other side gave way."
    if position.directions[0] == position.directions[1]:
        return f"Both sides were lowering, and {wins} outright by getting to -15 first."
    return f"The number has reached {number}, so {wins} outright."


def _why_nobody(position: Position) -> str:
    number = position.number
    if number == 0:
        return "the number is 0"
    if number < 0 and RAISE not in position.directions:
        return "both sides were lowering and neither reached -15"
    return f"the number is {number} and neither side was {'raising' if number > 0 else 'lowering'}"


def spoken(move: Move, name: Callable[[int], str]) -> str:
    """Give a move with its choices, such as "Sneer on Asha, closing Right Speech". `name` gives a fighter's name."""
    if not move.technique:
        return "Rest"
    words = move.technique if move.target is None else f"{move.technique} on {name(move.target)}"
    choices = (("closing", move.closing), ("opening", move.opening))
    return ", ".join([words, *(f"{verb} {quality}" for verb, quality in choices if quality)])
