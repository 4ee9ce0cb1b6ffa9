"""What deciding a command yields, besides events and news."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from diceless.kit.display import Offer, Panel
from diceless.kit.events import Audience, Event, Message, Revision
from diceless.kit.words import Words

if TYPE_CHECKING:
    from diceless.kit.commands import Command


class Reply(Struct, frozen=True):
    """For the seat that typed the command alone. It follows whatever the command told that seat."""

    text: str = ""
    data: dict[str, Any] = {}
    panels: tuple[Panel, ...] = ()
    offers: tuple[Offer, ...] = ()


class SlowReply(Struct, frozen=True):
    """A reply that takes long to work out, so the service does it aside. It changes nothing."""

    work: Callable[[Callable[[], bool]], Reply]
    """It is handed a function that says whether its time is up."""
    seconds: float = 2.0


class FollowUp(Struct, frozen=True):
    """Another command, decided on the state so far. The two are saved, refused and undone as one."""

    command: Command[Any]
    seat: int | None = None
    """Whose command it is, if not the same seat's."""
    failing: str = ""
    """What to say first if it is refused."""


class Rewording(Struct, frozen=True):
    """A change to kept words, wherever they show. Empty ones are erased."""

    words: Words


class PostedLater(Struct, frozen=True):
    """The words that this command keeps will be posted to this audience later, so their writer must be shown that."""

    to: Audience


Decision = Iterator[Event[Any] | Message | Revision | Rewording | PostedLater | Reply | SlowReply | FollowUp]
"""A generator. If it raises `Refused` at any point, all that it has yielded is dropped."""
