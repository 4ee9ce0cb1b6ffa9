"""A browser sends a computer's cookies to every port of it."""

from diceless.service.accounts.access import Access, Key
from tests.servers import Server


def test_signing_in_and_out_at_another_server_keeps_the_seats_at_this_one(table, visitor, tmp_path):
    t = table("karma")
    new, old = visitor(t, "ann"), visitor()
    Access(t.service).admit("web:old", t.name, t.seat("bo"))
    secret = Access(t.service).issue(Key("session", "web:old"))
    old.cookies.set("diceless", secret, domain="127.0.0.1")  # As version 0.1.0 named it.
    with Server(tmp_path / "other.db") as other:
        for browser in (new, old):
            browser.get(other.host_link)
            assert browser.get(f"{other.url}/tables").is_success and browser.get(f"/t/{t.name}").is_success
            browser.post(f"{other.url}/sign-out")
            assert browser.get(f"{other.url}/tables").status_code == 403 and browser.get(f"/t/{t.name}").is_success
    old.post("/sign-out")
    assert old.get(f"/t/{t.name}").status_code == 403
