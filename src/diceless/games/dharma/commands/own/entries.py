"""Writing and removing the entries of a table's pack. A command's fields are named as its entry's are."""

from functools import partial
from itertools import product
from typing import Annotated, Any, ClassVar

from diceless.games.dharma.commands import fields
from diceless.games.dharma.commands.own.changing import change
from diceless.games.dharma.pack.changes import SECTIONS, Entry, What, entries_of
from diceless.games.dharma.pack.model import (
    Background,
    Kind,
    Nature,
    Opponent,
    Pack,
    Quality,
    Strength,
    Technique,
    Which,
)
from diceless.games.dharma.pack.reader import MOST_POINTS, MOST_PROSE, shipped_pack, tidy
from diceless.games.dharma.pack.writer import write_which
from diceless.games.dharma.rules import lookup
from diceless.games.dharma.state import State
from diceless.games.dharma.views import own_content
from diceless.kit.commands import Choices, Command, Flag, Keyword, Subject, Text
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply, SlowReply
from diceless.kit.display import Offer
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, GM, Audience, Message
from diceless.kit.text.names import find, joined, new_name

_WHICH: Any = product(("own", "target"), (None, "attainment", "attachment"), (None, "open", "closed"))
COUNTED = {write_which(each): each for each in (Which(*parts) for parts in _WHICH)}
"""What a technique can count, by its words in a pack."""
PICKED = {words: each for words, each in COUNTED.items() if not each.state}
"""What it can close or open."""


def _of_kind(kind: Kind) -> Choices:
    return lambda state, ctx: state.pack.of_kind(kind)


def _replacing(what: What) -> Keyword:
    return Keyword(help=f"The {what} that it replaces", shown="NAME", choices=fields.entries(what), unasked=True)


def _which(help: str, among: dict[str, Which]) -> Keyword:
    return Keyword(help=help, shown="WHICH", choices=lambda state, ctx: among)


Name = Annotated[str, Subject(help="Its name")]
About = Annotated[str, Text(help="Its description")]
Trial = Annotated[bool, Flag(help="Only say how strong it looks", unasked=True)]


def _prose(text: str) -> str:
    if len(text) > MOST_PROSE:
        raise Refused(f"That text has {len(text):,} characters. Shorten it to {MOST_PROSE:,} or fewer.")
    return tidy(text)


def _qualities(pack: Pack, typed: tuple[str, ...], old: tuple[str, ...]) -> tuple[str, ...]:
    """Find at least one quality. A form sends them in its own order, which is no change."""
    if not (names := lookup.qualities(pack, typed)):
        raise Refused("Choose at least one quality.")
    return old if set(old) == set(names) else names


def _audience(what: What) -> Audience:
    return GM if what == "opponent" else EVERYONE


class Writing(Command[State], frozen=True, kw_only=True):
    role = "gm"
    what: ClassVar[What]
    name: Name
    replacing: str = ""

    def entry(self, pack: Pack, name: str, old: Any) -> Entry:
        """Give the entry that the fields describe, or refuse them."""
        raise NotImplementedError

    def drafted(self, pack: Pack, name: str) -> tuple[Entry | None, Entry]:
        """Give the entry that is replaced, if any, and the new one."""
        entries = entries_of(pack, self.what)
        old = entries[find(self.replacing, entries, self.what)] if self.replacing else None
        return old, self.entry(pack, new_name(name), old)

    def decide(self, state: State, ctx: Context) -> Decision:
        old, new = self.drafted(state.pack, self.name)
        if getattr(self, "trial", False):
            yield SlowReply(partial(own_content.strength_reply, state.pack, old, new), queue="calculating")
            return
        if new == old:
            raise Refused("Nothing has been changed yet.")
        made = change(state, ctx, self.what, old, new)
        yield from made.events
        done = f"changes the {self.what} {old.name}" if old else f"adds the {self.what} {new.name}"
        done += f", now called {new.name}" if old and old.name != new.name else ""
        card = own_content.card(state.pack, old, new)
        stop = ":" if isinstance(new, Technique) else "."
        yield Message(
            _audience(self.what), joined(f"The GM {done}, {card.sort}{stop}", card.rule, card.text, made.besides)
        )
        if not old and (step := own_content.next_step(new)):
            yield Reply(offers=(step,))

    def preview(self, state: State, ctx: Context) -> str:
        return change(state, ctx, self.what, *self.drafted(state.pack, self.name)).besides if self.name else ""


class OwnQuality(Writing, frozen=True, kw_only=True, tag="own-quality"):
    """Add an attainment or an attachment to this table's pack, or replace one."""

    what = "quality"
    label = "Add or edit a quality"
    examples = ("own-quality Patience attainment: You have outwaited rivers",)
    kind: Annotated[Kind, Flag(help="Which kind it is")]
    replacing: Annotated[str, _replacing("quality")] = ""
    text: About = ""

    def entry(self, pack: Pack, name: str, old: Quality | None) -> Quality:
        return Quality(name, self.kind, _prose(self.text))


class OwnTechnique(Writing, frozen=True, kw_only=True, tag="own-technique"):
    """Add a technique to this table's pack, or replace one.

    The keywords mean what a pack's keys do. While a fighter holds a technique, only its wording can change.
    """

    what = "technique"
    label = "Add or edit a technique"
    examples = (
        "own-technique Make Tea from Right Effort push 2 opens own quality: There is always time for tea",
        "own-technique Grudge from Envy each -2 per own closed quality trial",
    )
    sources: Annotated[
        tuple[str, ...],
        Keyword(word="from", help="The qualities that grant it", shown="QUALITY", choices=fields.qualities),
    ]
    push: Annotated[int, Keyword(help="How far it moves the number", shown="N")] = 0
    per: Annotated[str, _which("The qualities that it counts", COUNTED)] = ""
    each: Annotated[int, Keyword(help="How far for each that it counts", shown="N")] = 0
    closes: Annotated[str, _which("It closes one of these", PICKED)] = ""
    opens: Annotated[str, _which("It opens one of these", PICKED)] = ""
    order: Annotated[int, Keyword(help="Places that its user moves up", shown="N")] = 0
    kills: Annotated[bool, Flag(help="At -15 its user may kill an opponent")] = False
    line: Annotated[str, Keyword(help="What an NPC is seen to do, after its name", shown="WORDS")] = ""
    replacing: Annotated[str, _replacing("technique")] = ""
    trial: Trial = False
    text: About = ""

    def entry(self, pack: Pack, name: str, old: Technique | None) -> Technique:
        if max(abs(self.push), abs(self.each), self.order) > MOST_POINTS:
            raise Refused(f"A technique's numbers go up to {MOST_POINTS:,}, and the track ends at 15. Use less.")
        if self.order < 0:
            raise Refused("A technique can only move its user up the order. Give 0 places or more.")
        if self.per and not self.each:
            raise Refused("Say how far it pushes for each quality that it counts.")
        return Technique(
            name,
            _qualities(pack, self.sources, old.sources if old else ()),
            self.push,
            self.each if self.per else 0,
            _found(self.per, COUNTED),
            _found(self.closes, PICKED),
            _found(self.opens, PICKED),
            self.order,
            self.kills,
            _prose(self.text),
            _prose(self.line),
            bool((was := old or shipped_pack().techniques.get(name)) and was.ours),
        )


def _found(typed: str, among: dict[str, Which]) -> Which | None:
    """Find the words as a pack has them, in the singular or the plural."""
    singular = typed.lower().replace("qualities", "quality").removesuffix("s")
    return among[find(singular, among, "set of qualities")] if typed else None


class OwnBackground(Writing, frozen=True, kw_only=True, tag="own-background"):
    """Add a background to this table's pack, or replace one. Characters keep what theirs gave them."""

    what = "background"
    label = "Add or edit a background"
    examples = ("own-background Goatherd attachment Sloth attainment Compassion gear A bell: You know every path",)
    attachment: Annotated[str, Keyword(help="What it gives the Awake", shown="NAME", choices=_of_kind("attachment"))]
    attainment: Annotated[str, Keyword(help="What it gives the Ignorant", shown="NAME", choices=_of_kind("attainment"))]
    gear: Annotated[str, Keyword(help="A piece of gear", shown="WORDS")] = ""
    replacing: Annotated[str, _replacing("background")] = ""
    text: About = ""

    def entry(self, pack: Pack, name: str, old: Background | None) -> Background:
        if not (self.attachment and self.attainment):
            raise Refused("Choose what it gives the Awake, and what it gives the Ignorant.")
        attainment = find(self.attainment, pack.of_kind("attainment"), "attainment")
        attachment = find(self.attachment, pack.of_kind("attachment"), "attachment")
        return Background(name, attainment, attachment, _prose(self.gear), _prose(self.text))


class OwnOpponent(Writing, frozen=True, kw_only=True, tag="own-opponent"):
    """Add a ready opponent to this table's pack, or replace one. Players learn of it when you summon it."""

    what = "opponent"
    label = "Add or edit an opponent"
    secret = True
    examples = ("own-opponent Landslide object holding Hatred, Sloth, Greed party: Half the hill is on the move",)
    nature: Annotated[Nature, Flag(help="The Awake raise, the Ignorant lower, and an object resists")]
    qualities: Annotated[
        tuple[str, ...], Keyword(word="holding", help="Its qualities", shown="QUALITY", choices=fields.qualities)
    ]
    party: Annotated[bool, Flag(help="It is meant for a party of three")] = False
    strength: Annotated[Strength, Keyword(help="How well it plays itself")] = "adept"
    replacing: Annotated[str, _replacing("opponent")] = ""
    trial: Trial = False
    text: About = ""

    def entry(self, pack: Pack, name: str, old: Opponent | None) -> Opponent:
        held = _qualities(pack, self.qualities, old.qualities if old else ())
        return Opponent(name, self.nature, held, _prose(self.text), self.party, old.rung if old else 0, self.strength)


WRITERS: dict[What, type[Writing]] = {
    each.what: each for each in (OwnQuality, OwnTechnique, OwnBackground, OwnOpponent)
}


def _removable(state: State, ctx: Context, so_far: Offer = Offer("", "")) -> list[str]:  # noqa: B008
    wanted = [each for each in SECTIONS if so_far.values.get("what") in (each, "", None)]
    return [name for each in wanted for name in entries_of(state.pack, each)]


class OwnRemove(Command[State], frozen=True, kw_only=True, tag="own-remove"):
    """Take a quality, technique, background or opponent out of this table's pack.

    With a quality go the techniques that nothing else grants. One that is on a sheet stays until it is taken off.
    """

    role = "gm"
    label = "Remove from the pack"
    examples = ("own-remove technique Empty Boat",)
    what: Annotated[What, Subject(help="What it is")]
    name: Annotated[str, Subject(help="Its name", choices=_removable, narrowed=_removable, secret=True)]

    def _entry(self, pack: Pack) -> Entry:
        entries: dict[str, Entry] = entries_of(pack, self.what)
        return entries[find(self.name, entries, self.what)]

    def decide(self, state: State, ctx: Context) -> Decision:
        old = self._entry(state.pack)
        made = change(state, ctx, self.what, old, None)
        yield from made.events
        yield Message(_audience(self.what), joined(f"The GM removes the {self.what} {old.name}.", made.besides))

    def preview(self, state: State, ctx: Context) -> str:
        if not self.name:
            return ""
        old = self._entry(state.pack)
        return joined(f"{old.name} will leave this table's pack.", change(state, ctx, self.what, old, None).besides)
