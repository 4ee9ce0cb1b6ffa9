"""`diceless discord`."""

import os

from diceless.cli.bots import run_bot
from diceless.cli.options import Db, Switch
from diceless.kit.errors import Refused


def discord(*, read_talk: Switch = False, db: Db = None) -> None:
    """Run the Discord bot. Its token comes from DICELESS_DISCORD_TOKEN.

    Parameters
    ----------
    read_talk
        Let a GM store a channel's ordinary talk with /record. This alone needs the Message Content Intent.
    """
    from diceless.fronts.discord.bot import PORTAL, DiscordBot  # Loaded here, to keep `diceless --help` quick.

    token = os.environ.get("DICELESS_DISCORD_TOKEN", "").strip().strip("\"'").removeprefix("Bot ")
    if not token or not token.isascii() or not token.isprintable():
        raise Refused(
            f"Set DICELESS_DISCORD_TOKEN to your bot's token. Make one at {PORTAL}: New Application, then Bot."
        )
    run_bot(db, lambda live: DiscordBot(live, _show, read_talk).serve(token))


def _show(link: str) -> None:
    print(
        f"Invite the bot to your server:\n\n    {link}\n\nThen type /start in a channel. Ctrl+C stops it.", flush=True
    )
