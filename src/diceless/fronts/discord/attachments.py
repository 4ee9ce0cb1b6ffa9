"""Sending pictures as attachments, and reading a long paste that Discord has made into one.

A picture is read as those who will get the message, and only then.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from io import BytesIO
from typing import Any

import aiohttp
import discord

from diceless.fronts.discord import limits
from diceless.fronts.discord.rendering import Drawn
from diceless.kit.errors import Refused
from diceless.kit.limits import COMMAND
from diceless.kit.text.files import decode
from diceless.service.read.views import View

Send = Callable[..., Awaitable[Any]]
"""The `send` of a channel, a webhook or an interaction."""

PASTE = "message.txt"
"""What Discord calls the file that it makes of a paste that is too long for a message."""
_READ_SECONDS = 10
_WIDTH = 1600  # pixels
_NOT_ATTACHED = "-# Discord refused a picture. The bot may need the permission Attach Files. /web opens the table."


async def send_drawn(send: Send, drawn: Drawn, reader: Callable[[], View | None]) -> list[Any]:
    """Send one message, and give it with any that followed to carry its pictures.

    `reader` is called in a thread, and gives the view of everyone who will get it.
    """
    message = {key: value for key, value in drawn.items() if key not in ("pictures", "covered")}
    groups = await asyncio.to_thread(_files, reader, drawn) if "pictures" in drawn else []
    if not groups:
        return [await send(**message)]
    bare = {"allowed_mentions": message["allowed_mentions"]}
    sent: list[Any] = []
    for files in groups:
        try:
            sent.append(await send(**(bare if sent else message), files=files))
        except discord.HTTPException as error:
            if error.status not in (400, 403, 413):
                raise
            sent = sent or [await send(**message)]  # A picture must not hold the story up.
            return [*sent, await send(**bare, content=_NOT_ATTACHED)]
    return sent


def _files(reader: Callable[[], View | None], drawn: Drawn) -> list[list[discord.File]]:
    """Give the files, in as many groups as Discord's limit of bytes needs."""
    groups: list[list[discord.File]] = []
    view, room = reader(), 0
    for number, shown in enumerate(drawn["pictures"], 1):
        if content := view and view.image(shown.name, _WIDTH):
            if len(content) > room:
                groups.append([])
                room = limits.UPLOAD
            room -= len(content)
            name, covered = f"picture-{number}.{shown.suffix}", shown.name in drawn["covered"]
            groups[-1].append(discord.File(BytesIO(content), name, spoiler=covered, description=shown.alt or None))
    return groups


async def text_of(files: Sequence[discord.Attachment]) -> str:
    """Give the text of these attachments, or refuse them."""
    if other := next((each for each in files if not each.filename.lower().endswith((".txt", ".md"))), None):
        raise Refused(f"I read only .txt and .md files, and not {other.filename}. To add a picture, use /web.")
    too_long = Refused(f"That file is longer than the limit of {COMMAND:,} characters. Send it in parts.")
    if sum(each.size for each in files) > 4 * COMMAND:  # In UTF-8, a character has up to four bytes.
        raise too_long
    try:
        async with asyncio.timeout(_READ_SECONDS):
            text = "\n\n".join([decode(await each.read(), each.filename) for each in files])
    except (discord.HTTPException, aiohttp.ClientError, OSError):
        raise Refused("Discord did not hand over that file. Send it again.") from None
    if len(text) > COMMAND:
        raise too_long
    return text.replace("\r\n", "\n")
