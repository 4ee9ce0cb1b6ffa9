"""A game is a value: its commands, its events, its first state, and what a seat sees of it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.resources.abc import Traversable
from typing import Any, Generic, NoReturn, TypeVar

from msgspec import Struct

from diceless.kit import limits
from diceless.kit.commands import Command
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.display import Offer, Panel, Prompt
from diceless.kit.editables import Editable
from diceless.kit.errors import Refused
from diceless.kit.events import Event, Message
from diceless.kit.people import Character
from diceless.kit.text.names import find, fold, listed
from diceless.kit.words import Words

S = TypeVar("S")
T = TypeVar("T")


class HouseRule(Struct, frozen=True):
    name: str
    help: str
    default: str
    choices: Mapping[str, str]
    """The values to offer, each with a few words on what it means."""
    numbers: range | None = None
    """Whole numbers that are allowed besides."""
    featured: bool = False
    """Asked for when a table is made; the others sit behind "house rules"."""

    def read(self, typed: str) -> str:
        word = fold(typed)
        if self.numbers is None:
            return find(typed, self.choices, f"value of {self.name}")
        if word.isascii() and word.isdecimal() and len(word) <= limits.DIGITS and int(word) in self.numbers:
            return str(int(word))
        if word in self.choices:
            return word
        allowed = [f"a number from {self.numbers[0]} to {self.numbers[-1]}"]
        allowed += [choice for choice in self.choices if not choice.isdecimal()]
        raise Refused(f"The house rule {self.name} takes {listed(allowed, 'or')}.")


TABLE_TOOLS = (Offer("Set a deadline", "deadline"),)
"""For `Game.gm_tools`: the buttons that suit any game."""

CharacterFile = dict[str, Any]
"""A character as a small TOML document, with at least a "name"."""

Automatic = Callable[[], Callable[[Context], Decision]]
"""An automatic move, such as an NPC's. Calling it chooses the move, which may be slow but must be deterministic.

The result is then decided at the GM's seat, if the game's state is still the one that the move was chosen for.
"""


def with_entry(sheets: dict[int, T], source: Mapping[int, T], key: int) -> dict[int, T]:
    """Give a copy of `sheets` with `source[key]` at `key`, or `sheets` itself if `source` lacks that key.

    It is a helper for writing `Game.with_sheet`.
    """
    return sheets | {key: source[key]} if key in source else sheets


def _no_files(*_: object) -> NoReturn:
    raise Refused("This game has no character files.", typed="Make a character with “create”.")


class Game(Struct, Generic[S], frozen=True, kw_only=True):
    """Each function that takes a context builds its result for `ctx.me`, from what that seat may know."""

    name: str
    title: str
    summary: str
    """One sentence for someone who is choosing a game."""
    gm_title: str = "GM"
    """What the game calls its GM, which the web page puts on the GM's posts."""
    files: Traversable
    """The folder that holds `rules.md`, and any sample adventure in the folder `adventure`."""
    web: Traversable | None = None
    """The folder with its own `game.html` and `static/`, if it draws more than panels. See docs/game-pages.md."""
    commands: tuple[type[Command[S]], ...]
    events: tuple[type[Event[S]], ...]
    house_rules: tuple[HouseRule, ...] = ()
    first_state: S
    """A frozen struct that msgspec can store, since snapshots hold it."""

    sheet: Callable[[S, Context, Character], Reply]
    board: Callable[[S, Context], Sequence[Panel]]
    """The running conflicts, and whatever else belongs in view."""
    prompts: Callable[[S, Context], Iterable[Prompt]]
    picture: Callable[[S, Context], object] = lambda state, ctx: None
    """What the game's own web template draws. It is plain data, and holds only what the seat may know."""
    sheet_picture: Callable[[S, Context, Character], object] = lambda state, ctx, character: None
    """Likewise for one character's sheet. If it gives one, the sheet is drawn again only when that changes."""
    form_pictures: Mapping[str, Callable[[S, Context, Mapping[str, Any]], object]] = {}
    """By verb: plain data for the template of a command's form, given the values that have been filled in so far."""
    editables: Callable[[S, Context, str], Iterable[Editable]] = lambda state, ctx, verb: ()
    """The things that the seat could correct with a verb, so that its form starts from their present values."""
    engaged: Callable[[S, int], bool]
    """Is this character in a running conflict?"""
    is_dead: Callable[[S, int], bool] | None = None
    """Is this character dead? The list of sheets says so to every seat that knows of it."""
    with_sheet: Callable[[S, S, int, int | None], S]
    """Given two states, a character's id and its seat: the first state, with that sheet as it is in the second.

    It lets those outside a private scene go on seeing a sheet as it was before the scene.
    """

    posted: Callable[[S, Context, Message], Decision] | None = None
    """What follows when a seat posts to the story. Any events must be `lasting`, as posts are."""
    reworded: Callable[[S, Words], Decision] | None = None
    """What follows when stored words are edited or erased. Any events must be `lasting` too."""
    gm_tools: tuple[Offer, ...] = TABLE_TOOLS
    """The GM's buttons beside the sheets. Each opens its command's whole form."""
    orders: tuple[Offer, ...] = ()
    """The moves that are worth leaving as standing orders. If there are none, every move is offered."""
    steps: tuple[str, ...] = ()
    """The verbs of the GM's that are offered as steps of a prepared scene. If there are none, all are."""
    practice: Offer | None = None
    """For a game that one person can play alone: the command that starts it, once they have a ready character."""

    ready: Callable[[S], Sequence[CharacterFile]] = lambda state: ()
    """Characters that a player can take as they are. The key "about" describes each."""
    about_ready: Callable[[CharacterFile], str] = lambda file: ""
    """Describes one that lacks that key, such as a player's character in a saved adventure."""
    offers_ready: Callable[[CharacterFile, Mapping[str, str]], bool] = lambda file, rules: True
    """Does one of those suit a table with these house rules?"""
    save_character: Callable[[S, Context, Character], CharacterFile] = _no_files
    load_character: Callable[[CharacterFile], Sequence[Command[S]]] = _no_files
    """The commands that create the file's character, so that the creation rules check it."""
    save_npc: Callable[[S, Character], CharacterFile] = lambda state, npc: {}
    """An NPC's sheet, as its keys in an adventure."""
    load_npc: Callable[[str, bool, CharacterFile], Sequence[Command[S]]] | None = None
    """The commands that make an NPC from its name, whether it is hidden, and those keys.

    Without it, the keys are the fields of the game's `npc` command.
    """

    save_world: Callable[[S], dict[str, Any]] = lambda state: {}
    """What the GM has set up for the whole table, as the keys of an adventure's `[world]`."""
    load_world: Callable[[dict[str, Any]], Sequence[Command[S]]] | None = None
    """The commands that set that up again."""

    read_pack: Callable[[str | None], Event[S]] | None = None
    """For a game with packs: the event that copies this TOML text, or the shipped pack, into a new table's log."""
    write_pack: Callable[[S], str] | None = None
    """The table's pack as TOML text that `read_pack` takes, so that it travels with an adventure."""
    fixed_fields: tuple[str, ...] = ()
    """The fields of the state that only a table's first record sets, such as its pack. Snapshots leave them out."""
    pack_name: Callable[[S], str] = lambda state: ""
    """For a game with packs: which one the table has."""
    show_pack: Offer | None = None
    """For a game with packs: the command that describes the table's, for a button in the menu."""
    automatic: Callable[[S, Context], Automatic | None] | None = None
    """The next automatic move, if any. It is asked after every command, so it must be quick."""
