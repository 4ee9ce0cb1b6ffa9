"""A character as a small TOML file that a person can edit."""

import tomli_w

from diceless.kit.errors import Unreadable
from diceless.kit.text.files import NO_REDIRECTING, decode, read_toml
from diceless.kit.text.names import clipped, fold
from diceless.service.read.views import View
from diceless.service.results import Result
from diceless.service.service import Service

LARGEST = 100_000  # bytes

_WHAT = "The character file"


def write(view: View, name: str) -> bytes:
    """Give the file of a character whom the seat plays; by default, its own."""
    return tomli_w.dumps({"game": view.game.name} | view.character_file(name)).encode()


def read(service: Service, table: str, seat: int, content: bytes, name: str = "") -> Result:
    """Create a character by the creation rules, or raise `Refused` or `Unreadable`. `name` replaces the file's."""
    if len(content) > LARGEST:
        raise Unreadable(f"{_WHAT} is larger than the limit of {LARGEST:,} bytes.")
    file, game = read_toml(decode(content, _WHAT, NO_REDIRECTING), _WHAT), service.listing(table).game
    for key in [key for key in file if fold(key) == "game"]:
        if fold(meant := str(file.pop(key))) != game:
            raise Unreadable(f"That character is for “{clipped(meant)}”, and this table plays {game}.")
    if name.strip():
        file = {key: value for key, value in file.items() if fold(key) != "name"} | {"name": name}
    return service.add_character(table, seat, file)
