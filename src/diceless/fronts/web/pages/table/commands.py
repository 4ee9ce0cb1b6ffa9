"""What the table page asks of the server: a form, a preview, a completion, and carrying a command out."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from litestar import Response, Router, get, post
from markupsafe import Markup
from msgspec import Meta, Struct
from msgspec.structs import replace

from diceless import blocking
from diceless.fronts.web.pages.rendering import macros, page
from diceless.fronts.web.pages.rules import rules_url
from diceless.fronts.web.pages.table.parts import orders
from diceless.fronts.web.pages.table.parts.editing import ChangedMeanwhile, Erased, changes
from diceless.fronts.web.pages.table.parts.forms import FormRequest, form_for
from diceless.fronts.web.pages.table.parts.hidden_npcs import reveals
from diceless.fronts.web.pages.table.parts.letters import with_letters
from diceless.fronts.web.pages.viewer_info import viewer_info, with_picture
from diceless.fronts.web.pages.visitors import Viewer, WebRequest, seat_of, viewer_of
from diceless.kit.commands import help_of, label_of, verb_of
from diceless.kit.errors import Refused
from diceless.kit.text.names import titled
from diceless.service.adventures.steps import step_kinds
from diceless.service.read.views import View
from diceless.service.results import CommandFields, Request, Result, refusal

_COMPLETIONS = 12


class CommandRequest(Struct, frozen=True):
    """A command from a form or button (`verb` and `values`), or from the command box (`line`)."""

    verb: str = ""
    values: dict[str, Any] = {}
    line: str = ""
    key: Annotated[str, Meta(pattern=r"^[0-9a-f]{1,64}\Z")] | None = None
    prompt: str | None = None
    readers: str | None = None
    started: dict[str, Any] = {}
    """The present values that its form started from."""
    order: str | None = None
    step: dict[str, Any] | None = None
    """These two are as in `FormRequest`."""

    def typed(self, view: View) -> CommandFields:
        fields = CommandFields(self.verb, changes(view, self.verb, self.started, self.values))
        if self.step:
            return CommandFields("edit-step", self.step | {"command": orders.as_line(view, fields.verb, fields.values)})
        return fields if self.order is None else orders.as_order(view, fields, self.order)


@post("/do", status_code=200)
async def do(request: WebRequest, table: str, data: CommandRequest) -> dict[str, Any]:
    """A page sends a command here if its socket cannot take it, or has given no answer."""
    viewer = await blocking.run(viewer_of, request, table, fresh=False)
    return await carry_out(viewer, data, partial(seat_of, request, table, viewer.member.seat, fresh=False))


async def carry_out(viewer: Viewer, data: CommandRequest, check: Callable[[], object]) -> dict[str, Any]:
    """Give the answer to a command. `check` raises if the visitor has lost the seat, as in `Request`."""
    site, table, seat = viewer.site, viewer.member.table, viewer.member.seat
    try:
        command = await blocking.run(data.typed, viewer.view) if data.verb else data.line
    except Refused as why:
        await asyncio.to_thread(site.service.sign_ins.check)
        await blocking.run(check)  # Not even a refusal is for someone signed out.
        result = refusal(why, viewer.view.game.gm_title)
        if isinstance(why, ChangedMeanwhile):
            return await blocking.run(_answer, viewer, result) | {"now": why.now}
    else:
        result = await site.submit(Request(table, seat, command, data.key, data.prompt, data.readers, check))
    if data.verb and result.for_buttons is not None:
        result = replace(result, said=result.for_buttons)
    if result.ok and (data.order is not None or data.verb == orders.VERB):
        result = orders.without_syntax(result, saved=data.order is not None)
    return await blocking.run(_answer, viewer, result, typed=not data.verb)


def _answer(viewer: Viewer, result: Result, typed: bool = False) -> dict[str, Any]:
    said = result.said
    reply = _reply(viewer, result) if result.ok and (said or result.panels or result.offers) else ""
    if not typed:
        said, reply = viewer.view.lettered(said), reply and with_letters(viewer.view, Markup(reply))
    return {
        "ok": result.ok,
        "said": said,
        "reply": reply,
        "stale": result.stale,
        "held": result.held,
        "reused": result.reused,
        "arrived": result.arrived,
        "last": viewer.site.service.cached(viewer.member.table, fresh=False).last(viewer.member.seat),
        "own": list(result.places),
    }


def _reply(viewer: Viewer, result: Result) -> str:
    """Draw the parts of a result that are this seat's own. The rest of it holds what other seats were told."""
    draw = macros("table/parts/display.html").reply
    return str(draw(viewer_info(viewer, result.offers), result.said, result.panels, result.offers)).strip()


@post("/arrived", status_code=200, sync_to_thread=True)
def arrived(request: WebRequest, table: str, data: CommandRequest) -> bool:
    """Say whether the command with this key was carried out, to a page that got no answer to it."""
    viewer = viewer_of(request, table)
    return viewer.site.service.has_arrived(viewer.member.table, viewer.member.seat, data.key or "")


@post("/form", status_code=200, sync_to_thread=True)
def form(request: WebRequest, table: str, data: FormRequest) -> dict[str, Any]:
    viewer = viewer_of(request, table)
    shown = form_for(viewer.view, data)
    drawn = macros("table/parts/form.html").form(with_picture(viewer), shown, rules_url(viewer.view.game, data.verb))
    return {
        "form": with_letters(viewer.view, drawn),
        "key": shown.key,
        "fixed": shown.fixed,
        "started": shown.started,
        "prompt": viewer.view.undo_version if data.verb == "undo" else None,
    }


@post("/preview", status_code=200, sync_to_thread=True)
def preview(request: WebRequest, table: str, data: CommandRequest) -> dict[str, Any]:
    """Say who would read a command that is still being written, and what it would do."""
    view = viewer_of(request, table).view
    if not data.verb:
        return {"readers": view.readers_of(data.line)}
    typed, erased = CommandFields(data.verb, data.values), False
    try:
        typed = data.typed(view)
        ok, said = True, view.preview(typed)
    except Refused as why:
        ok, said = False, titled(why.for_buttons, view.game.gm_title)
        erased = isinstance(why, Erased)
    return {
        "ok": ok,
        "erased": erased,
        "said": view.lettered(said),
        "readers": view.readers_of(typed, data.started)
        if data.order is None
        else view.order_readers(data.order, bool(data.values.get(orders.ANYWHERE))),
        "reveals": reveals(view, typed),
        "stale": view.is_stale(data.prompt),
    }


@post("/complete", status_code=200, sync_to_thread=True)
def complete(request: WebRequest, table: str, data: CommandRequest) -> list[dict[str, str]]:
    offered = viewer_of(request, table).view.complete(data.line)[:_COMPLETIONS]
    return [{"text": each.text, "help": each.help, "line": data.line[: each.start] + each.text} for each in offered]


@get("/commands", sync_to_thread=True)
def commands(request: WebRequest, table: str, step_of: str = "", number: int = 0) -> Response[str]:
    """List all that the seat can do, or else the further steps for the prepared scene with this title and number."""
    viewer = viewer_of(request, table)
    game = viewer.view.game
    said = partial(titled, gm_title=game.gm_title)
    kinds = step_kinds(viewer.view.grammar, game) if step_of else viewer.view.commands
    groups = {
        title: [(verb_of(each), said(label_of(each)), said(help_of(each).partition("\n")[0])) for each in commands]
        for title, commands in kinds.items()
    }
    return page("table/commands.html", viewer=viewer_info(viewer), groups=groups, step_of=step_of, number=number)


@get("/orders", sync_to_thread=True)
def standing_orders(request: WebRequest, table: str) -> Response[str]:
    viewer = viewer_of(request, table)
    left, offers = orders.shown_orders(viewer.view), viewer.view.order_offers
    return page("table/orders.html", viewer=viewer_info(viewer), orders=left, offers=offers)


@get("/house-rules", sync_to_thread=True)
def house_rules(request: WebRequest, table: str) -> Response[str]:
    viewer = viewer_of(request, table)
    return page("table/house_rules.html", viewer=viewer_info(viewer), values=dict(viewer.view.rules))


router = Router(
    "/t/{table:str}", route_handlers=[do, arrived, form, preview, complete, commands, standing_orders, house_rules]
)
