"""Commands about characters that are the same in every game: reading, taking, giving, naming and retiring them."""

from itertools import islice
from typing import Annotated

from diceless.kit import limits
from diceless.kit.commands import For, Keyword, Subject, characters, own_characters, players
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, FollowUp, Reply
from diceless.kit.display import Offer, Panel, Row
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, Audience, Message
from diceless.kit.game import CharacterFile
from diceless.kit.people import Character, Given, Renamed, Retired
from diceless.kit.text.names import clipped, find, fold, new_name, spelling
from diceless.table.commands.people import SetPortrait
from diceless.table.deciding import TableCommand
from diceless.table.table import Table

_MOST_OFFERED = 20  # ready characters that get a button each


def _ready_files(table: Table, ctx: Context) -> tuple[CharacterFile, ...]:
    shipped = (each for each in table.game.ready(table.undoable.state) if table.game.offers_ready(each, ctx.rules))
    return *table.setup.prepared.ready_files(), *shipped


def ready_characters(table: Table, ctx: Context) -> dict[str, CharacterFile]:
    """Give the ready characters that nobody has taken, by name: the table's own first, and then the game's."""
    taken = {fold(character.name) for character in (*ctx.known(), *ctx.as_outsiders_see)}
    ready: dict[str, CharacterFile] = {}
    for file in _ready_files(table, ctx):
        if (name := fold(file["name"])) not in taken:
            taken.add(name)
            ready[file["name"]] = file
    return ready


def _about(table: Table, file: CharacterFile) -> str:
    return file.get("about") or clipped(table.game.about_ready(file), 200)


def offers_to_take(table: Table, ctx: Context) -> tuple[Offer, ...]:
    ready = ready_characters(table, ctx)
    offers = tuple(
        Offer(f"Play {name}", "take", {"name": name}, detail=_about(table, file))
        for name, file in islice(ready.items(), _MOST_OFFERED)
    )
    return (*offers, Offer("Play another", "take", ask=("name",))) if len(ready) > len(offers) else offers


def create_from(table: Table, file: CharacterFile, seat: int) -> Decision:
    """Make a character from a file, through the game's own creation commands."""
    for command in table.game.load_character(file):
        yield FollowUp(command, seat)


def _hidden(_: Table, ctx: Context) -> list[str]:
    return [character.name for character in ctx.known() if character.hidden]


class Sheet(TableCommand, frozen=True, kw_only=True, tag="sheet"):
    """Read a character's sheet; by default your own."""

    label = "Read a sheet"
    role = "anyone"
    reads = True
    examples = ("sheet", "sheet Sam")
    name: Annotated[str, Subject(help="The character", choices=characters)] = ""
    actor: Annotated[
        str, Keyword(word="as", help="Another way to name the character", shown="NAME", choices=characters)
    ] = ""

    def decide(self, state: Table, ctx: Context) -> Decision:
        named = self.name or self.actor
        if not named and ctx.me.role != "player" and ctx.me.id not in ctx.cast.playing:
            raise Refused(
                clicked="Choose whose sheet.", typed="Say whose sheet, as in “sheet NAME”. “cast” lists the characters."
            )
        yield state.game.sheet(state.seen(ctx).state, ctx, ctx.character(named) if named else ctx.actor(""))


class ListCast(TableCommand, frozen=True, kw_only=True, tag="cast"):
    """List the characters that you know of, and who plays each."""

    label = "List the characters"
    role = "anyone"
    reads = True
    examples = ("cast",)

    def decide(self, state: Table, ctx: Context) -> Decision:
        rows = [
            Row(
                each.name,
                "NPC" if each.seat is None else ctx.owner(each.id).name,
                "hidden" * (each.hidden and ctx.is_gm),
            )
            for each in ctx.known()
        ]
        panel = Panel("The cast", tuple(rows) or (Row("", "Nobody yet."),))
        yield Reply(data={"characters": [row.label for row in rows]}, panels=(panel,))


class Take(TableCommand, frozen=True, kw_only=True, tag="take"):
    """Play a ready-made character. Without a name, list them."""

    label = "Take a ready character"
    makes_character = True
    examples = ("take", "take Sam", "take Sam for bo")
    name: Annotated[str, Subject(help="The ready character", choices=ready_characters)] = ""
    seat: For = ""

    def decide(self, state: Table, ctx: Context) -> Decision:
        ready = ready_characters(state, ctx)
        if self.name:
            wanted = {fold(self.name)} & {fold(file["name"]) for file in _ready_files(state, ctx)}
            if taken := next((each for each in ctx.known() if fold(each.name) in wanted), None):
                raise Refused(f"{ctx.owner(taken.id).name} has already taken {taken.name}. Choose another character.")
            file, seat = ready[find(self.name, ready, "ready character")], ctx.seat_for(self.seat).id
            yield from create_from(state, file, seat)
            for each in state.setup.prepared.ready:
                if each.portrait and each.document == file:
                    yield FollowUp(SetPortrait(name=file["name"], text=each.portrait.text), seat)
                    yield Reply()
            return
        rows = tuple(Row(name, _about(state, file)) for name, file in islice(ready.items(), limits.LIST))
        rows += (Row("", f"And {len(ready) - len(rows):,} more."),) if len(ready) > len(rows) else ()
        panel = Panel("Ready characters", rows or (Row("", "All are taken, so make your own."),))
        yield Reply(data={"ready": list(ready)}, panels=(panel,), offers=offers_to_take(state, ctx))


class PlayAs(TableCommand, frozen=True, kw_only=True, tag="play"):
    """Choose which of your characters you act as, when you have several."""

    label = "Switch character"
    examples = ("play Sam",)
    name: Annotated[str, Subject(help="Your character", choices=own_characters)]

    def decide(self, state: Table, ctx: Context) -> Decision:
        character = ctx.character(self.name)
        if character.seat != ctx.me.id:
            raise Refused(f"{character.name} is not your own character.", typed="The GM acts for one with “as NAME”.")
        yield Given(character.id, ctx.me.id)
        yield Message(ctx.told_of(character), f"{ctx.me.name} now plays {character.name}.")


class Give(TableCommand, frozen=True, kw_only=True, tag="give"):
    """Hand a player's character to another player."""

    label = "Give a character away"
    role = "gm"
    examples = ("give Sam to bo",)
    name: Annotated[str, Subject(help="The character", choices=characters)]
    to: Annotated[str, Keyword(help="Its new player", shown="SEAT", choices=players)]

    def decide(self, state: Table, ctx: Context) -> Decision:
        character, seat = ctx.character(self.name), ctx.recipient(self.to)[1]
        if character.seat is None:
            raise Refused(
                f"{character.name} is an NPC.",
                clicked="The player can make a character, or pick a ready one.",
                typed="The player can make a character with “create” or “take”.",
            )
        if seat.role != "player":
            raise Refused(f"{seat.name} is not a player. Name a player's seat.")
        _must_be_free(state, character)
        yield Given(character.id, seat.id)
        together = ctx.told_of(character).scene == seat.scene
        yield Message(Audience(scene=seat.scene) if together else EVERYONE, f"{seat.name} now plays {character.name}.")


class Rename(TableCommand, frozen=True, kw_only=True, tag="rename"):
    """Change the name of a character of yours; the GM, of any."""

    label = "Rename a character"
    examples = ("rename Sam to Samuel Cole",)
    name: Annotated[str, Subject(help="The character", choices=own_characters)]
    to: Annotated[str, Keyword(help="The new name", shown="NAME")]

    def decide(self, state: Table, ctx: Context) -> Decision:
        character = ctx.actor(self.name)
        name = new_name(self.to)
        if spelling(name) != spelling(character.name):
            yield from ctx.claim_name(name, character.id)
        yield Renamed(character.id, name)
        yield Message(ctx.told_of(character), f"{character.name} is now called {name}.")


class Reveal(TableCommand, frozen=True, kw_only=True, tag="reveal"):
    """Bring a hidden NPC into play. Speaking as one, or naming one in a conflict, does so too."""

    label = "Reveal an NPC"
    role = "gm"
    examples = ("reveal Veiled Abbot",)
    name: Annotated[str, Subject(help="The hidden NPC", choices=_hidden)]

    def decide(self, state: Table, ctx: Context) -> Decision:
        character = ctx.character(self.name)
        if not character.hidden:
            raise Refused(f"Everyone knows of {character.name} already.")
        yield from ctx.bring_in([character], ctx.me.scene)
        yield Message(Audience(scene=ctx.me.scene), f"{character.name} enters the story.")


class Retire(TableCommand, frozen=True, kw_only=True, tag="retire"):
    """Take a character of yours out of play; the GM, any."""

    label = "Retire a character"
    examples = ("retire Clerk",)
    name: Annotated[str, Subject(help="The character", choices=own_characters)]

    def preview(self, state: Table, ctx: Context) -> str:
        return "The sheet goes too. To keep it, first save it under Downloads, in the menu."

    def decide(self, state: Table, ctx: Context) -> Decision:
        character = ctx.actor(self.name)
        _must_be_free(state, character)
        yield Retired(character.id)
        yield Message(ctx.told_of(character), f"{character.name} leaves the story.")


def _must_be_free(table: Table, character: Character) -> None:
    if table.game.engaged(table.undoable.state, character.id):
        raise Refused(f"{character.name} is in a conflict. Finish or cancel that first.")
