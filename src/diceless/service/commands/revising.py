"""Editing and erasing what people have typed: a post, or words that the table's own lines show, such as a goal."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated

from diceless.kit import images
from diceless.kit.commands import Subject, Text
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Rewording
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, GM, Audience, Message, Revision
from diceless.kit.people import PUBLIC
from diceless.kit.text.names import called, clipped, fold, listed, new_name
from diceless.kit.words import Words
from diceless.service.commands.base import ServiceCommand, ServiceState
from diceless.service.notebook.erasing import erase_unseen_pages
from diceless.service.read.feed import label_of, passages_of
from diceless.store.games.feeds import FeedRow
from diceless.store.games.words import Places, WordsRow
from diceless.table.commands import counters
from diceless.table.setup_events import OrdersLeft


class Edit(ServiceCommand, frozen=True, kw_only=True, tag="edit"):
    """Replace words of yours: a post, or a goal, a fact, a description, a title and the like.

    They change wherever they show, and everyone who saw them sees that they were edited.
    """

    label = "Edit your words"
    role = "anyone"
    may_be_secret = True
    examples = ("edit: I knock three times.", "edit 12: I knock three times.", "edit 14.2: the rope parts")
    entry: Annotated[
        str, Subject(help="Its number, such as 12, p3 or 14.2; by default your newest post", shown="ENTRY")
    ] = ""
    text: Annotated[str, Text(help="The new text", pictures=True)]

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        row, kept = _typed(state, self.entry or label_of(state.feed.newest_post()))
        if row.kind == "page":
            raise Refused("That is a page's card, which cannot be edited. Rename the page, and share it again.")
        own = [each for each in kept if each.words.author == ctx.me.id]
        if not own and (kept or row.author != ctx.me.id):
            raise Refused("Only their author can edit words. The GM can erase them.")
        if len(own) > 1:
            mine = (each for each in passages_of(row) if each.author == ctx.me.id)
            raise Refused(f"Say which: {listed((f'{each.label} ({clipped(each.text, 30)})' for each in mine), 'or')}.")
        if own:
            old, shown = own[0].words, own[0].rows
            text = self._title(ctx, old) if any(each.kind == "scene" for each in shown) else self.text
            for counter in state.table.setup.counters.values():
                if counter.name.id == old.id:
                    text = counters.free_name(state.table, ctx, text, counter)
            yield Rewording(Words(old.id, text))
            yield _announce(f"{ctx.me.name} edits", row, shown)
        else:
            yield _revision(row, self.text)
            yield _announce(f"{ctx.me.name} edits", row, state.feed.copies_of(row))

    def _title(self, ctx: Context, old: WordsRow) -> str:
        title = new_name(self.text, "scene's name")
        if any(fold(title) == fold(name) and scene.title.id != old.id for name, scene in ctx.running_scenes().items()):
            raise Refused(f"A private scene called {title} is running. Choose another name.")
        return title


class Erase(ServiceCommand, frozen=True, kw_only=True, tag="erase"):
    """Erase words for good, from the database, search and exports.

    They may be a post, or a goal, a fact, a title and the like: your own, or as the GM any that you can see.
    A standing order that they came from is dropped.
    """

    label = "Erase words"
    role = "anyone"
    examples = ("erase 12", "erase p3", "erase 14.2")
    entry: Annotated[str, Subject(help="Its number, such as 12, p3 or 14.2", shown="ENTRY")]

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        row, kept = _typed(state, self.entry)
        allowed = [each for each in kept if ctx.is_gm or each.words.author == ctx.me.id]
        if not (allowed or ctx.is_gm or row.author == ctx.me.id):
            raise Refused("Only their author or the GM can erase words.")
        if not kept:
            yield _revision(row, None)
        erased = [copy for each in allowed for copy in state.places_of.with_copies(each)]
        orders = {each.words.copied_from for each in allowed if each.words.copied_from}
        yield from (Rewording(Words(id, "")) for id in dict.fromkeys((*(each.words.id for each in erased), *orders)))
        shown = [row for each in erased for row in each.rows]
        yield _announce(f"{ctx.me.name} erases", row, shown or state.feed.copies_of(row))
        for seat, left in state.table.setup.orders.items():
            if any(order.words.id in orders for order in left):
                yield OrdersLeft(seat, tuple(order.words for order in left if order.words.id not in orders))
                yield Message(
                    Audience((seat,)), "A standing order of yours is dropped, since its words were erased.", "whisper"
                )


def _left(_: ServiceState, ctx: Context) -> list[str]:
    return [seat.name for seat in ctx.seats.values() if seat.removed]


class EraseUnseen(ServiceCommand, frozen=True, kw_only=True, tag="erase-unseen"):
    """Erase for good whatever someone who has left wrote that is in no entry of yours.

    That is their notes, standing orders and whispers to others, the pages and earlier versions that you cannot read,
    and a former GM's words in private scenes and about hidden NPCs. You are not told what there was.
    """

    label = "Erase a leaver's words"
    role = "gm"
    examples = ("erase-unseen cy",)
    name: Annotated[str, Subject(help="Who has left", shown="SEAT", choices=_left)]

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        seats = [seat for seat in called(self.name, ctx.seats.values(), lambda seat: seat.name) if seat.removed]
        if not seats:
            raise Refused(f"Nobody called “{clipped(self.name)}” has left this table. Give the seat's whole name.")
        readers: set[int] = set()
        _look_up_all(state, [seat.id for seat in seats])
        for seat in seats:
            for erasure, shown in _unseen(state, seat.id, ctx.me.id):
                readers.update(each.reader for each in shown)
                yield erasure
            yield from (Rewording(Words(order.words.id, "")) for order in state.table.setup.orders.get(seat.id, ()))
            yield OrdersLeft(seat.id, ())
            readers |= yield from erase_unseen_pages(state, seat.id)
        name = seats[0].name
        yield Message(GM, f"You erase whatever {name} wrote that you cannot see.", "revision")
        if told := tuple(seat.id for seat in ctx.present() if seat.id in readers):
            yield Message(Audience(told), f"The GM erases private words of {name}, further up.", "revision")


def _look_up_all(state: ServiceState, leavers: list[int]) -> None:
    """Find where all their words are held, in one query for any number."""
    notebook, typed = state.notebook, state.feed.typed_in_private_by
    notebook.expect(*(partial(find, seat) for seat in leavers for find in (typed, notebook.written_by)))
    cited = [each.words for seat in leavers for row in typed(seat) for each in row.cited if each.author == seat]
    cards = [card for seat in leavers for page, _ in notebook.written_by(seat) for card in page.cards]
    orders = [order.words.id for seat in leavers for order in state.table.setup.orders.get(seat, ())]
    state.places_of([*filter(None, cited), *cards, *orders])


def _unseen(state: ServiceState, author: int, gm: int) -> Iterator[tuple[Revision | Rewording, list[FeedRow]]]:
    """Give an erasure of each of an author's texts that no entry shows to the GM, with the rows that do show it."""
    found: dict[Revision | Rewording, list[FeedRow]] = {}
    for row in state.feed.typed_in_private_by(author):
        own = state.places_of([each.words for each in row.cited if each.words and each.author == author])
        found |= {Rewording(Words(each.words.id, "")): each.rows for each in own}
        if not row.cited:
            found.setdefault(_revision(row, None), []).append(row)
    return ((each, shown) for each, shown in found.items() if all(row.reader not in (PUBLIC, gm) for row in shown))


def _typed(service: ServiceState, label: str) -> tuple[FeedRow, list[Places]]:
    row, ids = service.feed.passages(label)
    kept = service.places_of(ids)
    if not kept and (row.cited or not row.body):
        raise Refused(f"The words of entry {label_of(row)} have been erased.")
    if not kept and not row.byline:
        raise Refused(
            f"Entry {label_of(row)} is the table's own, and holds nobody's words.", typed="“rename” changes a name."
        )
    return row, kept


def _revision(row: FeedRow, text: str | None) -> Revision:
    return Revision(row.origin, row.part, text, row.byline if text else "", frozenset(images.names_in(row.body)))


def _announce(doing: str, named: FeedRow, shown: Sequence[FeedRow]) -> Message:
    """Tell everyone who saw some words that they have changed. The message holds no copy of them."""
    if public := next((each for each in (named, *shown) if each.reader == PUBLIC), None):
        what = "entry" if public.byline else "words in entry"
        return Message(EVERYONE, f"{doing} {what} {public.number}.", "revision", quote=public.number)
    readers = tuple(sorted({each.reader for each in shown}))
    what = "a private post" if named.byline else "private words"
    return Message(Audience(readers), f"{doing} {what}, further up.", "revision")
