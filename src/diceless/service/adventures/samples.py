"""A game's sample: the adventure in its folder `adventure`.

A sample table from an earlier version stored no scenes, but only the number of its present one. Its next scene is
read from the sample as that is now, without pictures or handouts.
"""

import re
import struct
from collections.abc import Iterator
from functools import partial
from importlib.resources.abc import Traversable
from typing import Any

from diceless.kit.decisions import Decision
from diceless.kit.errors import Unreadable
from diceless.kit.game import Game
from diceless.kit.words import Words
from diceless.language.grammar import Grammar
from diceless.service.adventures.adventure import Adventure, read_adventure
from diceless.service.adventures.contents import FILE, Contents, make_npc, read_contents
from diceless.service.adventures.steps import text_of
from diceless.service.images.uploads import Prepared
from diceless.service.notebook.files.archive import Archive, Opener, open_file
from diceless.table.prepared import CastMember, PreparedScene
from diceless.table.table import Table

_FOLDER = "adventure"
_PICTURE = re.compile(r"!\[[^\]]*\]\([^)]*\)")
_PNG_HEADER = struct.Struct(">16sII")
_contents: dict[str, Contents | None] = {}


def has_sample(game: Game[Any]) -> bool:
    return sample_contents(game) is not None


def sample_contents(game: Game[Any]) -> Contents | None:
    if (key := str(game.files)) not in _contents:
        file = game.files / _FOLDER / FILE
        _contents[key] = read_contents(file.read_bytes()) if file.is_file() else None
    return _contents[key]


def read_sample(game: Game[Any]) -> Adventure:
    if not has_sample(game):
        raise Unreadable(f"{game.title} has no sample adventure. Start a table without one.")
    return read_adventure(Archive(_files(game.files / _FOLDER)))


def _files(folder: Traversable, under: str = "") -> Iterator[tuple[str, Opener]]:
    for each in folder.iterdir():
        if each.is_dir():
            yield from _files(each, f"{under}{each.name}/")
        else:
            yield under + each.name, partial(open_file, each)


def as_it_is(picture: bytes) -> Prepared | None:
    """Give a sample's picture for storing unchanged, if it is a PNG. Decoding them would slow every sample's start."""
    if not picture.startswith(b"\x89PNG"):
        return None
    _, width, height = _PNG_HEADER.unpack_from(picture)
    return Prepared(width, height, "png", {width: picture})


def unstored_scene(table: Table) -> PreparedScene | None:
    """Give the next scene of a sample table from an earlier version. Its id is 0."""
    if not table.setup.sample or table.setup.prepared.from_adventure or not (sample := sample_contents(table.game)):
        return None
    for entry in sample.scenes[table.undoable.beat + 1 :]:
        texts = entry.title, _PICTURE.sub("", entry.text).strip(), entry.notes, text_of(entry.steps)
        title, text, notes, steps = (Words(0, each) for each in texts)
        return PreparedScene(0, title, text, notes, tuple(map(CastMember, entry.cast)), steps=steps, trusted=True)
    return None


def missing_npcs(table: Table, scene: PreparedScene, grammar: Grammar) -> Decision:
    """Make those of an unstored scene's cast whom such a table has yet to meet."""
    missing = {each.first_name for each in scene.cast if not each.find(table.undoable.cast)}
    sample = sample_contents(table.game)
    for npc in sample.npcs if sample else ():
        if npc.name in missing:
            yield from make_npc(npc, table.game, grammar)
