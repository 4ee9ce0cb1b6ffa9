"""Handing the GM's seat over, with the pages that the next GM needs."""

from typing import Annotated

from msgspec.structs import replace

from diceless.kit.commands import Flag, Subject
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, OPEN_TABLE, Audience, Message
from diceless.kit.pages import THE_GM, PageChange, StoredPage
from diceless.kit.text.names import counted, joined, listed
from diceless.service.commands.base import ServiceCommand, ServiceState
from diceless.table.commands.seats import other_seats
from diceless.table.setup_events import Moved, Seated

_OF_A_SCENE = "description, conflicts and sheets"


class Handover(ServiceCommand, frozen=True, kw_only=True, tag="handover"):
    """Make another seat the GM, and become a player. Your notes and whispers stay yours.

    The prepared scenes pass on with their handouts, as do the pages of NPCs and of an adventure.
    """

    label = "Hand over the GM's seat"
    role = "gm"
    examples = ("handover ann", "handover ann and-notebook")
    to: Annotated[str, Subject(help="Who takes over", shown="SEAT", choices=other_seats)]
    and_notebook: Annotated[bool, Flag(help="Pass on my whole notebook too")] = False

    def preview(self, state: ServiceState, ctx: Context) -> str:
        which = "Every page of yours passes" if self.and_notebook else "Handouts, NPCs' and adventure pages pass"
        kept = "You then see only what is shared." if self.and_notebook else "Your other pages stay yours."
        scenes = listed(ctx.running_scenes())
        return joined(
            f"{which} to the new {ctx.gm_title}, with secret parts and earlier versions. {kept}",
            "They also see your prepared scenes, hidden NPCs and secret counters.",
            scenes and f"They see the {_OF_A_SCENE} of {scenes} too, unless you end that first.",
        )

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        _, seat = ctx.recipient(self.to)
        if seat.id == ctx.me.id:
            raise Refused("You are the GM already. Name another seat.")
        pages = self._passed_on(state)
        yield Moved((ctx.me.id,), OPEN_TABLE)
        yield Seated(ctx.me.id, ctx.me.name, "player")
        yield Seated(seat.id, seat.name, "gm")
        yield from (PageChange(replace(page, writer=THE_GM)) for page in pages)
        yield Message(EVERYONE, f"{seat.name} is now the GM, and {ctx.me.name} is a player.")
        for scene in ctx.running_scenes().values():
            earlier = f"They see this scene's {_OF_A_SCENE}, but no earlier post." * (seat.id not in scene.members)
            yield Message(Audience(scene=scene.id), joined(f"{seat.name} is now the GM.", earlier))
        if pages:
            said = f"{ctx.me.name} passes {counted(len(pages), 'page')} of their own to {seat.name}'s notebook."
            yield Message(Audience((ctx.me.id, seat.id)), said)

    def _passed_on(self, state: ServiceState) -> list[StoredPage]:
        """Give the GM's own pages that go with the seat from now on."""
        handouts = {page for scene in state.table.setup.prepared.scenes for page in scene.handouts}
        return [page for page in state.notebook.personal() if self.and_notebook or page.id in handouts]
