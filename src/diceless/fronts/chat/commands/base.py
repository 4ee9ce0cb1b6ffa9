"""What the bots' own commands share."""

from functools import partial
from typing import ClassVar

from diceless.fronts.chat.context import Answer, ChatContext
from diceless.fronts.chat.transport import ChatMessage, Speaker
from diceless.kit.commands import Command

STORED = "What seated people say in this channel is stored with the table, and shows in its exports."


class ChatCommand(Command[None], frozen=True):
    """One of the bot's own commands. Its refusals may be shown in the channel, so they must hold no secrets."""

    role = "anyone"
    suggests: ClassVar[bool] = False

    @classmethod
    def suggest(cls, chat: ChatContext, who: Speaker) -> list[str]:
        """Give the values to autocomplete after the verb. A command that has any also sets `suggests`."""
        return []

    def run(self, chat: ChatContext, who: Speaker) -> Answer:
        """Carry the command out, in a thread, and give what is then to be sent."""
        raise NotImplementedError


def in_private(who: Speaker, text: str) -> Answer:
    return partial(who.reply, ChatMessage(text=text))
