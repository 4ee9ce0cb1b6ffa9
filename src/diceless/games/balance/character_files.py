"""Saving a character as a small TOML document, and loading one. Pools are the player's, so a file holds none."""

from msgspec import Struct

from diceless.games.balance.commands.characters import Create
from diceless.games.balance.state import State
from diceless.kit.context import Context
from diceless.kit.errors import Unreadable
from diceless.kit.game import CharacterFile
from diceless.kit.people import Character
from diceless.kit.text.files import convert


class _File(Struct, forbid_unknown_fields=True):
    name: str
    description: str
    about: str = ""


def save_character(state: State, ctx: Context, character: Character) -> CharacterFile:
    return {"name": character.name, "description": state.description(character.id) or character.name}


def load_character(document: CharacterFile) -> list[Create]:
    file = convert(document, _File, "The character file")
    if not file.description.strip():
        raise Unreadable("The character file has an empty description. Write a line on who they are.")
    return [Create(name=file.name, description=file.description.strip())]


def save_npc(state: State, npc: Character) -> CharacterFile:
    return {"description": state.description(npc.id)}
