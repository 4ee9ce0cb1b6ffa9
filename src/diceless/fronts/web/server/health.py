"""`/health`: ready means that a command could be saved."""

import asyncio
import time

from litestar import Response, route
from litestar.handlers import HTTPRouteHandler

from diceless.kit.errors import DicelessError
from diceless.service.service import Service

_CACHE_SECONDS = 0.25
"""How long a test write's result is reused, since anyone may ask."""
_TIMEOUT_SECONDS = 3


def health_check(service: Service) -> HTTPRouteHandler:
    trial: asyncio.Task[str] | None = None
    cached_until = 0.0

    def try_saving() -> str:
        """Give what is wrong, if anything."""
        nonlocal cached_until
        try:
            service.try_saving()
        except DicelessError as error:
            return str(error)
        finally:
            cached_until = time.monotonic() + _CACHE_SECONDS
        return ""

    @route("/health", http_method=["GET", "HEAD"])
    async def health() -> Response[str]:
        nonlocal trial
        if trial is None or (
            trial.done() and (time.monotonic() > cached_until or (service.db.write_failed and not trial.result()))
        ):
            trial = asyncio.create_task(asyncio.to_thread(try_saving))
        try:
            fault = await asyncio.wait_for(asyncio.shield(trial), _TIMEOUT_SECONDS)
        except TimeoutError:
            fault = f"The database has not saved anything in {_TIMEOUT_SECONDS} seconds."
        return Response(fault or "ready", status_code=503 if fault else 200, media_type="text/plain")

    return health
