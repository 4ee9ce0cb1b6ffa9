"""A challenge while its form is being filled in: the likeliest answer to each question, and what it leaves to ask."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from diceless.games.dharma.pack.model import Pack
from diceless.games.dharma.rules import choices, lookup
from diceless.games.dharma.rules.challenges import line_up, usual_direction
from diceless.games.dharma.rules.moves import LOWER, RAISE, Move, Position
from diceless.games.dharma.state import DIRECTION, SIGN, Sheet, State
from diceless.games.dharma.views.descriptions import describe, gist
from diceless.games.dharma.views.move_form import Question, one_of, questions
from diceless.games.dharma.views.techniques import TechniqueCard
from diceless.kit.context import Context
from diceless.kit.hidden_npcs import would_reveal
from diceless.kit.people import Character

_TO_COME = 0, Sheet("awake", ())
"""Stands for the party, in a step that is prepared before anyone has a character."""


class ChallengeForm(Struct, frozen=True):
    sides: tuple[Question, ...]
    """Who starts it, against and beside whom, and which way."""
    way: int
    technique: Question | None = None
    rule: str = ""
    """What the ticked technique does."""
    openings: tuple[TechniqueCard, ...] = ()
    """The biggest push that way comes first. There are none if the techniques are too many for a card each."""
    choices: tuple[Question, ...] = ()
    """Those that the ticked technique leaves."""


def _several(name: str, answers: list[Character], given: Mapping[str, Any], usual: list[Character]) -> Question:
    wanted = given[name] if isinstance(given.get(name), list) else [each.name for each in usual]
    names = tuple(each.name for each in answers)
    return Question(name, names, tuple(each for each in names if each in wanted))


def challenge_form(state: State, ctx: Context, given: Mapping[str, Any]) -> ChallengeForm | None:
    """Fill in what is not `given`: a player faces the newest NPC, and the GM's newest NPC faces the party."""
    living = {each.name: each for each in ctx.known() if state.sheets[each.id].alive}
    npcs = [each for each in living.values() if each.seat is None][::-1]
    played = [each for each in living.values() if each.seat is not None]
    own = [each for each in npcs + played if ctx.controls(each)]
    if not own:
        return None
    hidden = tuple(name for name, each in living.items() if would_reveal(each, ctx.me))
    shown = [each for each in own if each.name not in hidden or ctx.for_step]
    if not shown and given.get("actor") not in hidden:
        return ChallengeForm((Question("actor", hidden, (), hidden),), RAISE)
    usual = next((each for each in own if each.id == ctx.cast.playing.get(ctx.me.id)), (shown or own)[0])
    actor = one_of("actor", [each.name for each in own], given, usual.name)
    starter = living[actor.ticked[0]]
    if starter.seat is None:
        foes, friends, likely = played, npcs, lookup.party(state, ctx)
    else:
        foes, friends, likely = npcs, played, [each for each in npcs if each.name not in hidden][:1]
    met = {each for each in living.values() if each != starter and ctx.may_meet(ctx.owner(starter.id), each)}
    against = _several("against", [each for each in foes + friends if each in met], given, likely)
    if to_come := ctx.for_step and not played:
        against = Question("against", (lookup.PARTY,), (lookup.PARTY,))
    free = [each for each in friends + foes if each in met and each.name not in against.ticked]
    beside = _several("beside", free, given, [])
    natural = usual_direction(state.sheets[starter.id].nature, RAISE if starter.seat is None else LOWER)
    direction = one_of("direction", list(SIGN), given, DIRECTION[natural])
    sides = (*(replace(each, hidden=hidden) for each in (actor, against, beside)), direction)
    way = RAISE if direction.ticked == ("raise",) else LOWER
    if not against.ticked:
        return ChallengeForm(sides, way)
    sheets = {name: (each.id, state.sheets[each.id]) for name, each in living.items()}
    teams = (
        [sheets[name] for name in actor.ticked + beside.ticked],
        [_TO_COME] if to_come else [sheets[name] for name in against.ticked],
    )
    return _with_openings(state.pack, ctx, line_up(state.pack, ctx, way, *teams), ChallengeForm(sides, way), given)


def _with_openings(
    pack: Pack, ctx: Context, position: Position, form: ChallengeForm, given: Mapping[str, Any]
) -> ChallengeForm:
    hand = filter(None, (choices.strongest(pack, position, Move(each.name)) for each in choices.hand(pack, position)))
    best = {each.move.technique: each for each in sorted(hand, key=lambda each: -each.push * form.way)}
    usable = list(dict.fromkeys((*best, *choices.usable(pack, position))))
    if _TO_COME[0] in position.fighters:  # There is nobody to aim at yet.
        usable = [name for name in usable if not pack.techniques[name].targets]
    if not (best := {name: each for name, each in best.items() if name in usable}):
        return form
    picked = one_of("technique", usable, given)
    (technique,) = picked.ticked
    openings = tuple(
        TechniqueCard(name, gist(pack.techniques[name]), push=each.push, terse=gist(pack.techniques[name], terse=True))
        for name, each in best.items()
        if len(picked.answers) == len(best)
    )
    asked = questions(pack, ctx, position, technique, given)
    return ChallengeForm(form.sides, form.way, picked, describe(pack.techniques[technique]), openings, asked)
