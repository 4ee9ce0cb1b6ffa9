"""Undoing the start of a scene. New changes put back what is outside the undoable state: scenes, counters and pages."""

from msgspec.structs import replace

from diceless.kit.context import Context
from diceless.kit.decisions import Decision, FollowUp
from diceless.kit.events import OPEN_TABLE
from diceless.kit.pages import PageChange, StoredPage
from diceless.kit.text.names import joined
from diceless.kit.words import PER_RECORD
from diceless.service.commands.base import ServiceState
from diceless.service.notebook.erasing import without_stale_cards
from diceless.table.commands.scenes import SetScene
from diceless.table.counters import Counter
from diceless.table.history import UndoStep
from diceless.table.setup_events import CounterRemoved, CounterSet, Moved, PageChanged, SceneDescribed, SceneNamed


def _is_present(state: ServiceState, step: UndoStep) -> bool:
    return state.table.setup.scene_title.id // PER_RECORD == step.seq


def _private(ctx: Context, step: UndoStep) -> list[str]:
    return [name for name, scene in ctx.running_scenes().items() if scene.title.id // PER_RECORD == step.seq]


def _handouts(step: UndoStep) -> list[int]:
    return [event.page for event in step.record.events if isinstance(event, PageChanged)]


def _counters(state: ServiceState, step: UndoStep) -> list[Counter]:
    """Give those that it made or moved, unless they have changed since."""
    left = {event.counter.id: event.counter for event in step.record.events if isinstance(event, CounterSet)}
    return [each for each in state.table.setup.counters.values() if each == left.get(each.id)]


def consequences(state: ServiceState, ctx: Context, step: UndoStep) -> str:
    return joined(
        "The table is back where it was." * _is_present(state, step),
        "That private scene ends." * bool(_private(ctx, step)),
        "Its handouts are taken back." * bool(_handouts(step)),
        "Its counters are put back." * any(each.scene is not None for each in _counters(state, step)),
        "What it posted stays in the story, struck out.",
    )


def take_back(state: ServiceState, ctx: Context, step: UndoStep) -> Decision:
    was = step.setup
    for now in _counters(state, step):
        old = was.counters.get(now.id)
        yield CounterSet(replace(now, value=old.value, added=old.added)) if old else CounterRemoved(now.id)
    if _is_present(state, step):
        yield SceneNamed(was.scene_title)
        if text := was.scene_texts.get(OPEN_TABLE):
            yield SceneDescribed(OPEN_TABLE, text)
    for name in _private(ctx, step):
        yield FollowUp(SetScene(name=name, close=True))
        for seat in (each for each in ctx.present() if each.scene == ctx.running_scenes()[name].id):
            if (came_from := was.seats.get(seat.id, seat).scene) in was.scenes and not ctx.scenes[came_from].ended:
                yield Moved((seat.id,), came_from)
    pages = [each.stored for each in state.notebook.by_id(_handouts(step))]
    state.places_of([card for page in pages for card in page.cards])  # One query for them all.
    for page in pages:
        yield from _unshare(state, page, step.seq)


def _unshare(state: ServiceState, page: StoredPage, record: int) -> Decision:
    """Take a page from those who were given it by this record alone. Each sharing has a card that names its readers."""
    given, otherwise = set[int](), set[int]()
    for card in state.places_of(page.cards):
        (given if card.words.id // PER_RECORD == record else otherwise).update(row.reader for row in card.rows)
    readers = {seat: each for seat, each in page.readers.items() if seat not in given - otherwise}
    yield PageChange((yield from without_stale_cards(state, replace(page, readers=readers))))
