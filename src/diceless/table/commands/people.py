"""How characters show: their portraits, who is in the scene, and passers-by, who have only a name."""

from collections.abc import Iterable
from typing import Annotated

from diceless.kit import images
from diceless.kit.commands import Flag, Subject, Text, npc_names, own_characters
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, PostedLater, Reply, Rewording
from diceless.kit.errors import Refused
from diceless.kit.events import OPEN_TABLE, Audience
from diceless.kit.hidden_npcs import ONCE_IT_APPEARS
from diceless.kit.people import Brought, Character, LeftScene, Portrait, PortraitsSet
from diceless.kit.text.names import fold, listed, new_name
from diceless.kit.words import Words
from diceless.table.deciding import TableCommand
from diceless.table.table import Table


def _retired(ctx: Context) -> dict[str, Character]:
    """Give the seat's retired characters that have a portrait, which still stands beside their posts."""
    pictured, in_play = (ctx.cast.characters[id] for id in ctx.cast.portraits), {fold(c.name) for c in ctx.known()}
    own = (each for each in pictured if ctx.controls(each) and ctx.portrait(each))
    return {fold(each.name): each for each in own if fold(each.name) not in in_play}


def _portrayable(table: Table, ctx: Context) -> list[str]:
    return own_characters(table, ctx) + [each.name for each in _retired(ctx).values()]


class SetPortrait(TableCommand, frozen=True, kw_only=True, tag="portrait"):
    """Give a character of yours a portrait; the GM, any. The one before is erased.

    One that is set in a private scene shows there alone, until the scene ends.
    """

    label = "Set a portrait"
    may_be_secret = True
    examples = ("portrait Sam: ![A tired man](/images/0123456789abcdef0123-600x600.jpg)", "portrait Sam clear")
    name: Annotated[str, Subject(help="The character", choices=_portrayable)] = ""
    clear: Annotated[bool, Flag(help="Remove the portrait")] = False
    text: Annotated[str, Text(help="The picture", pictures="one")] = ""

    def decide(self, state: Table, ctx: Context) -> Decision:
        character, picture = _retired(ctx).get(fold(self.name)) or ctx.actor(self.name), self.text.strip()
        if self.clear == bool(picture) or (picture and not images.MARKDOWN.fullmatch(picture)):
            raise Refused(
                "Give one picture that was uploaded to this table, and no other text.",
                typed="“clear” removes the portrait.",
            )
        if self.clear and not ctx.portrait(character):
            raise Refused(f"{character.name} has no portrait.")
        scene, had = _scene_of(character, ctx), ctx.cast.portraits.get(character.id, ())
        kept = [each for each in had if scene not in (OPEN_TABLE, each.scene)]
        yield from _set_portraits(character.id, had, [*kept, Portrait(scene, ctx.keep(picture))])
        if scene:
            yield PostedLater(Audience(scene=scene), "and by everyone once the scene ends")
        else:
            yield PostedLater(character.known_to, ONCE_IT_APPEARS * character.hidden)
        yield Reply(f"{character.name} has {'a new' if picture else 'no'} portrait now.")


def _scene_of(character: Character, ctx: Context) -> int:
    """Give the scene that alone would see a change to a character now, or the open table."""
    if character.hidden and set(character.scenes) <= {ctx.me.scene}:
        return OPEN_TABLE  # Whoever knows of the character is here, and whoever learns of it should see it.
    return ctx.told_of(character).scene or (ctx.me.scene if character.seat is None else OPEN_TABLE)


def _set_portraits(character: int, had: Iterable[Portrait], portraits: list[Portrait]) -> Decision:
    yield PortraitsSet(character, tuple(portraits))
    staying = {each.picture.id for each in portraits}
    yield from (
        Rewording(Words(each.picture.id, "")) for each in had if each.picture and each.picture.id not in staying
    )


def erase_lost_portraits(before: Table, after: Table) -> Decision:
    """Erase the portraits of characters whose making has been undone, since nothing could reach them again."""
    for character, had in before.undoable.cast.portraits.items():
        if character not in after.undoable.cast.characters:
            yield from (Rewording(Words(each.picture.id, "")) for each in had if each.picture)


def end_of_scene(table: Table, scene: int) -> Decision:
    """Empty a scene of its NPCs. If it was private, everyone now sees the portraits that were set in it."""
    cast = table.undoable.cast
    if there := cast.in_scene.get(scene):
        yield LeftScene(scene, there)
    for character, had in cast.portraits.items() if scene != OPEN_TABLE else ():
        if own := [each.picture for each in had if each.scene == scene]:
            others = [each for each in had if each.scene not in (OPEN_TABLE, scene)]
            yield from _set_portraits(character, had, [Portrait(OPEN_TABLE, own[0]), *others])


def bring(ctx: Context, character: Character, scene: int) -> Decision:
    if character.seat is None and character.id not in ctx.cast.in_scene.get(scene, ()):
        yield Brought(character.id, scene)


class Bring(TableCommand, frozen=True, kw_only=True, tag="bring"):
    """Put NPCs among those who are in your scene, or take them out. A hidden one stays hidden.

    An NPC also comes in by speaking, by entering a conflict, or by being revealed. A new scene starts with none.
    """

    label = "Bring NPCs in"
    role = "gm"
    may_be_secret = True
    examples = ("bring Ferryman, Clerk", "bring Clerk offstage")
    names: Annotated[tuple[str, ...], Subject(help="The NPCs", shown="NAME", choices=npc_names)]
    offstage: Annotated[bool, Flag(help="Take them out of the scene")] = False

    def decide(self, state: Table, ctx: Context) -> Decision:
        npcs = list(dict.fromkeys(map(ctx.character, self.names)))
        for each in npcs:
            if each.seat is not None:
                raise Refused(f"{each.name} is no NPC, and so is wherever their player is.")
            if not self.offstage:
                yield from bring(ctx, each, ctx.me.scene)
        if self.offstage:
            yield LeftScene(ctx.me.scene, tuple(each.id for each in npcs))
        yield Reply(f"{'Out of' if self.offstage else 'In'} the scene: {listed(each.name for each in npcs)}.")


def passer_by(ctx: Context, typed: str) -> str:
    """Give the tidied name of someone whom the GM voices without making an NPC. It must be nobody else's."""
    if not ctx.is_gm:
        raise Refused("Only the GM can speak as a passer-by.")
    name = new_name(typed)
    ctx.check_not_posing(name)
    # "Ann (ooc)" and "Ann whispers to Bo" would read as Ann's own posts.
    bare = fold(name).split("(")[0].split(" whispers to ")[0].strip(" @.,:;!?*_")
    for each in ctx.known():
        if each.seat is None and fold(each.name) == fold(name):
            raise Refused(f"{each.name} is {'a hidden' if each.hidden else 'an'} NPC. Speak as that NPC instead.")
    played = [each.name for each in ctx.known() if each.seat is not None]
    for taken in ("GM", ctx.gm_title, *(seat.name for seat in ctx.present()), *played):
        if bare in (fold(taken), *fold(taken).split()) or fold(name) == fold(taken):
            raise Refused(f"A passer-by called {name} would pass for {taken}. Choose another name.")
    return name
