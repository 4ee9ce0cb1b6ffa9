"""Practice duels against the pack's opponents, for one person alone."""

from typing import Annotated

from msgspec.structs import replace

from diceless.games.dharma.events import Challenged
from diceless.games.dharma.rules import lookup, news
from diceless.games.dharma.rules.challenges import line_up, usual_direction
from diceless.games.dharma.rules.characters import enter, free_name, may_practise, npcs_met, opponent_sheet
from diceless.games.dharma.rules.moves import LOWER
from diceless.games.dharma.state import Combat, Level, State
from diceless.kit.commands import As, Command, Flag, Subject
from diceless.kit.conflicts import next_number, running
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.people import ONLOOKER, Appeared
from diceless.kit.text.names import find


def _rungs(state: State, _: Context) -> list[str]:
    return [each.name for each in state.pack.ladder]


class Ladder(Command[State], frozen=True, kw_only=True, tag="ladder"):
    """Practise alone: take on the ladder's next opponent, which plays itself.

    The table sets the number, and you move first. You may use “hint”, and need not say how. Nobody drifts or dies.
    It is for the GM, or a table's only player.
    """

    label = "Practise alone"
    examples = ("ladder", "ladder easy")
    opponent: Annotated[str, Subject(help="One that you have beaten, to meet again", choices=_rungs)] = ""
    level: Annotated[Level | None, Flag(help="How hard a number, if not the winnable one nearest to 0")] = None
    actor: As = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        ladder = state.pack.ladder
        if not ladder:
            raise Refused("This table's pack has no ladder. Start a challenge instead.")
        if not may_practise(state, ctx):
            raise Refused("The ladder is for someone alone at a table. Open a table of your own, or ask the GM.")
        if not self.actor and ctx.me.id not in ctx.cast.playing:
            raise Refused(
                "You have no character yet.",
                typed="Make one with “create”, or pick a ready one with “take”.",
                clicked="Make one, or pick a ready one.",
            )
        who = lookup.living(state, ctx.actor(self.actor))
        sheet = state.sheets[who.id]
        if any(each.rung and each.starter == who.id for each in running(state.combats, ctx)):
            raise Refused(f"{who.name} is in a practice duel already. Finish it, or cancel it.")
        rung = self._rung(state, who.name, sheet.rung)
        ready = ladder[rung - 1]
        theirs = opponent_sheet(ready, ready.strength)
        # An opponent that was met before comes back, unless the GM has changed it.
        scene = ctx.scene_for([who])
        opponent = next(
            (each for each in npcs_met(ctx, scene) if each != who and state.sheets[each.id] == theirs), None
        )
        here = replace(ctx, me=replace(ctx.me, scene=scene))
        # Entered as by an onlooker, so that a hidden NPC of the same name is renamed instead of causing a refusal.
        onlooker = replace(ctx, me=replace(ONLOOKER, scene=scene))
        opponent = opponent or (yield from enter(state, onlooker, free_name(here, ready.name), theirs, None))
        direction = usual_direction(sheet.nature, LOWER)
        position = line_up(state.pack, ctx, direction, [(who.id, sheet)], [(opponent.id, theirs)])
        combat = Combat(next_number(state.combats, ctx, scene), scene, position, None, True, rung, level=self.level)
        yield Appeared(opponent.id, scene)
        yield Challenged(combat)
        yield news.message(
            state, combat, f"{who.name} takes on {opponent.name} for practice, on rung {rung} of {len(ladder)}."
        )

    def _rung(self, state: State, name: str, beaten: int) -> int:
        names = [each.name for each in state.pack.ladder]
        if not self.opponent:
            if beaten >= len(names):
                raise Refused(
                    f"{name} has beaten the whole ladder.",
                    typed=f"Meet one again with “ladder {names[-1]} hard”.",
                    clicked="Choose one to meet again.",
                )
            return beaten + 1
        rung = names.index(find(self.opponent, names, "opponent on the ladder")) + 1
        if rung > beaten + 1:
            raise Refused(f"{name} has not climbed so far. The next opponent is {names[beaten]}.")
        return rung
