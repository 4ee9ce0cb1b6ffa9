"""The `Words` that a seat is shown outside its feed. It may see the pictures in them."""

from collections.abc import Iterator

from diceless.kit.context import Context
from diceless.kit.words import Words
from diceless.table.table import Table


def words_seen(table: Table, ctx: Context) -> Iterator[Words]:
    yield from (order.words for order in table.setup.orders.get(ctx.me.id, ()))
    yield from (ctx.portrait(ctx.cast.characters[each]) for each in ctx.cast.portraits)
    yield from (text for scene, text in table.setup.scene_texts.items() if ctx.sees(scene))
    yield from table.setup.prepared.words_seen(ctx.is_gm)
