"""Telling how a conflict went: the bought facts, the narration, and sending either back."""

from collections.abc import Callable
from typing import Annotated, Literal

from diceless.games.balance.commands.fields import Why
from diceless.games.balance.events import FactReturned, FactsStated, NarrationReturned, NarrationStruck, Waived
from diceless.games.balance.rules.conflicts import finish, split_facts
from diceless.games.balance.rules.pools import facts_in_words
from diceless.games.balance.rules.sentences import (
    REFEREE,
    called,
    news,
    next_step,
    numbered_facts,
    quoted_facts,
    reason,
    where,
)
from diceless.games.balance.state import Conflict, State
from diceless.kit.commands import As, Command, Flag, Number, Subject, Text
from diceless.kit.conflicts import check_room, numbered, pick, running, visible
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.display import Offer
from diceless.kit.errors import Refused
from diceless.kit.events import Audience, Message
from diceless.kit.text.names import clipped, listed
from diceless.kit.words import uncited


def _is_buyer(conflict: Conflict, actor: str, ctx: Context) -> bool:
    """Is this command from the player who burned, or from the Referee on their behalf?"""
    if not conflict.burn:
        return False
    if actor:
        return ctx.owner(ctx.actor(actor).id) == ctx.owner(conflict.burn.character)
    return ctx.controls(ctx.cast.characters[conflict.burn.character])


class Buyer(Command[State], frozen=True, kw_only=True):
    """The base of the commands that use up what a burn bought."""

    actor: As = ""
    conflict: Number = None

    def bought(self, state: State, ctx: Context, unused: Callable[[Conflict], bool], what: str) -> tuple[Conflict, int]:
        """Find the conflict in which this player has something left of their burn, and the character who burned."""
        none = f"You have {what} left to write."
        typed = "“help burn” says what a burn buys."
        conflict = pick(
            state.conflicts, self.conflict, ctx, lambda it: unused(it) and _is_buyer(it, self.actor, ctx), none, typed
        )
        which = f"conflict #{conflict.number}"
        if not conflict.burn:
            raise Refused(f"Nobody has burned on {which}, so there is {what} to write.", typed=typed)
        if not _is_buyer(conflict, self.actor, ctx):
            paid = f"In {which}, only {ctx.name(conflict.burn.character)} paid for that."
            raise Refused(paid, clicked="Suggest it out of character.", typed="Suggest it with “ooc”.")
        if not unused(conflict):
            raise Refused(f"There is {what} left to write in {which}. {next_step(conflict, ctx)}")
        return conflict, conflict.burn.character


class Fact(Buyer, frozen=True, kw_only=True, tag="fact"):
    """State a fact that your burn bought. The Referee must work it in, and it may not reverse the outcome."""

    label = "State a fact"
    examples = ("fact: the lock-keeper is my cousin", "fact: the cargo stays dry; Roake owes me now")

    text: Annotated[str, Text(help="The fact, or several, each on its own line", shown="fact")]

    def _stated(self, state: State, ctx: Context) -> tuple[Conflict, int, tuple[str, ...]]:
        conflict, buyer = self.bought(state, ctx, lambda each: each.facts_left > 0, "no fact")
        facts = split_facts(self.text)
        if not 0 < len(facts) <= conflict.facts_left:
            left = f"{ctx.name(buyer)} has {facts_in_words(conflict.facts_left)} left, and you stated {len(facts)}."
            raise Refused(f"{left} Each line or semicolon starts another.")
        return conflict, buyer, facts

    def preview(self, state: State, ctx: Context) -> str:
        conflict, _, facts = self._stated(state, ctx)
        return f"That is {len(facts)} of the {conflict.facts_left} left. It must stay a {conflict.outcome}."

    def decide(self, state: State, ctx: Context) -> Decision:
        conflict, buyer, facts = self._stated(state, ctx)
        yield (stated := FactsStated(conflict.number, tuple(map(ctx.keep, facts))))
        yield news(
            conflict,
            f"{ctx.acting(buyer)} states {facts_in_words(len(facts))}{where(conflict, state)}:",
            quoted_facts(stated.facts),
            next_step(stated.change(conflict), ctx),
        )


class Waive(Buyer, frozen=True, kw_only=True, tag="waive"):
    """Leave your unstated facts, or your narration, to the Referee. The points stay burned."""

    label = "Leave it to the Referee"
    examples = ("waive",)

    def decide(self, state: State, ctx: Context) -> Decision:
        conflict, buyer = self.bought(state, ctx, lambda each: each.owed, "nothing")
        yield Waived(conflict.number)
        what = facts_in_words(conflict.facts_left) if conflict.facts_left else "the narration"
        leaves = f"{ctx.acting(buyer)} leaves {what}{where(conflict, state)} to the Referee"
        yield news(conflict, f"{leaves}, who will tell how it happens.")


def posted(state: State, ctx: Context, post: Message) -> Decision:
    """Tell an awaited narrator that a plain post has finished nothing, and offer to let it."""
    for each in running(state.conflicts, ctx):
        awaited = ctx.owner(each.burn.character) if each.burn and each.narrator == "player" else ctx.gm
        if each.outcome and each.scene == post.to.scene and awaited.id == ctx.me.id:
            offer = Offer("Let that post be the narration", "narrate", {"posted": True, "conflict": each.number})
            waits = f"{called(each, state).capitalize()} still waits for its narration."
            yield Reply(waits, offers=(offer,), typed=f"If that post was it, type “narrate posted #{each.number}”.")
            return


class Narrate(Command[State], frozen=True, kw_only=True, tag="narrate"):
    """Tell how a conflict turned out, which finishes it.

    The Referee does, or the player who bought the narration.
    """

    examples = ("narrate: The barge scrapes through, and leaves its paint on the stone.", "narrate posted")
    posted: Annotated[bool, Flag(help="You have told it in a plain post already", unasked=True)] = False

    actor: As = ""
    conflict: Number = None
    text: Annotated[
        str, Text(help="What happens. It must keep to the outcome", shown="narration", pictures=True, needed=True)
    ] = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        if not (self.text or self.posted):
            raise Refused("Tell what happens.", typed="Put it after a colon, as in “narrate: The gate holds.”")
        none = "No conflict is waiting for your narration."
        typed = "To post in character, use “say”."
        conflict = pick(state.conflicts, self.conflict, ctx, lambda each: self._may_narrate(each, ctx), none, typed)
        if not conflict.outcome:
            raise Refused(
                f"Conflict #{conflict.number} has no outcome to narrate yet. {next_step(conflict, ctx)}",
                typed="“resolve success: narration”, or failure, does both." if ctx.is_gm else "",
            )
        if not self._may_narrate(conflict, ctx):
            raise Refused(
                f"Conflict #{conflict.number} is not yours to narrate, which takes a burn of {conflict.narrate_at} or "
                f"more. {next_step(conflict, ctx)}",
                typed=typed,
            )
        by_player = conflict.burn if self.actor or not ctx.is_gm else None
        yield from finish(conflict, self.text, by_player.character if by_player else None, state, ctx)

    def _may_narrate(self, conflict: Conflict, ctx: Context) -> bool:
        if ctx.is_gm and not self.actor:
            return conflict.outcome is not None
        return conflict.narrator == "player" and _is_buyer(conflict, self.actor, ctx)


class Return(Command[State], frozen=True, kw_only=True, tag="return"):
    """Send back a fact or a player's narration that reverses the outcome. The rewrite is free.

    Returning a narration reopens its conflict: by default, the newest that a player narrated.
    """

    label = "Send something back"
    role = "gm"
    examples = ("return fact 2: that would make it a success", "return narration", "return narration #3")

    what: Annotated[Literal["fact", "narration"], Subject(help="What to send back")]
    which: Annotated[int | None, Subject(help="The fact's number, if there are several", shown="N")] = None
    conflict: Number = None
    why: Why = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        conflict, returned, what = self._fact(state, ctx) if self.what == "fact" else self._narration(state, ctx)
        yield returned
        conflict = returned.change(conflict)
        told = f"{REFEREE} sends back {what} for a free rewrite. The outcome is still a {conflict.outcome}."
        yield news(conflict, told, reason(self.why, ctx), next_step(conflict, ctx))
        if isinstance(returned, NarrationReturned) and conflict.post:
            yield NarrationStruck(conflict.post)
            yield Message(Audience(scene=conflict.scene), "The narration that was sent back is struck out.", "revision")

    def preview(self, state: State, ctx: Context) -> str:
        if self.what == "fact":
            return ""
        stakes = self._narration(state, ctx)[0].stakes.shown
        return f"This strikes out the narration of “{clipped(stakes, 80)}”, for a free rewrite."

    def _fact(self, state: State, ctx: Context) -> tuple[Conflict, FactReturned, str]:
        none = "No open conflict has a fact to send back."
        conflict = pick(state.conflicts, self.conflict, ctx, lambda each: bool(each.facts), none)
        facts = conflict.facts
        if not facts:
            raise Refused(f"Conflict #{conflict.number} has no fact to send back. {next_step(conflict, ctx)}")
        which = 1 if self.which is None and len(facts) == 1 else self.which
        if which is None or not 1 <= which <= len(facts):
            typed = listed((f"“return fact {number + 1}”" for number in range(len(facts))), "or")
            raise Refused(f"Say which fact. {uncited(numbered_facts(facts))}", typed=f"Type {typed}.")
        kept = facts[: which - 1] + facts[which:]
        return conflict, FactReturned(conflict.number, kept), f"the fact “{facts[which - 1]}”{where(conflict, state)}"

    def _narration(self, state: State, ctx: Context) -> tuple[Conflict, NarrationReturned, str]:
        if self.which is not None:
            raise Refused(
                "A conflict has one narration.",
                clicked="Leave the fact's number empty.",
                typed=f"To name the conflict, type “return narration #{self.which}”.",
            )
        among = (
            visible(state.conflicts, ctx) if self.conflict is None else [numbered(state.conflicts, self.conflict, ctx)]
        )
        narrated = [each for each in among if each.returnable]
        if not narrated:
            raise Refused(
                "There is no player's narration to send back.",
                clicked="You can edit or undo your own.",
                typed="To change your own, use “edit” or “undo”.",
            )
        check_room(state.conflicts, ctx)
        return narrated[-1], NarrationReturned(narrated[-1].number), f"the narration of conflict #{narrated[-1].number}"
