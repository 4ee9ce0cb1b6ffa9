"""`diceless serve`."""

import logging
import os
import signal
import threading
import webbrowser
from contextlib import closing, suppress
from typing import Annotated

from cyclopts import Parameter, validators

from diceless import games
from diceless.api import open_service
from diceless.cli.logs import start_logging
from diceless.cli.options import Db, OptionalFile, Switch
from diceless.fronts.web.hosting.sharing import Sharing, Status, Way
from diceless.fronts.web.hosting.tunnels import TUNNELS
from diceless.fronts.web.notifications.push_services import push_services_from
from diceless.fronts.web.notifications.smtp import smtp_from
from diceless.fronts.web.pages.games import game_info
from diceless.fronts.web.server import listening
from diceless.fronts.web.server.addresses import Proxy
from diceless.fronts.web.server.app import create_app
from diceless.fronts.web.server.site import Settings
from diceless.kit.errors import Refused
from diceless.service.accounts.access import HOST, Access
from diceless.service.service import Service

logger = logging.getLogger(__name__)


def serve(
    *,
    host: str = "127.0.0.1",
    port: int | None = None,
    share: Way | None = None,
    url: str | None = None,
    behind_proxy: Switch = False,
    browser: Annotated[bool, Parameter(name="--open", negative="")] = False,
    anyone_creates: Switch = False,
    backups: OptionalFile = None,
    rate: Annotated[float, Parameter(validator=validators.Number(gte=0))] = Settings.rate,
    db: Db = None,
) -> None:
    """Run the web table and the API.

    Args:
        host: The address to listen on. 0.0.0.0 lets in everyone on your network.
        port: By default the first free port from 8000.
        share: Let friends in: through a Cloudflare quick tunnel, through Tailscale Funnel, or on this network.
        url: The address that players use, if it is behind a proxy of your own.
        behind_proxy: Tell visitors apart by the X-Forwarded-For header. Only your proxy must be able to reach the
            server.
        browser: Open a browser, signed in as the host.
        anyone_creates: Let every visitor create tables, not only the host.
        backups: A folder for a checked copy of the database each day. Old ones are thinned out.
        rate: Commands a second for each seat, with ten seconds' worth at once. 0 lifts the limit.
    """
    start_logging()
    if share in TUNNELS:
        TUNNELS[share].find()
    with closing(open_service(db, check_games=True)) as service, listening.listen(host, port) as listener:
        start = listening.link_start(listener, url)
        smtp, push = smtp_from(os.environ), push_services_from(os.environ)
        settings = Settings(start, anyone_creates, rate, smtp, push, backups)
        service.games = [name for name in service.games if _templates_load(service, name)]
        sharing = Sharing(service, start, share)
        app = create_app(service, settings, sharing)
        access = Access(service)
        access.announce(start)
        access.revoke(HOST)  # Host links from earlier starts may still be in a terminal or a journal.
        host_path = access.host_link()
        link = start + host_path
        print(f"Diceless is ready. This link makes one browser its host, so keep it to yourself:\n\n    {link}\n")
        if sharing.addresses.local_only and not share:
            print("Only this computer can reach it, until you let friends in with Invite.")
        print("Ctrl+C stops it. Every game is saved.", flush=True)
        if browser:
            opened = start + access.host_link(at_once=True)
            threading.Thread(target=webbrowser.open, args=(opened,), daemon=True).start()
        logger.info("started", extra={"url": start})
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # The server raises it again once it has stopped.
        reporter = _Reporter(sharing, host_path if share else None)
        with suppress(KeyboardInterrupt):
            sharing.listeners.serve(app, listener, Proxy() if behind_proxy else None)
    logger.info("stopped")
    if reporter.failure:
        raise Refused(reporter.failure)


class _Reporter:
    """Prints what becomes of sharing. If `--share` never gives an address, it stops the server."""

    def __init__(self, sharing: Sharing, host_path: str | None) -> None:
        self._sharing, self._url = sharing, ""
        self._host_path = host_path
        """Given with `--share`, and kept until there is an address to print it with."""
        self.failure = ""
        sharing.on_status.append(self._report)

    def _report(self, status: Status) -> None:
        lines = []
        if status.url and status.url != self._url:
            lines += ["", "Friends can reach Diceless here, and sit down with an invitation:", f"\n    {status.url}\n"]
            if self._host_path:
                lines.append(f"On another device, the host's link is {status.url}{self._host_path}")
            self._host_path = None
        self._url = status.url
        if status.state == "failed" and self._host_path:
            self.failure = status.advice.text
            self._sharing.listeners.stop()
        elif status.advice.why:
            lines.append(status.advice.text)
        if lines:
            with suppress(OSError):  # Whoever read the output has gone, which is no reason to stop sharing.
                print("\n".join(lines), flush=True)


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
