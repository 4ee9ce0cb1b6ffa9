"""What the notebook's pane asks of the server. Its simpler changes are ordinary commands, sent to `/do`."""

import asyncio
from functools import partial
from typing import Annotated, Any, Literal

import msgspec
from litestar import Router, get, post
from litestar.exceptions import ValidationException
from msgspec import Meta, Struct
from msgspec.structs import replace

from diceless.export import page_prose
from diceless.fronts.web.pages.notebook.places import Number, Place, Typed
from diceless.fronts.web.pages.notebook.screens import Screen, Screens, digest
from diceless.fronts.web.pages.viewer_info import viewer_info
from diceless.fronts.web.pages.visitors import Viewer, WebRequest, seat_of, viewer_of
from diceless.kit import limits
from diceless.kit.errors import Refused
from diceless.kit.pages import Part
from diceless.kit.text.links import LINK
from diceless.kit.text.names import fold
from diceless.service.notebook.access import Page
from diceless.service.notebook.files.vault import without_comments
from diceless.service.results import CommandFields, Request, Result

_MOST_BODY = 2 * 6 * limits.PAGE + 10_000  # bytes: both parts of a page, however they are escaped
_VERBS: dict[Part, str] = {"text": "write", "secret": "secret"}


def _reader(request: WebRequest, table: str, player: int | None = None, cost: float = 1) -> Viewer:
    """Give the visitor in their seat, or as the GM viewing that of a `player`."""
    viewer = viewer_of(request, table)
    viewer.site.throttle((viewer.visitor.account, "notebook"), cost)
    if player is None:
        return viewer
    viewer.must_be_gm()
    return replace(viewer, view=viewer.site.service.view_as(table, viewer.member.seat, player), held=())


@get("/", sync_to_thread=True)
def screen(request: WebRequest, table: str, player: int | None = None) -> Screen:
    try:
        place = msgspec.convert(dict(request.query_params), Place, strict=False)
    except msgspec.ValidationError:
        raise ValidationException from None
    viewer = _reader(request, table, player)
    return Screens(viewer.view, viewer_info(viewer)).draw(place)


class Begun(Struct, frozen=True):
    text: Typed


@post("/titles", status_code=200, sync_to_thread=True)
def titles(request: WebRequest, table: str, data: Begun) -> list[dict[str, Any]]:
    """Complete a page's name."""
    return [
        {
            "name": page.name,
            "about": page.folder if page.shared else "not shared",
            "linkable": bool(LINK.fullmatch(f"[[{page.name}]]")) and "|" not in page.name,
            "whole": fold(page.name) == fold(data.text),
        }
        for page in _reader(request, table).view.notebook.complete(data.text)
    ]


class Unsaved(Struct, frozen=True):
    title: Typed
    parts: dict[Part, str]


def _check_length(text: str) -> None:
    if len(text) > limits.PAGE:
        raise Refused(f"That has {len(text):,} characters, and a page's limit is {limits.PAGE:,}. Split it in two.")


@post("/preview", status_code=200, sync_to_thread=True, request_max_body_size=_MOST_BODY)
def preview(request: WebRequest, table: str, data: Unsaved) -> dict[str, str]:
    for text in data.parts.values():
        _check_length(text)
    viewer = _reader(request, table, cost=1 + sum(map(len, data.parts.values())) / 2000)
    screens, page = Screens(viewer.view, viewer_info(viewer)), viewer.view.notebook.page(data.title)
    parts = dict(data.parts)
    if "secret" in parts:
        parts["text"], comments = without_comments(parts.get("text", ""))
        parts["secret"] += f"\n\n{comments}"
    return {part: str(screens.text(page, page_prose.render(text))) for part, text in parts.items()}


async def _submit(
    request: WebRequest, viewer: Viewer, command: CommandFields, key: str | None = None, readers: str | None = None
) -> Result:
    table, seat = viewer.view.name, viewer.member.seat
    check = partial(seat_of, request, table, seat, fresh=False)
    return await viewer.site.submit(Request(table, seat, command, key, None, readers, check))


class Edited(Struct, frozen=True):
    text: str
    version: Number = 0
    digest: str = ""
    """Like `version`, it is that of the text which the editor started from."""


class Saving(Struct, frozen=True):
    screen: Literal["edit", "new", "bio"]
    title: Typed
    parts: dict[Part, Edited]
    key: Annotated[str, Meta(pattern=r"^[0-9a-f]{1,64}\Z")]
    folder: Typed = ""
    readers: str | None = None


def _existing(viewer: Viewer, title: str) -> Page:
    if page := viewer.view.notebook.page(title):
        return page
    raise Refused("That page is no longer there, so nothing was saved.")


def _commands(viewer: Viewer, data: Saving) -> dict[Part, CommandFields]:
    """Give a command for each part that was edited, the text first."""
    page = _existing(viewer, data.title) if data.screen == "edit" else None
    parts: dict[Part, Edited] = data.parts if page else {"text": Edited(""), **data.parts}
    commands = {}
    for part, verb in _VERBS.items():
        if not (edited := parts.get(part)):
            continue
        _check_length(edited.text)
        values: dict[str, Any] = {"title": page.name if page else data.title, "text": edited.text, "version": 0}
        if page:
            values["version"] = edited.version * _is_base(viewer, page, part, edited)
        elif (part, data.screen) == ("text", "new"):
            values |= {"folder": data.folder, "as_new": True}
        elif part == "text":
            verb, values["name"] = "bio", values.pop("title")
        commands[part] = CommandFields(verb, values)
    return commands


def _is_base(viewer: Viewer, page: Page, part: Part, edited: Edited) -> bool:
    """Is the editor's version still what it started from? If not, both texts are kept in full."""
    try:
        return digest(viewer.view.notebook.text(page, part, edited.version).text) == edited.digest
    except Refused:
        return False


@post("/save", status_code=200, request_max_body_size=_MOST_BODY)
async def save(request: WebRequest, table: str, data: Saving) -> dict[str, Any]:
    """Say which parts were saved, each with what an editor that goes on would start from, if nothing was merged in."""
    viewer = await asyncio.to_thread(viewer_of, request, table)
    saved: dict[str, object] = {}
    said = ""
    try:
        for part, command in (await asyncio.to_thread(_commands, viewer, data)).items():
            readers = data.readers if part == "text" else None
            result = await _submit(request, viewer, command, f"{data.key} {part}", readers)
            if not result.ok:
                return {"ok": False, "said": result.said, "saved": saved, "held": result.held}
            base = {"version": result.data.get("version", 0), "digest": digest(command.values["text"])}
            saved[part] = {} if result.data.get("merged") else base
            if not said or (result.data.get("merged") and saved["text"]):  # Its comments may be what was merged in.
                said = result.said
    except Refused as why:
        return {"ok": False, "said": why.for_buttons, "saved": saved}
    return {"ok": True, "said": said, "saved": saved}


class Tick(Struct, frozen=True):
    title: Typed
    part: Part
    version: Number
    line: Number
    done: bool


def _ticking(viewer: Viewer, data: Tick) -> CommandFields:
    page = _existing(viewer, data.title)
    text = page_prose.ticked(viewer.view.notebook.text(page, data.part, data.version).text, data.line, data.done)
    return CommandFields(_VERBS[data.part], {"title": page.name, "version": data.version, "text": text})


@post("/tick", status_code=200)
async def tick(request: WebRequest, table: str, data: Tick) -> dict[str, Any]:
    viewer = await asyncio.to_thread(viewer_of, request, table)
    result = await _submit(request, viewer, await asyncio.to_thread(_ticking, viewer, data))
    return {"ok": result.ok, "said": result.said}


router = Router("/t/{table:str}/notebook", route_handlers=[screen, titles, preview, save, tick])
