"""The GM's aid: who beats whom, and which difficulty each can reach. It reads sheets and methods, never a seal."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import Annotated

from msgspec.structs import replace

from diceless.games.karma.comparison import compare
from diceless.games.karma.fields import Against
from diceless.games.karma.ranks import ATTRIBUTES, RANKS, rank_name
from diceless.games.karma.sheets import strongest_first
from diceless.games.karma.state import Conflict, Sheet, Standing, State
from diceless.kit.commands import Command, Number, Subject, characters
from diceless.kit.conflicts import numbered, running
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.display import Grid, Panel, Part, Row
from diceless.kit.errors import Refused
from diceless.kit.names import clipped

_MOST_PAIRS = 8


class Analyse(Command[State], frozen=True, kw_only=True, tag="analyse"):
    """See who beats whom by which method, with and without a spend, and which difficulty each can reach.

    It looks at the characters that you name, or else the newest open conflict, or else everyone. It never shows a
    sealed choice.
    """

    role = "gm"
    reads = True
    secret = True
    aliases = ("analyze",)
    examples = ("analyse", "analyse #2", "analyse Wren against Ferryman")
    name: Annotated[str, Subject(help="A character to look at", choices=characters)] = ""
    against: Against = ()
    number: Number = None

    def decide(self, state: State, at: Context) -> Decision:
        conflict = self._conflict(state, at)
        cast, pairs = self._cast(state, at, conflict)
        panels = [_duel(state, at, conflict, *pair) for pair in pairs[:_MOST_PAIRS]]
        reach = tuple(
            (at.name(each), traits, RANKS[rank], rank_name(rank + 1) if state.sheets[each].karma else "no point")
            for each in cast
            for rank, traits in _traits_by_rank(state.sheets[each]).items()
        )
        grid = Grid(("Character", "Trait", "Reaches", "With a spend"), reach)
        panels.append(Panel("Difficulties within reach", (grid,)))
        more = f"These are {_MOST_PAIRS} of {len(pairs):,} pairings. For another, use “analyse NAME against NAME”."
        grids = [(panel.title, part) for panel in panels for part in panel.parts if isinstance(part, Grid)]
        data = [{"title": title, "head": list(each.head), "rows": list(map(list, each.rows))} for title, each in grids]
        yield Reply(more * (len(pairs) > _MOST_PAIRS), {"grids": data}, tuple(panels))

    def _conflict(self, state: State, at: Context) -> Conflict | None:
        if self.number is not None:
            return numbered(state.conflicts, self.number, at)
        return None if self.name or self.against else next(reversed(running(state.conflicts, at)), None)

    def _cast(self, state: State, at: Context, conflict: Conflict | None) -> tuple[list[int], list[tuple[int, int]]]:
        """Give the characters to look at, and the pairs of them to set against each other."""
        if conflict:
            return list(conflict.sides), list(product(conflict.side(0), conflict.side(1)))
        able = [each.id for each in at.known() if state.sheets[each.id].alive and not state.sheets[each.id].lacks]
        if not able:
            raise Refused("There is nobody to compare yet. Make an NPC with “npc”, or wait for a player's character.")
        players = [each for each in able if not at.is_npc(each)]
        if not self.name and not self.against:
            return able, list(product(players, filter(at.is_npc, reversed(able)))) or list(combinations(able, 2))
        first = [at.character(self.name).id] if self.name else players
        second = [at.character(each).id for each in self.against] or able
        pairs = [(one, other) for one, other in product(first, second) if one != other]
        return list(dict.fromkeys([*first, *second] if self.against else first)), pairs


def _traits_by_rank(sheet: Sheet) -> dict[int, str]:
    named: dict[int, list[str]] = {}
    for name in strongest_first(sheet):
        named.setdefault(sheet.traits[name].rank, []).append(name)
    named.setdefault(sheet.unlisted, []).insert(0, "anything unlisted")
    return {rank: clipped(", ".join(named[rank]), 60) for rank in sorted(named, reverse=True)}


def _methods(state: State, conflict: Conflict | None, character: int, side: int) -> tuple[str, dict[str, Standing]]:
    """Give a character's declared or best Attribute in words, and a standing for each Trait worth trying with it."""
    sheet = state.sheets[character]
    said = conflict.declared.get(character) if conflict else None
    attribute = said.attribute if said else max(ATTRIBUTES, key=sheet.attribute)
    ranks = {f"{traits} ({RANKS[rank]})": rank for rank, traits in _traits_by_rank(sheet).items()}
    if said:
        rank = sheet.trait(said.trait).rank
        ranks = {f"Declared: {said.trait} ({RANKS[rank]})": rank} | {k: v for k, v in ranks.items() if v != rank}
    rank = sheet.attribute(attribute)
    standings = {label: Standing(character, side, trait, rank, sheet.karma, False) for label, trait in ranks.items()}
    return f"{attribute} ({RANKS[rank]}, {'as declared' if said else 'their best'})", standings


def _duel(state: State, at: Context, conflict: Conflict | None, first: int, second: int) -> Panel:
    names = at.name(first), at.name(second)
    (ours, rows), (theirs, columns) = _methods(state, conflict, first, 0), _methods(state, conflict, second, 1)
    cells = tuple((label, *(_cell(one, other, names) for other in columns.values())) for label, one in rows.items())
    parts: tuple[Part, ...] = (
        Grid((f"{names[0]} ↓ {names[1]} →", *columns), cells),
        Row("", "Each cell names the winner when neither spends, or both do.", dim=True),
    )
    return Panel(f"{names[0]} against {names[1]}", parts, f"{names[0]} with {ours}; {names[1]} with {theirs}")


def _cell(first: Standing, second: Standing, names: Sequence[str]) -> str:
    def winner(one: Standing, other: Standing) -> str:
        side = compare(one, other)[1]
        return "coin" if side is None else names[side]

    plain = winner(first, second)
    turns = [
        f"unless only {turned} spends" if turned == names[one.side] else f"or a coin if only {names[one.side]} spends"
        for one, other in ((first, second), (second, first))
        if one.pool and (turned := winner(replace(one, spent=True), other)) != plain
    ]
    return "coin, unless only one spends" if len(turns) > 1 else ", ".join([plain, *turns])
