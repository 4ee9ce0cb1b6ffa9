"""The web application: the pages, the API and the health check, behind the guards."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from typing import Any

from litestar import Litestar, Request, Response, route
from litestar.datastructures import State
from litestar.exceptions import HTTPException, WebSocketDisconnect
from litestar.types import ASGIApp, Scope

from diceless.fronts.web import api, pages
from diceless.fronts.web.guards import MOST_BODY, guarded
from diceless.fronts.web.post.mailer import Mailer
from diceless.fronts.web.site import Settings, Site, site_of
from diceless.kit.errors import DicelessError, Refused
from diceless.service.access import Access
from diceless.service.live import Live
from diceless.service.service import Service

logger = logging.getLogger(__name__)


@route("/health", http_method=["GET", "HEAD"])
async def health(request: Request[Any, Any, Any]) -> Response[str]:
    try:
        site_of(request).service.due_tables()
    except DicelessError as error:
        return Response(str(error), status_code=503, media_type="text/plain")
    return Response("ready", media_type="text/plain")


async def _log_failure(error: Exception, scope: Scope) -> None:
    """Log the route's pattern, never the path, which may hold a key."""
    if not isinstance(error, (Refused, HTTPException, WebSocketDisconnect)):
        logger.error("request failed", exc_info=error, extra={"route": scope.get("path_template")})


def create_app(service: Service, settings: Settings) -> ASGIApp:
    site = Site(service, Live(service), Access(service), settings)

    @asynccontextmanager
    async def running(_: Litestar) -> AsyncIterator[None]:
        mail = Mailer(service, settings.smtp, settings.url).running() if settings.smtp else nullcontext()
        async with site.live, mail:
            yield

    app = Litestar(
        [api.router, pages.router, health],
        state=State({"site": site}, deep_copy=False),
        lifespan=[running],
        after_exception=[_log_failure],
        request_max_body_size=MOST_BODY,
        openapi_config=None,
        logging_config=None,
    )
    return guarded(app, settings)
