"""What the GM says about the world: which Traits are common in it, and what Wealth affords."""

from typing import Annotated

from diceless.games.karma.events import CommonnessRuled, WealthWorded
from diceless.games.karma.rules.ranks import RANKS
from diceless.games.karma.rules.settings import WEALTH_RANKS
from diceless.games.karma.state import State, without_quotes
from diceless.kit import limits
from diceless.kit.commands import Command, Flag, Keyword, Subject
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, Message
from diceless.kit.text.names import find, new_name

_LONGEST_WEALTH = 200  # characters
WEALTH_FIELDS = tuple(RANKS[rank].lower() for rank in WEALTH_RANKS)


class Uncommon(Command[State], frozen=True, kw_only=True, tag="uncommon"):
    """Say that a Trait is not common in this culture, so that it no longer counts as Average.

    A player's character who does not have it on the sheet is Poor at it, also in a conflict that is open now.
    """

    label = "Make a Trait uncommon"
    role = "gm"
    listed_under = "culture"
    examples = ("uncommon Brain Surgery",)
    trait: Annotated[str, Subject(help="The Trait that most people here lack")]

    def decide(self, state: State, ctx: Context) -> Decision:
        name = new_name(without_quotes(self.trait), "Trait's name")
        if state.culture.is_uncommon(name):
            raise Refused(f"You have already said that {name} is not common here.")
        if len(state.culture.uncommon) >= limits.LIST:
            raise Refused(f"A table keeps at most {limits.LIST} uncommon Traits. Make one common again first.")
        yield CommonnessRuled((*state.culture.uncommon, name))
        news = f"The GM rules that {name} is not common in this culture: whoever has not learned it is Poor at it."
        yield Message(EVERYONE, news)


def _uncommon(state: State, _: Context) -> tuple[str, ...]:
    return state.culture.uncommon


class Common(Command[State], frozen=True, kw_only=True, tag="common"):
    """Make an uncommon Trait common again. A sheet that lists it keeps its rank."""

    label = "Make a Trait common"
    role = "gm"
    listed_under = "culture"
    examples = ("common Brain Surgery",)
    trait: Annotated[str, Subject(help="The Trait", choices=_uncommon)]

    def decide(self, state: State, ctx: Context) -> Decision:
        if not state.culture.uncommon:
            raise Refused("Every Trait is common at this table already.")
        name = find(self.trait, state.culture.uncommon, "uncommon Trait")
        yield CommonnessRuled(tuple(each for each in state.culture.uncommon if each != name))
        yield Message(EVERYONE, f"The GM rules that {name} is common after all: most people are Average at it.")


class Wealth(Command[State], frozen=True, kw_only=True, tag="wealth"):
    """Say in your own words what each rank of Wealth affords. The sheets show it."""

    label = "Words for Wealth"
    role = "gm"
    listed_under = "culture"
    examples = ('wealth average "a hut and a canoe" good "a longhouse"', "wealth reset")
    pathetic: Annotated[str, Keyword(help="Pathetic Wealth affords", shown='"WORDS"')] = ""
    poor: Annotated[str, Keyword(help="Poor Wealth affords", shown='"WORDS"')] = ""
    average: Annotated[str, Keyword(help="Average Wealth affords", shown='"WORDS"')] = ""
    good: Annotated[str, Keyword(help="Good Wealth affords", shown='"WORDS"')] = ""
    excellent: Annotated[str, Keyword(help="Excellent Wealth, or better, affords", shown='"WORDS"')] = ""
    reset: Annotated[bool, Flag(help="Go back to the setting's words")] = False

    def decide(self, state: State, ctx: Context) -> Decision:
        given = {rank: " ".join(getattr(self, name).split()).rstrip(".") for rank, name in enumerate(WEALTH_FIELDS)}
        if any(len(text) > _LONGEST_WEALTH for text in given.values()):
            raise Refused(f"Keep each to {_LONGEST_WEALTH} characters, so that it fits on a sheet.")
        if not (self.reset or any(given.values())):
            raise Refused("Say what at least one rank of Wealth affords.")
        new = {rank: ctx.keep(text) for rank, text in given.items() if text}
        yield WealthWorded(new if self.reset else state.culture.wealth | new)
        news = [f"{RANKS[rank]} Wealth now affords {words}." for rank, words in new.items()]
        yield Message(EVERYONE, " ".join(["Wealth affords what it usually does in this setting."] * self.reset + news))
