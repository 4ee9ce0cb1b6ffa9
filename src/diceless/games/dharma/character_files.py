"""Saving a character as a small TOML document, loading one, and the pack's ready characters in that form."""

from typing import Annotated, cast

from msgspec import Meta, Struct
from msgspec.structs import replace

from diceless.games.dharma.commands.characters import Create, Npc, Summon
from diceless.games.dharma.commands.corrections import Auto
from diceless.games.dharma.commands.growth import Claim
from diceless.games.dharma.events import SheetWritten
from diceless.games.dharma.pack.model import Nature, Strength, qualities_to_choose
from diceless.games.dharma.state import DRIFT, State
from diceless.kit import limits
from diceless.kit.commands import Command
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Unreadable
from diceless.kit.events import Message
from diceless.kit.game import CharacterFile
from diceless.kit.people import Character
from diceless.kit.text.files import convert
from diceless.kit.text.names import clipped, counted, fold, listed, new_name


class _File(Struct, forbid_unknown_fields=True):
    name: str
    nature: str
    qualities: tuple[str, ...]
    background: str = ""
    earned: tuple[str, ...] = ()
    drift: Annotated[int, Meta(ge=0, lt=DRIFT)] = 0
    to_choose: Annotated[int, Meta(ge=0, le=limits.LIST)] = 0
    gear: Annotated[str, Meta(max_length=limits.COMMAND)] = ""
    past_lives: Annotated[tuple[str, ...], Meta(max_length=limits.LIST)] = ()
    based_on: str = ""
    """The pack's ready character whose description it has."""
    about: str = ""
    game: str = "dharma"


class _NpcFile(Struct, forbid_unknown_fields=True):
    opponent: str = ""
    nature: Nature | None = None
    qualities: Annotated[tuple[str, ...], Meta(max_length=limits.LIST)] = ()
    auto: Strength | None = None


class _BringPast(Command[State], frozen=True):
    """Adds a file's story to the sheet, and tells the GM of what only they may add. Nobody can type it."""

    file: _File

    def decide(self, state: State, ctx: Context) -> Decision:
        file, who = self.file, ctx.actor(self.file.name)
        sheet, monk = state.sheets[who.id], state.pack.monks.get(file.based_on)
        lives = tuple(map(new_name, file.past_lives))
        yield SheetWritten(who.id, replace(sheet, text=monk.text if monk else sheet.text, past_lives=lives))
        had = [f"drift {file.drift}"] * bool(file.drift)
        had += [f"{counted(file.to_choose, 'quality', 'qualities')} still to choose"] * bool(file.to_choose)
        had += [f"the gear “{ctx.keep(file.gear)}”"] if file.gear else []
        if had:
            allow = "The GM can allow that, by editing the sheet."
            yield Message(ctx.told_of(who), f"{who.name} had {listed(had)} at another table. {allow}")


def about(file: CharacterFile) -> str:
    return f"{file.get('nature', '').title()}, {file.get('background', '')}."


def ready(state: State) -> list[CharacterFile]:
    return [
        {
            "name": each.name,
            "about": f"{each.nature.title()}, {each.background}. {each.text}".strip(),
            "nature": each.nature,
            "background": each.background,
            "qualities": list(each.qualities),
        }
        for each in state.pack.monks.values()
    ]


def save_character(state: State, _: Context, character: Character) -> CharacterFile:
    """Split the qualities into those that a new character may choose, and those earned since."""
    pack, sheet = state.pack, state.sheets[character.id]
    file: CharacterFile = {"name": character.name, "nature": sheet.nature}
    if not sheet.background or sheet.nature == "object":
        return file | {"qualities": list(sheet.qualities)}
    background = pack.backgrounds[sheet.background]
    held = [name for name in sheet.qualities if name != background.gives(sheet.nature)]
    chosen = [name for kind, n in qualities_to_choose(sheet.nature).items() for name in pack.of_kind(kind, held)[:n]]
    more = {
        "earned": [name for name in held if name not in chosen],
        "drift": sheet.drift,
        "to_choose": len(sheet.earned),
        "gear": sheet.gear * (sheet.gear != background.gear),
        "past_lives": list(sheet.past_lives[-limits.LIST :]),
        "based_on": next((each.name for each in pack.monks.values() if sheet.text and each.text == sheet.text), ""),
    }
    return file | {"background": sheet.background, "qualities": chosen} | {key: it for key, it in more.items() if it}


def load_character(document: CharacterFile) -> list[Command[State]]:
    file = convert(document, _File, "The character file")
    nature = cast(Nature, fold(file.nature))
    if nature not in ("awake", "ignorant", "object"):
        raise Unreadable(f"The character's `nature` is “{clipped(file.nature)}”. Write awake, ignorant or object.")
    if not file.background or nature == "object":
        return [Npc(name=file.name, nature=nature, qualities=file.qualities)]
    create = Create(name=file.name, nature=nature, background=file.background, qualities=file.qualities)
    return [create, *[Claim(qualities=file.earned, actor=file.name)] * bool(file.earned), _BringPast(file)]


def save_npc(state: State, npc: Character) -> CharacterFile:
    """An opponent from the pack is saved by its name there, unless its sheet has changed."""
    sheet = state.sheets[npc.id]
    for each in state.pack.opponents.values():
        if (each.nature, each.qualities, each.text) == (sheet.nature, sheet.qualities, sheet.text):
            return {"opponent": each.name, "auto": sheet.strength}
    return {"nature": sheet.nature, "qualities": list(sheet.qualities), "auto": sheet.strength}


def load_npc(name: str, hidden: bool, document: CharacterFile) -> list[Command[State]]:
    file = convert(document, _NpcFile, "Its sheet")
    make: Command[State]
    if file.opponent and not (file.nature or file.qualities):
        make = Summon(opponent=file.opponent, named=name, hidden=hidden)
    elif file.nature and not file.opponent:
        make = Npc(name=name, nature=file.nature, qualities=file.qualities, hidden=hidden)
    else:
        raise Unreadable("Give it either an `opponent` from the pack, or a `nature` and `qualities`.")
    return [make, Auto(name=name, strength=file.auto)] if file.auto else [make]
