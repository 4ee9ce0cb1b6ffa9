"""Standing orders: what a player wants done while they are away or out of time."""

from typing import Annotated

from diceless.kit.commands import Flag, Keyword, Text, label_of, verb_of
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply, Rewording
from diceless.kit.display import Offer, Panel, Row
from diceless.kit.errors import Refused
from diceless.kit.text.names import listed
from diceless.kit.words import Words
from diceless.language.spelling import spell
from diceless.service.commands.base import ServiceCommand, ServiceState
from diceless.table.deciding import may_give
from diceless.table.setup_events import OrdersLeft

MOST_ORDERS = 10


def own_orders(state: ServiceState, ctx: Context) -> list[str]:
    return [order.text for order in state.table.setup.orders.get(ctx.me.id, ())]


def order_offers(state: ServiceState, ctx: Context) -> list[Offer]:
    """Give the moves that suit the seat's role as orders."""
    game = state.table.game
    moves = (Offer(label_of(each), verb_of(each)) for each in game.commands if not (each.reads or each.makes_character))
    return [each for each in game.orders or moves if state.grammar.command(each.verb).role == ctx.me.role]


def _examples(state: ServiceState, ctx: Context) -> str:
    lines = (spell(state.grammar.command(each.verb), each.values) for each in order_offers(state, ctx)[:3])
    typed = listed((f"“orders: {line}”" for line in lines), "or")
    return typed and f"Leave one such as {typed}."


class Orders(ServiceCommand, frozen=True, kw_only=True, tag="orders"):
    """Leave a move to be made for you while you are away, or when your time is up.

    Until then only you see it. Each use adds one order. When you are awaited, the first that fits is followed.
    Alone, it lists them.
    """

    label = "Standing orders"
    secret = True
    examples = ("orders", "orders replacing 2 clear", "orders clear")
    replacing: Annotated[
        str, Keyword(help="The order to change, by its number or its text", shown="N", choices=own_orders)
    ] = ""
    clear: Annotated[bool, Flag(help="Drop the chosen order, or else all of them")] = False
    command: Annotated[str, Text(help="A command, as you would type it", long=False)] = ""

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        left = state.table.setup.orders.get(ctx.me.id, ())
        gone = self._replaced(left)
        if self.replacing and not (self.clear or self.command):
            raise Refused(
                clicked="Choose the new order.",
                typed="Give the new order after a colon, or add “clear” to drop the old one.",
            )
        new = (ctx.keep(self._checked(state, ctx)),) if self.command else ()
        orders = left[: gone.start] + new + left[gone.stop :]
        if len(orders) > MOST_ORDERS:
            raise Refused(
                f"You have {MOST_ORDERS} orders, which is the most.",
                clicked="Drop one first.",
                typed="Start again with “orders clear”.",
            )
        yield from (Rewording(Words(order.id, "")) for order in left[gone])
        if self.clear or self.command:
            yield OrdersLeft(ctx.me.id, orders)
        rows = tuple(Row(str(place), order.text) for place, order in enumerate(orders, 1)) or (Row("", "None."),)
        data, typed = {"orders": [order.text for order in orders]}, "" if orders else _examples(state, ctx)
        yield Reply(data=data, panels=(Panel("Your standing orders", rows),), typed=typed)

    def _replaced(self, orders: tuple[Words, ...]) -> slice:
        """Give the orders that go, which is also where a new one comes."""
        if not self.replacing:
            return slice(0 if self.clear else len(orders), len(orders))
        for place, order in enumerate(orders):
            if self.replacing in (str(place + 1), order.text):
                return slice(place, place + 1)
        raise Refused("You have no such order.", typed="“orders” lists yours.")

    def _checked(self, state: ServiceState, ctx: Context) -> str:
        try:
            move = state.grammar.parse(self.command)
        except Refused as why:
            raise why.within(typed=_examples(state, ctx)) from None
        kind = type(move)
        if kind not in state.table.game.commands or kind.reads or not may_give(ctx.me, kind):
            why_not = "is not a move of yours in the game, so it cannot be an order."
            raise Refused(clicked=f"That {why_not}", typed=f"“{verb_of(kind)}” {why_not} {_examples(state, ctx)}")
        move.check_order(ctx)
        return self.command
