"""Opening a conflict, splitting the facts that a burn bought, and finishing it with a narration."""

import re
from collections.abc import Sequence

from diceless.games.balance.events import Narrated, NarrationPosted, Opened, Waived
from diceless.games.balance.rules.pools import facts_in_words
from diceless.games.balance.rules.sentences import REFEREE, called, news
from diceless.games.balance.state import Conflict, State, has_player
from diceless.kit.conflicts import next_number
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.events import Audience, Message
from diceless.kit.people import Character


def opening(state: State, ctx: Context, staked: Sequence[Character], stakes: str) -> Opened:
    # A player opens a conflict in their own scene, so that no refusal tells them who is in a private scene.
    scene = ctx.scene_for(staked) if ctx.is_gm else ctx.me.scene
    lead = _next_lead(state, ctx, scene) if ctx.rules["order"] == "table" else None
    ids = tuple(character.id for character in staked)
    return Opened(
        next_number(state.conflicts, ctx, scene), scene, ctx.keep(stakes), ids, int(ctx.rules["narrate-at"]), lead
    )


def _next_lead(state: State, ctx: Context, scene: int) -> int:
    """Move the lead one player on, like the dealer's button in poker, whoever has a stake."""
    seats = list(ctx.seats)
    here = (each.lead for each in reversed(state.conflicts.values()) if scene and each.scene == scene and each.lead)
    last = next(here, state.lead)
    after = seats.index(last) + 1 if last in seats else 0
    playing = {character.seat for character in ctx.known() if has_player(character, ctx)}
    return next((seat for seat in seats[after:] + seats[:after] if seat in playing), ctx.gm.id)


_FACT = re.compile(r'(?:["“„][^"“”„]*["“”]|[^;；\n])+')


def split_facts(text: str) -> tuple[str, ...]:
    """Part facts at semicolons and line breaks, except inside double quotes."""
    return tuple(filter(None, (fact.strip() for fact in _FACT.findall(text))))


def finish(conflict: Conflict, text: str, narrator: int | None, state: State, ctx: Context) -> Decision:
    """End the conflict, and post any narration. Without a character, it is the Referee's."""
    yield Narrated(conflict.number)
    if conflict.narrator == "player" and not narrator:
        yield Waived(conflict.number)
    if text:
        if narrator:
            yield NarrationPosted(conflict.number, ctx.record)
        yield Message(Audience(scene=conflict.scene), text, "story", ctx.acting(narrator) if narrator else "GM")
    note = ""
    if conflict.burn and ctx.is_gm and conflict.owed:
        name = ctx.name(conflict.burn.character)
        unstated = f"{name} left {facts_in_words(conflict.facts_left)} unstated."
        note = f"{REFEREE} narrated it for {name}." if conflict.burn.narration else unstated
    yield news(conflict, f"{called(conflict, state).capitalize()} ends in {conflict.outcome}.", note)
