"""The fields that several commands share, and the values to offer for them."""

from functools import partial
from itertools import islice
from typing import Annotated

from diceless.games.dharma.pack.changes import What, entries_of
from diceless.games.dharma.pack.model import Technique, Which
from diceless.games.dharma.rules import choices, lookup, moves
from diceless.games.dharma.rules.moves import Move, Position
from diceless.games.dharma.state import Direction, State
from diceless.kit.commands import As, Choices, Command, Keyword, Number, Text
from diceless.kit.conflicts import running
from diceless.kit.context import Context
from diceless.kit.display import Offer
from diceless.kit.text.names import fold

_MOST_WAYS = 1000  # legal moves that are searched for a choice's values


def entries(what: What) -> Choices:
    return lambda state, ctx: list(entries_of(state.pack, what))


qualities, backgrounds, opponents = entries("quality"), entries("background"), entries("opponent")


def others(state: State, ctx: Context) -> list[str]:
    """Give the living characters, without the character that this seat plays."""
    played = ctx.cast.playing.get(ctx.me.id)
    return [each.name for each in ctx.known() if state.sheets[each.id].alive and (ctx.is_gm or each.id != played)]


def fighters(state: State, ctx: Context) -> list[str]:
    return list(dict.fromkeys(ctx.name(who) for each in running(state.combats, ctx) for who in each.position.fighters))


def in_combat(state: State, ctx: Context) -> list[str]:
    """Give the qualities that fighters hold."""
    everyone = (each for combat in running(state.combats, ctx) for each in combat.position.fighters.values())
    return list(dict.fromkeys(name for each in everyone for name in each.qualities))


def own_techniques(state: State, ctx: Context) -> list[str]:
    sheets = (state.sheets[each.id] for each in ctx.known() if ctx.controls(each))
    held = dict.fromkeys(quality for sheet in sheets if sheet.alive for quality in sheet.qualities)
    return list(dict.fromkeys(each.name for quality in held for each in state.pack.granted[quality]))


def _turns(state: State, ctx: Context, conflict: str = "") -> list[Position]:
    """Give the positions in which this seat may move, or the one of the combat of that number."""
    if ctx.for_order:
        return []
    turns = (each for each in running(state.combats, ctx) if each.mover and ctx.acts_for(ctx.owner(each.mover).id))
    return [each.position for each in turns if conflict in ("", str(each.number))]


def usable_techniques(state: State, ctx: Context) -> list[str]:
    usable = dict.fromkeys(name for each in _turns(state, ctx) for name in choices.usable(state.pack, each))
    return list(usable) or own_techniques(state, ctx)


def _remaining(choice: str, state: State, ctx: Context, so_far: Offer) -> list[str]:
    """Give the values that one of a move's choices can still take, given the fields that are filled in `so_far`."""
    given = {name: str(value or "") for name, value in so_far.values.items()}
    own = own_techniques(state, ctx)
    named = [lookup.named(given["technique"], own, own, "technique")] if given.get("technique") else own
    turns = _turns(state, ctx, given.get("conflict", "")) if so_far.verb == "use" else []
    wanted = set(named)
    now = ((each, name) for each in turns for name in choices.usable(state.pack, each) if name in wanted)
    ways = (way.move for position, name in now for way in moves.ways(state.pack, position, Move(name)))
    legal = list(islice(ways, _MOST_WAYS))
    if so_far.verb != "use" or ctx.for_order or len(legal) == _MOST_WAYS:
        return _possible(choice, state, ctx, [state.pack.techniques[name] for name in named], so_far.verb, given)
    if choice == "target":
        return [ctx.name(move.target) for move in legal if move.target]
    target = ctx.character(given["target"]).id if given.get("target") else None
    return [
        value for move in legal if (value := getattr(move, choice)) and (not target or move.target in (None, target))
    ]


def _possible(
    choice: str, state: State, ctx: Context, techniques: list[Technique], verb: str, given: dict[str, str]
) -> list[str]:
    """Give the values that a choice could take, whatever is open or closed when the move is made."""
    actor = given.get("actor")
    users = [ctx.actor(actor)] if actor else [each for each in ctx.known() if ctx.controls(each)]
    among = others(state, ctx) if verb == "challenge" else fighters(state, ctx)
    aimed = given.get("against", "") if choice == "target" else given.get("target") or given.get("against", "")
    targets = [each for each in ctx.known() if each.name in among and [each] != users]
    targets = [each for each in targets if fold(each.name) in map(fold, aimed.split(","))] or targets
    if choice == "target":
        return [each.name for each in targets if any(technique.targets for technique in techniques)]
    own, theirs = ({name: 0 for each in side for name in state.sheets[each.id].qualities} for side in (users, targets))
    if choice == "source":
        return [name for technique in techniques for name in technique.sources if name in own]
    always_used: dict[Which, set[str]] = {}  # A step cannot take the one quality that every such technique comes from.
    for technique in techniques:
        step = technique.closes if choice == "closing" else technique.opens
        if step and not (choice == "opening" and verb == "challenge" and not technique.closes):
            sources = {name for name in technique.sources if name in own}
            used = sources if len(sources) == 1 else set()
            always_used[step] = always_used.get(step, used) & used
    found: list[str] = []
    for step, used in always_used.items():
        held = theirs if step.whose == "target" else [name for name in own if name not in used]
        found += state.pack.of_kind(step.kind, held) if step.kind else held
    return found


def _choice(choice: str, word: str, shown: str, help: str) -> Keyword:
    every = partial(_remaining, choice, so_far=Offer("", "use"))
    return Keyword(word=word, help=help, shown=shown, choices=every, narrowed=partial(_remaining, choice))


Target = Annotated[str, _choice("target", "on", "NAME", "The opponent, if it has a target")]
Source = Annotated[str, _choice("source", "from", "QUALITY", "The quality to use, if several grant it")]
Closing = Annotated[str, _choice("closing", "closing", "QUALITY", "The quality to close, if it closes one")]
Opening = Annotated[str, _choice("opening", "opening", "QUALITY", "The quality to open, if it opens one")]
How = Annotated[str, Text(help="What your character does")]
Opposing = Annotated[Direction | None, Keyword(help="The other side's direction, if not the usual one")]


class AsFighter(Command[State], frozen=True, kw_only=True):
    """The base of a command that one fighter gives about one combat."""

    actor: As = ""
    conflict: Number = None
