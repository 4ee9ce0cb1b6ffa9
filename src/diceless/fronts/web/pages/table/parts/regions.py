"""The regions around the story, which are drawn again whenever the state of play changes."""

from markupsafe import Markup

from diceless.fronts.web.pages.rendering import macros
from diceless.fronts.web.pages.table.parts.card import card_for
from diceless.fronts.web.pages.table.parts.hidden_npcs import hidden_names
from diceless.fronts.web.pages.viewer_info import ViewerInfo, character_info, with_picture
from diceless.fronts.web.pages.visitors import Viewer
from diceless.kit.commands import fields_of
from diceless.kit.people import Character
from diceless.service.read.views import View

_REGIONS = "table/parts/regions.html"
_SHEETS = 6
"""The most sheets that are drawn at the side. The other characters get a button each."""


def regions(viewer: Viewer) -> dict[str, str]:
    """Draw each region, by the id of the element that holds it."""
    view, draw = viewer.view, macros(_REGIONS)
    info, audiences = with_picture(viewer, view.prompts), view.audiences
    whisper = view.grammar.command("whisper")
    reply_inputs = [info.role, info.archived, [seat.id for seat in info.seats], [name for name, _ in audiences]]
    return {
        "scene": draw.scene(info, view.scene),
        "card": macros("table/parts/card.html").card(info, card_for(view, info), reply_inputs),
        "board": draw.board(info, () if hasattr(info.game.macros, "board") else view.board),
        "side": _side(view, info),
        "composer-options": draw.composer_options(
            info,
            speakers=[each.name for each in view.characters if info.is_gm or each.seat == info.seat],
            hidden=hidden_names(view),
            listeners=view.choices(whisper, fields_of(whisper)[0]),
            readers=view.readers,
            audiences=audiences,
            may_undo=view.may_undo,
        ),
    }


def _side(view: View, info: ViewerInfo) -> Markup:
    """The seat's own characters come first, then the other players', then the newest NPCs."""
    cast = sorted(view.characters, key=lambda c: (c.seat != view.me.id, c.seat is None, c.id if c.seat else -c.id))
    sheets = [(character_info(info, each), sheet(view, info, each)) for each in cast[:_SHEETS]]
    drawn: Markup = macros(_REGIONS).side(info, sheets, [each.name for each in cast[_SHEETS:]])
    return drawn


def sheet(view: View, info: ViewerInfo, character: Character) -> Markup:
    """Draw a sheet with the game's own macro, or from its panels if that draws nothing."""
    drawn = Markup()
    if own := getattr(info.game.macros, "sheet", None):
        asked_for = {"data": view.sheet(character).data} if "data" in own.arguments else {}
        drawn = own(info, character_info(info, character), **asked_for).strip()
    return drawn or macros(_REGIONS).sheet(view.sheet(character).panels)
