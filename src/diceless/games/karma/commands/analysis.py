"""The GM's `analyse`: who beats whom, and which difficulty each can reach. It never reads a seal."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import Annotated

from msgspec.structs import replace

from diceless.games.karma.commands.fields import Against
from diceless.games.karma.rules.comparison import compare
from diceless.games.karma.rules.ranks import ATTRIBUTES, RANKS, rank_name
from diceless.games.karma.state import Conflict, Sheet, Standing, State
from diceless.games.karma.views.sheets import strongest_first
from diceless.kit.commands import Command, Number, Subject, characters
from diceless.kit.conflicts import numbered, running
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.display import Grid, Panel
from diceless.kit.errors import Refused
from diceless.kit.text.names import clipped

_MOST_ROWS = 6  # in each grid, so that the reply fits on a screen


class Analyse(Command[State], frozen=True, kw_only=True, tag="analyse"):
    """See who beats whom by which method, with and without a spend, and which difficulty each can reach.

    It looks at the characters that you name, or else the newest open conflict, or else everyone. For one pair it tries
    every Trait; for more, the declared or best ones. It never shows a sealed choice.
    """

    label = "Who beats whom"
    role = "gm"
    reads = True
    secret = True
    aliases = ("analyze",)
    examples = ("analyse", "analyse #2", "analyse Wren against Ferryman")
    name: Annotated[str, Subject(help="A character to look at", choices=characters)] = ""
    against: Against = ()
    number: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        conflict = self._conflict(state, ctx)
        cast, pairs = self._cast(state, ctx, conflict)
        panels = [_duel(state, ctx, conflict, *pairs[0])] if len(pairs) == 1 else []
        if len(pairs) > 1:
            panels.append(_pairings(state, ctx, conflict, pairs[:_MOST_ROWS]))
        panels.append(_reach(state, ctx, conflict, cast[:_MOST_ROWS], every_trait=len(cast) == 1))
        shown = f"Each list stops at {_MOST_ROWS}." * (max(len(pairs), len(cast)) > _MOST_ROWS)
        typed = "“analyse NAME against NAME” tries every Trait of one pair." * (len(cast) > 2 or len(pairs) > 1)
        grids = [(panel.title, part) for panel in panels for part in panel.parts if isinstance(part, Grid)]
        data = [{"title": title, "head": list(each.head), "rows": list(map(list, each.rows))} for title, each in grids]
        yield Reply(shown, {"grids": data}, tuple(panels), typed=typed)

    def _conflict(self, state: State, ctx: Context) -> Conflict | None:
        if self.number is not None:
            return numbered(state.conflicts, self.number, ctx)
        return None if self.name or self.against else next(reversed(running(state.conflicts, ctx)), None)

    def _cast(self, state: State, ctx: Context, conflict: Conflict | None) -> tuple[list[int], list[tuple[int, int]]]:
        """Give the characters to look at, and the pairs of them to set against each other."""
        if conflict:
            return list(conflict.sides), list(product(conflict.side(0), conflict.side(1)))
        able = [each.id for each in ctx.known() if state.sheets[each.id].can_act]
        if not able:
            raise Refused("There is nobody to compare yet. Make an NPC, or wait for a player's character.")
        players = [each for each in able if not ctx.is_npc(each)]
        if not self.name and not self.against:
            return able, list(product(players, filter(ctx.is_npc, reversed(able)))) or list(combinations(able, 2))
        first = [ctx.character(self.name).id] if self.name else players
        second = [ctx.character(each).id for each in self.against] or able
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
        rank = state.rank_using(character, said.trait)
        ranks = {f"Declared: {said.trait} ({RANKS[rank]})": rank} | {k: v for k, v in ranks.items() if v != rank}
    rank = sheet.attribute(attribute)
    standings = {label: Standing(character, side, trait, rank, sheet.karma, False) for label, trait in ranks.items()}
    return f"{attribute} ({RANKS[rank]}, {'declared' if said else 'their best'})", standings


def _duel(state: State, ctx: Context, conflict: Conflict | None, first: int, second: int) -> Panel:
    names = ctx.name(first), ctx.name(second)
    (ours, rows), (theirs, columns) = _methods(state, conflict, first, 0), _methods(state, conflict, second, 1)
    cells = tuple((label, *(_cell(one, other, names) for other in columns.values())) for label, one in rows.items())
    grid = Grid((f"{names[0]} ↓ {names[1]} →", *columns), cells)
    return Panel(" against ".join(names), (grid,), f"With {ours} against {theirs}")


def _likeliest(state: State, conflict: Conflict | None, character: int, side: int) -> Standing:
    """Give a character's standing with their declared method, or else their best."""
    return next(iter(_methods(state, conflict, character, side)[1].values()))


def _pairings(state: State, ctx: Context, conflict: Conflict | None, pairs: list[tuple[int, int]]) -> Panel:
    rows = []
    for first, second in pairs:
        names = ctx.name(first), ctx.name(second)
        one, other = _likeliest(state, conflict, first, 0), _likeliest(state, conflict, second, 1)
        rows.append((" against ".join(names), _cell(one, other, names)))
    return Panel("Who wins, by declared or best methods", (Grid(("Pairing", "Winner"), tuple(rows)),))


def _reach(state: State, ctx: Context, conflict: Conflict | None, cast: list[int], every_trait: bool) -> Panel:
    rows = []
    for each in cast:
        sheet, said = state.sheets[each], conflict.declared.get(each) if conflict else None
        ranks = list(_traits_by_rank(sheet).items())
        if not every_trait:
            ranks = [(state.rank_using(each, said.trait), said.trait)] if said else ranks[:1]
        rows += [
            (ctx.name(each), traits, RANKS[rank], rank_name(rank + 1) if sheet.karma else "no point")
            for rank, traits in ranks
        ]
    return Panel("Difficulties within reach", (Grid(("Character", "Trait", "Reaches", "With a spend"), tuple(rows)),))


def _cell(first: Standing, second: Standing, names: Sequence[str]) -> str:
    """Say who wins without a spend, and whose spend would change that."""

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
