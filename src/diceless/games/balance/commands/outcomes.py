"""Fixing a conflict's outcome: a player burns or passes, or else the Referee decides."""

from typing import Annotated

from diceless.games.balance.events import Burned, FactsStated, Opened, Passed, PoolsSet, Resolved, Waived
from diceless.games.balance.rules.conflicts import finish, opening, split_facts
from diceless.games.balance.rules.pools import Outcome, Pool, Pools, Purchase, facts_in_words, purchase
from diceless.games.balance.rules.sentences import (
    REFEREE,
    already_decided,
    amounts,
    announcement,
    news,
    next_step,
    quoted_facts,
    standing,
    way_out,
    where,
    with_a_stake,
)
from diceless.games.balance.state import Conflict, State, has_player
from diceless.kit.commands import As, Command, Flag, Keyword, Number, Subject, Text
from diceless.kit.conflicts import pick
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.errors import Refused
from diceless.kit.people import Character
from diceless.kit.text.names import counted, joined

_NO_POINTS = "A burn takes at least one point. To keep your points, pass."


class Burn(Command[State], frozen=True, kw_only=True, tag="burn"):
    """Burn Dharma to succeed, or Karma to fail. The points move to your other pool.

    The first point settles it. Each of the next three buys you a fact; part them with semicolons.
    Five or more buy the whole narration instead. With “stakes”, you open a conflict and burn in one go.
    """

    label = "Burn points"
    examples = (
        "burn 1 dharma",
        "burn 3 karma: the rope parts; Roake sees my face",
        'burn 2 dharma stakes "pass as a customs officer": the coat even fits',
        "burn 5 dharma: I cut the engine, and the current carries us through in silence.",
    )

    points: Annotated[int, Subject(help="How many points to burn", shown="N")]
    pool: Annotated[Pool, Subject(help="Dharma buys success, and Karma failure")]
    stakes: Annotated[str, Keyword(help="Open a new conflict over this, and burn on it", long=True)] = ""
    and_waive: Annotated[bool, Flag(help="Leave what you do not write here to the Referee, so play goes on")] = False
    actor: As = ""
    conflict: Number = None
    text: Annotated[str, Text(help="Your facts, each on its own line, or your narration", shown="words")] = ""

    def preview(self, state: State, ctx: Context) -> str:
        bought = self._plan(state, ctx)[-1]
        return f"{bought.summary.capitalize()}. It leaves {amounts(bought.after)}."

    def decide(self, state: State, ctx: Context) -> Decision:
        opened, conflict, character, bought = self._plan(state, ctx)
        if opened:
            yield opened
            yield news(conflict, announcement(opened, character, ctx))
        seat = ctx.owner(character.id).id
        yield PoolsSet(seat, bought.after.dharma, bought.after.karma)
        burned = Burned(conflict.number, character.id, seat, self.pool, self.points, bought.facts, bought.narration)
        yield burned
        conflict = burned.change(conflict)
        narrates = bought.narration and bool(self.text)
        if not bought.narration and (facts := split_facts(self.text)):
            yield (stated := FactsStated(conflict.number, tuple(map(ctx.keep, facts))))
            conflict = stated.change(conflict)
        extras = _extras(bought, conflict)
        if self.and_waive and conflict.owed and not narrates:
            yield (waived := Waived(conflict.number))
            conflict, extras = waived.change(conflict), f"{extras} What is unwritten is left to the Referee."
        rest = joined(
            extras,
            standing(character.name, bought.before, bought.after),
            "" if narrates else next_step(conflict, ctx),
        )
        yield news(
            conflict,
            f"{ctx.acting(character.id)} burns {self.points} {self.pool.title()} "
            f"for a {bought.outcome}{where(conflict, state)}.\n{rest}",
        )
        if narrates:
            yield from finish(conflict, self.text, character.id, state, ctx)
        yield Reply(data={"outcome": bought.outcome, "facts": bought.facts, "narrator": conflict.narrator})

    def _plan(self, state: State, ctx: Context) -> tuple[Opened | None, Conflict, Character, Purchase]:
        """Check the burn. Give the conflict's opening if it is new, the conflict, who burns, and what that buys."""
        opened = None
        if self.stakes:
            if self.conflict is not None:
                raise Refused(
                    clicked="Choose a conflict, or say what is at stake in a new one, but not both.",
                    typed=f"“stakes” opens a new conflict. Leave it out to burn on #{self.conflict}.",
                )
            try:
                character = _player_character(self.actor, (), ctx)
            except Refused as why:
                typed = "If “as” is part of the stakes, put them in double quotes." if self.actor else ""
                raise why.within(typed=typed) from None
            opened = opening(state, ctx, [character], self.stakes)
            conflict = opened.conflict
        else:
            none = "No conflict is waiting for your burn."
            typed = (
                "Open one with “conflict: what is at stake”, "
                f"or do both at once: “burn {self.points} {self.pool} stakes WHAT IS AT STAKE”."
            )
            conflict, character = _conflict_and_actor(self, state, ctx, none, typed)
        pools = state.pools_of(ctx.owner(character.id).id, ctx)
        self._check_points(character.name, pools)
        bought = purchase(pools, self.pool, self.points, conflict.narrate_at)
        self._check_facts(conflict.narrate_at)
        return opened, conflict, character, bought

    def check_order(self, state: State, ctx: Context) -> None:
        if self.points < 1:
            raise Refused(_NO_POINTS)
        if self.stakes:
            raise Refused("An order answers a conflict that is open, so it cannot open another.")
        self._check_facts(int(ctx.rules["narrate-at"]))

    def _check_facts(self, narrate_at: int) -> None:
        if self.points < narrate_at and (stated := len(split_facts(self.text))) >= self.points:
            raise Refused(
                f"Burning {self.points} buys {facts_in_words(self.points - 1)}, and you stated {stated}. "
                "Each line or semicolon starts another. Burn more, or state fewer.",
                typed=f"Each point after the first buys one, and {narrate_at} points buy the whole narration.",
            )

    def _check_points(self, name: str, pools: Pools) -> None:
        held = pools.holds(self.pool)
        if self.points < 1:
            raise Refused(_NO_POINTS)
        if self.pool == "dharma" and pools.locked:
            raise Refused(f"{name} has {amounts(pools)}. Dharma is locked until it outweighs Karma: {way_out(pools)}.")
        if not held:
            raise Refused(f"{name} has no Karma yet. It comes from burning Dharma, so burn that, or pass.")
        if self.points > held:
            raise Refused(f"{name} has only {held} {self.pool.title()}. Burn at most {counted(held, 'point')}.")


def _extras(bought: Purchase, conflict: Conflict) -> str:
    """Say what a burn bought besides the outcome."""
    if not bought.facts:
        return "That also buys the narration." if bought.narration else ""
    also = f"That also buys {facts_in_words(bought.facts)}"
    if not conflict.facts:
        return f"{also}."
    return f"{also}{', starting with' if conflict.facts_left else ':'} {quoted_facts(conflict.facts)}"


class Pass(Command[State], frozen=True, kw_only=True, tag="pass"):
    """Keep your points, and leave the outcome to another player or the Referee."""

    examples = ("pass", "pass as Wren #2")

    actor: As = ""
    conflict: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        none = "No conflict is waiting for you to burn or pass."
        typed = "“waiting” shows who is awaited."
        conflict, character = _conflict_and_actor(self, state, ctx, none, typed)
        yield (passed := Passed(conflict.number, ctx.owner(character.id).id))
        told = f"{ctx.acting(character.id)} passes{where(conflict, state)}."
        yield news(conflict, told, next_step(passed.change(conflict), ctx))


def _player_character(typed: str, staked: tuple[int, ...], ctx: Context) -> Character:
    if ctx.is_gm and not typed:
        raise Refused(
            "The Referee has no pools.",
            clicked="Act for a player, or decide the outcome yourself.",
            typed="Add “as NAME” to act for a player, or decide it with “resolve”.",
        )
    character = ctx.actor(typed, staked)
    if not has_player(character, ctx):
        raise Refused(
            f"{character.name} has no player, and so no pools.",
            clicked="Decide the outcome yourself.",
            typed="Decide the outcome with “resolve”.",
        )
    return character


def _conflict_and_actor(
    command: Burn | Pass, state: State, ctx: Context, none: str, typed: str
) -> tuple[Conflict, Character]:
    """Find the conflict and the character that a burn or pass is for, and check that it is theirs to make."""
    able = Conflict.may_burn if isinstance(command, Burn) else Conflict.may_pass
    named = _player_character(command.actor, (), ctx) if command.actor or ctx.is_gm else None
    seat = ctx.owner(named.id).id if named else ctx.me.id
    conflict = pick(state.conflicts, command.conflict, ctx, lambda each: seat in able(each, ctx), none, typed)
    character = named or _player_character("", conflict.characters, ctx)
    if character.id not in conflict.characters:
        raise Refused(
            f"{character.name} has no stake in conflict #{conflict.number}, "
            f"which is for {with_a_stake(conflict, ctx)}.",
            clicked="Open one of your own.",
            typed="Open your own with “conflict: what is at stake”.",
        )
    if conflict.outcome:
        raise Refused(f"{already_decided(conflict, ctx)} You keep your points. For your own outcome, open a conflict.")
    if seat not in able(conflict, ctx):
        why = "has already passed on" if seat in conflict.passed else "must wait their turn in"
        raise Refused(f"{character.name} {why} conflict #{conflict.number}. {next_step(conflict, ctx)}")
    return conflict, character


class Resolve(Command[State], frozen=True, kw_only=True, tag="resolve"):
    """Decide a conflict on which nobody burned. No points move.

    Add the narration to finish it in the same post.
    """

    label = "Decide the outcome"
    role = "gm"
    examples = ("resolve failure", "resolve success: The launch turns away, after bigger fish.")

    outcome: Annotated[Outcome, Subject(help="How it turns out for those with a stake")]
    conflict: Number = None
    narration: Annotated[str, Text(help="What happens", pictures=True)] = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        none = "No conflict is waiting for an outcome."
        typed = "“waiting” shows what is open."
        conflict = pick(state.conflicts, self.conflict, ctx, lambda each: not each.outcome, none, typed)
        if conflict.outcome:
            raise Refused(
                already_decided(conflict, ctx),
                clicked="Narrate it, or undo that.",
                typed="Finish it with “narrate”, or take that back with “undo”.",
            )
        yield (resolved := Resolved(conflict.number, self.outcome))
        conflict = resolved.change(conflict)
        told = f"{REFEREE} decides on a {self.outcome}{where(conflict, state)}."
        yield news(conflict, told, "No points move.", "" if self.narration else next_step(conflict, ctx))
        if self.narration:
            yield from finish(conflict, self.narration, None, state, ctx)
