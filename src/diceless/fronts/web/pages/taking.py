"""What a seat can take away: the story as it saw it, and its characters. A character can also be brought."""

from functools import partial

from litestar import Response, Router, get, post
from litestar.response import Stream

from diceless.export import characters
from diceless.export.formats import STORY_FORMATS
from diceless.export.story import Story
from diceless.fronts.web.pages.drawing import page
from diceless.fronts.web.pages.sending import download, upload_of
from diceless.fronts.web.pages.visitors import Chair, Web, chair_of, go
from diceless.kit.errors import Refused, Unreadable
from diceless.kit.names import find
from diceless.kit.people import PUBLIC


def _page(chair: Chair, why: str = "") -> Response[str]:
    own = [each for each in chair.view.characters if chair.is_gm or each.seat == chair.view.me.id]
    return page("downloads.html", 422 if why else 200, chair=chair, formats=STORY_FORMATS, characters=own, why=why)


@get("/downloads")
async def downloads(request: Web, table: str) -> Response[str]:
    return _page(chair_of(request, table))


@get("/downloads/story")
async def story(request: Web, table: str, format: str, public: bool = False) -> Stream:
    chair, chosen = chair_of(request, table), STORY_FORMATS[find(format, STORY_FORMATS, "format")]
    site = chair.site
    site.pace(("downloads", chair.visitor.account), site.settings.rate)  # One a second.
    view = site.service.view(table, PUBLIC) if public else chair.view
    name = view.name if public else f"{view.name} - {view.me.name}"
    return await download(name + chosen.suffix, chosen.media_type, partial(chosen.write, Story(view)))


@get("/downloads/character")
async def character(request: Web, table: str, name: str) -> Stream:
    content = characters.write(chair_of(request, table).view, name)
    return await download(f"{name}.toml", "application/toml", lambda out: out.write(content))


@post("/characters")
async def bring_character(request: Web, table: str) -> Response[str]:
    chair = chair_of(request, table)
    try:
        chair.site.pace(chair.visitor.account)
        characters.read(chair.site.service, table, chair.member.seat, await (await upload_of(request)).read())
    except (Refused, Unreadable) as why:
        return _page(chair, str(why))
    return go(request, chair.url())


router = Router("/t/{table:str}", route_handlers=[downloads, story, character, bring_character])
