"""Writing pages, and going back to their earlier versions."""

from functools import partial
from typing import Annotated

from msgspec.structs import replace

from diceless.kit import limits
from diceless.kit.commands import Flag, Keyword, Subject, Text, npc_names
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, PostedLater, Reply
from diceless.kit.errors import Refused
from diceless.kit.events import Audience
from diceless.kit.hidden_npcs import ONCE_IT_APPEARS
from diceless.kit.pages import THE_GM, PageChange, Part, StoredPage
from diceless.kit.people import PageGiven
from diceless.kit.text.merging import Merged, merged
from diceless.kit.text.names import find_whole
from diceless.service.commands.base import ServiceCommand, ServiceState
from diceless.service.notebook.access import Found
from diceless.service.notebook.changes import folder_path, new_title, with_texts
from diceless.service.notebook.commands.fields import AnyPage, InFolder, OwnPage, names, not_yours, own
from diceless.service.notebook.erasing import without_stale_cards
from diceless.service.notebook.files.vault import without_comments
from diceless.service.notebook.notebook import Notebook
from diceless.service.write.audiences import described

_LONGEST = limits.PAGE + limits.NAME + limits.FOLDER

FromVersion = Annotated[
    int | None,
    Keyword(word="from-version", help="The version that you edited; later edits are kept", shown="N", unasked=True),
]
SecretPart = Annotated[bool, Flag(help="The secret part")]


def _blank(state: ServiceState, writer: int, title: str, folder: str = "") -> StoredPage:
    state.notebook.check_room(1)
    return StoredPage(state.notebook.next_id, writer, new_title(title), folder_path(folder))


def _existing(state: ServiceState, title: str, base: int | None) -> Found | None:
    """An editor that is open names its version. Its page may have been renamed since, and must still be there."""
    if not base:
        return state.notebook.exactly(title)
    if page := state.notebook.page(title):
        return state.notebook.exactly(page.name)
    raise Refused("That page is no longer there, so nothing was saved. You can save your words as a new page.")


def _check_not_emptied(found: Found, text: str, base: int | None) -> None:
    """Only an editor may empty a page. Typed without a text, the command was probably meant to read it."""
    if not text and base is None:
        raise Refused(f"That would empty “{found.page.name}”. Give its new text.", typed="That goes after a colon.")


def _expect_save(notebook: Notebook, page: StoredPage, part: Part, base: int | None) -> None:
    numbers = {notebook.access.counted(page, part, page.newest(part)), base or 0}
    notebook.expect(*(partial(notebook.version, page, part, number) for number in numbers))
    notebook.expect(partial(notebook.check_room_for_version, page, part))


def _save(
    state: ServiceState, ctx: Context, page: StoredPage, part: Part, text: str, base: int | None, to: Audience
) -> Decision:
    """Save a text as a part's newest version, merged with whatever has been saved since the `base` version."""
    _expect_save(notebook := state.notebook, page, part, base)
    newest = notebook.access.counted(page, part, page.newest(part))
    now = notebook.version(page, part, newest) if newest else None
    result = Merged(text, False)
    if now and base is not None and base != newest:
        was = notebook.version(page, part, base)
        result = merged(was.text if was else "", now.text, text)
    kept, comments = without_comments(result.text) if part == "text" and ctx.is_gm else ("", "")
    texts: dict[Part, str] = {part: result.text}
    if moved := bool(comments) and page.writer in notebook.access.writers:
        secret = notebook.version(page, "secret", page.secret_version) if page.secret_version else None
        texts = {"text": kept, "secret": f"{secret.text if secret else ''}\n\n{comments}".lstrip("\n")}
    elif comments and comments != without_comments(now.text if now else "")[1]:
        raise Refused("This page is not yours, so its readers would see what is between %% marks. Take that out.")
    if now and now.text == texts[part]:
        del texts[part]
    for each in texts:
        notebook.check_room_for_version(page, each)
    if not page.version:
        texts.setdefault("text", "")
    change = with_texts(page, ctx, texts)
    yield PostedLater(to)
    if change.versions:
        yield change
    said = f"Saved. Seen by {described(state.table, ctx.me.id, to).text}."
    if result.clashed:
        said += " Someone else has changed the same lines, so both versions of them are there."
    elif result.text != text:
        said += " Changes that were made meanwhile are kept."
    if moved:
        said += " What was between %% marks is now in the secret part."
    saved = newest + (part in texts)
    yield Reply(said, {"version": saved, "merged": moved or result.text != text, "clashed": result.clashed})


def _save_as_is(
    state: ServiceState, ctx: Context, page: StoredPage, part: Part, text: str, base: int | None
) -> Decision:
    to = state.notebook.access.audience(page) if part == "text" else Audience((ctx.me.id,))
    return _save(state, ctx, page, part, text, base, to)


class Write(ServiceCommand, frozen=True, kw_only=True, tag="write"):
    """Make or replace a page of the notebook, in Markdown. A new page is yours alone until you share it."""

    label = "Write a page"
    role = "anyone"
    may_be_secret = True
    examples = ("write Clues: The abbot has two keys.", "write The Ferry in-folder Places: It leaves at dusk.")
    title: Annotated[
        str, Subject(help="The page's title", shown="TITLE", choices=names(lambda page: page.may_edit), open=True)
    ]
    folder: InFolder = ""
    version: FromVersion = None
    as_new: Annotated[bool, Flag(help="Refuse if there is a page of that title", unasked=True)] = False
    text: Annotated[str, Text(help="Its text", longest=_LONGEST)] = ""

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        if not (found := _existing(state, self.title, self.version)):
            page = _blank(state, ctx.me.id, self.title, self.folder)
        elif self.as_new:
            raise Refused(f"There is already a page called “{found.page.name}”. Choose another title.")
        elif not found.page.may_edit or (self.folder and not found.page.mine):
            raise not_yours(found.page)
        else:
            _check_not_emptied(found, self.text, self.version)
            page = found.stored
            if self.folder and folder_path(self.folder) != page.folder:
                yield PageChange(page := replace(page, folder=folder_path(self.folder), folder_shared=False))
        yield from _save_as_is(state, ctx, page, "text", self.text, self.version)


class Secret(ServiceCommand, frozen=True, kw_only=True, tag="secret"):
    """Write the part of a page that stays yours when it is shared. With no text, empty it."""

    label = "Write a page's secret"
    role = "gm"
    may_be_secret = True
    examples = ("secret The Ferry: The ferryman is the abbot's brother.",)
    title: Annotated[str, Subject(help="The page's title", shown="TITLE", choices=names(lambda p: p.mine), open=True)]
    version: FromVersion = None
    text: Annotated[str, Text(help="The secret", longest=_LONGEST)] = ""

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        found = _existing(state, self.title, self.version)
        if found and not found.page.mine:
            raise not_yours(found.page)
        page = found.stored if found else _blank(state, ctx.me.id, self.title)
        yield from _save_as_is(state, ctx, page, "secret", self.text, self.version)


class Bio(ServiceCommand, frozen=True, kw_only=True, tag="bio"):
    """Write an NPC's page, which all who know of the NPC can read. Its secret part stays yours.

    A page of yours with the NPC's name becomes its page, and this text replaces the one that it had.
    """

    label = "Write an NPC's page"
    role = "gm"
    may_be_secret = True
    examples = ("bio Ferryman: Tall, silent, and always damp.",)
    name: Annotated[str, Subject(help="The NPC", choices=npc_names)]
    version: FromVersion = None
    text: Annotated[str, Text(help="What anyone may know", longest=_LONGEST)] = ""

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        notebook = state.notebook
        npc = ctx.character(find_whole(self.name, npc_names(state, ctx), "NPC"))
        for found in notebook.by_id([npc.page] if npc.page else []):
            _check_not_emptied(found, self.text, self.version)
            yield from _save_as_is(state, ctx, found.stored, "text", self.text, self.version)
            return
        page, namesake = None, notebook.exactly(npc.name)
        if namesake and namesake.stored.writer in notebook.access.writers and not namesake.page.npc:
            if self.version == 0:
                raise Refused(f"You already have a page called “{npc.name}”. Edit that, or rename it first.")
            page = replace(namesake.stored, readers={}, editable=False, former_titles=())
            _expect_save(notebook, page, "text", self.version)
            if npc.hidden:
                page = yield from without_stale_cards(state, page)
            yield PageChange(page := replace(page, writer=THE_GM))
        page = page or _blank(state, THE_GM, npc.name, "People")
        yield PageGiven(npc.id, page.id)
        yield from _save(state, ctx, page, "text", self.text, self.version, npc.known_to)
        yield PostedLater(npc.known_to, ONCE_IT_APPEARS * npc.hidden)


class RestorePage(ServiceCommand, frozen=True, kw_only=True, tag="restore-page"):
    """Go back to an earlier version of a page. The present one stays among its versions."""

    label = "Restore a page"
    role = "anyone"
    examples = ("restore-page Clues to-version 2",)
    title: AnyPage
    version: Annotated[int, Keyword(word="to-version", help="The version's number", shown="N")]
    secret_part: SecretPart = False

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        page, stored = state.notebook.find(self.title, whole=True)
        if not page.may_edit:
            raise not_yours(page)
        part: Part = "secret" if self.secret_part else "text"
        _expect_save(state.notebook, stored, part, None)
        yield from _save_as_is(state, ctx, stored, part, state.notebook.text(page, part, self.version).text, None)


class EraseVersions(ServiceCommand, frozen=True, kw_only=True, tag="erase-versions"):
    """Erase a page's earlier versions for good, and keep the present one."""

    label = "Erase old versions"
    role = "anyone"
    examples = ("erase-versions Clues",)
    title: OwnPage

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        yield PageChange(replace(own(state, self.title).stored, former_titles=()), erase="earlier versions")
        yield Reply("Its earlier versions are erased.")
