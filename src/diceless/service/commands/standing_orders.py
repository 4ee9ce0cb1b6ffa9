"""Standing orders: what a player wants done while they are away or out of time."""

from typing import Annotated

from diceless.kit.commands import Flag, Text, verb_of
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply, Rewording
from diceless.kit.display import Panel, Row
from diceless.kit.errors import Refused
from diceless.kit.words import Words
from diceless.service.commands.base import ServiceCommand, ServiceState
from diceless.table.deciding import may_give
from diceless.table.setup import OrdersLeft

MOST_ORDERS = 10


class Orders(ServiceCommand, frozen=True, kw_only=True, tag="orders"):
    """Leave a command to be given for you while you are away, or when your time is up. Only you see it.

    Each use adds one order. When you are awaited, the first that fits is followed. Alone, it lists them.
    """

    secret = True
    examples = ("orders: pass", "orders", "orders clear")
    clear: Annotated[bool, Flag(help="Drop the orders that you have left")] = False
    command: Annotated[str, Text(help="A command, as you would type it", long=False)] = ""

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        orders = state.table.setup.orders.get(ctx.me.id, ())
        if self.clear:
            yield from (Rewording(Words(order.id, "")) for order in orders)
            orders = ()
        if self.command:
            kind = type(state.grammar.parse(self.command))
            if kind not in state.table.game.commands or kind.reads or not may_give(ctx.me, kind):
                raise Refused(f"“{verb_of(kind)}” is not a move of yours in the game, so it cannot be an order.")
            if len(orders) >= MOST_ORDERS:
                raise Refused(f"You have {MOST_ORDERS} orders, which is the most. Start again with “orders clear”.")
            orders += (ctx.keep(self.command),)
        if self.clear or self.command:
            yield OrdersLeft(ctx.me.id, orders)
        rows = tuple(Row(str(place), order.text) for place, order in enumerate(orders, 1)) or (Row("", "None."),)
        yield Reply(data={"orders": [order.text for order in orders]}, panels=(Panel("Your standing orders", rows),))
