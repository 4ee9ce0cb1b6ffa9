"""Reading a pack from TOML. A mistake is reported with the entry and the key that hold it."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Literal, TypeVar, cast, get_args

from msgspec import Meta, Struct, field
from msgspec.structs import asdict, fields, replace

from diceless.games.dharma.pack.model import (
    OWN_KIND,
    STRENGTHS,
    Background,
    Kind,
    Monk,
    Nature,
    Opponent,
    Pack,
    Quality,
    Technique,
    Which,
)
from diceless.games.dharma.pack.playable import why_unplayable
from diceless.kit import limits
from diceless.kit.errors import Refused, Unreadable
from diceless.kit.text.files import convert, read_toml
from diceless.kit.text.names import clipped, find, fold, listed, new_name

T = TypeVar("T")
S = TypeVar("S", bound=Struct)

MOST_POINTS, MOST_PROSE = 1000, 2000

Points = Annotated[int, Meta(ge=-MOST_POINTS, le=MOST_POINTS)]
Place = Annotated[int, Meta(ge=0, le=MOST_POINTS)]
Prose = Annotated[str, Meta(max_length=MOST_PROSE)]
Names = Annotated[list[str], Meta(min_length=1)]

_WHICH = re.compile(r"(own|target) (?:(open|closed) )?(?:(attainment|attachment)s?|quality|qualities)")
_NOTHING = Pack("Unnamed", {}, {})
_OR_EXTEND = ', or put extends = "shipped" on its first line to build on ours'


class _File(Struct):
    extends: str | None = None
    name: str | None = None
    text: Prose | None = None
    attainments: list[str] = []
    attachments: list[str] = []
    techniques: list[Any] = []
    descriptions: dict[str, Any] = {}
    backgrounds: list[Any] = []
    opponents: list[Any] = []
    monks: list[Any] = []


class _Entry(Struct, kw_only=True):
    name: str
    text: Prose = ""


class _Technique(_Entry, kw_only=True):
    sources: Names = field(name="from")
    push: Points = 0
    each: Points | None = None
    per: str | None = None
    closes: str | None = None
    opens: str | None = None
    order: Place = 0
    kills: bool = False
    line: Prose = ""
    ours: bool = False


class _Background(_Entry, kw_only=True):
    attainment: str
    attachment: str
    gear: Prose = ""


class _Opponent(_Entry, kw_only=True):
    nature: str
    qualities: Names
    party: bool = False
    rung: Place = 0
    strength: str = "adept"


class _Monk(_Entry, kw_only=True):
    nature: str
    background: str
    qualities: Names


E = TypeVar("E", bound=_Entry)


@cache
def shipped_pack() -> Pack:
    return read_pack(files("diceless.games.dharma.content").joinpath("pack.toml").read_text("utf-8"))


def read_pack(text: str) -> Pack:
    """Read a pack, or raise `Unreadable`."""
    if len(text.encode(errors="replace")) > limits.PACK:
        raise Unreadable(f"The pack is larger than the limit of {limits.PACK:,} bytes.")
    file = _checked(read_toml(text, "The pack"), _File, "The pack")
    with _inside("The pack"):
        base = shipped_pack() if file.extends is not None and _word("extends", file.extends, ("shipped",)) else _NOTHING
        with _key("name"):
            name = base.name if file.name is None else new_name(file.name)
        pack = Pack(name, _qualities(file, base), {}, text=base.text if file.text is None else tidy(file.text))
    reader = _Reader(pack)
    techniques = _entries(file.techniques, _Technique, reader.technique, base.techniques)
    backgrounds = _entries(file.backgrounds, _Background, reader.background, base.backgrounds)
    reader.pack = pack = replace(pack, techniques=techniques, backgrounds=backgrounds)
    _check_playable(pack, extends=base is not _NOTHING)
    opponents = _entries(file.opponents, _Opponent, reader.opponent, base.opponents)
    monks = {name: each for name, each in base.monks.items() if pack.allows(each)}
    return replace(pack, opponents=opponents, monks=_entries(file.monks, _Monk, reader.monk, monks))


def _check_playable(pack: Pack, extends: bool) -> None:
    if why := why_unplayable(pack):
        raise Unreadable(f"The pack cannot be played: it {why}. Add what is missing{'' if extends else _OR_EXTEND}.")
    for each in pack.backgrounds.values():  # A shipped one may give a quality whose kind the file has changed.
        for kind in OWN_KIND.values():
            if pack.qualities[name := getattr(each, kind)].kind != kind:
                raise Unreadable(
                    f"The pack cannot be played: the shipped background {each.name} gives {name} as its {kind}. "
                    f"Leave {name} an {kind}, or replace that background too."
                )


@contextmanager
def _inside(where: str) -> Iterator[None]:
    """Turn a refusal into `Unreadable`, saying in which entry it arose."""
    try:
        yield
    except Refused as error:
        raise Unreadable(f"{where}, {error}") from None


@contextmanager
def _key(key: str) -> Iterator[None]:
    """Add the key's name to a refusal."""
    try:
        yield
    except Refused as error:
        raise Refused(f"key `{key}`: {error}") from None


def tidy(prose: str) -> str:
    """Give prose on one line, without control characters."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", prose).split())


def _checked(entry: object, shape: type[S], where: str) -> S:
    keys = [each.encode_name for each in fields(shape)]
    for key in entry if isinstance(entry, dict) else ():
        with _inside(where), _key(clipped(key)):
            _exact(key, keys, "key")
    return convert(entry, shape, where)


def _exact(typed: str, names: Iterable[str], what: str) -> str:
    """Find a name written in full: in a file, a prefix is more likely a typo than a short cut."""
    name = find(typed, names, what)
    if fold(name) != fold(typed):
        raise Refused(f"There is no {what} “{clipped(typed)}”. Did you mean {name}?")
    return name


def _unique(typed: str, taken: set[str]) -> str:
    """Tidy a name and add it to `taken`, or refuse it if it is there already."""
    name = new_name(typed)
    if fold(name) in taken:
        raise Refused(f"The name {name} is used twice. Rename or remove one.")
    taken.add(fold(name))
    return name


def _qualities(file: _File, base: Pack) -> dict[str, Quality]:
    kinds: dict[Kind, list[str]] = {"attainment": file.attainments, "attachment": file.attachments}
    qualities, inherited = dict(base.qualities), {fold(name): each for name, each in base.qualities.items()}
    taken: set[str] = set()
    for kind, names in kinds.items():
        with _key(f"{kind}s"):
            for name in (_unique(typed, taken) for typed in names):
                was = inherited.get(fold(name))
                quality = replace(was, kind=kind) if was else Quality(name, kind)
                qualities[quality.name] = quality
    folded = {fold(name): name for name in qualities}
    with _key("descriptions"):
        for typed, text in file.descriptions.items():
            name = folded.get(fold(typed)) or _exact(typed, qualities, "quality")
            if not isinstance(text, str):
                raise Refused(f"The description of {name} is not text. Put it in quotes.")
            qualities[name] = replace(qualities[name], text=tidy(text))
    return qualities


def _entries(tables: list[Any], shape: type[E], read: Callable[[E], T], inherited: dict[str, T]) -> dict[str, T]:
    """Give the inherited entries with the file's. One that replaces another keeps its place and its spelling."""
    entries, spelled = dict(inherited), {fold(name): name for name in inherited}
    taken: set[str] = set()
    for number, table in enumerate(tables, 1):
        named = [value for key, value in table.items() if fold(key) == "name"] if isinstance(table, dict) else []
        where = f"{shape.__name__.lstrip('_')} {number}" + (f" (“{clipped(str(named[0]))}”)" if named else "")
        entry = _checked(table, shape, where)
        with _inside(where):
            with _key("name"):
                name = _unique(entry.name, taken)
            entry.name = spelled.get(fold(name), name)
            entry.text = tidy(entry.text)
            entries[entry.name] = read(entry)
    return entries


def read_which(key: str, typed: str | None) -> Which | None:
    if typed is None:
        return None
    words = _WHICH.fullmatch(fold(typed))
    if words is None or (words[2] and key != "per"):
        rest = "attainment, attachment or quality"
        if key == "per":
            rest = "open or closed if you like, then attainments, attachments or qualities"
        raise Refused(f"key `{key}`: “{clipped(typed)}” is not understood. Write own or target, then {rest}.")
    whose, state, kind = cast(Any, words.groups())
    return Which(whose, kind, state)


def _word(key: str, typed: str, words: tuple[T, ...]) -> T:
    if fold(typed) not in words:
        raise Refused(f"key `{key}`: “{clipped(typed)}” is not understood. Write {listed(map(str, words), 'or')}.")
    return cast(T, fold(typed))


class _Reader:
    """Turns each kind of entry into its value, looking up the names that it holds."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.folded = {fold(name): name for name in pack.qualities}

    def qualities(self, key: str, typed: list[str]) -> tuple[str, ...]:
        taken: set[str] = set()
        with _key(key):
            names = (self.folded.get(fold(each)) or _exact(each, self.pack.qualities, "quality") for each in typed)
            return tuple(_unique(name, taken) for name in names)

    def quality(self, kind: Kind, typed: str) -> str:
        (name,) = self.qualities(kind, [typed])
        if self.pack.qualities[name].kind != kind:
            raise Refused(f"key `{kind}`: {name} is not an {kind}. Name one from the list of {kind}s.")
        return name

    def technique(self, entry: _Technique) -> Technique:
        if (entry.each is None) != (entry.per is None):
            raise Refused(f"key `{'each' if entry.each is None else 'per'}`: `each` and `per` go together. Add it.")
        steps = {key: read_which(key, getattr(entry, key)) for key in ("per", "closes", "opens")}
        sources = self.qualities("from", entry.sources)
        read: dict[str, Any] = {"sources": sources, "each": entry.each or 0, "line": tidy(entry.line), **steps}
        return Technique(**asdict(entry) | read)

    def background(self, entry: _Background) -> Background:
        given = self.quality("attainment", entry.attainment), self.quality("attachment", entry.attachment)
        return Background(entry.name, *given, tidy(entry.gear), entry.text)

    def opponent(self, entry: _Opponent) -> Opponent:
        nature, strength = _word("nature", entry.nature, get_args(Nature)), _word("strength", entry.strength, STRENGTHS)
        qualities = self.qualities("qualities", entry.qualities)
        if len(qualities) > limits.LIST:
            raise Refused(f"key `qualities`: A character holds at most {limits.LIST}. List fewer.")
        return Opponent(entry.name, nature, qualities, entry.text, entry.party, entry.rung, strength)

    def monk(self, entry: _Monk) -> Monk:
        natures: tuple[Literal["awake", "ignorant"], ...] = ("awake", "ignorant")
        nature, qualities = _word("nature", entry.nature, natures), self.qualities("qualities", entry.qualities)
        with _key("background"):
            background = _exact(entry.background, self.pack.backgrounds, "background")
        with _key("qualities"):
            self.pack.starting_qualities(nature, background, qualities)
        return Monk(entry.name, nature, background, qualities, entry.text)
