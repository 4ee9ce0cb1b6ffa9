"""Going back over the story: recap, search, edit and erase."""

from collections.abc import Callable, Sequence
from typing import Annotated

from diceless.kit.commands import Subject, Text
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Later, Reply
from diceless.kit.display import Panel, Row
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, Audience, Revision, Tell
from diceless.kit.names import clipped
from diceless.kit.people import PUBLIC
from diceless.service.desk import Desk, DeskCommand
from diceless.service.reading import PAGE, label_of
from diceless.service.results import Entry
from diceless.store.feeds import FeedRow

_FOUND = 20
Label = Annotated[str, Subject(help="Its number, such as 12 or p3; by default your newest post", shown="ENTRY")]


def _listing(title: str, entries: Sequence[Entry], most: int | None = None) -> Reply:
    rows = tuple(Row(each.label, clipped(each.text, most) if most else each.text, dim=each.struck) for each in entries)
    data = {"entries": [{"seq": each.seq, "label": each.label, "text": each.text} for each in entries]}
    return Reply(data=data, panels=(Panel(title, rows or (Row("", "Nothing."),)),))


class Recap(DeskCommand, frozen=True, kw_only=True, tag="recap"):
    """Read the newest entries of your feed again, with their numbers."""

    role = "anyone"
    reads = True
    examples = ("recap", "recap 30")
    count: Annotated[int, Subject(help="How many; 10 by default", shown="N")] = 10

    def decide(self, state: Desk, at: Context) -> Decision:
        if not 1 <= self.count <= PAGE:
            raise Refused(f"A recap holds 1 to {PAGE} entries. For the whole story, export it.")
        yield _listing("The story so far", state.feed.before(state.feed.last + 1, self.count))


class Search(DeskCommand, frozen=True, kw_only=True, tag="search"):
    """Find the newest entries that hold all of some words, among everything that you may see."""

    role = "anyone"
    reads = True
    examples = ("search: ferry rope",)
    words: Annotated[str, Text(help="The words to find", long=False)]

    def decide(self, state: Desk, at: Context) -> Decision:
        def work(_: Callable[[], bool]) -> Reply:
            return _listing(f"Entries with “{clipped(self.words)}”", state.feed.search(self.words, _FOUND), 200)

        yield Later(work)


class Edit(DeskCommand, frozen=True, kw_only=True, tag="edit"):
    """Replace the text of a post of yours. Everyone who saw it sees that it was edited."""

    role = "anyone"
    secret = True
    examples = ("edit: I knock three times.", "edit 12: I knock three times.")
    entry: Label = ""
    text: Annotated[str, Text(help="The new text")]

    def decide(self, state: Desk, at: Context) -> Decision:
        row = _post(state, self.entry)
        if row.author != at.me.id:
            raise Refused("Only its author can edit a post. The GM can “erase” one.")
        yield _revision(state, row, self.text)
        yield _announce(state, row, f"{at.me.name} edits")


class Erase(DeskCommand, frozen=True, kw_only=True, tag="erase"):
    """Erase a post for good, from the database, search and exports.

    Your own, or as the GM any that you can see.
    """

    role = "anyone"
    examples = ("erase 12", "erase p3")
    entry: Annotated[str, Subject(help="Its number, such as 12 or p3", shown="ENTRY")]

    def decide(self, state: Desk, at: Context) -> Decision:
        row = _post(state, self.entry)
        if row.author != at.me.id and not at.is_gm:
            raise Refused("Only its author or the GM can erase a post.")
        yield _revision(state, row, None)
        yield _announce(state, row, f"{at.me.name} erases")


def _post(desk: Desk, label: str) -> FeedRow:
    row = desk.feed.row(label) if label else desk.feed.newest_post()
    if not row.byline:
        raise Refused(f"Entry {label_of(row)} is the table's own, not a post. To take an action back, use “undo”.")
    if not row.body:
        raise Refused(f"Entry {label_of(row)} has been erased.")
    return row


def _revision(desk: Desk, row: FeedRow, text: str | None) -> Revision:
    return Revision(row.origin, row.part, text, row.body in desk.table.game.unposted(desk.table.play.state))


def _announce(desk: Desk, row: FeedRow, doing: str) -> Tell:
    """Tell those who saw a post that it has changed, without a copy of its text that would outlive it."""
    if row.reader == PUBLIC:
        return Tell(EVERYONE, f"{doing} entry {row.number}.", "revision", quote=row.number)
    return Tell(Audience(desk.feed.readers(row)), f"{doing} a private post. “recap” shows it as it is now.", "revision")
