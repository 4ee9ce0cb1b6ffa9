"""What goes on the card above the composer: whom play waits for, and what the seat may do meanwhile."""

from collections.abc import Iterator
from itertools import groupby
from math import inf
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from diceless.fronts.web.pages.rules import rules_url
from diceless.fronts.web.pages.viewer_info import SeatInfo, ViewerInfo
from diceless.kit.display import Prompt
from diceless.service.read.views import View

FEW = 4
"""Of a longer list of prompts, the rest are folded away, and drawn only when they are opened."""
_LINE = attrgetter("scene", "is_question")


class Place(Struct, frozen=True):
    """The scene that a prompt belongs to. The page names it unless it shows that scene's thread."""

    thread: int
    text: str
    here: bool
    """The seat is there."""


class Wait(Struct, frozen=True):
    seats: list[SeatInfo]
    prompts: list[Prompt]
    due: str
    """The soonest of their deadlines, in words."""


class Card(Struct, frozen=True):
    mine: list[tuple[Prompt, str]]
    """What play waits for from this seat, and then what is suggested to it, each with any deadline in words."""
    theirs: list[Prompt]
    """What it waits for from others."""
    waits: list[Wait]
    """The same as lines: in each scene one for moves, and one for answers to the GM's questions."""
    waiting_for: list[SeatInfo]
    optional: list[Prompt]
    folded: list[Prompt]
    """The optional prompts that are behind "Other things you can do"."""
    few: int
    rules_url: str
    paused: bool
    needs_players: bool
    """The GM sits alone at a new table."""
    needs_character: bool
    adventure_goes_on: bool
    go_on_as: int | None
    """The GM's seat, if the visitor should switch to it to start a sample's next scene."""
    places: dict[int, Place]
    """By `Prompt.scene`, those that the page may have to name."""

    def place_of(self, prompt: Prompt) -> Place | None:
        return self.places.get(prompt.scene) if _has_place(prompt) else None


def card_for(view: View, viewer: ViewerInfo, places: dict[int, Place]) -> Card:
    mine: list[Prompt] = []
    theirs: list[Prompt] = []
    optional: list[Prompt] = []
    for prompt in _as_seen_from_here(view):
        free = prompt.optional and not prompt.suggested
        (optional if free else mine if prompt.seat == viewer.seat else theirs).append(prompt)
    shown, folded = optional, []
    if needs_character := not viewer.is_gm and _makes_character(view, optional):
        shown = optional[::-1]
    elif mine:
        shown, folded = [], optional
    elif theirs:
        in_conflicts = [each for each in optional if each.conflict]
        shown, folded = in_conflicts[:FEW], in_conflicts[FEW:] + [each for each in optional if not each.conflict]
    goes_on = view.adventure_goes_on
    go_on = goes_on and not (mine or theirs or viewer.is_gm) and any(s.held and s.role == "gm" for s in viewer.seats)
    alone = viewer.is_gm and len(viewer.seats) == 1
    return Card(
        mine=[(prompt, view.due_text(prompt)) for prompt in mine],
        theirs=theirs,
        waits=[_wait(view, viewer, list(same)) for _, same in groupby(sorted(theirs, key=_LINE), _LINE)],
        waiting_for=_seats_of(viewer, theirs),
        optional=shown,
        folded=folded,
        few=FEW,
        rules_url=rules_url(view.game, next((o.verb for each in mine for o in each.offers), "")) if mine else "",
        paused=view.paused,
        needs_players=alone and not view.archived and not any(each.seat for each in view.characters),
        needs_character=needs_character,
        adventure_goes_on=goes_on,
        go_on_as=view.gm.id if go_on else None,
        places=places,
    )


def _seats_of(viewer: ViewerInfo, prompts: list[Prompt]) -> list[SeatInfo]:
    awaited = {each.seat for each in prompts}
    return [seat for seat in viewer.seats if seat.id in awaited]


def _wait(view: View, viewer: ViewerInfo, prompts: list[Prompt]) -> Wait:
    soonest = min(prompts, key=lambda each: (clock.due if (clock := view.clock(each)) else None) or inf)
    return Wait(_seats_of(viewer, prompts), prompts, view.due_text(soonest))


def askable(view: View) -> dict[int, list[str]]:
    """Give the players whom the GM can ask in each thread. Any other seat gets nothing."""
    players = [seat.name for seat in view.seats if seat.role == "player"]
    threads = view.threads.values() if view.me.role == "gm" and players else ()
    return {each.key: [name for name in players if not each.key or name in each.members] for each in threads}


def _as_seen_from_here(view: View) -> Iterator[Prompt]:
    """Tell in full what is awaited in another scene. What the GM merely might do there waits in its own thread."""
    for prompt in view.prompts:
        elsewhere = prompt.scene != view.me.scene and _has_place(prompt) and prompt.scene in view.threads
        if not (elsewhere and prompt.optional and not prompt.suggested and view.me.role == "gm"):
            yield (
                replace(prompt, text=prompt.brief) if prompt.brief and (prompt.is_question or not elsewhere) else prompt
            )


def _has_place(prompt: Prompt) -> bool:
    return bool(prompt.scene or prompt.conflict or prompt.is_question)


def places_to_name(view: View) -> dict[int, Place]:
    """Only a player in a private scene can look at another thread than the one that they are in."""
    here, looks_away = view.me.scene, view.me.scene and view.me.role != "gm"
    return {
        scene: Place(thread.key, f"In {thread.title}: " if thread.key else "At the open table: ", scene == here)
        for scene, thread in view.threads.items()
        if scene != here or looks_away
    }


def _makes_character(view: View, prompts: list[Prompt]) -> bool:
    command = view.grammar.command
    return any(command(offer.verb).makes_character for prompt in prompts for offer in prompt.offers)
