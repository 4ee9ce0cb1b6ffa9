"""The Discord bot: its login, its slash commands, and sending to channels and people."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import aiohttp
import discord

from diceless.fronts.chat.dispatcher import Dispatcher
from diceless.fronts.chat.transport import ChatMessage, Speaker, Undelivered
from diceless.fronts.discord.attachments import send_drawn
from diceless.fronts.discord.buttons import Buttons
from diceless.fronts.discord.interactions import InteractionHandler
from diceless.fronts.discord.rendering import draw
from diceless.fronts.discord.slash import SlashCommands
from diceless.fronts.tls import trusting_tls
from diceless.kit.errors import DicelessError, Refused
from diceless.kit.people import PUBLIC
from diceless.kit.text.names import listed
from diceless.service.live import Live
from diceless.service.read.views import View

PORTAL = "https://discord.com/developers/applications"
_PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True, attach_files=True
)
_UNKNOWN_CHANNEL = 10003
_BLOCKED_BY_AUTOMOD = (200000, 240000)


class DiscordBot(discord.Client):
    network = "discord:"
    has_buttons = True

    def __init__(self, live: Live, show: Callable[[str], None], hears_talk: bool = False) -> None:
        """`show` is handed the invitation link. Only `hears_talk` needs a privileged intent."""
        intents = discord.Intents(guilds=True, dm_messages=True, guild_messages=hears_talk, message_content=hears_talk)
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # The bot uses no voice.
        connector = aiohttp.TCPConnector(ssl=trusting_tls(), limit=0)
        super().__init__(
            intents=intents, allowed_mentions=discord.AllowedMentions.none(), max_messages=None, connector=connector
        )
        self.hears_talk, self._show = hears_talk, show
        self.dispatcher = Dispatcher(live, self)
        self.slash_commands = SlashCommands(map(live.service.game, live.service.games))
        examples = listed(self.slash_commands.examples[:2])
        self.usage_hint = f"A game's own verbs are under its name, as in {examples}. /do takes any as text."
        self._buttons = Buttons()

    async def serve(self, token: str) -> None:
        """Serve until cancelled. The library reconnects by itself."""
        try:
            async with self:
                await self.login(token)
                async with self.dispatcher.relay.running():
                    await self.connect()
        except discord.LoginFailure:
            raise Refused(
                f"Discord does not accept DICELESS_DISCORD_TOKEN. At {PORTAL}, open your application, "
                "then Bot, then Reset Token, and use that token: not the client secret or the public key."
            ) from None
        except discord.PrivilegedIntentsRequired:
            raise Refused(f"--read-talk needs the Message Content Intent. Turn it on under Bot, at {PORTAL}.") from None
        except (OSError, aiohttp.ClientError, discord.HTTPException) as error:
            raise Refused(f"Discord cannot be reached, or refuses the bot ({error}). Try again shortly.") from None

    async def setup_hook(self) -> None:
        assert self.application_id
        await self.http.bulk_upsert_global_commands(self.application_id, self.slash_commands.payload)
        self._show(discord.utils.oauth_url(self.application_id, permissions=_PERMISSIONS))

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        with suppress(Undelivered):
            await InteractionHandler(self.dispatcher, self.slash_commands, self._buttons, interaction).answer()

    async def on_message(self, message: discord.Message) -> None:
        """A direct message is a command. A channel's message is ordinary talk."""
        if message.author.bot or message.is_system() or not message.content:
            return
        account = f"{self.network}user:{message.author.id}"
        who = Speaker(
            account=account,
            name=message.author.display_name,
            reply=partial(self.send, account),
            place=f"{self.network}channel:{message.channel.id}" if message.guild else "",
            in_channel=message.guild is not None,
        )
        await (
            self.dispatcher.handle_talk(who, message.clean_content)
            if who.place
            else self.dispatcher.handle_command(who, message.content)
        )

    def as_typed(self, command: str, privately: bool = False) -> str:
        return f"/{command}"

    def can_reach(self, to: str) -> bool:
        return True

    def _public_view(self, place: str) -> View | None:
        channel = self.dispatcher.chat.channels.at(place)
        return self.dispatcher.chat.service.view(channel.table, PUBLIC) if channel else None

    async def send(self, to: str, message: ChatMessage) -> None:
        _, kind, number = to.split(":")
        reader = (lambda: message.view) if kind == "user" else partial(self._public_view, to)
        try:
            channel: discord.abc.Messageable = (
                await self.create_dm(discord.Object(number))
                if kind == "user"
                else self.get_partial_messageable(int(number))
            )
            for drawn in draw(message, self._buttons):
                if message.check:
                    await message.check()
                try:
                    await send_drawn(channel.send, drawn, reader)
                except discord.HTTPException as error:
                    if error.code not in _BLOCKED_BY_AUTOMOD:
                        raise
                    await channel.send("This server's filter blocked an entry. /recap has it.")
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            if getattr(error, "code", None) == _UNKNOWN_CHANNEL and kind == "channel":
                with suppress(DicelessError):  # The next message fails too, and tries this again.
                    await asyncio.to_thread(self.dispatcher.chat.channels.unlink, to)
            raise Undelivered(str(error)) from None
