"""Putting an adventure's pages, NPCs, ready characters and scenes on a table that is not saved yet.

All of it is done as the GM, and nothing that the file says is carried out as a command, unless it is a game's sample.
"""

from collections.abc import Callable
from functools import partial
from hashlib import sha256
from typing import Any

import msgspec
from msgspec.structs import replace

from diceless.kit import images, limits
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, FollowUp
from diceless.kit.errors import Refused, Unreadable
from diceless.kit.events import GM, Message
from diceless.kit.pages import THE_GM, PageChange
from diceless.kit.people import PageGiven
from diceless.kit.text.names import clipped, counted, find, fold, listed, new_name
from diceless.service.adventures.adventure import Adventure
from diceless.service.adventures.contents import FILE, CounterEntry, Person, SceneEntry, inside, make_npc, make_world
from diceless.service.adventures.preparing import cast_named, free_title
from diceless.service.adventures.steps import check_steps, text_of
from diceless.service.commands.catalogue import grammar_of
from diceless.service.images.uploads import Prepared
from diceless.service.notebook.changes import map_pin
from diceless.service.notebook.files.vault import Vault
from diceless.service.write.pending import PendingWrite
from diceless.table.commands.characters import create_from
from diceless.table.commands.counters import NewCounter
from diceless.table.commands.people import SetPortrait
from diceless.table.deciding import Decider
from diceless.table.prepared import PreparedScene, ReadyCharacter
from diceless.table.setup_events import AdventureOpened, ReadyCharactersSet, ScenePrepared, Seated
from diceless.table.table import Table

Decode = Callable[[bytes], Prepared]


def check_ready(table: Table, file: dict[str, Any]) -> None:
    """Refuse a character file that a new player could not take."""
    trial, seat = Decider(table, 0, lambda: True), len(table.setup.seats) + 1
    trial.follow(seat, iter([Seated(seat, "A player", "player")]))
    trial.follow(seat, create_from(table, file, seat))


class Unpacker:
    def __init__(self, pending: PendingWrite, adventure: Adventure, decode: Decode, trusted: bool) -> None:
        self._pending, self._adventure, self._decode, self._trusted = pending, adventure, decode, trusted
        self._game, self._grammar = pending.table.game, grammar_of(pending.table.game)
        self._gm = pending.decider().context(pending.table.gm.id)
        self._vault = Vault(adventure.archive, adventure.folder)
        self._pages: dict[str, PageChange] = {}
        """By folded title."""
        self._npc_pages: set[int] = set()
        self._names: dict[str, str] = {}
        """The stored name of each picture, by its path."""
        self._stored: dict[str, int] = {}
        """The size of each, by that name."""

    def unpack(self) -> None:
        contents = self._adventure.contents
        self._read_pages()
        if contents.world:
            with inside("table", "world"):
                self.act(lambda _: make_world(contents.world, self._game))
        for counter in contents.counters:
            with inside("counter", counter.name):
                self.act(partial(self._make_counter, counter))
        for npc in contents.npcs:
            with inside("NPC", npc.name):
                self.act(partial(self._make_npc, npc), partial(self._finish_npc, npc))
        for pin in contents.pins:
            with inside("the pin for", pin.page):
                self._pin(pin.map, pin.page, pin.at)
        for scene in contents.scenes:
            with inside("scene", scene.title):
                self.act(partial(self._prepare, scene))
        self.act(lambda _: iter(self._pages.values()), self._offer_characters, self._announce)

    def act(self, *actions: Callable[[Context], Decision]) -> None:
        """Add one record, which cannot be undone. Each action sees what the ones before it did."""
        decider, gm = self._pending.decider(), self._pending.table.gm.id
        decider.for_good = True
        for action in actions:
            decider.follow(gm, action(decider.context(gm)))
        self._pending.stage(decider, gm, "adventure")

    def text(self, text: str) -> str:
        """Give a text from the TOML file, with its pictures as stored ones."""
        text = self._vault.converted(text.strip(), self._adventure.folder + FILE, self._picture)
        if len(text) > limits.COMMAND:
            raise Refused(f"A text has {len(text):,} characters, and the limit is {limits.COMMAND:,}.")
        return text

    def _picture(self, path: str) -> str:
        if path not in self._names:
            content = self._adventure.archive.read(path, limits.IMAGE_BYTES)
            try:
                self._names[path] = self._store(content)
            except Refused as why:
                raise Unreadable(f"{clipped(path)}: {why}") from None
        return self._names[path]

    def _store(self, content: bytes) -> str:
        if len(self._names) >= limits.ADVENTURE_PICTURES:
            raise Refused(f"An adventure may have {limits.ADVENTURE_PICTURES} pictures, and this is one more.")
        # Its name is not random, so that a script's output is repeatable. It differs from table to table.
        id = sha256(self._pending.cached.listing.name.encode() + content).hexdigest()
        image = self._decode(content).stored(self._gm.me.id, self._gm.now, id)
        if image.name not in self._stored:
            self._stored[image.name] = image.size
            if sum(self._stored.values()) > limits.ADVENTURE_STORED:
                raise Refused(f"An adventure's pictures may take {limits.ADVENTURE_STORED // 10**6} MB once stored.")
            self._pending.add_image(image)
        return image.name

    def _read_pages(self) -> None:
        left = limits.ADVENTURE_TEXT
        for id, file in enumerate(self._vault.pages(self._picture), 1):
            if (left := left - len(file.text) - len(file.secret)) < 0:
                raise Unreadable(f"The adventure's pages pass the limit of {limits.ADVENTURE_TEXT:,} characters.")
            self._pages[fold(file.title)] = file.as_new(id, self._gm)
            self._change_page(file.title, writer=THE_GM)

    def _make_counter(self, counter: CounterEntry, _: Context) -> Decision:
        yield FollowUp(NewCounter(**msgspec.structs.asdict(counter)))

    def _page(self, title: str) -> PageChange:
        if fold(title) not in self._pages:
            meant = find(title, (each.page.title for each in self._pages.values()), "page")
            raise Refused(f"There is no page “{clipped(title)}”. Did you mean {meant}?")
        return self._pages[fold(title)]

    def _change_page(self, title: str, **changes: Any) -> None:
        change = self._page(title)
        self._pages[fold(title)] = replace(change, page=replace(change.page, **changes))

    def _pin(self, map: str, page: str, at: tuple[float, float]) -> None:
        pin = map_pin(self._page(page).page.id, *at)
        others = tuple(each for each in self._page(map).page.map_pins if each.page != pin.page)
        if len(others) >= limits.MAP_PINS:
            raise Refused(f"A map holds at most {limits.MAP_PINS} pins.")
        self._change_page(map, map_pins=(*others, pin))

    def _portrait(self, person: Person) -> str:
        """A portrait is a picture's path, or the Markdown that shows it."""
        given = person.portrait.strip()
        shown = given and self.text(given if given.startswith("!") else f"![](<{given}>)")
        if shown and not (images.MARKDOWN.fullmatch(shown) and images.names_in(shown) <= self._stored.keys()):
            raise Refused(f"Its portrait, {clipped(given)}, is not one of the adventure's pictures.")
        return shown

    def _make_npc(self, npc: Person, _: Context) -> Decision:
        return make_npc(npc, self._game, self._grammar)

    def _finish_npc(self, npc: Person, ctx: Context) -> Decision:
        made = ctx.character(new_name(npc.name))
        if portrait := self._portrait(npc):
            yield FollowUp(SetPortrait(name=made.name, text=portrait))
        if npc.page:
            if (page := self._page(npc.page).page).id in self._npc_pages:
                raise Refused(f"The page “{page.title}” is already another NPC's.")
            self._npc_pages.add(page.id)
            self._change_page(npc.page, former_titles=())
            yield PageGiven(made.id, page.id)

    def _prepare(self, entry: SceneEntry, ctx: Context) -> Decision:
        before = self._pending.table.setup.prepared.scenes
        title = free_title(entry.title, (each.title.text for each in before))
        steps = self.text(text_of(entry.steps))
        if not self._trusted:
            check_steps(steps, self._grammar, self._game)
        handouts = [self._page(name).page for name in entry.handouts]
        if npcs := [page.title for page in handouts if page.id in self._npc_pages]:
            raise Refused(f"“{npcs[0]}” is an NPC's page, which is seen with the NPC. List that under `cast`.")
        scene = PreparedScene(
            len(before) + 1,
            ctx.keep(title),
            ctx.keep(self.text(entry.text)),
            ctx.keep(self.text(entry.notes)),
            cast_named(ctx, entry.cast),
            tuple(dict.fromkeys(page.id for page in handouts)),
            ctx.keep(steps),
            self._trusted,
        )
        yield ScenePrepared(scene, len(before))

    def _offer_characters(self, ctx: Context) -> Decision:
        ready: dict[str, ReadyCharacter] = {}
        for person in self._adventure.contents.characters:
            with inside("character", person.name):
                if fold(name := new_name(person.name)) in ready:
                    raise Refused("That name is used twice. Rename or remove one.")
                check_ready(self._pending.table, file := person.sheet | {"name": name})
                text = msgspec.json.encode(file).decode()
                ready[fold(name)] = ReadyCharacter(ctx.keep(text), ctx.keep(self._portrait(person)))
        if ready:
            yield ReadyCharactersSet(tuple(ready.values()))

    def _announce(self, ctx: Context) -> Decision:
        yield AdventureOpened()
        if self._trusted:
            return
        contents = self._adventure.contents
        counts = {"prepared scene": contents.scenes, "page": self._pages, "NPC": contents.npcs}
        counts["ready character"] = contents.characters
        held = listed(counted(len(each), noun) for noun, each in counts.items() if each) or "nothing in it"
        title = f" “{ctx.keep(clipped(contents.title))}”" if contents.title.strip() else ""
        yield Message(GM, f"The adventure{title} is set up, with {held}.")
        if missing := list(self._vault.missing):
            yield Message(GM, f"It lacks {counted(len(missing), 'file')} that it shows, such as {clipped(missing[0])}.")
