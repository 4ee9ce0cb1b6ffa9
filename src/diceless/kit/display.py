"""The values that a seat is shown: panels, offers and prompts. Each front end has one place that draws them."""

import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from diceless.kit.events import OPEN_TABLE

QUESTION = "story question "
"""What `Prompt.about` starts with when the GM awaits a story post."""


class Row(Struct, frozen=True):
    """A labelled value, or a line of its own if it has no label."""

    label: str
    value: str
    note: str = ""
    dim: bool = False
    markdown: bool = False
    """The value is a line of somebody's Markdown, for a medium that can render it."""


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
P = TypeVar("P", bound=Part)


class Panel(Struct, frozen=True):
    """A sheet, a conflict or a page of help."""

    title: str
    parts: tuple[Part, ...]
    subtitle: str = ""

    def with_values(self, change: Callable[[str], str]) -> "Panel":
        """Give it with the value of every row changed."""

        def changed(part: P) -> P:
            if isinstance(part, Section):
                return replace(part, rows=tuple(map(changed, part.rows)))
            return replace(part, value=change(part.value)) if isinstance(part, Row) else part

        return replace(self, parts=tuple(map(changed, self.parts)))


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
    """A sentence that everyone in the scene may read."""
    offers: tuple[Offer, ...] = ()
    conflict: int | None = None
    scene: int = OPEN_TABLE
    optional: bool = False
    """Play does not wait for it: only its own seat sees it, and nobody is pinged."""
    skip: Offer | None = None
    """The command that plays this turn for an absent seat. It needs no more input, spends no point and kills nobody."""
    about: str = ""
    """A kind and a turn, such as "answer 2", that sets it apart from the seat's other prompts in this conflict.

    It holds no name or wording, which may change, and no character's id, which would count the hidden NPCs.
    """
    standing: str = ""
    """A summary of the situation. When it changes, buttons drawn earlier are refused, but the deadline runs on."""
    suggested: bool = False
    """It is optional, but the seat's next step, so the web page shows it as their move."""
    brief: str = ""
    """What the web page's card says instead of `text`, since the conflict is in view there. It cites no `Words`."""

    @property
    def verbs(self) -> list[str]:
        return [offer.verb for offer in self.offers]

    @property
    def is_question(self) -> bool:
        return self.about.startswith(QUESTION)

    @property
    def key(self) -> str:
        """The prompt's identity, by which deadlines and notices refer to it."""
        return _checksum(self.seat, self.conflict, self.about)

    @property
    def version(self) -> str:
        """What a button sends back, so that it can be refused once the table has moved on."""
        return _checksum(self.key, self.standing)


@lru_cache(maxsize=256)
def _checksum(*parts: object) -> str:
    return f"{zlib.crc32(repr(parts).encode()):08x}"
