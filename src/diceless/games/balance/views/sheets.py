"""A character's sheet, and a player's row in the panel of pools."""

from diceless.games.balance.rules.pools import Pools
from diceless.games.balance.rules.sentences import amounts, way_out
from diceless.games.balance.state import State, has_player
from diceless.kit.context import Context
from diceless.kit.decisions import Reply
from diceless.kit.display import Panel, Row
from diceless.kit.people import Character


def _lock(pools: Pools) -> str:
    return f"locked: {way_out(pools)}" if pools.locked else ""


def sheet(state: State, ctx: Context, character: Character) -> Reply:
    description = state.description(character.id)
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


def pools_row(name: str, pools: Pools) -> Row:
    return Row(name, amounts(pools), _lock(pools))
