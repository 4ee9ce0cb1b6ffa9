"""The slash commands, made from the declarations.

The commands of every game, and the bot's own, are top-level: /say. The notebook's and the prepared scenes' are
subcommands, to leave room for more games. So are a game's verbs, since games use the same verb with different fields:
/GAME VERB, and /GAME-gm VERB for those that only a GM gives. Commands that share a `listed_under` take one place there.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from discord import AppCommandOptionType as Kind
from msgspec import Struct

from diceless.fronts.chat.commands import GRAMMAR, ChatCommand
from diceless.fronts.discord import limits
from diceless.kit.commands import Command, Field, Subject, fields_of, verb_of
from diceless.kit.game import Game
from diceless.kit.text.names import clipped, listed
from diceless.language.reference import summary
from diceless.service.commands.catalogue import COMMON

Json = dict[str, Any]

FREE_TEXT = "do"
_WHERE = {"contexts": [0, 1], "integration_types": [0]}  # In servers and DMs, and only if a server has added the bot.
_GROUPED = {
    "The notebook": ("notebook", "Read, write and share pages."),
    "Prepared scenes": ("prep", "GM: prepare scenes, and begin them."),
}
_NEVER_GROUPED = ("next",)
_NAME = re.compile(rf"[-\w]{{1,{limits.NAME}}}")
_KINDS = {"flag": Kind.boolean, "number": Kind.integer}


class Slash(Struct, frozen=True):
    command: type[Command[Any]]
    game: str = ""
    """The name of the game that declares the command; empty if every game has it."""

    def field(self, option: str) -> Field | None:
        return next((each for each in fields_of(self.command) if option_name(each) == option), None)


class _Group(NamedTuple):
    """A top-level command that holds others."""

    name: str
    about: str
    places: Sequence[Sequence[type[Command[Any]]]]
    """Each holds one command, or all those with one `listed_under`."""


class SlashCommands:
    """The slash commands to register. Discord refuses all if one is faulty, so a game with such a one gets none."""

    def __init__(self, games: Iterable[Game[Any]]) -> None:
        alone, grouped = list(GRAMMAR.commands.values()), []
        for heading, commands in COMMON.items():
            under = [each for each in commands if heading in _GROUPED and verb_of(each) not in _NEVER_GROUPED]
            alone += [each for each in commands if each not in under]
            grouped += _groups(*_GROUPED[heading], under) if under else []
        self.slashes = {verb_of(each): Slash(each) for each in alone} | _slashes(grouped)
        """By the words after the slash, such as "VERB" or "GAME VERB"."""
        line = {"type": Kind.string.value, "name": "command", "description": "As in: say: I knock twice."}
        free = _described(FREE_TEXT, "Type any command as text.", [line | {"required": True, "autocomplete": True}])
        tops = [free, *map(_command, alone), *map(_group, grouped)]
        self.examples: list[str] = []
        """The first command of each group, as it is typed."""
        self.left_out: dict[str, str] = {}
        """For each game that has no slash commands, the reason."""
        for game in games:
            for_gm = [each for each in game.commands if each.role == "gm"]
            groups = _groups(game.name, f"Play {game.title}.", [each for each in game.commands if each not in for_gm])
            groups += _groups(f"{game.name}-gm", f"Run {game.title}.", for_gm)
            own = list(map(_group, groups))
            if fault := next(_faults(own, tops), None):
                self.left_out[game.name] = fault
                continue
            tops += own
            self.slashes |= _slashes(groups, game.name)
            self.examples += [f"/{next(iter(_slashes([each])))}" for each in groups]
        self.payload = [top | _WHERE for top in tops]


def _groups(name: str, about: str, commands: Iterable[type[Command[Any]]]) -> list[_Group]:
    """Put commands under a name. Those for which it has no room go under NAME-2, and so on."""
    places: dict[tuple[str, str], list[type[Command[Any]]]] = {}
    for each in commands:
        places.setdefault((each.listed_under, "" if each.listed_under else verb_of(each)), []).append(each)
    filled = list(places.values())
    return [
        _Group(name if page == 1 else f"{name}-{page}", about, filled[start : start + limits.ITEMS])
        for page, start in enumerate(range(0, len(filled), limits.ITEMS), 1)
    ]


def _slashes(groups: Iterable[_Group], game: str = "") -> dict[str, Slash]:
    return {
        " ".join(filter(None, (group.name, each.listed_under, verb_of(each)))): Slash(each, game)
        for group in groups
        for place in group.places
        for each in place
    }


def _group(group: _Group) -> Json:
    options = []
    for place in group.places:
        subcommands = [_command(each) | {"type": Kind.subcommand.value} for each in place]
        if word := place[0].listed_under:
            about = listed(map(verb_of, place))
            subcommands = [_described(word, about, subcommands) | {"type": Kind.subcommand_group.value}]
        options += subcommands
    return _described(group.name, group.about, options)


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
    while options and options[0]["type"] in (Kind.subcommand.value, Kind.subcommand_group.value):
        name, options = f"{name} {options[0]['name']}", options[0].get("options", [])
    return name, options
