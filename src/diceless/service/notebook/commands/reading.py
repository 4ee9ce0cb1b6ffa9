"""Reading and listing pages."""

from functools import partial
from itertools import groupby
from typing import Annotated, Any

from diceless.kit.commands import Keyword
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.display import Panel, Part, Row, Section
from diceless.service.commands.base import ServiceCommand, ServiceState
from diceless.service.notebook.access import Page
from diceless.service.notebook.commands.fields import AnyPage


def _lines(text: str) -> tuple[Row, ...]:
    return tuple(Row("", line, markdown=True) for line in text.splitlines())


def _about(page: Page) -> str:
    whose = ("shared" if page.shared else "only yours") if page.mine else f"from {page.writer}"
    return ", ".join((whose, *["open for editing"] * page.editable, *["pinned"] * page.pinned))


def page_rows(pages: list[Page]) -> tuple[Row, ...]:
    return tuple(Row("", page.name, _about(page)) for page in pages)


class Read(ServiceCommand, frozen=True, kw_only=True, tag="read"):
    """Read a page of the notebook."""

    label = "Read a page"
    role = "anyone"
    reads = True
    examples = ("read Clues", "read Clues at-version 2")
    title: AnyPage
    version: Annotated[int | None, Keyword(word="at-version", help="An earlier version", shown="N")] = None

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        notebook = state.notebook
        notebook.expect_text(self.title)
        page = notebook.find(self.title).page
        notebook.expect(
            partial(notebook.text, page, "secret"), partial(notebook.map_pins, page), partial(notebook.backlinks, page)
        )
        text, version = notebook.copy_of(page, self.version)
        data: dict[str, Any] = {"title": page.name, "text": text}
        parts: list[Part] = [*_lines(text or "This page is empty.")]
        if page.sees_secret:
            data["secret"] = secret = notebook.text(page, "secret").text
            parts += [Section("Secret", _lines(secret))] * bool(secret)
        for heading, pages in (
            ("On the map", [pin.page for pin in notebook.map_pins(page)]),
            ("Linked from", notebook.backlinks(page)),
        ):
            parts += [Section(heading, tuple(Row("", each.name) for each in pages))] * bool(pages)
        about = _about(page)
        if page.may_edit:
            data["version"], about = version, f"{about}, version {version}"
        yield Reply(data=data, panels=(Panel(page.name, tuple(parts), about),))


class Pages(ServiceCommand, frozen=True, kw_only=True, tag="pages"):
    """List the pages of the notebook that you can see."""

    label = "List the pages"
    role = "anyone"
    reads = True
    examples = ("pages",)

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        pages = state.notebook.pages()
        parts: list[Part] = []
        for folder, its in groupby(pages, lambda page: page.folder):
            rows = page_rows(sorted(its, key=lambda page: not page.pinned))
            parts += [Section(folder, rows)] if folder else rows
        empty = (Row("", "There is no page yet."),)
        yield Reply(data={"titles": [page.name for page in pages]}, panels=(Panel("Notebook", tuple(parts) or empty),))
