"""A challenge while its form is being filled in: the likeliest answer to each question, and what it leaves to ask."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from diceless.games.dharma.rules import lookup, moves
from diceless.games.dharma.rules.challenges import line_up, usual_direction
from diceless.games.dharma.rules.moves import LOWER, RAISE, Effect
from diceless.games.dharma.state import SIGN, State
from diceless.games.dharma.views.descriptions import gist
from diceless.kit.context import Context
from diceless.kit.hidden_npcs import would_reveal
from diceless.kit.people import Character


class Question(Struct, frozen=True):
    """A field of `challenge`, with its possible answers and those that are ticked."""

    name: str
    answers: tuple[str, ...]
    ticked: tuple[str, ...]
    hidden: tuple[str, ...] = ()
    """The answers that would give a hidden NPC away. None of them is ticked unasked."""


class Opening(Struct, frozen=True):
    name: str
    push: int
    gist: str
    ticked: bool


class ChallengeForm(Struct, frozen=True):
    sides: tuple[Question, ...]
    """Who starts it, against and beside whom, and which way."""
    way: int
    openings: tuple[Opening, ...] = ()
    """The biggest push that way comes first."""
    choices: tuple[Question, ...] = ()
    """Those that the ticked opening leaves."""


def _one(name: str, answers: list[str], given: Mapping[str, Any], usual: str = "") -> Question:
    return Question(name, tuple(answers), (given[name] if given.get(name) in answers else usual or answers[0],))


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
    shown = [each for each in own if each.name not in hidden]
    if not shown and given.get("actor") not in hidden:
        return ChallengeForm((Question("actor", hidden, (), hidden),), RAISE)
    usual = next((each for each in own if each.id == ctx.cast.playing.get(ctx.me.id)), (shown or own)[0])
    actor = _one("actor", [each.name for each in own], given, usual.name)
    starter = living[actor.ticked[0]]
    if starter.seat is None:
        foes, friends, likely = played, npcs, lookup.party(state, ctx)
    else:
        foes, friends, likely = npcs, played, [each for each in npcs if each.name not in hidden][:1]
    against = _several("against", [each for each in foes + friends if each != starter], given, likely)
    free = [each for each in friends + foes if each != starter and each.name not in against.ticked]
    beside = _several("beside", free, given, [])
    natural = usual_direction(state.sheets[starter.id].nature, RAISE if starter.seat is None else LOWER)
    direction = _one("direction", list(SIGN), given, "raise" if natural == RAISE else "lower")
    sides = (*(replace(each, hidden=hidden) for each in (actor, against, beside)), direction)
    way = RAISE if direction.ticked == ("raise",) else LOWER
    if not against.ticked:
        return ChallengeForm(sides, way)
    teams = (
        [(living[name].id, state.sheets[living[name].id]) for name in names]
        for names in (actor.ticked + beside.ticked, against.ticked)
    )
    found = moves.options(state.pack, line_up(state.pack, ctx, way, *teams))
    return ChallengeForm(sides, way, *_openings(state, ctx, sorted(found, key=lambda each: -each.push * way), given))


def _openings(
    state: State, ctx: Context, found: list[Effect], given: Mapping[str, Any]
) -> tuple[tuple[Opening, ...], tuple[Question, ...]]:
    cards: dict[str, list[Effect]] = {}
    for each in found:
        if each.move.technique:
            cards.setdefault(each.move.technique, []).append(each)
    if not cards:
        return (), ()
    (technique,) = _one("technique", list(cards), given).ticked
    openings = tuple(
        Opening(name, ways[0].push, gist(state.pack, [each.move for each in ways]), name == technique)
        for name, ways in cards.items()
    )
    left, choices = [each.move for each in cards[technique]], []
    for choice in lookup.CHOICES:
        answers = [lookup.shown(ctx, getattr(move, choice) or "") for move in left]
        if len(set(answers)) > 1:
            choices.append(_one(choice, list(dict.fromkeys(answers)), given))
            left = [move for move, answer in zip(left, answers, strict=True) if answer in choices[-1].ticked]
    return openings, tuple(choices)
