"""A part of a campaign export that is stored beside the log, such as the notebook."""

from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Generic, NamedTuple, TypeVar

from msgspec import Meta
from sqlalchemy import Connection

from diceless.kit.errors import Unreadable
from diceless.kit.text.files import NO_REDIRECTING
from diceless.store.games.campaigns import Import
from diceless.table.table import Table

T = TypeVar("T")
Count = Annotated[int, Meta(ge=0, lt=2**31)]

BATCH_SIZE = 400_000  # characters in one transaction
ROW_SIZE = 200  # The size to count for an item, besides its text.
PAGE_COST = 5_000  # Likewise for a page of the notebook, with its search terms and links.


class Section(NamedTuple, Generic[T]):
    key: str
    item: type[T]
    """What each line of it holds: a struct, or a union of tagged ones."""
    read: Callable[[Connection, int], Iterator[T]]
    """Gives the items of the table with this id."""
    restore: Callable[[Import, Table, Iterator[T]], None]
    """Checks the items against the replayed table and stores them, or raises `damaged`."""


def damaged(cause: str) -> Unreadable:
    return Unreadable(
        f"That export is damaged: {cause}. Nothing was imported. Export the table again. {NO_REDIRECTING}"
    )


def in_batches(items: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    """Group items into as many as one short transaction should write."""
    batch, weight = [], 0
    for item in items:
        batch.append(item)
        if (weight := weight + ROW_SIZE + size(item)) > BATCH_SIZE:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
