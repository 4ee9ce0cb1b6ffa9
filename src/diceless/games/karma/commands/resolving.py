"""The result of a conflict, and what it does to each sheet."""

from typing import Annotated

from msgspec.structs import replace

from diceless.games.karma.commands.narration import narrate_or_ask
from diceless.games.karma.events import Flipped, Resolved, Written
from diceless.games.karma.rules.comparison import best, compare, reaches, standing
from diceless.games.karma.rules.ranks import RANKS, RankName
from diceless.games.karma.rules.results import announce, sheet_after
from diceless.games.karma.state import Conflict, Result, State
from diceless.kit.commands import Command, Flag, Keyword, Number, Text
from diceless.kit.conflicts import pick
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.errors import Refused
from diceless.kit.text.names import listed


class Resolve(Command[State], frozen=True, kw_only=True, tag="resolve"):
    """Decide a conflict. You see who won, and are then asked to narrate.

    An unopposed one needs a difficulty: Average for what takes no training, Excellent or Outstanding for what takes a
    special education. A tie goes to the character.
    """

    role = "gm"
    examples = ("resolve", "resolve difficulty excellent lethal", "resolve #2 practice: The oars creak.")
    difficulty: Annotated[
        RankName | None, Keyword(help="Unopposed: the rank that the task needs", shown="RANK", secret=True)
    ] = None
    lethal: Annotated[bool, Flag(help="Unopposed: failing kills")] = False
    practice: Annotated[bool, Flag(help="It counts toward no Skill")] = False
    number: Number = None
    narration: Annotated[str, Text(help="What happens, as a post", pictures=True)] = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        conflict = self._conflict(state, ctx)
        before = {each: state.sheet_using(each, said.trait) for each, said in conflict.declared.items()}
        standings = tuple(standing(conflict, each, before[each]) for each in conflict.sides)
        if self.difficulty:
            difficulty = RANKS.index(self.difficulty)
            result = Result(standings, int(not reaches(best(standings, 0), difficulty)), "difficulty", difficulty)
        else:
            step, winner = compare(best(standings, 0), best(standings, 1))
            if winner is None:
                coin = ctx.coin() if conflict.coin is None else conflict.coin
                yield Flipped(conflict.number, coin)
                winner = int(not coin)
            result = Result(standings, winner, step)
        result = self._with_fates(conflict, result, ctx)
        yield Resolved(conflict.number, result)
        sheets = {each.character: sheet_after(before[each.character], conflict, result, each) for each in standings}
        yield from map(Written, sheets, sheets.values())
        yield from announce(state, ctx, conflict, result, sheets)
        foreseen = not (result.saved or (self.lethal and result.died))
        yield from narrate_or_ask(conflict, result.winner, self.narration, foreseen)
        yield Reply(
            data={"winners": [ctx.name(each) for each in conflict.side(result.winner)], "decided_by": result.step}
        )

    def _conflict(self, state: State, ctx: Context) -> Conflict:
        def fits(each: Conflict) -> bool:
            return not each.awaited and each.opposed != bool(self.difficulty)

        none = "No conflict is ready for that. An opposed one needs every answer, and an unopposed one a difficulty."
        conflict = pick(state.conflicts, self.number, ctx, fits, none)
        which = f"Conflict #{conflict.number}"
        if dead := [ctx.name(each) for each in conflict.sides if not state.sheets[each].alive]:
            raise Refused(
                "The dead take no part.",
                clicked="Take them out, or call it off.",
                typed=f"Use “cancel”, or “withdraw as {dead[0]}”, or “revive {dead[0]}”.",
            )
        if conflict.awaited:
            names = [ctx.name(each) for each in conflict.awaited]
            raise Refused(
                f"{which} still waits for {listed(names)}.", typed=f"You can “answer as {names[0]}”, or “cancel”."
            )
        if conflict.opposed and (self.difficulty or self.lethal):
            raise Refused(
                f"{which} is opposed, so its goals and methods decide.", typed="Leave out “difficulty” and “lethal”."
            )
        if not conflict.opposed and not self.difficulty:
            raise Refused(
                f"{which} is unopposed. Give the rank that it takes.", typed="For example, “resolve difficulty good”."
            )
        return conflict

    def _with_fates(self, conflict: Conflict, result: Result, ctx: Context) -> Result:
        lethal = self.lethal or any(conflict.declared[each].lethal for each in conflict.side(result.winner))
        doomed = [each for each in result.standings if lethal and each.side != result.winner]
        saved = tuple(
            each.character for each in doomed if not ctx.is_npc(each.character) and (each.pool or 0) > each.spent
        )
        died = tuple(each.character for each in doomed if each.character not in saved)
        return replace(result, practice=self.practice, saved=saved, died=died)
