"""The kinds of setting that a table can choose, with each one's words for Wealth and for schooling."""

from collections.abc import Mapping

from msgspec import Struct

from diceless.games.karma.rules.ranks import EXCELLENT, OUTSTANDING, POOR
from diceless.games.karma.state import Culture
from diceless.kit.game import CharacterFile

DEFAULT_SETTING = "modern"
WEALTH_RANKS = range(EXCELLENT + 1)
"""The ranks of Wealth that have words. Those of the last serve for any above it."""


class Setting(Struct, frozen=True):
    about: str
    wealth: tuple[str, str, str, str, str]
    """From Pathetic to Excellent."""
    schooling: tuple[str, str, str, str, str] = (
        "scraps and hearsay",
        "what most people know",
        "years of lessons",
        "a scholar's learning",
        "a master who practises",
    )
    """From Poor to Outstanding."""


SETTINGS = {
    "modern": Setting(
        "cities, cars and crime",
        (
            "little more than the clothes they stand in",
            "a rented room and the bus fare",
            "a modest home and an everyday car",
            "a big home, a fine car and flights at will",
            "a mansion and a plane of their own",
        ),
        (
            "failed high school",
            "high school",
            "an undergraduate major",
            "some graduate study",
            "a graduate who practises",
        ),
    ),
    "fantasy": Setting(
        "swords, roads and old magic",
        (
            "a blanket and a begging bowl",
            "straw in a loft, and bread most days",
            "a cottage, a mule and the tools of a trade",
            "a stone house, a good horse and a coat of mail",
            "a keep, its lands and a score of retainers",
        ),
    ),
    "historical": Setting(
        "sail, muskets and candlelight",
        (
            "rags, and a doorway to sleep in",
            "a shared garret and one pair of shoes",
            "two rooms, a Sunday coat and an outside seat on the coach",
            "a town house, a servant and a horse",
            "an estate, a carriage and shares in a ship",
        ),
    ),
    "space": Setting(
        "starships and far stations",
        (
            "a corner of the docks, and air on credit",
            "a bunk by the shift and plain rations",
            "a cabin, a patched suit and a steerage ticket",
            "rooms with a window, and passage anywhere",
            "a starship of their own, with its crew",
        ),
    ),
    "other": Setting(
        "only the GM's own ready characters",
        (
            "next to nothing",
            "a place to sleep and enough to eat",
            "a modest home and the tools of a trade",
            "a fine home, and travel at will",
            "a great house, and people to run it",
        ),
    ),
}


def affords(rank: int, culture: Culture, rules: Mapping[str, str]) -> str:
    rank = min(rank, EXCELLENT)
    return own.text if (own := culture.wealth.get(rank)) else SETTINGS[rules["setting"]].wealth[rank]


def schooling(rank: int, rules: Mapping[str, str]) -> str:
    return SETTINGS[rules["setting"]].schooling[rank - POOR] if POOR <= rank <= OUTSTANDING else ""


def suits(file: CharacterFile, rules: Mapping[str, str]) -> bool:
    return bool(file["setting"] == rules["setting"])
