import json
import subprocess

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from diceless.fronts.web.server.guards import MOST_BODY
from diceless.service.accounts.access import Access
from diceless.service.read.feed import PAGE
from diceless.service.results import Request
from tests.servers import DICELESS, Client, Server, eventually
from tests.support import Sitting


def heard(socket):
    return json.loads(socket.recv(timeout=30))


def test_the_front_page_and_health_need_no_token(server):
    page = server.http.get("/")
    assert (page.status_code, server.http.get("/health").status_code) == (200, 200)
    assert server.http.head("/health").status_code == 200
    assert "<html" in page.text
    assert "default-src 'self'" in page.headers["content-security-policy"]


def test_token_prints_a_token_and_nothing_else(server, t, file):
    printed = subprocess.run(
        [DICELESS, "token", t.name, "cy", "--db", file], capture_output=True, text=True, check=True
    )
    cy = Client(server, t, "gm")
    cy.headers = {"Authorization": f"Bearer {printed.stdout.removesuffix(chr(10))}"}
    assert cy.send("ooc: Hello.").json() == {"ok": True, "reply": "cy (ooc): Hello.", "data": {}}
    assert printed.stderr == ""


def test_text_and_typed_commands_are_the_same(server, t):
    ann = Client(server, t, "ann")
    assert ann.send({"verb": "conflict", "stakes": "land: in fog"}).status_code == 200
    assert ann.send({"verb": "burn", "points": 2, "pool": "dharma"}).json()["data"]["facts"] == 1
    for refused in ("burn 1 dharma", "brun", {"verb": "burn", "points": []}, {"verb": "say", "nonsense": 1}, "say: \0"):
        answer = ann.send(refused)
        assert (answer.status_code, answer.json()["ok"]) == (422, False)


@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b"{}", b'{"text": 1}', b'{"text": "\\ud800"}', b"\xff", b"[" * 99_999]
)
def test_a_malformed_body_is_named_as_such(server, t, body):
    ann = Client(server, t, "ann")
    answer = server.http.post(f"{ann.path}/commands", content=body, headers=ann.headers)
    assert (answer.status_code, answer.json()["ok"]) == (400, False)


def test_the_longest_post_fits_and_more_is_refused(server, t):
    ann = Client(server, t, "ann")

    def status(text):
        return server.http.post(
            f"{ann.path}/commands", content=json.dumps({"text": text}), headers=ann.headers
        ).status_code

    assert [status("say:" + "🎲" * 19_996), status("say:" + "x" * 19_997), status("x" * MOST_BODY)] == [200, 422, 413]


def test_a_token_opens_only_its_own_table(server, t, file):
    other = Client(server, Sitting("karma", db=file, name=f"Other {t.name}"), "gm")
    other.path = Client(server, t, "gm").path
    for headers in (other.headers, {}, {"Authorization": "Bearer wrong"}):
        other.headers = headers
        assert (other.send("seats").status_code, other.log().status_code) == (401, 401)
        with pytest.raises(InvalidStatus, match="403"):
            other.live()


def test_the_log_comes_in_pages_and_a_late_seat_gets_only_what_was_public(server, t):
    t.play("ann> whisper bo: hush")
    list(t.service.submit_all(Request(t.name, 1, f"say: {n}") for n in range(PAGE)))
    late, entries = Client(server, t, "late"), []
    while page := late.log(entries[-1]["seq"] if entries else 0).json()["entries"]:
        assert len(page) <= PAGE
        entries += page
    assert [entry["text"] for entry in entries] == t.feed(None)
    assert late.log("soon").status_code == 400


def test_a_socket_catches_up_then_follows_and_a_secret_leaves_no_gap(server, t):
    ann, bo = Client(server, t, "ann"), Client(server, t, "bo")
    last = bo.log().json()["entries"][-1]
    with bo.live(last["seq"] - 1) as socket:
        assert heard(socket) == last
        ann.send("whisper gm: hush")
        ann.send("say: From the API.")
        t.play("gm> say: From another process.")
        assert [(entry["seq"] - last["seq"], entry["text"]) for entry in (heard(socket), heard(socket))] == [
            (1, "Mira: From the API."),
            (2, "GM: From another process."),
        ]


def test_removing_someone_closes_their_socket_and_their_token(server, t):
    bo = Client(server, t, "bo")
    with bo.live(t.view("bo").feed.last) as socket:
        Client(server, t, "gm").send("remove bo")
        with pytest.raises(ConnectionClosed):
            socket.recv(timeout=30)
    assert (bo.send("say: Hello?").status_code, bo.log().status_code) == (404, 404)


def test_a_revoked_token_loses_its_socket(server, t):
    bo = Client(server, t, "bo")
    with bo.live(t.view("bo").feed.last) as socket:
        Access(t.service).revoke("token", t.name, seat=t.seat("bo"))
        eventually(lambda: bo.log().status_code == 401)
        t.play("gm> whisper bo: hush")
        with pytest.raises(ConnectionClosed):
            socket.recv(timeout=30)


def test_other_sites_are_turned_away(server, t):
    ann = Client(server, t, "ann")
    assert server.http.get("/health", headers={"Host": "rebound.example"}).status_code == 400
    with pytest.raises(InvalidStatus, match="403"):
        ann.live(origin="https://other.example")
    ann.headers["Origin"] = "https://other.example"
    assert ann.send("say: Forged.").status_code == 403
    ann.headers["Origin"] = server.url
    assert ann.send("say: Mine.").status_code == 200


def test_a_key_acts_once_across_a_restart_and_the_logs_hold_no_secret(tmp_path):
    t = Sitting("balance", db=tmp_path / "a.db")
    t.play("ann> create Mira: A pilot")
    answers = []
    for _ in range(2):
        with Server(tmp_path / "a.db") as server:
            gm = Client(server, t, "gm")
            answers.append(gm.send("award Mira", key="once").json())
            gm.send("note: the butler did it")
            server.http.get(server.printed_link)
            assert server.stop() == 0
            assert [json.loads(line)["event"] for line in server.logs.splitlines()] == ["started", "stopped"]
            assert not any(secret in server.logs for secret in (gm.token, "butler", server.printed_link[-20:]))
    assert answers[0] == answers[1]
    assert t.play("ann> sheet").data["dharma"] == 11


def test_a_seat_past_its_rate_is_refused_and_others_are_not(tmp_path):
    t = Sitting("balance", db=tmp_path / "a.db")
    with Server(tmp_path / "a.db", "--rate", "0.3") as server:
        ann = Client(server, t, "ann")
        statuses = [ann.send("ooc: Hello.").status_code for _ in range(10)]
        assert statuses[:3] == [200] * 3 and 429 in statuses
        assert Client(server, t, "bo").send("ooc: Hello.").status_code == 200


def test_a_port_in_use_is_a_clear_error(server, file):
    command = [DICELESS, "serve", "--db", file, "--port", server.url.rpartition(":")[2]]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr.startswith("Cannot listen on 127.0.0.1")) == (2, True)
