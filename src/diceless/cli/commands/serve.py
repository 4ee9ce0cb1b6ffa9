"""`diceless serve`."""

import logging
import os
import signal
import threading
import webbrowser
from contextlib import closing, suppress
from typing import Annotated
from urllib.parse import urlsplit

from cyclopts import Parameter, validators

from diceless import games
from diceless.api import open_service
from diceless.cli.logs import start_logging
from diceless.cli.options import Db, Switch
from diceless.fronts.loopback import is_loopback
from diceless.fronts.web.notifications.smtp import smtp_from
from diceless.fronts.web.pages.games import game_info
from diceless.fronts.web.server import listening
from diceless.fronts.web.server.app import create_app
from diceless.fronts.web.server.site import Settings
from diceless.service.accounts.access import HOST, Access
from diceless.service.service import Service

logger = logging.getLogger(__name__)


def serve(
    *,
    host: str = "127.0.0.1",
    port: int | None = None,
    url: str | None = None,
    browser: Annotated[bool, Parameter(name="--open", negative="")] = False,
    anyone_creates: Switch = False,
    rate: Annotated[float, Parameter(validator=validators.Number(gte=0))] = Settings.rate,
    db: Db = None,
) -> None:
    """Run the web table and the API.

    Parameters
    ----------
    host
        The address to listen on. 0.0.0.0 lets in everyone on your network.
    port
        By default the first free port from 8000.
    url
        The address that players use, if it is behind a proxy or a tunnel.
    browser
        Open a browser, signed in as the host.
    anyone_creates
        Let every visitor create tables, not only the host.
    rate
        Commands a second for each seat, with ten seconds' worth at once. 0 lifts the limit.
    """
    start_logging()
    with closing(open_service(db, check_games=True)) as service, listening.listen(host, port) as listener:
        start = listening.link_start(listener, url)
        settings = Settings(start, is_loopback(urlsplit(start).hostname), anyone_creates, rate, smtp_from(os.environ))
        service.games = [name for name in service.games if _templates_load(service, name)]
        app = create_app(service, settings)
        access = Access(service)
        access.announce(start)
        access.revoke(HOST)  # Host links from earlier starts may still be in a terminal or a journal.
        link = start + access.host_link()
        print(f"Diceless is ready. This link makes one browser its host, so keep it to yourself:\n\n    {link}\n")
        if settings.local_only:
            print("Links work only on this computer. For friends on your network, start with --host 0.0.0.0.")
        print("Ctrl+C stops it. Every game is saved.", flush=True)
        if browser:
            opened = start + access.host_link(at_once=True)
            threading.Thread(target=webbrowser.open, args=(opened,), daemon=True).start()
        logger.info("started", extra={"url": start})
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # The server raises it again once it has stopped.
        with suppress(KeyboardInterrupt):
            listening.run(app, listener)
    logger.info("stopped")


def _templates_load(service: Service, game: str) -> bool:
    """Try the templates of another package's game, and warn if they fail: the home page draws every game's emblem."""
    if game in games.NAMES:
        return True
    try:
        getattr(game_info(service.game(game)).macros, "emblem", str)()
    except Exception as error:
        logger.warning("%s", games.unusable(game, f"its web folder raised {type(error).__name__}: {error}"))
        return False
    return True
