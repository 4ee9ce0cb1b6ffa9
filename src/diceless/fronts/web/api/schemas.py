"""The JSON that the API takes and gives."""

from typing import Any

from msgspec import Struct

from diceless.kit.events import Kind
from diceless.service.results import Entry

MOST_KEY = 200
"""Characters in an idempotency key."""


class CommandBody(Struct):
    """A command, as text or by its fields."""

    text: str | None = None
    command: dict[str, Any] | None = None


class Answer(Struct):
    """What a command gave, or why a request failed."""

    ok: bool
    reply: str
    data: dict[str, Any]


class FeedEntry(Struct):
    """One entry of the seat's feed. `label` is what `quote`, `edit` and `erase` call it."""

    seq: int
    text: str
    kind: Kind
    label: str


class Page(Struct):
    """The next entries, oldest first; none at the end."""

    entries: list[FeedEntry]


def shown(entry: Entry) -> FeedEntry:
    return FeedEntry(entry.seq, entry.text, entry.kind, entry.label)
