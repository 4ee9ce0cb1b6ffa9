"""Moving, renaming, deleting and pinning pages, and the pins on maps."""

from typing import Annotated

from msgspec.structs import replace

from diceless.kit import limits
from diceless.kit.commands import Flag, Keyword, Subject
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.errors import Refused
from diceless.kit.pages import FormerTitle, PageChange
from diceless.kit.people import PUBLIC, PageGiven
from diceless.kit.text.names import fold
from diceless.service.commands.base import ServiceCommand, ServiceState
from diceless.service.notebook.changes import folder_path, map_pin, new_title
from diceless.service.notebook.commands.fields import AnyPage, InFolder, OwnPage, names, not_yours, own
from diceless.service.notebook.erasing import erased

_FORMER_TITLES = 20


class MovePage(ServiceCommand, frozen=True, kw_only=True, tag="move-page"):
    """Give a page another title or folder. Links to it go on working."""

    label = "Move a page"
    role = "anyone"
    may_be_secret = True
    examples = (
        "move-page Clues to-title What we know",
        "move-page Clues in-folder Party",
        "move-page Clues in-folder /",
    )
    title: OwnPage
    to: Annotated[str, Keyword(word="to-title", help="Its new title", shown="TITLE")] = ""
    folder: InFolder = ""

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        shown, page = own(state, self.title)
        title_before = page.title
        if not (self.to or self.folder):
            raise Refused("Give the page a new title, a folder, or both.")
        if self.folder and (folder := folder_path(self.folder)) != page.folder:
            page = replace(page, folder=folder, folder_shared=False)
        if self.to and (title := new_title(self.to)) != shown.title:
            if shown.npc:
                raise Refused(f"That page has the name of {shown.npc}. Rename the NPC, and it will follow.")
            if fold(title) != fold(page.title):
                if taken := state.notebook.exactly(title):
                    raise Refused(f"There is already a page called “{taken.page.name}”. Choose another title.")
                former = (*page.former_titles, FormerTitle(page.title, tuple(page.readers)))
                page = replace(page, former_titles=former[-_FORMER_TITLES:])
            page = replace(page, title=title)
        yield PageChange(page)
        yield Reply("The page is moved." if page.title == title_before else "The page is renamed.")


class DeletePage(ServiceCommand, frozen=True, kw_only=True, tag="delete-page"):
    """Erase a page for good, with all its versions: your own, or as the GM any that you can see."""

    label = "Delete a page"
    role = "anyone"
    examples = ("delete-page Clues",)
    title: Annotated[str, Subject(help="Its whole title", shown="TITLE", choices=names(lambda page: page.may_delete))]

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        shown, page = state.notebook.find(self.title, whole=True)
        if not shown.may_delete:
            raise not_yours(shown)
        if fold(self.title) != fold(shown.name):
            raise Refused(f"If you mean “{shown.name}”, type its title in full: this cannot be undone.")
        if npc := state.notebook.access.npcs.get(page.id):
            yield PageGiven(npc.id, 0)
        yield from erased(page)
        yield Reply("The page is erased.")


class Pin(ServiceCommand, frozen=True, kw_only=True, tag="pin"):
    """Keep a page at the top of your notebook. The GM can do so for all who can see it."""

    label = "Pin a page"
    role = "anyone"
    examples = ("pin Clues", "pin Lines and veils for-everyone")
    title: AnyPage
    for_everyone: Annotated[bool, Flag(help="For all who can see it", gm_only=True)] = False

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        if self.for_everyone and not ctx.is_gm:
            raise Refused("Only the GM can pin a page for everyone.")
        page = state.notebook.find(self.title).stored
        seats = {*page.pinned_by, PUBLIC if self.for_everyone else ctx.me.id}
        yield PageChange(replace(page, pinned_by=tuple(sorted(seats))))
        yield Reply("The page is pinned.")


class Unpin(ServiceCommand, frozen=True, kw_only=True, tag="unpin"):
    """Take a page from the top of your notebook."""

    label = "Unpin a page"
    role = "anyone"
    examples = ("unpin Clues",)
    title: Annotated[str, Subject(help="The page's title", shown="TITLE", choices=names(lambda page: page.pinned))]

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        page = state.notebook.find(self.title).stored
        if PUBLIC in page.pinned_by and not ctx.is_gm:
            raise Refused("The GM has pinned that page for everyone.")
        yield PageChange(replace(page, pinned_by=tuple(s for s in page.pinned_by if s not in (PUBLIC, ctx.me.id))))
        yield Reply("The page is no longer pinned.")


class PinOnMap(ServiceCommand, frozen=True, kw_only=True, tag="map-pin"):
    """Put a pin on a map, which is the first picture of a page.

    It shows just to those who can see the page that it leads to. With no place, take the pin off.
    """

    label = "Put a pin on a map"
    role = "anyone"
    may_be_secret = True
    examples = ("map-pin The Ferry on-map The River at-place 40, 62.5", "map-pin The Ferry on-map The River")
    title: Annotated[str, Subject(help="The page that the pin leads to", shown="TITLE", choices=names())]
    map: Annotated[
        str, Keyword(word="on-map", help="The map's page", shown="TITLE", choices=names(lambda page: page.may_edit))
    ]
    place: Annotated[
        tuple[str, ...], Keyword(word="at-place", help="Percentages across and down, such as 40, 62.5", shown="N")
    ] = ()

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        state.notebook.expect(lambda: state.notebook.find(self.map, whole=True))
        target = state.notebook.find(self.title, whole=True).stored
        shown, page = state.notebook.find(self.map, whole=True)
        if not shown.may_edit:
            raise not_yours(shown)
        pins = [pin for pin in page.map_pins if pin.page != target.id]
        if self.place:
            if len(state.notebook.map_pins(shown)) >= limits.MAP_PINS and len(pins) == len(page.map_pins):
                raise Refused(f"A map holds at most {limits.MAP_PINS} pins. Take one off first.")
            pins.append(map_pin(target.id, *self._percentages()))
        yield PageChange(replace(page, map_pins=tuple(pins)))
        yield Reply("The pin is on the map." if self.place else "The pin is off the map.")

    def _percentages(self) -> tuple[float, float]:
        try:
            across, down = (float(each.removesuffix("%")) for each in self.place)
        except ValueError:
            raise Refused("A pin's place is two percentages, across and down, such as 40, 62.5.") from None
        return across, down
