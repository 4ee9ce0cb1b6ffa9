"""A server whose database stands still."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from diceless.fronts.web.pages.static import STATIC_URL
from diceless.kit.errors import Unavailable
from diceless.service.accounts.access import Access
from diceless.store import database
from tests.proxy import Proxy
from tests.servers import Client, Server, eventually
from tests.support import Sitting

SCRIPT = f"{STATIC_URL}/page.js"


def test_pages_and_reads_go_on_while_writes_wait_for_another_process(tmp_path):
    t = Sitting("karma", db=tmp_path / "a.db")
    t.play("gm> say: Before.")
    with (
        Server(tmp_path / "a.db") as server,
        closing(sqlite3.connect(tmp_path / "a.db", isolation_level=None)) as holder,
        ThreadPoolExecutor(41) as pool,
    ):
        gm = Client(server, t, "gm")
        server.http.post("/seat", data={"code": Access(t.service).code("table", 1)})
        holder.execute("BEGIN IMMEDIATE")
        writes = [pool.submit(gm.send, "say: After.")]
        writes += [pool.submit(server.http.post, "/t/table/invite") for _ in range(40)]  # More than it has connections.
        for _ in range(5):
            assert server.http.get(SCRIPT).status_code == 200
            assert "Before." in server.http.get("/t/table").text
            assert [entry["text"] for entry in gm.log().json()["entries"]] == ["GM: Before."]
        assert not any(each.done() for each in writes)
        holder.execute("COMMIT")
        assert all(each.result().is_success for each in writes)


def test_a_server_outlives_silent_connections_and_stops_when_told_to(postgresql):
    t = Sitting("karma", db=postgresql)
    with Proxy(postgresql) as proxy, Server(proxy.url) as server, ThreadPoolExecutor() as pool:
        gm = Client(server, t, "gm")
        assert gm.send("say: One.").status_code == 200
        with gm.live() as socket:
            assert "One." in socket.recv(30)
            proxy.go_silent()
            lost = pool.submit(gm.send, "say: Two.", key="k")
            assert server.http.get(SCRIPT).status_code == 200
            assert lost.result().status_code in (200, 503)
            eventually(lambda: gm.send("say: Two.", key="k").status_code == 200)
            t.play("gm> say: Three.")
            assert ["Two." in socket.recv(30), "Three." in socket.recv(30)] == [True, True]
        proxy.go_silent(new_too=True)
        pool.submit(gm.send, "say: Four.")
        server.process.terminate()
        server.process.wait(timeout=30)
    assert t.feed("gm") == ["GM: One.", "GM: Two.", "GM: Three."]


def test_a_connection_that_goes_silent_halfway_through_a_write_does_not_keep_its_table_locked(postgresql, monkeypatch):
    monkeypatch.setattr(database, "TIME_LIMIT_SECONDS", 1)
    with Proxy(postgresql) as proxy:
        t = Sitting("karma", db=proxy.url)
        proxy.silent_at = b"Anyone there?"
        with pytest.raises(Unavailable):
            t.play("gm> say: Anyone there?")
        t.play("gm> say: Again.")
        assert t.feed("gm") == ["GM: Again."]
        t.service.close()
