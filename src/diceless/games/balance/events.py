"""All that can happen in Balance, as it is stored."""

from msgspec.structs import replace

from diceless.games.balance.rules.pools import OUTCOME_OF, Outcome, Pool, Pools
from diceless.games.balance.state import Burn, Conflict, State
from diceless.kit.conflicts import ConflictEvent, with_new
from diceless.kit.events import OPEN_TABLE, Event, PostStruck
from diceless.kit.words import Words


class Described(Event[State], frozen=True, tag="described.2"):
    character: int
    description: Words

    def apply(self, state: State) -> State:
        return replace(state, descriptions=state.descriptions | {self.character: self.description})


class PoolsSet(Event[State], frozen=True, tag="pools-set.1"):
    seat: int
    dharma: int
    karma: int

    def apply(self, state: State) -> State:
        return replace(state, pools=state.pools | {self.seat: Pools(self.dharma, self.karma)})


class AllAwarded(Event[State], frozen=True, tag="all-awarded.1"):
    everywhere = True
    seats: tuple[int, ...]

    def apply(self, state: State) -> State:
        awarded = {seat: pools.awarded for seat, pools in state.pools.items() if seat in self.seats}
        return replace(state, pools=state.pools | awarded)


class EveningPlayed(Event[State], frozen=True, tag="evening-played.1"):
    evenings: int
    growth_due: bool

    def apply(self, state: State) -> State:
        return replace(state, evenings=self.evenings, growth_due=self.growth_due)


class ReminderHeeded(Event[State], frozen=True, tag="reminder-heeded.1"):
    def apply(self, state: State) -> State:
        return replace(state, growth_due=False)


class Opened(Event[State], frozen=True, tag="conflict-opened.2"):
    number: int
    scene: int
    stakes: Words
    characters: tuple[int, ...]
    narrate_at: int
    lead: int | None

    @property
    def conflict(self) -> Conflict:
        return Conflict(self.number, self.scene, self.stakes, self.characters, self.narrate_at, self.lead)

    def apply(self, state: State) -> State:
        lead = self.lead if self.lead and self.scene == OPEN_TABLE else state.lead
        return replace(state, conflicts=with_new(state.conflicts, self.conflict), lead=lead)


class Amended(ConflictEvent[State, Conflict], frozen=True, tag="amended.2"):
    stakes: Words
    characters: tuple[int, ...]

    def change(self, conflict: Conflict) -> Conflict:
        return replace(conflict, stakes=self.stakes, characters=self.characters)


class Passed(ConflictEvent[State, Conflict], frozen=True, tag="passed.1"):
    seat: int

    def change(self, conflict: Conflict) -> Conflict:
        return replace(conflict, passed=(*conflict.passed, self.seat))


class Burned(ConflictEvent[State, Conflict], frozen=True, tag="burned.1"):
    character: int
    seat: int
    pool: Pool
    points: int
    facts: int
    narration: bool

    def change(self, conflict: Conflict) -> Conflict:
        burn = Burn(self.character, self.seat, self.pool, self.points, self.facts, self.narration)
        return replace(conflict, burn=burn, outcome=OUTCOME_OF[self.pool])


class Resolved(ConflictEvent[State, Conflict], frozen=True, tag="resolved.1"):
    outcome: Outcome

    def change(self, conflict: Conflict) -> Conflict:
        return replace(conflict, outcome=self.outcome)


class FactsStated(ConflictEvent[State, Conflict], frozen=True, tag="facts-stated.2"):
    facts: tuple[Words, ...]

    def change(self, conflict: Conflict) -> Conflict:
        return replace(conflict, facts=conflict.facts + self.facts)


class FactReturned(ConflictEvent[State, Conflict], frozen=True, tag="fact-returned.2"):
    gives_back = True
    kept: tuple[Words, ...]

    def change(self, conflict: Conflict) -> Conflict:
        return replace(conflict, facts=self.kept, waived=False)


class Waived(ConflictEvent[State, Conflict], frozen=True, tag="waived.1"):
    def change(self, conflict: Conflict) -> Conflict:
        return replace(conflict, waived=True)


class Narrated(ConflictEvent[State, Conflict], frozen=True, tag="narrated.1"):
    """The narration itself is not held here: it is a post, which can be edited or erased like any other."""

    def change(self, conflict: Conflict) -> Conflict:
        return replace(conflict, ended="narrated")


class NarrationPosted(ConflictEvent[State, Conflict], frozen=True, tag="narration-posted.1"):
    record: int

    def change(self, conflict: Conflict) -> Conflict:
        return replace(conflict, post=self.record)


class NarrationStruck(PostStruck[State], frozen=True, tag="narration-struck.1"):
    pass


class NarrationReturned(ConflictEvent[State, Conflict], frozen=True, tag="narration-returned.1"):
    gives_back = True

    def change(self, conflict: Conflict) -> Conflict:
        return replace(conflict, ended=None)


class Cancelled(ConflictEvent[State, Conflict], frozen=True, tag="cancelled.1"):
    def change(self, conflict: Conflict) -> Conflict:
        return replace(conflict, ended="cancelled")
