"""`diceless discord`."""

import logging
import os
from typing import Annotated

from cyclopts import Parameter

from diceless import games
from diceless.cli.bots import run_bot
from diceless.cli.options import Db, Switch
from diceless.kit.errors import Refused
from diceless.service.live import Live

logger = logging.getLogger(__name__)

_INVITATION = "Invite the bot to your server:\n\n    {}\n\nThen type /start in a channel. Ctrl+C stops it."
Servers = Annotated[tuple[str, ...], Parameter(negative="", show_default=False)]


def discord(*, read_talk: Switch = False, server: Servers = (), db: Db = None) -> None:
    """Run the Discord bot. Its token comes from DICELESS_DISCORD_TOKEN.

    Args:
        read_talk: Let a GM store a channel's ordinary talk with /record. This alone needs the Message Content Intent.
        server: The id of a Discord server where people may start tables although the bot's owner is not in it, or
            "any".
    """
    from diceless.fronts.discord.bot import PORTAL, DiscordBot  # Loaded here, to keep `diceless --help` quick.
    from diceless.fronts.discord.servers import ANY

    for each in server:
        if each != ANY and not (each.isascii() and each.isdecimal()):
            raise Refused(f"--server takes a server's id or “{ANY}”, and not “{each}”. /start there shows its id.")
    token = os.environ.get("DICELESS_DISCORD_TOKEN", "").strip().strip("\"'").removeprefix("Bot ")
    if not token or not token.isascii() or not token.isprintable():
        raise Refused(
            f"Set DICELESS_DISCORD_TOKEN to your bot's token. Make one at {PORTAL}: New Application, then Bot."
        )

    async def serve(live: Live) -> None:
        bot = DiscordBot(live, lambda link: print(_INVITATION.format(link), flush=True), read_talk, server)
        warn_of_missing_commands(bot.slash_commands.left_out)
        await bot.serve(token)

    run_bot(db, serve)


def warn_of_missing_commands(left_out: dict[str, str]) -> None:
    """Tell the host of each game whose slash commands Discord would refuse, with the reason."""
    for name, why in left_out.items():
        text = "The game “%s” from %s gets no slash commands: %s. Its players can use the buttons and /do."
        logger.warning(text, name, games.packages(name)[0], why)
