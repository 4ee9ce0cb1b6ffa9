"""Drawing templates. Every value is escaped, unless it is `Markup`."""

import gzip
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from litestar import Request, Response

from diceless.export.story import sentences
from diceless.fronts.web.pages.compiler import Compiler
from diceless.fronts.web.pages.fragments import kept
from diceless.fronts.web.pages.static import PAGE_VERSION, STATIC_URL
from diceless.kit import limits
from diceless.kit.display import Offer
from diceless.kit.text.direction import isolated
from diceless.kit.text.names import clipped, counted, listed, titled

_WEB = Path(__file__).parent.parent
_encode = msgspec.json.Encoder().encode


def plain_json(value: object) -> str:
    return _encode(value).decode()


class _Carried(msgspec.Struct, omit_defaults=True):
    """An offer as its button carries it."""

    label: str = ""
    verb: str = ""
    values: dict[str, Any] = {}
    ask: Sequence[str] | None = None
    detail: str = ""
    prompt: str | None = None
    readers: str | None = None
    bare: bool = False
    order: str | None = None
    step: dict[str, Any] | None = None


def _offer_json(
    offer: Offer,
    prompt: str = "",
    readers: str = "",
    bare: bool = False,
    order: str | None = None,
    step: dict[str, Any] | None = None,
) -> str:
    carried = _Carried(
        offer.label, offer.verb, offer.values, offer.ask or None, offer.detail or "",
        prompt or None, readers or None, bare, order, step,
    )  # fmt: skip
    return _encode(carried).decode()


@lru_cache(maxsize=256)
def _minute(minutes: int) -> str:
    return datetime.fromtimestamp(minutes * 60, UTC).strftime("%Y-%m-%dT%H:%MZ")


TEMPLATES = Environment(
    loader=FileSystemLoader(_WEB / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.code_generator_class = Compiler
TEMPLATES.globals |= {
    "static": STATIC_URL,
    "page_version": PAGE_VERSION,
    "Offer": Offer,
    "kept": kept,
    "limits": limits,
}
TEMPLATES.filters |= {
    "moment": lambda at: _minute(at // 60),
    "without_seq": partial(msgspec.structs.replace, seq=0),
    "offered": _offer_json,
    "plain_json": plain_json,
    "counted": counted,
    "listed": listed,
    "clipped": clipped,
    "isolated": isolated,
    "titled": titled,
    "sentences": sentences,
}


def page(template: str, status: int | None = None, why: str = "", **values: Any) -> Response[str]:
    """Draw a page. `why` is the reason for which its form has been refused."""
    html = TEMPLATES.get_template(template).render(values, why=why)
    return Response(html, status_code=status or (422 if why else 200), media_type="text/html")


def compressed(request: Request[Any, Any, Any], drawn: Response[str]) -> Response[Any]:
    """Only for pages that repeat nothing from their address, or the size would let another site guess at secrets."""
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return drawn
    headers = {"content-encoding": "gzip", "vary": "Accept-Encoding"}
    return Response(gzip.compress(drawn.content.encode(), 5), media_type=drawn.media_type, headers=headers)


@cache
def macros(template: str) -> Any:
    """Give a template's macros, to call as functions. They take no arguments by name."""
    return TEMPLATES.get_template(template).module
