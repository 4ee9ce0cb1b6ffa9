"""What a command's `decide` can yield, besides events and messages."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import partial
from operator import call
from typing import TYPE_CHECKING, Any, Literal, ParamSpec, TypeVar

from msgspec import Struct

from diceless.kit.display import Offer, Panel
from diceless.kit.events import Audience, Event, Message, Revision
from diceless.kit.pages import PageChange
from diceless.kit.words import Words

if TYPE_CHECKING:
    from diceless.kit.commands import Command

P = ParamSpec("P")
T = TypeVar("T")


class Reply(Struct, frozen=True):
    """The answer for the seat that gave the command. It is shown after the command's messages, and is in no feed."""

    text: str = ""
    data: dict[str, Any] = {}
    panels: tuple[Panel, ...] = ()
    offers: tuple[Offer, ...] = ()
    typed: str = ""
    """Advice that names a command. It follows `text`, except for someone who pressed a button."""


class SlowReply(Struct, frozen=True):
    """A reply that takes long to compute, so the service does that in a worker thread. It changes no state."""

    work: Callable[[Callable[[], bool]], Reply]
    """Computes the reply. Its argument is a function that says whether `seconds` have passed; it pickles."""
    seconds: float = 2.0
    queue: Literal["reading", "calculating"] = "reading"
    """What it may wait behind on a server: reads of the database, or other replies that `calculate`."""


calculator: ContextVar[Callable[[Callable[[], Any]], Any]] = ContextVar("calculator", default=call)
"""What carries out `calculate`. A server sets it to hand the work to another process."""


def calculate(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Call a pure function that needs much time or memory, from a `SlowReply` or an `Automatic`.

    It may run in another process, so it, its arguments and its result must pickle.
    """
    result: T = calculator.get()(partial(work, *args, **kwargs))
    return result


class FollowUp(Struct, frozen=True):
    """Another command, decided on the state so far. Both are saved, refused and undone as one action."""

    command: Command[Any]
    seat: int | None = None
    """Whose command it is, if not the same seat's."""
    failing: str = ""
    """Text to put before its refusal, if it is refused."""
    typed: str = ""
    """Advice to put after that, for someone who types commands."""
    in_scene: bool = False
    """Refuse it if it tells anyone outside the seat's private scene."""


class Rewording(Struct, frozen=True):
    """Replace the stored `Words` of this id, in the state and in every entry. Empty text erases them."""

    words: Words


class PostedLater(Struct, frozen=True):
    """The words that this command keeps will reach this audience by no message of its own, as a page does."""

    to: Audience
    when: str = ""
    """Words such as "once it is played", if the writer might think that it is at once."""


class MadeReady(Struct, frozen=True):
    """Add a character file to the table's own ready characters."""

    file: dict[str, Any]


Decision = Iterator[
    Event[Any] | Message | Revision | Rewording | PageChange | PostedLater | MadeReady | Reply | SlowReply | FollowUp
]
"""A generator. If it raises `Refused` at any point, all that it has yielded is dropped."""
