"""The commands that make, change, read and delete prepared scenes. They add nothing to anybody's story."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any

from msgspec import Struct
from msgspec.structs import replace

from diceless.kit import limits
from diceless.kit.commands import Flag, Keyword, Subject, Text, npc_names
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, PostedLater, Reply, Rewording
from diceless.kit.display import Offer, Panel, Row
from diceless.kit.errors import Refused
from diceless.kit.events import GM
from diceless.kit.images import described
from diceless.kit.text.names import find, find_whole, fold, listed, new_name
from diceless.kit.words import Words
from diceless.service.adventures.steps import check_steps, lines_of
from diceless.service.commands.base import ServiceCommand, ServiceState
from diceless.service.notebook.access import Found, Page
from diceless.table.prepared import CastMember, PreparedScene
from diceless.table.setup_events import ReadyCharactersSet, ScenePrepared, SceneUnprepared
from diceless.table.table import Table

CLEAR_FLAGS = {part: f"no_{part}" for part in ("text", "cast", "handouts", "notes", "steps")}
"""The parts of a scene, each with the flag of `edit-prepared` that empties it."""
ONCE_STARTED = "and by the players once you start the scene"
_READERS = PostedLater(GM, f"{ONCE_STARTED} (the notes by only you)")


class SceneInfo(Struct, frozen=True):
    """A prepared scene as the GM is shown it."""

    title: str
    text: str
    cast: list[str]
    handouts: list[str]
    notes: str
    steps: list[str]
    played: bool
    is_next: bool


def by_title(state: ServiceState, ctx: Context) -> dict[str, PreparedScene]:
    return {scene.title.text: scene for scene in state.table.setup.prepared.scenes} if ctx.is_gm else {}


def first_unplayed(table: Table) -> PreparedScene | None:
    """One with the title of a running private scene is passed over, since it could not start for everyone."""
    if not (scenes := table.setup.prepared.scenes):
        return None
    played = set(table.undoable.played)
    running = {fold(each.name) for each in table.setup.scenes.values() if not each.ended}
    return next((each for each in scenes if each.id not in played and fold(each.title.text) not in running), None)


def scene_named(state: ServiceState, ctx: Context, typed: str) -> PreparedScene:
    scenes = by_title(state, ctx)
    return scenes[find_whole(typed, scenes, "prepared scene")]


def _can_hand_out(page: Page) -> bool:
    return page.mine and not page.npc


def handouts_of(state: ServiceState, scenes: Iterable[PreparedScene]) -> dict[int, Found]:
    """Give these scenes' handouts, by id. A page that is no longer the GM's to share drops out."""
    ids = {page for scene in scenes for page in scene.handouts}
    return {each.stored.id: each for each in state.notebook.by_id(ids) if _can_hand_out(each.page)}


def scene_infos(state: ServiceState, ctx: Context) -> list[SceneInfo]:
    """Give the prepared scenes in their order; none, unless the seat is the GM's."""
    scenes = by_title(state, ctx).values()
    pages, coming = handouts_of(state, scenes), first_unplayed(state.table)
    return [
        SceneInfo(
            scene.title.text,
            scene.text.text,
            [npc.name for npc in scene.npcs(ctx.cast) if not npc.retired],
            [pages[id].page.name for id in scene.handouts if id in pages],
            scene.notes.text,
            lines_of(scene.steps.text),
            scene.id in state.table.undoable.played,
            scene is coming,
        )
        for scene in scenes
    ]


def cast_named(ctx: Context, typed: Iterable[str]) -> tuple[CastMember, ...]:
    npcs = {each.name: CastMember(each.first_name, each.id) for each in ctx.known() if each.seat is None}
    return tuple(dict.fromkeys(npcs[find_whole(name, npcs, "NPC")] for name in typed))


def _pages(state: ServiceState, _: Context) -> list[str]:
    return [page.name for page in state.notebook.pages() if _can_hand_out(page)]


def _handout(state: ServiceState, typed: str) -> int:
    page, stored = state.notebook.find(typed, whole=True)
    if not _can_hand_out(page):
        raise Refused(f"“{page.name}” cannot be handed out. Choose a page of your own that is not an NPC's.")
    return stored.id


def free_title(typed: str, taken: Iterable[str]) -> str:
    title = new_name(typed, "scene's title")
    if fold(title) in map(fold, taken):
        raise Refused(f"There is already a prepared scene called “{title}”. Choose another title.")
    return title


def _erase(texts: Iterable[Words]) -> Decision:
    return (Rewording(Words(each.id, "")) for each in texts if each)


Existing = Annotated[str, Subject(help="The prepared scene", shown="TITLE", choices=by_title)]


class SceneFields(ServiceCommand, frozen=True, kw_only=True):
    role = "gm"
    may_be_secret = True
    text: Annotated[str, Text(help="What the players read", pictures=True, early=True)] = ""
    cast: Annotated[tuple[str, ...], Keyword(help="The NPCs who appear", shown="NAME", choices=npc_names)] = ()
    handouts: Annotated[tuple[str, ...], Keyword(help="Pages to hand out", shown="TITLE", choices=_pages)] = ()
    notes: Annotated[str, Keyword(help="Notes for yourself", shown="TEXT", long=True)] = ""
    steps: Annotated[
        str, Keyword(help="Further steps: one command a line", shown="COMMANDS", long=True, unasked=True)
    ] = ""

    def filled(self, scene: PreparedScene, state: ServiceState, ctx: Context) -> PreparedScene:
        """Give the scene with each field that this command has."""
        check_steps(self.steps, state.grammar, state.table.game)
        state.notebook.expect(*(partial(_handout, state, name) for name in self.handouts))
        given: dict[str, Any] = {
            "text": ctx.keep(self.text),
            "cast": cast_named(ctx, self.cast),
            "handouts": tuple(dict.fromkeys(_handout(state, name) for name in self.handouts)),
            "notes": ctx.keep(self.notes),
            "steps": ctx.keep(self.steps),
        }
        scene = replace(scene, trusted=False) if self.steps else scene
        return replace(scene, **{name: value for name, value in given.items() if value})


class Prepare(SceneFields, frozen=True, kw_only=True, tag="prepare"):
    """Prepare a scene, which is yours alone until you start it.

    “begin” or “next” starts it.
    """

    label = "Prepare a scene"
    examples = (
        "prepare The Ferry: Mist lies on the river.",
        'prepare The Crypt cast Veiled Abbot handouts The Map notes "He lies about the key.": A candle gutters.',
        'prepare The Tower steps "ooc: Five minutes, everyone."',
    )
    title: Annotated[str, Subject(help="The scene's title", early=True)]

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        prepared = state.table.setup.prepared
        if len(prepared.scenes) >= limits.PREPARED_SCENES:
            raise Refused(f"A table holds at most {limits.PREPARED_SCENES} prepared scenes. Delete some first.")
        title = free_title(self.title, by_title(state, ctx))
        scene = self.filled(PreparedScene(prepared.last_id + 1, ctx.keep(title)), state, ctx)
        yield _READERS
        yield ScenePrepared(scene, len(prepared.scenes))
        yield Reply(f"“{title}” is prepared. Only you see it until you start it.")


class EditPrepared(SceneFields, frozen=True, kw_only=True, tag="edit-prepared"):
    """Change a prepared scene, or its place among them. What you leave out stays as it is."""

    label = "Edit a prepared scene"
    examples = (
        "edit-prepared The Ferry: The mist has lifted.",
        "edit-prepared The Crypt position 1",
        'edit-prepared The Crypt steps "say as Veiled Abbot: Kneel."',
        "edit-prepared The Crypt named The Vault no-cast no-notes",
    )
    title: Existing
    named: Annotated[str, Keyword(help="Its title", shown="TITLE", early=True, needed=True)] = ""
    position: Annotated[int | None, Keyword(help="Its place in the order, from 1", shown="N", unasked=True)] = None
    no_text: Annotated[bool, Flag(help="Remove its text", unasked=True)] = False
    no_cast: Annotated[bool, Flag(help="Remove its cast", unasked=True)] = False
    no_handouts: Annotated[bool, Flag(help="Remove its handouts", unasked=True)] = False
    no_notes: Annotated[bool, Flag(help="Remove its notes", unasked=True)] = False
    no_steps: Annotated[bool, Flag(help="Remove its steps", unasked=True)] = False

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        was, scenes = scene_named(state, ctx, self.title), state.table.setup.prepared.scenes
        blank = PreparedScene(was.id, was.title)
        emptied = (part for part, flag in CLEAR_FLAGS.items() if getattr(self, flag))
        scene = self.filled(replace(was, **{part: getattr(blank, part) for part in emptied}), state, ctx)
        if self.named:
            others = (each.title.text for each in scenes if each is not was)
            scene = replace(scene, title=ctx.keep(free_title(self.named, others)))
        if self.position is not None and not 0 < self.position <= len(scenes):
            raise Refused(f"The position is a number from 1 to {len(scenes)}.")
        if scene == was and self.position is None:
            raise Refused("Nothing has been changed.", typed="Give a new text after a colon, or another part.")
        yield _READERS
        yield ScenePrepared(scene, self.position - 1 if self.position else scenes.index(was))
        yield from _erase(each for each in was.words if each not in scene.words)
        yield Reply(f"“{scene.title.text}” is " + (f"now scene {self.position}." if scene == was else "changed."))


class Unprepare(ServiceCommand, frozen=True, kw_only=True, tag="unprepare"):
    """Delete a prepared scene, and erase its words for good. What it has already put in the story stays."""

    role = "gm"
    may_be_secret = True
    label = "Delete a prepared scene"
    examples = ("unprepare The Ferry",)
    title: Existing

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        scene = scene_named(state, ctx, self.title)
        yield SceneUnprepared(scene.id)
        yield from _erase(scene.words)
        yield Reply("That scene is deleted.")


class ListPrepared(ServiceCommand, frozen=True, kw_only=True, tag="prepared"):
    """List your prepared scenes, or read one."""

    role = "gm"
    reads = True
    may_be_secret = True
    label = "List the prepared scenes"
    examples = ("prepared", "prepared The Ferry")
    title: Existing = ""

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        scenes = {each.title: each for each in scene_infos(state, ctx)}
        if not self.title:
            rows = [Row(str(n), each.title, "played" * each.played) for n, each in enumerate(scenes.values(), 1)]
            panel = Panel("Prepared scenes", tuple(rows) or (Row("", "None yet."),))
            yield Reply(data={"titles": list(scenes)}, panels=(panel,))
            return
        scene = scenes[find(self.title, scenes, "prepared scene")]
        shown = [("", described(scene.text)), ("Cast", listed(scene.cast)), ("Handouts", listed(scene.handouts))]
        shown += [("Notes", scene.notes), *(("Then", step) for step in scene.steps)]
        yield Reply(
            data={part: getattr(scene, part) for part in ("title", *CLEAR_FLAGS, "played")},
            panels=(Panel(scene.title, tuple(Row(*each) for each in shown if each[1])),),
            offers=(Offer("Start it for everyone", "begin", {"title": scene.title}),),
        )


def ready_names(state: ServiceState, _: Context) -> list[str]:
    return [file["name"] for file in state.table.setup.prepared.ready_files()]


class Unready(ServiceCommand, frozen=True, kw_only=True, tag="unready"):
    """Erase one of this table's own ready characters. Whoever has taken it keeps it."""

    role = "gm"
    label = "Remove a ready character"
    examples = ("unready Sam",)
    name: Annotated[str, Subject(help="The ready character", choices=ready_names)]

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        name, ready = find(self.name, ready_names(state, ctx), "ready character"), state.table.setup.prepared.ready
        gone = next(each for each in ready if each.document.get("name") == name)
        yield ReadyCharactersSet(tuple(each for each in ready if each is not gone))
        yield from _erase((gone.file, gone.portrait))
        yield Reply("That character is no longer offered.")
