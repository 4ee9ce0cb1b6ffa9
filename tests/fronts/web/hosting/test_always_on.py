"""The Caddyfile, the host's checks, and plain `diceless`."""

import json
import os
import re
import shutil
import ssl
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from websockets.sync.client import connect

from diceless.cli import app
from diceless.service.accounts.access import Access
from tests.by_post import PostOffice
from tests.fronts.web.pages.account.test_joining import link_in
from tests.servers import DICELESS, Server, cookie_header, eventually, free_port
from tests.support import Sitting

ROOT = Path(__file__).parents[4]


def container_command(domain):
    """Give the options that the Dockerfile and the compose file give to `diceless`."""
    start = re.search(r"^ENTRYPOINT (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)[1]
    rest = re.search(r"command: (.*)", (ROOT / "compose.yaml").read_text())[1]
    return json.loads(start)[1:], json.loads(re.sub(r"\$\{DICELESS_DOMAIN[^}]*\}", domain, rest))


def test_the_containers_command_is_understood():
    start, rest = container_command("table.example.org")
    _, bound, _ = app.parse_args([*start, *rest], exit_on_error=False, print_error=False)
    assert bound.kwargs["url"] == "https://table.example.org" and bound.kwargs["backups"] == Path("/backups")


@pytest.fixture
def caddy(tmp_path):
    """Run the Caddyfile on loopback, with Caddy's own certificate authority, which nothing else is made to trust."""
    if not shutil.which("caddy"):
        pytest.skip("caddy is not installed")
    port, upstream = free_port(), free_port()
    options = "local_certs", "skip_install_trust", "ocsp_stapling off", "default_bind 127.0.0.1"
    environment = {
        **dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path)),
        "CADDY_OPTIONS": "\n".join([*options, "auto_https disable_redirects", f"http_port {free_port()}"]),
        "DICELESS_DOMAIN": f"localhost:{port}",
        "DICELESS_UPSTREAM": f"127.0.0.1:{upstream}",
    }
    command = [shutil.which("caddy"), "run", "--config", ROOT / "Caddyfile", "--adapter", "caddyfile"]
    with (tmp_path / "caddy.log").open("w") as log, subprocess.Popen(command, env=environment, stderr=log) as process:
        try:
            yield environment["DICELESS_DOMAIN"], upstream
        finally:
            process.kill()


def test_a_game_through_the_caddyfile(caddy, tmp_path, at):
    (domain, port), root = caddy, tmp_path / "caddy/pki/authorities/local/root.crt"
    url, t = f"https://{domain}", Sitting("balance", db=tmp_path / "a.db", name="Inn")

    def is_up():
        with suppress(httpx.TransportError):
            return at(url).get("/join/a-secret-path").status_code == 502

    eventually(is_up)
    options = *container_command(domain)[1], "--backups", tmp_path / "copies"
    with Server(tmp_path / "a.db", *options, port=port, env=os.environ | {"SSL_CERT_FILE": str(root)}) as server:
        host = at(url)
        assert "Secure" in host.post(server.printed_link, follow_redirects=False).headers["set-cookie"]
        host.post("/t/Inn/sit")
        link = link_in(host.post("/t/Inn/invite"))
        ann = at(url)
        assert link.startswith(url) and ann.post(link, data={"name": "Ann"}).url.path == "/t/Inn"
        headers, tls = cookie_header(ann), ssl.create_default_context(cafile=root)
        with connect(f"wss://{domain}/t/Inn/live", additional_headers=headers, origin=url, ssl=tls, proxy=None) as live:
            host.post("/t/Inn/do", json={"line": "say: The ferry leaves."})
            assert any("The ferry leaves." in live.recv(30, decode=True) for _ in range(5))

        def ask(source, n):
            client = at(url, source, **{"x-forwarded-for": f"203.0.113.{n}"})
            return client.post(f"/join/{Access(t.service).invite('Inn', 'player')}/back", data={"name": "A"})

        assert [ask("127.0.0.5", n).status_code for n in range(6)] == [200] * 5 + [422]
        assert ask("127.0.0.6", 0).status_code == 200
        checks = host.get("/hosting/checks").text
        assert f"{url} answered just now" in checks and "made and checked today" in checks
    log = (tmp_path / "caddy.log").read_text()
    assert "http.log.error" in log and "a-secret-path" not in log and "acme" not in log


def test_the_checks_say_what_is_wrong(tmp_path, at):
    db, office = tmp_path / "a.db", PostOffice()
    Sitting("balance", db=db)
    environment = os.environ | {
        "DICELESS_SMTP": f"smtp://127.0.0.1:{office.smtp.port}",
        "DICELESS_MAIL_FROM": "gm@example.org",
        "DICELESS_NETWORK_ADDRESS": "127.0.0.2",
    }
    with Server(db, "--backups", tmp_path / "copies", "--share", "network", env=environment) as server:
        host = at(server.url)
        host.get(server.host_link)
        [copy] = eventually(lambda: list(tmp_path.glob("copies/*.db")))
        with office:
            checks = host.get("/hosting/checks").text
        assert "answered just now" in checks and "Needs a look" not in checks and office.received == []
        copy.rename(copy.with_name("a-2020-01-01.db"))
        host.post("/hosting/stop")
        checks = host.get("/hosting/checks").text
        assert "Only from this computer" in checks and "cannot connect to 127.0.0.1" in checks and "days ago" in checks
        assert "Backups are not being made" in host.get("/").text


@pytest.mark.skipif(os.name != "posix", reason="The stand-in for a browser is a script")
def test_plain_diceless_starts_the_table_and_opens_a_browser(tmp_path, at):
    program, opened = tmp_path / "browser", tmp_path / "opened"
    program.write_text(f"#!{sys.executable}\nimport sys\nopen({str(opened)!r}, 'w').write(sys.argv[1])\n")
    program.chmod(0o700)
    environment = os.environ | {"BROWSER": str(program), "DICELESS_DB": str(tmp_path / "a.db")}
    with subprocess.Popen([DICELESS], env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            link = eventually(lambda: opened.exists() and opened.read_text())
            assert 'href="/hosting"' in at(link.partition("/host")[0]).get(link).text
        finally:
            process.terminate()
