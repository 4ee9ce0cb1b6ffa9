"""Sending feeds to chat: a table's public entries to its channels, and a seat's private entries to its accounts.

Each reader has a stored cursor, which moves only once a message has arrived. A new entry only wakes the reader's task.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager
from functools import partial
from weakref import WeakValueDictionary

from msgspec.structs import replace

from diceless.fronts.chat.audience_guard import AudienceGuard
from diceless.fronts.chat.transport import ChatMessage, Send, Transport, Undelivered
from diceless.kit.errors import DicelessError, NotFound
from diceless.kit.people import PUBLIC
from diceless.kit.text.names import counted
from diceless.service.accounts.access import Access, Member
from diceless.service.accounts.channels import Channels
from diceless.service.live import Live
from diceless.service.results import Request, Result

logger = logging.getLogger(__name__)

BACKLOG = 40
"""The most entries that are told after an outage. `recap` has the older ones."""
RETRY_SECONDS = (2, 10, 30, 60, 300)
_BATCH = 5
_UNMARKED = 50  # A private cursor may trail by this many public entries, to save a write for each.

Reader = tuple[str, str, int]
"""A place or account, its table and its seat."""


class Relay:
    def __init__(self, live: Live, transport: Transport) -> None:
        self._live, self._service, self._transport = live, live.service, transport
        self.access, self.channels = Access(live.service), Channels(live.service, transport.network)
        self.guard = AudienceGuard(self.channels)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._prompted: dict[Reader, set[str]] = {}
        self._changed = asyncio.Event()

    def lock(self, of: str) -> asyncio.Lock:
        """Give the lock of an account or a channel. It keeps a command's answer and the relayed entries in order."""
        return self._locks.setdefault(of, asyncio.Lock())

    def refresh_readers(self) -> None:
        """Have the list of readers worked out again, after a change of channels, seats or who is online."""
        self._changed.set()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        task = asyncio.create_task(self._run())
        try:
            yield
        finally:
            task.cancel()
            await asyncio.wait([task])

    async def _run(self) -> None:
        """Keep one task running for each reader that can be reached."""
        following: dict[Reader, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as tasks:
            while True:
                self._changed.clear()
                try:
                    readers = [(each.place, each.table, PUBLIC) for each in self.channels.every()]
                    wanted = {each for each in readers + self.channels.seated() if self._transport.can_reach(each[0])}
                except DicelessError:
                    await asyncio.sleep(RETRY_SECONDS[0])
                    continue
                for reader in [each for each, task in following.items() if each not in wanted or task.done()]:
                    following.pop(reader).cancel()
                    self._prompted.pop(reader, None)
                for reader in wanted - following.keys():
                    following[reader] = tasks.create_task(self._follow(reader))
                await self._changed.wait()

    async def _follow(self, reader: Reader) -> None:
        to, table, seat = reader
        tell: Callable[[], Awaitable[None]] = partial(self._tell_seat if seat else self._tell_channel, reader)
        failures = 0
        while True:
            try:
                last = self._service.view(table, seat).feed.last
                if seat == PUBLIC:
                    await self._skip_backlog(to, last)
                await tell()
                async with aclosing(self._live.followers.follow(table, seat, last)) as news:
                    async for _ in news:
                        failures = 0
                        await tell()
            except NotFound:
                return
            except Exception as error:
                expected = isinstance(error, Undelivered | DicelessError)
                why = error if expected else "an error in the bot"  # Any other message might quote a secret.
                logger.warning("Could not write to %s, and will try again: %s", to, why, exc_info=not expected)
                await asyncio.sleep(RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)])
                failures += 1

    # Channels

    async def submit_from_channel(self, place: str, request: Request, typed: str) -> Result:
        """Carry out a command typed in a channel. Mark its posts as heard, so that the bot does not repeat them."""
        async with self.lock(place):
            before = self._service.view(request.table, PUBLIC).feed.last
            result = await self._live.submit(request)
            news = self._service.view(request.table, PUBLIC).feed.after(before)
            posts = [str(each.seq) for each in news if each.author == request.seat and each.by and each.body in typed]
            if posts and (channel := self.channels.at(place)):
                waiting = [seq for seq in channel.heard.split() if int(seq) > channel.seen]
                self.channels.change(place, heard=" ".join(waiting + posts))
            return result

    async def _skip_backlog(self, place: str, last: int) -> None:
        if (channel := self.channels.at(place)) and (skipped := last - channel.seen - BACKLOG) > 0:
            await self._transport.send(place, ChatMessage(text=self._left_out(skipped)))
            self.channels.change(place, seen=last - BACKLOG)

    def _left_out(self, count: int) -> str:
        missed = counted(count, "earlier entry", "earlier entries")
        return f"Catching up, without {missed}. {self._transport.as_typed('recap N')} reads further back."

    async def _tell_channel(self, reader: Reader) -> None:
        place, table, _ = reader
        while True:
            async with self.lock(place):
                channel, view = self.channels.at(place), self._service.view(table, PUBLIC)
            if channel is None or channel.table != table:
                raise NotFound
            batch = view.feed.after(channel.seen, _BATCH)
            seen = batch[-1].seq if batch else channel.seen
            entries = [each for each in batch if str(each.seq) not in channel.heard.split() and not each.erased]
            called, pings = channel.called, []
            if seen >= view.feed.last:
                called = " ".join(prompt.key for prompt in view.prompts)
                fresh = [prompt for prompt in view.prompts if prompt.key not in channel.called.split()]
                pings = [(prompt, self._accounts(table, prompt.seat)) for prompt in fresh]
            if entries or pings:
                await self._transport.send(place, ChatMessage(entries=entries, pings=pings, view=view))
            if (seen, called) != (channel.seen, channel.called):
                self.channels.change(place, seen=seen, called=called)
            if seen >= view.feed.last:
                return

    def _accounts(self, table: str, seat: int) -> list[str]:
        accounts = (member.account for member in self.access.members(table, seat=seat))
        return [
            each for each in accounts if each.startswith(self._transport.network) and self._transport.can_reach(each)
        ]

    # Seats

    def _member(self, reader: Reader) -> Member:
        """Give the account's membership, or raise `NotFound` if it has been signed out or the seat removed."""
        account, table, seat = reader
        self._service.view(table, seat)
        for member in self.access.members(table, account=account, seat=seat):
            return member
        raise NotFound("You no longer have that seat.")

    async def _tell_seat(self, reader: Reader) -> None:
        async with self.lock(reader[0]):
            await self.tell(reader, partial(self._transport.send, reader[0]))

    async def tell(self, reader: Reader, send: Send, answer: ChatMessage | None = None, otherwise: str = "") -> None:
        """Send an account the private entries that it lacks, its answer, and what is newly awaited of it.

        `otherwise` is the answer if there is nothing else to say. The caller holds the account's `lock`.
        """
        account, table, seat = reader
        member, view = self._member(reader), self._service.view(table, seat)
        label = table if len(self.access.members(account=account)) > 1 else ""
        private = partial(replace, table=label, check=partial(self._member, reader))
        entries = [each for each in view.feed.private_after(member.seen) if not each.erased]
        self.guard.note_told(account, view, entries)
        if len(entries) > BACKLOG:
            await send(private(ChatMessage(text=self._left_out(len(entries) - BACKLOG))))
            entries = entries[-BACKLOG:]
        while len(entries) > _BATCH:
            await send(private(ChatMessage(entries=entries[:_BATCH])))
            self.access.mark_seen(member, entries[_BATCH - 1].seq)
            entries = entries[_BATCH:]
        message = private(answer or ChatMessage(), entries=entries, view=view)
        if not (entries or message.text or message.panels):
            message = replace(message, text=otherwise)
        if not (message.prompts or message.offers or message.answers):
            fresh = [each for each in view.awaited if each.key not in self._prompted.get(reader, ())]
            # With buttons, the ping in the channel leads to the choices. A private scene has no such ping.
            message = replace(
                message, prompts=[each for each in fresh if each.scene or not self._transport.has_buttons]
            )
        if entries or message.text or message.panels or message.prompts or message.offers:
            await send(message)
        self._prompted[reader] = {each.key for each in view.awaited}
        if entries or view.feed.last - member.seen > _UNMARKED:
            self.access.mark_seen(member, view.feed.last)
