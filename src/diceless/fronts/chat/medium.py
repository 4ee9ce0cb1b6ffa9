"""What a bot hands to the shared code, and what it is handed back to draw."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol

from msgspec import Struct

from diceless.kit.display import Offer, Panel, Prompt
from diceless.service.read.views import View
from diceless.service.results import Entry, Readers

GUEST = "guest:"
"""After the network's name, it marks an account that lasts only as long as one connection."""


class Undelivered(Exception):
    """A message may not have arrived. It is never sent anywhere else instead."""


class ChatMessage(Struct, frozen=True, kw_only=True):
    """The parts are drawn in this order."""

    entries: Sequence[Entry] = ()
    text: str = ""
    panels: Sequence[Panel] = ()
    offers: Sequence[Offer] = ()
    readers: Readers | None = None
    """If the offers hold typed words: who would read them, as the text says."""
    answers: Sequence[tuple[str, str]] = ()
    """Buttons for the bot's own commands: each label, with the command as it is typed."""
    prompts: Sequence[Prompt] = ()
    """In private: what the reader may do now."""
    calls: Sequence[tuple[Prompt, Sequence[str]]] = ()
    """In a channel: what is awaited, with the accounts to ping."""
    view: View | None = None
    """The reader's, if there are offers, answers, prompts or calls."""
    table: str = ""
    """Named for a reader who sits at several."""
    check: Callable[[], object] = lambda: None
    """Call it just before each part is sent. It raises `NotFound` if the reader has lost their seat meanwhile."""


Send = Callable[[ChatMessage], Awaitable[None]]


class Speaker(Struct, frozen=True, kw_only=True):
    """Someone who has just said something to the bot."""

    account: str
    name: str
    reply: Send
    """To this person alone."""
    moderates: Callable[[], Awaitable[bool]] | None = None
    """Is the channel theirs to run?"""
    place: str = ""
    """The channel; empty in private."""
    place_name: str = ""
    overheard: bool = False
    """Everyone in the channel could read it."""


class Medium(Protocol):
    """A chat network."""

    network: str
    """The start of all its places and accounts."""
    has_buttons: bool
    hears_talk: bool
    advice: str
    """How commands are given here, for the help."""

    def cue(self, command: str, privately: bool = False) -> str:
        """Write a command as it is typed here."""

    def reaches(self, to: str) -> bool:
        """Can this place or account be written to just now?"""

    async def send(self, to: str, message: ChatMessage) -> None:
        """Return once a place or account has the message, or raise `Undelivered`."""
