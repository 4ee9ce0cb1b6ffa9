"""`pip install examples/wager` beside a built wheel gives a fourth game everywhere, with no edit to Diceless."""

import asyncio
import os
import select
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.fronts.chat.ircd import INSPIRCD, Network
from tests.fronts.chat.people import IrcHarness
from tests.fronts.web.pages.browsing import PHONE, Person
from tests.installing import ROOT, pip_install
from tests.plugins.conftest import WAGER
from tests.servers import DICELESS, Server


@pytest.fixture(scope="module")
def installed(wheel_site, tmp_path_factory):
    """The options for a process that finds both packages outside the checkout."""
    folder = tmp_path_factory.mktemp("installed")
    sites = [str(wheel_site), str(folder / "site")]
    pip_install(sites[1], "--no-build-isolation", WAGER)
    options = {"cwd": folder, "env": os.environ | {"PYTHONPATH": os.pathsep.join(sites), "TERM": "xterm"}}
    where = "import diceless, wager; print(diceless.__file__); print(wager.__file__)"
    paths = subprocess.check_output([sys.executable, "-c", where], text=True, **options).splitlines()
    assert list(map(str.startswith, paths, sites)) == [True, True]
    return options


def test_on_the_home_page_and_at_its_table(installed, browser, tmp_path):
    with Server(tmp_path / "a.db", **installed) as server:
        host = Person(browser, **PHONE).open(server.host_link)
        tile = host.page.locator('[data-game="wager"]')
        expect(tile.locator(".emblem")).to_be_visible()
        host.click("Try it", tile)
        host.seated().click("Stake", host.card)
        host.write("How much nerve", "4")
        host.send()
        host.reads("In secret, Ida stakes 4.")
        expect(host.board.locator(".coin")).to_have_text(["stakes 4", "…"])
        expect(host.board.locator(".coin").first).to_have_css("border-radius", "50%")
        assert (host.errors, host.faults()) == ([], [])
        host.context.close()


def test_at_the_prompt(installed, tmp_path):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    command = [DICELESS, "try", "--db", tmp_path / "a.db"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, **installed) as process:
        os.close(theirs)
        try:
            for awaited, typed in (
                (b"Which game?", b"4\r"),
                (b"Next: The last seat", b"next\r"),
                (b"must stake", b"ann> stake 4\r"),
                (b"Ida stakes 4", b"bo> stake 3\r"),
                (b"Jon stakes 3", b"gm> showdown\r"),
                (b"Ida wins", b"quit\r"),
                (b"Everything is saved", b""),
            ):
                _read_until(ours, awaited)
                os.write(ours, typed)
        finally:
            process.kill()
            os.close(ours)


def _read_until(terminal, awaited):
    shown = b""
    while awaited not in shown:
        assert select.select([terminal], [], [], 30)[0], shown
        shown += (new := os.read(terminal, 65536))
        os.write(terminal, b"\x1b[1;1R" * new.count(b"\x1b[6n"))  # A terminal reports the cursor's place when asked.


@pytest.mark.skipif(not INSPIRCD, reason="inspircd is not installed")
async def test_on_irc(installed, tmp_path):
    async with IrcHarness(network := Network(tmp_path), tmp_path / "a.db") as irc:
        irc.callback(network.stop)
        gm, ann = await asyncio.gather(irc.person("gm"), irc.person("ann"))
        bot = [DICELESS, "irc", f"irc://127.0.0.1:{network.port}/#temple", "--pace", "1000", "--db", irc.db]
        irc.callback(irc.enter_context(subprocess.Popen(bot, **installed)).terminate)
        await gm.sees("JOIN", "diceless@")
        await gm.says("!start", hears="!start dharma or !start wager")
        await gm.says("!start wager sample", is_told="You are the GM")
        await ann.says("!join", is_told="You sit at temple as ann")
        await gm.says("!next", hears="Waiting for ann")
        await ann.tells("stake 7", is_told="Ida stakes 7")
        await gm.tells("stake 3 as Jon", is_told="Both have staked")
        assert not any("stakes 7" in line for line in gm.public + gm.private)
        await gm.says("!showdown", hears="Ida wins")


def test_on_discord(installed, tmp_path):
    """simcord runs in the bot's own process, so that process plays the game."""
    env = installed["env"] | {"PYTHONPATH": installed["env"]["PYTHONPATH"] + os.pathsep + str(ROOT)}
    command = [sys.executable, "-m", "tests.plugins.play_on_discord", tmp_path / "a.db"]
    assert "Ida wins" in subprocess.check_output(command, cwd=tmp_path, env=env, encoding="utf-8")
