"""The actions that nobody types: a game's automatic moves, standing orders, reminders and deadlines."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from msgspec.structs import replace

from diceless.kit.commands import Command, fields_of, verb_of
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, FollowUp
from diceless.kit.display import Prompt
from diceless.kit.errors import Refused
from diceless.kit.events import Audience, Message
from diceless.kit.game import Automatic
from diceless.service.commands.catalogue import grammar_of
from diceless.service.commands.standing_orders import limit
from diceless.table import clocks
from diceless.table.commands.waiting import skip
from diceless.table.prompts import awaited
from diceless.table.setup import Order, TurnClock
from diceless.table.setup_events import OrderFollowed
from diceless.table.table import Table

MOST_IN_A_ROW = 500
"""After so many automatic moves with no person between them, the table waits for one."""

_REMIND_AT = 0.75  # of the time allowed

SystemAction = Callable[[Context], Decision]


def _stopped(table: Table) -> bool:
    return table.setup.paused or table.setup.archived or table.streak >= MOST_IN_A_ROW


def automatic(table: Table) -> Automatic | None:
    if table.game.automatic is None or _stopped(table):
        return None
    return table.game.automatic(table.undoable.state, table.context(table.gm))


def _next_time(table: Table, wait: TurnClock) -> float | None:
    if clocks.has_orders(table, wait.seat) and not wait.orders_tried:
        return 0
    if wait.due is None or wait.expired:
        return None
    return wait.due if wait.reminded else wait.since + (wait.due - wait.since) * _REMIND_AT


def due(table: Table) -> float | None:
    """Give the time at which the next such action is due: 0 for at once, or None if there is none."""
    if automatic(table):
        return 0
    if _stopped(table):
        return None
    times = (_next_time(table, wait) for wait in clocks.running(table).values())
    return min((time for time in times if time is not None), default=None)


def clock_actions(table: Table, now: float, refusals: list[Refused]) -> Iterator[tuple[SystemAction, bool]]:
    """Give the possible actions for the first clock that is due, best first. The caller takes the first that works.

    It adds to `refusals` as it goes, so that a player is told why no order fitted.
    Each comes with whether it is automatic, and so is undone along with the action before it.
    """
    waits = clocks.running(table)
    for prompt in awaited(table) if waits and not _stopped(table) else ():
        wait = waits.get(prompt.key)
        if wait and (time := _next_time(table, wait)) is not None and time <= now:
            yield from _actions(table, prompt, wait, now, refusals)
            return


def _actions(
    table: Table, prompt: Prompt, wait: TurnClock, now: float, refusals: list[Refused]
) -> Iterator[tuple[SystemAction, bool]]:
    name, late = table.setup.seats[prompt.seat].name, wait.due is not None and wait.due <= now
    if not late and (wait.orders_tried or not clocks.has_orders(table, wait.seat)):
        reminder = Message(Audience((prompt.seat,)), clocks.REMINDER + prompt.text, "whisper")
        yield partial(_set_clock, table, prompt, replace(wait, reminded=True), iter([reminder])), False
        return
    tried = replace(wait, orders_tried=True, expired=late)
    for order in table.setup.orders.get(prompt.seat, ()):
        try:
            command = _answering(table, prompt, order)
        except Refused as why:
            refusals.append(why)
            continue
        if command:
            news = Message(Audience(scene=prompt.scene), f"{name}'s standing orders are followed.")
            following: Decision = iter([OrderFollowed(order.words), news, FollowUp(command, prompt.seat)])
            yield partial(_set_clock, table, prompt, tried, following), not late
    reasons = dict.fromkeys(each.for_buttons for each in refusals)
    news_of_none = "\n".join(("Play now waits for you, and no standing order fits.", prompt.text, *reasons))
    none_fits = Message(Audience((prompt.seat,)), news_of_none, "whisper")
    if not late:
        yield partial(_set_clock, table, prompt, tried, iter([none_fits])), False
        return
    explained = [none_fits] if reasons and not wait.orders_tried else []
    if prompt.skip and prompt.seat != table.gm.id:
        missed = Message(Audience((prompt.seat,)), f"Your time ran out, so you were skipped. {prompt.text}", "whisper")
        skipping = chain(explained, [missed], skip(table, prompt, prompt.skip, "Time is up"))
        yield partial(_set_clock, table, prompt, tried, skipping), False
    overdue = Message(Audience((prompt.seat,), gm=True), f"Time is up for {name}. {prompt.text}", "whisper")
    yield partial(_set_clock, table, prompt, tried, iter([*explained, overdue])), False


def _answering(table: Table, prompt: Prompt, order: Order) -> Command[Any] | None:
    """Give an order as the answer to a prompt, or None if it is about something else. Refuse to spread its words."""
    try:
        command = grammar_of(table.game).parse(order.words.text)
    except Refused:
        return None
    numbers = [field.name for field in fields_of(type(command)) if field.keyword == "#"]
    elsewhere = any(getattr(command, name) not in (None, prompt.conflict) for name in numbers)
    if verb_of(type(command)) not in prompt.verbs or elsewhere:
        return None
    scene, said = limit(order, command, table.context(table.gm))
    if said and scene != prompt.scene:
        raise Refused(f"An order holds private words. {said}")
    return replace(command, **dict.fromkeys(numbers, prompt.conflict))


def _set_clock(table: Table, prompt: Prompt, wait: TurnClock, decision: Decision, _: Context) -> Decision:
    """Change a prompt's clock, so that it does not act again, and then do something."""
    yield from clocks.changed_to(table, {**clocks.running(table), prompt.key: wait})
    yield from decision
