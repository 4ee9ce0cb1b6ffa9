"""Telling what happens: after the result, or beforehand for each way that it may go."""

from typing import Annotated

from diceless.games.karma.events import Narrated, NarrationAsked, OutcomesLeft
from diceless.games.karma.rules.comparison import verdict
from diceless.games.karma.state import Conflict, Outcomes, State
from diceless.kit.commands import Command, Flag, Keyword, Number, Text
from diceless.kit.conflicts import lettered, numbered, pick
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.events import GM, Audience, Message
from diceless.kit.text.names import listed
from diceless.kit.words import NO_WORDS, Words


def narrate_or_ask(conflict: Conflict, winner: int, narration: str, foreseen: bool) -> Decision:
    """Post the narration that came with `resolve`, or else the one that was left for this result, or ask for one.

    The result is `foreseen` if who lives and dies is as the goals said.
    """
    left = conflict.outcomes
    if not narration and foreseen and left.texts[winner] and left.written_for == conflict.stage:
        narration = f"{left.texts[winner]}"
    if narration:
        yield Message(Audience(scene=conflict.scene), narration, "story", by="GM")
    else:
        yield NarrationAsked(conflict.scene, conflict.number)


def hold_outcomes(conflict: Conflict) -> Decision:
    """Mark the outcomes as out of date, after a change that `Conflict.stage` does not count."""
    if any(conflict.outcomes.texts):
        yield OutcomesLeft(conflict.number, Outcomes(conflict.outcomes.texts))


def reworded(state: State, words: Words) -> Decision:
    """A goal that is edited or erased has changed."""
    for conflict in state.conflicts.values():
        if not conflict.over and any(said.goal.id == words.id for said in conflict.declared.values()):
            yield from hold_outcomes(conflict)


def posted(state: State, ctx: Context, post: Message) -> Decision:
    """Any post of the GM's to the story serves as the narration."""
    if post.by == "GM" and post.to.scene in state.to_narrate:
        yield Narrated(post.to.scene)


class Narrate(Command[State], frozen=True, kw_only=True, tag="narrate"):
    """Tell what happens, now that you know who won. Play does not wait for it.

    Draw on both goals and both methods.
    """

    role = "gm"
    examples = ("narrate: He spits, and waves her aboard.", "narrate skip")
    skip: Annotated[bool, Flag(help="Go on without a narration", unasked=True)] = False
    number: Number = None
    narration: Annotated[str, Text(help="What happens", pictures=True, needed=True)] = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        conflict = self._conflict(state, ctx)
        if self.skip == bool(self.narration):
            raise Refused("Either write what happens, or skip it.")
        if self.narration:
            yield Message(Audience(scene=conflict.scene), self.narration, "story", by="GM")
        elif state.to_narrate.get(conflict.scene) == conflict.number:
            yield Narrated(conflict.scene)
            yield Message(GM, f"You go on without narrating conflict #{conflict.number}.")
        else:
            raise Refused(f"Conflict #{conflict.number} is not waiting for a narration.")

    def _conflict(self, state: State, ctx: Context) -> Conflict:
        if self.number is None:
            here = [each for each in state.conflicts.values() if each.result and each.scene == ctx.me.scene]
            if not here:
                raise Refused("No conflict has been resolved in this scene, so there is nothing to narrate.")
            return max(here, key=lambda each: each.turn)
        conflict = numbered(state.conflicts, self.number, ctx)
        if not conflict.result:
            raise Refused(f"Conflict #{conflict.number} has no result, so there is nothing to narrate.")
        if conflict.scene and ctx.scenes[conflict.scene].ended:
            raise Refused("That conflict's private scene has ended, so nothing was posted.")
        return conflict


class LeaveOutcomes(Command[State], frozen=True, kw_only=True, tag="outcomes"):
    """Leave a narration for each way that a conflict may go. Only the one that comes true is ever shown.

    It is posted with the result, unless a goal, a method or a side has changed since, or Karma saves a life.
    """

    label = "Write the outcomes"
    role = "gm"
    secret = True
    examples = ('outcomes won "He waves her aboard." lost "She rows, and he sings."', "outcomes #2 no-lost")
    number: Number = None
    won: Annotated[
        str, Keyword(help="If the side that opened it wins", shown='"PROSE"', long=True, pictures=True, secret=True)
    ] = ""
    lost: Annotated[str, Keyword(help="If it loses", shown='"PROSE"', long=True, pictures=True, secret=True)] = ""
    no_won: Annotated[bool, Flag(help="Drop the one for a win", unasked=True)] = False
    no_lost: Annotated[bool, Flag(help="Drop the one for a loss", unasked=True)] = False

    def decide(self, state: State, ctx: Context) -> Decision:
        conflict = pick(state.conflicts, self.number, ctx, lambda _: True, "No conflict is open.")
        if not (self.won or self.lost or self.no_won or self.no_lost):
            raise Refused("Write what happens for at least one outcome.")
        texts = list(conflict.outcomes.texts)
        for side, (text, drop) in enumerate(((self.won, self.no_won), (self.lost, self.no_lost))):
            if text and text != texts[side].text:
                texts[side] = ctx.keep(text)
                by = lettered(f"Left for conflict #{conflict.number}, if {verdict(conflict, side, ctx)}", ctx)
                yield Message(GM, f"{texts[side]}", "whisper", by)
            elif drop and not text:
                texts[side] = NO_WORDS
        yield OutcomesLeft(conflict.number, Outcomes((texts[0], texts[1]), conflict.stage))
        if texts == list(conflict.outcomes.texts) or self.no_won or self.no_lost:
            kept = listed((verdict(conflict, side, ctx) for side, text in enumerate(texts) if text), "or")
            left = f"a narration ready if {kept}" if kept else "no narration ready"
            yield Message(GM, f"For conflict #{conflict.number}, you have {left}.")
