from contextlib import ExitStack

import pytest

from tests.fronts.web.hosting.stand_ins import Tunnels, client_at
from tests.fronts.web.pages.conftest import person, table, visitor  # noqa: F401


@pytest.fixture
def tunnels(tmp_path):
    return Tunnels(tmp_path)


@pytest.fixture
def browser(chromium, tunnels):
    """A service worker needs a trusted certificate, so this browser trusts the stand-in's key, and no other."""
    with chromium.whole(f"--ignore-certificate-errors-spki-list={tunnels.key_digest}") as launched:
        yield launched


@pytest.fixture
def at():
    """Make clients with `client_at`."""
    with ExitStack() as clients:
        yield lambda *where, **headers: clients.enter_context(client_at(*where, **headers))


@pytest.fixture
def host_of(at):
    """Give a server's host, who is the GM of the table Inn."""

    def make(server):
        host = at(server.url)
        host.get(server.host_link)
        host.post("/new", data={"name": "Inn", "game": "balance"}).raise_for_status()
        return host

    return make
