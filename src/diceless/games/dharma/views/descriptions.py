"""Techniques and moves in a player's words."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from msgspec.structs import replace

from diceless.games.dharma.pack.model import Pack, Technique, Which
from diceless.games.dharma.rules import moves, news
from diceless.games.dharma.rules.choices import HAND
from diceless.games.dharma.rules.moves import Effect, Move, Position
from diceless.games.dharma.state import Combat, State
from diceless.kit.context import Context
from diceless.kit.display import Row, Section
from diceless.kit.text.names import counted, joined

NAMED = 8
"""The most techniques that are described where a quality is chosen."""


@lru_cache(maxsize=1024)
def describe(technique: Technique) -> str:
    """Say what a technique does, such as "+2; move up 1 place." """
    pushes = [f"{technique.push:+}"] if technique.push else []
    if technique.per:
        pushes.append(f"{technique.each:+} for each of {in_words(technique.per)}")
    steps = [", and ".join(pushes) or "No push"]
    if technique.closes:
        steps.append(f"close one of {in_words(technique.closes)}")
    if technique.opens:
        steps.append(f"open one of {in_words(technique.opens, other=True)}")
    if technique.order:
        steps.append(f"move up {counted(technique.order, 'place')}")
    if technique.kills:
        steps.append("you may kill an opponent at -15")
    return "; ".join(steps) + "."


def granted(pack: Pack, qualities: Sequence[str], rows: int = HAND) -> list[Section]:
    """Give qualities with what their techniques do. Past about so many rows in all, each names only its first few."""
    crowded = sum(len(pack.granted[each]) for each in qualities) > rows
    share = max(1, rows // len(qualities)) if crowded else rows
    sections = []
    for quality in qualities:
        techniques = pack.granted[quality]
        shown = [Row(each.name, describe(each).rstrip(".").replace(";", ",")) for each in techniques[:share]]
        if len(techniques) > share:
            shown.append(Row("", f"And {len(techniques) - share:,} more.", dim=True))
        sections.append(Section(f"{quality} ({pack.qualities[quality].kind})", tuple(shown)))
    return sections


@lru_cache(maxsize=1024)
def gist(technique: Technique, terse: bool = False) -> str:
    """Say in a few words what a technique counts, and what it does besides its push, for a small card.

    The `terse` form, for a phone, says only whether its count grows as qualities close.
    """

    def one(verb: str, which: Which | None) -> str:
        return f"{verb} {'' if terse else 'one of '}{'yours' if which.whose == 'own' else 'theirs'}" if which else ""

    counts = ""
    if per := technique.per:
        each = f"{technique.push:+}, {technique.each:+}" if technique.push else abs(technique.each)
        counts = f"{each} × {in_words(per, target='their')}"
        counts = "grows" * (per.state == "closed") if terse else counts
    steps = (one("closes", technique.closes), one("opens", technique.opens))
    return ", ".join(filter(None, (counts, *steps, "moves up" * bool(technique.order), "can kill" * technique.kills)))


def in_short(technique: Technique) -> str:
    """Like `gist`, with the push, for where there is no position to work it out in."""
    if technique.per:
        return gist(technique) if technique.push else f"{'+' if technique.each > 0 else '-'}{gist(technique)}"
    return ", ".join(filter(None, (f"{technique.push:+}" * bool(technique.push), gist(technique)))) or "no push"


def offered_by(pack: Pack, quality: str) -> str:
    """Say what a quality is, and what its first few techniques do."""
    techniques = pack.granted[quality]
    more = f"And {len(techniques) - NAMED:,} more." if techniques[NAMED:] else ""
    return joined(
        pack.qualities[quality].text, *(f"{each.name}: {in_short(each)}." for each in techniques[:NAMED]), more
    )


def in_words(which: Which, other: bool = False, target: str = "the target's") -> str:
    whose = target if which.whose == "target" else "your other" if other else "your"
    return " ".join(filter(None, (whose, which.state, f"{which.kind}s" if which.kind else "qualities")))


def briefly(position: Position, move: Move, name: Callable[[int], str]) -> str:
    """Name the mover's move with its choices, leaving out the target if there is only one opponent."""
    alone = len(position.opponents(position.on_turn)) == 1
    return news.spoken(replace(move, target=None) if alone else move, name)


def forecast(state: State, ctx: Context, combat: Combat, position: Position, effect: Effect) -> str:
    """Say what a move would do in this position."""
    now = moves.after(state.pack, position, effect)
    ending = news.result(ctx, replace(combat, position=now)) if now.end else ""
    return joined(news.outcome(ctx, state.pack, position, effect, now), ending)
