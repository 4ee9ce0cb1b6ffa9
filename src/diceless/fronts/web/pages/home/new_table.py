"""The New table form."""

import asyncio
from functools import partial

from litestar import Response, Router, get, post
from litestar.datastructures import UploadFile
from litestar.exceptions.http_exceptions import RequestEntityTooLarge

from diceless.fronts.web.pages.file_transfer import in_worker_thread
from diceless.fronts.web.pages.games import games_of
from diceless.fronts.web.pages.home.creators import count_new_table, creator_of
from diceless.fronts.web.pages.rendering import page
from diceless.fronts.web.pages.visitors import Visitor, WebRequest, form_of, redirect, table_url
from diceless.fronts.web.server.guards import MOST_BODY
from diceless.fronts.web.server.site import Site, TooFast, site_of
from diceless.kit import limits
from diceless.kit.errors import DicelessError, Refused, Unreadable
from diceless.kit.text.files import NO_REDIRECTING, decode
from diceless.kit.text.names import clipped
from diceless.service.notebook.files.archive import Archive
from diceless.service.write.creation import GM_SEAT

_MOST_PACK = f"{limits.PACK / 1e6:g} MB"
_MOST_ADVENTURE = f"{limits.ADVENTURE_BYTES / 1e6:g} MB"
_MOST_UPLOAD = limits.ADVENTURE_BYTES + 10 * limits.PACK
"""Bytes of the New table form that are read, so that it can be shown again as filled in if its file is too large."""
_FROM_ADVENTURE = "~adventure"
"""What that form sends in place of a game, for a table from an adventure. It is the name of its file field too."""


def _new_page(site: Site, form: dict[str, str], why: DicelessError | None = None) -> Response[str]:
    return page(
        "home/new_table.html",
        429 if isinstance(why, TooFast) else None,
        games=games_of(site),
        form=form,
        why=str(why or ""),
        most_pack=_MOST_PACK,
        most_adventure=_MOST_ADVENTURE,
        from_adventure=_FROM_ADVENTURE,
    )


def _pack(file: UploadFile | None, form: dict[str, str], game: str) -> str | None:
    """Give the chosen pack, or None for ours. A browser forgets the file when a form is refused, so ask again."""
    ours, name = form.get(f"{game}.our-pack"), form.get(f"{game}.pack-name")
    if file and ours:
        raise Refused("You chose a pack, and also ticked the box for ours. Do just one of these.")
    if file is None:
        if name and not ours:
            raise Refused(f"Choose your pack “{clipped(name)}” again, or tick the box to play with ours.")
        return None
    if len(content := file.file.read(limits.PACK + 1)) > limits.PACK:
        raise Refused(
            f"“{clipped(file.filename)}” is larger than the limit of {_MOST_PACK} for a pack. Choose a smaller file."
        )
    if not (text := decode(content, "That pack", NO_REDIRECTING)).strip():
        raise Refused(f"The pack “{clipped(file.filename)}” is empty. Choose another file.")
    return text


@get("/new", sync_to_thread=True)
def new_table(request: WebRequest) -> Response[str]:
    creator_of(request)
    return _new_page(site_of(request), {})


@post("/new", request_max_body_size=_MOST_UPLOAD)
async def create(request: WebRequest) -> Response[str]:
    site, visitor = site_of(request), await asyncio.to_thread(creator_of, request)  # Before the body is read.
    try:
        form = await form_of(request)
    except RequestEntityTooLarge:
        most = f"{_MOST_PACK} for a pack, or {_MOST_ADVENTURE} for an adventure"
        return _new_page(site, {}, Refused(f"That file is larger than the limit of {most}. Choose a smaller one."))
    uploads = {game: (await request.form()).get(f"{game}.pack") for game in site.service.games}
    files = {game: file for game, file in uploads.items() if isinstance(file, UploadFile)}
    form |= {f"{game}.pack-name": file.filename for game, file in files.items()}
    if sum(map(len, form.values())) > MOST_BODY:
        raise RequestEntityTooLarge
    create = partial(_create, request, visitor, form, files, (await request.form()).get(_FROM_ADVENTURE))
    return await (
        in_worker_thread(request, create) if form.get("game") == _FROM_ADVENTURE else asyncio.to_thread(create)
    )


def _create(
    request: WebRequest, visitor: Visitor, form: dict[str, str], packs: dict[str, UploadFile], adventure: object
) -> Response[str]:
    site, name, gm = site_of(request), form.get("name", ""), form.get("gm", "").strip()
    try:
        count_new_table(request, visitor)
        if form.get("game") != _FROM_ADVENTURE:
            game = site.service.game(form.get("game", ""))
            rules = {rule.name: value for rule in game.house_rules if (value := form.get(f"{game.name}.{rule.name}"))}
            table = site.service.create(name, game.name, gm, _pack(packs.get(game.name), form, game.name), rules).name
        elif isinstance(adventure, UploadFile):
            table = site.service.start_adventure(name, Archive.of_zip(adventure.file), gm).name
        else:
            raise Refused("Choose the adventure's file, which is a zip.")
    except (Refused, Unreadable) as why:
        return _new_page(site, form, why)
    site.access.admit(visitor.account, table, GM_SEAT)
    return redirect(request, table_url(table), visitor)


router = Router("/", route_handlers=[new_table, create])
