"""A prepared scene's further steps, such as an NPC's line or a conflict.

They may come from a stranger's file, so they can only tell the story and use the GM's part of the game's rules. None
acts for a player, or touches seats, pages or settings. Only a game's own sample is trusted with more.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from diceless.kit import limits
from diceless.kit.commands import Command, fields_of, verb_of
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, FollowUp
from diceless.kit.errors import Refused
from diceless.kit.game import Game
from diceless.kit.people import Character
from diceless.kit.text.names import clipped, fold, listed
from diceless.language.grammar import Grammar
from diceless.language.script import read_line
from diceless.language.spelling import spell
from diceless.service.commands.base import Groups
from diceless.table.commands.counters import NewCounter
from diceless.table.commands.seats import seat_named
from diceless.table.counters import known_counters
from diceless.table.deciding import TableCommand
from diceless.table.table import Table

_SHARED_VERBS = ("say", "ooc", "note", "reveal", "counter", "tick")


def lines_of(steps: str) -> list[str]:
    """Give each step of a text that has one on a line. A backslash at a line's end carries its step on to the next."""
    return [line.replace("\\\n", "\n").strip() for line in re.split(r"(?<!\\)\n", steps) if line.strip()]


def text_of(steps: Iterable[str]) -> str:
    """Do the reverse of `lines_of`. The space is for a step that itself ends in a backslash."""
    return " \n".join(step.replace("\n", "\\\n") for step in steps)


def check_count(lines: list[str]) -> None:
    if len(lines) > limits.STEPS:
        raise Refused(f"That is {len(lines):,} further steps, and a scene may have {limits.STEPS}. Split it in two.")


def check_steps(steps: str, grammar: Grammar, game: Game[Any]) -> None:
    """Refuse the steps that could never be taken, whoever is at the table by then."""
    check_count(lines := lines_of(steps))
    for line in lines:
        try:
            _check(grammar.parse(line), game)
        except Refused as why:
            raise Refused(f"The step “{clipped(line, 40)}” cannot be used. {why}") from None  # A step is always typed.


def step_kinds(grammar: Grammar, game: Game[Any]) -> Groups:
    """Give the steps that a GM chooses from. An NPC's moves in a conflict that has begun are left out."""
    say, *shared = map(grammar.command, _SHARED_VERBS)
    own = [each for each in game.commands if not (each.reads or each.makes_character)]
    opening = (each for each in own if each.brings_in and all(field.keyword != "#" for field in fields_of(each)))
    others = map(grammar.command, game.steps) if game.steps else (each for each in own if each.role == "gm")
    return {"The usual": (say, *opening, *shared), game.title: tuple(others)}


def _check(command: Command[Any], game: Game[Any]) -> None:
    kind = type(command)
    if verb_of(kind) not in _SHARED_VERBS and (kind not in game.commands or kind.reads or kind.makes_character):
        raise Refused(f"A step is a move of the game, or one of {listed(_SHARED_VERBS, 'or')}.")
    a_players_move = kind in game.commands and kind.role != "gm" and not (kind.brings_in or _actor(command))
    given = (field for field in fields_of(kind) if getattr(command, field.name))
    if a_players_move or any(field.place.gm_only and field.keyword == "for" for field in given):
        raise Refused("A step cannot act for a player.", typed="Name an NPC after “as”.")


def _actor(command: Command[Any]) -> str:
    return next((getattr(command, field.name) for field in fields_of(type(command)) if field.keyword == "as"), "")


def check_actor(command: Command[Any], ctx: Context) -> None:
    if (actor := _actor(command)) and (character := ctx.character(actor)).seat is not None:
        raise Refused(f"A step cannot act for {character.name}, who is a player's character.")


def with_present_names(command: Command[Any], characters: Iterable[Character]) -> Command[Any]:
    """Replace the names in a step by those characters' present names, in case they were renamed."""
    now = {each.first_name: each.name for each in reversed(list(characters))}
    names = {field.name: getattr(command, field.name) for field in fields_of(type(command)) if field.place.choices}
    for field, value in names.items():
        names[field] = (
            tuple(now.get(each, each) for each in value) if isinstance(value, tuple) else now.get(value, value)
        )
    return replace(command, **names)


def counters_made(steps: Iterable[str], grammar: Grammar) -> Iterator[str]:
    for line in steps:
        with suppress(Refused):
            if isinstance(command := grammar.parse(line), NewCounter):
                yield command.name


def portable_steps(steps: str, grammar: Grammar, game: Game[Any], characters: list[Character]) -> Iterator[str]:
    """Give the steps that another table would take, with the names that the characters now have."""
    for line in lines_of(steps):
        try:
            _check(command := grammar.parse(line), game)
        except Refused:  # A sample's step for a player.
            continue
        renamed = with_present_names(command, characters)
        values = {field.name: getattr(renamed, field.name) for field in fields_of(type(command))}
        yield line if renamed == command else spell(type(command), values)


class Step(TableCommand, frozen=True):
    """Takes one step, on the table as the earlier ones have left it. It has no verb, so nobody can type it."""

    line: str
    grammar: Grammar
    trusted: bool

    def decide(self, state: Table, ctx: Context) -> Decision:
        name, line = seat_and_command(self.line) if self.trusted else ("gm", self.line)
        command = with_present_names(self.grammar.parse(line), ctx.known())
        if not self.trusted:
            _check(command, state.game)
            check_actor(command, ctx)
        counters = map(fold, known_counters(state.setup.counters, ctx))
        if isinstance(command, NewCounter) and fold(command.name) in counters:  # The scene is being played again.
            return
        yield FollowUp(command, ctx.gm.id if name == "gm" else (seat_named(ctx, name) or ctx.gm).id)


def seat_and_command(line: str) -> tuple[str, str]:
    """Read a sample's step, which is the GM's unless it starts with a seat, as in a script."""
    try:
        return read_line(line) or ("gm", line)
    except Refused:
        return "gm", line
