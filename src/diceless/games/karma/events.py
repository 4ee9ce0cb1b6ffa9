"""Everything that can happen to a table of Karma."""

from msgspec.structs import replace

from diceless.games.karma.state import Conflict, Declaration, Origin, Outcomes, Result, Sheet, State, Suggestion, Trait
from diceless.kit.conflicts import ConflictEvent, with_new
from diceless.kit.events import Event
from diceless.kit.words import Words


class Written(Event[State], frozen=True, tag="sheet-written.2"):
    character: int
    sheet: Sheet

    def apply(self, state: State) -> State:
        return replace(state, sheets=state.sheets | {self.character: self.sheet})


class Chosen(Event[State], frozen=True, tag="ranks-chosen.1"):
    """The creation rules accepted Attributes, Traits or both. What is empty stays as it was."""

    character: int
    attributes: dict[str, int]
    traits: dict[str, Trait]

    def apply(self, state: State) -> State:
        parts = {key: part for key, part in (("attributes", self.attributes), ("traits", self.traits)) if part}
        return replace(
            state,
            sheets=state.sheets | {self.character: replace(state.sheets[self.character], **parts)},
            origins=state.origins | {self.character: replace(state.origins.get(self.character, Origin()), **parts)},
        )


class TimePassed(Event[State], frozen=True, tag="time-passed.1"):
    weeks: int
    """The total since the story began."""

    def apply(self, state: State) -> State:
        return replace(state, weeks=self.weeks)


class WeeksCounted(Event[State], frozen=True, tag="weeks-counted.1"):
    """Story time counts toward these characters' training and study."""

    everywhere = True
    weeks: int
    characters: tuple[int, ...]
    risen: dict[int, str]
    """By character, the Knowledge whose study is done."""

    def apply(self, state: State) -> State:
        sheets = dict(state.sheets)
        for who, sheet in state.sheets.items():
            if who in self.characters and sheet.alive:
                sheets[who] = later = sheet.after_weeks(self.weeks)
                if sheet.study and sheet.study.trait == self.risen.get(who):
                    sheets[who] = later.raised(sheet.study.trait, sheet.trait(sheet.study.trait).rank + 1)
        return replace(state, sheets=sheets)


class Suggested(Event[State], frozen=True, tag="suggested.2"):
    character: int
    suggestion: Suggestion | None
    """None once the GM has ruled on it."""

    def apply(self, state: State) -> State:
        others = {each: asked for each, asked in state.suggestions.items() if each != self.character}
        return replace(state, suggestions=others | ({self.character: self.suggestion} if self.suggestion else {}))


class CommonnessRuled(Event[State], frozen=True, tag="commonness-ruled.1"):
    uncommon: tuple[str, ...]

    def apply(self, state: State) -> State:
        return replace(state, culture=replace(state.culture, uncommon=self.uncommon))


class WealthWorded(Event[State], frozen=True, tag="wealth-worded.1"):
    wealth: dict[int, Words]

    def apply(self, state: State) -> State:
        return replace(state, culture=replace(state.culture, wealth=self.wealth))


class Opened(Event[State], frozen=True, tag="conflict-opened.1"):
    number: int
    scene: int
    opener: int
    against: tuple[int, ...]
    open_ranks: bool

    def apply(self, state: State) -> State:
        sides = {self.opener: 0} | dict.fromkeys(self.against, 1)
        conflict = Conflict(self.number, self.scene, sides, self.open_ranks)
        return replace(state, conflicts=with_new(state.conflicts, conflict))


class SpendsOpened(ConflictEvent[State, Conflict], frozen=True, tag="spends-opened.1"):
    def change(self, conflict: Conflict) -> Conflict:
        return replace(conflict, open_spends=True)


class Declared(ConflictEvent[State, Conflict], frozen=True, tag="declared.2"):
    character: int
    side: int
    declaration: Declaration

    def change(self, conflict: Conflict) -> Conflict:
        return replace(
            conflict,
            sides=conflict.sides | {self.character: self.side},
            declared=conflict.declared | {self.character: self.declaration},
            sent_back=_without(conflict.sent_back, self.character),
            changes=conflict.changes + (self.character in conflict.declared),
        )


class Reworded(ConflictEvent[State, Conflict], frozen=True, tag="reworded.2"):
    character: int
    declaration: Declaration

    def change(self, conflict: Conflict) -> Conflict:
        declared = conflict.declared | {self.character: self.declaration}
        return replace(conflict, declared=declared, changes=conflict.changes + 1)


class SentBack(ConflictEvent[State, Conflict], frozen=True, tag="sent-back.1"):
    gives_back = True
    character: int

    def change(self, conflict: Conflict) -> Conflict:
        return replace(conflict, sent_back=(*_without(conflict.sent_back, self.character), self.character))


class Withdrew(ConflictEvent[State, Conflict], frozen=True, tag="withdrew.1"):
    character: int

    def change(self, conflict: Conflict) -> Conflict:
        return replace(
            conflict,
            sides={each: side for each, side in conflict.sides.items() if each != self.character},
            declared={each: said for each, said in conflict.declared.items() if each != self.character},
            sent_back=_without(conflict.sent_back, self.character),
            seals=_without(conflict.seals, self.character),
            changes=conflict.changes + 1,
        )


class Sealed(ConflictEvent[State, Conflict], frozen=True, tag="sealed.1"):
    lasting = True
    character: int
    spend: bool

    def change(self, conflict: Conflict) -> Conflict:
        if conflict.over or self.character not in conflict.declared:
            return conflict
        others = _without(conflict.seals, self.character)
        return replace(conflict, seals=tuple(sorted((*others, self.character))) if self.spend else others)


class SpentOpenly(Sealed, frozen=True, tag="spent-openly.1"):
    """Everyone is told of it, so it can be undone like any other action."""

    lasting = False


class OutcomesLeft(ConflictEvent[State, Conflict], frozen=True, tag="outcomes-left.1"):
    lasting = True
    outcomes: Outcomes

    def change(self, conflict: Conflict) -> Conflict:
        return replace(conflict, outcomes=self.outcomes)


class NarrationAsked(Event[State], frozen=True, tag="narration-asked.1"):
    scene: int
    number: int

    def apply(self, state: State) -> State:
        return replace(state, to_narrate=state.to_narrate | {self.scene: self.number})


class Narrated(Event[State], frozen=True, tag="narrated.1"):
    """The GM has told what happens, or has chosen not to."""

    lasting = True
    scene: int

    def apply(self, state: State) -> State:
        return replace(state, to_narrate={its: each for its, each in state.to_narrate.items() if its != self.scene})


class Flipped(ConflictEvent[State, Conflict], frozen=True, tag="coin-flipped.1"):
    lasting = True
    coin: bool

    def change(self, conflict: Conflict) -> Conflict:
        return replace(conflict, coin=self.coin)


class Resolved(ConflictEvent[State, Conflict], frozen=True, tag="resolved.1"):
    reveals = True
    result: Result

    def change(self, conflict: Conflict) -> Conflict:
        return replace(conflict, result=self.result, over=True, seals=())

    def state_with(self, state: State, changed: Conflict) -> State:
        turn = 1 + max(each.turn for each in state.conflicts.values())
        return super().state_with(state, replace(changed, turn=turn))


class Cancelled(ConflictEvent[State, Conflict], frozen=True, tag="cancelled.1"):
    def change(self, conflict: Conflict) -> Conflict:
        return replace(conflict, over=True, seals=())


class Shown(ConflictEvent[State, Conflict], frozen=True, tag="comparison-shown.1"):
    reveals = True

    def change(self, conflict: Conflict) -> Conflict:
        return replace(conflict, open_ranks=True)


def _without(characters: tuple[int, ...], character: int) -> tuple[int, ...]:
    return tuple(each for each in characters if each != character)
