"""The parts of the table page that change during play: the story's entries, and the regions around them."""

from collections.abc import Sequence

from diceless.fronts.web.pages.rendering import macros
from diceless.fronts.web.pages.rules import rules_url
from diceless.fronts.web.pages.table.hidden import hidden_names
from diceless.fronts.web.pages.visitors import Viewer
from diceless.kit.commands import fields_of
from diceless.kit.people import Character
from diceless.service.accounts.notices import Notices
from diceless.service.read.views import View
from diceless.service.results import Entry

_SHEETS = 6
"""The most sheets that are drawn at the side. The other characters get a button each."""


def story(viewer: Viewer, entries: Sequence[Entry]) -> str:
    draw, notices = macros("table/parts/story.html").entry, Notices(viewer.view)
    return "".join(draw(viewer, each, notices.of(each) is not None) for each in entries)


def _cast(view: View) -> tuple[list[Character], list[Character]]:
    """Give the characters whose sheets are drawn, and the rest: the seat's own, the players', then the newest NPCs."""
    cast = sorted(view.characters, key=lambda c: (c.seat != view.me.id, c.seat is None, c.id if c.seat else -c.id))
    return cast[:_SHEETS], cast[_SHEETS:]


def regions(viewer: Viewer) -> dict[str, str]:
    """Draw what depends on the state of play, by the id of the element that holds it."""
    view, around = viewer.view, macros("table/parts/regions.html")
    whisper = view.grammar.command("whisper")
    verb = next((offer.verb for prompt in view.awaited for offer in prompt.offers), "")
    return {
        "scene": around.scene(viewer),
        "card": macros("table/parts/card.html").card(viewer, rules_url(view.game, verb)),
        "board": around.board(viewer),
        "side": around.side(viewer, *_cast(view)),
        "voices": around.voices(viewer, view.choices(whisper, fields_of(whisper)[0]), hidden_names(view)),
    }
