"""A new table's first records and their saving, and new seats."""

from collections.abc import Mapping
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from diceless.kit import limits
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, FollowUp
from diceless.kit.errors import Refused, Unreadable
from diceless.kit.events import Event
from diceless.kit.game import Game
from diceless.kit.pages import PageChange
from diceless.kit.people import PUBLIC, Role, Seat
from diceless.kit.text.names import fold, new_name
from diceless.language.grammar import Grammar
from diceless.service.adventures.adventure import Adventure
from diceless.service.adventures.samples import as_it_is
from diceless.service.adventures.starting import start
from diceless.service.adventures.steps import seat_and_command
from diceless.service.adventures.unpacking import Decode, Unpacker
from diceless.service.commands.catalogue import grammar_of
from diceless.service.transfer.section import PAGE_COST, in_batches
from diceless.service.write.pending import PendingWrite
from diceless.store.database import Database
from diceless.store.games import log
from diceless.store.games.campaigns import Import
from diceless.store.games.log import Changes
from diceless.store.games.tables import TableInfo
from diceless.store.images.changes import ImageChanges
from diceless.table.commands.house_rules import Rule
from diceless.table.commands.seats import join, seat_named
from diceless.table.prepared import PreparedScene
from diceless.table.setup_events import Opened
from diceless.table.undoable import ScenePlayed

GM_SEAT = 1


def table_name(typed: str) -> str:
    name = new_name(typed, "table's name")
    if "/" in name or "\\" in name or not name.strip(".") or not name.isprintable():
        raise Refused("A table's name is part of its link, so it cannot hold a slash or be only dots. Choose another.")
    return name


def pack_event(game: Game[Any], pack: str | None) -> Event[Any] | None:
    """Give the event that copies this pack, or else the shipped one, into a table of a game that has packs."""
    if pack is not None and game.read_pack is None:
        raise Unreadable(f"{game.title} has no packs. Leave the pack out.")
    if pack is not None and len(pack.encode(errors="replace")) > limits.PACK:
        raise Unreadable(f"That pack is larger than the limit of {limits.PACK:,} bytes.")
    return game.read_pack(pack) if game.read_pack else None


def open_table(pending: PendingWrite, gm: str, pack: Event[Any] | None, rules: Mapping[str, str], sample: bool) -> None:
    game = pending.table.game

    def first(ctx: Context) -> Decision:
        yield Opened(game.name, sample)
        yield from join(ctx, gm or game.gm_title, "gm")
        if pack:
            yield pack
        for name, value in rules.items():
            if ctx.rules.get(name) != value:
                yield FollowUp(Rule(name=name, value=value), GM_SEAT)

    pending.act(PUBLIC, "open", first)


def samples_gm(sample: Adventure, name: str) -> str:
    """Give the GM's name, or "GM" if one of the sample's players has it."""
    players = {fold(seat_and_command(line)[0]) for line in sample.contents.sample} - {"gm"}
    return "GM" if fold(name) in players else name


def open_sample(pending: PendingWrite, sample: Adventure, decode: Decode) -> None:
    """Unpack a game's sample, seat its players by its script, and start its first scene."""
    unpacker = Unpacker(pending, sample, lambda picture: as_it_is(picture) or decode(picture), trusted=True)
    unpacker.unpack()
    grammar = grammar_of(pending.table.game)
    for name, line in map(seat_and_command, sample.contents.sample):
        seat = seat_named(pending.table.context(pending.table.gm), name) or seat_someone(pending, name, "player")
        command, decider = grammar.parse(unpacker.text(line)), pending.decider()
        decider.decide(seat.id, command)
        pending.stage(decider, seat.id, "adventure")
    for scene in pending.table.setup.prepared.scenes[:1]:
        unpacker.act(partial(_start_first, scene, grammar))


def _start_first(scene: PreparedScene, grammar: Grammar, _: Context) -> Decision:
    yield ScenePlayed(scene.id)
    yield from start(scene, grammar)


def save_new(db: Database, pending: PendingWrite) -> TableInfo:
    """Save a table, or raise `Collision` if its name is taken. It is hidden until it is whole, and others play on."""
    with Import(db, pending.table.game.name) as arrival:
        changes = pending.finish().at_table(id := arrival.id)
        images = changes.images or ImageChanges()
        parts = chain(
            (Changes(id, images=ImageChanges(some)) for some in in_batches(images.added, attrgetter("size"))),
            (Changes(id, pages=some) for some in in_batches(changes.pages, _weight)),
            [replace(changes, pages=[], images=replace(images, added=[]), listing={})],
        )
        for part in parts:
            with arrival.writing() as connection:
                log.write(connection, [part])
        arrival.finish(listing := TableInfo(id, pending.cached.listing.name, pending.table.game.name), pending.due)
    return listing


def _weight(change: PageChange) -> int:
    return PAGE_COST + sum(len(each.text) for each in change.versions)


def seat_someone(pending: PendingWrite, name: str, role: Role) -> Seat:
    if pending.table.setup.archived:
        raise Refused("This table is archived, so nobody can join it.")
    pending.act(PUBLIC, "join", lambda ctx: join(ctx, name, role))
    return pending.table.setup.seats[len(pending.table.setup.seats)]
