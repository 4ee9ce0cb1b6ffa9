"""Drawing the notebook's pane, for one seat at one place in it."""

import re
import zlib
from contextlib import suppress

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from diceless.export import page_links, page_prose, prose
from diceless.fronts.web.pages.notebook.links import linked
from diceless.fronts.web.pages.notebook.listing import FOUND, ROWS, listing, matches, path_to
from diceless.fronts.web.pages.notebook.places import Place
from diceless.fronts.web.pages.rendering import macros
from diceless.fronts.web.pages.viewer_info import ViewerInfo
from diceless.kit import images
from diceless.kit.errors import Refused
from diceless.kit.pages import Part
from diceless.kit.text.links import links_in
from diceless.kit.text.names import fold
from diceless.service.notebook.access import Page
from diceless.service.notebook.notebook import Text
from diceless.service.read.view_as import ViewAs
from diceless.service.read.views import View
from diceless.service.results import CommandFields

_PICTURE = re.compile(r'<a class="picture"[^>]*>(<img [^>]*>)</a>')


class Screen(Struct, frozen=True):
    html: str
    place: Place
    """Where it is, which differs from what was asked for if a page has been renamed or has gone."""
    digest: str
    gone: bool


def digest(text: str) -> str:
    """A seat's numbers for versions start again if the page is shared anew. This shows an editor whether they have."""
    return f"{zlib.crc32(text.encode()):08x}"


class Screens:
    def __init__(self, view: View, info: ViewerInfo) -> None:
        self._view, self._info, self._notebook = view, info, view.notebook
        self._writes = not (view.archived or isinstance(view, ViewAs))

    def draw(self, asked: Place) -> Screen:
        place, page = self._settled(asked)
        html = self._of_page(place, page) if page else self._without_page(place)
        gone = bool(asked.title) and not page and place.screen not in (asked.screen, "bio")
        return Screen(str(html), place, digest(html), gone)

    def _settled(self, place: Place) -> tuple[Place, Page | None]:
        """Give the nearest place that the seat may be at, with its page."""
        if place.screen in ("list", "files", "new"):
            return place if self._writes or place.screen != "new" else Place(), None
        if page := self._notebook.page(place.title):
            allowed = self._writes and {"share": page.mine, "move": page.mine, "delete": page.may_delete}.get(
                place.screen, page.may_edit
            )
            if place.screen == "page" or (allowed and place.screen != "bio"):
                return replace(place, title=page.name), page
            return Place("edit" if allowed else "page", page.name), page
        npcs = {fold(each.name): each.name for each in self._view.characters if each.seat is None}
        if self._writes and self._info.is_gm and fold(place.title) in npcs:
            return Place("bio", npcs[fold(place.title)]), None
        return Place("new", place.title) if self._writes and place.screen in ("edit", "bio") else Place(), None

    def _without_page(self, place: Place) -> Markup:
        draw, info = macros("table/notebook/list.html"), self._info
        if place.screen in ("new", "bio"):
            return self._editor(place, None)
        if place.screen == "files":
            return Markup(macros("table/notebook/arranging.html").files(info, self._writes))
        if not place.search.strip():
            found = listing(self._notebook, place.folder, place.skip)
            return Markup(draw.folder(info, self._writes, found, place.skip, ROWS))
        try:
            return Markup(draw.search(info, self._writes, matches(self._notebook, place.search), FOUND, ""))
        except Refused as why:
            return Markup(draw.search(info, self._writes, [], FOUND, why.for_buttons))

    def _of_page(self, place: Place, page: Page) -> Markup:
        draw, notebook = macros("table/notebook/arranging.html"), self._notebook
        match place.screen:
            case "edit":
                return self._editor(place, page)
            case "share":
                return self._sharing(page)
            case "move":
                return Markup(draw.move(page, self._folders()))
            case "delete":
                return Markup(draw.delete(page))
            case "versions":
                secret = notebook.history(page, "secret") if page.sees_secret else []
                return Markup(draw.versions(page, notebook.history(page), secret))
            case "pins":
                found = _PICTURE.search(page_prose.rendered(notebook.text(page).text).html)
                return Markup(draw.pins(page, Markup(found[1]) if found else "", notebook.map_pins(page)))
        if place.version and page.may_edit:
            with suppress(Refused):  # It has been erased.
                return self._earlier(page, place.part, place.version)
        return self._reader(page)

    def text(self, page: Page | None, shown: prose.Rendered, may_start: bool = False) -> Markup:
        """Draw a part of a page, or of one that is not saved yet, with its links."""
        if not shown.linked:
            return Markup(shown.html)
        links, notebook = set(page_links.links(shown.linked)), self._notebook
        pages = notebook.linked_from(page, links) if page else notebook.linked(links, self._info.seat)
        if page:  # Those with only a heading.
            pages |= {each: page for each in links if each.target.startswith("#") and each not in pages}
        return linked(self._info, shown.linked, pages, may_start)

    def _part(self, page: Page, text: Text) -> Markup:
        edits = self._writes and page.may_edit
        html = self.text(page, page_prose.rendered(text.text), edits)
        return Markup(page_prose.with_live_boxes(str(html))) if edits else html

    def _portrait(self, page: Page) -> images.Shown | None:
        npcs = (each for each in self._view.characters if each.seat is None and each.name == page.npc)
        return next((shown for npc in npcs for shown in images.shown_in(self._view.face(npc).portrait)), None)

    def _reader(self, page: Page) -> Markup:
        notebook, draw = self._notebook, macros("table/notebook/page.html")
        text, pins = notebook.text(page), notebook.map_pins(page)
        secret = notebook.text(page, "secret") if page.sees_secret else Text("", 0)
        html = self._part(page, text)
        if (picture := _PICTURE.search(html)) and pins:
            html = html[: picture.start()] + draw.map(self._info, Markup(picture[0]), pins) + html[picture.end() :]
        portrait = self._portrait(page) if page.npc else None
        readers = notebook.seen_by(page) if page.may_edit else None
        changed = next(iter(notebook.history(page)), None) if page.editable else None
        head = self._info, self._writes, page, path_to(page.folder), portrait, readers, changed
        parts = (html, text.version), (self._part(page, secret), secret.version)
        return Markup(draw.reader(*head, *parts, bool(picture), pins, notebook.backlinks(page)))

    def _earlier(self, page: Page, part: Part, version: int) -> Markup:
        notebook = self._notebook
        html = self.text(page, page_prose.rendered(notebook.text(page, part, version).text))
        change = next((each for each in notebook.history(page, part) if each.version == version), None)
        readers = notebook.seen_by(page) if part == "text" else None
        return Markup(macros("table/notebook/page.html").earlier(page, part, version, change, html, readers))

    def _editor(self, place: Place, page: Page | None) -> Markup:
        notebook = self._notebook
        parts: list[Part] = ["text", "secret"] if self._info.is_gm and (not page or page.mine) else ["text"]
        texts = {part: notebook.text(page, part) if page else Text("", 0) for part in parts}
        bases = {part: (text, digest(text.text)) for part, text in texts.items()}
        if page:
            readers = notebook.seen_by(page)
        elif place.screen == "bio":
            readers = self._view.readers_of(CommandFields("bio", {"name": place.title, "text": "."}))
        else:
            readers = None
        folders = self._folders() if place.screen == "new" else []
        draw = macros("table/notebook/editor.html").editor
        return Markup(draw(place, bases, readers, folders))

    def _sharing(self, page: Page) -> Markup:
        view, notebook = self._view, self._notebook
        others = [seat for seat in self._info.seats if not seat.mine]
        namesake = any(each.seat is None and each.name == page.name for each in view.characters)
        adoptable = self._info.is_gm and namesake and not notebook.of_npc(page.name)
        text, draw = notebook.text(page).text, macros("table/notebook/arranging.html").share
        labelled = sorted(link.target for link in links_in(text) if link.labelled)
        readers = notebook.readers(page), notebook.seen_by(page)
        return Markup(draw(page, *readers, others, labelled, text if adoptable else None))

    def _folders(self) -> list[str]:
        return list(dict.fromkeys(page.folder for page in self._notebook.pages() if page.folder and page.mine))
