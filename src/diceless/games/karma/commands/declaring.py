"""Taking part in a conflict: goals, methods and spends."""

from collections.abc import Callable, Iterable
from typing import Annotated, Literal

from msgspec.structs import replace

from diceless.games.karma.commands.fields import Against, AsLiving, With
from diceless.games.karma.commands.narration import hold_outcomes
from diceless.games.karma.events import Declared, Opened, Sealed, SpendsOpened, SpentOpenly, Withdrew
from diceless.games.karma.rules.lookup import able_sheet, trait_name, unlisted_note
from diceless.games.karma.rules.ranks import Attribute, rank_name
from diceless.games.karma.rules.secrecy import LAST_POINT, knows_spend, need_point, seal_owner
from diceless.games.karma.state import Conflict, Declaration, State
from diceless.kit.commands import As, Command, Flag, Keyword, Number, Subject, Text, characters
from diceless.kit.conflicts import next_number, pick, running
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.errors import Refused
from diceless.kit.events import Audience, Message
from diceless.kit.people import Character
from diceless.kit.text.folding import fold_text
from diceless.kit.text.names import fold, joined, listed


def _spending(state: State, ctx: Context, character: Character, number: int | None) -> str:
    """Check that the character can spend in this conflict, and give the warning if it would be the last point."""
    free = need_point(state, ctx, character, "Go on without a spend.", number)
    return f" {LAST_POINT}" if free == 1 and character.seat is not None else ""


def _spend(state: State, ctx: Context, conflict: Conflict, character: Character, spend: bool) -> Decision:
    """Record whether a character spends, sealed or in the open."""
    number, name = conflict.number, ctx.acting(character.id)
    warning = _spending(state, ctx, character, number) if spend else ""
    owners = Audience(seats=tuple({ctx.me.id, seal_owner(ctx, character.id)}))
    if not conflict.open_spends:  # This must not hint at the earlier choice, since the GM may be acting for a player.
        yield Sealed(number, character.id, spend)
        does = "spends a point of Karma" if spend else "spends nothing"
        yield Message(owners, f"In secret, {name} {does} on conflict #{number}.{warning}")
    elif spend != (character.id in conflict.seals):
        yield SpentOpenly(number, character.id, spend)
        does = "spends a point of Karma on" if spend else "takes back the point of Karma from"
        yield Message(Audience(scene=conflict.scene), f"{name} {does} conflict #{number}.")
        if warning:
            yield Message(owners, warning.strip())


def _conflict_and_actor(
    state: State, ctx: Context, number: int | None, actor: str, *ways: Callable[[Conflict], Iterable[int]]
) -> tuple[Conflict, Character]:
    """Find the conflict and the actor. Each of `ways` lists a conflict's possible actors; the first to fit wins."""
    named = ctx.actor(actor) if actor else None

    def mine(among: Iterable[int]) -> list[int]:
        return [each for each in among if (each == named.id if named else ctx.owner(each).id == ctx.me.id)]

    open_now = [each for each in running(state.conflicts, ctx) if number in (None, each.number)]
    way = next((way for way in ways if any(mine(way(each)) for each in open_now)), ways[-1])
    none = "You are in no open conflict. Open one, or join one."
    conflict = pick(state.conflicts, number, ctx, lambda each: bool(mine(way(each))), none)
    character = named or ctx.actor("", way(conflict))
    if character.id not in conflict.sides:
        raise Refused(f"{character.name} is not in conflict #{conflict.number}.", typed="Use “join” to take a side.")
    return conflict, character


class Declaring(Command[State], frozen=True, kw_only=True):
    trait: With
    attribute: Annotated[Attribute, Keyword(word="/", help="The Attribute behind it")]
    spend: Annotated[bool, Flag(help="Spend a point of Karma, to count one rank higher", secret=True)] = False
    lethal: Annotated[bool, Flag(help="The goal is to kill")] = False
    saying: Annotated[str, Keyword(help="A post in character, to go with it", shown='"PROSE"', long=True)] = ""
    actor: AsLiving = ""
    goal: Annotated[str, Text(help="What you get if you win")]

    def declaration(self, state: State, ctx: Context, character: Character) -> Declaration:
        sheet = able_sheet(state, character)
        if not self.trait.strip():
            raise Refused("Choose the Trait that you use, or name another.")
        name = trait_name(self.trait, sheet.traits)
        if not sheet.trait(name).approved:
            raise Refused(f"The GM has yet to approve the Merit {name}. Ask for that, or use another Trait.")
        return Declaration(name, self.attribute, ctx.keep(self.goal), self.lethal)

    def preview(self, state: State, ctx: Context) -> str:
        return self.preview_method(state, ctx, ctx.actor(self.actor), None)

    def preview_method(self, state: State, ctx: Context, character: Character, number: int | None) -> str:
        said = self.declaration(state, ctx, character)
        sheet = state.sheet_using(character.id, said.trait)
        ranks = sheet.trait(said.trait).rank, sheet.attribute(said.attribute)
        trait, attribute = (rank_name(rank + self.spend) for rank in ranks)
        counts = f"{trait} {said.trait_title} and {attribute} {said.attribute}"
        if self.spend:
            counts = f"With the point, that is {counts}.{_spending(state, ctx, character, number)}"
        return joined(counts if self.spend else f"That is {counts}.", unlisted_note(state, ctx, character.id, said))

    def declare(
        self, state: State, ctx: Context, conflict: Conflict, character: Character, side: int, does: str, reseal: bool
    ) -> Decision:
        """With `reseal`, leaving out “spend” takes back a spend that was made before."""
        said, before = self.declaration(state, ctx, character), conflict.declared.get(character.id)
        told = Audience(scene=conflict.scene)
        if self.saying:
            yield Message(told, self.saying, "story", by=ctx.acting(character.id))
        changed = not before or character.id in conflict.sent_back or not _same(said, before)
        if changed:
            goal = f"The goal is{' lethal:' * said.lethal} {said.goal:quoted}"
            if before and before.goal.text == said.goal.text:  # Reuse the stored words, so one erasure covers both.
                said = replace(said, goal=before.goal)
                stakes = f", but {'now' if said.lethal else 'no longer'} lethal" * (said.lethal != before.lethal)
                goal = f"The goal is the same{stakes}."
            yield Declared(conflict.number, character.id, side, said)
            if said.lethal and not before:
                yield from hold_outcomes(conflict)
            then = "The other side may change course too." if before and conflict.opposed else ""
            yield Message(told, joined(f"{ctx.acting(character.id)} {does}, with {said.means}.", goal, then))
        note = ""
        typed = "" if character.seat is None else unlisted_note(state, ctx, character.id, said)  # As its form does.
        if self.spend or (reseal and knows_spend(conflict, ctx, character.id)):
            yield from _spend(state, ctx, conflict, character, self.spend)
        elif reseal:
            note = f"Whether {character.name} spends is a secret, and stays as it was."
        yield Reply(note, {"number": conflict.number}, typed=typed)


def _same(one: Declaration, other: Declaration) -> bool:
    ours, theirs = ((fold(each.method), fold_text(each.goal.text), each.lethal) for each in (one, other))
    return ours == theirs


class Open(Declaring, frozen=True, kw_only=True, tag="conflict"):
    """Open a conflict with a goal and a method: one Trait and one Attribute.

    A goal is more than the other's failure. Without “against” it is unopposed, and the GM sets a difficulty. A Trait
    that is not on your sheet counts as Average. Unless spends are open at this table, nobody learns of one before the
    result, not even the GM.
    """

    label = "Open a conflict"
    brings_in = ("actor", "against")
    examples = (
        "conflict against Ferryman with Haggling/Charm: cross for free",
        "conflict with Tracking/Intuition spend: find their camp by dusk",
        'conflict against Ferryman with Archery/Finesse lethal saying "I warned you.": drop him where he stands',
    )
    against: Against = ()

    def decide(self, state: State, ctx: Context) -> Decision:
        character = ctx.actor(self.actor)
        opponents = self._opponents(ctx)
        if character in opponents:
            raise Refused(
                f"{character.name} cannot be on both sides. A struggle within is against the world.",
                typed="Leave out “against”.",
            )
        for each in opponents:
            able_sheet(state, each)
        scene = ctx.scene_for([character, *opponents])
        number = next_number(state.conflicts, ctx, scene)
        yield from ctx.bring_in([character, *opponents], scene)
        opened = Opened(number, scene, character.id, tuple(each.id for each in opponents), ctx.rules["ranks"] == "open")
        yield opened
        conflict = Conflict(number, scene, {}, opened.open_ranks, open_spends=ctx.rules["spend"] == "open")
        if conflict.open_spends:
            yield SpendsOpened(number)
        does = f"opens conflict #{number} against {listed(each.name for each in opponents) or 'the world'}"
        yield from self.declare(state, ctx, conflict, character, 0, does, reseal=False)

    def _opponents(self, ctx: Context) -> list[Character]:
        whole = fold(", ".join(self.against)) if len(self.against) > 1 else None  # One name may hold a comma.
        named = [each for each in ctx.known() if fold(each.name) == whole] if whole else []
        return named or list(dict.fromkeys(map(ctx.character, self.against)))


class Answer(Declaring, frozen=True, kw_only=True, tag="answer"):
    """Answer a conflict with your own goal and method, or replace what you declared in one."""

    examples = ("answer with Lying/Charm: he takes me for the tax collector", "answer #2 with Archery/Might spend: win")
    keep_seal: Annotated[bool, Flag(help="Leave your spend as it is", unasked=True)] = False
    number: Number = None

    def preview(self, state: State, ctx: Context) -> str:
        conflict, character = self._part(state, ctx)
        return self.preview_method(state, ctx, character, conflict.number)

    def decide(self, state: State, ctx: Context) -> Decision:
        conflict, character = self._part(state, ctx)
        again = character.id in conflict.declared
        does = f"{'changes course in' if again else 'answers'} conflict #{conflict.number}"
        side = conflict.sides[character.id]
        yield from self.declare(state, ctx, conflict, character, side, does, reseal=again and not self.keep_seal)

    def _part(self, state: State, ctx: Context) -> tuple[Conflict, Character]:
        return _conflict_and_actor(
            state, ctx, self.number, self.actor, lambda each: each.awaited, lambda each: each.sides
        )


class Join(Declaring, frozen=True, kw_only=True, tag="join"):
    """Join one side of an open conflict, with a method and spend of your own.

    The side with the best entry wins.
    """

    label = "Join a conflict"
    brings_in = ("actor", "beside", "against")
    examples = (
        "join beside Wren with Rowing/Might: get us all across",
        "join against Wren with Lying/Charm: keep her ashore",
    )
    beside: Annotated[str, Keyword(help="Whose side you take", shown="NAME", choices=characters, early=True)] = ""
    against: Annotated[str, Keyword(help="Or: whom you oppose", shown="NAME", choices=characters, early=True)] = ""
    number: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        if bool(self.beside) == bool(self.against):
            raise Refused("Say which side you join.", typed="Add either “beside NAME” or “against NAME”.")
        character, other = ctx.actor(self.actor), ctx.character(self.beside or self.against)

        def fits(each: Conflict) -> bool:
            return other.id in each.sides and character.id not in each.sides

        none = f"{other.name} is in no open conflict that {character.name} could join."
        conflict = pick(state.conflicts, self.number, ctx, fits, none)
        if character.id in conflict.sides:
            raise Refused(
                f"{character.name} is already in conflict #{conflict.number}.", typed="Use “answer” or “withdraw”."
            )
        if other.id not in conflict.sides:
            raise Refused(f"{other.name} is not in conflict #{conflict.number}, which is {conflict.title(ctx)}.")
        yield from ctx.bring_in([character], conflict.scene)
        side = conflict.sides[other.id] ^ bool(self.against)
        does = f"joins conflict #{conflict.number} {'beside' if self.beside else 'against'} {other.name}"
        yield from self.declare(state, ctx, conflict, character, side, does, reseal=False)


class Spend(Command[State], frozen=True, kw_only=True, tag="spend"):
    """Spend a point of Karma, or take it back. Nobody else is told, unless spends are open at this table."""

    label = "Spend a point"
    may_be_secret = True
    examples = ("spend yes", "spend no #2")
    choice: Annotated[Literal["yes", "no"], Subject(help="Whether to spend a point", secret=True)]
    actor: As = ""
    number: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        conflict, character = _conflict_and_actor(state, ctx, self.number, self.actor, lambda each: each.declared)
        if character.id not in conflict.declared:
            raise Refused(f"{character.name} has not answered yet.", typed="Add “spend” to the “answer”.")
        spend = self.choice == "yes"
        if conflict.open_spends and spend == (character.id in conflict.seals):
            yield Reply(f"{character.name} is {'already' if spend else 'not'} spending a point on that conflict.")
        yield from _spend(state, ctx, conflict, character, spend)


class Withdraw(Command[State], frozen=True, kw_only=True, tag="withdraw"):
    """Step out of a conflict that others on your side carry on.

    The GM can also take out the last opponent.
    """

    examples = ("withdraw", "withdraw as Ferryman #2")
    actor: As = ""
    number: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        conflict, character = _conflict_and_actor(state, ctx, self.number, self.actor, lambda each: each.sides)
        side = conflict.sides[character.id]
        if len(conflict.side(side)) == 1 and not (side and ctx.is_gm):
            raise Refused(
                f"{character.name} is alone on that side, so call the conflict off instead.", typed="That is “cancel”."
            )
        yield (withdrew := Withdrew(conflict.number, character.id))
        news = f"{ctx.acting(character.id)} withdraws from conflict #{conflict.number}"
        yield Message(Audience(scene=conflict.scene), f"{news}, which leaves {withdrew.change(conflict).title(ctx)}.")
