"""The size of a pack on the New table form, and how fast tables may be created."""

from itertools import count

import httpx
import pytest

from diceless import games
from diceless.kit import limits
from tests.servers import Server

OURS = (games.load("dharma").files / "pack.toml").read_bytes()


def upload(client, name, size):
    pack = OURS + b"#" * (size - len(OURS))
    return client.post("/new", data={"name": name, "game": "dharma"}, files={"dharma.pack": ("big.toml", pack)})


def test_a_pack_of_the_full_size_is_accepted(host):
    assert "up to 1 MB" in host.get("/new").text
    made = upload(host, "Full", limits.PACK)
    assert (made.status_code, made.url.path) == (200, "/t/Full")


@pytest.mark.parametrize("size", [limits.PACK + 1, 3 * limits.PACK])
def test_a_larger_pack_is_refused_and_the_form_is_kept(host, size):
    refused = upload(host, "Too full", size)
    assert refused.status_code == 422 and "“big.toml” is larger than the limit of 1 MB" in refused.text
    assert 'value="Too full"' in refused.text and "choose “big.toml” again" in refused.text


def test_a_file_too_large_to_read_is_refused_with_the_limit(host):
    refused = upload(host, "Far too full", limits.ADVENTURE_BYTES + 12 * limits.PACK)
    assert refused.status_code == 422 and "larger than the limit of 1 MB" in refused.text


def test_only_the_file_may_be_large(host):
    assert host.post("/new", data={"name": "n" * limits.PACK, "game": "karma"}).status_code == 413


@pytest.mark.parametrize("path", ["/new", "/try/balance"])
def test_an_address_has_one_allowance_with_or_without_a_cookie_and_the_host_has_another(tmp_path, path):
    with (
        Server(tmp_path / "diceless.db", "--anyone-creates", "--rate", "1") as server,
        httpx.Client(base_url=server.url, timeout=30, trust_env=False) as client,
    ):
        names = (f"Inn {n}" for n in count())

        def create():
            return client.post(path, data={"name": next(names), "game": "karma"})

        def create_without_cookie():
            client.cookies.clear()
            return create()

        def use_up_allowance():
            """A name that is refused counts too, and is quick enough to outrun the allowance on any machine."""
            tries = (client.post("/new", data={"name": "", "game": "karma"}) for _ in range(1000))
            return any("Too many tables" in each.text for each in tries)

        assert create().status_code == 303
        for attempt in create, create_without_cookie:
            assert any(use_up_allowance() and "Too many tables" in attempt().text for _ in range(20))
        client.get(server.host_link, follow_redirects=True)
        assert {create().status_code for _ in range(10)} == {303}
