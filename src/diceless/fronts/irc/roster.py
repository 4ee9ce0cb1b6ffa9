"""Who is in the bot's channels. A person is a connection: its identity lasts through renames, until it quits.

The server reports renames and quits only of those who share a channel with the bot, so nobody else is known here.
"""

import asyncio
import secrets
import time
from dataclasses import dataclass, field
from string import ascii_lowercase, ascii_uppercase

from diceless.fronts.chat.transport import GUEST

_RFC1459 = str.maketrans(ascii_uppercase + "[]\\^", ascii_lowercase + "{}|~")
_STRICT = str.maketrans(ascii_uppercase + "[]\\", ascii_lowercase + "{}|")
_ASCII = str.maketrans(ascii_uppercase, ascii_lowercase)
_MAPPINGS = {"rfc1459": _RFC1459, "rfc1459-strict": _STRICT, "strict-rfc1459": _STRICT, "ascii": _ASCII}


@dataclass(eq=False)
class Person:
    nick: str
    account: str
    """Who they are to the table: their services account, or else a guest that was made up for this connection."""
    mask: str = ""
    """Their user@host, once they have joined or spoken in the bot's sight."""
    met: float = field(default_factory=time.monotonic)
    channels: set[str] = field(default_factory=set)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Keeps their commands in order, and makes them wait until the bot has checked who they are."""
    waiting: int = 0
    """How many of their messages have not been handled yet."""
    overflowed: bool = False
    """Whether they have been told that too many are waiting."""
    unchecked_nick: str = ""
    """The nick that they came with, until the bot has looked whether it knew this connection before."""
    logins: list[tuple[str, str]] = field(default_factory=list)
    """Each guest of theirs whose seats have yet to move, with the services account that gets them."""
    fingerprint: str = ""
    """A hash that tells this connection from any other; empty until WHOIS has answered."""
    asked: bool = False
    """Whether the bot has tried to get that hash."""
    warnings: set[str] = field(default_factory=set)
    """The refusals of the server's that they have been told of."""


class Roster:
    def __init__(self, network: str, me: str) -> None:
        self._network, self.me = network, me
        self.mapping = "rfc1459"
        self.channels: dict[str, str] = {}
        """The names of the channels that the bot is in, by place."""
        self.voiced: set[str] = set()
        """The places where the bot has a voice or a higher rank, which frees it of solanum's limits."""
        self._people: dict[str, Person] = {}

    def fold(self, name: str) -> str:
        """Lower-case a name by the server's case mapping. An unknown mapping is taken to be Unicode's."""
        return name.translate(_MAPPINGS[self.mapping]) if self.mapping in _MAPPINGS else name.lower()

    def place(self, channel: str) -> str:
        return self._network + self.fold(channel)

    def guest(self) -> str:
        return f"{self._network}{GUEST}{secrets.token_hex(8)}"

    def account(self, name: str) -> str:
        return f"{self._network}account:{self.fold(name)}"

    def named(self, nick: str) -> Person | None:
        return self._people.get(self.fold(nick))

    def with_account(self, account: str) -> Person | None:
        """Give whoever has this account; of several connections, the one that spoke last."""
        return next((each for each in reversed(self._people.values()) if each.account == account), None)

    def target(self, to: str) -> str | None:
        """Give the channel of a place, or the nick that an account has at this moment."""
        person = self.with_account(to)
        return person.nick if person else self.channels.get(to)

    def nicks_in(self, place: str) -> list[str]:
        return [each.nick for each in self._people.values() if place in each.channels]

    def alike(self, person: Person) -> list[Person]:
        return [each for each in self._people.values() if each.mask == person.mask and each is not person]

    def enter(self, nick: str, channel: str) -> Person:
        person = self._people.setdefault(self.fold(nick), Person(nick, self.guest()))
        person.channels.add(self.place(channel))
        return person

    def rename(self, old: str, new: str) -> Person | None:
        """Change a nick, and mark that person as the one who was heard from last."""
        person = self._people.pop(self.fold(old), None)
        self.quit(new)
        if person:
            person.nick = new
            self._people[self.fold(new)] = person
        return person

    def leave(self, nick: str, channel: str) -> None:
        if person := self.named(nick):
            person.channels.discard(self.place(channel))
            if not person.channels:
                self.quit(nick)

    def quit(self, nick: str) -> None:
        self._people.pop(self.fold(nick), None)

    def close(self, channel: str) -> None:
        """Forget a channel that the bot has left, and its members."""
        self.channels.pop(self.place(channel), None)
        self.voiced.discard(self.place(channel))
        for person in list(self._people.values()):
            self.leave(person.nick, channel)
