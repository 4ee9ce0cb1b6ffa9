"""Installing the site and turning notices on, with a real server and browser, and the stand-in for a push service."""

import json
import os
import struct

import pytest
from playwright.sync_api import expect

from diceless.fronts.web.pages.visitors import table_url
from diceless.service.accounts.access import Access
from diceless.service.accounts.mail import Mail
from tests.fronts.web.pages.browsing import DESK, PHONE
from tests.fronts.web.pages.table.test_table import HIDE
from tests.push_service import PushService
from tests.servers import Server, eventually

IPHONE_TAB = "delete window.PushManager; Object.defineProperty(navigator, 'standalone', { value: false })"
SHOWN = "navigator.serviceWorker.ready.then((w) => w.getNotifications()).then((all) => all.map((n) => n.body))"
WATCH = """() => void (self.shown = new Promise((done, fail) => {
    const real = ServiceWorkerRegistration.prototype.showNotification;
    registration.showNotification = (...given) => real.apply(registration, given).then(done, fail);
    setTimeout(fail, 15000, new Error("Nothing was shown"));
}))"""
TAP = """async () => {
    const [notification] = await registration.getNotifications();
    const event = new NotificationEvent("notificationclick", { notification });
    event.waitUntil = () => {};  // Only the browser's own events may ask for time.
    dispatchEvent(event);
}"""


@pytest.fixture(scope="module")
def push_service():
    with PushService() as running:
        yield running


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("phones") / "diceless.db"


@pytest.fixture(scope="module")
def server(file, push_service):
    with Server(file, "--rate", "0", env=push_service.environment) as running:
        yield running


@pytest.fixture
def browser(chromium):
    with chromium.whole() as launched:
        yield launched


@pytest.fixture
def t(table):
    return table("balance", "ann> create Mira: A pilot\nann> zone UTC\ngm> scene The Ferry: Mist lies on the river.")


def check(someone, name):
    """The screen passes axe on a phone and a desk, light and dark. DICELESS_SHOTS keeps a picture of each."""
    page, folder = someone.page, os.environ.get("DICELESS_SHOTS")
    looks = [("desk", DESK, "light"), ("phone", PHONE, "dark")]
    for size, look, scheme in [("desk", DESK, "dark"), ("phone", PHONE, "light")] * bool(folder) + looks:
        page.set_viewport_size(look["viewport"])
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        assert someone.faults() == []
        if folder:
            page.screenshot(path=f"{folder}/{size}-{scheme}-{name}.png", full_page=True)


def deliver(someone, origin, message):
    """Hand the service worker a message, as the browser would after decrypting it."""
    tools, found = someone.context.new_cdp_session(someone.page), []
    tools.on("ServiceWorker.workerRegistrationUpdated", lambda event: found.extend(event["registrations"]))
    tools.send("ServiceWorker.enable")
    eventually(lambda: someone.page.wait_for_timeout(10) or found)
    given = {"origin": origin, "registrationId": found[0]["registrationId"], "data": json.dumps(message)}
    worker = someone.context.service_workers[0]
    worker.evaluate(WATCH)
    tools.send("ServiceWorker.deliverPushMessage", given)
    worker.evaluate("shown")  # Chromium may forget a notification if it lists them while that one is appearing.
    assert someone.page.evaluate(SHOWN) == [message["body"]]


def test_a_player_turns_notices_on_leaves_and_comes_back_by_a_tap(t, server, sit, push_service):
    ann = sit(t, "ann", **PHONE)
    phone, offer = push_service.device().stand_in_for(ann), ann.page.locator("#push-offer")
    ann.open(ann.page.url).seated()
    expect(offer).to_be_hidden()
    ann.post("I cast off.")
    expect(offer).to_be_in_viewport(ratio=0.9)
    assert offer.bounding_box()["height"] < 60
    check(ann, "push-offer")
    assert offer.evaluate("e => e.parentNode.getBoundingClientRect().bottom - e.getBoundingClientRect().bottom") >= 24
    ann.click("Turn on notices", offer)
    expect(offer).to_contain_text("Notices are on")
    ann.click("Close", offer)

    t.play("gm> whisper ann: Read at once.")
    ann.reads("Read at once.")
    ann.click("Menu")
    ann.click("Notices", ann.page.locator("#menu"))
    ann.click("Every story post")
    expect(ann.control("Every story post")).to_have_attribute("aria-pressed", "true")
    expect(ann.control("Send a test")).to_be_visible()
    check(ann, "notices-on")
    t.play("gm> ask ann: What do you do?\ngm> whisper ann: The rope is *frayed*.")
    [message] = eventually(lambda: phone.received)
    assert message["body"] == "It is your move, and there is a message for you."

    deliver(ann, server.url, message | {"body": "An earlier one."})
    deliver(ann, server.url, message)
    ann.context.service_workers[0].evaluate(TAP)
    expect(ann.story.locator(".linked")).to_contain_text("The rope is frayed.")
    assert len(ann.context.pages) == 1 and ann.page.evaluate(SHOWN) == []
    deliver(ann, server.url, message)
    ann.open(server.url + "/app").seated()
    eventually(lambda: ann.page.evaluate(SHOWN) == [])
    assert len(phone.received) == 1

    ann.open(server.url + "/notices").click("Send a test")
    expect(ann.page.locator("#push-settings")).to_contain_text("A test is on its way.")
    assert phone.received[1]["body"] == "Notices work on this device."
    phone.refusals = [503]
    ann.click("Show the table's name")
    expect(ann.control("Show the table's name")).not_to_be_checked()
    ann.click("Send a test")
    expect(ann.page.locator("#push-settings")).to_contain_text("HTTP 503")
    ann.page.reload()
    expect(ann.control("Show the table's name")).not_to_be_checked()
    ann.click("Turn off")
    expect(ann.control("Turn on notices")).to_be_focused()
    assert ann.context.request.post(f"{server.url}/push/test").status == 422

    tools = ann.context.new_cdp_session(ann.page)
    faults = {each["errorId"] for each in tools.send("Page.getInstallabilityErrors")["installabilityErrors"]}
    assert faults <= {"in-incognito"}
    assert ann.page.evaluate("caches.keys()") == []
    ann.context.set_offline(True)
    ann.open(server.url + table_url(t.name))
    expect(ann.page.locator("h1")).to_have_text("The table is out of reach")
    check(ann, "offline")


def test_a_page_that_is_hidden_or_left_alone_does_not_swallow_a_notice(t, sit, push_service):
    ann = sit(t, "ann")
    phone = push_service.device().stand_in_for(ann)
    ann.page.clock.install()
    ann.open(ann.page.url).seated().page.clock.fast_forward("01:00")
    ann.click("Turn on notices")  # By now the offer has come by itself.
    ann.click("Close", ann.page.locator("#push-offer"))
    ann.page.clock.fast_forward("04:00")
    t.play("gm> whisper ann: Anyone there?")
    ann.reads("Anyone there?")
    eventually(lambda: phone.received)
    ann.box.click()
    ann.page.evaluate(HIDE + "; document.dispatchEvent(new Event('visibilitychange'))")
    t.play("gm> ask ann: Well?")
    eventually(lambda: phone.received[1:])
    assert [each["body"] for each in phone.received] == ["There is a message for you.", "It is your move."]


def test_an_iphone_is_told_to_install_and_an_app_without_the_cookie_takes_a_pasted_link(t, server, sit, person):
    ann = sit(t, "ann", **PHONE)
    ann.context.add_init_script(IPHONE_TAB)
    ann.open(ann.page.url).seated().post("I cast off.")
    ann.click("Show me how")
    expect(ann.page.get_by_text("Add to Home Screen")).to_be_visible()
    check(ann, "notices-iphone")
    ann.click("Back to the table")
    ann.seated().post("Once more.")
    ann.click("No thanks")
    ann.open(ann.page.url).seated().post("And again.")
    expect(ann.page.locator("#push-offer")).to_be_hidden()

    ann.click("Menu")
    ann.click("Devices")
    ann.click("Add a device")
    app = person(**PHONE).open(server.url + "/app")
    check(app, "app-start")
    app.write("The link", ann.link())
    app.click("Go on")
    app.click("Sign in on this device")
    expect(app.page.locator("h1")).to_have_text("Your tables")
    app.open(server.url + "/app").seated().reads("And again.")


def test_the_manifest_is_the_same_for_all_and_its_icons_are_as_it_says(t, visitor):
    ann, stranger = visitor(t, "ann"), visitor()
    manifest = stranger.get("/manifest.webmanifest").json()
    assert ann.get("/manifest.webmanifest").json() == manifest
    for icon in manifest["icons"]:
        assert "{}x{}".format(*struct.unpack(">II", stranger.get(icon["src"]).content[16:24])) == icon["sizes"]
    code = Access(t.service).code(t.name, t.seat("ann"))
    assert "Take my seat" in stranger.post("/app", data={"link": f" {code.upper()} "}).text
    assert stranger.post("/app", data={"link": "https://example.org/"}).status_code == 422


def test_bad_subscriptions_are_refused_with_the_cause(t, visitor, host, push_service):
    ann, phone = visitor(t, "ann"), push_service.device()
    good = {"endpoint": phone.endpoint, **phone.keys}

    def refusal(client, **changes):
        answer = client.post("/push", data=good | changes, headers={"accept": "application/json"})
        assert answer.status_code in (403, 422)
        return answer.text

    assert "not signed in" in refusal(visitor())
    assert "Join a table first" in refusal(host)
    assert "not one that this server calls" in refusal(ann, endpoint="nowhere")
    for keys in ({"auth": ""}, {"auth": "é" * 22}, {"p256dh": "B" + "A" * 86}, {"p256dh": "\0"}):
        assert "keys that are not valid" in refusal(ann, **keys)
    phone.subscribe(ann).subscribe(ann)
    assert ann.post("/push/test").status_code == 204 and len(phone.received) == 1


def test_someone_who_gets_mail_is_not_asked_whether_to_be_told(t, visitor):
    ann, mail = visitor(t, "ann"), Mail(t.service)
    [member] = Access(t.service).members(t.name, seat=t.seat("ann"))
    mail.ask(member.account, "ann@example.org")
    assert "data-asks" in ann.get(table_url(t.name)).text
    mail.confirm(mail.claim(mail.mailbox(member.account)).confirmation)
    assert "data-asks" not in ann.get(table_url(t.name)).text
