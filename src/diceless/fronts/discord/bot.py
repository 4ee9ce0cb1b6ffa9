"""The Discord bot: its login, and what it does with each thing that Discord tells it."""

from collections.abc import Callable, Collection
from contextlib import suppress

import aiohttp
import discord
from msgspec.structs import replace

from diceless.fronts.chat.dispatcher import Dispatcher
from diceless.fronts.chat.transport import ChatMessage, Speaker, Undelivered
from diceless.fronts.discord import attachments
from diceless.fronts.discord.buttons import Buttons
from diceless.fronts.discord.deliveries import Deliveries, Receipt
from diceless.fronts.discord.interactions import InteractionHandler
from diceless.fronts.discord.mentions import Mentions
from diceless.fronts.discord.sending import Sender
from diceless.fronts.discord.slash import SlashCommands
from diceless.fronts.network import trusting_tls
from diceless.kit.errors import Refused
from diceless.kit.text.names import listed
from diceless.service.live import Live
from diceless.service.results import CommandFields

PORTAL = "https://discord.com/developers/applications"
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    manage_webhooks=True,
)


class DiscordBot(discord.Client):
    network = "discord:"
    has_buttons = True

    def __init__(
        self, live: Live, show: Callable[[str], None], hears_talk: bool = False, servers: Collection[str] = ()
    ) -> None:
        """`show` is handed the invitation link. Only `hears_talk` needs a privileged intent.

        `servers` are the ids of those where tables may be started although the bot's owner is not in them.
        """
        intents = discord.Intents(guilds=True, dm_messages=True, guild_messages=hears_talk, message_content=hears_talk)
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # The bot uses no voice.
        connector = aiohttp.TCPConnector(ssl=trusting_tls(), limit=0)
        super().__init__(
            intents=intents, allowed_mentions=discord.AllowedMentions.none(), max_messages=None, connector=connector
        )
        self.hears_talk, self.servers, self._show = hears_talk, servers, show
        self.dispatcher: Dispatcher = Dispatcher(live, self)
        self.slash_commands: SlashCommands = SlashCommands(map(live.service.game, live.service.games))
        examples = listed(self.slash_commands.examples[:2])
        self.usage_hint = (
            f"A game's own verbs are under its name, as in {examples}. Pages are under /notebook, and prepared scenes "
            "under /prep. /do takes any command as text."
        )
        self.buttons: Buttons = Buttons()
        self.deliveries: Deliveries = Deliveries(self.dispatcher.chat)
        self._sender = Sender(self, self.dispatcher.chat, self.buttons, self.deliveries)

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
        self._show(discord.utils.oauth_url(self.application_id, permissions=PERMISSIONS))

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        with suppress(Undelivered):
            await InteractionHandler(self, interaction).answer()

    async def _access_changed(self, *_: object) -> None:
        self.deliveries.retry_channels()

    on_thread_join = on_raw_thread_update = on_guild_channel_update = on_guild_role_update = _access_changed

    async def on_message(self, message: discord.Message) -> None:
        """A direct message is a command. A channel's message is ordinary talk. Either may end in a long paste."""
        files = [each for each in message.attachments if not message.guild or each.filename == attachments.PASTE]
        if message.author.bot or message.webhook_id or message.is_system() or not (message.content or files):
            return
        account, receipt = f"{self.network}user:{message.author.id}", Receipt(self.deliveries)
        names = {each.id: each.display_name for each in message.mentions}
        mentions = Mentions(self, self.dispatcher.chat, message.author, names)

        async def reply(answer: ChatMessage) -> None:
            receipt.saw(answer)
            await self.send(account, answer)

        async def spell_out(given: str | CommandFields, table: str) -> str | CommandFields:
            if files:
                given = _with_paste(given, await attachments.text_of(files))
            return await mentions.spell_out(who, given, table)

        who = Speaker(
            account=account,
            name=message.author.display_name,
            reply=reply,
            spell_out=spell_out,
            place=f"{self.network}channel:{message.channel.id}" if message.guild else "",
            in_channel=message.guild is not None,
        )
        if message.guild:
            await self.dispatcher.handle_talk(who, message.content)
        else:
            await self.dispatcher.handle_command(who, message.content)
            with suppress(Undelivered):
                await receipt.report(who)

    def as_typed(self, command: str, privately: bool = False) -> str:
        return f"/{command}"

    def can_reach(self, to: str) -> bool:
        return to.startswith(self.network)

    async def send(self, to: str, message: ChatMessage) -> None:
        await self._sender.send(to, message)


def _with_paste(given: str | CommandFields, paste: str) -> str | CommandFields:
    """Add a paste to a line of talk, or to a command. It may be the whole of either."""
    if isinstance(given, CommandFields):
        return replace(given, values={"text": f"{given.values['text']}\n{paste}".strip()})
    return f"{given}{'' if ':' in given else ':'}\n{paste}" if given else paste
