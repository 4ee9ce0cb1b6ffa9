"""A page sends its commands down its socket, and falls back on a request."""

import json

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from diceless.service.accounts.access import Access
from tests.servers import cookie_header

FAULTS = {
    "none": "send.call(this, text)",
    "the command is lost": "",
    "the answer is lost": "this.onmessage = null; send.call(this, text)",
    "the socket closes": "send.call(this, text); this.close()",
}


@pytest.fixture
def t(table):
    return table("balance", "ann> create Mira: a pilot")


@pytest.mark.parametrize("fault", FAULTS)
def test_a_post_arrives_once_whatever_becomes_of_the_socket(t, sit, fault):
    ann, requests = sit(t, "ann"), []
    ann.page.on("request", lambda request: requests.append(request.post_data or ""))
    ann.page.evaluate(
        """() => {
            const send = WebSocket.prototype.send;
            WebSocket.prototype.send = function (text) {
                if (!text.startsWith("!")) return send.call(this, text);
                WebSocket.prototype.send = send;
                FAULT
            };
        }""".replace("FAULT", FAULTS[fault])
    )
    ann.box.fill("Only once")
    ann.box.press("Enter")
    expect(ann.box).to_have_value("")
    expect(ann.story.get_by_text("Only once")).to_have_count(1)
    expect(ann.reply).to_be_hidden()
    assert t.feed("gm").count("Mira: Only once") == 1
    assert sum("Only once" in each for each in requests) == (fault != "none")


@pytest.fixture
def socket(t, server):
    with httpx.Client(trust_env=False, verify=False) as http:
        http.post(f"{server.url}/seat", data={"code": Access(t.service).code(t.name, t.seat("ann"))})
        live = f"ws{server.url.removeprefix('http')}/t/{t.name}/live"
        with connect(live, additional_headers=cookie_header(http), proxy=None) as opened:
            opened.recv(30)
            yield opened


def answer(socket, command):
    socket.send(f"!{command}")
    while "answered" not in (message := json.loads(socket.recv(30))):
        pass
    return message["answered"]


def test_a_socket_outlasts_commands_that_make_no_sense(t, socket):
    for command in "", "[]", '{"line": 5}', '{"line": "\\ud800"}', '{"values": {"a": ' + "[" * 50_000:
        assert answer(socket, command) is None
    assert answer(socket, '{"line": "remove gm"}')["ok"] is False
    assert answer(socket, '{"line": "say: Still here"}')["ok"]


def test_whoever_is_signed_out_cannot_act_through_a_socket_that_is_still_open(t, socket):
    Access(t.service).sign_out(t.name, t.seat("ann"))
    with pytest.raises(ConnectionClosed):
        assert answer(socket, '{"line": "say: Too late"}') is None
        socket.recv(30)
    assert "Too late" not in str(t.feed("gm"))
