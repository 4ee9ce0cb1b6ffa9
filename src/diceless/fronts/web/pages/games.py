"""A game's own web folder: loading its templates, and serving its stylesheet and scripts."""

from collections.abc import MutableMapping
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from typing import Any

from jinja2 import Environment, FunctionLoader, Template
from litestar import Request, Response, Router, get
from markupsafe import Markup

from diceless.fronts.web.pages.rendering import TEMPLATES
from diceless.fronts.web.pages.static import GZIP, checksum, static_files, static_response
from diceless.fronts.web.server.site import Site, site_of
from diceless.kit.display import Offer
from diceless.kit.game import Game, HouseRule
from diceless.service.adventures.samples import has_sample

_SHARED_MACROS = "diceless.html"
_NONE = Markup()


@dataclass(frozen=True)
class GameInfo:
    """What templates are told of a game."""

    name: str
    title: str
    summary: str
    gm_title: str
    house_rules: tuple[HouseRule, ...]
    gm_tools: tuple[Offer, ...]
    show_pack: Offer | None
    has_packs: bool
    has_sample: bool
    practice: str
    """The label of the button that starts a table for one, if the game has that."""
    stylesheet: str
    """The address of its `game.css`, if it has one."""
    how_to_play: Markup
    """Its `how_to_play.html`, if it has one."""
    macros: Any
    """The macros of its `game.html`. Each is optional."""


def game_info(game: Game[Any]) -> GameInfo:
    folder = _web_folder(game)
    return GameInfo(
        game.name,
        game.title,
        game.summary,
        game.gm_title,
        game.house_rules,
        game.gm_tools,
        game.show_pack,
        has_packs=game.read_pack is not None,
        has_sample=has_sample(game),
        practice=game.practice.label if game.practice else "",
        stylesheet=f"{folder.static_url}/game.css" if "game.css" in folder.static else "",
        how_to_play=folder.how_to_play,
        macros=folder.macros,
    )


def games_of(site: Site) -> list[GameInfo]:
    return [game_info(site.service.game(name)) for name in site.service.games]


@dataclass(frozen=True)
class _WebFolder:
    static: dict[str, bytes]
    static_url: str
    macros: Any = None
    how_to_play: Markup = _NONE


class _GameLoader(FunctionLoader):
    """Loads a game's own templates, and of the shared ones only the macros that are meant for games."""

    def __init__(self, web: Traversable) -> None:
        super().__init__(lambda name: (web / name).read_text("utf-8") if (web / name).is_file() else None)

    def load(self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None) -> Template:
        return TEMPLATES.get_template(name) if name == _SHARED_MACROS else super().load(environment, name, globals)


_folders: dict[object, _WebFolder] = {}


def _web_folder(game: Game[Any]) -> _WebFolder:
    if (key := (game.name, game.web)) not in _folders:
        _folders[key] = _read_folder(game.name, game.web)
    return _folders[key]


def _read_folder(name: str, web: Traversable | None) -> _WebFolder:
    static = static_files(web / "static") if web and (web / "static").is_dir() else {}
    url = f"/static/games/{name}/{checksum(static)}"
    if not web:
        return _WebFolder(static, url)
    templates = TEMPLATES.overlay(loader=_GameLoader(web))
    templates.globals = TEMPLATES.globals | {"static": url}
    macros = templates.get_template("game.html").module if (web / "game.html").is_file() else None
    how_to_play = templates.get_template("how_to_play.html").render() if (web / "how_to_play.html").is_file() else ""
    return _WebFolder(static, url, macros, Markup(how_to_play))


@get("/static/games/{name:str}/{version:str}/{file:path}", middleware=[GZIP])
async def static_file(request: Request[Any, Any, Any], name: str, version: str, file: str) -> Response[bytes]:
    service = site_of(request).service
    folder = _web_folder(service.game(name)) if name in service.games else None
    return static_response(folder.static if folder and folder.static_url.endswith(f"/{version}") else {}, file)


router = Router("/", route_handlers=[static_file])
