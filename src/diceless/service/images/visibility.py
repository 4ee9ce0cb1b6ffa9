"""Who may see a picture: its uploader, and the seats that can now see a text that shows it."""

from collections.abc import Iterable, Iterator

from diceless.kit.context import Context
from diceless.kit.images import NAME, Shown
from diceless.kit.people import ONLOOKER, PUBLIC
from diceless.kit.words import Words
from diceless.service.cache.cached_table import CachedTable
from diceless.service.notebook.access import Access
from diceless.store.database import Database
from diceless.store.images import files, uses
from diceless.store.images.uses import Sighting
from diceless.store.notebook import reading
from diceless.table.table import Table


def seen_among(db: Database, table_id: int, table: Table, seat: int, names: Iterable[str]) -> set[str]:
    me = ONLOOKER if seat == PUBLIC else table.setup.seats.get(seat)
    if me is None or me.removed:
        return set()
    found = list(uses.sightings(db, table_id, seat, filter(NAME.fullmatch, names)))
    seen = {each.name for each in found if each.is_known}
    if rest := [each for each in found if each.kind]:
        access = Access(ctx := table.context(me))
        shown = {words.id for words in _words_seen(table, ctx)}
        seen |= {each.name for each in rest if (each.holder in shown if each.kind == "words" else _reads(access, each))}
    return seen


def _words_seen(table: Table, ctx: Context) -> Iterator[Words]:
    """Give the `Words` that a seat is shown outside its feed."""
    yield from (order.words for order in table.setup.orders.get(ctx.me.id, ()))
    yield from (ctx.portrait(ctx.cast.characters[each]) for each in ctx.cast.portraits)
    yield from (text for scene, text in table.setup.scene_texts.items() if ctx.sees(scene))
    yield from table.setup.prepared.words_seen(ctx.is_gm)


def _reads(access: Access, version: Sighting) -> bool:
    if not (version.page and access.sees(page := reading.decode(version.page))):
        return False
    first = access.first_version(page, "secret" if version.kind == "secret" else "text")
    return first is not None and first <= version.version


def may_see(cached: CachedTable, seat: int, name: str) -> bool:
    return bool(seen_among(cached.db, cached.listing.id, cached.table, seat, [name]))


def read(cached: CachedTable, seat: int, name: str, width: int | None) -> bytes | None:
    """Give a picture if a seat may see it: its smallest copy of at least this width, or else its largest."""
    if not may_see(cached, seat, name):
        return None
    full = Shown(name).width
    return files.content(cached.db, cached.listing.id, name, min(width or full, full))
