"""What a table of Balance remembers. Pools are kept by seat, since they outlive characters."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from diceless.games.balance.rules.pools import OTHER, Outcome, Pool, Pools
from diceless.kit.context import Context
from diceless.kit.game import with_entry
from diceless.kit.people import Character, Seat
from diceless.kit.words import NO_WORDS, Words


class Burn(Struct, frozen=True):
    character: int
    seat: int
    """Who paid, and is paid back if the conflict is cancelled."""
    pool: Pool
    points: int
    facts: int
    narration: bool


class Conflict(Struct, frozen=True):
    number: int
    scene: int
    stakes: Words
    characters: tuple[int, ...]
    """Those who have a stake."""
    narrate_at: int
    """The points that buy the whole narration."""
    lead: int | None
    """The seat at which the turn starts round the table; None when players declare as the story demands."""
    passed: tuple[int, ...] = ()
    """The seats that have passed."""
    outcome: Outcome | None = None
    burn: Burn | None = None
    facts: tuple[Words, ...] = ()
    waived: bool = False
    """The buyer has left the rest of what they bought to the Referee."""
    ended: Literal["narrated", "cancelled"] | None = None
    post: int = 0
    """The log record that holds a player's narration, if that is known."""

    @property
    def over(self) -> bool:
        return self.ended is not None

    @property
    def facts_left(self) -> int:
        return self.burn.facts - len(self.facts) if self.burn and not (self.waived or self.over) else 0

    @property
    def narrator(self) -> Literal["referee", "player"]:
        return "player" if self.burn and self.burn.narration and not self.waived else "referee"

    @property
    def owed(self) -> bool:
        """The buyer has facts or the narration still to write."""
        return not self.over and (self.facts_left > 0 or self.narrator == "player")

    @property
    def returnable(self) -> bool:
        """A player has narrated it, so the Referee could send that back."""
        return self.ended == "narrated" and self.narrator == "player"

    def title(self, ctx: Context) -> str:
        return self.stakes.shown

    def holders(self, ctx: Context) -> dict[int, Character]:
        """Give the players with a stake, in turn order: each seat, with the character that gives it one."""
        staked: dict[int, Character] = {}
        for each in self.characters:
            character = ctx.cast.characters[each]
            if character.seat and not character.retired and has_player(character, ctx):
                staked.setdefault(character.seat, character)
        if len(staked) < 2:
            return staked
        seats = list(ctx.seats)
        first = seats.index(self.lead) if self.lead in seats else 0
        return {seat: staked[seat] for seat in seats[first:] + seats[:first] if seat in staked}

    def awaited(self, ctx: Context) -> dict[int, Character]:
        """Give the players who are now asked to burn or pass.

        Those who are away are asked last, since their standing orders would always beat the others to it.
        """
        if self.outcome or self.over:
            return {}
        yet = [(seat, character) for seat, character in self.holders(ctx).items() if seat not in self.passed]
        here = [each for each in yet if not ctx.seats[each[0]].away]
        return dict((here or yet) if self.lead is None else yet[:1])

    def may_pass(self, ctx: Context) -> dict[int, Character]:
        return {seat: character for seat, character in self.may_burn(ctx).items() if seat not in self.passed}

    def may_burn(self, ctx: Context) -> dict[int, Character]:
        """Give the players who could burn now. A pass is final only when the turn goes round the table."""
        return self.holders(ctx) if self.lead is None and not self.outcome and not self.over else self.awaited(ctx)


class State(Struct, frozen=True):
    pools: dict[int, Pools] = {}
    descriptions: dict[int, Words] = {}
    conflicts: dict[int, Conflict] = {}
    lead: int | None = None
    """The seat that last had the lead round the open table."""
    evenings: int = 0
    growth_due: bool = False

    def pools_of(self, seat: int, ctx: Context) -> Pools:
        return self.pools.get(seat) or Pools(int(ctx.rules["start"]), 0)

    def refundable(self, burn: Burn, ctx: Context) -> int:
        """Give how many of a burn's points could go back: as many as the other pool still holds."""
        return min(burn.points, self.pools_of(burn.seat, ctx).holds(OTHER[burn.pool]))

    def description(self, character: int) -> str:
        return self.descriptions.get(character, NO_WORDS).text

    def dealt(self, ctx: Context) -> list[Seat]:
        """Give the players who have pools, in seating order."""
        return [seat for seat in ctx.players() if seat.id in self.pools]


def has_player(character: Character, ctx: Context) -> bool:
    """Does a player still play this character? Not if it is an NPC, or its player has left play."""
    return ctx.owner(character.id).role == "player"


def engaged(state: State, character: int) -> bool:
    return any(character in conflict.characters for conflict in state.conflicts.values() if not conflict.over)


def with_sheet(state: State, source: State, character: int, seat: int | None) -> State:
    others = {each: held for each, held in state.pools.items() if each != seat}
    pools = with_entry(others, source.pools, seat or 0)
    description = source.descriptions.get(character, NO_WORDS)
    return replace(state, pools=pools, descriptions=state.descriptions | {character: description})
