"""The web application: the pages, the API and the health check, behind the guards."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

from litestar import Litestar
from litestar.datastructures import State
from litestar.exceptions import HTTPException, WebSocketDisconnect
from litestar.types import ASGIApp, Scope

from diceless import blocking
from diceless.fronts.web import pages
from diceless.fronts.web.api import routes
from diceless.fronts.web.hosting.sharing import Sharing
from diceless.fronts.web.server.guards import MOST_BODY, guarded
from diceless.fronts.web.server.health import health_check
from diceless.fronts.web.server.site import Settings, Site
from diceless.kit.errors import Refused
from diceless.service.service import Service

logger = logging.getLogger(__name__)


async def _log_failure(error: Exception, scope: Scope) -> None:
    """Log the route's pattern, never the path, which may hold a key."""
    if not isinstance(error, (Refused, HTTPException, WebSocketDisconnect)):
        logger.error("request failed", exc_info=error, extra={"route": scope.get("path_template")})


def create_app(service: Service, settings: Settings, sharing: Sharing | None = None) -> ASGIApp:
    site = Site(service, settings, sharing or Sharing(service, settings.url))

    @asynccontextmanager
    async def running(_: Litestar) -> AsyncIterator[None]:
        jobs = site.mailer, site.pusher, site.backups
        mail, push, backups = (each.running() if each else nullcontext() for each in jobs)
        async with site.live, mail, push, backups, site.sharing.running():
            with blocking.forbidden():
                yield

    app = Litestar(
        [routes.router, pages.router, health_check(service)],
        state=State({"site": site}, deep_copy=False),
        lifespan=[running],
        after_exception=[_log_failure],
        request_max_body_size=MOST_BODY,
        openapi_config=None,
        logging_config=None,
    )
    return guarded(app, site.addresses)
