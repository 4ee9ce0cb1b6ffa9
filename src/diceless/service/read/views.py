"""A table as one seat sees it. It holds an immutable table, so it stays true to one moment, in any thread."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from diceless.kit.caching import cached_property
from diceless.kit.commands import Command, Field, fields_of, fields_to_ask, verb_of
from diceless.kit.conflicts import lettered
from diceless.kit.decisions import Reply
from diceless.kit.display import Offer, Panel, Prompt
from diceless.kit.editables import Editable
from diceless.kit.errors import Refused
from diceless.kit.events import OPEN_TABLE
from diceless.kit.game import CharacterFile
from diceless.kit.people import Character, Seat
from diceless.kit.text.names import titled
from diceless.kit.text.zones import shown as shown_zone
from diceless.language.completion import Completion, complete
from diceless.language.spelling import spell
from diceless.service.adventures.preparing import SceneInfo, ready_names, scene_infos
from diceless.service.adventures.starting import sample_goes_on
from diceless.service.cache.cached_table import CachedTable, seat_at
from diceless.service.commands import undo
from diceless.service.commands.base import Groups, ServiceState, state_for
from diceless.service.commands.catalogue import grammar_of, service_state
from diceless.service.commands.standing_orders import WHEN_READ, Orders, limits, order_offers
from diceless.service.commands.undo import Undo
from diceless.service.images import visibility
from diceless.service.notebook.notebook import Notebook
from diceless.service.read import faces
from diceless.service.read.feed import Feed
from diceless.service.read.overview import Overview, conflicts_on, overview
from diceless.service.read.prompts import is_stale, offered
from diceless.service.read.readers import of_command
from diceless.service.read.threads import Thread, threads_of
from diceless.service.read.unread import Unread
from diceless.service.results import CommandFields, Face, Readers, read_command
from diceless.service.write import audiences, scheduler
from diceless.table import clocks
from diceless.table.counters import Reading, readings
from diceless.table.deciding import may_give
from diceless.table.history import as_player
from diceless.table.setup import TurnClock
from diceless.table.undoable import UndoableState


class View:
    def __init__(
        self, cached: CachedTable, seat: int, clock: Callable[[], float], further: Callable[[], "View"] | None = None
    ) -> None:
        """`further` gives the view again with more history for an undo."""
        table, self._clock, self._further = cached.table, clock, further
        self.me = seat_at(table, seat)
        self._ctx = table.context(self.me)
        self._cached, self._table = cached, table
        self.name, self.table_id = cached.listing.name, cached.listing.id
        self.game = table.game
        self.is_large = cached.is_large
        self.feed = Feed(cached, seat, self._ctx)
        self.grammar = grammar_of(table.game)
        self.has_letters = bool(table.setup.scenes)
        """If not, `lettered` changes nothing. Never show it."""
        self.gm = table.gm
        self.rules: Mapping[str, str] = table.undoable.rules
        self.paused, self.archived, self.sample = table.setup.paused, table.setup.archived, table.setup.sample
        self.zone = shown_zone(zone) if (zone := table.setup.zones.get(seat)) else None
        self.stamp: object = (table.past and table.past.seq, table.setup, table.undoable)
        """Two views of a seat with equal stamps differ only in their feeds. Compare it, and never show it."""

    @cached_property
    def people_stamp(self) -> object:
        """Like `stamp`, for the seats, scenes and characters alone. It leaves out the game's state and the clocks."""
        setup = self._table.setup
        return replace(setup, waits={}) if setup.waits else setup, self._ctx.cast

    @cached_property
    def _service_state(self) -> ServiceState:
        return replace(service_state(self._cached, self.me.id), feed=self.feed)

    @cached_property
    def _undoable_state(self) -> UndoableState[Any]:
        return self._table.seen(self._ctx)

    # Seats and scenes

    @property
    def seats(self) -> list[Seat]:
        """Give the seats that are taken. Who is in a private scene is known only to those who see it."""
        return [seat if self._ctx.sees(seat.scene) else replace(seat, scene=0) for seat in self._ctx.present()]

    @property
    def seat_names(self) -> dict[int, str]:
        """Give the name of every seat that there has been."""
        return {seat.id: seat.name for seat in self._ctx.seats.values()}

    def seat_name(self, seat: int) -> str:
        return self._table.setup.seats[seat].name

    def seat_face(self, seat: int) -> Face:
        return faces.of_seat(self._ctx, seat)

    @property
    def every_post_since(self) -> float | None:
        """Give when the seat asked for a notice of every story post; None if it wants one only when needed."""
        return self._table.setup.every_post.get(self.me.id)

    @property
    def pauses(self) -> int:
        """Give how often the pause card has been raised."""
        return self._table.setup.pauses

    @property
    def scene(self) -> str:
        """Give the name of the scene that the seat posts to. It is private if `me.scene` is not 0."""
        return self._ctx.scenes[self.me.scene].name if self.me.scene else self._table.setup.scene_title.text

    @cached_property
    def threads(self) -> dict[int, Thread]:
        """Give the open table and the seat's running private scenes, by scene id. Show their keys, never those ids."""
        return threads_of(self._table, self._ctx)

    @property
    def counters(self) -> list[Reading]:
        return readings(self._table.setup.counters, self._ctx)

    # What the seat can read, and who would read it

    @cached_property
    def notebook(self) -> Notebook:
        return self._service_state.notebook

    def image(self, name: str, width: int | None = None) -> bytes | None:
        """Give an uploaded picture, if the seat may see it. It queries the database."""
        return visibility.read(self._cached, self.me.id, name, width)

    def unread(self, seen: int) -> Unread:
        """Give what is unread for an account with this read mark."""
        return Unread(self.feed, seen, self.threads)

    def overview(self, since: float) -> Overview:
        return overview(self._table, self._ctx, self.feed, self.notebook, since)

    @property
    def readers(self) -> Readers:
        """Give who would read a plain post of this seat."""
        return audiences.of_scene(self._table, self.me.id, self.me.scene)

    @property
    def audiences(self) -> list[tuple[str, Readers]]:
        """Give each place that the seat can post to: "" for the open table, then its private scenes by name."""
        scenes = {"": OPEN_TABLE} | {name: scene.id for name, scene in self._ctx.running_scenes().items()}
        return [(name, audiences.of_scene(self._table, self.me.id, scene)) for name, scene in scenes.items()]

    def readers_of(self, typed: CommandFields | str, started: Collection[str] = ()) -> Readers:
        """Give who would read a command, even a half-written one. `started` names the fields that its form edits."""
        return of_command(self._service_state, self.me, lambda: self.prompts, typed, started)

    # Characters and the game

    @property
    def characters(self) -> list[Character]:
        """Give the characters that the seat knows of. Show their names, never their ids."""
        return self._ctx.known()

    @property
    def characters_ever(self) -> list[Character]:
        """Likewise, with those that have been retired."""
        return list(filter(self._ctx.knows, self._ctx.cast.characters.values()))

    def face(self, character: Character) -> Face:
        return faces.of_character(self._ctx, character)

    @property
    def portraits(self) -> list[str]:
        """Give the portraits that the seat may see, those of retired characters too."""
        cast = self._ctx.cast
        return [each.text for id in cast.portraits if (each := self._ctx.portrait(cast.characters[id]))]

    @property
    def in_scene(self) -> list[Character]:
        """Give those who are in the seat's scene: the players' characters, then the NPCs, the last to come first."""
        ctx, scene = self._ctx, self.me.scene
        there = {seat.id for seat in self.seats if seat.scene == scene and seat.role != "spectator"}
        npcs = (ctx.cast.characters[id] for id in reversed(ctx.cast.in_scene.get(scene, ())))
        seen = [each for each in npcs if not each.retired and (ctx.is_gm or not each.hidden or scene in each.scenes)]
        return [each for each in self.characters if each.seat in there] + seen

    def sheet(self, character: Character) -> Reply:
        return self.game.sheet(self._undoable_state.state, self._ctx, character)

    def is_dead(self, character: Character) -> bool:
        return self.game.is_dead is not None and self.game.is_dead(self._undoable_state.state, character.id)

    def sheet_picture(self, character: Character) -> object:
        return self.game.sheet_picture(self._undoable_state.state, self._ctx, character)

    def character_file(self, name: str) -> CharacterFile:
        return self.game.save_character(self._undoable_state.state, self._ctx, self._ctx.actor(name))

    @property
    def board(self) -> Sequence[Panel]:
        return self.game.board(self._undoable_state.state, self._ctx)

    def lettered(self, text: str) -> str:
        """Give a text of the table's with letters for the long numbers of private conflicts."""
        return lettered(text, self._ctx) if self.has_letters else text

    @property
    def conflicts(self) -> dict[int, str]:
        """Give a few words for each conflict that runs or awaits something, by its number."""
        return {each.conflict: f"#{each.conflict}" for each in self.prompts if each.conflict} | conflicts_on(self.board)

    @property
    def picture(self) -> Any:
        return self.game.picture(self._undoable_state.state, self._ctx)

    # What the GM has prepared

    @property
    def adventure_goes_on(self) -> bool:
        """Is this a sample with scenes still to come, and with no automatic move under way?"""
        return sample_goes_on(self._table) and not scheduler.automatic(self._table)

    def prepared_scenes(self) -> list[SceneInfo]:
        """Give the GM their prepared scenes. It queries the database for their handouts."""
        return scene_infos(self._service_state, self._ctx)

    @property
    def ready_characters(self) -> list[str]:
        """Give the names of the table's own."""
        return ready_names(self._service_state, self._ctx)

    # Turns

    @cached_property
    def prompts(self) -> list[Prompt]:
        """Give who is awaited, then what this seat might do unasked."""
        return offered(self._table, self._ctx)

    def is_stale(self, version: str | None) -> bool:
        view = self._for_undo() if version and version.startswith(undo.VERSION_PREFIX) else self
        return is_stale(version, view._table, view._ctx)

    @property
    def own_prompts(self) -> list[Prompt]:
        """Give what the seat is awaited for, and what else it might do."""
        return [prompt for prompt in self.prompts if prompt.seat == self.me.id]

    @property
    def awaited(self) -> list[Prompt]:
        """Give what play waits for from this seat."""
        return [prompt for prompt in self.own_prompts if not prompt.optional]

    def question(self, prompt: Prompt) -> str:
        """Give the Markdown of the GM's post that a prompt waits for an answer to, if it is a recent one."""
        asked = (each for each in self._table.setup.questions if (each.seat, each.scene) == (prompt.seat, prompt.scene))
        post = self.feed.posted_in(next(asked).record) if prompt.is_question else None
        return post.body if post else ""

    def clock(self, prompt: Prompt) -> TurnClock | None:
        return clocks.clock_of(self._table, prompt)

    @property
    def overdue(self) -> bool:
        """A deadline has passed and is about to act, as after a restart, so notices wait. Never show it."""
        return bool(clocks.overdue(self._table, self._clock())) and scheduler.due(self._table) is not None

    def due(self, prompt: Prompt) -> float | None:
        wait = self.clock(prompt)
        return wait.due if wait else None

    def due_text(self, prompt: Prompt) -> str:
        return clocks.due_text(self._table, self._ctx, prompt)

    @property
    def orders(self) -> list[tuple[str, str]]:
        """Give the seat's standing orders, as they would be typed, each with any limit on where it is followed."""
        left = self._table.setup.orders.get(self.me.id, ())
        return list(zip((each.words.text for each in left), limits(left, self.grammar, self._ctx), strict=True))

    def order_readers(self, replacing: str, anywhere: bool = False) -> Readers:
        """Give who would read the words of an order that is still being written."""
        scene = Orders(replacing=replacing, anywhere=anywhere).scene(self._service_state, self._ctx)
        readers = audiences.of_scene(self._table, self.me.id, scene)
        return Readers(readers.key, f"{readers.text}, {WHEN_READ}")

    @property
    def order_offers(self) -> list[Offer]:
        return order_offers(self._service_state, self._ctx)

    @property
    def may_undo(self) -> bool:
        return not self.archived and may_give(self.me, Undo) and self._table.may_undo(as_player(self.me))

    @property
    def undo_version(self) -> str:
        view = self._for_undo()
        return undo.version(view._table, view._ctx)

    def _for_undo(self) -> "View":
        """Give this view with enough history to hold the action that the seat would take back."""
        if self._further and undo.needs_older_history(self._table, self._ctx, Undo()):
            return self._further()._for_undo()
        return self

    # Writing a command

    @property
    def commands(self) -> Groups:
        """Give the commands that the seat may use, under their headings."""
        groups = self._service_state.groups.items()
        return {title: tuple(each for each in commands if may_give(self.me, each)) for title, commands in groups}

    def choices(
        self, command: type[Command[Any]], field: Field, given: Mapping[str, Any] = {}, for_order: bool = False
    ) -> list[str]:
        """Give the values of a field that the seat may know of, and that go with those `given` for other fields."""
        if field.place.choices is None or not may_give(self.me, command):
            return list(field.words)
        try:
            state, narrowed = state_for(command, self._service_state, self._ctx), field.place.narrowed
            so_far = Offer("", verb_of(command), dict(given))
            ctx = replace(self._ctx, for_order=True) if for_order else self._ctx
            found = narrowed(state, ctx, so_far) if narrowed else field.place.choices(state, ctx)
            return list(dict.fromkeys(found))
        except Refused:
            return []

    def complete(self, line: str) -> list[Completion]:
        verbs = [verb_of(command) for commands in self.commands.values() for command in commands]
        return complete(self.grammar, line, verbs, self.choices)

    def preview(self, typed: CommandFields | str) -> str:
        """Say what a line or a half-filled form would do, or raise `Refused`. It may have nothing to say."""
        command = read_command(self.grammar, typed, partly=True)
        if not may_give(self.me, type(command)):
            return ""
        view = self._for_undo() if isinstance(command, Undo) else self
        state = state_for(type(command), view._service_state, view._ctx)
        return titled(command.preview(state, replace(view._ctx, now=self._clock())), self.game.gm_title)

    def form_picture(self, verb: str, given: Mapping[str, Any], for_step: bool = False) -> object:
        """Give the game's data for drawing a command's form, or None if it has none."""
        build, ctx = self.game.form_pictures.get(verb), replace(self._ctx, for_step=for_step and self._ctx.is_gm)
        return build(self._undoable_state.state, ctx, given) if build else None

    def editables(self, verb: str) -> Iterable[Editable]:
        """Give the things of the game that the seat could correct with a command."""
        return self.game.editables(self._undoable_state.state, self._ctx, verb)

    def spell(self, offer: Offer) -> str:
        """Write an offer as it would be typed, with placeholders for what is left to fill in."""
        return spell(self.grammar.command(offer.verb), offer.values, offer.ask)

    def asks(self, offer: Offer) -> list[Field]:
        """Give the fields to ask for before an offer is sent."""
        return fields_to_ask(self.grammar.command(offer.verb), offer)

    def shortest(self, offer: Offer, prompt: Prompt | None = None) -> Offer:
        """Give an offer without the `as` and `#N` that go without saying. `prompt` is the one that it is from."""
        conflicts = list({each.conflict for each in self.prompts} - {None})
        own = [each.name for each in self.characters if each.seat == self.me.id]
        implied: dict[str, list[Any]] = {
            keyword: values if len(values) == 1 else [] for keyword, values in (("#", conflicts), ("as", own))
        }
        if prompt and prompt.conflict is not None and self.awaited == [prompt]:  # The GM acts as the awaited NPC.
            implied["as"] += [each.name for each in self.characters if each.seat is None]
        keywords = {field.name: field.keyword for field in fields_of(self.grammar.command(offer.verb))}
        needed = {name: value for name, value in offer.values.items() if value not in implied.get(keywords[name], ())}
        return replace(offer, values=needed)
