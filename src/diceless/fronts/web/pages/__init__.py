"""The pages that people see. The server draws all HTML; the scripts in `static` only send forms and swap parts in.

A handler runs in a thread, since it may wait for the database. The few that are `async` hand such work to one.
"""

from litestar import Response, Router
from litestar.di import Provide
from litestar.exceptions import HTTPException

from diceless.fronts.web.pages import games, images, rules, static
from diceless.fronts.web.pages.account import devices, installing, joining, notifications, people, push, returning
from diceless.fronts.web.pages.admin import hosting, tables
from diceless.fronts.web.pages.home import front, new_table, trials
from diceless.fronts.web.pages.notebook import files as notebook_files
from diceless.fronts.web.pages.notebook import routes as notebook
from diceless.fronts.web.pages.rendering import page
from diceless.fronts.web.pages.table import commands, company, downloads, pack, prepared, reading, scenes, socket
from diceless.fronts.web.pages.visitors import NotAllowed, SeatLost, WebRequest, form_of
from diceless.fronts.web.server.site import TooFast
from diceless.kit.errors import DicelessError, NotFound, Refused

_STATUS = ((NotFound, 404), (NotAllowed, 403), (TooFast, 429), (Refused, 422), (DicelessError, 503))


def _error_page(request: WebRequest, error: Exception) -> Response[str]:
    """Say what went wrong: as a page, or as a bare sentence for our own scripts."""
    if isinstance(error, DicelessError):
        status, why = next(status for kind, status in _STATUS if isinstance(error, kind)), error.for_buttons
    elif isinstance(error, HTTPException) and error.status_code < 500:
        status = error.status_code
        why = "That is too long to send. Send it in parts." if status == 413 else "That request made no sense here."
    else:
        status, why = 500, "Something went wrong on the server. Nothing that was saved is lost; try again."
    if request.headers.get("accept") == "application/json":
        return Response(why, status_code=status, media_type="text/plain")
    return page("error.html", status, why=why, seat_lost=isinstance(error, SeatLost))


router = Router(
    "/",
    route_handlers=[
        each.router
        for each in (
            front,
            new_table,
            trials,
            games,
            images,
            joining,
            returning,
            hosting,
            devices,
            people,
            rules,
            reading,
            scenes,
            commands,
            company,
            socket,
            notebook,
            notebook_files,
            downloads,
            prepared,
            pack,
            tables,
            notifications,
            push,
            installing,
            static,
        )
    ],
    dependencies={"form": Provide(form_of)},
    exception_handlers={Exception: _error_page},
)
