"""Reading a conflict."""

from diceless.games.balance.state import State
from diceless.games.balance.views.panels import conflict_panel
from diceless.kit.commands import Command, Number
from diceless.kit.conflicts import numbered
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply


class Status(Command[State], frozen=True, kw_only=True, tag="status"):
    """Read a conflict: by default, the newest."""

    role = "anyone"
    reads = True
    examples = ("status", "status #2")

    conflict: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        conflict = numbered(state.conflicts, self.conflict, ctx)
        data = {
            "number": conflict.number,
            "stakes": conflict.stakes.shown,
            "for": [ctx.name(character) for character in conflict.characters],
            "awaited": [character.name for character in conflict.awaited(ctx).values()],
            "outcome": conflict.outcome,
            "burned_by": ctx.name(conflict.burn.character) if conflict.burn else None,
            "facts": conflict.facts_bought,
            "stated": [fact.shown for fact in conflict.facts],
            "narrator": conflict.narrator,
            "over": conflict.over,
            "ended": conflict.ended,
        }
        yield Reply(data=data, panels=(conflict_panel(conflict, ctx),))
