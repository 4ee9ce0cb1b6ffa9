"""Writing a table as an adventure. It holds what its GM may know, but for the players' private pages, and no story."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import IO, Any
from zipfile import ZipFile

import tomli_w
from msgspec.structs import replace

from diceless.kit import limits
from diceless.kit.errors import Refused, Unreadable
from diceless.kit.events import OPEN_TABLE
from diceless.kit.people import PUBLIC, Character
from diceless.kit.text.names import fold
from diceless.service.adventures.contents import FILE, FORMAT, PACK_FILE
from diceless.service.adventures.preparing import scene_infos
from diceless.service.adventures.steps import counters_made, portable_steps
from diceless.service.adventures.unpacking import check_ready
from diceless.service.cache.cached_table import seat_at
from diceless.service.commands.catalogue import service_state
from diceless.service.notebook.files.exporting import PICTURES, VaultWriter
from diceless.service.service import Service
from diceless.service.transfer.packs import pack_file
from diceless.service.write.creation import pack_event
from diceless.table.table import Table

_HEADING = "# An adventure for Diceless. It holds the GM's secrets, as its pages do between %% marks.\n\n"

Entry = dict[str, Any]


def save_adventure(service: Service, table: str, seat: int, out: IO[bytes]) -> None:
    with ZipFile(out, "w") as zipped:
        _Saver(service, table, seat, zipped).save()
        _check_limits(zipped)


def _check_limits(zipped: ZipFile) -> None:
    """Refuse to give a file that no table could be started from."""
    sizes = {each.filename: each.file_size for each in zipped.infolist()}
    pages = [size for path, size in sizes.items() if path.endswith(".md")]
    for size, most, what in (
        (sum(sizes.values()), limits.ADVENTURE_BYTES, "bytes in all"),
        (sum(path.startswith(f"{PICTURES}/") for path in sizes), limits.ADVENTURE_PICTURES, "pictures"),
        (len(pages), limits.PAGES, "pages"),
        (sum(pages), limits.ADVENTURE_TEXT, "bytes of pages"),
        (sizes[FILE], limits.ADVENTURE_TOML, "bytes of scenes and characters"),
        (sizes.get(PACK_FILE, 0), limits.PACK, "bytes in its pack"),
    ):
        if size > most:
            raise Refused(f"An adventure may have {most:,} {what}, and this one would have {size:,}. Leave some out.")


def _filled(entry: Mapping[str, Any]) -> Entry:
    return {key: value for key, value in entry.items() if value}


class _Saver:
    def __init__(self, service: Service, table: str, seat: int, zipped: ZipFile) -> None:
        cached = service.cached(table)
        self._name, self._table, self._game = cached.listing.name, cached.table, cached.table.game
        self._state, self._ctx = service_state(cached, seat), cached.table.context(seat_at(cached.table, seat))
        if not self._ctx.is_gm:
            raise Refused("Only the GM can save a table as an adventure.")
        self._pack = pack_file(self._table) if self._game.write_pack else None
        self._writer = VaultWriter(zipped, lambda name: service.images.read(table, seat, name))
        self._files: dict[str, str] = {}
        """For each page that is saved, by its name: its title as a file."""

    def save(self) -> None:
        notebook = self._state.notebook
        writers = notebook.access.writers
        found = filter(None, (notebook.exactly(page.name) for page in notebook.pages()))
        pages = [page for page, stored in found if stored.writer in writers or PUBLIC in stored.readers]
        self._files = self._writer.add_pages(notebook, pages)
        npcs = self._npcs()
        scenes = list(self._scenes(npcs))
        defaults = {rule.name: rule.default for rule in self._game.house_rules}
        document = {
            "format": FORMAT,
            "game": self._game.name,
            "title": self._name,
            "rules": {name: value for name, value in self._ctx.rules.items() if value != defaults.get(name)},
            "world": _filled(self._game.save_world(self._table.undoable.state)),
            "npc": [self._npc(each) for each in npcs],
            "character": self._characters(npcs),
            "scene": scenes,
            "counter": list(self._counters(scenes)),
            "pin": [
                {"map": self._files[page.name], "page": self._files[pin.page.name], "at": [pin.across, pin.down]}
                for page in pages
                for pin in notebook.map_pins(page)
                if pin.page.name in self._files
            ],
        }
        self._writer.add(FILE, _HEADING + tomli_w.dumps(_filled(document), multiline_strings=True))
        if self._pack:
            self._writer.add(PACK_FILE, self._pack)

    def _text(self, text: str) -> str:
        return self._writer.with_pictures(text, FILE)

    def _portrait(self, markdown: str) -> str:
        return shown if (shown := self._text(markdown)).startswith("!") else ""

    def _npcs(self) -> list[Character]:
        """Give those in play, and those who have left it but are in a prepared scene."""
        npcs = {fold(each.name): each for each in self._ctx.known() if each.seat is None}
        for scene in self._table.setup.prepared.scenes:
            for each in scene.npcs(self._ctx.cast):
                npcs.setdefault(fold(each.name), each)
        return list(npcs.values())[: limits.CHARACTERS]

    def _npc(self, npc: Character) -> Entry:
        """One whom a played scene has revealed is hidden again, as that scene is still to be played."""
        played = (each for each in self._table.setup.prepared.scenes if each.id in self._table.undoable.played)
        pages = self._state.notebook.by_id([npc.page] if npc.page else [])
        entry = {
            "name": npc.name,
            "hidden": npc.hidden or npc.retired or any(npc in each.npcs(self._ctx.cast) for each in played),
            "portrait": self._portrait(self._ctx.portrait(npc).text),
            "page": next((self._files.get(each.page.name) for each in pages), None),
        }
        return _filled(entry | self._game.save_npc(self._table.undoable.state, npc))

    def _characters(self, npcs: list[Character]) -> list[Entry]:
        """Give the table's ready characters and its players' own, leaving out any that could not be taken."""
        table, ctx, state = self._table, self._ctx, self._table.undoable.state
        found = [(each.document, each.portrait.text) for each in table.setup.prepared.ready if each.document]
        new = replace(Table.new(self._game), setup=table.setup)
        new = new.after(copied) if (copied := pack_event(self._game, self._pack)) else new
        empty = replace(new, undoable=replace(new.undoable, rules=table.undoable.rules))
        for character in (each for each in ctx.known() if each.seat is not None):
            with suppress(Refused, Unreadable):
                check_ready(empty, file := self._game.save_character(state, ctx, character))
                found.append((file, ctx.portrait(character).text))
        taken, entries = {fold(each.name) for each in npcs}, []
        for file, portrait in found:
            if fold(file["name"]) not in taken:
                taken.add(fold(file["name"]))
                entries.append(_filled({"name": file["name"], "portrait": self._portrait(portrait)}) | file)
        return entries[: limits.LIST]

    def _counters(self, scenes: list[Entry]) -> Iterator[Entry]:
        """Clocks are empty again. A counter that a scene's step makes is left to that step."""
        steps = (line for scene in scenes for line in scene.get("steps", ()))
        taken = set(map(fold, counters_made(steps, self._state.grammar)))
        for each in self._table.setup.counters.values():
            if (name := each.name.text) and fold(name) not in taken:
                taken.add(fold(name))
                start = {"segments": each.segments} if each.segments else {"value": each.value}
                yield _filled({"name": name, **start, "hidden": each.scene != OPEN_TABLE})

    def _scenes(self, npcs: list[Character]) -> Iterator[Entry]:
        named = [*npcs, *(each for each in self._ctx.known() if each.seat is not None)]
        for scene, shown in zip(self._table.setup.prepared.scenes, scene_infos(self._state, self._ctx), strict=True):
            steps = portable_steps(self._text(scene.steps.text), self._state.grammar, self._game, named)
            entry = {
                "title": shown.title,
                "text": self._text(shown.text),
                "cast": [each.name for each in scene.npcs(self._ctx.cast) if each in npcs],
                "handouts": [self._files[name] for name in shown.handouts if name in self._files],
                "notes": self._text(shown.notes),
                "steps": list(steps),
            }
            yield _filled(entry)
