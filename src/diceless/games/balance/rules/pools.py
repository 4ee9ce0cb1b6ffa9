"""The arithmetic of the game: two pools, the lock, and what a burn buys."""

from functools import lru_cache
from typing import Literal

from msgspec import Struct

Pool = Literal["dharma", "karma"]
Outcome = Literal["success", "failure"]

POOLS: tuple[Pool, ...] = ("dharma", "karma")
OUTCOME_OF: dict[Pool, Outcome] = {"dharma": "success", "karma": "failure"}
OTHER: dict[Pool, Pool] = {"dharma": "karma", "karma": "dharma"}


class Pools(Struct, frozen=True):
    dharma: int
    karma: int

    @property
    def awarded(self) -> "Pools":
        return Pools(self.dharma + 1, self.karma)

    @property
    def locked(self) -> bool:
        return self.karma >= self.dharma

    @property
    def to_unlock(self) -> int:
        """The least Karma to burn to be free. Each point narrows the gap by two."""
        return (self.karma - self.dharma) // 2 + 1 if self.locked else 0

    def holds(self, pool: Pool) -> int:
        return self.dharma if pool == "dharma" else self.karma

    def burnable(self, pool: Pool) -> int:
        return 0 if pool == "dharma" and self.locked else self.holds(pool)

    def moved(self, pool: Pool, points: int) -> "Pools":
        """Take points from one pool, and put them in the other."""
        shift = points if pool == "dharma" else -points
        return Pools(self.dharma - shift, self.karma + shift)


class Purchase(Struct, frozen=True):
    """What one burn buys, and the pools that it leaves."""

    pool: Pool
    points: int
    outcome: Outcome
    facts: int
    narration: bool
    before: Pools
    after: Pools

    @property
    def summary(self) -> str:
        """Such as "success, three facts, then locked"."""
        words: list[str] = [self.outcome]
        if self.narration:
            words.append("the whole narration")
        elif self.facts:
            words.append(facts_in_words(self.facts))
        if self.after.locked:
            words.append("still locked" if self.before.locked else "then locked")
        elif self.before.locked:
            words.append("then unlocked")
        return ", ".join(words)


def facts_in_words(facts: int) -> str:
    return ("no facts", "one fact", "two facts", "three facts")[facts]


def purchase(pools: Pools, pool: Pool, points: int, narrate_at: int) -> Purchase:
    narration = points >= narrate_at
    facts = 0 if narration else points - 1
    return Purchase(pool, points, OUTCOME_OF[pool], facts, narration, pools, pools.moved(pool, points))


@lru_cache(maxsize=1024)
def purchases(pools: Pools, narrate_at: int) -> tuple[Purchase, ...]:
    """Give each legal burn up to the narration's price, and the one that lifts a lock. Larger ones buy no more."""
    amounts = {"dharma": range(1, narrate_at + 1), "karma": sorted({*range(1, narrate_at + 1), pools.to_unlock or 1})}
    return tuple(
        purchase(pools, pool, points, narrate_at)
        for pool in POOLS
        for points in amounts[pool]
        if points <= pools.burnable(pool)
    )
