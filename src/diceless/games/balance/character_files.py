"""Characters as small files. Pools are the player's, so a file holds none."""

from functools import cache
from importlib.resources import files

from msgspec import Struct

from diceless.games.balance.characters import Create
from diceless.games.balance.state import State
from diceless.kit.context import Context
from diceless.kit.errors import Unreadable
from diceless.kit.files import convert, read_toml
from diceless.kit.game import CharacterFile
from diceless.kit.people import Character

FILES = files("diceless.games.balance")


class _Saved(Struct, forbid_unknown_fields=True):
    name: str
    description: str
    about: str = ""


def save_character(state: State, at: Context, character: Character) -> CharacterFile:
    return {"name": character.name, "description": state.descriptions.get(character.id, character.name)}


def load_character(file: CharacterFile) -> list[Create]:
    saved = convert(file, _Saved, "The character file")
    if not saved.description.strip():
        raise Unreadable("The character file has an empty description. Write a line on who they are.")
    return [Create(name=saved.name, description=saved.description.strip())]


@cache
def ready_characters() -> tuple[CharacterFile, ...]:
    return tuple(read_toml((FILES / "ready.toml").read_text("utf-8"), "The ready characters")["character"])
