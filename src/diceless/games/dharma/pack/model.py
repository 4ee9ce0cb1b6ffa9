"""Dharma's content as values: qualities, techniques, backgrounds and ready characters.

`reader.read_pack` makes a `Pack` from TOML, and `reader.shipped_pack` gives ours. A pack round-trips through JSON.
Wherever one entry names another, the name is spelled exactly as that entry spells it.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct, json

from diceless.kit.caching import cached_property
from diceless.kit.errors import Refused
from diceless.kit.text.names import counted

Kind = Literal["attainment", "attachment"]
Nature = Literal["awake", "ignorant", "object"]
Strength = Literal["novice", "adept", "master"]
"""How well an NPC plays itself."""

STRENGTHS: tuple[Strength, ...] = ("novice", "adept", "master")
OWN_KIND: dict[Nature, Kind] = {"awake": "attainment", "ignorant": "attachment"}
OTHER_KIND: dict[Nature, Kind] = {"awake": "attachment", "ignorant": "attainment"}


def qualities_to_choose(nature: Nature, bonus: Kind | None = None) -> dict[Kind, int]:
    """Give how many qualities of each kind a new character chooses. A reincarnation has one more, of kind `bonus`."""
    return {kind: n + (kind == bonus) for kind, n in ((OWN_KIND[nature], 3), (OTHER_KIND[nature], 1))}


def check_distinct(qualities: Sequence[str]) -> None:
    if twice := next((name for name in qualities if qualities.count(name) > 1), None):
        raise Refused(f"{twice} is listed twice. Nobody holds a quality twice: choose another.")


class Quality(Struct, frozen=True, omit_defaults=True):
    name: str
    kind: Kind
    text: str = ""


class Which(Struct, frozen=True, omit_defaults=True):
    """The qualities that a technique counts, closes or opens."""

    whose: Literal["own", "target"]
    kind: Kind | None = None
    """None for either kind."""
    state: Literal["open", "closed"] | None = None
    """Only for counting; None for both."""


class Technique(Struct, frozen=True, dict=True, omit_defaults=True):
    name: str
    sources: tuple[str, ...]
    """The qualities that grant it."""
    push: int = 0
    each: int = 0
    per: Which | None = None
    closes: Which | None = None
    opens: Which | None = None
    order: int = 0
    kills: bool = False
    text: str = ""
    line: str = ""
    """What an NPC that plays itself is seen to do. See `Pack.line`."""
    ours: bool = False
    """Written for Diceless, not by the game's author."""

    @cached_property
    def source_places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.sources)}

    @cached_property
    def targets(self) -> bool:
        """Is it used on an opponent? A death is picked afterwards, so `kills` alone needs no target."""
        return any(which is not None and which.whose == "target" for which in (self.per, self.closes, self.opens))


class Background(Struct, frozen=True, omit_defaults=True):
    name: str
    attainment: str
    attachment: str
    gear: str = ""
    text: str = ""

    def gives(self, nature: Nature) -> str:
        return self.attachment if nature == "awake" else self.attainment


class Opponent(Struct, frozen=True, omit_defaults=True):
    name: str
    nature: Nature
    qualities: tuple[str, ...]
    text: str = ""
    party: bool = False
    """Meant for a party of three, not for a duel."""
    rung: int = 0
    """Its place on the ladder of practice duels, from 1; 0 if it is not on the ladder."""
    strength: Strength = "adept"
    """How well it plays itself, unless the GM says otherwise."""


class Monk(Struct, frozen=True, omit_defaults=True):
    """A ready character, which the creation rules allow."""

    name: str
    nature: Literal["awake", "ignorant"]
    background: str
    qualities: tuple[str, ...]
    """As typed after `create`: without the background's."""
    text: str = ""


class Pack(Struct, frozen=True, dict=True, omit_defaults=True):
    """Each dict is keyed by name, in the file's order, so `find(typed, pack.techniques, ...)` gives a key."""

    name: str
    qualities: dict[str, Quality]
    techniques: dict[str, Technique]
    backgrounds: dict[str, Background] = {}
    opponents: dict[str, Opponent] = {}
    monks: dict[str, Monk] = {}
    text: str = ""

    def __reduce__(self) -> tuple[Callable[[bytes], "Pack"], tuple[bytes]]:
        """Pickle as JSON, which is made once, and which a worker process reads once."""
        return _from_json, (self._json,)

    @cached_property
    def _json(self) -> bytes:
        return json.encode(self)

    @cached_property
    def granted(self) -> dict[str, list[Technique]]:
        """For each quality, the techniques that it grants."""
        granted: dict[str, list[Technique]] = {name: [] for name in self.qualities}
        for technique in self.techniques.values():
            for source in technique.sources:
                granted[source].append(technique)
        return granted

    @cached_property
    def ladder(self) -> list[Opponent]:
        """The opponents for practice duels, the easiest first."""
        return sorted((each for each in self.opponents.values() if each.rung), key=lambda each: each.rung)

    def of_kind(self, kind: Kind, among: Iterable[str] | None = None) -> tuple[str, ...]:
        """Give the attainments or the attachments among these qualities, or in the whole pack."""
        return tuple(name for name in (self.qualities if among is None else among) if self.qualities[name].kind == kind)

    def line(self, technique: str, user: str) -> str:
        """Give a sentence that describes an NPC's move. The technique "" is a rest."""
        if not technique:
            return f"{user} falls still, and gathers strength."
        return f"{user} {self.techniques[technique].line or f'turns to {technique}.'}"

    def starting_qualities(
        self, nature: Nature, background: str, chosen: Sequence[str], bonus: Kind | None = None
    ) -> tuple[str, ...]:
        """Give a new character's qualities, with the background's, or refuse the choice. Every name must be exact.

        `bonus` is the kind of the extra quality that a reincarnation has.
        """
        given = self.backgrounds[background].gives(nature)
        if given in chosen:
            raise Refused(f"The background {background} already gives {given}. Choose another quality in its place.")
        check_distinct(chosen)
        wanted = qualities_to_choose(nature, bonus)
        listed = {kind: len(self.of_kind(kind, chosen)) for kind in wanted}
        if listed != wanted:
            want, have = (" and ".join(counted(n, kind) for kind, n in each.items()) for each in (wanted, listed))
            raise Refused(f"An {nature.title()} character chooses {want}, besides the background's. That is {have}.")
        return (*chosen, given)

    def allows(self, monk: Monk) -> bool:
        """Could this ready character, written for an earlier state of the pack, still be made?"""
        try:
            self.starting_qualities(monk.nature, monk.background, monk.qualities)
        except (KeyError, Refused):
            return False
        return True


@lru_cache(2)
def _from_json(text: bytes) -> Pack:
    return json.decode(text, type=Pack)
