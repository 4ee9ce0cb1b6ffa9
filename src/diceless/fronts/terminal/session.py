"""One person at a table: which seat they are in, what they have been shown, and what a typed line does."""

import re
from collections import defaultdict
from contextlib import suppress

from msgspec.structs import replace
from rich.console import Console
from rich.rule import Rule

from diceless.fronts.terminal import hints, rendering
from diceless.fronts.terminal.hints import Choice
from diceless.fronts.terminal.rendering import text
from diceless.kit.display import Offer, Panel, Row
from diceless.kit.errors import DicelessError, NotFound, Refused, Unavailable
from diceless.kit.images import PREFIX, described
from diceless.kit.text.links import labelled
from diceless.kit.text.names import clipped, fold, listed, match
from diceless.service.accounts.access import Access
from diceless.service.read.views import View
from diceless.service.results import CommandFields, Entry, Request
from diceless.service.service import Service

PROMPT_COMMANDS = {
    "more": "List everything that is offered",
    "board": "Show the conflicts and whatever else is in view",
    "quit": "Leave; everything is saved already (or Ctrl-D)",
}
_HELP = Panel(
    "At this prompt",
    (
        Row("1, 2, …", "Pick a numbered choice"),
        Row("NAME>", "Switch to that seat, with a command after it if you like"),
        *(Row(word, does) for word, does in PROMPT_COMMANDS.items()),
        Row("Keys", "Tab completes, ↑ recalls, Alt-Enter starts a new line, Ctrl-C empties the line"),
    ),
)
SWITCH = re.compile(r"([^:：>\n]+)>(.*)", re.DOTALL)
_RECENT, _MOST_MISSED = 15, 50
_WIPE_SCROLLBACK = "\x1b[3J"


class _Held(Refused):
    """A line was not sent, since its audience changed while it was being typed."""


class Session:
    def __init__(self, service: Service, table: str, seat: str, console: Console) -> None:
        self._service, self.console = service, console
        self.view = service.view(table, service.seat(table, seat).id)
        self.choices: list[Choice] = []
        self.start = ("", "")
        """What the next line starts as, before and after the cursor."""
        self.left = False
        self.panel_lines = 0
        """The height of the panels that were just shown, which the hints should not push out of sight."""
        self._histories: dict[int, list[str]] = defaultdict(list)
        self._seen: dict[int, int] = {}
        self._offered: tuple[Offer, ...] = ()
        self._unknown_seat = ""
        """The unknown seat that the last line named. Naming it again creates it."""
        self._begun: dict[int, View] = {}
        """Each seat's view from when the line was begun. Its words are meant for the readers in that view."""

    @property
    def history(self) -> list[str]:
        return self._histories[self.view.me.id]

    def typing(self, line: str) -> None:
        """Take each change of the line being typed. At its first character, record every seat's view."""
        if not line:
            self._begun = {}
        elif not self._begun:
            view = self.view
            self._begun = {view.me.id: view}
            with suppress(DicelessError):  # The line may yet switch to another seat.
                for seat in view.seats:
                    self._begun.setdefault(seat.id, self._service.view(view.name, seat.id, fresh=False))

    def welcome(self) -> None:
        """Print the recent story, with a line above the first entry that this seat has not been shown."""
        view, feed = self.view, self.view.feed
        self.console.print(Rule(text(f"{view.name} · {view.game.title} · {view.me.name}", "bold"), style="blue"))
        seen = self._seen.get(view.me.id, feed.last)
        entries = feed.before(feed.last + 1, min(max(feed.last - seen, _RECENT), _MOST_MISSED))
        if len(entries) < feed.last:
            self._say(f"     … “recap {min(feed.last, len(entries) + 30)}” goes further back.")
        for entry in entries:
            if entry.seq == seen + 1:
                self.console.print(Rule(text("new", "dim"), style="dim"))
            self._tell(entry)
        if not self._seen:
            self._say("Type a command or a choice's number. “NAME>” switches seat; “help” says more.")
        self._seen[view.me.id] = feed.last
        self.choices = hints.choices(view, self._offered)

    def has_news(self) -> bool:
        """Act on deadlines that are due, and say whether the seat has anything new to be shown."""
        table, before = self.view.name, self.view
        self._service.listing(table)
        list(self._service.advance(table))
        now = self._service.view(table, before.me.id, fresh=False)
        return now.feed.last != self._seen[before.me.id] or now.me != before.me

    def catch_up(self) -> None:
        seat = self.view.me.id
        self.view = self._service.view(self.view.name, seat)
        for entry in self.view.feed.all_after(self._seen[seat]):
            self._tell(entry)
            self._seen[seat], self._offered = entry.seq, ()
        self.choices = hints.choices(self.view, self._offered)

    def enter(self, typed: str) -> None:
        """Carry out what was typed. A pasted script is played line by line; other lines are one command."""
        self.start, self.panel_lines = ("", ""), 0
        lines = [line for line in typed.split("\n") if line.strip() and not line.startswith("#")]
        try:
            for line in lines if len(lines) > 1 and all(map(SWITCH.match, lines)) else [typed]:
                self._line(line.strip())
                self._begun = {}  # A script's own lines may move its seats.
        except (Refused, Unavailable) as why:
            self._say(str(why), "red")
            if self._unknown_seat or isinstance(why, _Held):
                self.start = (typed[typed.index(line) :], "")

    def _line(self, line: str) -> None:
        unknown_seat, self._unknown_seat = self._unknown_seat, ""
        if switch := SWITCH.fullmatch(line):
            self._switch(switch[1].strip(), unknown_seat)
            line = switch[2].strip()
        word = fold(line) if len(line) < 10 else ""
        if word.isascii() and word.isdecimal():
            self._pick(int(word))
        elif word in ("quit", "exit"):
            self.left = True
        elif line:
            self._echo(line)
            if word == "more":
                listing = hints.listing(self.choices, self.console.width)
                self.console.print(listing if self.choices else text("Nothing is offered."))
            elif word == "board":
                self._show(*self.view.board or [Panel("Board", (Row("", "Nothing is in view."),))])
            else:
                self._submit(line)
                if word in ("help", "?"):
                    self._show(_HELP)

    def _switch(self, name: str, unknown_seat: str) -> None:
        table = self.view.name
        try:
            seat = self._service.seat(table, name, join=fold(name) == unknown_seat)
        except NotFound:
            self._unknown_seat = fold(name)
            raise Refused(f"{self._no_seat(name)} Or press Enter to seat {clipped(name)} as a new player.") from None
        if seat.id != self.view.me.id:
            self.view, self._offered = self._service.view(table, seat.id), ()
            self.console.clear()
            if self.console.is_terminal:
                self.console.file.write(_WIPE_SCROLLBACK)
            self.welcome()

    def _no_seat(self, name: str) -> str:
        names = [seat.name for seat in self.view.seats]
        try:
            names = [meant] if (meant := match(name, names, "seat")) else names
        except Refused as near:
            return str(near)
        return f"There is no seat “{clipped(name)}”. Did you mean {listed(names, 'or')}?"

    def _pick(self, number: int) -> None:
        if not 1 <= number <= len(self.choices):
            raise Refused(f"There is no choice {number}. “more” lists them all, and “help” the commands.")
        choice = self.choices[number - 1]
        if choice.start:
            self.start = choice.start
        elif choice.command:
            self._echo(choice.line)
            self._submit(choice.command, choice.prompt)
        else:
            self._line(choice.line)

    def _echo(self, line: str) -> None:
        self.history.append(line)
        self.console.print(text(f"{self.view.me.name}> ", "bold green") + text(clipped(line, 400), "green"))

    def _submit(self, command: str | CommandFields, prompt: str | None = None) -> None:
        view = self.view
        readers = self._begun.get(view.me.id, view).readers_of(command).key if isinstance(command, str) else None
        result = self._service.submit(Request(view.name, view.me.id, command, prompt=prompt, readers=readers))
        self._offered = ()
        self.catch_up()
        if result.held:
            raise _Held(f"Not sent: it would now be read by {result.held.text}. Enter sends it; Ctrl-C discards it.")
        if result.said:
            self._say(result.said, "" if result.ok else "red")
        self._show(*result.panels)
        if result.offers:
            self._offered = result.offers
            self.choices = hints.choices(self.view, self._offered)

    def _tell(self, entry: Entry) -> None:
        entry = entry.titled(self.view.game.gm_title)
        self.console.print(rendering.entry(replace(entry, body=self._with_links(labelled(entry.body)))))

    def _with_links(self, words: str) -> str:
        return described(words, Access(self._service).server_url() or "") if PREFIX in words else words

    def _show(self, *panels: Panel) -> None:
        for panel in panels:
            drawn = rendering.panel(panel.with_values(self._with_links), self.console.width)
            self.console.print(drawn)
            self.panel_lines += len(self.console.render_lines(drawn))

    def _say(self, words: str, style: str = "dim") -> None:
        self.console.print(text(words, style))
