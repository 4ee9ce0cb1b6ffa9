"""Finding the combat, character or move that a command names, or refusing it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice

from msgspec.structs import replace

from diceless.games.dharma.pack.model import Pack, check_distinct
from diceless.games.dharma.rules import moves
from diceless.games.dharma.rules.choices import CHOICES
from diceless.games.dharma.rules.moves import Effect, Move, Position
from diceless.games.dharma.state import Combat, State
from diceless.kit.conflicts import pick
from diceless.kit.context import Context
from diceless.kit.errors import Refused
from diceless.kit.people import Character, Seat
from diceless.kit.text.names import find, fold, listed

NO_COMBAT = "No combat is running. Start a challenge first."
PARTY = "party"
_LISTED = 500  # ways from which a refusal gathers the choices that it suggests


def named(typed: str, likely: Iterable[str], every: Collection[str], what: str) -> str:
    """Find a name among `every`, where a prefix need only be unique among the `likely`."""
    if typed in every:
        return typed
    wanted = fold(typed)
    starting = {name for name in likely if fold(name).startswith(wanted)}
    if len(starting) == 1 and all(fold(name) != wanted for name in every):
        return starting.pop()
    return find(typed, every, what)


def some(names: Sequence[str], last: str = "and", most: int = 12) -> str:
    """Like `listed`, for names of which a pack may have thousands."""
    return listed(names if len(names) <= most + 1 else [*names[:most], f"{len(names) - most:,} others"], last)


def qualities(pack: Pack, typed: Iterable[str]) -> tuple[str, ...]:
    found = [named(each, (), pack.qualities, "quality") for each in typed]
    check_distinct(found)
    return tuple(found)


def living(state: State, character: Character) -> Character:
    if not state.sheets[character.id].alive:
        raise Refused(f"{character.name} is dead. Choose someone else, or ask the GM to correct the sheet.")
    return character


def party(state: State, ctx: Context) -> list[Character]:
    """Give the living players' characters in this seat's scene."""
    return [
        each
        for each in ctx.known()
        if each.seat is not None and state.sheets[each.id].alive and ctx.owner(each.id).scene == ctx.me.scene
    ]


def group(state: State, ctx: Context, typed: Iterable[str], besides: Collection[Character]) -> list[Character]:
    """Read a list of living characters, in which "party" stands for the players' characters not in `besides`."""
    found: list[Character] = []
    for name in typed:
        if fold(name) == PARTY and all(fold(each.name) != PARTY for each in ctx.known()):
            found += [each for each in party(state, ctx) if each not in besides and each not in found]
            continue
        character = living(state, ctx.character(name))
        if character in besides or character in found:
            raise Refused(f"{character.name} is in this challenge twice. Name each character once, on one side.")
        found.append(character)
    return found


def underway(state: State, ctx: Context, number: int | None) -> Combat:
    """Give a combat whose number has been set."""
    return begun(pick(state.combats, number, ctx, lambda each: each.started, NO_COMBAT))


def begun(combat: Combat) -> Combat:
    if not combat.started:
        raise Refused("The number is not set yet. Wait for the GM, or withdraw the challenge.")
    return combat


def acting_as(ctx: Context, typed: str) -> Callable[[int], bool]:
    """Give a test for the character that `as NAME` names, or without a name for any that this seat is awaited for."""
    chosen = ctx.actor(typed).id if typed else None
    return lambda who: who == chosen if chosen else ctx.owner(who).id == ctx.me.id


def member(
    state: State, ctx: Context, number: int | None, typed: str, among: Callable[[Combat], Iterable[int]], none: str
) -> tuple[Combat, int]:
    """Find the combat and the actor from `#N` and `as NAME`. `among` gives the fighters who may use the command."""
    is_mine = acting_as(ctx, typed)
    combat = pick(state.combats, number, ctx, lambda each: any(map(is_mine, among(each))), none)
    if not (own := list(filter(is_mine, among(combat)))):
        if ctx.is_gm and not typed and (others := list(map(ctx.name, among(combat)))):
            raise Refused("Say who acts.", typed=f"Add {listed((f'“as {name}”' for name in others), 'or')}.")
        raise Refused(none)
    return combat, ctx.actor(typed, own).id


def fighting(state: State, ctx: Context, number: int | None, typed: str) -> tuple[Combat, int]:
    none = "That character is not in a running combat. Start a challenge, or join one."
    return member(state, ctx, number, typed, lambda each: each.position.fighters, none)


def turn(state: State, ctx: Context, number: int | None, typed: str) -> tuple[Combat, int]:
    """Give the combat in which it is this seat's turn, and who moves."""
    is_mine = acting_as(ctx, typed)
    none = "It is not your turn in any combat. Wait for it, or start a challenge."
    combat = begun(pick(state.combats, number, ctx, lambda each: each.mover is not None and is_mine(each.mover), none))
    mover = combat.position.on_turn
    if not is_mine(mover):
        whose = f"It is {ctx.name(mover)}'s turn."
        if ctx.is_gm:
            raise Refused(whose, typed=f"To move for them, add “as {ctx.name(mover)}”.")
        raise Refused(f"{whose} Wait for yours, or queue a move.")
    return combat, mover


def as_mover(position: Position, who: int) -> Position:
    """Give the position as if it were this fighter's turn, to show what they could do."""
    return position if position.mover == who else replace(position, order=(who, who), turn=0)


def read_move(pack: Pack, ctx: Context, position: Position, technique: str, on: str, *choices: str) -> Move:
    """Look up the mover's technique, its target, and the qualities after `from`, `closing` and `opening`."""
    user = position.fighters[position.on_turn]
    held = (each.name for quality in user.qualities for each in pack.granted[quality])
    found = pack.techniques[named(technique, held, pack.techniques, "technique")]
    if not (sources := moves.sources(found, user)):
        needs = some(found.sources, "or")
        raise Refused(
            f"{found.name} needs {needs}, which {ctx.name(user.id)} lacks.", typed="“sheet” lists their techniques."
        )
    target = ctx.character(on).id if on else None
    if target is not None and target not in (opponents := position.opponents(user.id)):
        choose = listed(map(ctx.name, opponents), "or")
        raise Refused(f"{ctx.name(target)} is not an opponent in this combat. Choose {choose}.")
    present = [name for each in position.fighters.values() for name in each.qualities] if any(choices) else []
    source, closing, opening = (each and named(each, present, pack.qualities, "quality") for each in choices)
    if source and source not in sources:
        instead = listed(sources, "or")
        raise Refused(f"{ctx.name(user.id)} does not have {found.name} from {source}, but from {instead}.")
    for word, typed, step in (("closing", closing, found.closes), ("opening", opening, found.opens)):
        if typed and step is None:
            raise Refused(f"{found.name} does not let you choose a quality for {word}. Leave that out.")
    return Move(found.name, source, target if found.targets else None, closing, opening)


def matches(pack: Pack, ctx: Context, position: Position, partial_move: Move) -> list[Effect]:
    """Give the first legal moves that fit a move whose choices may be left open, or refuse with the cause."""
    if found := list(islice(moves.ways(pack, position, partial_move), _LISTED)):
        return found
    so_far = Move(partial_move.technique)
    if not (found := list(islice(moves.ways(pack, position, so_far), _LISTED))):
        user = position.fighters[position.on_turn]
        sources = moves.sources(pack.techniques[partial_move.technique], user)
        closed = f"{ctx.name(user.id)}'s {listed(sources)} {'is' if len(sources) == 1 else 'are'} closed"
        raise Refused(f"{closed}, so {partial_move.technique} cannot be used. Use another technique, or rest.")
    for choice, word in CHOICES.items():
        if not (wanted := getattr(partial_move, choice)):
            continue
        so_far = replace(so_far, **{choice: wanted})
        if not (fitting := list(islice(moves.ways(pack, position, so_far), _LISTED))):
            cause = f"{partial_move.technique} cannot be used {word} {shown(ctx, wanted)} now."
            if instead := _values(ctx, found, choice):
                raise Refused(f"{cause} Choose {listed(instead, 'or')}.")
            raise Refused(f"{cause} No quality fits.", typed=f"Leave “{word}” out.")
        found = fitting
    return found


def only_match(pack: Pack, ctx: Context, position: Position, partial_move: Move) -> Effect:
    """Like `matches`, but give the only one, or refuse by asking for the choice that is missing."""
    found = matches(pack, ctx, position, partial_move)
    if len(found) > 1:
        choice, values = next((each, values) for each in CHOICES if len(values := _values(ctx, found, each)) > 1)
        raise Refused(
            f"{partial_move.technique} leaves you a choice.",
            typed=f"Add {listed((f'“{CHOICES[choice]} {value}”' for value in values), 'or')}.",
            clicked=f"Choose {listed(values, 'or')}.",
        )
    return found[0]


def _values(ctx: Context, found: Sequence[Effect], choice: str) -> list[str]:
    return [shown(ctx, value) for value in dict.fromkeys(getattr(each.move, choice) for each in found) if value]


def shown(ctx: Context, value: int | str) -> str:
    return ctx.name(value) if isinstance(value, int) else value


def players_among(ctx: Context, fighters: list[int]) -> list[Seat]:
    return list({seat.id: seat for seat in map(ctx.owner, fighters) if seat.role == "player"}.values())
