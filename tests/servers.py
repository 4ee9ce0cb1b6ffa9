"""Real servers on loopback: `diceless serve` and PostgreSQL."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from threading import Thread
from urllib.parse import quote

import httpx
from websockets.sync.client import connect

from diceless.api import open_service
from diceless.fronts.web.hosting.sharing import Sharing
from diceless.fronts.web.server import listening
from diceless.fronts.web.server.app import create_app
from diceless.fronts.web.server.site import Settings
from diceless.service.accounts.access import Access

DICELESS = str(Path(sys.executable).with_name("diceless"))
ALWAYS_HEADS = (
    sys.executable,
    "-c",
    "import types, diceless.cli, diceless.service.service as service\n"
    "service.secrets = types.SimpleNamespace(randbits=lambda _: 1)\n"
    "diceless.cli.main()",
)
"""The same program with a coin that always falls one way, so that a seeded test can be played again."""


_given_ports = set()


def free_port():
    """Give each only once, since the system may offer a port again before whoever got it has begun to listen."""
    while True:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            if (port := listener.getsockname()[1]) not in _given_ports:
                _given_ports.add(port)
                return port


def eventually(check, seconds=30):
    """Give the first true value of `check`."""
    end = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.02)
    return found


def cookie_header(client):
    """Give the header that signs a WebSocket in as this HTTP client."""
    return {"cookie": "; ".join(f"{name}={value}" for name, value in client.cookies.items())}


class Server:
    """`diceless serve` as a process. Use it in a `with` block; `printed_link` is the link that it printed."""

    def __init__(self, db, *options, port=0, program=(DICELESS,), **popen):
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        command = [*program, "serve", "--db", str(db), "--port", str(port), *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=self._errors, text=True, **popen)
        found = next(filter(None, (re.search(r"(http\S+)/host/\S+", line) for line in self.process.stdout)), None)
        assert found, self.logs
        self.db, self.printed_link, self.url = db, found[0], found[1]
        self.http = httpx.Client(base_url=self.url, timeout=30, trust_env=False, verify=False)
        self.http.get("/health").raise_for_status()

    @property
    def host_link(self):
        """Give a new link like the one that `--open` hands to a browser: opening it is enough."""
        with closing(open_service(self.db)) as service:
            return self.url + Access(service).host_link(at_once=True)

    @property
    def logs(self):
        self._errors.seek(0)
        return self._errors.read().decode()

    def stop(self):
        self.http.close()
        self.process.terminate()
        self.process.wait(timeout=30)
        self.process.stdout.close()
        return self.process.returncode

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        with self._errors:
            assert "WouldBlock" not in self.logs, "The server tried to wait on its event loop."


@contextmanager
def serving(db):
    """Serve in a thread of this process, which is far quicker to start than a `Server`, and give the address."""
    with closing(open_service(db)) as service, listening.listen("127.0.0.1", 0) as listener:
        url = listening.link_start(listener, None)
        sharing = Sharing(service, url)
        app = create_app(service, Settings(url, rate=0), sharing)
        (thread := Thread(target=sharing.listeners.serve, args=(app, listener), daemon=True)).start()
        httpx.get(f"{url}/health", timeout=30, trust_env=False, verify=False).raise_for_status()
        try:
            yield url
        finally:
            sharing.listeners.stop()
            thread.join()


class Postgres:
    """A cluster of its own, in a temporary folder."""

    @staticmethod
    def programs():
        found = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
        return Path(found).resolve().parent if found else None

    def __init__(self):
        self.folder, self.port, self._names = Path(tempfile.mkdtemp()), free_port(), count()
        self._user = {"user": "postgres"} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}
        if self._user:  # PostgreSQL will not run as root.
            shutil.chown(self.folder, "postgres")
        self._run("initdb", "--no-sync", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale=C")
        self.start()

    def _run(self, program, *arguments):
        command = [self.programs() / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=self.folder, **self._user)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        self._run("pg_ctl", "-w", "-l", self.folder / "log", "-o", options, "start")

    def stop(self):
        self._run("pg_ctl", "-w", "-m", "immediate", "stop")

    def new_database(self):
        import psycopg

        name, start = f"diceless{next(self._names)}", f"postgresql://postgres@127.0.0.1:{self.port}"
        with psycopg.connect(f"{start}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{start}/{name}"

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)


class Client:
    """One seat's program, with a token of its own."""

    def __init__(self, server, sitting, seat):
        self.server, self.path = server, f"/api/tables/{quote(sitting.name)}"
        self.token = Access(sitting.service).token(sitting.name, sitting.seat(seat))
        self.headers = {"Authorization": f"Bearer {self.token}"}

    def send(self, command, key=None):
        body = {"text": command} if isinstance(command, str) else {"command": command}
        headers = self.headers | ({"Idempotency-Key": key} if key else {})
        return self.server.http.post(f"{self.path}/commands", json=body, headers=headers)

    def log(self, after=0):
        return self.server.http.get(f"{self.path}/log", params={"after": after}, headers=self.headers)

    def live(self, after=0, **options):
        url = f"ws{self.server.url.removeprefix('http')}{self.path}/live?after={after}"
        return connect(url, additional_headers=self.headers, proxy=None, **options)
