"""What a table of Wager remembers. It is immutable, and holds every secret: only the views decide who sees what."""

from msgspec import Struct
from msgspec.structs import replace

from diceless.kit.context import Context
from diceless.kit.game import with_entry
from diceless.kit.words import Words

FULL_NERVE = 10


class FaceOff(Struct, frozen=True):
    """A conflict. With `number`, `scene`, `over` and `title`, it suits the helpers in `diceless.kit.conflicts`."""

    number: int
    scene: int
    sides: tuple[int, int]
    """The ids of the challenger and the defender."""
    prize: Words
    stakes: dict[int, int] = {}
    """By character. Each is a secret until there is a winner."""
    winner: int | None = None
    over: bool = False

    def title(self, ctx: Context) -> str:
        return self.prize.shown

    @property
    def awaited(self) -> list[int]:
        """The characters who have not staked yet."""
        return [each for each in self.sides if each not in self.stakes]


class State(Struct, frozen=True):
    nerve: dict[int, int] = {}
    """By character. This is the whole sheet."""
    conflicts: dict[int, FaceOff] = {}


def engaged(state: State, character: int) -> bool:
    return any(character in each.sides for each in state.conflicts.values() if not each.over)


def with_sheet(state: State, source: State, character: int, seat: int | None) -> State:
    """Copy one character's sheet from `source`. The table uses this to hide a private scene's changes from others."""
    return replace(state, nerve=with_entry(state.nerve, source.nerve, character))
