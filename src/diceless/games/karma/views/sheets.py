"""A character's sheet, as a seat may see it."""

from collections.abc import Mapping

from msgspec import Struct

from diceless.games.karma.rules.progress import Progress, progress
from diceless.games.karma.rules.ranks import ATTRIBUTES, FULL_POOL, GROUPS, POOR, RANKS, WEEKS_IN
from diceless.games.karma.rules.secrecy import may_read
from diceless.games.karma.rules.settings import affords, schooling
from diceless.games.karma.state import Culture, Kind, Mark, Sheet, State
from diceless.kit.caching import cached_by_identity
from diceless.kit.context import Context
from diceless.kit.decisions import Reply
from diceless.kit.display import Panel, Part, Row, Section
from diceless.kit.people import Character
from diceless.kit.text.names import clipped, counted, listed


class TraitView(Struct, frozen=True):
    name: str
    rank: str
    kind: Kind
    mark: Mark
    approved: bool
    progress: Progress | None
    note: str
    """The mark, approval, schooling and progress, in words."""


class SheetView(Struct, frozen=True):
    name: str
    concept: str
    player: str
    """Empty for an NPC."""
    mine: bool
    alive: bool
    karma: int | None
    lacks: tuple[str, ...]
    attributes: dict[str, dict[str, str]]
    """For each group, its Attributes that have a rank."""
    traits: tuple[TraitView, ...]
    unlisted: str
    """The rank of any other Trait."""
    uncommon: tuple[str, ...]
    """The unlisted Traits that are Poor instead, since they are not common in this culture."""
    equipment: tuple[str, ...]
    wealth: str
    affords: str
    costs: tuple[str, ...]
    best: tuple[str, str]
    """The strongest method, which a form starts from."""
    in_play: bool
    """Play has changed it, so its player cannot choose its ranks again."""


def sheet_view(sheet: Sheet, culture: Culture, ctx: Context, character: Character) -> SheetView:
    """Lay a whole sheet out, for a seat that may read it."""
    player = "" if character.seat is None else ctx.seats[character.seat].name
    return _laid_out(sheet, culture, ctx.rules, character.name, player, ctx.owner(character.id).id == ctx.me.id)


@cached_by_identity
def _laid_out(
    sheet: Sheet, culture: Culture, rules: Mapping[str, str], name: str, player: str, mine: bool
) -> SheetView:
    ranked = "attributes" not in sheet.lacks
    wealth = sheet.trait("Wealth").rank
    return SheetView(
        name=name,
        concept=sheet.concept.text,
        player=player,
        mine=mine,
        alive=sheet.alive,
        karma=sheet.karma,
        lacks=sheet.lacks,
        attributes={
            group: {each: RANKS[sheet.attribute(each)] for each in names if ranked or each in sheet.attributes}
            for group, names in GROUPS.items()
        },
        traits=tuple(_trait_view(sheet, each, rules) for each in strongest_first(sheet)),
        unlisted=RANKS[sheet.unlisted],
        uncommon=tuple(each for each in culture.uncommon if sheet.base is None and not sheet.lists(each)),
        equipment=sheet.equipment,
        wealth=RANKS[wealth],
        affords=affords(wealth, culture, rules),
        costs=tuple(cost.shown for cost in sheet.costs),
        best=best_method(sheet),
        in_play=sheet.settled,
    )


def strongest_first(sheet: Sheet) -> list[str]:
    return sorted(sheet.traits, key=lambda name: -sheet.traits[name].rank)


def usable(sheet: Sheet) -> list[str]:
    """Give the Traits that can be used and are no worse than an unlisted one, the strongest first."""
    traits = sheet.traits
    return [name for name in strongest_first(sheet) if traits[name].approved and traits[name].rank >= sheet.unlisted]


def best_method(sheet: Sheet) -> tuple[str, str]:
    """Give the strongest Trait, if any stands out, and the strongest Attribute."""
    return next(iter(usable(sheet)), ""), max(ATTRIBUTES, key=sheet.attribute)


def _trait_view(sheet: Sheet, name: str, rules: Mapping[str, str]) -> TraitView:
    trait, growth = sheet.traits[name], progress(sheet, name, rules)
    notes = [trait.mark.title(), "" if trait.approved else "waits for the GM's approval"]
    if trait.kind == "knowledge":
        notes.append(schooling(trait.rank, rules))
    if (study := sheet.study) and study.trait == name:
        length = f" of {study.months * WEEKS_IN['months']}" if study.months else ""
        notes.append(f"studying, week {study.weeks}{length}")
    if growth and growth.earned:
        notes.append(f"ready to rise to {growth.next_rank}")
    elif growth:
        counts = {"uses": growth.uses, "wins": growth.wins, "losses": growth.losses} if trait.uses else {}
        counts |= {"weeks of training": growth.weeks} if growth.training else {}
        notes += [f"{count.have}/{count.need} {what}" for what, count in counts.items() if count.need]
    note = ", ".join(filter(None, notes))
    return TraitView(name, RANKS[trait.rank], trait.kind, trait.mark, trait.approved, growth, note)


def sheet_panel(view: SheetView) -> Panel:
    parts: list[Part] = [] if view.alive else [Row("", "Dead")]
    parts.append(Row("Karma", "none", "a mook") if view.karma is None else Row("Karma", f"{view.karma} of {FULL_POOL}"))
    if view.lacks:
        parts.append(Row("Still to choose", listed(each.title() for each in view.lacks)))
    parts += [Section(group, tuple(map(Row, its, its.values()))) for group, its in view.attributes.items() if its]
    for kind in ("skill", "knowledge", "merit"):
        if rows := tuple(Row(each.name, each.rank, each.note) for each in view.traits if each.kind == kind):
            parts.append(Section(f"{kind.title()}s", rows))
    if view.uncommon:
        parts.append(Row(listed(view.uncommon), RANKS[POOR], "not common here", dim=True))
    parts.append(Row("Any other Trait", view.unlisted, dim=True))
    if view.equipment:
        parts.append(Row("Equipment", ", ".join(view.equipment)))
    parts.append(Row(f"{view.wealth} Wealth affords", view.affords, dim=True))
    if view.costs:
        title = f"Cheated death {counted(len(view.costs), 'time')}"
        parts.append(Section(title, tuple(Row("", cost) for cost in view.costs)))
    return Panel(view.name, tuple(parts), clipped(view.concept, 400))


def read_sheet(state: State, ctx: Context, character: Character) -> Reply:
    sheet = state.sheets[character.id]
    known = {"name": character.name, "alive": sheet.alive}
    if not may_read(sheet, ctx, character):
        rows = Row("", "Alive" if sheet.alive else "Dead"), Row("", "Only the GM sees an NPC's ranks.", dim=True)
        return Reply(data=known, panels=(Panel(character.name, rows),))
    view = sheet_view(sheet, state.culture, ctx, character)
    data = {
        "concept": view.concept,
        "karma": sheet.karma,
        "attributes": {name: rank for group in view.attributes.values() for name, rank in group.items()},
        "traits": {
            name: {
                "rank": RANKS[each.rank],
                "kind": each.kind,
                "uses": each.uses,
                "wins": each.wins,
                "losses": each.losses,
            }
            for name, each in sheet.traits.items()
        },
        "equipment": list(sheet.equipment),
        "costs": list(view.costs),
        "training": sheet.training and {"skill": sheet.training.trait, "weeks": sheet.training.weeks},
        "study": sheet.study
        and {"knowledge": sheet.study.trait, "weeks": sheet.study.weeks, "months": sheet.study.months},
    }
    return Reply(data=known | data, panels=(sheet_panel(view),))
