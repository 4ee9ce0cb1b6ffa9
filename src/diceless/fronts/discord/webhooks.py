"""Letting a character speak under its own name and portrait, through a webhook of the bot's.

A webhook's message can name its picture only by a public address, which the server may not have. So each portrait is
uploaded as the picture of a webhook of its own. They are named after their portraits, so a restart finds them again.
"""

import asyncio
import logging
import re
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256

import discord

from diceless.fronts.discord import limits
from diceless.fronts.discord.attachments import Send
from diceless.fronts.discord.servers import write_obstacle
from diceless.kit.images import shown_in
from diceless.kit.text.names import fold
from diceless.service.read.views import View
from diceless.service.results import Entry

logger = logging.getLogger(__name__)

PORTRAITS = 10
"""How many of a channel's 15 webhooks get a portrait. After that, the one that has been silent longest changes."""
WAIT_SECONDS = 5.0  # Discord may hold up a change of webhooks for minutes, and the story must not wait for that.
REST_SECONDS = 600.0
_PLAIN = "Diceless"
_WIDTH = 160  # pixels
_REFUSED_NAME = re.compile(r"clyde|discord|```|^(everyone|here)$", re.IGNORECASE)

_Parent = discord.TextChannel | discord.ForumChannel | discord.VoiceChannel | discord.StageChannel


class Webhooks:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._hooks: dict[int, dict[str, discord.Webhook]] = {}
        """By channel and name, the last used last. A thread uses its parent's."""
        self._locks: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._not_before: dict[tuple[int, bool], float] = {}
        """When to ask again for a webhook that Discord refused, by channel and whether it was for a portrait."""

    async def voice(self, channel_id: int, view: View, entry: Entry) -> Send | None:
        """Give what sends a public post under its speaker's name, or None if it must go under the bot's."""
        if entry.kind != "story" or len(entry.by) > limits.WEBHOOK_NAME or _REFUSED_NAME.search(entry.by):
            return None
        channel = await self._channel(channel_id)
        thread = channel if isinstance(channel, discord.Thread) else None
        parent = thread.parent if thread else channel
        if not isinstance(parent, _Parent) or not (me := parent.guild.me):
            return None
        may = parent.permissions_for(me)
        # A webhook could write where the bot has been silenced, and under the bot's name it would pass for the table.
        if not may.manage_webhooks or write_obstacle(channel, may) or fold(entry.by) == fold(me.display_name):
            return None
        if shown_in(entry.body) and not may.attach_files:
            return None
        # A parent's moderators see its webhooks, but may not see its private threads.
        portraits = [] if thread and thread.is_private() else shown_in(entry.face.portrait)
        hook = None
        async with self._locks[parent.id]:
            for portrait in portraits[:1]:
                name = f"{_PLAIN} {sha256(portrait.name.encode()).hexdigest()[:12]}"
                hook = await self._hook(parent, name, partial(view.image, portrait.name, _WIDTH))
            hook = hook or await self._hook(parent, _PLAIN)
        if hook is None:
            return None
        return partial(hook.send, username=entry.by, wait=True, thread=thread or discord.utils.MISSING)

    def forget(self) -> None:
        """Look for the webhooks anew, since somebody has deleted one."""
        self._hooks.clear()

    async def _channel(self, id: int) -> object:
        with suppress(discord.HTTPException, TimeoutError):
            await asyncio.wait_for(self._client.wait_until_ready(), WAIT_SECONDS)
            return self._client.get_channel(id) or await self._client.fetch_channel(id)  # As an archived thread is.
        return None

    async def _hook(
        self, parent: _Parent, name: str, picture: Callable[[], bytes | None] | None = None
    ) -> discord.Webhook | None:
        hooks, purpose = self._hooks.get(parent.id), (parent.id, picture is not None)
        if hooks is None or name not in hooks:
            if time.monotonic() < self._not_before.get(purpose, 0):
                return None
            try:
                async with asyncio.timeout(WAIT_SECONDS):
                    if hooks is None:
                        hooks = self._hooks[parent.id] = await self._own(parent)
                    if name not in hooks:
                        hooks[name] = await _add(parent, hooks, name, picture and await asyncio.to_thread(picture))
            except (discord.HTTPException, TimeoutError) as error:
                logger.warning("Discord gave no webhook for channel %s: %s", parent.id, str(error) or "it was too slow")
                self._not_before[purpose] = time.monotonic() + REST_SECONDS
                self._hooks.pop(parent.id, None)  # It may have been made or changed after all.
                return None
        hooks[name] = hooks.pop(name)
        return hooks[name]

    async def _own(self, parent: _Parent) -> dict[str, discord.Webhook]:
        mine = (each for each in await parent.webhooks() if each.token and each.user == self._client.user)
        return {each.name: each for each in mine if each.name and each.name.startswith(_PLAIN)}


async def _add(parent: _Parent, hooks: dict[str, discord.Webhook], name: str, avatar: bytes | None) -> discord.Webhook:
    pictured = [each for each in hooks if each != _PLAIN]
    if name != _PLAIN and len(pictured) >= PORTRAITS:  # It is not deleted, since only it can edit what it has sent.
        return await hooks.pop(pictured[0]).edit(name=name, avatar=avatar)
    return await parent.create_webhook(name=name, avatar=avatar)
