"""Starting a prepared scene: by its title, or the next in order."""

from collections.abc import Callable
from typing import Annotated

from diceless.kit.commands import Flag, Keyword, players
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, FollowUp, Reply
from diceless.kit.display import Offer, Prompt
from diceless.kit.errors import Refused
from diceless.kit.events import GM, Message
from diceless.kit.text.names import fold, is_quoted
from diceless.language.grammar import Grammar
from diceless.service.adventures import samples
from diceless.service.adventures.preparing import Existing, first_unplayed, handouts_of, scene_named
from diceless.service.adventures.steps import Step, lines_of
from diceless.service.commands.base import ServiceCommand, ServiceState, decide
from diceless.service.notebook.commands.sharing import Share
from diceless.table.commands.characters import Reveal
from diceless.table.commands.people import bring
from diceless.table.commands.posts import Note
from diceless.table.commands.scenes import SetScene
from diceless.table.deciding import Decider, TableCommand
from diceless.table.prepared import PreparedScene
from diceless.table.table import Table
from diceless.table.undoable import PartReached, ScenePlayed


def _coming(table: Table) -> PreparedScene | None:
    return samples.unstored_scene(table) or first_unplayed(table)


def sample_goes_on(table: Table) -> bool:
    return table.setup.sample and not table.setup.archived and _coming(table) is not None


def next_scene_prompt(table: Table) -> Prompt | None:
    """Give the GM's prompt to start the next prepared scene, if there is one."""
    if table.setup.archived or not (scene := _coming(table)):
        return None
    text = "The adventure goes on when you are ready." if table.setup.sample else "Start the next scene, for everyone."
    offers = (Offer(f"Next: {scene.title.text}", "next"),)
    return Prompt(table.gm.id, text, offers, optional=True, about=f"next {scene.id} {table.undoable.beat}")


class _BringCast(TableCommand, frozen=True):
    """Reveals a scene's NPCs and puts them in it, once it has begun. It has no verb, so nobody can type it."""

    scene: PreparedScene

    def decide(self, state: Table, ctx: Context) -> Decision:
        for npc in (each for each in self.scene.npcs(ctx.cast) if not each.retired):
            if npc.hidden and ctx.me.scene not in npc.scenes:
                yield FollowUp(Reveal(name=npc.name))
            else:
                yield from bring(ctx, npc, ctx.me.scene)


def start(
    scene: PreparedScene,
    grammar: Grammar,
    members: tuple[str, ...] = (),
    hand_out: Callable[[], Decision] = lambda: iter(()),
    typed: str = "",
) -> Decision:
    title = scene.title.text
    exactly = quoted if is_quoted(quoted := f'"{title}"') else title  # Not a private scene with a similar name.
    yield FollowUp(SetScene(name=exactly, members=members, text=scene.text.text))
    yield FollowUp(_BringCast(scene))
    yield from hand_out()
    for number, line in enumerate(lines_of(scene.steps.text), 1):
        failing = f"“{title}” cannot start, because of its step {number}."
        yield FollowUp(Step(line, grammar, scene.trusted), failing=failing, typed=typed, in_scene=True)
    if scene.notes:
        yield FollowUp(Note(text=scene.notes.text))
    yield Reply()


def _start(
    state: ServiceState, ctx: Context, scene: PreparedScene, members: tuple[str, ...] = (), typed: str = ""
) -> Decision:
    title = scene.title.text
    if not members and fold(title) in map(fold, ctx.running_scenes()):
        raise Refused(f"A private scene called “{title}” is running. End it first, or rename this one.")
    seats = tuple(f"@{ctx.recipient(name)[1].name}" for name in members)

    def hand_out() -> Decision:
        pages = handouts_of(state, [scene])
        for found in (pages[id] for id in scene.handouts if id in pages):
            yield from Share(title=found.page.name, seats=seats).of(found, state, ctx)

    yield from start(scene, state.grammar, seats, hand_out, typed)


class Begin(ServiceCommand, frozen=True, kw_only=True, tag="begin"):
    """Start a prepared scene, for everyone or in private.

    Its cast is revealed and its handouts are shared, to just those who are in it.
    """

    role = "gm"
    may_be_secret = True
    label = "Start a prepared scene"
    examples = ("begin The Ferry", "begin The Crypt with ann, bo")
    title: Existing
    members: Annotated[
        tuple[str, ...], Keyword(word="with", help="Keep it private to these", shown="SEAT", choices=players)
    ] = ()
    in_private: Annotated[bool, Flag(help="Refuse if no player is named", unasked=True)] = False

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        if self.in_private and not self.members:
            raise Refused("Choose the players who are in it.")
        scene = scene_named(state, ctx, self.title)
        yield ScenePlayed(scene.id)
        yield from _start(state, ctx, scene, self.members)

    def preview(self, state: ServiceState, ctx: Context) -> str:
        """Try the start without saving it, so that the form names a step that would stop it."""
        decide(Decider(state.table, ctx.now, lambda: True), ctx.me.id, self, lambda: state)
        return ""


class Next(ServiceCommand, frozen=True, kw_only=True, tag="next"):
    """Start the next prepared scene, for everyone."""

    role = "gm"
    label = "Next prepared scene"
    tells_everyone = True
    examples = ("next", "next skip")
    skip: Annotated[bool, Flag(help="Pass over that scene")] = False

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        table = state.table
        if (scene := _coming(table)) is None:
            raise Refused(
                "There is no more adventure to read out. The story is yours.",
                typed="Go on with “say” and “scene”, or “prepare” more.",
            )
        yield ScenePlayed(scene.id) if scene.id else PartReached(table.undoable.beat + 1)
        if self.skip:
            title = ctx.keep(scene.title.text)  # A copy, so that editing the entry leaves the scene alone.
            yield Message(GM, f"You pass over “{title}”.")
            return
        if not scene.id:
            yield from samples.missing_npcs(table, scene, state.grammar)
        yield from _start(state, ctx, scene, typed="“next skip” passes over it.")
