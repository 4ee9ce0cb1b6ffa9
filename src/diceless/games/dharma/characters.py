"""Making characters and NPCs, and their growth (rules 1 to 5, and 23)."""

from collections.abc import Generator, Iterable
from typing import Annotated, Any, Literal

from msgspec.structs import replace

from diceless.games.dharma import fields, lookup, news, play
from diceless.games.dharma.events import DayReached, SheetWritten
from diceless.games.dharma.pack import OTHER_KIND, OWN_KIND, Kind, Nature, Opponent, Pack, Strength
from diceless.games.dharma.state import BARDO, Sheet, State
from diceless.kit.commands import As, Command, Flag, For, Keyword, Subject, Text, own_characters
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, Event, Tell
from diceless.kit.names import counted, find, fold, listed
from diceless.kit.people import Character

Hidden = Annotated[bool, Flag(help="Nobody learns of it until it enters play", secret=True)]
_DAYS = {"days": 1, "weeks": 7, "months": 30}


def summary(pack: Pack, sheet: Sheet) -> str:
    """Give a sheet in a sentence or two."""
    held = (
        f"{kind.title()}s: {listed(names)}."
        for kind in OWN_KIND.values()
        if (names := pack.of_kind(kind, sheet.qualities))
    )
    return " ".join([*held, *([f"Gear: {sheet.gear.rstrip('.')}."] if sheet.gear else [])])


def nature_of(sheet: Sheet) -> str:
    return "an object" if sheet.nature == "object" else sheet.nature.title()


def enter(
    state: State, at: Context, name: str, sheet: Sheet, seat: int | None, hidden: bool = False
) -> Generator[Event[Any] | Tell, None, Character]:
    character = yield from at.enrol(name, seat, hidden)
    yield SheetWritten(character.id, sheet)
    facts = [nature_of(sheet), sheet.background, "" if seat is None else f"played by {at.seats[seat].name}"]
    facts += [f"once {sheet.past_lives[-1]}"] if sheet.past_lives else []
    facts += [f"plays itself at {sheet.strength} strength"] if sheet.strength else []
    arrives = "waits out of the players' sight" if hidden else "enters the story"
    introduction = f"{character.name} {arrives} ({', '.join(filter(None, facts))})."
    yield Tell(character.known_to, " ".join(filter(None, (introduction, sheet.text, summary(state.pack, sheet)))))
    return character


def opponent_sheet(opponent: Opponent, strength: Strength | None) -> Sheet:
    return Sheet(opponent.nature, opponent.qualities, text=opponent.text, strength=strength)


def free_name(at: Context, name: str) -> str:
    """Give the name, or "Name 2" and so on if it is taken. Hidden NPCs do not count: the number would betray one."""
    taken = {fold(each.name) for each in at.known() if not each.hidden}
    spares = (f"{name[:75]} {n}" for n in range(2, len(taken) + 3))
    return next(each for each in (name, *spares) if fold(each) not in taken)


class NewLife(Command[State], frozen=True, kw_only=True):
    name: Annotated[str, Subject(help="The character's name")]
    nature: Annotated[
        Literal["awake", "ignorant"], Flag(help="The Awake mostly raise the number; the Ignorant lower it")
    ]
    background: Annotated[
        str, Keyword(help="It gives gear, and one quality of the other kind", shown="NAME", choices=fields.backgrounds)
    ]
    qualities: Annotated[
        tuple[str, ...],
        Text(
            help="Awake: three attainments and an attachment. Ignorant: the reverse. Leave out the background's",
            shown="quality",
            choices=fields.qualities,
            long=False,
        ),
    ]

    def sheet(self, pack: Pack, bonus: Kind | None = None) -> Sheet:
        background = pack.backgrounds[find(self.background, pack.backgrounds, "background")]
        held = pack.starting_qualities(self.nature, background.name, lookup.qualities(pack, self.qualities), bonus)
        monk = pack.monks.get(self.name)
        text = monk.text if monk and monk.background == background.name else ""
        return Sheet(self.nature, held, background.name, background.gear, text)


class Create(NewLife, frozen=True, kw_only=True, tag="create"):
    """Make your character: a nature, a background and four qualities.

    “qualities”, “backgrounds” and “techniques” list what there is to choose from.
    """

    examples = ("create Asha awake background Merchant: Right Speech, Right Mindfulness, Right View, Hatred",)
    player: For = ""

    def decide(self, state: State, at: Context) -> Decision:
        yield from enter(state, at, self.name, self.sheet(state.pack), at.seat_for(self.player).id)

    def preview(self, state: State, at: Context) -> str:
        sheet = self.sheet(state.pack)
        techniques = dict.fromkeys(each.name for quality in sheet.qualities for each in state.pack.granted[quality])
        return f"{summary(state.pack, sheet)} Techniques: {listed(techniques) or 'none'}."


def between_lives(state: State, characters: Iterable[Character]) -> list[Character]:
    sheets = state.sheets
    return [
        each for each in characters if each.seat is not None and not (sheets[each.id].alive or sheets[each.id].reborn)
    ]


def days_to_rebirth(state: State, character: Character) -> int:
    return max(0, (state.sheets[character.id].died or 0) + BARDO - state.day)


class Reincarnate(NewLife, frozen=True, kw_only=True, tag="reincarnate"):
    """Play your dead character's next life, 49 story days after the death.

    List one quality more than for “create”: an attainment if the last life was Awake, an attachment if it was Ignorant.
    """

    examples = (
        "reincarnate Tara awake background Merchant: Right Speech, Right View, Right Effort, Right Action, Scorn",
    )
    was: Annotated[str, Keyword(help="The last life, if several have died", shown="NAME", choices=own_characters)] = ""

    def decide(self, state: State, at: Context) -> Decision:
        own = [at.actor(self.was)] if self.was else [each for each in at.known() if at.controls(each)]
        dead = between_lives(state, own)
        if not dead:
            raise Refused("Only a player's character who has died, and has not yet been reborn, can be. Try “create”.")
        if len(dead) > 1:
            raise Refused(f"Say whose next life it is: add {listed((f'“was {each.name}”' for each in dead), 'or')}.")
        (last,) = dead
        if days := days_to_rebirth(state, last):
            raise Refused(f"{last.name} can be reborn in {counted(days, 'story day')}. The GM passes time with “time”.")
        old = state.sheets[last.id]
        sheet = replace(self.sheet(state.pack, OWN_KIND.get(old.nature)), past_lives=(*old.past_lives, last.name))
        yield SheetWritten(last.id, replace(old, reborn=True))
        yield from enter(state, at, self.name, sheet, last.seat)


class Time(Command[State], frozen=True, kw_only=True, tag="time"):
    """Let story time pass. The dead can be reborn after 49 days."""

    role = "gm"
    examples = ("time 49 days", "time 2 weeks")
    amount: Annotated[int, Subject(help="How many", shown="N")]
    unit: Annotated[Literal["days", "weeks", "months"], Subject(help="A month is 30 days")] = "days"

    def decide(self, state: State, at: Context) -> Decision:
        if self.amount < 1:
            raise Refused("Story time only moves forward. Give a number from 1, or take time back with “undo”.")
        days = self.amount * _DAYS[self.unit]
        yield DayReached(state.day + days)
        yield Tell(
            EVERYONE, f"{counted(days, 'day passes', 'days pass')}. It is day {state.day + days + 1} of the story."
        )
        for each in between_lives(state, at.known()):
            if 0 < days_to_rebirth(state, each) <= days:
                yield Tell(
                    EVERYONE, f"{each.name} has been dead for {BARDO} days, and can be reborn with “reincarnate”."
                )


class Npc(Command[State], frozen=True, kw_only=True, tag="npc"):
    """Make an NPC, an object or an abstract problem, with any qualities."""

    role = "gm"
    examples = ("npc River Demon ignorant: Hatred, Scorn, Intoxication", "npc Locked Gate object hidden: Greed")
    name: Annotated[str, Subject(help="Its name")]
    nature: Annotated[Nature, Flag(help="The Awake raise, the Ignorant lower, and an object resists")]
    qualities: Annotated[
        tuple[str, ...], Text(help="Any qualities", shown="quality", choices=fields.qualities, long=False)
    ]
    hidden: Hidden = False

    def decide(self, state: State, at: Context) -> Decision:
        sheet = Sheet(self.nature, lookup.qualities(state.pack, self.qualities))
        yield from enter(state, at, self.name, sheet, None, self.hidden)


class Summon(Command[State], frozen=True, kw_only=True, tag="summon"):
    """Bring in a ready opponent from the pack. “opponents” lists them."""

    role = "gm"
    examples = ("summon Mara", "summon Mara named The Stranger hidden auto")
    opponent: Annotated[str, Subject(help="A ready opponent", choices=fields.opponents)]
    named: Annotated[str, Keyword(help="Another name for it", shown="NAME")] = ""
    auto: Annotated[bool, Flag(help="It plays itself")] = False
    hidden: Hidden = False

    def decide(self, state: State, at: Context) -> Decision:
        opponent = state.pack.opponents[find(self.opponent, state.pack.opponents, "ready opponent")]
        name = self.named or free_name(at, opponent.name)
        sheet = opponent_sheet(opponent, opponent.strength if self.auto else None)
        yield from enter(state, at, name, sheet, None, self.hidden)


def _gainable(state: State, at: Context) -> list[str]:
    own = (state.sheets[each.id] for each in at.known() if at.controls(each))
    return list(dict.fromkeys(name for sheet in own for name in play.gainable(state.pack, sheet)))


class Gain(Command[State], frozen=True, kw_only=True, tag="gain"):
    """Pick the quality that drift has earned."""

    examples = ("gain Scorn",)
    quality: Annotated[str, Subject(help="The new quality", choices=_gainable)]
    actor: As = ""

    def decide(self, state: State, at: Context) -> Decision:
        who = at.actor(self.actor, (each.id for each in at.known() if state.sheets[each.id].earned))
        pack, sheet = state.pack, state.sheets[lookup.living(state, who).id]
        if not sheet.earned:
            why = f"drift is {sheet.drift} of 3" if sheet.nature in OTHER_KIND else "an object does not drift"
            raise Refused(f"{who.name} has not earned a quality: {why}. The GM can add one with “set”.")
        quality = pack.qualities[lookup.named(self.quality, play.gainable(pack, sheet), pack.qualities, "quality")]
        if quality.name in sheet.qualities:
            raise Refused(f"{who.name} already holds {quality.name}. Choose another {sheet.earned[0]}.")
        if quality.kind not in sheet.earned:
            raise Refused(
                f"{quality.name} is an {quality.kind}, and {who.name} earned an {sheet.earned[0]}. Choose one."
            )
        earned = list(sheet.earned)
        earned.remove(quality.kind)
        grown = replace(sheet, qualities=(*sheet.qualities, quality.name), earned=tuple(earned), gained=quality.name)
        yield SheetWritten(who.id, grown)
        granted = listed(each.name for each in pack.granted[quality.name]) or "no technique"
        told = f"{news.acting(at, who.id)} gains {quality.name}, which grants {granted} from their next challenge on."
        yield Tell(who.known_to, f"{told} {news.imbalance(pack, who.name, grown)}".strip())


class Claim(Command[State], frozen=True, kw_only=True, tag="claim"):
    """Ask the GM for qualities that your character earned at another table."""

    examples = ("claim Scorn, Right View",)
    qualities: Annotated[tuple[str, ...], Subject(help="The qualities", shown="QUALITY", choices=fields.qualities)]
    actor: As = ""

    def decide(self, state: State, at: Context) -> Decision:
        who, held = at.actor(self.actor), lookup.qualities(state.pack, self.qualities)
        grant = f"The GM can allow that with “set {who.name} add {', '.join(held)}”."
        yield Tell(who.known_to, f"{who.name} earned {listed(held)} at another table. {grant}")
