"""How a game's records and snapshots are written as JSON."""

from functools import cache, reduce
from operator import or_
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from diceless.kit.events import Event
from diceless.kit.game import Game
from diceless.table.company import Company
from diceless.table.history import Record
from diceless.table.play import Play
from diceless.table.table import EVENTS, Table

S = TypeVar("S")

_encoder = msgspec.json.Encoder()


class Snapshot(Struct, Generic[S], frozen=True):
    company: Company
    play: Play[S]
    streak: int


def dump(value: object) -> str:
    return _encoder.encode(value).decode()


@cache
def _decoder(shape: Any, *kinds: type) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(shape[reduce(or_, kinds)])


def record_decoder(game: Game[Any]) -> msgspec.json.Decoder[Record[Event[Any]]]:
    return _decoder(Record, *EVENTS, *game.events)


def dump_snapshot(table: Table) -> str:
    return dump(Snapshot(table.company, table.play, table.streak))


def load_snapshot(game: Game[Any], seq: int, text: str) -> Table | None:
    """Give the table, or None if the snapshot is of no use: the log can always stand in for it."""
    kind: type = type(game.first_state)
    try:
        snapshot = _decoder(Snapshot, kind).decode(text)
    except msgspec.DecodeError:
        return None
    return Table(game, snapshot.company, snapshot.play, seq, snapshot.streak, whole=False)
