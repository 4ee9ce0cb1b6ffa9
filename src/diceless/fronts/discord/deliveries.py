"""Telling whoever gave a command that its result could not be shown, why, and how to mend that.

The relay does the sending, a moment after the command. So each attempt is noted here, and the giver waits for the next.
"""

import asyncio
from contextlib import suppress

from diceless.fronts.chat.context import ChatContext
from diceless.fronts.chat.transport import ChatMessage, Speaker
from diceless.kit.errors import DicelessError
from diceless.kit.people import PUBLIC
from diceless.service.read.views import View
from diceless.service.results import Entry

WAIT_SECONDS = 5.0
"""How long the giver waits. A message that takes longer is taken to be on its way."""

NO_ACCESS = "I cannot see it. Give me View Channel there. If it is a private thread, mention me in it to let me in."
NO_PERMISSION = "I may not write there. Give me Send Messages, or for a thread Send Messages in Threads."
LOCKED = "the thread is locked. A moderator can unlock it, or give me Manage Threads."
_CLOSED = "Discord lets no direct message from me through. Allow those in the server's Privacy Settings."
_BY_ERROR_CODE = {
    50001: NO_ACCESS,
    50013: NO_PERMISSION,
    50083: LOCKED,  # "Archived": a message reopens an archived thread, unless it is locked too.
    160005: LOCKED,
    50007: _CLOSED,
    50278: "Discord lets a direct message through only to someone who is in a server with me.",
}
_NO_ANSWER = "Discord did not take the message. I will keep trying."


def obstacle(error: Exception) -> str:
    """Say what keeps a message out and how to mend that, if Discord's error is of a kind that will not pass."""
    return _BY_ERROR_CODE.get(getattr(error, "code", 0), "")


def cannot_post(why: str, where: str = "this channel") -> str:
    return f"I cannot post in {where}: {why}"


class Deliveries:
    """How the newest attempt to write to each place or account ended."""

    def __init__(self, chat: ChatContext) -> None:
        self.chat, self.attempts = chat, 0
        self._newest: dict[str, tuple[int, str]] = {}
        """The attempt's number, and why it failed, if it did."""
        self._noted = asyncio.Event()

    def note(self, to: str, error: Exception | None = None) -> None:
        self.attempts += 1
        self._newest[to] = self.attempts, (obstacle(error) or _NO_ANSWER) if error else ""
        self._noted.set()
        self._noted = asyncio.Event()

    def failure(self, to: str, after: int = 0) -> str:
        """Give why the newest attempt failed, if it did, and came after this many."""
        number, failure = self._newest.get(to, (0, ""))
        return failure if number > after else ""

    def forget(self, to: str) -> None:
        self._newest.pop(to, None)

    def retry_channels(self) -> None:
        for to in self._newest:
            if self.failure(to) and ":channel:" in to:
                self.chat.relay.retry(to)

    async def attempted(self, readers: list[str], after: int) -> None:
        """Have the relay try each of these, unless it has since that many attempts, and wait for the outcomes."""

        def untried() -> list[str]:
            return [to for to in readers if self._newest.get(to, (0,))[0] <= after]

        for to in untried():
            self.chat.relay.retry(to)
        with suppress(TimeoutError):
            async with asyncio.timeout(WAIT_SECONDS):
                while untried():
                    await self._noted.wait()


class Receipt:
    """Follows one command. It is made before the command runs, and shown each part of the answer.

    Of other people's direct messages it asks only about the giver's own posts, whose readers the giver knows. Anything
    more would betray that someone has been sent a secret.
    """

    def __init__(self, deliveries: Deliveries) -> None:
        self._deliveries, self._chat, self._before = deliveries, deliveries.chat, deliveries.attempts
        self._view: View | None = None
        self._entries: list[Entry] = []

    def saw(self, answer: ChatMessage) -> None:
        self._view = answer.view or self._view
        self._entries += answer.entries

    async def report(self, who: Speaker) -> None:
        """Tell the giver of whatever was not shown. The caller holds no lock, since the relay needs them."""
        deliveries, behind, readers = self._deliveries, list[str](), dict[str, str]()
        if self._view:
            with suppress(DicelessError):
                behind, readers = await asyncio.to_thread(self._still_to_send, self._view)
        await deliveries.attempted([*behind, *readers], self._before)
        lines = []
        if who.place not in behind and (why := deliveries.failure(who.place, self._before)):
            lines.append(cannot_post(why))
        for place in behind:
            if why := deliveries.failure(place):
                where = "this channel" if place == who.place else "the table's channel"
                lines.append(f"{cannot_post(why, where)} The table keeps every entry, and I post them once I can.")
        for account, name in readers.items():
            if why := deliveries.failure(account):
                lines.append(f"{name} has not got that yet, and will with their next command. Tell them: {why}")
        if self._entries and (why := deliveries.failure(who.account)):
            deliveries.forget(who.account)
            lines.append(f"I could not send you your private entries sooner. {why}")
        if lines:
            await who.reply(ChatMessage(text="\n".join(lines)))

    def _still_to_send(self, view: View) -> tuple[list[str], dict[str, str]]:
        """Give the table's channels that lack an entry, and the accounts that get the giver's posts, with names."""
        chat = self._chat
        last = chat.service.view(view.name, PUBLIC, fresh=False).feed.last
        channels = (chat.relay.cursors.channel(each.place) for each in chat.channels.every() if each.table == view.name)
        own = (each for each in self._entries if each.private and each.by and each.author == view.me.id)
        seats = {seat for each in own for seat in view.feed.readers(each)} - {view.me.id}
        members = chat.access.members(view.name) if seats else []
        ours = (each for each in members if each.seat in seats and each.account.startswith(chat.transport.network))
        behind = [each.place for each in channels if each and each.seen < last]
        return behind, {each.account: view.seat_name(each.seat) for each in ours}
