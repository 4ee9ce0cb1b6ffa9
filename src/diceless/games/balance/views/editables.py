"""What each of Balance's corrections starts from."""

from collections.abc import Iterator

from diceless.games.balance.rules.sentences import player_name
from diceless.games.balance.state import State
from diceless.kit.conflicts import running
from diceless.kit.context import Context
from diceless.kit.editables import Editable
from diceless.kit.text.names import clipped


def editables(state: State, ctx: Context, verb: str) -> Iterator[Editable]:
    if verb == "describe":
        for each in filter(ctx.controls, ctx.known()):
            description = state.description(each.id)
            yield Editable(each.name, {"name": each.name}, {"description": description}, ("description",))
    elif verb == "set":
        for seat in state.dealt(ctx):
            name, pools = player_name(seat, ctx), state.pools[seat.id]
            yield Editable(name, {"name": name}, {"dharma": pools.dharma, "karma": pools.karma})
    elif verb == "amend":
        for conflict in running(state.conflicts, ctx):
            values = {"staked": list(map(ctx.name, conflict.characters)), "stakes": conflict.stakes.text}
            yield Editable(
                f"#{conflict.number}, “{clipped(conflict.stakes.shown)}”", {"conflict": conflict.number}, values
            )
