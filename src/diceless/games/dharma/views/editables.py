"""What each of Dharma's corrections starts from."""

from collections.abc import Iterator

from diceless.games.dharma.state import State
from diceless.kit.conflicts import running
from diceless.kit.context import Context
from diceless.kit.editables import Editable


def editables(state: State, ctx: Context, verb: str) -> Iterator[Editable]:
    if verb == "correct":
        for combat in running(state.combats, ctx):
            if combat.started:
                name = f"#{combat.number}: {combat.title(ctx)}"
                yield Editable(name, {"conflict": combat.number}, {"number": combat.position.number})
    for each in filter(ctx.controls, ctx.known()):
        sheet, picks = state.sheets[each.id], {"name": each.name}
        if verb == "set":
            values = {
                "qualities": list(sheet.qualities),
                "life": "alive" if sheet.alive else "dead",
                "drift": sheet.drift,
                "earned": len(sheet.earned),
                "background": sheet.background,
                "gear": sheet.gear,
            }
            yield Editable(each.name, picks, values)
        elif verb == "nature":
            yield Editable(each.name, picks, {"nature": sheet.nature}, ("nature",))
        elif verb == "auto" and each.seat is None:
            yield Editable(each.name, picks, {"strength": sheet.strength} if sheet.strength else {}, ("strength",))
