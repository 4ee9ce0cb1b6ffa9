import shutil
from contextlib import ExitStack

import pytest

from diceless.fronts.chat import relay
from diceless.fronts.irc import bot
from tests.fronts.chat.guild import Guild
from tests.fronts.chat.ircd import ATHEME, INSPIRCD, Network
from tests.fronts.chat.people import IrcHarness


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(bot, "RECONNECT_SECONDS", (0.01,))
    monkeypatch.setattr(relay, "RETRY_SECONDS", (0.05,))


@pytest.fixture
def new_network(tmp_path_factory):
    with ExitStack() as stack:

        def start(services=False, **options):
            if not INSPIRCD:
                pytest.skip("inspircd is not installed")
            if services and not (ATHEME and shutil.which("openssl")):
                pytest.skip("atheme-services or openssl is not installed")
            network = Network(tmp_path_factory.mktemp("irc"), services, **options)
            stack.callback(network.stop)
            return network

        yield start


@pytest.fixture
async def irc(request, new_network, tmp_path):
    """The bot on a plain server. An indirect parameter may ask for another kind."""
    async with IrcHarness(new_network(**getattr(request, "param", {})), tmp_path / "diceless.db") as irc:
        await irc.start_bot(wait=False)
        yield irc


@pytest.fixture
async def guild(tmp_path):
    async with Guild(tmp_path / "diceless.db") as guild:
        yield guild
