"""The slash commands, made from the declarations.

The commands of every game, and the bot's own, are top-level: /say. A game's verbs are subcommands, since games use
the same verb with different fields: /GAME VERB, and /GAME-gm VERB for those that only a GM gives.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from discord import AppCommandOptionType as Kind
from msgspec import Struct

from diceless.fronts.chat.commands import GRAMMAR, ChatCommand
from diceless.fronts.discord import limits
from diceless.kit.commands import Command, Field, Subject, fields_of, verb_of
from diceless.kit.game import Game
from diceless.kit.text.names import clipped
from diceless.language.reference import summary
from diceless.service.commands.catalogue import COMMON

Json = dict[str, Any]

FREE_TEXT = "do"
_IN_SERVERS_AND_DMS = [0, 1]
_NAME = re.compile(rf"[-\w]{{1,{limits.NAME}}}")
_KINDS = {"flag": Kind.boolean, "number": Kind.integer}


class Slash(Struct, frozen=True):
    command: type[Command[Any]]
    game: str = ""
    """The name of the game that declares the command; empty if every game has it."""

    def field(self, option: str) -> Field | None:
        return next((each for each in fields_of(self.command) if option_name(each) == option), None)


class SlashCommands:
    """The slash commands to register. Discord refuses all if one is faulty, so a game with such a one gets none."""

    def __init__(self, games: Iterable[Game[Any]]) -> None:
        alone = [*GRAMMAR.commands.values(), *(each for group in COMMON.values() for each in group)]
        self.slashes = {verb_of(each): Slash(each) for each in alone}
        """By the words after the slash: "VERB", or "GAME VERB"."""
        line = {"type": Kind.string.value, "name": "command", "description": "As in: say: I knock twice."}
        free = _described(FREE_TEXT, "Type any command as text.", [line | {"required": True, "autocomplete": True}])
        tops = [free, *map(_command, alone)]
        self.examples: list[str] = []
        """The first command of each group, as it is typed."""
        self.left_out: dict[str, str] = {}
        """For each game that has no slash commands, the reason."""
        for game in games:
            groups = list(_groups(game))
            own = [_described(name, about, [_command(c) | {"type": 1} for c in each]) for name, about, each in groups]
            if fault := next(_faults(own, tops), None):
                self.left_out[game.name] = fault
                continue
            tops += own
            for name, _, commands in groups:
                self.slashes |= {f"{name} {verb_of(each)}": Slash(each, game.name) for each in commands}
                self.examples.append(f"/{name} {verb_of(commands[0])}")
        self.payload = [top | {"contexts": _IN_SERVERS_AND_DMS} for top in tops]


def _groups(game: Game[Any]) -> Iterator[tuple[str, str, Sequence[type[Command[Any]]]]]:
    for name, about, for_gm in (
        (game.name, f"Play {game.title}.", False),
        (f"{game.name}-gm", f"Run {game.title}.", True),
    ):
        commands = [each for each in game.commands if (each.role == "gm") == for_gm]
        for page, start in enumerate(range(0, len(commands), limits.ITEMS), 1):
            yield name if page == 1 else f"{name}-{page}", about, commands[start : start + limits.ITEMS]


def _faults(new: list[Json], registered: list[Json]) -> Iterator[str]:
    """Give the reasons for which Discord would refuse these new commands."""
    if len(registered) + len(new) > limits.COMMANDS:
        yield f"a bot may have only {limits.COMMANDS} commands"
    for command in new:
        if any(command["name"] == each["name"] for each in registered):
            yield f"/{command['name']} is already another command"
        parts = list(_with_options(command))
        for part in parts:
            if not _NAME.fullmatch(name := part["name"]) or name != name.lower():
                yield f"“{name}” is not one lower-case word of up to {limits.NAME} characters"
            if not part["description"]:
                yield f"“{name}” has no help"
            if len(options := part.get("options", ())) > limits.ITEMS:
                yield f"“{name}” has over {limits.ITEMS} fields"
            if len({each["name"] for each in options}) < len(options):
                yield f"two fields of “{name}” have the same name or keyword"
        texts = [part[key] for part in parts for key in ("name", "description")]
        texts += [text for part in parts for choice in part.get("choices", ()) for text in choice.values()]
        if sum(map(len, texts)) > limits.COMMAND_TEXT:
            yield f"the help of /{command['name']} is over {limits.COMMAND_TEXT} characters"


def _with_options(command: Json) -> Iterator[Json]:
    """Give a command, and its subcommands and options at every depth."""
    yield command
    for option in command.get("options", ()):
        yield from _with_options(option)


def _described(name: str, about: str, options: list[Json]) -> Json:
    return {"name": name, "description": clipped(about, limits.DESCRIPTION), "options": options}


def _command(command: type[Command[Any]]) -> Json:
    options = [_option(command, field) for field in fields_of(command)]
    return _described(verb_of(command), summary(command), sorted(options, key=lambda each: not each["required"]))


def option_name(field: Field) -> str:
    return field.keyword if field.keyword.isalpha() else field.name


def _option(command: type[Command[Any]], field: Field) -> Json:
    kind = _KINDS.get(field.kind, Kind.string)
    option: Json = {
        "type": kind.value,
        "name": option_name(field),
        "description": clipped(field.place.help, limits.DESCRIPTION),
        "required": field.required and not field.place.long,  # Prose that is left out is asked for in a dialog.
    }
    suggested = issubclass(command, ChatCommand) and isinstance(field.place, Subject) and command.suggests
    if 0 < len(field.words) <= limits.ITEMS:
        option["choices"] = [{"name": word, "value": word} for word in field.words]
    elif kind is Kind.string and (field.words or field.place.choices or suggested):
        option["autocomplete"] = True
    return option


def read(data: Json) -> tuple[str, list[Json]]:
    """Give the words of the slash command that was used, and its options."""
    name, options = data["name"], data.get("options", [])
    if options and options[0]["type"] == Kind.subcommand.value:
        return f"{name} {options[0]['name']}", options[0].get("options", [])
    return name, options
