"""What the bots' own commands share."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import ClassVar, TypeVar

from diceless.fronts.chat.context import Answer, ChatContext
from diceless.fronts.chat.transport import ChatMessage, Speaker
from diceless.kit.commands import Command
from diceless.kit.errors import Refused

T = TypeVar("T")

_AWKWARD = re.compile(r"[@>:\[\]\0-\x1f\x7f-\x9f\u202a-\u202e]")

STORED = "What seated people say in this channel is stored with the table, and shows in its exports."


class ChatCommand(Command[None], frozen=True):
    """One of the bot's own commands. Its refusals may be shown in the channel, so they must hold no secrets."""

    role = "anyone"
    suggests: ClassVar[bool] = False
    takes_channel: ClassVar[bool] = False
    """It puts a table in the channel."""

    @classmethod
    def suggest(cls, chat: ChatContext, who: Speaker) -> list[str]:
        """Give the values to autocomplete after the verb. A command that has any also sets `suggests`."""
        return []

    def run(self, chat: ChatContext, who: Speaker) -> Answer:
        """Carry the command out, in a thread, and give what is then to be sent."""
        raise NotImplementedError


def in_private(who: Speaker, text: str) -> Answer:
    return partial(who.reply, ChatMessage(text=text))


def under_nickname(nickname: str, otherwise: str, seat: Callable[[str], T]) -> T:
    """Seat someone under their nickname. If no seat may be called that, try its words alone, and then `otherwise`."""
    words = " ".join(each.strip() for each in _AWKWARD.split(nickname) if any(map(str.isalpha, each)))
    for name in dict.fromkeys((nickname, words)):
        with suppress(Refused):
            return seat(name)
    return seat(otherwise)
