import asyncio
import inspect
import shutil
import sys
import traceback
from contextlib import ExitStack

import pytest

from diceless import blocking
from diceless.fronts.chat import exposed_codes, relay
from diceless.fronts.irc import bot, identity, late_answers, sender
from tests.fronts.chat.guild import Guild
from tests.fronts.chat.ircd import ATHEME, INSPIRCD, Network
from tests.fronts.chat.people import IrcHarness

_ASYNC = inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(bot, "RECONNECT_SECONDS", (0.01,))
    monkeypatch.setattr(relay, "RETRY_SECONDS", (0.05,))
    monkeypatch.setattr(identity, "RETRY_SECONDS", 0.05)
    monkeypatch.setattr(late_answers, "RETRY_SECONDS", 0.02)
    monkeypatch.setattr(sender, "RETRY_SECONDS", (0.02, 0.04, 0.08, 0.15, 0.2, 0.2))
    monkeypatch.setattr(exposed_codes, "RETRY_SECONDS", 0.05)


class OnTheBotsLoop:
    """True on an event loop, unless the nearest of our coroutines is a test's own. It keeps the stack each time."""

    def __init__(self):
        self.stacks = []

    def __bool__(self):
        if asyncio._get_running_loop() is None:
            return False
        frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
        modules = (each.f_globals["__name__"].partition(".")[0] for each in frames if each.f_code.co_flags & _ASYNC)
        if next((each for each in modules if each in ("tests", "diceless")), None) == "tests":
            return False
        self.stacks.append("".join(traceback.format_stack(limit=12)))
        return True


@pytest.fixture(autouse=True)
def blocking_forbidden(monkeypatch):
    """Do as `run_bot` does, and fail the test even if the bot catches the error."""

    class ThisThread(blocking._ThisThread):
        must_not_block = OnTheBotsLoop()

    monkeypatch.setattr(blocking, "_this_thread", ThisThread())
    yield
    assert not ThisThread.must_not_block.stacks, ThisThread.must_not_block.stacks[0]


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
