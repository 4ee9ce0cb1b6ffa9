"""The sentences that several commands and views share."""

from collections.abc import Iterable, Sequence

from diceless.games.balance.events import Opened
from diceless.games.balance.rules.pools import Pools, facts_in_words
from diceless.games.balance.state import Conflict, State
from diceless.kit.conflicts import among_others
from diceless.kit.context import Context
from diceless.kit.events import Audience, Message
from diceless.kit.people import Character, Seat
from diceless.kit.text.names import counted, joined, listed
from diceless.kit.words import Words

REFEREE = "The Referee"


def news(conflict: Conflict, *sentences: str) -> Message:
    return Message(Audience(scene=conflict.scene), joined(*sentences))


def called(conflict: Conflict, state: State) -> str:
    """Give a conflict its number only when there could be a doubt."""
    return f"conflict #{conflict.number}" if among_others(state.conflicts, conflict) else "the conflict"


def where(conflict: Conflict, state: State) -> str:
    return f" in conflict #{conflict.number}" if among_others(state.conflicts, conflict) else ""


def reason(why: str, ctx: Context) -> str:
    return f"The reason: {ctx.keep(why):quoted}" if why else ""


def player_name(seat: Seat, ctx: Context) -> str:
    """Call a player by their character, unless they have several or none."""
    characters = ctx.played_by(seat.id)
    return characters[0].name if len(characters) == 1 else seat.name


def amounts(pools: Pools) -> str:
    return f"{pools.dharma} Dharma and {pools.karma} Karma"


def way_out(pools: Pools) -> str:
    return f"burn {pools.to_unlock} Karma to be free"


def standing(name: str, before: Pools, after: Pools) -> str:
    """Say where a change leaves a player's pools, and the lock."""
    now = f"{name} now has {amounts(after)}"
    if after.locked:
        return f"{now}, so Dharma {'stays' if before.locked else 'is'} locked until they burn {after.to_unlock} Karma."
    return f"{now}, so Dharma is free again." if before.locked else f"{now}."


def numbered_facts(facts: Iterable[Words]) -> str:
    return " ".join(f"Fact {number}: {fact:quoted}" for number, fact in enumerate(facts, 1))


def quoted_facts(facts: Sequence[Words]) -> str:
    """Give facts as the end of a sentence."""
    return listed([*(f"“{fact}”" for fact in facts[:-1]), f"{facts[-1]:quoted}"])


def with_a_stake(conflict: Conflict, ctx: Context) -> str:
    return listed(map(ctx.name, conflict.characters))


def next_step(conflict: Conflict, ctx: Context) -> str:
    """Say who is awaited in a running conflict, and for what."""
    if awaited := conflict.awaited(ctx):
        names = listed(character.name for character in awaited.values())
        return f"{names} may burn or pass." if conflict.lead is None else f"It is {names}'s turn to burn or pass."
    if not conflict.outcome:
        return "Nobody has burned, so the Referee will decide the outcome."
    if conflict.burn and conflict.owed:
        name = ctx.name(conflict.burn.character)
        if conflict.burn.narration:
            return f"{name} will tell how it happens."
        return f"{name} has {facts_in_words(conflict.facts_left)} left to state."
    return f"{REFEREE} will tell how it happens."


def how_decided(conflict: Conflict, ctx: Context) -> str:
    if burn := conflict.burn:
        return f"{ctx.name(burn.character)} burned {burn.points} {burn.pool.title()}"
    return "the Referee decided it"


def already_decided(conflict: Conflict, ctx: Context) -> str:
    return f"Conflict #{conflict.number} is already a {conflict.outcome}, since {how_decided(conflict, ctx)}."


def growth_reminder(evenings: int) -> str:
    return f"After {counted(evenings, 'evening')} of play, it is time for the pools to grow."


def announcement(opened: Opened, opener: Character | None, ctx: Context) -> str:
    who = ctx.acting(opener.id) if opener else REFEREE
    whose = "" if opener and opened.characters == (opener.id,) else f" for {with_a_stake(opened.conflict, ctx)}"
    return f"{who} opens conflict #{opened.number}{whose}. At stake: {opened.stakes:quoted}"
