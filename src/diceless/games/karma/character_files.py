"""Saving a character as a small TOML document, and loading one.

A file holds the character as it was created, so that the creation rules can check it anywhere. Whatever play has
changed since is listed under `growth`, written as for `set`, and the new table's GM is asked to allow it.
"""

from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from diceless.games.karma.commands.belongings import Concept, Cost, Equip
from diceless.games.karma.commands.editing import Npc
from diceless.games.karma.commands.points import Claim
from diceless.games.karma.rules.creation import Faults, build, check_character, ranks_in_file
from diceless.games.karma.rules.items import Item, quoted_name
from diceless.games.karma.rules.ranks import ATTRIBUTES, FIRST_POOL, RANKS
from diceless.games.karma.rules.secrecy import may_read
from diceless.games.karma.state import Kind, Origin, Sheet, State, Trait
from diceless.kit import limits
from diceless.kit.commands import Command
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.game import CharacterFile
from diceless.kit.people import Character
from diceless.kit.text.files import convert


class _File(Struct, forbid_unknown_fields=True):
    name: str
    concept: str
    attributes: dict[str, str]
    skills: dict[str, str] = {}
    knowledges: dict[str, str] = {}
    merits: dict[str, str] = {}
    equipment: tuple[str, ...] = ()
    growth: tuple[str, ...] = ()
    costs: Annotated[tuple[Annotated[str, Meta(max_length=limits.COMMAND)], ...], Meta(max_length=limits.LIST)] = ()
    about: str = ""
    setting: str = ""


class _NpcFile(Struct, forbid_unknown_fields=True):
    ranks: Annotated[tuple[str, ...], Meta(max_length=500)] = ()
    concept: str = ""
    equipment: tuple[str, ...] = ()


class _CostFromFile(Command[State], frozen=True):
    """A cost gives no advantage, so one in a file needs no leave from the GM."""

    cost: Cost

    def decide(self, state: State, ctx: Context) -> Decision:
        return self.cost.decide(state, ctx)


class _BuildFromFile(Command[State], frozen=True):
    """What `build` does, with a file's values in place of typed text. It has no verb, so nobody can type it."""

    file: _File

    def decide(self, state: State, ctx: Context) -> Decision:
        file = self.file
        kinds: dict[Kind, dict[str, str]] = {"skill": file.skills, "knowledge": file.knowledges, "merit": file.merits}
        attributes = [Item(name, rank) for name, rank in file.attributes.items()]
        traits = [Item(name, rank, kind) for kind, ranks in kinds.items() for name, rank in ranks.items()]
        chosen = check_character(ctx, file.name, file.concept, attributes, traits, Faults())
        yield from build(state, ctx, file.name, ctx.me, file.concept, chosen)


def load_character(document: CharacterFile) -> Sequence[Command[State]]:
    file = convert(document, _File, "The character file")
    commands: list[Command[State]] = [_BuildFromFile(file)]
    commands += (_CostFromFile(Cost(name=file.name, cost=each)) for each in file.costs if each.strip())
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
        "costs": [each.text for each in sheet.costs if each],
        "growth": list(_growth(sheet, attributes, traits)),
    }
    return {key: value for key, value in document.items() if value} | ranks_in_file(attributes, traits)


def load_npc(name: str, hidden: bool, document: CharacterFile) -> Sequence[Command[State]]:
    file = convert(document, _NpcFile, "Its sheet")
    commands: list[Command[State]] = [Npc(name=name, hidden=hidden, ranks=file.ranks)]
    if file.concept:
        commands.append(Concept(actor=name, concept=file.concept))
    if file.equipment:
        commands.append(Equip(actor=name, things=file.equipment))
    return commands


def save_npc(state: State, npc: Character) -> CharacterFile:
    sheet = state.sheets[npc.id]
    ranks = [*_growth(replace(sheet, karma=FIRST_POOL), {}, {})]
    ranks += [] if sheet.karma is None else [f"karma {sheet.karma}"]
    return {"ranks": ranks, "concept": sheet.concept.text, "equipment": list(sheet.equipment)}


def _growth(sheet: Sheet, attributes: dict[str, int], traits: dict[str, Trait]) -> Iterator[str]:
    """Give the items for `set` that turn the character as created into the one that it is now."""
    if sheet.karma != FIRST_POOL:
        yield f"karma {'none' if sheet.karma is None else sheet.karma}"
    if sheet.base is not None:
        yield RANKS[sheet.base]
    yield from (f"{name} {RANKS[rank]}" for name, rank in sheet.attributes.items() if rank != attributes.get(name))
    yield from (f"{quoted_name(name)} none" for name in traits if name not in sheet.traits)
    for name, trait in sheet.traits.items():
        first = traits.get(name)
        if not first or (first.rank, first.kind, first.mark) != (trait.rank, trait.kind, trait.mark):
            mark = f" ({trait.mark or 'plain'})" if trait.mark or (first and first.mark) else ""
            yield f"{quoted_name(name)} ({trait.kind}){mark} {RANKS[trait.rank]}"
        counts = {"uses": trait.uses, "wins": trait.wins, "losses": trait.losses}
        yield from (f"{quoted_name(name)} {what} {count}" for what, count in counts.items() if count)
    yield from (f"{quoted_name(each.trait)} weeks {each.weeks}" for each in (sheet.training, sheet.study) if each)
