"""Who would read a command that may still be half written. It is finished in trial ways and decided, and not saved."""

import time
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress

from diceless.blocking import may_block
from diceless.kit.commands import fields_of, verb_of
from diceless.kit.display import Prompt
from diceless.kit.errors import Refused
from diceless.kit.events import Audience
from diceless.kit.people import Seat
from diceless.service.commands.base import ServiceState, decide
from diceless.service.read.unfinished import Unfinished, Values, read_line
from diceless.service.results import CommandFields, Readers
from diceless.service.write import audiences
from diceless.table.deciding import Decider

_QUICK_TRIALS, _MOST_TRIALS = 8, 300


class Unsettled(Readers, frozen=True):
    """The readers depend on what is still to be written, or the command would be refused however it went on.

    The key is that of the scene in which it is being written, so its words are held if that scene changes.
    """

    where: str
    """The text that goes with the key."""


def of_command(
    state: ServiceState,
    me: Seat,
    prompts: Callable[[], Sequence[Prompt]],
    typed: CommandFields | str,
    started: Collection[str],
) -> Readers:
    """Give who would read a command's words. `started` names the fields that its form edits."""
    scene = me.scene
    with suppress(Refused):
        if isinstance(typed, str):
            typed, begun = read_line(state.grammar, typed)
        else:  # Prose that the form shows may yet be changed, so it is tried as if it were still to be written.
            fields = fields_of(state.grammar.command(typed.verb))
            begun = [each.name for each in fields if each.place.long and each.name in started]
            prose = {each.name: "" for each in fields if each.name in begun and each.kind == "text"}
            typed = CommandFields(typed.verb, {**typed.values, **prose})
        command = Unfinished(state, state.table.context(me), typed, begun, started)
        if settled := _Trials(state, me, command).readers():
            return settled
        numbers = [str(typed.values.get(each.name)) for each in fields_of(command.kind) if each.keyword == "#"]
        scene = next((each.scene for each in prompts() if each.conflict and str(each.conflict) in numbers), scene)
    where = audiences.of_scene(state.table, me.id, scene)
    return Unsettled(where.key, "readers not yet known", where.text)


class _Trials:
    def __init__(self, state: ServiceState, me: Seat, command: Unfinished) -> None:
        self._state, self._me, self._command = state, me, command
        self._tried = 0

    def readers(self) -> Readers | None:
        """Give the readers on which all the accepted endings agree, if there are any."""
        if self._command.kind.reads:
            return self._described(Audience((self._me.id,)))
        for start in self._command.starts():
            found: set[Readers] = set()
            for ways in self._command.endings(start):
                found.update(self._first_accepted(ways))
                if len(found) > 1 or self._tried > _MOST_TRIALS:
                    return None
            if found:
                return found.pop()
        return None

    def _first_accepted(self, ways: Iterable[Values]) -> list[Readers]:
        state, verb = self._state, verb_of(self._command.kind)
        for values in ways:
            self._tried += 1
            if self._tried > _QUICK_TRIALS:
                may_block()
            with suppress(Refused):
                decider = Decider(state.table, time.time(), lambda: True)
                decide(decider, self._me.id, state.grammar.build(verb, values), lambda: state)
                return [self._of_decision(decider)]
        return []

    def _described(self, audience: Audience) -> Readers:
        return audiences.described(self._state.table, self._me.id, audience)

    def _of_decision(self, decider: Decider) -> Readers:
        me, kind = self._me.id, self._command.kind
        only_me = self._described(Audience((me,)))
        texts = [each for each in fields_of(kind) if each.place.long]
        # Prose has its own readers. Of a sealed bid, what it sets off does not count.
        if kind.secret and not texts and not decider.posted_later:
            own = (each.message.to for each in decider.told[:1] if each.readers and me in each.readers)
            return next((audiences.described(decider.table, me, each) for each in own), only_me)
        widest = audiences.of_decision(decider, me, words_only=False) or only_me
        kept = [each.name for each in texts if each.place.secret]
        if kept and widest != only_me and any(each.readers == (me,) for each in decider.told):
            return Readers(widest.key, f"{widest.text} (the {kept[0]} by only you)")
        return audiences.with_sheet_readers(widest, self._state.table, decider, me)
