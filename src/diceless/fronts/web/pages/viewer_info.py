"""What templates are told of the viewer and their table.

A template is handed only plain values that were built from one seat's `View`, never the view, the service or a
character's id. So a mistake in a template, a game's own included, cannot show a secret.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import msgspec

from diceless.fronts.web.pages.games import GameInfo, game_info
from diceless.fronts.web.pages.visitors import Viewer, table_url
from diceless.kit.commands import fields_of, fields_to_ask
from diceless.kit.display import Offer, Prompt
from diceless.kit.people import Character, Role
from diceless.language.grammar import Grammar
from diceless.service.results import CommandFields


@dataclass(frozen=True)
class SeatInfo:
    id: int
    name: str
    role: Role
    away: bool
    mine: bool
    held: bool
    """The visitor may switch to it."""


@dataclass(frozen=True)
class CharacterInfo:
    name: str
    mine: bool
    hidden: bool
    played_by: str
    """Its player's name, or words such as "hidden NPC"."""


@dataclass(frozen=True)
class ViewerInfo:
    table: str
    game: GameInfo
    archived: bool
    seat: int
    name: str
    role: Role
    away: bool
    is_host: bool
    seats: list[SeatInfo]
    linked_seat: int | None
    """The seat that links must name, if the visitor holds several."""
    grammar: Grammar
    """The declarations of the commands."""
    readers_keys: Mapping[bytes, str] = field(default_factory=dict)
    """For each known offer that carries prose, by `_identity`: who would read that prose."""
    picture: object = None
    prompts: list[Prompt] = field(default_factory=list)

    @property
    def is_gm(self) -> bool:
        return self.role == "gm"

    @property
    def switches(self) -> list[SeatInfo]:
        """Give the seats that the visitor can switch between, if there are several."""
        return [seat for seat in self.seats if seat.held] if self.linked_seat else []

    def url(self, path: str = "", **query: object) -> str:
        """Give a link to one of the table's pages, for this seat."""
        return table_url(self.table, path, **{"seat": self.linked_seat, **query})

    def needs_form(self, offer: Offer) -> bool:
        """Must the offer open a form, to ask for more or to say who would read its prose?"""
        asks = fields_to_ask(self.grammar.command(offer.verb), offer)
        return bool(asks) or (_has_prose(self.grammar, offer) and not self.readers_key(offer))

    def readers_key(self, offer: Offer) -> str:
        return self.readers_keys.get(_identity(offer), "") if self.readers_keys else ""


def viewer_info(viewer: Viewer, offers: Iterable[Offer] = ()) -> ViewerInfo:
    """`offers` are those that will be drawn as buttons."""
    view, me = viewer.view, viewer.view.me
    seats = [SeatInfo(s.id, s.name, s.role, s.away, s.id == me.id, s.id in viewer.held) for s in view.seats]
    readers_keys = {
        _identity(offer): view.readers_of(CommandFields(offer.verb, offer.values)).key
        for offer in offers
        if _has_prose(view.grammar, offer) and not view.asks(offer)
    }
    return ViewerInfo(
        table=view.name,
        game=game_info(view.game),
        archived=view.archived,
        seat=me.id,
        name=me.name,
        role=me.role,
        away=me.away,
        is_host=viewer.visitor.host,
        seats=seats,
        linked_seat=viewer.linked_seat,
        grammar=view.grammar,
        readers_keys=readers_keys,
    )


def with_picture(viewer: Viewer, prompts: Iterable[Prompt] = ()) -> ViewerInfo:
    """Give what a game's own macros are handed: `viewer_info`, the game's picture, and these prompts."""
    shown = list(prompts)
    info = viewer_info(viewer, (offer for prompt in shown for offer in prompt.offers))
    return replace(info, picture=viewer.view.picture, prompts=shown)


def character_info(viewer: ViewerInfo, character: Character) -> CharacterInfo:
    players = (seat.name for seat in viewer.seats if seat.id == character.seat and seat.role != "spectator")
    otherwise = "played by the GM" if character.seat else "hidden NPC" if character.hidden else "NPC"
    return CharacterInfo(character.name, character.seat == viewer.seat, character.hidden, next(players, otherwise))


def _has_prose(grammar: Grammar, offer: Offer) -> bool:
    return any(each.place.long and offer.values.get(each.name) for each in fields_of(grammar.command(offer.verb)))


def _identity(offer: Offer) -> bytes:
    return msgspec.json.encode((offer.verb, offer.values))
