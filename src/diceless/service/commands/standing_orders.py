"""Standing orders: what a player wants done while they are away or out of time."""

from collections.abc import Iterable
from typing import Annotated, Any

from diceless.kit.commands import Command, Flag, Keyword, Text, fields_of, label_of, verb_of
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, PostedLater, Reply, Rewording
from diceless.kit.display import Offer, Panel, Row
from diceless.kit.errors import Refused
from diceless.kit.events import OPEN_TABLE, Audience, Message
from diceless.kit.text.names import listed
from diceless.kit.words import Words, uncited
from diceless.language.grammar import Grammar
from diceless.language.spelling import spell
from diceless.service.commands.base import ServiceCommand, ServiceState
from diceless.table.deciding import may_give
from diceless.table.setup import Order
from diceless.table.setup_events import OrdersLeft
from diceless.table.table import Table

MOST_ORDERS = 10
WHEN_READ = "once it is followed"


def own_orders(state: ServiceState, ctx: Context) -> list[str]:
    return [order.words.text for order in state.table.setup.orders.get(ctx.me.id, ())]


def worded_fields(kind: type[Command[Any]]) -> list[str]:
    """Name the fields that take the writer's own words, as against a choice among the table's."""
    texts = (each for each in fields_of(kind) if each.kind in ("text", "list"))
    return [each.name for each in texts if each.keyword != "as" and (each.place.open or not each.place.choices)]


def _is_worded(move: Command[Any]) -> bool:
    return any(getattr(move, name) for name in worded_fields(type(move)))


def limit(order: Order, move: Command[Any], ctx: Context) -> tuple[int | None, str]:
    """Give the one scene in which an order's words may be posted, or None, and a sentence that says so.

    An order that may be followed anywhere has no such sentence.
    """
    if order.scene == OPEN_TABLE or not _is_worded(move):
        return None, ""
    scene = ctx.scenes[order.scene]
    if scene.ended:
        return None, f"It is no longer followed, since its words were for {scene.title}, which has ended."
    if ctx.joined_since(scene.id, order.words):
        return None, f"It is not followed until you save it again, since someone has joined {scene.title}."
    return scene.id, f"It is followed only in {scene.title}, for which its words were written."


def limits(orders: Iterable[Order], grammar: Grammar, ctx: Context) -> list[str]:
    """Give the sentence of `limit` for each order."""
    return [uncited(_stored_limit(order, grammar, ctx)[1]) for order in orders]


def _stored_limit(order: Order, grammar: Grammar, ctx: Context) -> tuple[int | None, str]:
    try:
        return limit(order, grammar.parse(order.words.text), ctx)
    except Refused:
        return None, ""


def tell_stopped(before: Table, after: Table, grammar: Grammar) -> Decision:
    """Tell players of their orders that are no longer followed, since a private scene has ended or grown."""
    if after.setup.scenes is before.setup.scenes:
        return
    contexts = [table.context(table.gm) for table in (before, after)]
    for seat, orders in before.setup.orders.items():
        for place, order in enumerate(orders, 1):
            (was, _), (now, why) = (_stored_limit(order, grammar, ctx) for ctx in contexts)
            if was and not now:
                yield Message(Audience((seat,)), f"Your standing order {place} has stopped. {why}", "whisper")


def tell_inherited(before: Table, after: Table) -> Decision:
    """Tell a player who gets a character that their orders, which were written for another, hold for it too."""
    old, cast = before.undoable.cast.characters, after.undoable.cast
    for seat, orders in after.setup.orders.items():
        new = cast.characters.get(cast.playing.get(seat, 0))
        if orders and new and (new.id not in old or old[new.id].seat != new.seat):
            news = f"Your standing orders hold for {new.name} too, with any words in them. Drop those that do not suit."
            yield Message(Audience((seat,)), news, "whisper")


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
    One with words of yours, left in a private scene, is followed only there. Alone, it lists them.
    """

    label = "Standing orders"
    secret = True
    examples = ("orders", "orders replacing 2 clear", "orders clear")
    replacing: Annotated[
        str, Keyword(help="The order to change, by its number or its text", shown="N", choices=own_orders)
    ] = ""
    clear: Annotated[bool, Flag(help="Drop the chosen order, or else all of them")] = False
    anywhere: Annotated[bool, Flag(help="Follow it in any scene, though everyone may then read its words")] = False
    command: Annotated[str, Text(help="A command, as you would type it", long=False)] = ""

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        left = state.table.setup.orders.get(ctx.me.id, ())
        gone = self._replaced(left)
        if self.replacing and not (self.clear or self.command):
            raise Refused(
                clicked="Choose the new order.",
                typed="Give the new order after a colon, or add “clear” to drop the old one.",
            )
        orders, scene = [each.words for each in left], self.scene(state, ctx)
        del orders[gone]
        if self.command:
            move = self._checked(state, ctx)
            if scene and ctx.scenes[scene].ended and _is_worded(move):
                raise Refused(
                    f"Those words were for {ctx.scenes[scene].name}, which has ended.",
                    clicked="Let it be followed in any scene, or drop it.",
                    typed="Add “anywhere”, or drop it.",
                )
            orders.insert(gone.start, ctx.keep(self.command))
            yield PostedLater(Audience(scene=scene), WHEN_READ)
        if len(orders) > MOST_ORDERS:
            raise Refused(
                f"You have {MOST_ORDERS} orders, which is the most.",
                clicked="Drop one first.",
                typed="Start again with “orders clear”.",
            )
        yield from (Rewording(Words(order.words.id, "")) for order in left[gone])
        if self.clear or self.command:
            yield (event := OrdersLeft(ctx.me.id, tuple(orders), scene))
            left = event.apply(state.table.setup).orders[ctx.me.id]
        said = limits(left, state.grammar, ctx)
        rows = tuple(Row(str(at + 1), order.text, said[at]) for at, order in enumerate(orders)) or (Row("", "None."),)
        data, typed = {"orders": [order.text for order in orders]}, "" if orders else _examples(state, ctx)
        yield Reply(data=data, panels=(Panel("Your standing orders", rows),), typed=typed)

    def scene(self, state: ServiceState, ctx: Context) -> int:
        """Give the scene that the new order is written for. One that is changed keeps its private scene."""
        left = state.table.setup.orders.get(ctx.me.id, ())
        kept = (each.scene for place, each in enumerate(left, 1) if self.replacing in (str(place), each.words.text))
        return OPEN_TABLE if self.anywhere else next(kept, OPEN_TABLE) or ctx.me.scene

    def _replaced(self, orders: tuple[Order, ...]) -> slice:
        """Give the orders that go, which is also where a new one comes."""
        if not self.replacing:
            return slice(0 if self.clear else len(orders), len(orders))
        for place, order in enumerate(orders):
            if self.replacing in (str(place + 1), order.words.text):
                return slice(place, place + 1)
        raise Refused("You have no such order.", typed="“orders” lists yours.")

    def _checked(self, state: ServiceState, ctx: Context) -> Command[Any]:
        try:
            move = state.grammar.parse(self.command)
        except Refused as why:
            raise why.within(typed=_examples(state, ctx)) from None
        kind = type(move)
        if kind not in state.table.game.commands or kind.reads or not may_give(ctx.me, kind):
            why_not = "is not a move of yours in the game, so it cannot be an order."
            raise Refused(clicked=f"That {why_not}", typed=f"“{verb_of(kind)}” {why_not} {_examples(state, ctx)}")
        move.check_order(state.table.seen(ctx).state, ctx)
        return move
