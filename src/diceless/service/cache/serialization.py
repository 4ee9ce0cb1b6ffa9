"""How a game's records and snapshots are written as JSON. People's words stand in them as `{"words": ID}`."""

import re
from collections.abc import Callable
from functools import cache, reduce
from operator import or_
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from diceless.kit.events import Event
from diceless.kit.game import Game
from diceless.kit.words import NO_WORDS, Words
from diceless.store.games.snapshots import Stored
from diceless.table.history import Record
from diceless.table.setup import Setup
from diceless.table.speakers import Speakers
from diceless.table.table import EVENTS, Table
from diceless.table.undoable import UndoableState

S = TypeVar("S")

WordsLookup = Callable[[int], Words]
"""From an id to the words as they now are."""

_WORDS = re.compile(r'{"words":(\d+)}')
_encoder = msgspec.json.Encoder(enc_hook=lambda words: {"words": words.id})


class Snapshot(Struct, Generic[S], frozen=True):
    setup: Setup
    undoable: UndoableState[S]
    streak: int
    speakers: Speakers
    undoers: tuple[int | None, ...]


def dump(value: object) -> str:
    return _encoder.encode(value).decode()


def words_in(stored: str) -> set[int]:
    return set(map(int, _WORDS.findall(stored)))


@cache
def _shape(generic: Any, *kinds: type) -> Any:
    return generic[reduce(or_, kinds)]


def _decoder(shape: Any, texts: WordsLookup) -> msgspec.json.Decoder[Any]:
    def read_words(_: type, stored: Any) -> Words:
        id = stored.get("words") if isinstance(stored, dict) else None
        if not isinstance(id, int):
            raise TypeError("Expected the id of some words")
        return texts(id) if id else NO_WORDS

    return msgspec.json.Decoder(shape, dec_hook=read_words)


def record_decoder(game: Game[Any], texts: WordsLookup) -> msgspec.json.Decoder[Record[Event[Any]]]:
    return _decoder(_shape(Record, *EVENTS, *game.events), texts)


def with_fixed_fields(table: Table, source: object) -> UndoableState[Any]:
    """Give the table's undoable state, with the game's `fixed_fields` as they are in another of its states."""
    fixed = {name: getattr(source, name) for name in table.game.fixed_fields}
    return replace(table.undoable, state=replace(table.undoable.state, **fixed)) if fixed else table.undoable


def dump_snapshot(table: Table) -> str:
    undoable = with_fixed_fields(table, table.game.first_state)
    return dump(Snapshot(table.setup, undoable, table.streak, table.speakers, table.undoers))


def load_snapshot(game: Game[Any], stored: Stored, texts: WordsLookup) -> Table | None:
    """Give the table, or None if the snapshot is of no use: the log can always stand in for it."""
    kind: type = type(game.first_state)
    try:
        snapshot = _decoder(_shape(Snapshot, kind), texts).decode(stored.state)
        opened = Table.new(game).replayed(record_decoder(game, texts).decode(stored.first_record))
    except (msgspec.DecodeError, LookupError, ValueError, TypeError, AttributeError):
        return None
    table = Table(game, snapshot.setup, snapshot.undoable, stored.seq, snapshot.streak, history_after=stored.seq)
    undoable = with_fixed_fields(table, opened.undoable.state)
    return replace(table, undoable=undoable, speakers=snapshot.speakers, could_undo=snapshot.undoers)
