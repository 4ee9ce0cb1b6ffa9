"""Reading a combat."""

from typing import Any

from diceless.games.dharma.state import State
from diceless.games.dharma.views.panels import combat_panel
from diceless.kit.commands import Command, Number
from diceless.kit.conflicts import numbered
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply


class Status(Command[State], frozen=True, kw_only=True, tag="status"):
    """Read a combat, by default the newest: its number, its order and what is closed."""

    role = "anyone"
    reads = True
    examples = ("status", "status #2")
    conflict: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        combat = numbered(state.combats, self.conflict, ctx)
        position = combat.position
        data: dict[str, Any] = {
            "number": position.number if combat.started else None,
            "round": position.round,
            "turn": None if combat.mover is None else ctx.name(combat.mover),
            "order": list(map(ctx.name, position.order)),
            "closed": {ctx.name(who): sorted(position.closed_names(who)) for who in position.fighters},
            "over": combat.over,
            "winners": sorted(map(ctx.name, position.winners)),
            "how": position.end.how if position.end else "impasse" if combat.over else None,
            "conflict": combat.number,
            "next_order": list(map(ctx.name, position.next_order)),
            "withdrawn": combat.withdrawn,
        }
        yield Reply(data=data, panels=(combat_panel(ctx, combat),))
