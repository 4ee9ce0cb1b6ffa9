"""Who is awaited for what, with a button for every move."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from diceless.games.balance.rules.pools import Purchase, facts_in_words, purchases
from diceless.games.balance.rules.sentences import growth_reminder, next_step, numbered_facts, way_out
from diceless.games.balance.state import Conflict, State
from diceless.kit.conflicts import running, visible
from diceless.kit.context import Context
from diceless.kit.display import Offer, Prompt
from diceless.kit.people import Character
from diceless.kit.text.names import clipped, joined

IN_A_GLANCE = 3
"""A phone's card shows the stakes of so many conflicts, the newest, so their prompts need not repeat them."""

_OPENINGS = Offer("Open a conflict", "conflict"), Offer("Open one and burn", "burn", ask=("stakes", "text"))


def prompts(state: State, ctx: Context) -> Iterator[Prompt]:
    conflicts = running(state.conflicts, ctx)
    for conflict in conflicts:
        found = (_narrating if conflict.outcome else _deciding)(conflict, state, ctx)
        if len(conflicts) == 1:
            yield from found
        elif conflict in conflicts[-IN_A_GLANCE:]:
            yield from (replace(each, brief=f"Conflict #{conflict.number}: {each.brief}") for each in found)
        else:
            yield from (replace(each, brief="") for each in found)
    if ctx.is_gm:
        yield from _refereeing(state, ctx)
    elif ctx.me.role == "player":
        yield _playing(state, ctx)


def burn_offer(bought: Purchase, values: dict[str, Any]) -> Offer:
    anywhere = _burn_offer(bought)
    return replace(anywhere, values=anywhere.values | values)


@lru_cache(maxsize=4096)
def _burn_offer(bought: Purchase) -> Offer:
    label = f"Burn {bought.points} {bought.pool.title()}"
    ask = ("text",) if bought.facts or bought.narration else ()
    return Offer(label, "burn", {"points": bought.points, "pool": bought.pool}, ask, bought.summary)


def burn_values(conflict: Conflict, character: Character, ctx: Context) -> dict[str, Any]:
    """Give the fields that say where and as whom to burn or pass. A player needs no “as” for their only character."""
    only = ctx.played_by(ctx.me.id) == [character]
    return {"conflict": conflict.number} | ({} if only else {"actor": character.name})


def _prompt(
    conflict: Conflict, seat: int, about: str, text: str, offers: list[Offer], optional: bool, skip: Offer | None = None
) -> Prompt:
    whole = f"Conflict #{conflict.number}, “{conflict.stakes:80}”: {text}"
    standing = repr((conflict.stakes, conflict.outcome, conflict.facts))
    return Prompt(
        seat, whole, tuple(offers), conflict.number, conflict.scene, optional, skip, about, standing, brief=text
    )


def _to_me(prompt: Prompt, ctx: Context, brief: str) -> Prompt:
    """Speak to the seat that the prompt is for, on its own card."""
    return replace(prompt, brief=brief) if prompt.seat == ctx.me.id else prompt


def _corrections(conflict: Conflict, state: State, ctx: Context) -> list[Offer]:
    values, refund = {"conflict": conflict.number}, ""
    if burn := conflict.burn:
        back = state.refundable(burn, ctx)
        refund = (
            "the burn is returned" if back == burn.points else f"only {back} of the {burn.points} burned can go back"
        )
    return [
        Offer("Amend", "amend", values, ("stakes",) if conflict.outcome else ("stakes", "staked")),
        Offer("Call it off", "cancel", values, detail=refund),
    ]


def _deciding(conflict: Conflict, state: State, ctx: Context) -> Iterator[Prompt]:
    awaited, burners = conflict.awaited(ctx), conflict.may_burn(ctx)
    for seat, character in burners.items():
        pools = state.pools_of(seat, ctx)
        values = burn_values(conflict, character, ctx)
        possible = purchases(pools, conflict.narrate_at) if ctx.acts_for(seat) else ()
        offers = [burn_offer(bought, values) for bought in possible]
        if seat not in awaited:
            why = "passed" if seat in conflict.passed else "is away"
            yield _prompt(conflict, seat, "burn", f"{character.name} {why}, but may still burn.", offers, True)
            continue
        choice = "burn Dharma to succeed, burn Karma to fail, or pass."
        if pools.locked:
            choice = f"burn Karma to fail, or pass. Dharma is locked: {way_out(pools)}."
        elif not pools.karma:
            choice = "burn Dharma to succeed, or pass."
        offers.append(Offer("Pass", "pass", values, detail="keep your points"))
        skip = Offer("Pass", "pass", {"conflict": conflict.number, "actor": character.name})
        told = _prompt(conflict, seat, "burn", f"{character.name} may {choice}", offers, False, skip)
        brief = "Dharma is locked, so fail or pass." if pools.locked else f"How does it go for {character.name}?"
        yield _to_me(told, ctx, f"{brief} The first burn decides for all." if len(burners) > 1 else brief)
    if awaited and not ctx.is_gm:
        return
    offers = [
        Offer(f"It is a {outcome}", "resolve", {"outcome": outcome, "conflict": conflict.number}, ("narration",))
        for outcome in ("success", "failure")
    ]
    text = "If nobody burns, the Referee decides the outcome." if awaited else next_step(conflict, ctx)
    told = _prompt(conflict, ctx.gm.id, "resolve", text, [*offers, *_corrections(conflict, state, ctx)], bool(awaited))
    yield _to_me(told, ctx, "If nobody burns, you decide." if awaited else "Nobody has burned, so you decide.")


def return_offer(conflict: int) -> Offer:
    """Offer to send back a narration. `which` is given, so that its form asks for no fact's number."""
    return Offer("Send it back", "return", {"what": "narration", "which": None, "conflict": conflict}, ("why",))


def _returns(conflict: Conflict) -> Iterator[Offer]:
    for which, fact in enumerate(conflict.facts, 1):
        values = {"conflict": conflict.number, "what": "fact", "which": which}
        yield Offer(f"Send back fact {which}", "return", values, ("why",), clipped(fact.shown))


def _narrating(conflict: Conflict, state: State, ctx: Context) -> Iterator[Prompt]:
    values = {"conflict": conflict.number}
    narrate = Offer("Narrate", "narrate", values, ("text",))
    text, tell = f"It is a {conflict.outcome}. {next_step(conflict, ctx)}", "Tell how it happens."
    if conflict.burn and conflict.owed:
        state_fact = Offer("State a fact", "fact", values, detail=f"it must stay a {conflict.outcome}")
        waive = Offer("Leave it to the Referee", "waive", values, detail="the points stay burned")
        offers = [narrate if conflict.burn.narration else state_fact, waive]
        told = _prompt(conflict, ctx.owner(conflict.burn.character).id, "write", text, offers, False, waive)
        owed = tell if conflict.burn.narration else f"You have {facts_in_words(conflict.facts_left)} left to state."
        yield _to_me(told, ctx, f"It is a {conflict.outcome}. {owed}")
        text = f"The Referee may wait, or narrate the {conflict.outcome} now."
    offers = [narrate, *_returns(conflict), *_corrections(conflict, state, ctx)] if ctx.is_gm else []
    told = _prompt(conflict, ctx.gm.id, "narrate", text, offers, conflict.owed)
    told = replace(told, text=joined(told.text, numbered_facts(conflict.facts)))
    yield _to_me(
        told, ctx, "You may wait, or narrate it now." if conflict.owed else f"It is a {conflict.outcome}. {tell}"
    )


def _playing(state: State, ctx: Context) -> Prompt:
    if not ctx.played_by(ctx.me.id):
        kept = " Your pools pass to your next one." if ctx.me.id in state.pools else ""
        offers = (Offer("Make a character", "create"),)
        return Prompt(ctx.me.id, f"You have no character.{kept}", offers, optional=True, about="create")
    return Prompt(ctx.me.id, "When the outcome matters, open a conflict.", _OPENINGS, optional=True)


def _refereeing(state: State, ctx: Context) -> Iterator[Prompt]:
    newest = visible(state.conflicts, ctx)[-1:]
    for conflict in newest:
        if conflict.returnable:
            text = f"If the narration reversed the {conflict.outcome}, you may send it back."
            told = _prompt(conflict, ctx.gm.id, "return", text, [return_offer(conflict.number)], True)
            yield replace(told, brief="") if running(state.conflicts, ctx) else told  # The card is headed by another.
    if state.growth_due and state.dealt(ctx):
        offer = Offer("Award everyone one Dharma", "award", {"name": "all"})
        yield Prompt(ctx.gm.id, growth_reminder(state.evenings), (offer,), optional=True, about="award")
    npc = Offer("Add an NPC", "npc", ask=("hidden", "description"))
    if not state.dealt(ctx):
        yield Prompt(ctx.gm.id, "Play begins once a player has a character.", (npc,), optional=True)
        return
    offers = (
        Offer("Open a conflict", "conflict", ask=("staked",)),
        npc,
        Offer("Award Dharma", "award", ask=("why",)),
        *([] if ctx.rules["grow-every"] == "off" else [Offer("Mark an evening as played", "evening")]),
    )
    yield Prompt(ctx.gm.id, "When the outcome matters, open a conflict.", offers, optional=True)
