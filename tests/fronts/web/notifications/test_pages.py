"""Downloads, the host's page and notices, on a real server that sends real mail."""

import os
import re
from urllib.parse import unquote

import httpx
import pytest

from diceless.service.accounts.access import Access
from tests.by_post import PostOffice, exported, secret_in, story
from tests.servers import Server, eventually
from tests.support import Sitting

TABLE = "/t/Zo%C3%AB%E2%80%99s%20%22ferry%22"


@pytest.fixture(scope="module")
def office():
    with PostOffice() as running:
        yield running


@pytest.fixture(scope="module")
def sitting(tmp_path_factory):
    sitting = Sitting(
        "karma", db=tmp_path_factory.mktemp("pages") / "diceless.db", name=unquote(TABLE[3:]), sample=True
    )
    sitting.play("ann> whisper bo: psst")
    yield sitting
    sitting.service.close()


@pytest.fixture(scope="module")
def server(sitting, office):
    mail = {"DICELESS_SMTP": f"smtp://127.0.0.1:{office.smtp.port}", "DICELESS_MAIL_FROM": "table@example.org"}
    with Server(sitting.service.db.engine.url.database, env=os.environ | mail) as running:
        yield running


@pytest.fixture
def visit(server, sitting):
    """Give a browser that holds a seat, or the host's, or with None a stranger's."""
    browsers = []

    def visit(seat):
        browsers.append(
            browser := httpx.Client(base_url=server.url, follow_redirects=True, trust_env=False, timeout=30)
        )
        if seat == "host":
            browser.get(server.host_link).raise_for_status()
        elif seat:
            code = Access(sitting.service).code(sitting.name, sitting.seat(seat))
            browser.post("/seat", data={"code": code}).raise_for_status()
        return browser

    yield visit
    for browser in browsers:
        browser.close()


def test_a_seat_downloads_its_own_story_or_the_public_one(visit, sitting):
    bo = visit("bo")
    formats = re.findall(r'<option value="(\w+)"', bo.get(f"{TABLE}/downloads").text)
    links = [f"{TABLE}/downloads/story?format={each}{public}" for each in formats for public in ("", "&public=true")]
    assert len(links) == 8
    for link in links:
        got = bo.get(link)
        assert got.content == story(sitting, None if "public" in link else "bo", httpx.URL(link).params["format"])
        assert got.headers["content-disposition"].startswith("attachment; filename*=UTF-8''Zo%C3%AB-s%20-ferry-")
    assert bo.get(f"{links[0]}&seat=1").status_code == visit(None).get(links[0]).status_code == 403


def test_a_character_is_saved_edited_and_brought_back(visit, sitting):
    ann, dee = visit("ann"), visit("dee")
    file = ann.get(f"{TABLE}/downloads/character", params={"name": "Nell Okafor"}).content
    assert dee.get(f"{TABLE}/downloads/character", params={"name": "Nell Okafor"}).status_code == 422
    for content, why in ((file, "already a character"), (b"name = ", "not valid TOML"), (b"game = 1", "is for “1”")):
        refused = dee.post(f"{TABLE}/characters", files={"file": ("x.toml", content)})
        assert refused.status_code == 422 and why in refused.text
    dee.post(f"{TABLE}/characters", files={"file": ("x.toml", file.replace(b"Nell", b"Dell"))}).raise_for_status()
    assert sitting.play("dee> sheet").data["name"] == "Dell Okafor"
    visit("eve").post(f"{TABLE}/characters", files={"file": ("x.toml", file)}, data={"name": "Bell"}).raise_for_status()
    assert sitting.play("eve> sheet").data["name"] == "Bell"


def test_only_the_host_exports_imports_archives_and_deletes(visit, sitting):
    for _ in range(20):  # Past the limit on an ordinary request.
        sitting.submit("gm", "note: " + "x" * 19_000)
    host, gm, files = visit("host"), visit("gm"), {"file": ("a.json", exported(sitting))}
    assert {gm.get(path).status_code for path in ("/tables", f"{TABLE}/campaign")} == {403}
    for path in ("/tables", f"{TABLE}/archive", f"{TABLE}/delete"):
        assert gm.post(path, data={"name": sitting.name}).status_code == 403
    assert host.get(f"{TABLE}/campaign").content == exported(sitting)
    assert "already a table" in host.post("/tables", files=files).text
    assert "cut short" in host.post("/tables", files={"file": ("a.json", exported(sitting)[:-99])}).text
    assert "drafts stay behind" in host.get("/tables").text
    assert "is imported" in host.post("/tables", files=files, data={"name": "copy"}).text
    for query, archived in (("", True), ("?undo=true", False)):
        host.post(f"/t/copy/archive{query}").raise_for_status()
        assert sitting.service.view("copy", 0).archived == archived
    assert "Nothing was deleted" in host.post("/t/copy/delete", data={"name": "cop"}).text
    host.post("/t/copy/delete", data={"name": "Copy"}).raise_for_status()
    assert [each.name for each in sitting.service.tables()] == [sitting.name]


def test_a_feed_link_works_without_a_cookie_until_it_is_replaced(visit):
    bo, reader = visit("bo"), visit(None)
    first, second = (re.search(r'id="link" value="([^"]+)"', bo.post("/notices/feed").text)[1] for _ in range(2))
    feed = reader.get(second)
    assert feed.headers["content-type"].startswith("application/atom+xml") and "psst" in feed.text
    assert "psst" in bo.get(re.findall(r'href="([^"]+)"', feed.text)[-1]).text
    bo.post("/notices/feed?off=true")
    assert reader.get(first).status_code == reader.get(second).status_code == 404


def test_mail_from_asking_to_one_click(visit, office, server, sitting):
    bo, elsewhere = visit("bo"), visit(None)
    assert elsewhere.post("/notices/mail", data={"address": "bo@example.org"}).status_code == 403
    assert "not a mail address" in bo.post("/notices/mail", data={"address": "bo"}).text
    assert "on its way" in bo.post("/notices/mail", data={"address": "bo@example.org"}).text
    confirm = f"/mail/confirm/{secret_in(eventually(lambda: office.received)[0], 'confirm')}"
    assert elsewhere.get(confirm).is_success and "on its way" in bo.get("/notices").text
    elsewhere.post(confirm).raise_for_status()
    sitting.play("ann> whisper bo: psst again")
    [notice] = eventually(lambda: office.received[1:])
    stop = notice["List-Unsubscribe"].strip("<>")
    assert "psst again" in notice.get_content()
    assert elsewhere.get(stop).is_success and "Notices go to" in bo.get("/notices").text
    clicked = elsewhere.post(
        stop, data={"List-Unsubscribe": "One-Click"}, headers={"Origin": "https://mail.example.org"}
    )
    assert clicked.status_code == 200 and not clicked.history
    assert "bo@example.org" not in bo.get("/notices").text + server.logs
