"""How quick the table page feels on a slow phone: `python -m benchmarks.browser`. It needs `chromium` on the PATH."""

import argparse
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.rounds import lines, prepare
from diceless.service.accounts.access import Access
from diceless.service.results import Request
from tests.chromium import FLAGS
from tests.fronts.web.pages.browsing import PHONE, Person
from tests.servers import Server

SLOWDOWN = 4
ENTRIES = 2000  # The most that a page holds.
PLAYER = 1  # The place in `SEATS` of the seat whose page is timed.
SEND = '#composer [aria-label="Send"]'
SENTENCE = "The fog came in over the quay, and nobody spoke."

# For each game: how many steps of its round lead to the player's choice, and the button that opens its form.
PRESSES = {
    "balance": (1, "Burn 2"),
    "karma": (0, "Open a conflict"),
    "dharma": (5, "Look to the Righteous"),
}

# Each time runs from the browser's own time of the event until the frame that shows its result has been painted.
STOPWATCH = """
const painted = () => new Promise((done) => requestAnimationFrame(() => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => done(performance.now());
  port2.postMessage(0);
}));
window.keys = [];
addEventListener("keydown", async ({ timeStamp }) => keys.push((await painted()) - timeStamp), true);
window.timeNextPress = (shows) => {
  window.press = new Promise((done, fail) => addEventListener("click", ({ timeStamp }) => {
    setTimeout(fail, 10000, new Error(`Nothing shows ${shows}`));
    const watcher = new MutationObserver(async () => {
      if (!shows.every((each) => document.querySelector(each))) return;
      watcher.disconnect();
      done((await painted()) - timeStamp);
    });
    watcher.observe(document.body, { childList: true, subtree: true });
  }, { capture: true, once: true }));
};
"""


class Phone:
    """A player's page, with the CPU slowed. Others at the table play through the database."""

    def __init__(self, browser, server, sitting):
        self.sitting, self.seats, self.times = sitting, list(sitting.table.setup.seats), defaultdict(list)
        self.person = Person(browser, **PHONE)
        self.page = self.person.page
        self.page.add_init_script(f"(() => {{{STOPWATCH}}})()")
        code = Access(sitting.service).code(sitting.name, self.seats[PLAYER])
        answer = self.person.context.request.post(f"{server.url}/seat", form={"code": code}, max_redirects=0)
        self.person.open(server.url + answer.headers["location"]).seated()
        self.person.click("Close the reply")  # The story is old, so the page opens with “Where things stand”.
        self.devtools = self.person.context.new_cdp_session(self.page)

    @contextmanager
    def slowed(self):
        self.devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
        yield
        self.devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})

    @property
    def last(self):
        return self.sitting.service.view(self.sitting.name, self.seats[PLAYER]).feed.last

    def play(self, script):
        for result in self.sitting.service.submit_all(Request(self.sitting.name, self.seats[s], c) for s, c in script):
            assert result.ok, result.reply
        self.page.wait_for_selector(f'#story [data-seq="{self.last}"]', state="attached", timeout=60_000)

    def press(self, what, button, *shows):
        button.scroll_into_view_if_needed()
        box = button.bounding_box()
        self.page.evaluate("timeNextPress", list(shows))
        time.sleep(0.35)  # Sooner, it would be a double tap.
        with self.slowed():
            self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            self.times[what].append(self.page.evaluate("press"))

    def press_for_entry(self, what, button):
        self.press(what, button, "#form:empty", f'#story [data-seq="{self.last + 1}"]')

    def type(self, what):
        self.person.box.focus()
        self.page.evaluate("keys.length = 0")
        with self.slowed():
            self.page.keyboard.type(SENTENCE, delay=60)
            self.times[what] += self.page.evaluate("keys")


def presses(phone, game, times):
    """Make the same move again and again through its form, with the GM undoing it each time."""
    person, (steps, button) = phone.person, PRESSES[game]
    phone.play(lines(game)[:steps])
    for number in range(times):
        phone.press("Opening a form", person.control(button, person.card), "#form form")
        person.form.locator("textarea:visible, input[name=goal]:visible").first.fill(f"the fog thickens {number}")
        phone.press_for_entry("Sending it", person.form.locator(".finish button:last-of-type"))
        phone.play([(0, "undo")])
        person.box.fill(SENTENCE)
        phone.press_for_entry("Sending a post", person.page.locator(SEND))
    person.click("Sheets")
    for sheet in person.side.locator("[data-fold]").all():
        name = sheet.get_attribute("data-fold")
        phone.press("Opening a sheet", sheet.locator("summary"), f'[data-fold="{name}"] > :not(summary)')


def typing(phone, times):
    """A page lets go of old entries while it follows the story, so scroll up, and let the entries come."""
    phone.type("A key, with 60 entries")
    phone.page.evaluate("document.querySelector('#scroll').scrollTop = 0")
    time.sleep(0.3)
    posts = [(seat, f"say: {SENTENCE} *Nobody* at all.") for seat in (0, 2, 3)]
    missing = ENTRIES - phone.person.story.locator("[data-seq]").count()
    phone.play(islice(cycle(posts), missing))
    assert phone.person.story.locator("[data-seq]").count() == ENTRIES
    phone.type(f"A key, with {ENTRIES:,} entries")
    for _ in range(times):
        button = phone.person.control("Open a conflict", phone.person.card)
        phone.press(f"Opening a form, with {ENTRIES:,} entries", button, "#form form")
        phone.person.click("Close the form", phone.person.form)
    phone.person.box.fill(SENTENCE)
    phone.press_for_entry(f"Sending a post, with {ENTRIES:,} entries", phone.person.page.locator(SEND))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="+", default=list(PRESSES))
    parser.add_argument("--times", type=int, default=7, help="of each press")
    options = parser.parse_args()
    print(f"| CPU slowed {SLOWDOWN} times | | Median | 9 in 10 within | Slowest |\n|---|---|--:|--:|--:|")
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(db := Path(folder, "a.db"), "--rate", "0") as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        for number, game in enumerate([*options.games, None]):
            sitting = prepare(db, f"table-{number}", game or "balance", commands=60)
            with closing(sitting.service):
                phone = Phone(browser, server, sitting)
                presses(phone, game, options.times) if game else typing(phone, options.times)
                phone.person.context.close()
            for what, times in phone.times.items():
                figures = statistics.median(times), sorted(times)[len(times) * 9 // 10], max(times)
                print(f"| {(game or 'balance').title()} | {what} |", *(f"{each:.0f} ms |" for each in figures))


if __name__ == "__main__":
    main()
