"""What the table does without a command: dealing pools to a player who has none."""

from diceless.games.balance.events import PoolsSet
from diceless.games.balance.rules.sentences import amounts, player_name
from diceless.games.balance.state import State
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.events import Audience, Message
from diceless.kit.game import Automatic


def deal_missing_pools(state: State, ctx: Context) -> Automatic | None:
    """Deal pools to a player who was given their first character, instead of making one."""
    without_pools = [seat for seat in ctx.players() if seat.id not in state.pools and ctx.played_by(seat.id)]

    def deal(ctx: Context) -> Decision:
        for seat in without_pools:
            pools = state.pools_of(seat.id, ctx)
            yield PoolsSet(seat.id, pools.dharma, pools.karma)
            yield Message(
                Audience(scene=seat.scene),
                f"{player_name(seat, ctx)} starts with {seat.name}'s own pools: {amounts(pools)}.",
            )

    return (lambda: deal) if without_pools else None
