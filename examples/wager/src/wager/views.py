"""What a seat sees. Each view is built up from what `ctx.me` may know, and holds names, never ids."""

from collections.abc import Iterator

from msgspec import Struct

from diceless.kit.conflicts import running
from diceless.kit.context import Context
from diceless.kit.decisions import Reply
from diceless.kit.display import Offer, Panel, Prompt, Row
from diceless.kit.people import Character

from .state import FaceOff, State


class Side(Struct, frozen=True):
    name: str
    nerve: int
    staked: bool
    stake: int | None
    """None unless this seat may know it."""


class Card(Struct, frozen=True):
    """A face-off as one seat may know it. The panel and the web picture are both drawn from this."""

    number: int
    prize: str
    sides: tuple[Side, ...]
    outcome: str


def card(face_off: FaceOff, state: State, ctx: Context) -> Card:
    def side(character: int) -> Side:
        known = face_off.winner is not None or ctx.owner(character).id == ctx.me.id
        stake = face_off.stakes.get(character) if known else None
        return Side(ctx.name(character), state.nerve[character], character in face_off.stakes, stake)

    outcome = "called off" if face_off.over else ""
    if face_off.winner is not None:
        outcome = f"{ctx.name(face_off.winner)} wins"
    return Card(face_off.number, face_off.prize.shown, tuple(map(side, face_off.sides)), outcome)


def panel(shown: Card) -> Panel:
    rows = (Row(each.name, _stake_text(each)) for each in shown.sides)
    return Panel(f"Face-off #{shown.number}", (Row("For", shown.prize), *rows), shown.outcome)


def _stake_text(side: Side) -> str:
    if side.stake is not None:
        return f"stakes {side.stake}"
    return "has staked" if side.staked else "has not staked"


def picture(state: State, ctx: Context) -> list[Card]:
    """Give what `web/game.html` draws, as its `viewer.picture`."""
    return [card(each, state, ctx) for each in running(state.conflicts, ctx)]


def board(state: State, ctx: Context) -> list[Panel]:
    return list(map(panel, picture(state, ctx)))


def sheet(state: State, ctx: Context, character: Character) -> Reply:
    nerve = state.nerve[character.id]
    return Reply(data={"nerve": nerve}, panels=(Panel(character.name, (Row("Nerve", str(nerve)),)),))


def prompts(state: State, ctx: Context) -> Iterator[Prompt]:
    """Say who is awaited, and what this seat might do unasked. Every button, hint and notice comes from these."""
    for face_off in running(state.conflicts, ctx):
        yield from _awaited(face_off, ctx)
        for side, character in enumerate(face_off.sides):
            if character in face_off.stakes:  # An optional prompt is shown to its own seat alone.
                offer = Offer("Change the stake", "stake", {"actor": ctx.name(character), "number": face_off.number})
                text, seat = f"{ctx.name(character)} may still think again.", ctx.owner(character).id
                yield Prompt(
                    seat, text, (offer,), face_off.number, face_off.scene, optional=True, about=f"change {side}"
                )
    offers: tuple[Offer, ...]
    if ctx.is_gm:
        offers = (Offer("Add an NPC", "npc", ask=("hidden",)), Offer("Face someone", "face", ask=("actor",)))
        yield Prompt(ctx.me.id, "Set the story going.", offers, optional=True, about="run")
    elif any(map(ctx.controls, ctx.known())):
        yield Prompt(
            ctx.me.id, "Is something in your way?", (Offer("Face someone", "face"),), optional=True, about="face"
        )
    else:
        offers = (Offer("Make a character", "create"),)
        yield Prompt(ctx.me.id, "You have no character yet.", offers, optional=True, about="create")


def _awaited(face_off: FaceOff, ctx: Context) -> Iterator[Prompt]:
    number, scene = face_off.number, face_off.scene
    for character in face_off.awaited:
        values = {"actor": ctx.name(character), "number": number}
        yield Prompt(
            ctx.owner(character).id,
            f"{ctx.name(character)} must stake on #{number}.",
            (Offer("Stake", "stake", values),),
            number,
            scene,
            skip=Offer("Stake nothing", "stake", values | {"points": 0}),
            about=f"stake {face_off.sides.index(character)}",  # Not the name, so a rename keeps its deadline.
        )
    if not face_off.awaited:
        offer = Offer("Showdown", "showdown", {"number": number})
        yield Prompt(
            ctx.gm.id, f"Both have staked on #{number}.", (offer,), number, scene, skip=offer, about="showdown"
        )
