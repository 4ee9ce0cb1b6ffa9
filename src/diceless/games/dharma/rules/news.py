"""The sentences that announce what happens in a combat."""

from collections.abc import Callable, Iterable, Iterator

from diceless.games.dharma.pack.model import Pack, Which
from diceless.games.dharma.rules.moves import END, RAISE, Effect, Move, Position
from diceless.games.dharma.state import Combat, Plan, State
from diceless.kit.conflicts import among_others
from diceless.kit.context import Context
from diceless.kit.events import Audience, Message
from diceless.kit.text.names import counted, joined, listed


def names(ctx: Context, characters: Iterable[int]) -> str:
    return listed(map(ctx.name, characters))


def side_does(ctx: Context, position: Position, side: int, verb: str) -> str:
    """Give "Asha wins" or "Asha and Bandu win"."""
    members = position.side(side)
    return f"{names(ctx, members)} {verb}{'s' if len(members) == 1 else ''}"


def message(state: State, combat: Combat, *sentences: str) -> Message:
    """Make a message for a combat's scene, prefixed with its #N if it could be mistaken for another combat's."""
    text, crowded = joined(*sentences), among_others(state.combats, combat)
    return Message(Audience(scene=combat.scene), f"#{combat.number}: {text}" if crowded else text)


def spoken_plan(ctx: Context, plan: Plan) -> str:
    return spoken(plan.move, ctx.name) + ("" if plan.fallback is None else f", or else {plan.fallback or 'rest'}")


def dropped_queue(ctx: Context, combat: Combat, who: int, why: str = "") -> Iterator[Message]:
    """Hand a fighter's queued moves, with their words, back to their player."""
    if plans := combat.plans.get(who):
        held = "; ".join(joined(spoken_plan(ctx, each), *(f"(“{it}”)" for it in each.words)) for each in plans)
        dropped = f"Dropped from {ctx.name(who)}'s queue in combat #{combat.number}, unplayed: {held}."
        yield Message(Audience((ctx.owner(who).id,)), joined(why, dropped))


def aims(ctx: Context, position: Position) -> str:
    if position.directions == (RAISE, RAISE):
        return "Both sides push for 15, and the one that gets there is favoured"
    if RAISE not in position.directions:
        return "Both sides push for -15, and only the one that gets there wins"
    first, second = (way * END for way in position.directions)
    pushes = "pushes" if len(position.side(0)) == 1 else "push"
    return f"{names(ctx, position.side(0))} {pushes} for {first}, and {names(ctx, position.side(1))} for {second}"


def in_order(ctx: Context, position: Position) -> str:
    first, *others = map(ctx.name, position.order)
    return f"{first} goes first, then {listed(others)}."


def round_of(position: Position) -> str:
    return f"Round {position.round}" + (f" of {position.last_round}" if position.last_round else "")


def up_next(ctx: Context, before: Position, now: Position) -> str:
    if now.mover is None:
        return ""
    turn = f"It is {ctx.name(now.mover)}'s turn."
    return turn if now.round == before.round else f"{round_of(now)} begins. {turn}"


def told(ctx: Context, pack: Pack, before: Position, effect: Effect, now: Position, name: str) -> str:
    """Announce a move, with `name` as the mover."""
    move = effect.move
    if not move.technique:
        opened = before.closed_names(before.on_turn)
        return f"{name} rests, and reopens {listed(opened)}." if opened else f"{name} rests."
    on = f" on {ctx.name(move.target)}" if move.target is not None and len(before.fighters) > 2 else ""
    return f"{name} uses {move.technique}{on}. {outcome(ctx, pack, before, effect, now)}"


def outcome(ctx: Context, pack: Pack, before: Position, effect: Effect, now: Position) -> str:
    """Say what a move does."""
    who, move = before.on_turn, effect.move
    if not move.technique:
        opened = before.closed_names(who)
        return f"{listed(opened)} {'opens' if len(opened) == 1 else 'open'} again." if opened else "Nothing is closed."
    technique = pack.techniques[move.technique]
    push = f"The number {'rises' if effect.push > 0 else 'falls'} from {before.number} to {now.number}"
    push = push if effect.push else f"The number stays at {now.number}"
    if (per := technique.per) and technique.each:
        count = (effect.push - technique.push) // technique.each
        state = f"{per.state} " if per.state else ""
        things = counted(count, state + (per.kind or "quality"), "" if per.kind else f"{state}qualities")
        holder = ctx.name(_holder(before, move, per))
        push += f", since {holder} has {things if count else 'no' + things.removeprefix('0')}"
        used = pack.qualities[move.source].kind
        if per.whose == "own" and per.state == "closed" and per.kind in (None, used):
            push += f", counting {move.source}"
    if now.end and abs(now.number) == END:
        return f"{push}."
    ahead = ""
    if now.next_order != before.next_order and not now.end:
        passed = ctx.name(now.next_order[now.next_order.index(who) + 1])
        ahead = f"From the next round, {ctx.name(who)} goes before {passed}."
    return joined(f"{push}.", flips(ctx, pack, before, move), ahead)


def _holder(position: Position, move: Move, which: Which | None) -> int:
    return move.target if which and which.whose == "target" and move.target is not None else position.on_turn


def flips(ctx: Context, pack: Pack, position: Position, move: Move) -> str:
    """Say which qualities a technique closes and opens. If it has a target, say whose each is."""

    def held(which: Which | None, quality: str) -> str:
        whose = ctx.name(_holder(position, move, which))
        return f"{whose}'s {quality}" if quality and move.target is not None else quality

    technique = pack.techniques[move.technique]
    closing, opening = held(technique.closes, move.closing), held(technique.opens, move.opening)
    said = f"{held(None, move.source)} closes"
    if closing != opening:  # Closing a quality and opening it again changes nothing.
        said += f", and so does {closing}" if closing else ""
        said += f"{'. ' if closing else ', and '}{opening} opens again" if opening else ""
    return f"{said}."


def result(ctx: Context, combat: Combat, between: str = " ") -> str:
    """Say who won a combat, and then why, unless they simply reached their end of the track."""
    position, end = combat.position, combat.position.end
    if end is None:
        return "The challenge was withdrawn, and counts for nothing."
    number, winners = position.number, names(ctx, position.winners)
    if end.how == "impasse":
        said = "Nobody wins.", f"It is an impasse: {_why_nobody(position)}."
    elif end.favoured is not None:
        favoured = names(ctx, position.side(end.favoured))
        said = f"{winners} win together.", f"It favours {favoured}, who brought the number to 15."
    elif len(end.sides) == 2:
        said = f"{winners} win together, on points.", "The number ended above 0, so the win comes at a cost."
    else:
        wins = side_does(ctx, position, end.sides[0], "win")
        if end.how == "points":
            where = "above" if number > 0 else "below"
            said = f"{wins} on points.", f"The number ended {where} 0, so the win comes at a cost."
        elif abs(number) != END:
            said = f"{wins} outright.", "The other side gave way."
        else:
            raced = position.directions[0] == position.directions[1]
            said = f"{wins} outright.", "Both sides were lowering, and only the first to -15 wins." * raced
    return between.join(filter(None, said))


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
