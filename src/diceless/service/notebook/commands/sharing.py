"""Sharing pages, and taking them back."""

from typing import Annotated, Literal

from msgspec.structs import replace

from diceless.kit.commands import Flag, Keyword
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, Audience, Message
from diceless.kit.pages import THE_GM, PageChange, Sharing, StoredPage
from diceless.kit.people import PUBLIC
from diceless.kit.text.names import fold
from diceless.service.commands.base import ServiceCommand, ServiceState
from diceless.service.notebook.access import Found, Page
from diceless.service.notebook.commands.fields import OwnPage, own
from diceless.service.notebook.erasing import without_stale_cards
from diceless.service.write.audiences import described
from diceless.table.commands.seats import other_seats


def _check_not_an_npcs(page: Page) -> None:
    if page.npc:
        raise Refused(f"That is the page of {page.npc}, so just those who know of {page.npc} can read it.")


class Share(ServiceCommand, frozen=True, kw_only=True, tag="share"):
    """Share a page of yours with the whole table, or with some seats. They get a card in their story.

    Its secret part, its earlier versions and its folder stay yours.
    """

    label = "Share a page"
    role = "anyone"
    may_be_secret = True
    examples = ("share The Ferry", "share Clues with ann, bo for-editing", "share Clues with ann only-them")
    title: OwnPage
    seats: Annotated[tuple[str, ...], Keyword(word="with", help="Just these", shown="SEAT", choices=other_seats)] = ()
    only_them: Annotated[bool, Flag(help="Take it back from anyone else", unasked=True)] = False
    editing: Annotated[Literal["for-editing", "read-only"] | None, Flag(help="Whether its readers may edit it")] = None
    and_folder: Annotated[bool, Flag(help="Show them which folder it is in")] = False

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        return self.of(own(state, self.title), state, ctx)

    def of(self, found: Found, state: ServiceState, ctx: Context) -> Decision:
        shown, was = found
        if self.seats or self.editing or not shown.npc or not shown.shared:
            _check_not_an_npcs(shown)
        given = self._given(ctx)
        page = was if shown.npc else self._shared(was, given, ctx)
        told = given if page == was else [seat for seat in given if not was.sharing(seat)]
        if was.readers.keys() - page.readers.keys():
            page = yield from without_stale_cards(state, page)
            told = told if page.cards == was.cards else given
        audience = state.notebook.access.audience(page)
        if told:
            title = ctx.keep(shown.title)
            page = replace(page, cards=(*page.cards, title.id))
            to = audience if shown.npc else EVERYONE if told == [PUBLIC] else Audience((ctx.me.id, *told))
            yield Message(to, f"{'The GM' if ctx.is_gm else ctx.me.name} shares a page: {title:quoted}", "page")
        yield PageChange(page)
        editing = " Players among them can edit it." if page.editable else ""
        yield Reply(f"Seen by {described(state.table, ctx.me.id, audience).text}.{editing}")

    def _given(self, ctx: Context) -> list[int]:
        all_seats = [fold(name) for name in self.seats] == ["all"] and "all" not in (
            fold(n) for n, _ in ctx.addresses()
        )
        if all_seats or not self.seats:
            return [PUBLIC]
        seats = dict.fromkeys(ctx.recipient(name, seats_first=False)[1].id for name in self.seats)
        if not (others := [seat for seat in seats if seat != ctx.me.id]):
            raise Refused("That page is yours already. Name someone else to share it with.")
        return others

    def _shared(self, page: StoredPage, given: list[int], ctx: Context) -> StoredPage:
        editable = self.editing == "for-editing" if self.editing else page.editable
        readers = {} if self.only_them else dict(page.readers)
        readers |= {seat: page.sharing(seat) or Sharing(ctx.now, page.version) for seat in given}
        if PUBLIC not in readers and (own := page.sharing(ctx.me.id)) and page.writer not in (ctx.me.id, THE_GM):
            readers[ctx.me.id] = own  # The GM looks after a leaver's page, and so must go on seeing it.
        if editable and not page.editable:  # What was taken out of it before now stays its writer's.
            readers = {seat: replace(each, first_version=page.version) for seat, each in readers.items()}
        folder_shared = self.and_folder or (page.folder_shared and not self.only_them)
        return replace(page, readers=readers, editable=editable, folder_shared=folder_shared)


class Unshare(ServiceCommand, frozen=True, kw_only=True, tag="unshare"):
    """Make a page yours alone again. Its title is erased from its cards."""

    label = "Stop sharing a page"
    role = "anyone"
    examples = ("unshare The Ferry",)
    title: OwnPage

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        shown, page = own(state, self.title)
        _check_not_an_npcs(shown)
        if page.writer not in state.notebook.access.writers:  # Nobody could see it afterwards.
            raise Refused(f"{shown.writer}, who wrote that page, has left. Copy what you need, and delete it.")
        page = yield from without_stale_cards(state, replace(page, readers={}, editable=False, folder_shared=False))
        yield PageChange(page)
        yield Reply("Only you can see it now.")
