"""Story turns: the GM asks, and play waits for each of those players to post."""

from typing import Annotated

from diceless.kit.commands import As, Subject, Text
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, FollowUp, Reply
from diceless.kit.errors import Refused
from diceless.kit.events import OPEN_TABLE, Audience, Message
from diceless.kit.people import Seat
from diceless.kit.text.names import fold, listed
from diceless.table.commands.posts import InPublic, InScene, Quote, Say, Voicing, scene_of_post
from diceless.table.deciding import TableCommand
from diceless.table.setup_events import Asked, QuestionsClosed
from diceless.table.table import Table

_ALL = "all"


def _askable(_: Table, ctx: Context) -> list[str]:
    return [_ALL, *("@" * (fold(seat.name) == _ALL) + seat.name for seat in ctx.players())]


def _asked(table: Table, ctx: Context) -> list[str]:
    return [ctx.seats[each.seat].name for each in table.setup.questions]


def _means_all(ctx: Context, typed: str) -> bool:
    """A seat that is itself called All is named as "@all"."""
    return fold(typed) == _ALL or (fold(typed) == f"@{_ALL}" and all(fold(seat.name) != _ALL for seat in ctx.present()))


class Ask(TableCommand, frozen=True, kw_only=True, tag="ask"):
    """Post to the story, and await some players, or all, until each has posted to it.

    It is a turn like any other, with notices, deadlines, nudges and skips. Table talk and whispers are no answer.
    """

    label = "Ask the players"
    role = "gm"
    brings_in = ("actor",)
    examples = ("ask all: What do you do?", "ask ann, bo as Ferryman: Who pays?", "ask bo in-scene The Cellar: Well?")
    whom: Annotated[tuple[str, ...], Subject(help="Whom to wait for", shown="SEAT", choices=_askable)]
    actor: As = ""
    voicing: Voicing = ""
    quote: Quote = None
    scene: InScene = ""
    in_public: InPublic = False
    text: Annotated[str, Text(help="What happens, and what you ask", pictures=True)]

    def decide(self, state: Table, ctx: Context) -> Decision:
        scene = scene_of_post(ctx, self.scene, self.in_public)
        inside = [seat for seat in ctx.players() if scene == OPEN_TABLE or seat.id in ctx.scenes[scene].members]
        named = (seat for name in self.whom for seat in (inside if _means_all(ctx, name) else [ctx.seat(name)]))
        asked = list(dict.fromkeys(named))
        if not asked:
            raise Refused("There is no player here to ask yet, so nothing was posted.")
        for seat in asked:
            _check(ctx, seat, inside, scene)
        yield FollowUp(Say(**{name: getattr(self, name) for name in Say.__struct_fields__}))
        yield Asked(tuple(seat.id for seat in asked), scene)
        yield Reply(data={"asked": [seat.name for seat in asked]})


def _check(ctx: Context, seat: Seat, inside: list[Seat], scene: int) -> None:
    if seat.role != "player":
        why = "You cannot await yourself or an NPC" if seat.role == "gm" else f"{seat.name} is a spectator"
        raise Refused(f"{why}, so nothing was posted. Ask a player, or all.")
    if seat not in inside:
        raise Refused(
            f"{seat.name} is not in the private scene {ctx.scenes[scene].name}, so nothing was posted. "
            "Bring them in first, or ask at the open table."
        )


class Unask(TableCommand, frozen=True, kw_only=True, tag="unask"):
    """Stop waiting for some players, or by default all, to answer your questions."""

    label = "Stop waiting for posts"
    role = "gm"
    examples = ("unask", "unask bo", "unask in-scene The Cellar")
    whom: Annotated[tuple[str, ...], Subject(help="The players", shown="SEAT", choices=_asked)] = ()
    scene: InScene = ""
    in_public: InPublic = False

    def decide(self, state: Table, ctx: Context) -> Decision:
        everyone = not self.whom or any(_means_all(ctx, name) for name in self.whom)
        seats = set(ctx.seats) if everyone else {ctx.seat(name).id for name in self.whom}
        only = scene_of_post(ctx, self.scene, self.in_public) if self.scene or self.in_public else None
        found = [each for each in state.setup.questions if each.seat in seats and only in (None, each.scene)]
        if not found:
            raise Refused("No such question is open.", typed="“waiting” shows who is awaited.")
        for scene in dict.fromkeys(each.scene for each in found):
            closed = tuple(each.seat for each in found if each.scene == scene)
            yield QuestionsClosed(closed, scene)
            names = listed(ctx.seats[seat].name for seat in closed)
            yield Message(Audience(scene=scene), f"The GM no longer waits for {names} to answer.")


class Decline(TableCommand, frozen=True, kw_only=True, tag="decline"):
    """Let the GM's question go by without posting."""

    label = "Let a question go by"
    examples = ("decline", "decline in-public")
    scene: InScene = ""
    in_public: InPublic = False

    def decide(self, state: Table, ctx: Context) -> Decision:
        asked_in = [each.scene for each in state.setup.questions if each.seat == ctx.me.id]
        only = len(asked_in) == 1 and not (self.scene or self.in_public)
        if (scene := asked_in[0] if only else scene_of_post(ctx, self.scene, self.in_public)) not in asked_in:
            raise Refused("No question there waits for you.", typed="“waiting” shows who is awaited.")
        yield QuestionsClosed((ctx.me.id,), scene)
        yield Message(Audience(scene=scene), f"{ctx.me.name} lets the question go by.")
