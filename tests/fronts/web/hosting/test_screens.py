"""The screens for letting friends in pass axe and fit their width, as in `pages/test_screens.py`."""

import pytest
from playwright.sync_api import expect

from tests.fronts.web.pages.test_screens import FOLDER, LOOKS, check, look  # noqa: F401
from tests.support import Sitting


@pytest.mark.parametrize("look", LOOKS if FOLDER else ["phone-dark"], indirect=True)
def test_letting_friends_in(look, check, person, tunnels, tmp_path):  # noqa: F811
    Sitting("balance", db=tmp_path / "diceless.db", name="Others")
    t = Sitting("balance", db=tmp_path / "diceless.db", name="The Ferry")
    (tunnels.folder / "tailscale").unlink()
    tunnels.plan("127.0.0.1")  # The host's page asks this address whether it answers.
    with tunnels.server("--backups", tmp_path / "copies") as server:
        gm, ann = person(**look).open(server.host_link), person(**look)
        gm.click("All tables")
        gm.click("Sit as GM at The Ferry")
        gm.seated().click("Invite players")
        expect(gm.control("Anywhere, for good")).to_be_visible()
        check(gm, "friends")
        gm.page.get_by_text("They are at this computer").click()
        expect(gm.page.get_by_label("The link")).to_be_in_viewport(ratio=0.9)
        gm.click("Anywhere, for good")
        expect(gm.page.get_by_role("alert")).to_contain_text("needs the program tailscale")
        check(gm, "install")
        gm.click("Anywhere, tonight")
        expect(gm.page.get_by_alt_text("QR code")).to_be_visible()
        check(gm, "invitation")
        link = gm.link().replace("127.0.0.1", "localhost")  # Cookies are kept by name, whatever the port.

        t.play("ann> create Mira: A pilot")
        check(ann.open(link), "invited")
        ann.click("I already have a seat")
        check(ann, "return")
        ann.write("Your name", "Annie")
        ann.click("Ask the Referee")
        expect(gm.page.locator("#dialog")).to_contain_text(ann.page.locator("#words").inner_text())
        check(ann, "waiting")
        check(gm, "request-beside")
        gm.page.keyboard.press("Escape")
        check(gm, "request")
        gm.click("Turn away")
        expect(ann.page.get_by_role("heading")).to_have_text("The Referee said no")

        tunnels.say("exit")
        expect(gm.control("Start again")).to_be_visible()
        check(gm, "dropped")
        gm.open(f"{server.url}/hosting").click("Start again")
        expect(gm.page.locator("#checks")).to_contain_text("answered just now")
        check(gm, "hosting")
        gm.click("Stop sharing")
        expect(gm.page.locator("#checks")).to_contain_text("Only from this computer")
