"""What goes on the card above the composer: whom play waits for, and what the seat may do meanwhile."""

from dataclasses import dataclass

from diceless.fronts.web.pages.rules import rules_url
from diceless.fronts.web.pages.viewer_info import SeatInfo, ViewerInfo
from diceless.kit.display import Prompt
from diceless.service.read.views import View


@dataclass(frozen=True)
class Card:
    mine: list[Prompt]
    """What play waits for from this seat."""
    theirs: list[tuple[Prompt, str]]
    """What it waits for from others, each with the seat's name."""
    waiting_for: list[SeatInfo]
    optional: list[Prompt]
    folded: list[Prompt]
    """The optional prompts that are behind "Other things you can do"."""
    due: dict[str, str]
    """By a prompt's key: its deadline in words, or "" if it has none."""
    rules_url: str
    paused: bool
    needs_players: bool
    """The GM sits alone at a new table."""
    adventure_goes_on: bool
    go_on_as: int | None
    """The GM's seat, if the visitor should switch to it to start a sample's next part."""
    private_scene: str
    """The name of the private scene that the GM is in, if any."""


def card_for(view: View, viewer: ViewerInfo) -> Card:
    mine, goes_on = view.awaited, view.adventure_goes_on
    needed = [prompt for prompt in view.prompts if not prompt.optional]
    theirs = [prompt for prompt in needed if prompt.seat != viewer.seat]
    optional = [prompt for prompt in view.prompts if prompt.optional]
    if not viewer.is_gm and any(view.grammar.command(o.verb).makes_character for p in optional for o in p.offers):
        shown = optional[::-1]
    elif needed:
        shown = [prompt for prompt in optional if prompt.conflict and not mine]
    else:
        shown = optional
    holds_gm = any(seat.held and seat.id == view.gm.id for seat in viewer.seats)
    return Card(
        mine=mine,
        theirs=[(prompt, view.seat_name(prompt.seat)) for prompt in theirs],
        waiting_for=[seat for seat in viewer.seats if any(prompt.seat == seat.id for prompt in theirs)],
        optional=shown,
        folded=[prompt for prompt in optional if prompt not in shown],
        due={prompt.key: view.due_text(prompt) for prompt in mine + theirs[:1]},
        rules_url=rules_url(view.game, next((offer.verb for prompt in mine for offer in prompt.offers), "")),
        paused=view.paused,
        needs_players=viewer.is_gm and len(viewer.seats) == 1 and not view.characters and not view.archived,
        adventure_goes_on=goes_on,
        go_on_as=view.gm.id if goes_on and holds_gm and not needed and not viewer.is_gm else None,
        private_scene=view.scene if viewer.is_gm and view.me.scene else "",
    )
