"""Pairs of games that differ only in a secret."""

from typing import NamedTuple


class Twins(NamedTuple):
    game: str
    opening: str
    secrets: tuple[str, str]
    """What is done out of the channel's sight, in each twin."""
    probes: list[str]
    """What each seat then tries where others can see."""


def _probes(*own):
    common = ["sheet vei", "sheet Veiled Abbot", "cast", "status", "waiting", "recap 3", "search: abbot", "scenes"]
    return [*common, "whisper Veiled: psst", "help sheet", *own]


_HIDDEN = "\ngm> note: The abbot did it.\nann> whisper gm: I follow the abbot."

TWINS = [
    Twins(
        "karma",
        "ann> take Nell Okafor\nbo> take Tomas Reyk\nann> conflict against Tomas with Shadowing/Reason: slip past",
        ("gm> npc Veiled Abbot hidden: outstanding, karma 3\nann> spend yes" + _HIDDEN, "ann> spend no"),
        _probes("set Veiled: Might poor", "analyse", "sheet Nell"),
    ),
    Twins(
        "balance",
        "ann> take Odile Marsh\nbo> take Wren\ngm> conflict: cross the river",
        ("gm> npc Veiled Abbot hidden: He did it." + _HIDDEN, "ann> orders: pass"),
        _probes("describe Veiled: Taller."),
    ),
    Twins(
        "dharma",
        "ann> take Sumana\nbo> take Tissa",
        ("gm> npc Veiled Abbot awake hidden: Pride, Doubt" + _HIDDEN, "gm> note: Nothing."),
        _probes("nature Veiled object", "techniques Veiled", "hint"),
    ),
]
