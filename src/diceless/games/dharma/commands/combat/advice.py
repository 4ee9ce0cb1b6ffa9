"""Reading a combat: how it stands, the odds for the GM, a hint for a player, and a review for anyone."""

from functools import partial
from typing import Annotated

from diceless.games.dharma.commands import fields
from diceless.games.dharma.rules import difficulty, lookup, news
from diceless.games.dharma.rules.challenges import line_up, opposed, usual_direction
from diceless.games.dharma.rules.characters import opponent_sheet
from diceless.games.dharma.rules.moves import LOWER
from diceless.games.dharma.state import SIGN, Direction, Sheet, State
from diceless.games.dharma.views.cards import card, card_data, card_panel
from diceless.games.dharma.views.odds import Values, review_reply, running_reply, starting_reply
from diceless.kit.commands import Command, Flag, Keyword, Number
from diceless.kit.conflicts import numbered, pick, running, visible
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply, SlowReply
from diceless.kit.display import Offer
from diceless.kit.errors import Refused
from diceless.kit.text.names import find, fold, listed


class Status(Command[State], frozen=True, kw_only=True, tag="status"):
    """Read a combat, by default the newest: its number, its order and what is closed."""

    label = "Read a combat"
    role = "anyone"
    reads = True
    examples = ("status", "status #2")
    conflict: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        shown = card(state, ctx, numbered(state.combats, self.conflict, ctx))
        yield Reply(data=card_data(shown), panels=(card_panel(shown),))


def _candidates(state: State, ctx: Context) -> dict[str, Sheet]:
    """Give everyone whom an encounter can be tried with: the cast, and the pack's ready characters."""
    pack = state.pack
    ready = {name: opponent_sheet(each, None) for name, each in pack.opponents.items()}
    for name, monk in pack.monks.items():
        ready[name] = Sheet(monk.nature, pack.starting_qualities(monk.nature, monk.background, monk.qualities))
    cast = {each.name: state.sheets[each.id] for each in ctx.known()}
    taken = set(map(fold, cast))
    return cast | {name: sheet for name, sheet in ready.items() if fold(name) not in taken}


class Analyse(Command[State], frozen=True, kw_only=True, tag="analyse"):
    """See the odds: from each starting number, or with the best moves once the combat runs.

    With “against”, try an encounter that you are only preparing: name characters, or the pack's ready ones.
    """

    label = "See the odds"
    role = "gm"
    reads = True
    secret = True
    aliases = ("analyze",)
    examples = ("analyse", "analyse opposing raise", "analyse against Mara", "analyse lower for Bandu against Mara")
    direction: Annotated[Direction | None, Flag(help="To prepare: the starter's direction")] = None
    starters: Annotated[
        tuple[str, ...],
        Keyword(word="for", help="To prepare: the starter's side, if not the party", shown="NAME", choices=_candidates),
    ] = ()
    against: Annotated[
        tuple[str, ...], Keyword(help="To prepare: the opponents", shown="NAME", choices=_candidates, early=True)
    ] = ()
    opposing: fields.Opposing = None
    conflict: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        if self.against or self.starters or self.direction:
            yield self._prepared(state, ctx)
            return
        is_running = bool(running(state.combats, ctx))
        if self.conflict is not None or (state.combats and not is_running):
            combat = numbered(state.combats, self.conflict, ctx)
            if end := combat.position.end:
                text = f"Combat #{combat.number} is over. {news.result(ctx, combat)}"
                review = Offer("Review it", "review", {"conflict": combat.number})
                yield Reply(text, {"exact": True, "value": end.value, "best": []}, offers=(review,))
                return
        if self.conflict is None and not is_running:
            raise Refused(
                "No combat is running.",
                typed="Try an encounter with “analyse against NAME”.",
                clicked="Choose opponents, to try an encounter.",
            )
        combat = pick(state.combats, self.conflict, ctx, lambda _: True, lookup.NO_COMBAT)
        side = difficulty.players_side(ctx, combat.position)
        if combat.started:
            yield SlowReply(partial(running_reply, state.pack, ctx, combat, side), queue="calculating")
            return
        position = opposed(combat.position, self.opposing)
        fixed: Values = {"conflict": combat.number, **({"opposing": self.opposing} if self.opposing else {})}
        sides = [news.names(ctx, position.side(each)) for each in (0, 1)]
        yield SlowReply(
            partial(starting_reply, state.pack, position, combat.opening, sides, side, fixed), queue="calculating"
        )

    def _prepared(self, state: State, ctx: Context) -> SlowReply:
        sheets = _candidates(state, ctx)
        against = [find(each, sheets, "character") for each in self.against]
        starters = [find(each, sheets, "character") for each in self.starters]
        starters = starters or [each.name for each in lookup.party(state, ctx) if each.name not in against]
        if not starters or not against:
            raise Refused("Name both sides.", typed="For example, “analyse for Asha, Bandu against River Demon”.")
        everyone = list(enumerate((sheets[name] for name in starters + against), 1))
        direction = SIGN[self.direction] if self.direction else usual_direction(sheets[starters[0]].nature, LOWER)
        position = line_up(state.pack, ctx, direction, everyone[: len(starters)], everyone[len(starters) :])
        sides = [listed(starters), listed(against)]
        return SlowReply(
            partial(starting_reply, state.pack, opposed(position, self.opposing), None, sides, 0, {}),
            queue="calculating",
        )


class Hint(fields.AsFighter, frozen=True, kw_only=True, tag="hint"):
    """Ask for the best move on your turn, if the house rules allow hints."""

    reads = True
    examples = ("hint",)

    def decide(self, state: State, ctx: Context) -> Decision:
        combat, who = lookup.turn(state, ctx, self.conflict, self.actor)
        if not combat.hints and not ctx.is_gm:
            raise Refused(
                "This combat began with hints off. The GM can allow them in later ones, with a house rule.",
                typed="That is “rule hints on”.",
            )
        yield SlowReply(
            partial(running_reply, state.pack, ctx, combat, combat.position.fighters[who].side), queue="calculating"
        )


class Review(Command[State], frozen=True, kw_only=True, tag="review"):
    """Look back on a finished combat: the number's course, and the move that turned it."""

    label = "Review a combat"
    role = "anyone"
    reads = True
    examples = ("review", "review #2")
    conflict: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        finished = [each.number for each in visible(state.combats, ctx) if each.position.end]
        combat = numbered(state.combats, self.conflict or next(reversed(finished), None), ctx)
        if combat.first is None and combat.started and combat.position.end:
            raise Refused(f"The pack has changed since combat #{combat.number}, so its moves cannot be replayed.")
        if combat.first is None or not combat.position.end:
            raise Refused(f"Combat #{combat.number} has not been fought to an end. Review it once it has.")
        yield SlowReply(partial(review_reply, state.pack, ctx, combat, combat.first), queue="calculating")
