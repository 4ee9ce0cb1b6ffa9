"""Sheets and combats as panels, and as data for scripts."""

from diceless.games.dharma.pack.model import OTHER_KIND, OWN_KIND
from diceless.games.dharma.rules import news
from diceless.games.dharma.rules.characters import nature_of, strength_of
from diceless.games.dharma.rules.deaths import days_to_rebirth
from diceless.games.dharma.rules.moves import END
from diceless.games.dharma.rules.queues import side_seats, spoken_plan
from diceless.games.dharma.state import DRIFT, Combat, State
from diceless.games.dharma.views.descriptions import granted
from diceless.kit.conflicts import running
from diceless.kit.context import Context
from diceless.kit.decisions import Reply
from diceless.kit.display import Panel, Part, Row, Track
from diceless.kit.people import Character
from diceless.kit.text.names import counted, listed


def sheet(state: State, ctx: Context, character: Character) -> Reply:
    pack, held = state.pack, state.sheets[character.id]
    parts: list[Part] = [Row("", held.text)] if held.text else []
    parts += [granted(pack, each) for kind in OWN_KIND.values() for each in pack.of_kind(kind, held.qualities)]
    other, strength = OTHER_KIND.get(held.nature), strength_of(state, ctx, character.id)
    details = {
        "Gear": held.gear,
        "Drift": f"{held.drift} of {DRIFT} toward an {other}" if other else "",
        "May “gain”": listed(f"an {kind}" for kind in held.earned),
        "Past lives": ", ".join(held.past_lives),
        "Rebirth": _rebirth(state, character),
        "Plays itself": f"at {strength} strength" if strength else "",
        "Ladder": f"rung {held.rung} of {len(pack.ladder)}" if held.rung else "",
    }
    parts += [Row(label, value) for label, value in details.items() if value]
    subtitle = ", ".join(filter(None, (nature_of(held), held.background, "" if held.alive else "dead")))
    data = {
        "name": character.name,
        "nature": held.nature,
        "attainments": sorted(pack.of_kind("attainment", held.qualities)),
        "attachments": sorted(pack.of_kind("attachment", held.qualities)),
        "drift": held.drift,
        "alive": held.alive,
        "background": held.background,
        "gear": held.gear,
        "earned": list(held.earned),
        "past_lives": list(held.past_lives),
        "strength": strength,
        "rung": held.rung,
    }
    return Reply(data=data, panels=(Panel(character.name, tuple(parts), subtitle),))


def _rebirth(state: State, character: Character) -> str:
    held = state.sheets[character.id]
    if held.alive or character.seat is None:
        return ""
    if held.reborn:
        return "already reborn"
    days = days_to_rebirth(state, character)
    return f"in {counted(days, 'story day')}" if days else "may “reincarnate” now"


def standing(ctx: Context, combat: Combat) -> str:
    """Say in a sentence how a combat stands."""
    if combat.over:
        return news.result(ctx, combat)
    if combat.mover is not None:
        return f"{news.round_of(combat.position)}. It is {ctx.name(combat.mover)}'s turn."
    if combat.awaiting:
        return f"Waiting for {news.names(ctx, combat.awaiting)} to agree to the direction."
    return f"Waiting for {'the table to work out' if combat.numbers_itself else 'the GM to set'} the number."


def queued(ctx: Context, combat: Combat, who: int) -> tuple[str, ...]:
    """Give a fighter's queued moves, if this seat is on their side."""
    plans = () if combat.over else combat.plans.get(who, ())
    return (
        tuple(spoken_plan(ctx, each) for each in plans) if plans and ctx.me.id in side_seats(ctx, combat, who) else ()
    )


def combat_panel(ctx: Context, combat: Combat) -> Panel:
    position = combat.position
    parts: list[Part] = [Track(-END, END, position.number if combat.started else None)]
    parts += [Row("", f"{news.aims(ctx, position)}."), Row("", standing(ctx, combat))]
    if not combat.over:
        parts.append(Row("Order", ", ".join(map(ctx.name, position.order))))
        if position.next_order != position.order:
            parts.append(Row("Next round", ", ".join(map(ctx.name, position.next_order))))
        for who, fighter in position.fighters.items():
            closed = position.closed_names(who)
            opened = ", ".join(name for name in fighter.qualities if name not in closed) or "nothing open"
            parts.append(Row(ctx.name(who), opened, f"closed: {', '.join(closed)}" if closed else ""))
            if plans := queued(ctx, combat, who):
                parts.append(Row(f"Queued for {ctx.name(who)}", "; then ".join(plans)))
    return Panel(f"Combat #{combat.number}", tuple(parts), combat.title(ctx))


def board(state: State, ctx: Context) -> list[Panel]:
    return [combat_panel(ctx, each) for each in running(state.combats, ctx)]
