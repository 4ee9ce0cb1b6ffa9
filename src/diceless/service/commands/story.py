"""Going back over the story: recap and search."""

from collections.abc import Callable, Sequence
from typing import Annotated

from diceless.kit.commands import Subject, Text
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply, SlowReply
from diceless.kit.display import Panel, Row
from diceless.kit.errors import Refused
from diceless.kit.text.links import as_plain_text, labelled
from diceless.kit.text.names import clipped
from diceless.service.commands.base import ServiceCommand, ServiceState
from diceless.service.notebook.commands.reading import page_rows
from diceless.service.read.feed import PAGE
from diceless.service.results import Entry
from diceless.store.read_ahead import reading_ahead

_FOUND = 20


def _listing(title: str, entries: Sequence[Entry], ctx: Context, most: int | None = None) -> Reply:
    rows = tuple(
        Row(each.label, clipped(as_plain_text(each.text), most) if most else labelled(each.text), dim=each.struck)
        for each in (entry.titled(ctx.gm_title) for entry in entries)
    )
    data = {"entries": [{"seq": each.seq, "label": each.label, "text": each.text} for each in entries]}
    return Reply(data=data, panels=(Panel(title, rows or (Row("", "Nothing."),)),))


class Recap(ServiceCommand, frozen=True, kw_only=True, tag="recap"):
    """Read the newest entries of the story again, with their numbers."""

    role = "anyone"
    reads = True
    examples = ("recap", "recap 30")
    count: Annotated[int, Subject(help="How many; 10 by default", shown="N")] = 10

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        if not 1 <= self.count <= PAGE:
            raise Refused(f"A recap holds 1 to {PAGE} entries. For the whole story, export it.")
        yield _listing("The story so far", state.feed.before(state.feed.last + 1, self.count), ctx)


class Search(ServiceCommand, frozen=True, kw_only=True, tag="search"):
    """Find the pages and the newest entries that hold all of some words, among all that you may see."""

    role = "anyone"
    reads = True
    examples = ("search: ferry rope",)
    words: Annotated[str, Text(help="The words to find", long=False)]

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        @reading_ahead()
        def work(_: Callable[[], bool]) -> Reply:
            state.notebook.expect(lambda: state.feed.search(self.words, _FOUND))
            words, pages = clipped(self.words), state.notebook.search(self.words, _FOUND)
            entries = _listing(f"Entries with “{words}”", state.feed.search(self.words, _FOUND), ctx, 200)
            panels = [Panel(f"Pages with “{words}”", page_rows(pages))] * bool(pages)
            return Reply("", entries.data | {"pages": [page.name for page in pages]}, (*panels, *entries.panels))

        yield SlowReply(work)
