"""The regions around the story, which are drawn again whenever the state of play changes."""

from collections.abc import Callable, Collection
from functools import cache, partial
from zlib import crc32

from markupsafe import Markup

from diceless.fronts.web.pages.notebook.links import with_links
from diceless.fronts.web.pages.rendering import macros, plain_json
from diceless.fronts.web.pages.table.parts.card import askable, card_for, places_to_name
from diceless.fronts.web.pages.table.parts.hidden_npcs import hidden_names
from diceless.fronts.web.pages.table.parts.letters import with_letters
from diceless.fronts.web.pages.table.parts.side import Side
from diceless.fronts.web.pages.viewer_info import ViewerInfo, viewer_info, with_play
from diceless.fronts.web.pages.visitors import Viewer
from diceless.fronts.web.server.batches import Steps, finished
from diceless.kit.commands import fields_of
from diceless.service.read.view_as import ViewAs
from diceless.service.read.views import View

_REGIONS = "table/parts/regions.html"


class Regions:
    """Draws one seat's regions. What depends only on the people at the table is drawn once, when this is made."""

    def __init__(self, viewer: Viewer) -> None:
        view, draw = viewer.view, macros(_REGIONS)
        self.info = info = viewer_info(viewer)
        self._people = _people(viewer)
        self._places = places_to_name(view)
        self._scenes = _scene_regions(view, info)

        whisper = view.grammar.command("whisper")
        places = [(each.key, each.title if each.key else "", each.here, each.readers) for each in view.threads.values()]
        speakers = [each.name for each in view.characters if info.is_gm or each.seat == info.seat]
        listeners = view.choices(whisper, fields_of(whisper)[0])
        self._composer: Callable[[bool], Markup] = cache(
            partial(draw.composer_options, info, speakers, hidden_names(view), listeners, places, askable(view))
        )
        reply_inputs = [info.role, info.archived, [seat.id for seat in info.seats], [each[:2] for each in places]]
        portraits = crc32("".join(view.portraits).encode())
        self._reply_inputs = Markup.escape(plain_json([*reply_inputs, portraits]))

        self._side = Side(view, info)

    def fit(self, viewer: Viewer) -> bool:
        """Are the people at the table still those whom this was made for?"""
        return self._people == _people(viewer)

    def draw(self, view: View, unfolded: Collection[str] | None = ()) -> Steps[dict[str, str]]:
        """Draw each region, by the id of the element that holds it."""
        prompts = view.prompts
        yield
        info, draw = with_play(self.info, view, prompts, unfolded), macros(_REGIONS)
        yield
        shown = card_for(view, info, self._places)
        yield
        card = macros("table/parts/card.html").card(info, shown, self._reply_inputs)
        yield
        own_board = getattr(info.game.macros, "board", None)
        board = own_board(info) if own_board else draw.panels(view.board)
        yield
        return {
            **self._scenes,
            "card": with_letters(view, card),
            "board": with_letters(view, board) if board and not board.isspace() else draw.empty_board(info.game),
            "side": self._side.draw(view, info),
            "composer-options": self._composer(view.may_undo),
        }


def regions(viewer: Viewer, unfolded: Collection[str] | None = ()) -> dict[str, str]:
    return finished(Regions(viewer).draw(viewer.view, unfolded))


def _scene_regions(view: View, info: ViewerInfo) -> dict[str, str]:
    """The GM is in whichever scene's thread they read. A player may read any of theirs, so each is drawn for them."""
    draw, threads = macros("table/parts/stage.html"), list(view.threads.values())
    one_thread = info.is_gm or isinstance(view, ViewAs)
    scenes = [(each, with_links(view, info, each.text)) for each in threads if each.here or not one_thread]
    return {
        "scene": macros(_REGIONS).scene(info, view.scene),
        "threads": draw.tabs(threads) if threads[1:] else "",
        "stage": draw.stage(info, scenes, view.counters),
        "scene-tools": macros(_REGIONS).scene_tools(info),
    }


def _people(viewer: Viewer) -> object:
    return viewer.view.people_stamp, viewer.held, viewer.visitor.host
