"""What can happen at a Dharma table. Each event holds its outcome, so that a later rules fix changes no past game."""

from msgspec import field
from msgspec.structs import replace

from diceless.games.dharma.pack.changes import Changes
from diceless.games.dharma.pack.model import Pack
from diceless.games.dharma.rules.moves import Move, Position
from diceless.games.dharma.state import Combat, Level, Plan, Recent, Sheet, State, Step
from diceless.kit.conflicts import ConflictEvent, with_new
from diceless.kit.events import OPEN_TABLE, Event, PostStruck

_COURSE = 400  # the most steps of a combat's course that are kept
_RECENT = 12  # moves that a veto can reach back over


class DharmaEvent(Event[State], frozen=True, omit_defaults=True):
    """Fields that hold their defaults are left out of the log."""


class PackCopied(DharmaEvent, frozen=True, tag="pack-copied.1"):
    lasting = True
    pack: Pack

    def apply(self, state: State) -> State:
        return replace(state, copied=replace(self.pack))  # The table's own object, on which `as_changed` keeps a cache.


class PackChanged(DharmaEvent, frozen=True, tag="pack-changed.1"):
    changes: Changes
    outdated: tuple[int, ...] = ()
    """Finished combats whose moves would now work differently, so that they can be neither vetoed nor reviewed."""

    def apply(self, state: State) -> State:
        outdated = {each: replace(state.combats[each], first=None, recent=()) for each in self.outdated}
        changes = (state.changes or Changes()).then(self.changes, state.copied)
        return replace(state, changes=None if changes == Changes() else changes, combats=state.combats | outdated)


class SheetWritten(DharmaEvent, frozen=True, tag="sheet-written.1"):
    character: int
    sheet: Sheet

    def apply(self, state: State) -> State:
        return replace(state, sheets=state.sheets | {self.character: self.sheet})


class DayReached(DharmaEvent, frozen=True, tag="day-reached.1"):
    day: int

    def apply(self, state: State) -> State:
        return replace(state, day=self.day)


class Challenged(DharmaEvent, frozen=True, tag="challenged.1"):
    combat: Combat

    def apply(self, state: State) -> State:
        combats = {number: self._superseded(each) for number, each in state.combats.items()}
        new, tick = self.combat, state.tick + 1
        declared = (Recent(new.starter, new.opening, new.position, opening=True),) if new.opening else ()
        combats = with_new(combats, replace(new, recent=declared, tick=tick))
        records = {number: each for number, each in state.records.items() if number in combats and number != new.number}
        return replace(state, combats=combats, tick=tick, records=records)

    def _superseded(self, old: Combat) -> Combat:
        """End the chance to kill or veto in a finished combat, if one of its fighters is in the new challenge."""
        fighters = self.combat.position.fighters
        if not (old.recent or old.killer) or not old.over or fighters.keys().isdisjoint(old.position.fighters):
            return old
        seen = self.combat.scene in (OPEN_TABLE, old.scene)
        return replace(old, killer=None if old.killer in fighters else old.killer, recent=() if seen else old.recent)


class CombatEvent(ConflictEvent[State, Combat], frozen=True, omit_defaults=True):
    number: int = field(name="combat")

    def conflict_in(self, state: State) -> Combat | None:
        return state.combats.get(self.number)

    def state_with(self, state: State, changed: Combat) -> State:
        """Also mark the combat as the latest to change, unless the event is a secret one, which must leave no trace."""
        if self.lasting:
            return replace(state, combats=state.combats | {self.number: changed})
        tick = state.tick + 1
        return replace(state, combats=state.combats | {self.number: replace(changed, tick=tick)}, tick=tick)


class Arranged(CombatEvent, frozen=True, tag="arranged.1"):
    """Before the number: the sides, their directions, and who has yet to agree."""

    position: Position
    awaiting: tuple[int, ...] = ()
    level: Level | None = None

    def change(self, combat: Combat) -> Combat:
        recent = tuple(replace(each, before=self.position) for each in combat.recent)
        plans = {who: plans for who, plans in combat.plans.items() if who in self.position.fighters}
        return replace(
            combat, position=self.position, awaiting=self.awaiting, level=self.level, recent=recent, plans=plans
        )


class Placed(CombatEvent, frozen=True, tag="placed.1"):
    """The position is set by something other than a move, such as the number, a latecomer or a correction."""

    position: Position

    def change(self, combat: Combat) -> Combat:
        position = self.position
        if position.end:
            return replace(combat, position=position, recent=())
        return replace(
            combat,
            position=position,
            first=position,
            course=(*combat.course[-_COURSE:], Step(position.round, position.number)),
            recent=(),
            barred=combat.barred if position.mover == combat.mover else (),
            rethinking=combat.rethinking and position.mover == combat.mover,
            gone=(*combat.gone, *(each for each in combat.position.fighters if each not in position.fighters)),
            plans={who: plans for who, plans in combat.plans.items() if who in position.fighters},
        )


class Moved(CombatEvent, frozen=True, tag="moved.1"):
    move: Move
    position: Position
    itself: bool = False
    """The move was automatic, not typed."""
    queued: bool = False
    """The move came from the mover's queue, and leaves it."""

    @property
    def reveals(self) -> bool:  # type: ignore[override]
        return self.queued

    def change(self, combat: Combat) -> Combat:
        before = combat.position
        who = before.on_turn
        opening = combat.opening is not None and len(combat.course) == 1
        plans = combat.plans.get(who, ()) if self.queued else ()
        recent = Recent(who, self.move, before, opening, self.itself, next(iter(plans), None), combat.barred)
        if len(combat.course) > _COURSE and not self.itself:
            combat = replace(combat, course=(Step(before.round, before.number),), first=before)
        return replace(
            combat,
            position=self.position,
            course=(*combat.course, Step(before.round, self.position.number, who, self.move)),
            recent=(*combat.recent[-_RECENT:], recent) if self.itself else (recent,),
            barred=(),
            rethinking=False,
            yielding=(),
            plans=combat.plans | {who: plans[1:]} if plans else combat.plans,
            attended=before.round if self.move.technique and not self.itself else combat.attended,
        )


class MoveTold(DharmaEvent, frozen=True, tag="move-told.1"):
    combat: int
    record: int
    """0 if a veto must leave it as it is."""
    again: bool = False
    """It tells more of the newest move: the playing of a declared opening, or a kill."""

    def apply(self, state: State) -> State:
        moves = list(state.records.get(self.combat, ())[-_RECENT:])
        earlier = moves.pop() if self.again and moves else ()
        return replace(state, records=state.records | {self.combat: (*moves, (*earlier, self.record))})


class MoveStruck(PostStruck[State], frozen=True, tag="move-struck.1"):
    whole = True
    combat: int

    def apply(self, state: State) -> State:
        kept = tuple(each for each in state.records.get(self.combat, ()) if self.record not in each)
        return replace(state, records=state.records | {self.combat: kept})


class Objected(CombatEvent, frozen=True, tag="objected.1"):
    recent: int
    seat: int

    def change(self, combat: Combat) -> Combat:
        recent = list(combat.recent)
        recent[self.recent] = replace(recent[self.recent], objectors=(*recent[self.recent].objectors, self.seat))
        return replace(combat, recent=tuple(recent))


class Vetoed(CombatEvent, frozen=True, tag="vetoed.1"):
    """A recent move is taken back, with those after it. Queued ones among these return to their queues."""

    gives_back = True
    recent: int

    def change(self, combat: Combat) -> Combat:
        vetoed, *later = combat.recent[self.recent :]
        plans = dict(combat.plans)
        for each in reversed(later):
            if each.plan:
                plans[each.who] = (each.plan, *plans.get(each.who, ()))
        return replace(
            combat,
            position=vetoed.before,
            course=combat.course[: -1 - len(later)],
            recent=combat.recent[: self.recent],
            barred=(*vetoed.barred, vetoed.move),
            plans=plans,
            counted=(),
            killer=None,
            killed=None,
        )


class YieldOffered(CombatEvent, frozen=True, tag="yield-offered.1"):
    seat: int

    def change(self, combat: Combat) -> Combat:
        return replace(combat, yielding=(*combat.yielding, self.seat))


class Withdrawn(CombatEvent, frozen=True, tag="withdrawn.1"):
    def change(self, combat: Combat) -> Combat:
        return replace(combat, withdrawn=True, recent=(), awaiting=(), level=None, plans={})


class Settled(CombatEvent, frozen=True, tag="settled.1"):
    counted: tuple[int, ...] = ()
    killer: int | None = None

    def change(self, combat: Combat) -> Combat:
        return replace(combat, counted=self.counted, killer=self.killer)


class Killed(CombatEvent, frozen=True, tag="killed.1"):
    victim: int | None
    """None if the killer spares them all."""

    def change(self, combat: Combat) -> Combat:
        return replace(combat, killer=None, killed=self.victim)


class Queued(CombatEvent, frozen=True, tag="queued.2"):
    lasting = True
    character: int
    plan: Plan

    def change(self, combat: Combat) -> Combat:
        if self.character not in combat.position.fighters:
            return combat
        plans = (*combat.plans.get(self.character, ()), self.plan)
        # A move queued on one's own turn is played at once, so the mover queues here only when undo reapplies this.
        rethinking = combat.rethinking or combat.mover == self.character
        return replace(combat, plans=combat.plans | {self.character: plans}, rethinking=rethinking)


class Unqueued(CombatEvent, frozen=True, tag="unqueued.1"):
    lasting = True
    character: int

    def change(self, combat: Combat) -> Combat:
        return replace(combat, plans={who: plans for who, plans in combat.plans.items() if who != self.character})
