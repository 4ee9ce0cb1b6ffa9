"""What templates are told of the viewer and their table.

A template is handed only plain values that were built from one seat's `View`, never the view, the service or a
character's id. So a mistake in a template, a game's own included, cannot show a secret.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from diceless.fronts.web.pages.games import GameInfo, game_info
from diceless.fronts.web.pages.visitors import Viewer, table_url
from diceless.kit.commands import fields_of, fields_to_ask
from diceless.kit.display import Offer, Prompt
from diceless.kit.people import Character, Role
from diceless.language.grammar import Grammar
from diceless.service.read.views import View
from diceless.service.results import CommandFields

LEARNER = "Student"  # the name of the one seat at a practice table


class SeatInfo(Struct, frozen=True):
    id: int
    name: str
    role: Role
    away: bool
    mine: bool
    held: bool
    """The visitor may switch to it."""


class CharacterInfo(Struct, frozen=True):
    name: str
    mine: bool
    hidden: bool
    played_by: str
    """Its player's name, or words such as "hidden NPC"."""
    picture: object = None
    """What the game's `sheet_picture` gave, where its sheet is drawn."""
    is_npc: bool = False


class ViewerInfo(Struct, frozen=True):
    table: str
    game: GameInfo
    archived: bool
    seat: int
    name: str
    role: Role
    is_gm: bool
    """The seat is shown the GM's tools. Someone who holds it only to practise alone is not."""
    away: bool
    in_private: bool
    """The seat is in a private scene."""
    is_host: bool
    seats: list[SeatInfo]
    linked_seat: int | None
    """The seat that links must name, if the visitor holds several."""
    entry_link: str
    """A link to an entry, for this seat, without the label that ends it."""
    shared_link: str
    """The same for anybody."""
    grammar: Grammar
    """The declarations of the commands."""
    readers_keys: Mapping[bytes, str] = {}
    """For each known offer that carries prose, by `_identity`: who would read that prose."""
    picture: object = None
    prompts: Sequence[Prompt] = ()
    unfolded: Collection[str] | None = ()
    """The keys of the folds that the page has open. None stands for all, on a page that cannot ask for more."""

    @property
    def switches(self) -> list[SeatInfo]:
        """Give the seats that the visitor can switch between, if there are several."""
        return [seat for seat in self.seats if seat.held] if self.linked_seat else []

    def opened(self, fold: str) -> bool:
        return self.unfolded is None or fold in self.unfolded

    def url(self, path: str = "", **query: object) -> str:
        """Give a link to one of the table's pages, for this seat."""
        return table_url(self.table, path, **{"seat": self.linked_seat, **query})

    def needs_form(self, offer: Offer) -> bool:
        """Must the offer open a form, to ask for more or to say who would read it?"""
        if self.in_private and self.grammar.command(offer.verb).tells_everyone:
            return True
        fields = _fields(self.grammar, offer.verb)
        return fields.asks(offer) or (fields.has_prose(offer) and not self.readers_key(offer))

    def readers_key(self, offer: Offer) -> str:
        return self.readers_keys.get(_identity(offer), "") if self.readers_keys else ""


def is_practice(view: View) -> bool:
    return view.name.startswith(f"{view.game.title} practice") and [each.name for each in view.seats] == [LEARNER]


def viewer_info(viewer: Viewer, offers: Iterable[Offer] = ()) -> ViewerInfo:
    """`offers` are those that will be drawn as buttons."""
    view, me = viewer.view, viewer.view.me
    return ViewerInfo(
        table=view.name,
        game=game_info(view.game),
        archived=view.archived,
        seat=me.id,
        name=me.name,
        role=me.role,
        is_gm=me.role == "gm" and not is_practice(view),
        away=me.away,
        in_private=bool(me.scene),
        is_host=viewer.visitor.host,
        seats=[SeatInfo(s.id, s.name, s.role, s.away, s.id == me.id, s.id in viewer.held) for s in view.seats],
        linked_seat=viewer.linked_seat,
        entry_link=viewer.url(at=""),
        shared_link=table_url(view.name, at=""),
        grammar=view.grammar,
        readers_keys=_readers_keys(view, offers),
    )


def with_picture(viewer: Viewer) -> ViewerInfo:
    """Give what a game's own macros are handed."""
    return replace(viewer_info(viewer), picture=viewer.view.picture)


def with_play(info: ViewerInfo, view: View, prompts: Sequence[Prompt], unfolded: Collection[str] | None) -> ViewerInfo:
    """Add what the table page is drawn from: the game's picture, the prompts, and the open folds."""
    keys = _readers_keys(view, [offer for prompt in prompts for offer in prompt.offers])
    return replace(info, readers_keys=keys, picture=view.picture, prompts=prompts, unfolded=unfolded)


def character_info(viewer: ViewerInfo, character: Character) -> CharacterInfo:
    players = (seat.name for seat in viewer.seats if seat.id == character.seat and seat.role != "spectator")
    hidden = character.hidden and viewer.is_gm  # A player who knows of it has met it.
    otherwise = f"played by the {viewer.game.gm_title}" if character.seat else "hidden " * hidden + "NPC"
    mine, played_by = character.seat == viewer.seat, next(players, otherwise)
    return CharacterInfo(character.name, mine, hidden, played_by, is_npc=character.seat is None)


class _Fields(NamedTuple):
    """The names of a command's fields, for quick questions about its offers."""

    every: frozenset[str]
    required: frozenset[str]
    prose: frozenset[str]

    def asks(self, offer: Offer) -> bool:
        return not (self.every.isdisjoint(offer.ask) and self.required <= offer.values.keys())

    def has_prose(self, offer: Offer) -> bool:
        values: dict[str, Any] = offer.values
        return not self.prose.isdisjoint(values) and any(map(values.get, self.prose))


@cache
def _fields(grammar: Grammar, verb: str) -> _Fields:
    command = grammar.command(verb)
    every, required = fields_of(command), fields_to_ask(command, Offer("", verb))
    prose = (each for each in every if each.place.long)
    return _Fields(*(frozenset(each.name for each in fields) for fields in (every, required, prose)))


def _readers_keys(view: View, offers: Iterable[Offer]) -> dict[bytes, str]:
    grammar = view.grammar
    return {
        _identity(offer): view.readers_of(CommandFields(offer.verb, offer.values)).key
        for offer in offers
        if offer.values and (fields := _fields(grammar, offer.verb)).has_prose(offer) and not fields.asks(offer)
    }


def _identity(offer: Offer) -> bytes:
    return msgspec.json.encode((offer.verb, offer.values))
