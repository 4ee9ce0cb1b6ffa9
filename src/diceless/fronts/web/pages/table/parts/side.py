"""The characters and the seats at the side of the table page."""

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from diceless.export import page_prose
from diceless.fronts.web.pages.rendering import macros
from diceless.fronts.web.pages.table.parts.faces import avatar
from diceless.fronts.web.pages.viewer_info import CharacterInfo, ViewerInfo, character_info
from diceless.kit import images
from diceless.kit.people import Character
from diceless.service.read.views import View

_PEOPLE = "table/parts/people.html"
_IN_SCENE, _LISTED = 16, 6
"""The most that are listed of those in the scene, and the number up to which others are added. The rest are folded."""
_REST = "more characters"


class Profile(Struct, frozen=True):
    """What an open sheet shows of a character, besides what the game draws."""

    portrait: images.Shown | None
    may_change: bool
    is_npc: bool
    in_scene: bool
    page: str
    """The name of an NPC's page, if it has one."""
    description: str
    """How that page starts."""


class Side:
    """Draws one seat's side, for as long as the people at the table and their pages stay the same."""

    def __init__(self, view: View, info: ViewerInfo) -> None:
        there = view.in_scene
        self._there = {each.id for each in there}
        own = [each for each in view.characters if each.seat == info.seat][::-1]  # The newest life first.
        company = [each for each in there if each.seat != info.seat]
        here = company[:_LISTED] + own + company[_LISTED:]  # An own sheet is open, and so it is long.
        others = (each for each in view.characters if each.id not in self._there and each.seat != info.seat)
        away = sorted(others, key=lambda c: (c.seat is None, c.id if c.seat else -c.id))  # The newest NPCs first.
        shown = max(_LISTED - len(here), 0)
        self._info = info
        self._groups = self._listed(view, here[:_IN_SCENE]), self._listed(view, away[:shown])
        self._folded = here[_IN_SCENE:] + away[shown:]
        self._rest: list[_Listed] = []
        faces = {seat.id: avatar(view.seat_face(seat.id), seat.name, view.game.gm_title) for seat in info.seats}
        self._end = macros(_PEOPLE).side_end(info, faces)
        self._last: tuple[object, str] = None, ""

    def _listed(self, view: View, characters: list[Character]) -> "list[_Listed]":
        return [_Listed(view, self._info, each, each.id in self._there) for each in characters]

    def draw(self, view: View, info: ViewerInfo) -> str:
        sheets = [[each.draw(view, info) for each in group] for group in self._groups]
        if self._folded and info.opened(_REST):
            self._rest = self._rest or self._listed(view, self._folded)
            sheets.append([each.draw(view, info) for each in self._rest])
        if sheets != self._last[0]:
            here, away, rest, *_ = *sheets, []
            self._last = sheets, macros(_PEOPLE).side(here, away, rest, len(self._folded), _REST, self._end)
        return self._last[1]


class _Listed:
    """A character at the side. The sheet of another seat's is drawn only while it is open."""

    def __init__(self, view: View, info: ViewerInfo, character: Character, in_scene: bool) -> None:
        self._viewer, self._character, self._info = info, character, character_info(info, character)
        self._fold, self._in_scene = f"sheet {character.name}", in_scene
        self._around: tuple[Markup, Markup] | None = None
        """What goes above and below the game's sheet."""
        self._draw_heading(view)

    def _draw_heading(self, view: View) -> None:
        draw, character = macros(_PEOPLE), self._character
        self._dead = view.is_dead(character)
        self._start = draw.sheet_start(self._info, self._fold, avatar(view.face(character), character.name), self._dead)
        self._closed: Markup = draw.closed_sheet(self._start)
        self._last: tuple[object, Markup] = None, self._closed
        """The picture that it was last drawn from, and the result."""

    def draw(self, view: View, info: ViewerInfo) -> Markup:
        """A sheet that has a picture of its own is drawn from that alone, and so only when that changes."""
        if view.is_dead(self._character) != self._dead:
            self._draw_heading(view)
        if not (self._info.mine or info.opened(self._fold)):
            return self._closed
        picture = view.sheet_picture(self._character)
        if picture is None or picture != self._last[0]:
            self._last = picture, self._open(view, info if picture is None else self._viewer, picture)
        return self._last[1]

    def _open(self, view: View, info: ViewerInfo, picture: object) -> Markup:
        draw = macros(_PEOPLE)
        if self._around is None:
            about = self._viewer, self._info, self._profile(view)
            self._around = draw.profile(*about), draw.sheet_links(*about)
        shown, tools = replace(self._info, picture=picture), getattr(info.game.macros, "tools", None)
        drawn: Markup = draw.open_sheet(
            self._start, _sheet(view, info, self._character, shown), tools(info, shown) if tools else "", *self._around
        )
        return drawn

    def _profile(self, view: View) -> Profile:
        """For an NPC that has a page, this queries the database."""
        character = self._character
        page = view.notebook.of_npc(character.name) if character.page else None
        return Profile(
            next(iter(images.shown_in(view.face(character).portrait)), None),
            not view.archived and (self._viewer.is_gm or (self._info.mine and self._viewer.role == "player")),
            character.seat is None,
            self._in_scene,
            page.name if page else "",
            page_prose.rendered(view.notebook.text(page).text).excerpt if page else "",
        )


def sheet(view: View, info: ViewerInfo, character: Character) -> Markup:
    shown = replace(character_info(info, character), picture=view.sheet_picture(character))
    return _sheet(view, info, character, shown)


def _sheet(view: View, info: ViewerInfo, character: Character, shown: CharacterInfo) -> Markup:
    """Draw a sheet with the game's own macro, or from its panels if that draws nothing."""
    drawn = Markup()
    if own := getattr(info.game.macros, "sheet", None):
        drawn = own(info, shown, view.sheet(character).data) if "data" in own.arguments else own(info, shown)
    return drawn if drawn and not drawn.isspace() else macros(_PEOPLE).sheet(view.sheet(character).panels)
