"""The interface between the shared chat code and one network's bot: who spoke, and the messages to send.

A "place" is a channel's id, and an "account" a person's. Both start with the network's prefix.
"""

import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Protocol

from msgspec import Struct, field

from diceless.kit.display import Offer, Panel, Prompt
from diceless.kit.errors import DicelessError
from diceless.service.read.views import View
from diceless.service.results import CommandFields, Entry, Readers

GUEST = "guest:"
"""Follows the network's prefix in an account that lasts only as long as one connection."""


class Undelivered(Exception):
    """A message may not have arrived. It may be private, so it must never be sent anywhere else instead."""


class Blocked(Undelivered):
    """The network will go on refusing messages until somebody acts. The text says why, and what they can do."""


class ChatMessage(Struct, frozen=True, kw_only=True):
    """A message that each bot renders in its own way, with the parts in this order."""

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
    pings: Sequence[tuple[Prompt, Sequence[str]]] = ()
    """In a channel: what is awaited, with the accounts to ping."""
    mentions: Mapping[int, Sequence[str]] = {}
    """In a channel: the accounts that each entry mentions, by its `seq`."""
    view: View | None = None
    """The reader's view. It must be set if there are offers, answers, prompts or pings, and for pictures."""
    table: str = ""
    """The table's name, set only if the reader sits at several tables."""
    check: Callable[[], Awaitable[object]] | None = None
    """Awaited before each part is sent, to raise `NotFound` if the reader has lost their seat meanwhile."""
    arrived: Callable[[Entry], None] | None = None
    """A bot may call this as each entry arrives, so that it is not sent again if a later part fails."""
    repeats: bool = False
    """Whether its sender tries its text again after a failure, so that a bot need not."""
    expected: bool = False
    """Whether everyone knows that this private message is due, so that a channel may be told if it is refused."""


Send = Callable[[ChatMessage], Awaitable[None]]


class Speaker(Struct, frozen=True, kw_only=True):
    """Someone who has just said something to the bot."""

    account: str
    name: str
    reply: Send
    """Sends a message to this person alone."""
    moderates: Callable[[], Awaitable[bool]] | None = None
    """Asks the network whether this person is a moderator of the channel."""
    spell_out: Callable[[str | CommandFields, str], Awaitable[str | CommandFields]] | None = None
    """Given a command and its table, if known: puts plain text in place of the network's own codes and attachments."""
    vet_channel: Callable[[str], Awaitable[None]] | None = None
    """Given the verb of a command that would put a table in the channel: raises `Refused` if it may not."""
    place: str = ""
    """The channel; empty in private."""
    place_name: str = ""
    in_channel: bool = False
    """Whether everyone in the channel could read what was said."""
    at: float = field(default_factory=time.monotonic)
    """When their message arrived, which may be long before its turn."""
    unidentified: DicelessError | None = None
    """The error that kept the bot from finding out who this is, if any. Their message is then turned away."""


class Transport(Protocol):
    """What a bot for one chat network provides."""

    network: str
    """The prefix of this network's channel and account ids."""
    has_buttons: bool
    hears_talk: bool
    usage_hint: str
    """How commands are given on this network, for the help."""

    def as_typed(self, command: str, privately: bool = False) -> str:
        """Write a command as it is typed on this network. Any thread may call this, and only this."""

    def can_reach(self, to: str) -> bool:
        """Can this place or account be written to just now?"""

    async def send(self, to: str, message: ChatMessage) -> None:
        """Return once a place or account has the message, or raise `Undelivered`."""
