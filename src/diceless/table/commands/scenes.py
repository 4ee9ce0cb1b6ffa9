"""Named scenes for the whole table, and private scenes for some of it."""

from functools import reduce
from typing import Annotated

from msgspec.structs import replace

from diceless.kit import limits
from diceless.kit.commands import Flag, Keyword, Subject, Text, players
from diceless.kit.conflicts import first_number
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.display import Panel, Row
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, GM, OPEN_TABLE, Audience, Event, Message
from diceless.kit.people import Scene
from diceless.kit.text.names import called, find_whole, fold, is_quoted, joined, listed, match, new_name
from diceless.kit.words import Words
from diceless.table.commands.counters import disclose_counters
from diceless.table.commands.people import end_of_scene
from diceless.table.deciding import TableCommand
from diceless.table.privacy import changed_for_all
from diceless.table.prompts import awaited, prompts_for
from diceless.table.setup_events import Moved, SceneDescribed, SceneNamed, SceneSet
from diceless.table.table import Table
from diceless.table.undoable import SceneDisclosed


def private_scenes(_: Table, ctx: Context) -> list[str]:
    return list(ctx.running_scenes())


def _setting(to: Audience, text: Words) -> Message:
    """Give the post of a scene's text. It cites the words, so editing or erasing it changes the scene."""
    return Message(to, f"{text}", "story", "GM")


def _describe(ctx: Context, scene: int, text: str) -> Decision:
    yield SceneDescribed(scene, words := ctx.keep(text))
    yield _setting(Audience(scene=scene), words)


def _going_on(table: Table, scene: int) -> str:
    """Say that a scene's end does not end its conflicts, if it has any."""
    if not (count := len({each.conflict for each in awaited(table) if each.conflict and each.scene == scene})):
        return ""
    keep = "The open conflict keeps" if count == 1 else f"The {count} open conflicts keep"
    return f"{keep} running{', in private,' * (scene != OPEN_TABLE)} until finished or called off."


class SetScene(TableCommand, frozen=True, kw_only=True, tag="scene"):
    """Start a scene, for everyone or in private.

    With “with”, only those players and the GM see its posts and conflicts. The name of a running private scene takes
    the GM back into it, and “scene” alone back to the open table.
    """

    label = "Start a scene"
    role = "gm"
    may_be_secret = True
    examples = ("scene The Ferry: Mist lies on the river.", "scene The Cellar with ann, bo", "scene The Cellar close")
    name: Annotated[
        str, Subject(help="The scene's name", choices=private_scenes, open=True, quotes=True, needed=True)
    ] = ""
    members: Annotated[
        tuple[str, ...],
        Keyword(word="with", help="Keep it private to these, or let them into it", shown="SEAT", choices=players),
    ] = ()
    close: Annotated[bool, Flag(help="End this private scene")] = False
    text: Annotated[str, Text(help="Set the scene", pictures=True)] = ""

    def preview(self, state: Table, ctx: Context) -> str:
        if not self.close:
            ends_open_table = self.name and not self.members and not called(self.name, ctx.running_scenes())
            return _going_on(state, OPEN_TABLE) if ends_open_table else ""
        after = reduce(Table.after, (each for each in self.decide(state, ctx) if isinstance(each, Event)), state)
        said = "Its players go back to the open table. What was said in it stays private"
        if names := changed_for_all(state, after):
            said += f", but everyone will see the changed sheet{'s' * (len(names) > 1)} of {listed(names)}"
        kept = {each.key for each in prompts_for(after, after.context(ctx.me))}
        dropped = (each for each in prompts_for(state, ctx) if each.suggested and each.scene and each.key not in kept)
        going_on = _going_on(state, self._closing(ctx).id)
        return joined(f"{said}.", going_on, *(f"This card is dropped: {each.text}" for each in dropped))

    def decide(self, state: Table, ctx: Context) -> Decision:
        running = ctx.running_scenes()
        scene_id, begins = OPEN_TABLE, False
        if self.close:
            yield from self._close(state, ctx)
            return
        if (name := self._running(ctx, running)) or self.members:
            scene = running[name] if name else self._new(ctx)
            scene_id, begins = scene.id, not name
            yield from self._enter(state, ctx, scene)
        elif self.name:
            begins = True
            yield Moved((ctx.me.id,), OPEN_TABLE)
            yield from end_of_scene(state, OPEN_TABLE)
            yield SceneNamed(title := ctx.keep(new_name(self.name)))
            yield Message(EVERYONE, f"{title}", "scene")
        elif ctx.me.scene == OPEN_TABLE:
            raise Refused(
                clicked="Give the scene a name.",
                typed="Name the scene, as in “scene The Ferry: Mist lies on the river.”",
            )
        else:
            yield Moved((ctx.me.id,), OPEN_TABLE)
            yield Message(GM, "You are back at the open table.")
        if self.text and begins:
            yield from _describe(ctx, scene_id, self.text)
        elif self.text:
            yield Message(Audience(scene=scene_id), self.text, "story", "GM")

    def _running(self, ctx: Context, running: dict[str, Scene]) -> str | None:
        """Give the name of the running private scene that is meant, or None for a new scene.

        A near miss is refused, since it would start a public scene with text that was meant to be private.
        """
        if self.members or is_quoted(self.name):
            return next(iter(called(self.name, running)), None)
        try:
            if any(f" {fold(self.name)} " in f" {fold(name)} " for name in running if self.name):
                return find_whole(self.name, running, "private scene")
            if like := match(self.name, running, "private scene"):
                raise Refused(f"If you mean the private scene {like}, type its name in full.")
            if self.text and any(fold(scene.name) == fold(self.name) for scene in ctx.scenes.values()):
                raise Refused("The private scene of that name has ended.")
        except Refused as unsure:
            raise Refused(
                unsure.for_buttons,
                clicked="For a new scene that everyone sees, choose a name that is less like it.",
                typed="For a new scene that everyone sees, put its name in double quotes.",
            ) from None
        return None

    def _new(self, ctx: Context) -> Scene:
        if len(ctx.scenes) >= limits.SCENES:
            raise Refused(f"A table holds at most {limits.SCENES:,} private scenes. Use whispers, or a new table.")
        title = new_name(self.name, "scene's name")
        first = first_number(title, {scene.first_conflict for scene in ctx.scenes.values()})
        return Scene(len(ctx.scenes) + 1, ctx.keep(title), (), first)

    def _enter(self, state: Table, ctx: Context, scene: Scene) -> Decision:
        coming = tuple(dict.fromkeys(seat.id for _, seat in map(ctx.recipient, self.members) if seat.id != ctx.me.id))
        members = tuple(dict.fromkeys(scene.members + coming))
        if not members:
            raise Refused("A private scene needs a player.", clicked="Choose one.", typed="Name one after “with”.")
        yield SceneSet(replace(scene, members=members))
        yield Moved((ctx.me.id, *coming), scene.id)
        if not scene.members:
            yield Message(Audience(scene=scene.id), f"{scene.title}", "scene")
        readers = listed([*(ctx.seats[seat].name for seat in members), "the GM"])
        only = f"Only {readers} see what you post here. Everyone sees changes to sheets once the scene ends."
        yield Message(Audience(scene=scene.id) if coming else GM, only)
        if (text := state.setup.scene_texts.get(scene.id)) and (newcomers := members[len(scene.members) :]):
            yield _setting(Audience(newcomers), text)

    def _closing(self, ctx: Context) -> Scene:
        running = ctx.running_scenes()
        if not self.name and ctx.me.scene == OPEN_TABLE and len(running) != 1:
            raise Refused("Name the private scene to close.", typed="“scenes” lists them.")
        if self.name or ctx.me.scene == OPEN_TABLE:
            return running[find_whole(self.name or next(iter(running)), running, "private scene")]
        return ctx.scenes[ctx.me.scene]

    def _close(self, state: Table, ctx: Context) -> Decision:
        scene = self._closing(ctx)
        if self.text:
            yield Message(Audience(scene=scene.id), self.text, "story", "GM")
        yield SceneSet(replace(scene, ended=True))
        yield SceneDisclosed(scene.id)
        yield from end_of_scene(state, scene.id)
        yield Moved(tuple(seat.id for seat in ctx.present() if seat.scene == scene.id), OPEN_TABLE)
        ends = f"{scene.title} ends. Everyone sees what you post again"
        if _going_on(state, scene.id):
            ends += ". Its open conflicts keep running, and stay private, with the words of their moves"
        yield Message(Audience(scene=scene.id), f"{ends}.")
        yield from disclose_counters(state, scene.id)


class Setting(TableCommand, frozen=True, kw_only=True, tag="setting"):
    """Set the scene that you are in anew: post a text, which then stands for it, with any picture."""

    label = "Describe the scene"
    role = "gm"
    may_be_secret = True
    examples = ("setting: The mist lifts, and the far bank is empty.",)
    text: Annotated[str, Text(help="Set the scene", pictures=True)]

    def decide(self, state: Table, ctx: Context) -> Decision:
        yield from _describe(ctx, ctx.me.scene, self.text)


class Enter(TableCommand, frozen=True, kw_only=True, tag="enter"):
    """Go to a running private scene, or without a name to the open table. It adds nothing to the story."""

    label = "Go to a scene"
    role = "gm"
    may_be_secret = True
    examples = ("enter The Cellar", "enter")
    name: Annotated[str, Subject(help="The private scene", choices=private_scenes)] = ""

    def decide(self, state: Table, ctx: Context) -> Decision:
        running = ctx.running_scenes()
        name = self.name and find_whole(self.name, running, "private scene")
        if (scene := running[name].id if name else OPEN_TABLE) != ctx.me.scene:
            yield Moved((ctx.me.id,), scene)
        yield Reply(f"You are in the private scene {name}." if name else "You are at the open table.")


class Scenes(TableCommand, frozen=True, kw_only=True, tag="scenes"):
    """Show which scenes are running, and which one you are in."""

    label = "Running scenes"
    role = "anyone"
    reads = True
    examples = ("scenes",)

    def decide(self, state: Table, ctx: Context) -> Decision:
        here = {ctx.me.scene: "you are here"}
        rows = [Row(state.setup.scene_title.text or "The open table", "everyone", here.get(OPEN_TABLE, ""))]
        for scene in ctx.running_scenes().values():
            rows.append(Row(scene.name, listed(ctx.seats[seat].name for seat in scene.members), here.get(scene.id, "")))
        yield Reply(data={"scenes": [row.label for row in rows]}, panels=(Panel("Scenes", tuple(rows)),))
