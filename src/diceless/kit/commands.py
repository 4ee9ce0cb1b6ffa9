"""A command is declared once. The parser, help, completion, forms, slash commands and API all read that declaration."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from functools import cache
from types import ModuleType, NoneType, UnionType
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import Struct

from diceless.kit import limits
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.display import Offer

S = TypeVar("S")
T = TypeVar("T")

Choices = Callable[[Any, Context], Iterable[str]]
"""From the command's state and context to the values that this seat may know of."""


class Command(Struct, Generic[S], frozen=True, tag_field="verb", forbid_unknown_fields=True):
    """Declare one with `frozen=True, kw_only=True, tag="verb"`. Its docstring is its help.

    Each field is annotated with its place: `Subject`, `Keyword`, `Flag` or `Text`. Its type is `str`, `int`, `bool`,
    a `Literal` of words or `tuple[str, ...]`, or one of those or None. Names arrive as typed, for `decide` to look up.
    """

    role: ClassVar[Literal["gm", "player", "anyone"]] = "player"
    """Who may give it. The GM may give any; "anyone" includes spectators."""
    label: ClassVar[str] = ""
    """What the web page's list of actions calls it, if its verb alone would not do."""
    examples: ClassVar[tuple[str, ...]] = ()
    aliases: ClassVar[tuple[str, ...]] = ()
    listed_under: ClassVar[str] = ""
    """A word that it shares with related commands, to take one of Discord's 25 places: /GAME WORD VERB."""
    reads: ClassVar[bool] = False
    """The command changes nothing."""
    secret: ClassVar[bool] = False
    """Even giving it is a secret, as with a sealed bid, so in a chat it belongs in a private message."""
    may_be_secret: ClassVar[bool] = False
    """Like `secret`, for a command that is just as often public, such as moving a counter."""
    tells_everyone: ClassVar[bool] = False
    """Even from a private scene it may be told to the open table. There its button opens a form that says so."""
    makes_character: ClassVar[bool] = False
    """The command gives a player a character, so an offer of it stays in view even while others play."""
    narrated: ClassVar[bool] = False
    """The GM may leave out its `as`, to act as no character."""
    brings_in: ClassVar[tuple[str, ...]] = ()
    """The fields that name characters whom it brings into play. A form warns if one of them is a hidden NPC."""

    def decide(self, state: S, ctx: Context) -> Decision:
        """Yield what happens and who is told, or raise `Refused`."""
        raise NotImplementedError

    def preview(self, state: S, ctx: Context) -> str:
        """For a form being filled: say what it would do, from what the seat already knows, or raise `Refused`."""
        return ""

    def check_order(self, state: S, ctx: Context) -> None:
        """Raise `Refused` if it could never be followed as a standing order, whatever the conflict."""


class Place(Struct, frozen=True, kw_only=True):
    """Where a field stands in a typed command, and how to ask for it."""

    help: str
    shown: str = ""
    """Its placeholder in a usage line, if not the field's name in capitals."""
    choices: Choices | None = None
    narrowed: Callable[[Any, Context, Offer], Iterable[str]] | None = None
    """The choices that are left, given the command as far as it is filled in."""
    open: bool = False
    """Values outside `choices` are allowed too."""
    quotes: bool = False
    """The value keeps its double quotes, because they mean something to the command."""
    secret: bool = False
    """Its value is a secret, so it belongs in a private message."""
    long: bool = False
    """The value is prose, not a name."""
    pictures: bool | Literal["one"] = False
    """The prose is shown as Markdown, so its form offers to add pictures. With "one", it is a single picture."""
    dated: bool = False
    """The value may be a date and time, so its form has pickers for those."""
    needed: bool = False
    """The field is optional in the command, but required in the form of an offer that asks for it."""
    early: bool = False
    """A form asks for the field straight after who acts."""
    unasked: bool = False
    """No form asks for the field, since only a button or a typed command sets it."""
    gm_only: bool = False
    """Only the GM's form asks for the field."""
    longest: int = limits.COMMAND
    """The most characters that a form or a program may send in a command with this field."""


class Subject(Place, frozen=True, kw_only=True):
    """Straight after the verb. With several, each but the last is one word."""


class Keyword(Place, frozen=True, kw_only=True):
    """After a word of its own, by default the field's name. The words "/" and "#" need no space around them."""

    word: str = ""


class Flag(Place, frozen=True, kw_only=True):
    """A word alone: the field's name for a `bool`, or any one of a `Literal`'s words."""


class Text(Place, frozen=True, kw_only=True):
    """After the colon: a `str` kept as typed, or a list."""

    long: bool = True


class Field(Struct, frozen=True):
    """One field of a command, as the front ends need it."""

    name: str
    place: Place
    kind: Literal["text", "number", "flag", "word", "list"]
    words: tuple[str, ...]
    """The values that a "word" may take."""
    required: bool

    @property
    def keyword(self) -> str:
        return (self.place.word or self.name) if isinstance(self.place, Keyword) else ""


def verb_of(command: type[Command[Any]]) -> str:
    return str(command.__struct_config__.tag)


def help_of(command: type[Command[Any]]) -> str:
    """Give the command's help. Its first line stands alone as a summary."""
    return inspect.cleandoc(command.__doc__ or "")


def label_of(command: type[Command[Any]]) -> str:
    return command.label or verb_of(command).replace("-", " ").capitalize()


@cache
def fields_of(command: type[Command[Any]]) -> tuple[Field, ...]:
    return tuple(_field(info) for info in msgspec.structs.fields(command))


def fields_to_ask(command: type[Command[Any]], offer: Offer) -> list[Field]:
    """Give the fields to ask for before an offer of this command is sent."""
    fields = fields_of(command)
    return [each for each in fields if each.name in offer.ask or (each.required and each.name not in offer.values)]


def _field(info: msgspec.structs.FieldInfo) -> Field:
    held, place = get_args(info.type)
    if get_origin(held) in (Union, UnionType):
        held = next(member for member in get_args(held) if member is not NoneType)
    if get_origin(held) is Literal:
        return Field(info.name, place, "word", get_args(held), info.required)
    kinds: dict[object, Literal["text", "number", "flag"]] = {str: "text", int: "number", bool: "flag"}
    return Field(info.name, place, kinds.get(held, "list"), (), info.required)


def declared(base: type[T], *modules: ModuleType) -> tuple[type[T], ...]:
    """Give the tagged commands or events that these modules declare, in their order."""
    return tuple(
        found
        for module in modules
        for found in vars(module).values()
        if isinstance(found, type) and found.__module__ == module.__name__ and issubclass(found, base)
        if _is_tagged(found)
    )


def _is_tagged(found: Any) -> bool:
    """A base class that was given no tag has its class name as one."""
    return bool(found.__struct_config__.tag != found.__name__)


def characters(_: object, ctx: Context) -> list[str]:
    """For a field's `choices`: the name of every character that the seat knows of."""
    return [character.name for character in ctx.known()]


def own_characters(_: object, ctx: Context) -> list[str]:
    """For a field's `choices`: the names of the characters that the seat may act as."""
    return [character.name for character in ctx.known() if ctx.controls(character)]


def npc_names(_: object, ctx: Context) -> list[str]:
    """For a field's `choices`: the names of the NPCs that the seat knows of."""
    return [character.name for character in ctx.known() if character.seat is None]


def players(_: object, ctx: Context) -> list[str]:
    """For a field's `choices`: the names of the players' seats."""
    return [seat.name for seat in ctx.players()]


As = Annotated[str, Keyword(word="as", help="The character to act as", shown="NAME", choices=own_characters)]
For = Annotated[str, Keyword(word="for", help="The player to do it for", shown="SEAT", choices=players, gm_only=True)]
Hidden = Annotated[bool, Flag(help="Nobody learns of it until it enters play", secret=True)]
Number = Annotated[int | None, Keyword(word="#", help="The conflict's number, if several are open", shown="N")]
