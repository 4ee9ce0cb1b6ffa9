"""A move while its form is being filled in: the likeliest answer to each choice, and what that leaves to ask."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from diceless.games.dharma.pack.model import Pack, Technique, Which
from diceless.games.dharma.rules import choices, lookup, moves
from diceless.games.dharma.rules.moves import Move, Position
from diceless.games.dharma.rules.queues import foreseen
from diceless.games.dharma.rules.vetoes import may_use
from diceless.games.dharma.state import State
from diceless.games.dharma.views.descriptions import describe
from diceless.kit.conflicts import running
from diceless.kit.context import Context


class Question(Struct, frozen=True):
    """A field of a command, with its possible answers and those that are ticked."""

    name: str
    answers: tuple[str, ...]
    ticked: tuple[str, ...]
    hidden: tuple[str, ...] = ()
    """The answers that would give a hidden NPC away. None of them is ticked unasked."""


class MoveForm(Struct, frozen=True):
    technique: Question
    text: str
    sources: str
    rule: str
    choices: tuple[Question, ...]
    now: bool
    """It is the fighter's turn, so the move is not for the queue."""


def one_of(name: str, answers: list[str], given: Mapping[str, Any], usual: str = "") -> Question:
    return Question(name, tuple(answers), (given[name] if given.get(name) in answers else usual or answers[0],))


def move_form(state: State, ctx: Context, given: Mapping[str, Any]) -> MoveForm | None:
    """Give the form of `use` or `queue` for a fighter in a combat, or None if `given` names no move of theirs."""
    fighters = (
        (combat, who)
        for combat in running(state.combats, ctx)
        if combat.number == given.get("conflict") and combat.mover is not None
        for who in combat.position.fighters
        if ctx.name(who) == given.get("actor") and ctx.controls(ctx.cast.characters[who])
    )
    if (found := next(fighters, None)) is None:
        return None
    combat, who = found
    pack, position = state.pack, foreseen(state.pack, combat, who)
    names = [
        each
        for each in dict.fromkeys(choices.usable(pack, position))
        if who != combat.mover or may_use(ctx, combat, each)
    ]
    if not names or (given.get("technique") and given["technique"] not in names):
        return None
    picked = one_of("technique", names, given)
    technique = pack.techniques[picked.ticked[0]]
    sources = lookup.some(moves.sources(technique, position.fighters[who]), "or")
    now = who == combat.mover
    asked = (
        questions(pack, ctx, position, technique.name, given) if now else _for_later(ctx, position, technique, given)
    )
    return MoveForm(picked, technique.text, sources, describe(technique), asked, now)


def _for_later(
    ctx: Context, position: Position, technique: Technique, given: Mapping[str, Any]
) -> tuple[Question, ...]:
    """Ask a queued move's choices. Each may be left for its turn, with "", since anything may open or close by then."""
    user, opponents = position.fighters[position.on_turn], position.opponents(position.on_turn)
    sources, targets = moves.sources(technique, user), {ctx.name(each): each for each in opponents}
    aimed = [targets[given["target"]]] if given.get("target") in targets else opponents

    def fitting(step: Which | None) -> list[str]:
        if step is None or (step.whose == "target" and aimed[1:]):
            return []
        holder = user if step.whose == "own" else position.fighters[aimed[0]]
        return [name for name in holder.names(holder.mask(step)) if holder != user or [name] != sources]

    answers = {
        "target": list(targets) if technique.targets else [],
        "source": sources,
        "closing": fitting(technique.closes),
        "opening": fitting(technique.opens),
    }
    return tuple(one_of(name, ["", *each], given) for name, each in answers.items() if len(each) > 1)


def questions(
    pack: Pack, ctx: Context, position: Position, technique: str, given: Mapping[str, Any]
) -> tuple[Question, ...]:
    """Ask each choice that a usable technique leaves. An answer that is not `given` goes to the likeliest.

    An only target is sent too, since another opponent may join while the form is open.
    """
    move, asked = Move(technique), []
    for choice in choices.CHOICES:
        answers = {lookup.shown(ctx, value): value for value, _ in choices.answers(pack, position, move, choice)}
        if answers and (best := choices.likeliest(pack, position, move)):
            question = one_of(choice, list(answers), given, lookup.shown(ctx, getattr(best.move, choice)))
            move = replace(move, **{choice: answers[question.ticked[0]]})
            asked += [question] if len(answers) > 1 or choice == "target" else []
    return tuple(asked)
