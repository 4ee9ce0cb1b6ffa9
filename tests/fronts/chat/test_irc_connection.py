"""The connection and its lines."""

import asyncio
import os
import re
import subprocess
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diceless.fronts.chat.relay import BACKLOG
from diceless.fronts.irc import pace
from diceless.fronts.irc.address import Login, read_address
from diceless.fronts.irc.lines import clean, cut
from diceless.kit.errors import Refused
from tests.fronts.chat.ircd import SLOW
from tests.fronts.chat.people import BOT, IrcHarness, until
from tests.servers import DICELESS, free_port


async def test_control_characters_are_shown_as_text_and_the_bot_stays(irc):
    gm, _ = await irc.seated("balance")
    irc.table.play("bo> ooc: first")
    irc.table.submit("bo", "ooc: one\r\nPART #temple\rQUIT\n\x01VERSION\x01 \x0304red\x02\u202e\x85!kick gm")
    assert await gm.hears("one") == "bo (ooc): one / PART #temple / QUIT / VERSION red / !kick gm"
    await gm.says("!seats", hears="At the table")


async def test_a_long_post_arrives_whole_in_lines_that_fit(irc):
    gm, _ = await irc.seated("balance")
    text, start = "竹の寺🏯é" * 500 + "終", len(gm.public)
    irc.table.play(f"gm> say: {text}")
    await gm.hears("終")
    assert "".join(line.removeprefix("… ") for line in gm.public[start:]) == f"Referee: {text}"
    assert max(map(len, gm.raw)) <= 512


@given(st.text(st.characters(), max_size=300), st.integers(20, 100))
def test_any_text_is_cut_into_harmless_parts(text, most):
    parts = list(cut(clean(text), most))
    for part in parts:
        assert 0 < len(part.encode()) <= most
        assert not re.search("^[!.]|[\x00-\x1f\x7f-\x9f]", part)
    joined = "".join(parts[:1] + [part.removeprefix("… ") for part in parts[1:]])
    kept = clean(text).encode(errors="replace").decode()
    assert joined.replace(" ", "").lstrip("\u200b") == kept.replace(" ", "").lstrip("\u200b")


async def test_a_post_is_not_echoed_to_the_channel_that_it_was_typed_in(irc):
    gm, ann, _ = await irc.seated("balance", "ann")
    await ann.says("!say: Typed aloud.")
    await ann.tells("say: Sent in private.", hears="Sent in private.")
    irc.table.play("ann> say: Typed aloud.")
    await irc.settled(gm)
    assert [line for line in gm.public if line.startswith("ann: ")] == ["ann: Sent in private.", "ann: Typed aloud."]


async def test_after_an_outage_the_newest_entries_are_told_once_and_in_order(irc):
    gm, _ = await irc.seated("balance")
    await until(lambda: irc.channel.seen == irc.table.view(None).feed.last)
    await irc.stop_bot()
    irc.table.play("\n".join(f"gm> say: Post {n}." for n in range(100)))
    start = len(gm.public)
    await irc.start_bot()
    await gm.hears("Post 99.")
    assert f"without {100 - BACKLOG} earlier entries" in gm.public[start]
    assert gm.public[start + 1 :] == [f"Referee: Post {n}." for n in range(100 - BACKLOG, 100)]


async def test_entries_wait_while_the_bot_may_not_speak(irc):
    operator = await irc.person("gm", "#side")
    await irc.stop_bot()
    await irc.start_bot(f"irc://127.0.0.1:{irc.network.port}/#temple,#side")
    await operator.sees("JOIN", "diceless@")
    await operator.says("!start balance called temple", is_told="You are the Referee", to="#side")
    await operator.do("MODE #side +m")
    irc.table.play("gm> say: Held back.")
    await operator.is_told(f"/mode #side +v {BOT}")
    await operator.do(f"MODE #side +v {BOT}")
    await operator.hears("Held back.")


async def test_the_bot_waits_for_a_slow_server_instead_of_flooding_it(new_network, tmp_path):
    async with IrcHarness(new_network(flood=SLOW), tmp_path / "diceless.db") as irc:
        await irc.start_bot()
        gm = await irc.person("gm")
        await gm.says("!start balance", is_told="You are the Referee")
        irc.table.play("gm> say: " + "word " * 3900 + "finis")
        await gm.hears("finis")
        assert not [line for line in gm.lines if line.command == "QUIT"]


async def test_lines_after_a_burst_are_paced(monkeypatch):
    now, sent = 0.0, []

    async def sleep(seconds):
        nonlocal now
        now += seconds

    monkeypatch.setattr(pace, "time", SimpleNamespace(monotonic=lambda: now))
    monkeypatch.setattr(pace.asyncio, "sleep", sleep)
    paced = pace.Pace(burst=3, rate=2)
    for others in (0, 0, 0, 0, 0, 1, 50):
        for _ in range(others):
            paced.count()
        await paced.wait()
        sent.append(now)
    assert sent == [0, 0, 0, 0.5, 1, 2, 3.5]


async def test_tls_and_sasl(new_network, tmp_path):
    async with IrcHarness(new_network(services=True), tmp_path / "diceless.db") as irc:
        owner, port = await irc.person("keeper"), irc.network.tls_port
        await owner.services("REGISTER sesame-bot bot@example.org", "900")
        with pytest.raises(Refused, match=r"certificate of localhost:\d+ is not trusted"):
            await irc.start_bot(f"ircs://localhost:{port}/#temple")
        with pytest.raises(Refused, match="login as keeper was refused"):
            await irc.start_bot(f"ircs://127.0.0.1:{port}/#temple", Login(BOT, "keeper", "wrong"))
        await irc.start_bot(f"ircs://127.0.0.1:{port}/#temple", Login(BOT, "keeper", "sesame-bot"))
        await owner.do(f"WHOIS {irc.bot._session.roster.me}")
        await owner.sees("330", "keeper")


def run_irc(tmp_path, url, *options, **environment):
    command = [DICELESS, "irc", url, "--db", tmp_path / "diceless.db", *options]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | environment)


async def test_the_command_plays_and_stops_cleanly(new_network, tmp_path):
    async with IrcHarness(new_network(), tmp_path / "diceless.db") as irc:
        gm = await irc.person("gm")
        with run_irc(tmp_path, f"irc://127.0.0.1:{irc.network.port}/#temple", "--nick", "Monk") as process:
            try:
                await gm.sees("JOIN", "Monk!")
                await gm.says("!START Karma", is_told="/msg Monk link")
                await irc.settled(gm)
            finally:
                process.terminate()
            await gm.sees("QUIT", "Monk!")
            assert "Traceback" not in process.stderr.read()
        assert process.returncode == 0


def test_a_certificate_that_nobody_vouches_for_is_refused(new_network, tmp_path):
    url = f"ircs://127.0.0.1:{new_network(services=True).tls_port}/#temple"
    process = run_irc(tmp_path, url, DICELESS_IRC_PASSWORD="sesame-bot")
    said = process.communicate()[1]
    assert (process.returncode, "is not trusted" in said, "sesame" in said) == (2, True, False)


async def test_a_server_that_knows_only_the_oldest_commands(tmp_path):
    """It answers no CAP, PING or WHOIS, and sends no list of names."""
    said = []

    async def serve(reader, writer):
        while line := (await reader.readline()).decode().strip():
            said.append(line)
            if line.startswith("USER"):
                writer.write(b"\r\n:old 001 Diceless :Welcome\r\n")
            if line == "JOIN #temple":
                writer.write(b":Diceless!d@h JOIN :#temple\r\n:gm!g@h PRIVMSG #temple :!start balance\r\n")
                writer.write(b":gm!g@h NICK :ref\r\n:ref!g@h PRIVMSG Diceless :note: caf\xe9\r\n")
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server, IrcHarness(None, tmp_path / "d.db") as irc:
        await irc.start_bot(f"irc://127.0.0.1:{server.sockets[0].getsockname()[1]}/#temple")
        await until(lambda: "PRIVMSG ref :Note: café" in said, lambda: said)


async def test_a_server_that_is_not_there_gets_a_sentence(tmp_path):
    async with IrcHarness(None, tmp_path / "diceless.db") as irc:
        with pytest.raises(Refused, match=r"No connection to 127\.0\.0\.1"):
            await irc.start_bot(f"irc://127.0.0.1:{free_port()}/#temple")


@pytest.mark.parametrize(
    ("url", "port", "channels"),
    [
        ("ircs://irc.example.org/#temple", 6697, ("#temple",)),
        ("IRC://irc.example.org:7000/%23a,b, ##c", 7000, ("#a", "#b", "##c")),
    ],
)
def test_urls(url, port, channels):
    address = read_address(url)
    assert (address.host, address.port, address.channels) == ("irc.example.org", port, channels)


@pytest.mark.parametrize(
    "url", ["irc.example.org", "http://h/#a", "irc://h", "irc://h:x/#a", "irc://h/#a%0D%0AQUIT", "irc://u:sesame@h/#a"]
)
def test_bad_urls(url):
    with pytest.raises(Refused) as refusal:
        read_address(url)
    assert "sesame" not in str(refusal.value)


def test_a_password_never_crosses_the_network_in_the_clear():
    with pytest.raises(Refused, match="Use ircs://"):
        Login(BOT, password="sesame").check(read_address("irc://irc.example.org/#temple"))
