"""What a Dharma table remembers: its pack, its sheets and its combats."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from diceless.games.dharma.pack.changes import Changes, as_changed
from diceless.games.dharma.pack.model import Kind, Nature, Pack, Strength
from diceless.games.dharma.rules.moves import LOWER, RAISE, Move, Position
from diceless.kit.context import Context
from diceless.kit.game import with_entry
from diceless.kit.text.names import listed
from diceless.kit.words import NO_WORDS, Words

Direction = Literal["raise", "lower"]
Level = Literal["easy", "fair", "hard"]

SIGN: dict[Direction, int] = {"raise": RAISE, "lower": LOWER}
DIRECTION: dict[int, Direction] = {RAISE: "raise", LOWER: "lower"}
PUSHING = {RAISE: "raising", LOWER: "lowering"}
DRIFT = 3  # challenges against one's nature that earn a quality
BARDO = 49  # story days between a death and a rebirth


class Sheet(Struct, frozen=True, omit_defaults=True):
    nature: Nature
    qualities: tuple[str, ...]
    background: str = ""
    gear: str = ""
    text: str = ""
    drift: int = 0
    earned: tuple[Kind, ...] = ()
    """The kind of each quality that drift has earned, and that is still to be picked."""
    gained: str = ""
    """The quality that was picked last, which a veto may yet take back."""
    died: int | None = None
    """The story day of their death."""
    reborn: bool = False
    past_lives: tuple[str, ...] = ()
    strength: Strength | None = None
    """For an NPC that plays itself, how well."""
    rung: int = 0
    """How many of the ladder's opponents they have beaten."""

    @property
    def alive(self) -> bool:
        return self.died is None


class Plan(Struct, frozen=True, omit_defaults=True):
    """A queued move. Its choices may be left open."""

    move: Move
    how: Words = NO_WORDS
    fallback: str | None = None
    """A technique, or "" for a rest."""
    fallback_how: Words = NO_WORDS

    @property
    def words(self) -> list[Words]:
        return [each for each in (self.how, self.fallback_how) if each]


class Step(Struct, frozen=True):
    """A point on the number's course. Without `who`, it marks the start, a correction or a change of fighters."""

    round: int
    number: int
    who: int | None = None
    move: Move = Move()


class Recent(Struct, frozen=True, omit_defaults=True):
    """A move that a veto can still take back."""

    who: int
    move: Move
    before: Position
    opening: bool = False
    itself: bool = False
    """The move was automatic: it was queued, or an NPC played itself."""
    plan: Plan | None = None
    barred: tuple[Move, ...] = ()
    """The moves that had been vetoed earlier in the same turn."""
    objectors: tuple[int, ...] = ()


class Combat(Struct, frozen=True, omit_defaults=True):
    number: int
    scene: int
    position: Position
    opening: Move | None
    """None on the ladder, where the starter hears the number first."""
    hints: bool = False
    rung: int = 0
    """For a practice duel, its place on the ladder."""

    awaiting: tuple[int, ...] = ()
    """Those who have yet to agree to their side's direction."""
    level: Level | None = None
    """The difficulty that was asked for. Without one, a practice duel starts from the winnable number nearest to 0."""

    course: tuple[Step, ...] = ()
    """Empty until the number is set."""
    first: Position | None = None
    """The position at the start, or after the last correction or change of fighters. A review replays from it."""
    recent: tuple[Recent, ...] = ()
    """The last typed move, and the automatic ones that followed it."""
    barred: tuple[Move, ...] = ()
    """What has been vetoed in this turn."""
    yielding: tuple[int, ...] = ()
    """The seats that have offered to yield since the last move."""
    gone: tuple[int, ...] = ()
    """Those who have left the combat."""
    plans: dict[int, tuple[Plan, ...]] = {}
    """Each fighter's queued moves, which only their side may see."""
    rethinking: bool = False
    """An undo has given this turn back to a mover who had queued the next ones, so the queue waits."""
    attended: int = 1
    """The last round in which somebody typed a technique."""
    tick: int = 0
    """Higher for the combat in which something happened later."""

    withdrawn: bool = False
    counted: tuple[int, ...] = ()
    """Those whose drift, or whose rung, the combat's end has raised."""
    killer: int | None = None
    """Who may still pick an opponent to die."""
    killed: int | None = None

    @property
    def started(self) -> bool:
        return bool(self.course)

    @property
    def automatic_number(self) -> bool:
        """Does the solver pick the starting number, in place of the GM?"""
        return bool(self.level or self.rung)

    @property
    def over(self) -> bool:
        return self.withdrawn or self.position.end is not None

    @property
    def mover(self) -> int | None:
        return self.position.mover if self.course and not self.withdrawn else None

    @property
    def starter(self) -> int:
        return next(iter(self.position.fighters))

    def title(self, ctx: Context) -> str:
        return " against ".join(listed(map(ctx.name, self.position.side(side))) for side in (0, 1))


class State(Struct, frozen=True):
    copied: Pack
    """The pack as the table's first record copied it. Play goes by `pack`."""
    sheets: dict[int, Sheet] = {}
    combats: dict[int, Combat] = {}
    day: int = 0
    tick: int = 0
    """The highest `Combat.tick` so far."""
    changes: Changes | None = None
    records: dict[int, tuple[tuple[int, ...], ...]] = {}
    """For each combat's newest moves, oldest first, the log records that told of each. A veto strikes them out."""

    @property
    def pack(self) -> Pack:
        return self.copied if self.changes is None else as_changed(self.copied, self.changes)


def engaged(state: State, character: int) -> bool:
    return any(character in each.position.fighters and not each.over for each in state.combats.values())


def with_sheet(state: State, source: State, character: int, seat: int | None) -> State:
    return replace(state, sheets=with_entry(state.sheets, source.sheets, character))
