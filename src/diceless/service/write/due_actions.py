"""Adding the actions that are due to a pending write: an automatic move, standing orders, a reminder or a skip."""

from contextlib import suppress
from itertools import chain
from typing import Any

from msgspec.structs import replace

from diceless.kit.commands import Command, fields_of, verb_of
from diceless.kit.decisions import Decision, FollowUp
from diceless.kit.display import Prompt
from diceless.kit.errors import Refused
from diceless.kit.events import Audience, Message
from diceless.service.commands.catalogue import grammar_of
from diceless.service.commands.standing_orders import limit
from diceless.service.results import Result
from diceless.service.write import scheduler
from diceless.service.write.pending import PendingWrite, SystemAction
from diceless.table import clocks
from diceless.table.commands.waiting import skip
from diceless.table.history import AUTOMATIC, CLOCK
from diceless.table.setup import Order, TurnClock
from diceless.table.setup_events import OrderFollowed
from diceless.table.table import Table

_MOST_CLOCKS = 100
"""So many share one commit, and so one redraw of each page. The table's commands wait meanwhile."""


def stage_due(pending: PendingWrite, seen: Table, action: SystemAction | None, now: float) -> list[Result]:
    """Add the automatic move that was worked out for the table as `seen`, or else act on the clocks that are due."""
    table = pending.table
    if action:
        unchanged = table.undoable == seen.undoable and scheduler.automatic(table)
        return [pending.act(table.gm.id, AUTOMATIC, action, automatic=True)] if unchanged else []
    results: list[Result] = []
    while len(results) < _MOST_CLOCKS and not scheduler.automatic(pending.table):
        if not (due := scheduler.due_clock(pending.table, now)):
            break
        results.append(_stage_clock(pending, *due, now))
    return results


def _stage_clock(pending: PendingWrite, prompt: Prompt, wait: TurnClock, now: float) -> Result:
    """Remind an awaited seat, or follow the first of its orders that fits, or else say that its time is up."""
    table, late = pending.table, wait.due is not None and wait.due <= now
    name, to_seat = table.setup.seats[prompt.seat].name, Audience((prompt.seat,))

    def act(clock: TurnClock, then: Decision, automatic: bool = False) -> Result:
        """Change the clock too, so that it does not act again. What is automatic is undone with the action before."""
        changed = clocks.changed_to(table, {**clocks.running(table), prompt.key: clock})
        return pending.act(table.gm.id, CLOCK, lambda _: chain(changed, then), automatic)

    if not late and (wait.orders_tried or not clocks.has_orders(table, wait.seat)):
        reminder = Message(to_seat, f"Reminder: time is running out. {prompt.text}", "whisper", reminds=prompt.key)
        return act(replace(wait, reminded=True), iter([reminder]))
    tried, reasons = replace(wait, orders_tried=True, expired=late), []
    for order in table.setup.orders.get(prompt.seat, ()):
        try:
            if command := _answering(table, prompt, order):
                news = Message(Audience(scene=prompt.scene), f"{name}'s standing orders are followed.")
                following: Decision = iter([OrderFollowed(order.words), news, FollowUp(command, prompt.seat)])
                return act(tried, following, automatic=not late)
        except Refused as why:
            reasons.append(why.for_buttons)
    why_not = "".join(f"\n{each}" for each in dict.fromkeys(reasons))
    if not late:
        waiting = f"Play now waits for you, and no standing order fits.\n{prompt.text}{why_not}"
        return act(tried, iter([Message(to_seat, waiting, "whisper", reminds=prompt.key)]))
    none_fitted = Message(to_seat, f"No standing order could be followed.{why_not}", "whisper")
    explained = [none_fitted] if reasons and not wait.orders_tried else []
    if prompt.skip and prompt.seat != table.gm.id:
        turn = "a question" if prompt.is_question else f"conflict #{prompt.conflict}" if prompt.conflict else "a turn"
        turn += f" in {table.setup.scenes[prompt.scene].title}" if prompt.scene else ""
        chosen = f"Your time ran out for {turn}, so you were skipped. The table chose “{prompt.skip.label}” for you."
        missed = Message(to_seat, chosen, "whisper")
        with suppress(Refused):
            return act(tried, chain(explained, [missed], skip(table, prompt, prompt.skip, "Time is up")))
    overdue = Message(Audience((prompt.seat,), gm=True), f"Time is up for {name}. {prompt.text}", "whisper")
    return act(tried, iter([*explained, overdue]))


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
