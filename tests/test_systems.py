"""What Windows and macOS do otherwise than Linux, brought about here."""

import asyncio
import mimetypes
import os
import shutil
import socket
import ssl
import subprocess
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import certifi
import discord
import pytest
from litestar.testing import TestClient

from diceless.fronts.discord.bot import DiscordBot
from diceless.fronts.irc.address import read_address
from diceless.fronts.network import trusting_tls
from diceless.fronts.web.hosting import checks
from diceless.fronts.web.notifications.mailer import Mailer
from diceless.fronts.web.notifications.push_protocol import PushClient
from diceless.fronts.web.notifications.push_services import PushServices
from diceless.fronts.web.notifications.smtp import Smtp
from diceless.fronts.web.pages.games import game_info
from diceless.fronts.web.pages.static import STATIC_URL
from diceless.fronts.web.server.addresses import Addresses
from diceless.fronts.web.server.app import create_app
from diceless.fronts.web.server.site import Settings
from diceless.kit.errors import Refused
from diceless.service.accounts.push import Subscription
from diceless.service.live import Live
from tests.push_service import PushService
from tests.servers import Server
from tests.support import Sitting


@pytest.mark.filterwarnings("ignore::litestar.exceptions.LitestarDeprecationWarning")
def test_scripts_and_styles_keep_their_types_whatever_the_registry_says(monkeypatch):
    mimetypes.init()
    for ending in (".js", ".css", ".svg"):
        monkeypatch.setitem(mimetypes.types_map, ending, "text/plain")
    service = Sitting(None).service
    expected = {
        f"{STATIC_URL}/page.js": "text/javascript",
        f"{STATIC_URL}/icon.svg": "image/svg+xml",
        game_info(service.game("karma")).stylesheet: "text/css",
    }
    with TestClient(create_app(service, Settings("http://localhost")), "http://127.0.0.1") as client:
        assert {path: client.get(path).headers["content-type"].partition(";")[0] for path in expected} == expected


def test_a_server_takes_more_connections_than_macos_allows_by_default(tmp_path):
    resource = pytest.importorskip("resource")
    few = (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    with (
        Server(tmp_path / "a.db", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, few)) as server,
        ExitStack() as stack,
    ):
        address = ("127.0.0.1", server.http.base_url.port)
        *_, last = [stack.enter_context(socket.create_connection(address, 10)) for _ in range(300)]
        last.sendall(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert last.recv(12) == b"HTTP/1.1 200"


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    file = tmp_path_factory.mktemp("tls") / "both.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout -"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    file.write_bytes(subprocess.run(["openssl", *request.split(), *names], check=True, capture_output=True).stdout)
    return file


async def irc(port, service, monkeypatch):
    address = read_address(f"ircs://127.0.0.1:{port}/#temple")
    reader, writer = await asyncio.open_connection(address.host, address.port, ssl=address.tls)
    await reader.read()
    writer.close()


async def discord_bot(port, service, monkeypatch):
    monkeypatch.setattr(discord.http.Route, "BASE", f"https://127.0.0.1:{port}")
    await DiscordBot(Live(service), print).serve("sesame")


async def mail(port, service, monkeypatch):
    await Mailer(service, Smtp("127.0.0.1", port, "gm@example.org", tls=True), Addresses("http://localhost")).fault(10)


async def push(port, service, monkeypatch):
    with PushService() as stand_in:
        keys = stand_in.device().keys.values()
    url = f"https://127.0.0.1:{port}"
    await asyncio.to_thread(PushClient(service, PushServices(url)).send, Subscription("", f"{url}/a", *keys), b"?", "a")


async def hosts_check(port, service, monkeypatch):
    await checks._reachable(SimpleNamespace(addresses=Addresses(f"https://127.0.0.1:{port}")))


@pytest.mark.parametrize("connect", [irc, discord_bot, mail, push, hosts_check])
async def test_tls_needs_a_certificate_that_the_system_or_certifi_trusts(connect, certificate, tmp_path, monkeypatch):
    """Python from python.org, on macOS, starts with no certificates of the system's."""
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate)
    service, reached = Sitting(None, db=tmp_path / "a.db").service, []
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))

    def answer(_, writer):
        reached.append(True)
        writer.write(b"HTTP/1.1 401 No\r\nConnection: close\r\n\r\n")
        writer.close()

    async def connects(system, mozilla):
        monkeypatch.setenv("SSL_CERT_FILE", str(system))
        monkeypatch.setattr(certifi, "where", lambda: mozilla)
        reached.clear()
        async with await asyncio.start_server(answer, "127.0.0.1", 0, ssl=tls) as server:
            trusting_tls.cache_clear()
            with suppress(Refused, ssl.SSLError):
                await connect(server.sockets[0].getsockname()[1], service, monkeypatch)
            trusting_tls.cache_clear()
        return bool(reached)

    others = certifi.where()
    assert not await connects(os.devnull, others)
    assert await connects(os.devnull, certificate)
    assert await connects(certificate, others)
