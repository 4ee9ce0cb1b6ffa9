"""Posts: the story, table talk, whispers and notes."""

from collections import Counter
from typing import Annotated

from diceless.kit.commands import As, Flag, Keyword, Subject, Text
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.events import OPEN_TABLE, Audience, Message
from diceless.kit.people import RevealedByPost
from diceless.kit.text.names import called, find_whole, fold, listed
from diceless.table.commands.people import bring, passer_by
from diceless.table.commands.scenes import private_scenes
from diceless.table.deciding import TableCommand
from diceless.table.setup_events import answered
from diceless.table.table import Table

Quote = Annotated[int | None, Keyword(help="The number of a public entry to quote", shown="N")]


InScene = Annotated[
    str,
    Keyword(word="in-scene", help="The private scene to post to", shown="NAME", choices=private_scenes, unasked=True),
]
InPublic = Annotated[bool, Flag(help="Post to the whole table", unasked=True)]
Voicing = Annotated[str, Keyword(help="A passer-by who speaks", shown="NAME", gm_only=True)]


def scene_of_post(ctx: Context, named: str, public: bool) -> int:
    """Give the scene that a post is for: the one that it names, or else the seat's own."""
    if named and public:
        raise Refused("A post goes to one place.", typed="Give either “in-scene NAME” or “in-public”, not both.")
    if not named:
        return OPEN_TABLE if public else ctx.me.scene
    running = ctx.running_scenes()
    ended = (scene.name for scene in ctx.scenes.values() if scene.ended and ctx.sees(scene.id))
    if (alike := called(named, [*running, *ended])) and alike[0] not in running:
        raise Refused(f"The private scene {named} has ended, so nothing was posted.")
    return running[find_whole(named, running, "private scene")].id


def _anyone(_: Table, ctx: Context) -> list[str]:
    bearers = Counter(name for name, _ in {(fold(name), seat.id) for name, seat in ctx.addresses()})
    seats = ["@" * (bearers[fold(seat.name)] > 1) + seat.name for seat in ctx.present() if seat.id != ctx.me.id]
    played = (each.name for each in ctx.known() if ctx.owner(each.id).id != ctx.me.id)
    return seats + [name for name in played if bearers[fold(name)] == 1 and not name.startswith("@")]


class Say(TableCommand, frozen=True, kw_only=True, tag="say"):
    """Post to the story, in character. The GM narrates, speaks as an NPC, or voices a passer-by."""

    label = "Post to the story"
    narrated = True
    brings_in = ("actor",)
    examples = (
        "say: I knock twice, and wait.",
        "say as Ferryman: Two coins.",
        "say voicing A guard: Move along.",
        "say quote 12: You promised.",
        "say in-scene The Cellar: I light a match.",
    )
    actor: As = ""
    voicing: Voicing = ""
    quote: Quote = None
    scene: InScene = ""
    in_public: InPublic = False
    text: Annotated[str, Text(help="What happens, or what is said", pictures=True)]

    def decide(self, state: Table, ctx: Context) -> Decision:
        scene, speaker = scene_of_post(ctx, self.scene, self.in_public), "GM" if ctx.is_gm else ctx.me.name
        if self.voicing and self.actor:
            raise Refused("Choose one speaker: a character, or a passer-by.")
        if self.voicing:
            speaker = passer_by(ctx, self.voicing)
        elif self.actor or (not ctx.is_gm and any(map(ctx.controls, ctx.known()))):
            character = ctx.actor(self.actor)
            if character.hidden and scene not in character.scenes:
                yield RevealedByPost(character.id, scene)
            yield from bring(ctx, character, scene)
            speaker = ctx.acting(character.id)
            yield from answered(state.setup, ctx.owner(character.id).id, scene)  # The GM may answer for its player.
        yield Message(Audience(scene=scene), self.text, "story", speaker, self.quote)


class Ooc(TableCommand, frozen=True, kw_only=True, tag="ooc"):
    """Talk at the table, out of character."""

    label = "Talk out of character"
    role = "anyone"
    examples = ("ooc: Back in five minutes.",)
    quote: Quote = None
    scene: InScene = ""
    in_public: InPublic = False
    text: Annotated[str, Text(help="What you say", pictures=True)]

    def decide(self, state: Table, ctx: Context) -> Decision:
        scene = scene_of_post(ctx, self.scene, self.in_public)
        yield Message(Audience(scene=scene), self.text, "talk", f"{ctx.me.name} (ooc)", self.quote)


class Whisper(TableCommand, frozen=True, kw_only=True, tag="whisper"):
    """Write to some seats, or to characters' players. Nobody else sees it, not even the GM."""

    role = "anyone"
    secret = True
    examples = ("whisper Old Tenzin: I have the key.", "whisper ann, bo: Meet me at dawn.")
    to: Annotated[tuple[str, ...], Subject(help="Seats or characters", shown="NAME", choices=_anyone)]
    actor: As = ""
    text: Annotated[str, Text(help="What you whisper", pictures=True)]

    def decide(self, state: Table, ctx: Context) -> Decision:
        npcs = {each.name for each in ctx.known() if each.seat is None}
        whom = {}
        for name, seat in (ctx.recipient(each, seats_first=False) for each in self._names(ctx)):
            if seat.id == ctx.me.id and not ctx.is_gm:
                raise Refused(
                    "That is you.",
                    clicked="To write something for yourself, keep a note.",
                    typed="To write something for yourself, use “note: …”.",
                )
            whom[f"{name} ({seat.name})" if name in npcs else seat.name] = seat.id
        by = f"{self._speaker(ctx)} whispers to {listed(whom)}"
        yield Message(Audience((ctx.me.id, *whom.values())), self.text, "whisper", by)

    def _names(self, ctx: Context) -> tuple[str, ...]:
        """Give the recipients' names. If the whole list spells one name with commas in it, that name is meant."""
        own = "@" * self.to[0].startswith("@")
        for name, _ in ctx.addresses():
            if len(self.to) > 1 and [part.strip() for part in fold(own + name).split(",")] == list(map(fold, self.to)):
                return (own + name,)
        return self.to

    def _speaker(self, ctx: Context) -> str:
        if not self.actor:
            return ctx.me.name
        character = ctx.actor(self.actor)
        if character.hidden:
            raise Refused(
                f"That would give away {character.name}, who is hidden.",
                clicked="Speak as someone else, or reveal them first.",
                typed="Leave out “as”, or “reveal” first.",
            )
        return f"{character.name} ({ctx.me.name})"


class Note(TableCommand, frozen=True, kw_only=True, tag="note"):
    """Write a note that only you can read."""

    label = "Keep a note"
    role = "anyone"
    secret = True
    examples = ("note: The abbot is lying.",)
    text: Annotated[str, Text(help="Your note", pictures=True)]

    def decide(self, state: Table, ctx: Context) -> Decision:
        yield Message(Audience((ctx.me.id,)), self.text, "whisper", "Note")
