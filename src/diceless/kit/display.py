"""What a seat is shown. Each medium draws and escapes these few values in one place."""

import zlib
from typing import Any

from msgspec import Struct

from diceless.kit.events import OPEN_TABLE


class Row(Struct, frozen=True):
    """A labelled value, or a line of its own if it has no label."""

    label: str
    value: str
    note: str = ""
    dim: bool = False


class Section(Struct, frozen=True):
    title: str
    rows: tuple[Row, ...]


class Track(Struct, frozen=True):
    """A marker on a line of whole numbers."""

    low: int
    high: int
    value: int | None
    shades: tuple[int, ...] = ()
    """Optional, one for each number from `low` to `high`: from -2 (worst) through 0 to 2 (best)."""


class Grid(Struct, frozen=True):
    head: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


Part = Row | Section | Track | Grid


class Panel(Struct, frozen=True):
    """A sheet, a conflict or a page of help."""

    title: str
    parts: tuple[Part, ...]
    subtitle: str = ""


class Offer(Struct, frozen=True):
    """A command with some fields filled in: a button, a completion, a hint."""

    label: str
    verb: str
    values: dict[str, Any] = {}
    ask: tuple[str, ...] = ()
    """Optional fields worth asking for. Required ones that `values` lacks are always asked for."""
    detail: str = ""
    """What it would do now."""


class Prompt(Struct, frozen=True):
    """Who is awaited, for what, with which choices."""

    seat: int
    text: str
    """A sentence that everyone in the scene may read. It changes whenever an old button would be out of date."""
    offers: tuple[Offer, ...] = ()
    conflict: int | None = None
    scene: int = OPEN_TABLE
    optional: bool = False
    """Play does not wait for it: only its own seat sees it, and nobody is pinged."""
    skip: Offer | None = None
    """How to move on without this seat. It is complete, spends no point and kills nobody."""

    @property
    def key(self) -> str:
        """What a button sends back, so that it can be refused once this is no longer awaited."""
        return f"{zlib.crc32(f'{self.seat} {self.conflict} {self.text}'.encode()):08x}"
