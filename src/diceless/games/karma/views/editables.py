"""What each of Karma's corrections starts from."""

from collections.abc import Iterator
from typing import Any

from diceless.games.karma.rules.ranks import ATTRIBUTES, RANKS
from diceless.games.karma.rules.secrecy import known_spend
from diceless.games.karma.rules.settings import WEALTH_RANKS, affords
from diceless.games.karma.state import Conflict, Sheet, State
from diceless.kit.conflicts import running
from diceless.kit.context import Context
from diceless.kit.editables import Editable


def editables(state: State, ctx: Context, verb: str) -> Iterator[Editable]:
    own = {each.id: each for each in ctx.known() if ctx.controls(each)}
    if verb in ("answer", "reword"):
        for conflict in running(state.conflicts, ctx):
            among = conflict.sides if verb == "answer" else conflict.declared
            yield from (_declaration(conflict, ctx, each, verb) for each in among if each in own)
    elif verb == "set":
        yield from (Editable(each.name, {"name": each.name}, {"changes": []}) for each in own.values())
    elif verb == "claim":
        played = (each for each in own.values() if each.seat is not None)
        yield from (Editable(each.name, {"actor": each.name}, {"changes": []}) for each in played)
    elif verb == "describe":
        yield from (_description(each.name, state.sheets[each.id]) for each in own.values())
    elif verb == "outcomes" and ctx.is_gm:
        yield from (_outcomes(each, ctx) for each in running(state.conflicts, ctx))
    elif verb == "wealth":
        yield Editable("", {}, {RANKS[rank].lower(): affords(rank, state.culture, ctx.rules) for rank in WEALTH_RANKS})
    elif verb in ("concept", "attributes", "traits"):
        for each in own.values():
            if each.seat is not None or verb == "concept":
                yield Editable(each.name, {"actor": each.name}, _part(state.sheets[each.id], verb), (verb,))


def _description(name: str, sheet: Sheet) -> Editable:
    carrying = ", ".join(f'"{each}"' if "," in each else each for each in sheet.equipment)
    values = {"concept": sheet.concept.text, "carrying": carrying}
    return Editable(name, {"actor": name}, values, clear_flags={"carrying": "empty_handed"})


def _outcomes(conflict: Conflict, ctx: Context) -> Editable:
    values = {"won": conflict.outcomes.texts[0].text, "lost": conflict.outcomes.texts[1].text}
    title, drops = f"{conflict.title(ctx)}, conflict #{conflict.number}", {each: f"no_{each}" for each in values}
    return Editable(title, {"number": conflict.number}, values, tuple(values), clear_flags=drops)


def _part(sheet: Sheet, part: str) -> dict[str, Any]:
    if part == "concept":
        return {part: sheet.concept.text}
    if part in sheet.lacks:
        return {}
    if part == "attributes":
        return {part: [f"{name} {RANKS[sheet.attribute(name)]}" for name in ATTRIBUTES]}
    return {part: [f"{name} ({trait.kind}) {RANKS[trait.rank]}" for name, trait in sheet.traits.items()]}


def _declaration(conflict: Conflict, ctx: Context, character: int, verb: str) -> Editable:
    name, said = ctx.name(character), conflict.declared.get(character)
    title = f"{name}, in conflict #{conflict.number}"
    picks = {"actor" if verb == "answer" else "name": name, "number": conflict.number}
    if not said:
        return Editable(title, picks)
    if verb == "reword":
        return Editable(
            title, picks, {"goal": said.goal.text, "stakes": "lethal" if said.lethal else "nonlethal"}, ("goal",)
        )
    values = {"goal": said.goal.text, "trait": said.trait, "attribute": said.attribute, "lethal": said.lethal}
    spend = bool(known_spend(conflict, ctx, character))
    return Editable(title, picks, values | {"spend": spend}, tuple(values), {"spend": "keep_seal"})
