"""What each of Karma's corrections starts from."""

from collections.abc import Iterator
from typing import Any

from diceless.games.karma.rules.ranks import ATTRIBUTES, RANKS
from diceless.games.karma.rules.secrecy import own_seal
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
        yield from (Editable(each.name, {"name": each.name}) for each in own.values())
    elif verb in ("concept", "attributes", "traits"):
        for each in own.values():
            if each.seat is not None or verb == "concept":
                yield Editable(each.name, {"actor": each.name}, _part(state.sheets[each.id], verb), (verb,))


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
    spend = bool(own_seal(conflict, ctx, character))
    return Editable(title, picks, values | {"spend": spend}, tuple(values), {"spend": "keep_seal"})
