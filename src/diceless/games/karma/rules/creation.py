"""The limits on a new character, which hold for typed commands and character files alike."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from diceless.games.karma.events import Chosen
from diceless.games.karma.rules.items import read_item
from diceless.games.karma.rules.ranks import (
    ATTRIBUTE_TOTAL,
    ATTRIBUTES,
    EXCELLENT,
    GOOD,
    OUTSTANDING,
    POOR,
    RANKS,
    read_rank,
)
from diceless.games.karma.state import Mark, Sheet, State, Trait
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.errors import Refused
from diceless.kit.events import Message
from diceless.kit.people import Character
from diceless.kit.text.names import clipped, counted, find, fold, is_quoted, listed, new_name

SOME_ATTRIBUTES = "Might poor, Finesse average, Reason excellent, Intuition good, Willpower good, Charm average"
SOME_TRAITS = "Tracking outstanding, Herbs (knowledge) excellent, Archery good, Wealth (merit) good, Lying poor"
_MARKS: dict[int, Mark] = {OUTSTANDING: "tag", POOR: "tank"}


def read_attributes(items: Iterable[str], faults: list[str]) -> dict[str, int]:
    """Read a new character's Attributes, and add everything that is wrong with them to `faults`."""
    ranks: dict[str, int] = {}
    for typed in items:
        try:
            item = read_item(typed)
            if not item.name:
                raise Refused(f"“{clipped(typed)}” needs both an Attribute and a rank, such as “Might good”.")
            name = find(item.name, ATTRIBUTES, "Attribute")
            if name in ranks:
                raise Refused(f"{name} is given twice. Keep one.")
            ranks[name] = read_rank(item.value)
        except Refused as fault:
            faults.append(str(fault))
    if high := [name for name, rank in ranks.items() if rank > OUTSTANDING]:
        faults.append(f"No Attribute starts above Outstanding. Lower {listed(high)}.")
    if missing := [name for name in ATTRIBUTES if name not in ranks]:
        faults.append(f"Give a rank to {listed(missing)}.")
        return ranks
    if over := sum(ranks.values()) - ATTRIBUTE_TOTAL:
        fix = f"{counted(abs(over), 'rank')} too {'high. Lower' if over > 0 else 'low. Raise'} some"
        faults.append(f"The Attributes are {fix}: they must add up to one Excellent, two Good, two Average, one Poor.")
    if min(ranks.values()) > POOR:
        faults.append("One Attribute must be Poor or worse.")
    if max(ranks.values()) < EXCELLENT:
        faults.append("One Attribute must be Excellent or better.")
    return {name: ranks[name] for name in ATTRIBUTES}


def read_traits(items: Sequence[str], faults: list[str]) -> dict[str, Trait]:
    """Read a new character's Traits, and add everything that is wrong with them to `faults`."""
    traits: dict[str, Trait] = {}
    for typed in items:
        try:
            item = read_item(typed)
            if not item.name:
                raise Refused(f"“{clipped(typed)}” needs both a name and a rank, such as “Tracking good”.")
            name, rank = new_name(item.name, "Trait's name"), read_rank(item.value)
            if fold(name) in map(fold, traits):
                raise Refused(f"{name} is given twice. Keep one.")
            if fold(name) in map(fold, ATTRIBUTES) and not item.kind and not is_quoted(item.name):
                raise Refused(f"{name} is an Attribute. For a Skill of that name, write “{name} (skill)”.")
            if not POOR <= rank <= OUTSTANDING:
                raise Refused(f"{name} cannot start at {RANKS[rank]}. Choose a rank from Poor to Outstanding.")
            traits[name] = Trait(rank, item.kind or "skill", _MARKS.get(rank, ""), approved=item.kind != "merit")
        except Refused as fault:
            faults.append(str(fault))
    if not items:
        faults.append("Name five Traits: one Outstanding, one Excellent, two Good and one Poor.")
        return traits
    have = Counter(trait.rank for trait in traits.values())
    if have[OUTSTANDING] != 1:
        faults.append(f"Exactly one Trait, the Tag, must be Outstanding; you have {have[OUTSTANDING]}.")
    if have[EXCELLENT] != 1:
        faults.append(f"Exactly one Trait must be Excellent; you have {have[EXCELLENT]}.")
    if not have[POOR]:
        faults.append("One Trait, the Tank, must be Poor; you have 0.")
    if have[GOOD] != (goods := max(have[POOR], 1) + 1):
        faults.append(f"{goods} Traits must be Good; you have {have[GOOD]}. Each extra Poor Trait buys one more.")
    return traits


def refuse_faults(faults: list[str]) -> None:
    if faults:
        raise Refused("\n".join(faults))


def described(chosen: Chosen) -> str:
    attributes = ", ".join(f"{name} {RANKS[rank]}" for name, rank in chosen.attributes.items())
    traits = ", ".join(f"{name} {RANKS[trait.rank]}{_labels(trait)}" for name, trait in chosen.traits.items())
    return " ".join(f"{title}: {text}." for title, text in (("Attributes", attributes), ("Traits", traits)) if text)


def _labels(trait: Trait) -> str:
    labels = [word.title() for word in (trait.kind, trait.mark) if word not in ("", "skill")]
    return f" ({', '.join(labels)})" if labels else ""


def _still_approved(chosen: Chosen, sheet: Sheet) -> Chosen:
    """A Merit that is chosen again, unchanged, keeps the GM's approval."""
    kept = {name: replace(trait, approved=True) for name, trait in chosen.traits.items()}
    return replace(chosen, traits=chosen.traits | {name: t for name, t in kept.items() if sheet.trait(name) == t})


def choose(state: State, ctx: Context, character: Character, chosen: Chosen, opening: str = "") -> Decision:
    chosen = _still_approved(chosen, state.sheets[character.id])
    yield chosen
    sheet = chosen.apply(state).sheets[character.id]
    news = [opening or f"{character.name} takes shape. {described(chosen)}"]
    if chosen.traits and sheet.unapproved:
        news.append(f"The GM has yet to approve {listed(sheet.unapproved)}.")
    if not sheet.lacks:
        news.append(f"{character.name} is ready to play, with {sheet.karma or 0} Karma.")
    yield Message(ctx.told_of(character), " ".join(news))
    if sheet.lacks:
        yield Reply(next_step(sheet))


def next_step(sheet: Sheet) -> str:
    example = {"attributes": SOME_ATTRIBUTES, "traits": SOME_TRAITS}[sheet.lacks[0]]
    return f"Next, choose the {sheet.lacks[0].title()}. For example, “{sheet.lacks[0]}: {example}”."


def check_name(ctx: Context, typed: str) -> str:
    name = new_name(typed)
    if any(fold(each.name) == fold(name) for each in ctx.known()):
        raise Refused(f"There is already a character called {name}. Choose another name.")
    return name
