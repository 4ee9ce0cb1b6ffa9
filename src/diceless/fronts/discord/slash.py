"""The slash commands, made from the declarations.

The commands of every game, and the bot's own, stand alone: /say. A game's verbs stand under its name, since games use
the same verb with different fields: /GAME VERB, and /GAME-gm VERB for those that only a GM gives.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from discord import AppCommandOptionType as Kind
from msgspec import Struct

from diceless.fronts.chat.verbs import GRAMMAR, ChatCommand
from diceless.fronts.discord import limits
from diceless.kit.commands import Command, Field, Subject, fields_of, verb_of
from diceless.kit.game import Game
from diceless.kit.text.names import clipped
from diceless.language.reference import summary
from diceless.service.commands.catalogue import COMMON

Json = dict[str, Any]

FREE_TEXT = "do"
_IN_SERVERS_AND_DMS = [0, 1]
_KINDS = {"flag": Kind.boolean, "number": Kind.integer}


class Slash(Struct, frozen=True):
    command: type[Command[Any]]
    game: str = ""
    """The game that it belongs to, if it is a game's own."""

    def field(self, option: str) -> Field | None:
        return next((each for each in fields_of(self.command) if option_name(each) == option), None)


class Layout:
    def __init__(self, games: Iterable[Game[Any]]) -> None:
        alone = [*GRAMMAR.commands.values(), *(each for group in COMMON.values() for each in group)]
        self.slashes = {verb_of(each): Slash(each) for each in alone}
        """By the words after the slash: "VERB", or "GAME VERB"."""
        line = {"type": Kind.string.value, "name": "command", "description": "As in: say: I knock twice."}
        free = _described(FREE_TEXT, "Type any command as text.", [line | {"required": True, "autocomplete": True}])
        tops = [free, *map(_command, alone)]
        self.examples: list[str] = []
        """The first command of each group, as it is typed."""
        for game in games:
            for name, about, commands in _groups(game):
                self.slashes |= {f"{name} {verb_of(each)}": Slash(each, game.name) for each in commands}
                self.examples.append(f"/{name} {verb_of(commands[0])}")
                tops.append(_described(name, about, [_command(each) | {"type": 1} for each in commands]))
        self.payload = [top | {"contexts": _IN_SERVERS_AND_DMS} for top in tops]


def _groups(game: Game[Any]) -> Iterator[tuple[str, str, Sequence[type[Command[Any]]]]]:
    for name, about, for_gm in (
        (game.name, f"Play {game.title}.", False),
        (f"{game.name}-gm", f"Run {game.title}.", True),
    ):
        commands = [each for each in game.commands if (each.role == "gm") == for_gm]
        for page, start in enumerate(range(0, len(commands), limits.ITEMS), 1):
            yield name if page == 1 else f"{name}-{page}", about, commands[start : start + limits.ITEMS]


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
