"""Making characters and NPCs (rules 1 to 3, and 5)."""

from typing import Annotated, Literal

from diceless.games.dharma.commands import fields
from diceless.games.dharma.pack.model import Kind, Nature, Pack
from diceless.games.dharma.rules import lookup
from diceless.games.dharma.rules.characters import enter, free_name, opponent_sheet, summary
from diceless.games.dharma.state import Sheet, State
from diceless.kit.commands import Command, Flag, For, Hidden, Keyword, Subject, Text
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.people import Appeared
from diceless.kit.text.names import find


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

    label = "Make a character"
    makes_character = True
    examples = ("create Uppala awake background Merchant: Right View, Right Effort, Compassion, Doubt",)
    player: For = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        name, seat = ctx.newcomer(self.name, self.player)
        yield from enter(state, ctx, name, self.sheet(state.pack), seat.id)

    def preview(self, state: State, ctx: Context) -> str:
        return summary(state.pack, self.sheet(state.pack))


class Npc(Command[State], frozen=True, kw_only=True, tag="npc"):
    """Make an NPC, an object or an abstract problem, with any qualities."""

    label = "Make an NPC"
    role = "gm"
    examples = ("npc River Demon ignorant: Hatred, Scorn, Intoxication", "npc Locked Gate object hidden: Greed")
    name: Annotated[str, Subject(help="Its name")]
    nature: Annotated[Nature, Flag(help="The Awake raise, the Ignorant lower, and an object resists")]
    qualities: Annotated[
        tuple[str, ...], Text(help="Any qualities", shown="quality", choices=fields.qualities, long=False)
    ] = ()
    hidden: Hidden = False

    def decide(self, state: State, ctx: Context) -> Decision:
        sheet = Sheet(self.nature, lookup.qualities(state.pack, self.qualities))
        yield from enter(state, ctx, self.name, sheet, None, self.hidden)


class Summon(Command[State], frozen=True, kw_only=True, tag="summon"):
    """Bring in a ready opponent from the pack.

    “opponents” lists them.
    """

    label = "Summon an opponent"
    role = "gm"
    examples = ("summon Mara", "summon Mara named The Stranger hidden auto")
    opponent: Annotated[str, Subject(help="A ready opponent", choices=fields.opponents)]
    named: Annotated[str, Keyword(help="Another name for it", shown="NAME")] = ""
    auto: Annotated[bool, Flag(help="It plays itself")] = False
    hidden: Hidden = False

    def decide(self, state: State, ctx: Context) -> Decision:
        opponent = state.pack.opponents[find(self.opponent, state.pack.opponents, "ready opponent")]
        name = self.named or free_name(ctx, opponent.name)
        sheet = opponent_sheet(opponent, opponent.strength if self.auto else None)
        character = yield from enter(state, ctx, name, sheet, None, self.hidden)
        if not self.hidden:
            yield Appeared(character.id, ctx.me.scene)
