"""People with browsers of their own, who find things by what they see."""

import os
import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from diceless import games

# A real subscription would call the push service of Chromium's maker. See `Device.stand_in_for` for a stand-in.
_NEVER_SUBSCRIBE = """if (window.PushManager) PushManager.prototype.subscribe = async (options) => {
    if (!window.subscribeStandIn) throw new Error("Tests never subscribe for real");
    return subscribeStandIn(options);
}"""
_HAS_PLAYED = f"""if (location.protocol.startsWith("http"))
    for (const game of {list(games.NAMES)}) localStorage.setItem(`how to play ${{game}}`, "shown")"""
_SOCKET_TAKES_NO_COMMANDS = """() => {
    const send = WebSocket.prototype.send;
    const none = new TextEncoder().encode('{"answered":null}');
    WebSocket.prototype.send = function (text) {
        if (text.startsWith("!")) setTimeout(() => this.onmessage({ data: none }));
        else send.call(this, text);
    };
}"""
# Holds back about half of a socket's messages, in order, to show up a test that does not wait for the page.
_LAG = """(milliseconds) => {
    const { get, set } = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
    const pause = () => new Promise((resolve) => setTimeout(resolve, milliseconds));
    Object.defineProperty(WebSocket.prototype, "onmessage", { get, set(handler) {
        let turn = Promise.resolve();
        set.call(this, handler && ((event) => {
            const due = Math.random() < 0.5 && pause();
            turn = turn.then(() => due).then(() => this.onmessage && handler(event));
        }));
    } });
}"""
_SECOND_SENDERS = """[...document.forms].flatMap((form) => [...form.elements]
    .filter((each) => each.type === "submit" && !each.matches("[name], [formaction], [formmethod]"))
    .slice(0, -1).map((each) => each.outerHTML))"""
DESK = {"viewport": {"width": 1360, "height": 850}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}

expect.set_options(timeout=15_000)


def split_words(elements):
    """Give the words that run over a line's end, in the first text of each of a locator's elements."""
    return elements.evaluate_all(r"""all => all.flatMap(({firstChild: text}) =>
        [...text?.data.matchAll(/\w+/g) ?? []].filter((word) => {
            const range = new Range();
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            return range.getClientRects().length > 1;
        }).map(String))""")


class Person:
    """It counts its clicks, and keeps every error in its console and every message on its socket."""

    def __init__(self, browser, newcomer=False, **options):
        self.context = browser.new_context(**{**DESK, "timezone_id": "UTC", "locale": "en-GB", **options})
        self.context.set_default_timeout(15_000)
        self.context.add_init_script(_NEVER_SUBSCRIBE)
        if lag := os.environ.get("DICELESS_LAG"):
            self.context.add_init_script(f"({_LAG})({int(lag)})")
        if not newcomer:
            self.context.add_init_script(_HAS_PLAYED)
        self.page = self.context.new_page()
        self.clicks, self.errors, self.heard = 0, [], []
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        self.page.on("console", self._logged)
        self.page.on("websocket", lambda socket: socket.on("framereceived", lambda it: self.heard.append(it.decode())))
        self.story, self.card, self.form, self.board, self.side, self.reply = (
            self.page.locator(f"#{name}") for name in ("story", "card", "form", "board", "side", "reply")
        )
        self.prose = self.form.locator("textarea:visible")
        self.box = self.page.get_by_label("Your post")
        self.readers = self.page.locator("#composer .readers")

    def _logged(self, message):
        if message.type == "error" and not re.search("Failed to load resource|WebSocket connection", message.text):
            self.errors.append(message.text)

    def open(self, url):
        self.page.goto(url)
        return self

    def seated(self):
        """Wait until the table page is live."""
        self.page.wait_for_selector("#middle[data-live]", state="attached")
        return self

    def route_commands(self, handler, **options):
        """Make the page fall back on requests for its commands, and intercept those."""
        self.page.evaluate(_SOCKET_TAKES_NO_COMMANDS)
        self.page.route("**/do?*", handler, **options)

    def control(self, name, within=None):
        """Find the first button, link or choice whose name starts so."""
        place, start = within or self.page, re.compile("^" + re.escape(name).replace("/", r"\/"))
        found = place.get_by_role("button", name=start)
        for role in ("link", "radio", "checkbox", "switch"):
            found = found.or_(place.get_by_role(role, name=start))
        return found.or_(place.locator("summary").filter(has_text=start)).first

    def click(self, name, within=None):
        self.clicks += 1
        self.control(name, within).click()

    def act(self, verb):
        """Open a form from the list of all actions."""
        self.click("Actions", self.page.locator("#composer"))
        self.click(f"{verb} ", self.page.locator("#dialog"))

    def entry(self, text):
        return self.story.locator("li").filter(has=self.page.locator(".said", has_text=text)).first

    def act_on(self, text, action):
        """Press one of a post's own buttons."""
        entry = self.entry(text)
        entry.hover()
        if not self.control(action, entry).is_visible():
            entry.locator("summary").click()
        self.click(action, entry)

    def under_sheet(self, name, action):
        sheet = self.side.locator(f'.sheet[data-key="{name}"]')
        if sheet.get_attribute("open") is None:
            sheet.locator("summary").click()
        self.click(action, sheet)

    def write(self, label, text):
        """Type in a field. Reaching one that lacks the focus counts as a click."""
        field = self.page.get_by_label(re.compile("^" + re.escape(label))).locator("visible=true").first
        self.clicks += not field.evaluate("field => field === document.activeElement")
        field.fill(text)

    def send(self):
        """Send the open form, which must be accepted."""
        self.clicks += 1
        self.form.locator(".finish button").click()
        expect(self.form).to_be_empty()

    def post(self, text, kind="Story"):
        self.box.focus()
        self.page.get_by_label("Kind of post").select_option(label=kind)
        self.box.fill(text)
        self.control("Send", self.page.locator("#composer")).click()
        expect(self.box).to_have_value("")

    def reads(self, text):
        expect(self.story).to_contain_text(text)

    def link(self):
        return self.page.get_by_label("The link", exact=True).input_value()

    def faults(self):
        """Give what axe finds wrong, any button that sends a form by mistake, and whether the page is too wide."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(Axe().axe_script + ";0")
        found = self.page.evaluate("axe.run({resultTypes: ['violations']}).then(all => all.violations)")
        faults = [f"{each['id']}: {[node['html'][:120] for node in each['nodes']][:3]}" for each in found]
        faults += [f"it sends its form too: {each[:120]}" for each in self.page.evaluate(_SECOND_SENDERS)]
        width = self.page.viewport_size["width"]
        return faults + ["too wide"] * (self.page.evaluate("document.documentElement.scrollWidth") > width)
