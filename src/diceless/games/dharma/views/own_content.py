"""A pack's entries as cards, and how strong one looks."""

from msgspec import Struct
from msgspec.structs import replace

from diceless.games.dharma.pack.changes import Entry
from diceless.games.dharma.pack.model import Background, Opponent, Pack, Quality, Technique
from diceless.games.dharma.pack.playable import why_unplayable
from diceless.games.dharma.rules.characters import nature_of
from diceless.games.dharma.rules.lookup import some
from diceless.games.dharma.solver import ask
from diceless.games.dharma.solver.answers import Threat
from diceless.games.dharma.solver.budget import Expired
from diceless.games.dharma.views.descriptions import describe
from diceless.games.dharma.views.offers import SUMMON
from diceless.kit.decisions import Reply
from diceless.kit.display import Offer, Panel, Row
from diceless.kit.text.names import counted, sentence

STRONG, TOO_STRONG = 2, 3.5
"""Points of head start that a technique is worth. The best of the shipped ones are worth under 3."""
_HOPELESS, _HARD, _EASY = 0.1, 0.35, 0.7  # shares of the fights from 0 that starting characters win


class EntryCard(Struct, frozen=True):
    name: str
    sort: str
    """What follows the name in a sentence, such as "from Envy" or "an attainment"."""
    rule: str
    text: str


def card(pack: Pack, old: Entry | None, entry: Entry) -> EntryCard:
    """Give the card of an entry, which replaces `old` in this pack."""
    match entry:
        case Quality():
            granted = [each.name for each in pack.granted[old.name]] if old else []
            sort, rule = f"an {entry.kind}", f"It grants {some(granted)}." if granted else ""
        case Technique():
            sort, rule = f"from {some(entry.sources, 'or')}", describe(entry)
        case Background():
            sort = f"which gives {entry.attachment} to the Awake and {entry.attainment} to the Ignorant"
            rule = entry.gear and sentence(f"Gear: {entry.gear}")
        case Opponent():
            sort = f"{nature_of(entry.nature)}, for a {'party' if entry.party else 'duel'}"
            rule = f"It holds {some(entry.qualities)}."
    return EntryCard(entry.name, sort, rule, entry.text)


def next_step(entry: Entry) -> Offer | None:
    """Offer what a GM is likely to want after adding an entry."""
    if isinstance(entry, Quality):
        values = {"replacing": "", "sources": [entry.name]}
        return Offer("Give it a technique", "own-technique", values, ("sources",))
    if isinstance(entry, Opponent):
        return Offer(f"Summon {entry.name}", "summon", {"opponent": entry.name}, SUMMON.ask)
    return None


def strength_reply(pack: Pack, old: Entry | None, new: Entry, expired: Expired) -> Reply:
    if why := why_unplayable(pack):
        return Reply(f"It cannot be tried out, since the pack {why}.")
    if isinstance(new, Opponent):
        verdict, said = _threat(new, ask.opponent_threat(pack, new, expired))
    else:
        assert isinstance(new, Technique)
        others = {name: each for name, each in pack.techniques.items() if each is not old}
        tried = replace(new, name="?")  # So that it takes the place of no other.
        verdict, said = _worth(ask.technique_worth(replace(pack, techniques=others), tried, expired))
        biggest = max((abs(each.push) for each in others.values()), default=0)
        if verdict == "fair" and abs(new.push) > biggest + 1:  # Allies add such pushes up, which no duel shows.
            verdict = "strong"
            said = f"No other technique has a fixed push of over {biggest}, and allies add theirs up."
    return Reply(data={"verdict": verdict}, panels=(Panel(f"This looks {verdict}", (Row("", said),)),))


def _worth(points: float) -> tuple[str, str]:
    worth = f"In trial duels it was worth a head start of about {counted(round(points), 'point')}."
    if points >= TOO_STRONG:
        return "too strong", f"{worth} Try a smaller push."
    if points >= STRONG:
        return "strong", f"{worth} That is a lot, but playable."
    return "fair", worth if round(points) > 0 else "In trial duels it did no better than what characters have already."


def _threat(opponent: Opponent, threat: Threat) -> tuple[str, str]:
    if threat.wins_at_once:
        return "too strong", "From 0, it can win before anyone else has moved."
    who, tenths = "three new characters" if opponent.party else "one new character", round(10 * threat.wins)
    share = {0: "hardly any", 10: "nearly all"}.get(tenths, f"about {tenths} in 10")
    won = f"From 0, {who} won {share} of the trial fights."
    if threat.wins < _HOPELESS:
        even = "No number gives" if threat.even is None else f"Starting at {threat.even} gives"
        return "too strong", f"{won} {even} them an even chance."
    return "hard" if threat.wins < _HARD else "easy" if threat.wins > _EASY else "fair", won
