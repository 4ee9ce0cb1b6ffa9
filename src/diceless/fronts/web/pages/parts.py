"""The parts of the table page that change during play: the story's entries, and the regions around them."""

from collections.abc import Sequence

from diceless.fronts.web.pages.drawing import macros
from diceless.fronts.web.pages.hidden import hidden_names
from diceless.fronts.web.pages.rules import rules_url
from diceless.fronts.web.pages.visitors import Chair
from diceless.kit.commands import fields_of
from diceless.kit.people import Character
from diceless.service.notices import Notices
from diceless.service.results import Entry
from diceless.service.views import View

_SHEETS = 6
"""The most sheets that are drawn at the side. The other characters get a button each."""


def story(chair: Chair, entries: Sequence[Entry]) -> str:
    draw, notices = macros("parts/story.html").entry, Notices(chair.view)
    return "".join(draw(chair, each, notices.of(each) is not None) for each in entries)


def _cast(view: View) -> tuple[list[Character], list[Character]]:
    """Give the characters whose sheets are drawn, and the rest: the seat's own, the players', then the newest NPCs."""
    cast = sorted(view.characters, key=lambda c: (c.seat != view.me.id, c.seat is None, c.id if c.seat else -c.id))
    return cast[:_SHEETS], cast[_SHEETS:]


def regions(chair: Chair) -> dict[str, str]:
    """Draw what depends on the state of play, by the id of the element that holds it."""
    view, around = chair.view, macros("parts/around.html")
    whisper = view.grammar.command("whisper")
    verb = next((offer.verb for prompt in view.awaited for offer in prompt.offers), "")
    return {
        "scene": around.scene(chair),
        "card": macros("parts/card.html").card(chair, rules_url(view.game, verb)),
        "board": around.board(chair),
        "side": around.side(chair, *_cast(view)),
        "voices": around.voices(chair, view.choices(whisper, fields_of(whisper)[0]), hidden_names(view)),
    }
