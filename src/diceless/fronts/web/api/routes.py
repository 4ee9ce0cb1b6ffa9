"""The HTTP API, for programs that hold a seat's token. Every failure has "ok" and "reply"."""

import asyncio
from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing
from functools import partial
from typing import Any

import msgspec
from litestar import Request, Response, Router, WebSocket, get, post, websocket
from litestar.connection import ASGIConnection
from litestar.exceptions import HTTPException, NotAuthorizedException, ValidationException

from diceless import blocking
from diceless.fronts.web.api.openapi import document
from diceless.fronts.web.api.schemas import MOST_KEY, Answer, CommandBody, Page, shown
from diceless.fronts.web.server.site import TooFast, site_of
from diceless.fronts.web.server.sockets import GONE, bearer_token, stream
from diceless.fronts.web.server.uploads import TooLarge, receive_image
from diceless.kit import limits
from diceless.kit.errors import DicelessError, NotFound, Refused, Unavailable
from diceless.kit.text.names import fold
from diceless.service import results

Connection = ASGIConnection[Any, Any, Any, Any]

_STATUS: dict[type[DicelessError], int] = {TooFast: 429, TooLarge: 413, NotFound: 404, Refused: 422, Unavailable: 503}
_decode = msgspec.json.Decoder(CommandBody).decode
_encode = msgspec.json.Encoder().encode


def _seat(connection: Connection, fresh: bool = True) -> tuple[str, int]:
    """Give the table in the path and the token's seat at it."""
    key = site_of(connection).access.check(bearer_token(connection), "token", fresh)
    if key is None or key.table is None or key.seat is None or fold(key.table) != fold(connection.path_params["table"]):
        raise NotAuthorizedException(
            "Send this table's token as “Authorization: Bearer TOKEN”. “diceless token TABLE SEAT” makes one.",
            headers={"WWW-Authenticate": "Bearer"},
        )
    return key.table, key.seat


def _after(connection: Connection) -> int:
    after = connection.query_params.get("after", "0")
    if not (after.isascii() and after.removeprefix("-").isdecimal() and len(after) < 20):
        raise ValidationException("“after” must be a whole number: the last seq that you have, or 0.")
    return int(after)


def _command(body: bytes) -> str | results.CommandFields:
    try:
        order = _decode(body)
    except (ValueError, RecursionError) as error:
        raise ValidationException(f'The body must be JSON such as {{"text": "help"}}: {error}.') from None
    if order.command is None and order.text is not None:
        return order.text
    if order.command is None or order.text is not None or not isinstance(verb := order.command.pop("verb", 0), str):
        raise ValidationException('Send either "text", or "command" with its "verb" and fields.')
    return results.CommandFields(verb, order.command)


@post("/tables/{table:str}/commands")
async def commands(request: Request[Any, Any, Any]) -> Response[bytes]:
    site, check = site_of(request), partial(_seat, request, fresh=False)
    table, seat = await blocking.run(check)
    key = request.headers.get("idempotency-key") or None
    if key and not (len(key) <= MOST_KEY and key.isprintable()):
        raise ValidationException(f"An Idempotency-Key holds up to {MOST_KEY} printable characters.")
    result = await site.submit(results.Request(table, seat, _command(await request.body()), key, check=check))
    if not result.ok:  # A seat that was removed gets 404, not 422.
        await blocking.run(site.service.view, table, seat, fresh=False)
    return _json(Answer(result.ok, result.reply, result.data), 200 if result.ok else 422)


@post("/tables/{table:str}/images", request_max_body_size=limits.IMAGE_BYTES)
async def images(request: Request[Any, Any, Any]) -> Response[bytes]:
    return _json(await receive_image(request, *await asyncio.to_thread(_seat, request)))


@get("/tables/{table:str}/log", sync_to_thread=True)
def log(request: Request[Any, Any, Any]) -> Response[bytes]:
    feed = site_of(request).service.view(*_seat(request)).feed
    return _json(Page([shown(entry) for entry in feed.after(_after(request))]))


@websocket("/tables/{table:str}/live")
async def live(socket: WebSocket[Any, Any, Any]) -> None:
    site, token = site_of(socket), bearer_token(socket)
    try:
        (table, seat), after = await asyncio.to_thread(_seat, socket), _after(socket)
        await asyncio.to_thread(site.service.view, table, seat)
    except (HTTPException, DicelessError):
        await socket.close(GONE)
        return

    def has_token() -> bool:
        return site.access.check(token, "token", fresh=False) is not None

    def check_token() -> None:
        if not has_token():
            raise NotFound("That token has been revoked.")

    async def messages() -> AsyncGenerator[Iterable[str], None]:
        async with aclosing(site.live.followers.follow(table, seat, after, check_token)) as following:
            async for entries, view in following:
                del view  # An idle socket must not keep its table in memory.
                yield [_encode(shown(entry)).decode() for entry in entries]

    await stream(socket, messages(), has_token)


@get("/openapi.json", sync_to_thread=True)
def openapi(request: Request[Any, Any, Any]) -> Response[bytes]:
    service = site_of(request).service
    return _json(document([service.game(name) for name in service.games]))


def _json(content: object, status: int = 200, headers: dict[str, str] | None = None) -> Response[bytes]:
    return Response(_encode(content), status_code=status, media_type="application/json", headers=headers)


def _ours(_: object, error: DicelessError) -> Response[bytes]:
    status = _STATUS.get(type(error), 409)  # Any other error is a damaged table.
    return _json(Answer(False, str(error), {}), status, {"Retry-After": "1"} if status in (429, 503) else None)


def _http(_: object, error: HTTPException) -> Response[bytes]:
    return _json(Answer(False, error.detail, {}), error.status_code, error.headers)


router = Router(
    "/api",
    route_handlers=[commands, images, log, live, openapi],
    exception_handlers={DicelessError: _ours, HTTPException: _http},
)
