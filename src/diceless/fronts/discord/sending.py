"""Sending to channels and people, and carrying a post's edit or erasure over to its copy in a channel."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import zip_longest
from typing import Any, NamedTuple

import aiohttp
import discord
from msgspec.structs import replace

from diceless import blocking
from diceless.fronts.chat.context import ChatContext
from diceless.fronts.chat.transport import Blocked, ChatMessage, Undelivered
from diceless.fronts.discord import rendering
from diceless.fronts.discord.attachments import Send, send_drawn
from diceless.fronts.discord.buttons import Buttons
from diceless.fronts.discord.deliveries import Deliveries, cannot_post, obstacle
from diceless.fronts.discord.webhooks import Webhooks
from diceless.kit.errors import DicelessError
from diceless.kit.images import names_in
from diceless.kit.people import PUBLIC
from diceless.service.read.views import View
from diceless.service.results import Entry

logger = logging.getLogger(__name__)

COPIES = 2000
"""How many of the newest posts can still be changed on Discord. Their messages are known only until a restart."""
_UNKNOWN_CHANNEL = 10003
_BLOCKED_BY_AUTOMOD = (200000, 240000)

_Sent = discord.PartialMessage | discord.WebhookMessage
_Reader = Callable[[], View | None]


class _Copy(NamedTuple):
    """A post as it stands in a channel."""

    texts: list[_Sent]
    """There are none if it has nothing that can be shown."""
    others: list[_Sent]
    """The messages that only carry its pictures."""
    pictures: set[str]
    by_webhook: bool


class Sender:
    def __init__(self, client: discord.Client, chat: ChatContext, buttons: Buttons, deliveries: Deliveries) -> None:
        self._client, self._chat, self._buttons, self._deliveries = client, chat, buttons, deliveries
        self._webhooks = Webhooks(client)
        self._copies: dict[tuple[int, str, float], _Copy] = {}
        """By channel, and the entry's label and time."""

    async def send(self, to: str, message: ChatMessage) -> None:
        _, kind, number = to.split(":")
        try:
            if kind == "user":
                direct = await self._client.create_dm(discord.Object(number))
                await self._as_bot(direct, message, lambda: message.view)
            else:
                await self._to_channel(to, self._client.get_partial_messageable(int(number)), message)
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            self._deliveries.note(to, error)
            if getattr(error, "code", None) == _UNKNOWN_CHANNEL and kind == "channel":
                with suppress(DicelessError):  # The next message fails too, and tries this again.
                    await asyncio.to_thread(self._chat.channels.unlink, to)
            if kind == "channel" and (why := obstacle(error)):
                raise Blocked(cannot_post(why, "the table's channel")) from None
            raise Undelivered(str(error)) from None
        self._deliveries.note(to)

    async def _as_bot(self, channel: discord.abc.Messageable, message: ChatMessage, reader: _Reader) -> None:
        for drawn in await blocking.run(rendering.draw, message, self._buttons):
            if message.check:
                await message.check()
            await _unless_filtered(channel.send, drawn, reader)

    def _public_view(self, place: str) -> View | None:
        channel = self._chat.channels.at(place)
        return self._chat.service.view(channel.table, PUBLIC) if channel else None

    async def _to_channel(self, place: str, channel: discord.PartialMessageable, message: ChatMessage) -> None:
        """Give each post messages of its own. The table's own entries may share one."""
        reader, view, news = partial(self._public_view, place), message.view, list[Entry]()
        arrived = message.arrived or (lambda _: None)
        for entry in message.entries:
            if not entry.by:
                news.append(entry)
                if entry.kind != "revision":
                    continue
            assert view  # The relay sends entries with the public's.
            await self._as_bot(channel, ChatMessage(entries=news), reader)
            if entry.by:
                for each in news:
                    arrived(each)
                await self._post(channel, view, entry, reader)
            elif entry.quote:  # Its line has reopened an archived thread, in which nothing could be edited.
                now = await asyncio.to_thread(view.feed.entry, entry.quote.label)
                await self._revise(channel.id, now.titled(view.game.gm_title))
            arrived(entry)
            news = []
            for drawn in rendering.mention(entry, message.mentions.get(entry.seq, ())):
                await _unless_filtered(channel.send, drawn, reader)
        await self._as_bot(channel, replace(message, entries=news), reader)

    async def _post(self, channel: discord.PartialMessageable, view: View, entry: Entry, reader: _Reader) -> None:
        parts: list[list[Any]] = []
        if voice := await self._webhooks.voice(channel.id, view, entry):
            try:
                written = await blocking.run(rendering.post, entry, named=False)
                parts = [await send_drawn(voice, each, reader) for each in written]
            except discord.HTTPException as error:
                if isinstance(error, discord.NotFound):
                    self._webhooks.forget()
                voice = None
        if not voice:
            written = await blocking.run(rendering.post, entry)
            sent = [await _unless_filtered(channel.send, each, reader) for each in written]
            parts = [[channel.get_partial_message(each.id) for each in part] for part in sent]
        others = [each for part in parts for each in part[1:]]
        key = channel.id, entry.label, entry.at
        self._copies[key] = _Copy([part[0] for part in parts], others, names_in(entry.body), bool(voice))
        if len(self._copies) > COPIES:
            del self._copies[next(iter(self._copies))]

    async def _revise(self, channel: int, now: Entry) -> None:
        if (copy := self._copies.get(key := (channel, now.label, now.at))) is None or not copy.texts:
            return
        drawn = [] if now.erased else await blocking.run(rendering.post, now, not copy.by_webhook, len(copy.texts))
        texts = [each["content"] for each in drawn]
        keeps_pictures = len(texts) == len(copy.texts) and copy.pictures <= names_in(now.body)
        self._copies[key] = copy._replace(texts=copy.texts[: len(texts)], others=copy.others * keeps_pictures)
        attachments: Any = discord.utils.MISSING if keeps_pictures else []
        for message, text in zip_longest([*copy.texts, *copy.others * (not keeps_pictures)], texts):
            try:
                if text is None:
                    await message.delete()
                else:
                    await message.edit(content=text, attachments=attachments, allowed_mentions=rendering.NO_PINGS)
            except discord.HTTPException as error:  # A moderator may have deleted it, or its webhook.
                logger.warning("Could not change entry %s in channel %s: %s", now.label, channel, error)


async def _unless_filtered(send: Send, drawn: rendering.Drawn, reader: _Reader) -> list[Any]:
    try:
        return await send_drawn(send, drawn, reader)
    except discord.HTTPException as error:
        if error.code not in _BLOCKED_BY_AUTOMOD:
            raise
        return [await send("This server's filter blocked an entry. /recap has it.")]
