"""`diceless irc`."""

import os
from typing import Annotated

from cyclopts import Parameter, validators

from diceless.cli.bots import run_bot
from diceless.cli.options import Db, OptionalFile
from diceless.fronts.irc.address import Login, read_address
from diceless.fronts.irc.bot import PACE, IrcBot


def irc(
    url: str,
    /,
    *,
    nick: str = "Diceless",
    account: str = "",
    ca_file: OptionalFile = None,
    pace: Annotated[float, Parameter(validator=validators.Number(gt=0))] = PACE,
    db: Db = None,
) -> None:
    """Run the IRC bot.

    Args:
        url: ircs://host/#channel, or irc://host:port/#channel without TLS. Put commas between several channels. A
            server's password comes from DICELESS_IRC_SERVER_PASSWORD, and a channel's key from
            DICELESS_IRC_CHANNEL_KEY.
        nick: The bot's nick.
        account: Its services account, if that is not its nick. The SASL password comes from DICELESS_IRC_PASSWORD.
        ca_file: The certificate to trust, for a server that has made its own.
        pace: Lines a second to one channel or person, after a burst.
    """
    address = read_address(url, ca_file)
    secrets = (
        os.environ.get(f"DICELESS_IRC_{name}", "").strip() for name in ("PASSWORD", "SERVER_PASSWORD", "CHANNEL_KEY")
    )
    login = Login(nick, account, *secrets)
    login.check(address)
    run_bot(db, lambda live: IrcBot(live, address, login, pace).run())
