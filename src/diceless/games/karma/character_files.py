"""A character as a small TOML document, and the ready ones.

A file holds the character as it was created, so that the creation rules can check it anywhere. Whatever play has
changed since is listed under `growth`, which the new table's GM is asked to allow.
"""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from diceless.games.karma.commands.belongings import Equip
from diceless.games.karma.commands.characters import Build
from diceless.games.karma.commands.points import Claim
from diceless.games.karma.rules.ranks import ATTRIBUTES, FIRST_POOL, RANKS
from diceless.games.karma.rules.secrecy import may_read
from diceless.games.karma.state import Origin, Sheet, State, Trait
from diceless.kit.commands import Command
from diceless.kit.context import Context
from diceless.kit.errors import Refused
from diceless.kit.game import CharacterFile
from diceless.kit.people import Character
from diceless.kit.text.files import convert
from diceless.kit.text.names import QUOTES


class _File(Struct, forbid_unknown_fields=True):
    name: str
    concept: str
    attributes: dict[str, str]
    skills: dict[str, str] = {}
    knowledges: dict[str, str] = {}
    merits: dict[str, str] = {}
    equipment: tuple[str, ...] = ()
    growth: tuple[str, ...] = ()
    about: str = ""


def _quoted(name: str) -> str:
    """Protect a name from being read as a slip or a label. One with quotes of its own cannot take more."""
    return name if any(mark in name for mark in QUOTES) else f'"{name}"'


def load_character(document: CharacterFile) -> Sequence[Command[State]]:
    file = convert(document, _File, "The character file")
    kinds = {"skill": file.skills, "knowledge": file.knowledges, "merit": file.merits}
    build = Build(
        name=file.name,
        concept=file.concept,
        attributes=tuple(f"{name} {rank}" for name, rank in file.attributes.items()),
        traits=tuple(f"{_quoted(name)} ({kind}) {rank}" for kind, its in kinds.items() for name, rank in its.items()),
    )
    commands: list[Command[State]] = [build]
    if file.equipment:
        commands.append(Equip(actor=file.name, things=file.equipment))
    if file.growth:
        commands.append(Claim(actor=file.name, changes=file.growth))
    return commands


def save_character(state: State, ctx: Context, character: Character) -> CharacterFile:
    sheet = state.sheets[character.id]
    if not may_read(sheet, ctx, character):
        raise Refused(f"Only the GM sees {character.name}'s sheet, so only the GM can save it.")
    origin = state.origins.get(character.id, Origin())
    attributes = origin.attributes or {name: sheet.attribute(name) for name in ATTRIBUTES}
    traits = origin.traits or sheet.traits
    document: CharacterFile = {
        "name": character.name,
        "concept": sheet.concept.text,
        "equipment": list(sheet.equipment),
        "growth": list(_growth(sheet, attributes, traits)),
        "attributes": {name: RANKS[rank] for name, rank in attributes.items()},
    }
    for kind in ("skill", "knowledge", "merit"):
        document[f"{kind}s"] = {name: RANKS[trait.rank] for name, trait in traits.items() if trait.kind == kind}
    return {key: value for key, value in document.items() if value}


def _growth(sheet: Sheet, attributes: dict[str, int], traits: dict[str, Trait]) -> Iterator[str]:
    """Give the items for `set` that turn the character as created into the one that it is now."""
    if sheet.karma != FIRST_POOL:
        yield f"karma {'none' if sheet.karma is None else sheet.karma}"
    if sheet.base is not None:
        yield RANKS[sheet.base]
    yield from (f"{name} {RANKS[rank]}" for name, rank in sheet.attributes.items() if rank != attributes[name])
    yield from (f"{_quoted(name)} none" for name in traits if name not in sheet.traits)
    for name, trait in sheet.traits.items():
        first = traits.get(name)
        if not first or (first.rank, first.kind, first.mark) != (trait.rank, trait.kind, trait.mark):
            mark = f" ({trait.mark or 'plain'})" if trait.mark or (first and first.mark) else ""
            yield f"{_quoted(name)} ({trait.kind}){mark} {RANKS[trait.rank]}"
        counts = {"uses": trait.uses, "wins": trait.wins, "losses": trait.losses}
        yield from (f"{_quoted(name)} {what} {count}" for what, count in counts.items() if count)
    if sheet.training:
        yield f"{_quoted(sheet.training.trait)} weeks {sheet.training.weeks}"
