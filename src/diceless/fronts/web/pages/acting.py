"""What the table page asks of the server: a form, a preview, a completion, and carrying a command out."""

from typing import Annotated, Any

from litestar import Response, Router, get, post
from msgspec import Meta, Struct

from diceless.fronts.web.pages.drawing import macros, page
from diceless.fronts.web.pages.forms import Asked, form_for
from diceless.fronts.web.pages.rules import rules_url
from diceless.fronts.web.pages.visitors import Web, chair_of
from diceless.kit.commands import help_of, verb_of
from diceless.kit.errors import Refused
from diceless.service.results import Request, Typed

_COMPLETIONS = 12


class Given(Struct, frozen=True):
    """A command from a form or button (`verb` and `values`), or from the command box (`line`)."""

    verb: str = ""
    values: dict[str, Any] = {}
    line: str = ""
    key: Annotated[str, Meta(pattern=r"^[0-9a-f]{1,64}\Z")] | None = None
    prompt: str | None = None


@post("/do", status_code=200)
async def do(request: Web, table: str, data: Given) -> dict[str, Any]:
    chair = chair_of(request, table)
    command = Typed(data.verb, data.values) if data.verb else data.line
    result = await chair.site.submit(Request(table, chair.member.seat, command, data.key, data.prompt))
    try:
        view = chair.site.service.view(table, chair.member.seat, fresh=False)
    except Refused:  # The seat has just left the table.
        view = chair.view
    return {
        "ok": result.ok,
        "said": result.said,
        "reply": macros("parts/display.html").reply(chair, result).strip() if result.ok else "",
        "stale": result.stale,
        "last": view.feed.last,
    }


@post("/form", status_code=200)
async def form(request: Web, table: str, data: Asked) -> dict[str, str]:
    chair = chair_of(request, table)
    help_url = rules_url(chair.view.game, data.verb)
    return {"form": macros("parts/form.html").form(chair, form_for(chair.view, data), help_url)}


@get("/source")
async def source(request: Web, table: str, entry: str) -> dict[str, str]:
    """Give an entry as it was typed, to edit."""
    return {"text": chair_of(request, table).view.feed.entry(entry).body}


@post("/preview", status_code=200)
async def preview(request: Web, table: str, data: Given) -> dict[str, Any]:
    view = chair_of(request, table).view
    try:
        return {"ok": True, "said": view.preview(Typed(data.verb, data.values))}
    except Refused as why:
        return {"ok": False, "said": str(why)}


@post("/complete", status_code=200)
async def complete(request: Web, table: str, data: Given) -> list[dict[str, str]]:
    offered = chair_of(request, table).view.complete(data.line)[:_COMPLETIONS]
    return [{"text": each.text, "help": each.help, "line": data.line[: each.start] + each.text} for each in offered]


@get("/commands")
async def commands(request: Web, table: str) -> Response[str]:
    chair = chair_of(request, table)
    groups = {
        title: [(verb_of(command), help_of(command).partition("\n")[0]) for command in commands]
        for title, commands in chair.view.commands.items()
    }
    return page("commands.html", chair=chair, groups=groups)


@get("/house-rules")
async def house_rules(request: Web, table: str) -> Response[str]:
    return page("house_rules.html", chair=chair_of(request, table))


router = Router("/t/{table:str}", route_handlers=[do, form, source, preview, complete, commands, house_rules])
