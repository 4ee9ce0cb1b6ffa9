"""Sheets, conflicts and the board, as panels."""

from diceless.games.balance.rules.pools import Pools
from diceless.games.balance.rules.sentences import amounts, how_decided, next_step, player_name, way_out, with_a_stake
from diceless.games.balance.state import Conflict, State, has_player
from diceless.kit.conflicts import running
from diceless.kit.context import Context
from diceless.kit.decisions import Reply
from diceless.kit.display import Panel, Row
from diceless.kit.people import Character
from diceless.kit.words import NO_WORDS


def _lock(pools: Pools) -> str:
    return f"locked: {way_out(pools)}" if pools.locked else ""


def sheet(state: State, ctx: Context, character: Character) -> Reply:
    description = state.descriptions.get(character.id, NO_WORDS).text
    rows = [Row("", description)] if description else []
    data: dict[str, object] = {"name": character.name, "description": description}
    data |= {"dharma": None, "karma": None, "locked": False}
    subtitle = "played by the Referee"
    if has_player(character, ctx):
        seat = ctx.owner(character.id)
        pools = state.pools_of(seat.id, ctx)
        subtitle = f"played by {seat.name}"
        rows += [Row("Dharma", str(pools.dharma), _lock(pools)), Row("Karma", str(pools.karma))]
        data |= {"dharma": pools.dharma, "karma": pools.karma, "locked": pools.locked}
    return Reply(data=data, panels=(Panel(character.name, tuple(rows), subtitle),))


def conflict_panel(conflict: Conflict, ctx: Context) -> Panel:
    rows = [Row("At stake", conflict.stakes.shown), Row("For", with_a_stake(conflict, ctx))]
    if passed := [each.name for seat, each in conflict.holders(ctx).items() if seat in conflict.passed]:
        rows.append(Row("Passed", ", ".join(passed)))
    if conflict.outcome and conflict.ended != "cancelled":
        rows.append(Row("Outcome", conflict.outcome.title(), how_decided(conflict, ctx)))
        facts = [*(fact.shown for fact in conflict.facts), *[""] * conflict.facts_left]
        rows += [Row(f"Fact {n}", fact or "not stated yet", dim=not fact) for n, fact in enumerate(facts, 1)]
    if not conflict.over:
        rows.append(Row("Next", next_step(conflict, ctx)))
    return Panel(f"Conflict #{conflict.number}", tuple(rows), conflict.ended or "")


def board(state: State, ctx: Context) -> list[Panel]:
    panels = [conflict_panel(conflict, ctx) for conflict in running(state.conflicts, ctx)]
    pools = {seat: state.pools[seat.id] for seat in state.dealt(ctx)}
    rows = tuple(Row(player_name(seat, ctx), amounts(held), _lock(held)) for seat, held in pools.items())
    return [*panels, Panel("Pools", rows)] if rows else panels
