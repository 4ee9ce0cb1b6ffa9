"""Someone at a browser from drivers.py, who finds things by their words, and really clicks and types."""

import base64
import time
from pathlib import Path

from tests.fronts.web.pages.browsers.drivers import DriverError

ENTER, ESCAPE = "\ue007", "\ue00c"
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # WebDriver's key for an element's id.
_FIND = """const [selector, words] = arguments;
const named = (each) => (each.ariaLabel ?? (each.labels?.[0] ?? each).textContent).trim().startsWith(words);
const found = [...document.querySelectorAll(selector)].find((each) => each.checkVisibility() && named(each));
found?.scrollIntoView({block: "nearest"});
return found;"""
_KEEP_ERRORS = """sessionStorage.errors ??= "";
const keep = (event) => (sessionStorage.errors += `${event.message ?? event.reason ?? event.violatedDirective}\\n`);
for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"]) addEventListener(kind, keep);"""


class User:
    def __init__(self, send):
        self.send = send

    def run(self, script, *arguments):
        return self.send("ExecuteScript", script=script, args=arguments)

    def _until(self, attempt, what):
        """Give the first true value. An element may be redrawn, or a page left, between finding and using it."""
        end, why = time.monotonic() + 15, None
        while time.monotonic() < end:
            try:
                if found := attempt():
                    return found
            except DriverError as error:
                why = error
            time.sleep(0.03)
        raise AssertionError(f"It never happened: {what} ({why})\n{self.run('return document.body.innerText')}")

    def wait(self, condition, *arguments):
        return self._until(lambda: self.run(f"return {condition}", *arguments), (condition, *arguments))

    def _use(self, selector, words, command, **more):
        def attempt():
            if found := self.run(_FIND, selector, words):
                self.send(command, id=found[_ELEMENT], **more)
            return found

        self._until(attempt, (command, selector, words))

    def click(self, words, within="body"):
        self._use(f"{within} :is(button, a, summary, [type=radio], [type=checkbox])", words, "ElementClick")

    def type(self, label, text, within="body"):
        self._use(f"{within} :is(input, textarea)", label, "ElementSendKeys", text=text)

    def choose_file(self, path, within):
        chooser = self.wait("document.querySelector(arguments[0])", f"{within} [type=file]")
        self.send("ElementSendKeys", id=chooser[_ELEMENT], text=str(path))

    def sees(self, text, within="#story"):
        self.wait("document.querySelector(arguments[0])?.textContent.includes(arguments[1])", within, text)

    def send_form(self):
        self.click("", "#form .finish")
        self.wait("!document.querySelector('#form form')")

    def seated(self):
        """Wait until the table page is live, and keep its errors from then on."""
        self.wait("document.querySelector('#middle[data-live]')")
        self.run(_KEEP_ERRORS)

    def resize(self, width, height):
        self.send("SetWindowRect", width=width, height=height)
        self.wait("Math.abs(innerWidth - arguments[0]) < 20", width)

    def screenshot(self, path):
        time.sleep(0.3)
        Path(path).write_bytes(base64.b64decode(self.send("TakeScreenshot", full=False)))
