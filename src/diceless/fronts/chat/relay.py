"""Sending feeds to chat: a table's public entries to its channels, and a seat's private entries to its accounts.

Each reader has a cursor, which moves only once a message has arrived. A new entry only wakes the reader's task.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from functools import partial
from typing import NamedTuple
from weakref import WeakValueDictionary

from msgspec.structs import replace

from diceless import blocking
from diceless.fronts.chat.audience_guard import AudienceGuard, private_key
from diceless.fronts.chat.transport import Blocked, ChatMessage, Send, Transport, Undelivered
from diceless.kit.errors import DicelessError, NotFound
from diceless.kit.people import PUBLIC
from diceless.kit.text.names import counted
from diceless.service.accounts.access import Access, Member
from diceless.service.accounts.channels import Channel, Channels
from diceless.service.accounts.chat_cursors import ChatCursors, Place
from diceless.service.accounts.notices import Notices
from diceless.service.live import Live
from diceless.service.read.views import View
from diceless.service.results import Entry, Request, Result

logger = logging.getLogger(__name__)

BACKLOG = 40
"""The most entries that are told after an outage. `recap` has the older ones."""
RETRY_SECONDS = (2, 10, 30, 60, 300)
_BATCH = 5
_UNMARKED = 50  # A private cursor may trail by this many public entries, to save a write for each.

Reader = tuple[str, str, int]
"""A place or account, its table and its seat."""


class _Told(NamedTuple):
    """Where a seat stood when it was last told its news."""

    last: int
    awaited: frozenset[str]
    """The keys of the prompts that awaited it."""
    readers: str

    @classmethod
    def of(cls, view: View) -> "_Told":
        return cls(view.feed.last, frozenset(each.key for each in view.awaited), private_key(view))


class _SeatNews(NamedTuple):
    view: View
    entries: list[Entry]
    told: _Told
    cursor: Place
    seen: int
    label: str
    public: frozenset[str]
    """The keys of its prompts that everyone can see."""


def _for_account(view: View, entries: Iterable[Entry]) -> Iterator[Entry]:
    """Give those that go to a seat's account: the private ones, and the story's posts if it has asked for each."""
    notices = Notices(view)
    return (each.titled(view.game.gm_title) for each in entries if each.private or notices.is_wanted_post(each))


class Relay:
    def __init__(self, live: Live, transport: Transport) -> None:
        self._live, self._service, self._transport = live, live.service, transport
        self.access, self.channels = Access(live.service), Channels(live.service, transport.network)
        self.guard = AudienceGuard(self.channels)
        self.cursors = ChatCursors(live.service)
        self.recording: set[str] = set()
        """The channels that stored their talk when the database was last asked."""
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._told: dict[Reader, _Told] = {}
        self._changed = asyncio.Event()
        self._retries: dict[str, asyncio.Event] = {}

    def lock(self, of: str) -> asyncio.Lock:
        """Give the lock of an account or a channel. It keeps commands, answers and relayed entries in order.

        Whoever needs both takes the account's first.
        """
        return self._locks.setdefault(of, asyncio.Lock())

    def refresh_readers(self) -> None:
        """Have the list of readers worked out again, after a change of channels, seats or who is online."""
        self._changed.set()

    def retry(self, to: str) -> None:
        """If a message to a place or account has failed, try it again now."""
        if waiting := self._retries.pop(to, None):
            waiting.set()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(self._run()), asyncio.create_task(self.cursors.run())]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            await self.cursors.save()

    async def _run(self) -> None:
        """Keep one task running for each reader that can be reached."""
        following: dict[Reader, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as tasks:
            while True:
                self._changed.clear()
                try:
                    channels = await asyncio.to_thread(self.channels.every)
                    seated = await asyncio.to_thread(self.channels.seated)
                except DicelessError:
                    await asyncio.sleep(RETRY_SECONDS[0])
                    continue
                self.recording = {each.place for each in channels if each.talk}
                readers = [(each.place, each.table, PUBLIC) for each in channels] + seated
                wanted = {each for each in readers if self._transport.can_reach(each[0])}
                for reader in [each for each, task in following.items() if each not in wanted or task.done()]:
                    following.pop(reader).cancel()
                    self._told.pop(reader, None)
                for reader in wanted - following.keys():
                    following[reader] = tasks.create_task(self._follow(reader))
                await self._changed.wait()

    async def _follow(self, reader: Reader) -> None:
        to, table, seat = reader
        tell = partial(self._tell_seat if seat else self._tell_channel, reader)
        failures, reported = 0, False
        while True:
            try:
                last = (await asyncio.to_thread(self._service.view, table, seat)).feed.last
                if seat == PUBLIC:
                    await self._skip_backlog(to, last)
                await tell()
                reported = False
                async with aclosing(self._live.followers.follow(table, seat, last)) as pages:
                    async for page in pages:
                        failures = 0
                        if seat == PUBLIC or await blocking.run(self._is_news, reader, *page):
                            await tell()
            except NotFound:
                return
            except (Exception, blocking.WouldBlock) as error:
                expected = isinstance(error, Undelivered | DicelessError)
                why = error if expected else "an error in the bot"  # Any other message might quote a secret.
                logger.warning("Could not write to %s, and will try again: %s", to, why, exc_info=not expected)
                if isinstance(error, Blocked) and seat == PUBLIC and not reported:
                    reported = True
                    await self._tell_gm(table, f"{error} The table's entries wait until then.")
                with suppress(TimeoutError):
                    async with asyncio.timeout(RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)]):
                        await self._retries.setdefault(to, asyncio.Event()).wait()
                failures += 1

    # Channels

    async def _tell_gm(self, table: str, text: str) -> None:
        with suppress(DicelessError):
            view = await asyncio.to_thread(self._service.view, table, PUBLIC)
            for member in await asyncio.to_thread(self.access.members, table):
                if member.seat == view.gm.id and self._transport.can_reach(member.account):
                    with suppress(Undelivered):
                        await self._transport.send(member.account, ChatMessage(text=text))

    async def submit_from_channel(self, place: str, request: Request, typed: str) -> Result:
        """Carry out a command typed in a channel. Mark its posts as heard, so that the bot does not repeat them.

        The caller holds the channel's `lock`.
        """
        public = partial(self._service.view, request.table, PUBLIC, fresh=False)
        before = (await blocking.run(public)).feed.last
        result = await self._live.submit(request)
        with suppress(DicelessError):  # The command is saved, and at worst the bot repeats its posts.
            news = await blocking.run(lambda: public().feed.after(before))
            posts = [str(each.seq) for each in news if each.author == request.seat and each.by and each.body in typed]
            if posts and (channel := await asyncio.to_thread(self.cursors.channel, place)):
                waiting = [seq for seq in channel.heard.split() if int(seq) > channel.seen]
                self.cursors.move_channel(channel, heard=" ".join(waiting + posts))
        return result

    async def _skip_backlog(self, place: str, last: int) -> None:
        channel = await asyncio.to_thread(self.cursors.channel, place)
        if channel and (skipped := last - channel.seen - BACKLOG) > 0:
            await self._transport.send(place, ChatMessage(text=self._left_out(skipped), repeats=True))
            self.cursors.move_channel(channel, seen=last - BACKLOG)

    def _left_out(self, count: int) -> str:
        missed = counted(count, "earlier entry", "earlier entries")
        return f"Catching up, without {missed}. {self._transport.as_typed('recap N')} reads further back."

    async def _tell_channel(self, reader: Reader) -> None:
        place, table, _ = reader
        while True:
            async with self.lock(place):
                view, message, channel, moved = await asyncio.to_thread(self._for_channel, place, table)
            if message.entries or message.pings:
                await self._transport.send(place, message)
            if moved != channel:
                self.cursors.move_channel(channel, seen=moved.seen, called=moved.called)
            if moved.seen >= view.feed.last:
                return

    def _for_channel(self, place: str, table: str) -> tuple[View, ChatMessage, Channel, Channel]:
        """Give a message with the next few entries that a channel lacks, and the channel before and after it."""
        channel, view = self.cursors.channel(place), self._service.view(table, PUBLIC, fresh=False)
        if channel is None or channel.table != table:
            raise NotFound
        batch = view.feed.after(channel.seen, _BATCH)
        seen = batch[-1].seq if batch else channel.seen
        news = (each for each in batch if str(each.seq) not in channel.heard.split() and not each.erased)
        entries = [each.titled(view.game.gm_title) for each in news]
        prompts = view.prompts if seen >= view.feed.last else None
        fresh = [prompt for prompt in prompts or () if prompt.key not in channel.called.split()]
        notices = Notices(view)
        named = {each.seq: seats for each in entries if (seats := notices.mentioned(each) - {each.author})}
        members = self.access.members(table) if fresh or named else []
        ours = [member for member in members if member.account.startswith(self._transport.network)]
        mentions = {seq: [each.account for each in ours if each.seat in seats] for seq, seats in named.items()}
        pings = [(prompt, [each.account for each in ours if each.seat == prompt.seat]) for prompt in fresh]
        called = channel.called if prompts is None else " ".join(prompt.key for prompt in prompts)
        message = ChatMessage(entries=entries, mentions=mentions, pings=pings, view=view)
        message = replace(message, arrived=lambda entry: self.cursors.move_channel(channel, seen=entry.seq))
        return view, message, channel, replace(channel, seen=seen, called=called)

    # Seats

    def _is_news(self, reader: Reader, entries: Sequence[Entry], view: View) -> bool:
        """Is there anything to do for a seat? This needs no query, and for most public entries there is not."""
        if (told := self._told.get(reader)) is None:
            return True
        if any(each.seq > told.last for each in _for_account(view, entries)) or view.feed.last - told.last > _UNMARKED:
            return True
        now = _Told.of(view)
        return (now.awaited, now.readers) != (told.awaited, told.readers)

    def _seat(self, reader: Reader) -> tuple[View, Member, int]:
        """Give a reader's view and membership, and how many seats its account has.

        It raises `NotFound` if the account has been signed out, or the seat removed.
        """
        account, table, seat = reader
        view, members = self._service.view(table, seat), self.access.members(account=account)
        for member in members:
            if (member.table, member.seat) == (view.name, seat):
                return view, member, len(members)
        raise NotFound("You no longer have that seat.")

    def _for_seat(self, reader: Reader) -> _SeatNews:
        """Give the entries that a reader lacks, once the audience guard has noted them."""
        view, member, seats = self._seat(reader)
        seen, label = self.cursors.seen(member), view.name if seats > 1 else ""
        later = view.feed.private_after(seen) if view.every_post_since is None else view.feed.all_after(seen)
        entries = [each for each in _for_account(view, later) if not each.erased]
        self.guard.note_told(member.account, view, entries)
        public = self._service.view(view.name, PUBLIC, fresh=False).prompts if view.awaited else ()
        keys = frozenset(each.key for each in public)
        return _SeatNews(view, entries, _Told.of(view), self.cursors.place_of(member), seen, label, keys)

    async def _tell_seat(self, reader: Reader) -> None:
        async with self.lock(reader[0]):
            await self.tell(reader, partial(self._transport.send, reader[0]))

    async def tell(self, reader: Reader, send: Send, answer: ChatMessage | None = None, otherwise: str = "") -> None:
        """Send an account the private entries that it lacks, its answer, and what is newly awaited of it.

        `otherwise` is the answer if there is nothing else to say. The caller holds the account's `lock`.
        """
        view, entries, told, cursor, seen, label, public = await asyncio.to_thread(self._for_seat, reader)
        check = partial(asyncio.to_thread, self._seat, reader)
        private = partial(replace, table=label, check=check, arrived=lambda it: self.cursors.move_seat(cursor, it.seq))
        if len(entries) > BACKLOG:
            await send(private(ChatMessage(text=self._left_out(len(entries) - BACKLOG), repeats=True)))
            entries = entries[-BACKLOG:]
        while len(entries) > _BATCH:
            await send(private(ChatMessage(entries=entries[:_BATCH], view=view)))
            self.cursors.move_seat(cursor, entries[_BATCH - 1].seq)
            entries = entries[_BATCH:]
        message = private(answer or ChatMessage(), entries=entries, view=view)
        if not (entries or message.text or message.panels):
            message = replace(message, text=otherwise)
        if not (message.prompts or message.offers or message.answers):
            prompted = before.awaited if (before := self._told.get(reader)) else ()
            fresh = [each for each in view.awaited if each.key not in prompted]
            # With buttons, the ping in the channel leads to the choices. A private scene has no such ping.
            prompts = [each for each in fresh if each.scene or not self._transport.has_buttons]
            is_known = any(each.key in public for each in prompts)
            message = replace(message, prompts=prompts, expected=message.expected or is_known)
        if entries or message.text or message.panels or message.prompts or message.offers:
            await send(message)
        self._told[reader] = told
        if entries or told.last - seen > _UNMARKED:
            self.cursors.move_seat(cursor, told.last)
