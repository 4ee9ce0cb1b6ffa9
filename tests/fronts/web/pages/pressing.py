"""People at one table who press whatever their pages offer, and note what goes wrong.

A refusal is a fault unless the table changed after the button was found. A form may also be refused for what was put
in it, so it is filled in afresh in several ways, from as it comes to at random; it is a fault only if none is accepted.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from playwright.sync_api import Error

from diceless.kit.commands import fields_of
from tests.wording import SYNTAX

SCRIPT = Path(__file__).with_suffix(".js")
PLACES = {"move": 20, "card": 10, "reply": 3, "board": 3, "side": 5, "story": 2, "page": 5, "dialog": 1, "commands": 1}
PLACES |= {"stage": 3, "scene-tools": 2, "threads": 3}
"""How often each part of the page is pressed in, compared with the others."""
FILLINGS = [(0, 0), (0, 1), (0.5, 0), (0, 0.5), (0.2, 0.5), (0.2, 1), (1, 0), (0.5, 1)] * 3
"""Ways to fill in a form that was refused: the chance of changing a choice, and that of filling in a blank."""
UNSENT = "Not ready to be read"
SEND = "#form .finish button:last-of-type"


def kind_of(button):
    """Give its command, or its label without the unread count, which depends on timing and must not steer a run."""
    return button["offer"]["verb"] if button["offer"] else re.split(r"[,(]", button["label"])[0]


@dataclass
class Findings:
    """What a run has pressed, and each distinct fault with the steps that first led to it."""

    collects: bool
    pressed: Counter = field(default_factory=Counter)
    accepted: Counter = field(default_factory=Counter)
    faults: dict = field(default_factory=dict)

    def add(self, fault, steps):
        kind = re.sub(r"“.*?”|\d+|(?<!^)\b[A-Z]\w+( [A-Z]\w+)*", "_", fault)[:90]
        self.faults.setdefault(kind, "\n    ".join([fault, steps[0], *steps[1:][-12:]]))
        assert self.collects, self.faults[kind]


class Group:
    def __init__(self, t, people, random, findings, title):
        self.t, self.people, self.random, self.findings, self.steps = t, people, random, findings, [title]
        self.replied = {}  # Where the log stood when each seat got its reply, which is not redrawn.
        self.seats = {name: t.seat(name) for name in people}

    def step(self, busy=None):
        """Let one seat do one thing. Those who are awaited go more often, so that play moves on."""
        free = [name for name in self.present() if name != busy]
        awaited = [name for name in free if self.view(name).awaited]
        name = self.random.choice(awaited if awaited and self.random.random() < 0.5 else free)
        turn = Turn(self, name, alone=busy is None)
        try:
            (turn.post if self.random.random() < 0.08 else turn.press)()
        except Error as error:
            if name in self.present():  # Otherwise the seat has left the table, and its page has closed.
                turn.fault(f"The page broke off: {error.message}")
        while turn.person.errors:
            turn.fault(f"Console: {turn.person.errors.pop()}")

    def view(self, name):
        return self.t.service.view(self.t.name, self.seats[name])

    def present(self):
        seats = self.t.table.setup.seats
        return [name for name, seat in self.seats.items() if not seats[seat].removed]


class Turn:
    """One seat's press, with the form that it opens."""

    def __init__(self, group, name, alone):
        self.group, self.name, self.alone, self.random = group, name, alone, group.random
        self.person, self.findings = group.people[name], group.findings
        self.moment = group.t.table.seq
        self.catch_up()

    def in_page(self, action, argument=None):
        return self.person.page.evaluate(f"argument => pressing.{action}(argument)", argument)

    def note(self, step):
        self.group.steps.append(f"{self.name} {step}")

    def fault(self, what):
        self.findings.add(what, self.group.steps)

    def catch_up(self):
        if not self.in_page("quiet", self.group.view(self.name).feed.last):
            self.fault("The page does not catch up with the table")

    def click(self, target, label, opens_form=False):
        """Press with the mouse, and give what came of it; None if there is no such thing on show."""
        point = self.in_page("reach", target)
        if point and "covered" in point:
            self.fault(f"“{label}” is covered by {point['covered']}")
        if not point or "covered" in point:
            return None
        self.person.page.mouse.click(**point)
        outcome = self.in_page("outcome", opens_form)
        for error in outcome["errors"]:
            self.fault(f"{error} (pressing {label.lower()[:20]})")
        for answer in outcome["answers"]:
            if UNSENT in str(answer["sent"]):
                self.fault(f"“{label}” sends what was in the box")
            typed = not answer["sent"].get("verb")
            if not typed and SYNTAX.search(answer["said"]):
                self.fault(f"Command syntax: {answer['said']}")
        if any(answer["reply"] for answer in outcome["answers"]):
            self.group.replied[self.name] = self.group.t.table.seq
        return outcome

    def choose(self):
        """Pick a part of the page, then one of its commands, the seldom pressed ones first, then a button for it."""
        places = {}
        for button in self.in_page("offered"):
            places.setdefault(button["place"], {}).setdefault(kind_of(button), []).append(button)
        if not places:
            return None
        [verbs] = self.random.choices([*places.values()], [PLACES[place] for place in places])
        [buttons] = self.random.choices([*verbs.values()], [(1 + self.findings.pressed[v]) ** -0.5 for v in verbs])
        return self.random.choice(buttons)

    def press(self, dialogs=3):
        """Dialogs may lead to each other, so it goes only so many deep."""
        self.in_page("leaveInBox", UNSENT if len(self.group.steps) % 2 else "")
        button = self.choose()
        if button:
            self.note(f"presses “{button['label']}” in the {button['place']}: {button['offer'] or ''}"[:220])
        outcome = button and self.click(button["index"], button["label"], button["opensForm"])
        if outcome:
            self.findings.pressed[kind_of(button)] += 1
            if button["offer"] and not outcome["errors"]:
                self.judge(button, self.work_through(button) if outcome["form"] else self.answer(button, outcome))
            elif outcome["dialog"] and dialogs:
                self.press(dialogs - 1)
        if self.name in self.group.present():
            self.person.page.evaluate("document.querySelector('dialog').close(), menu.hidePopover()")
            self.discard()

    def answer(self, button, outcome):
        """Give the reasons for a refusal: none if it was accepted."""
        own = [each for each in outcome["answers"] if each["sent"].get("verb") == button["offer"]["verb"]]
        for answer in own[-1:]:
            self.findings.accepted[button["offer"]["verb"]] += answer["ok"]
            self.note(f"sends {answer['sent'].get('values')}: {'accepted' if answer['ok'] else answer['said']}"[:320])
            return [] if answer["ok"] else [answer["said"]]
        return [outcome["hindrance"] or "Nothing was sent."]

    def judge(self, button, refusals):
        # The list of all commands is a reference: it does not say that each can be given now.
        offered_at = self.group.replied.get(self.name) if button["place"] == "reply" else self.moment
        if refusals and button["place"] != "commands" and self.group.t.table.seq == offered_at:
            why = Counter(refusals).most_common(1)[0][0]
            self.fault(f"Refused {button['offer']['verb']} from the {button['place']} (“{button['label']}”): {why}")

    def work_through(self, button):
        """Fill in and send the open form until it is accepted, and give the refusals if it never is."""
        refusals, command = [], self.group.view(self.name).grammar.command(button["offer"]["verb"])
        fillings = [self.random.choice(FILLINGS), *FILLINGS[: 2 if button["place"] == "commands" else None]]
        examples = self.examples(command)
        for daring, wordy in fillings if self.in_page("held", "#form") else fillings[:1]:
            if refusals:
                self.discard()
                if self.group.t.table.seq != self.moment or not self.reopen(button):
                    break
            seed = self.random.randrange(10**6, 10**9)
            self.in_page("fill", {"seed": seed, "daring": daring, "wordy": wordy, "examples": examples})
            if not refusals and not self.interrupt("#form", button):
                return []
            typed = self.in_page("held", "#form")
            if not (outcome := self.click(SEND, "Send")):
                refusals.append("The form cannot be sent.")
            elif refused := self.answer(button, outcome):
                self.compare("#form", typed, button, "a refusal")
                refusals += refused
            else:
                return []
        return refusals

    def examples(self, command):
        grammar, found = self.group.view(self.name).grammar, {}
        for example in map(grammar.parse, command.examples):
            for each in fields_of(command):
                if value := getattr(example, each.name):
                    found.setdefault(each.name, []).append(", ".join(value) if isinstance(value, tuple) else str(value))
        return found

    def reopen(self, button):
        if button["place"] in ("commands", "dialog"):
            self.person.page.evaluate("document.querySelector('dialog').showModal()")
        same = [each for each in self.in_page("offered") if each | {"index": 0} == button | {"index": 0}]
        outcome = same and self.click(same[0]["index"], button["label"], opens_form=True)
        return outcome and outcome["form"]

    def discard(self):
        """Close any form, and forget its draft."""
        if self.click("#form .dismiss", "Close the form"):
            self.person.page.evaluate("localStorage.clear(), sessionStorage.clear()")

    def interrupt(self, within, button):
        """Sometimes do what must not cost anything that was typed. Say whether the fields are still there."""
        ways = {"nothing": 14, "closing it": 3 * (within == "#form"), "a reload": 1, "another's move": 2 * self.alone}
        [way] = self.random.choices([*ways], [*ways.values()])
        if way == "nothing":
            return True
        typed = self.in_page("held", within)
        self.note(f"has filled it in; then {way}")
        if way == "closing it":
            self.click("#form .dismiss", "Close the form")
            if not self.reopen(button):
                return False
        elif way == "a reload":
            self.person.page.reload()
            self.person.seated()
            self.in_page("outcome", within == "#form")
        else:
            self.group.step(busy=self.name)
            if self.name not in self.group.present():
                return False
        self.catch_up()
        return self.compare(within, typed, button, way)

    def compare(self, within, typed, button, cause):
        now = self.in_page("held", within)
        if lost := {name: (was, now.get(name)) for name, was in typed.items() if was and now.get(name) != was}:
            self.fault(f"Lost from {button['offer']['verb']} after {cause}: {lost}")
        return not lost

    def post(self):
        """Write in the composer, with any of the choices beside it."""
        if not self.in_page("reach", "#composer textarea"):
            return
        self.person.box.focus()
        kind = self.select("Kind of post", but="command")
        button = {"label": "Send", "place": "composer", "offer": {"verb": kind}}
        self.select("Speak as")
        if (passer_by := self.person.page.locator('#composer [name="voicing"]')).is_visible():
            passer_by.fill("A pedlar")
        self.select("Whisper to", but="")
        self.person.box.fill(f"Post *{len(self.group.steps)}*")
        self.note(f"writes in the composer: {self.in_page('held', '#composer')}")
        self.findings.pressed[kind] += 1
        self.interrupt("#composer .joined", button)
        if outcome := self.click('#composer [aria-label="Send"]', "Send"):
            self.judge(button, self.answer(button, outcome))
        if self.name in self.group.present():
            self.in_page("reach", "#composer textarea")
            self.person.box.fill("")

    def select(self, label, but=None):
        select = self.person.page.locator(f'#composer select[aria-label="{label}"]')
        values = select.evaluate("it => it.checkVisibility() ? [...it.options].map(each => each.value) : []")
        values = [each for each in values if each != but]
        return select.select_option(self.random.choice(values))[0] if values else None
