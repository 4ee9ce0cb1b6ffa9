"""A new table's first records, and new seats."""

from collections.abc import Mapping
from typing import Any

from diceless.kit import limits
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Then
from diceless.kit.errors import Refused, Unreadable
from diceless.kit.events import Event
from diceless.kit.game import Game
from diceless.kit.names import new_name
from diceless.kit.people import PUBLIC, Role, Seat
from diceless.service.adventure import beats
from diceless.service.catalogue import grammar_of
from diceless.service.draft import Draft
from diceless.table.company import Opened
from diceless.table.house_rules import Rule
from diceless.table.seating import join, seat_named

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


def open_table(draft: Draft, gm: str, pack: Event[Any] | None, rules: Mapping[str, str], sample: bool) -> None:
    game = draft.table.game

    def first(at: Context) -> Decision:
        yield Opened(game.name, sample)
        yield from join(at, gm, "gm")
        if pack:
            yield pack
        for name, value in rules.items():
            if at.rules.get(name) != value:
                yield Then(Rule(name=name, value=value), GM_SEAT)

    draft.opened.counts = dict.fromkeys(range(limits.SEATS), 0)  # Nothing is stored yet, so there is nothing to ask.
    draft.act(PUBLIC, "open", first)
    for name, line in beats(game)[0].lines if sample else ():
        seat = seat_named(draft.table.context(draft.table.gm), name) or seat_someone(draft, name, "player")
        ruling = draft.ruling()
        ruling.decide(seat.id, grammar_of(game).parse(line))
        draft.stage(ruling, seat.id, "adventure")


def seat_someone(draft: Draft, name: str, role: Role) -> Seat:
    if draft.table.company.archived:
        raise Refused("This table is archived, so nobody can join it.")
    draft.act(PUBLIC, "join", lambda at: join(at, name, role))
    return draft.table.company.seats[len(draft.table.company.seats)]
