"""Posts: the story, table talk, whispers and notes."""

from typing import Annotated

from diceless.kit.commands import As, Keyword, Subject, Text
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.events import Audience, Tell
from diceless.kit.names import find, fold, listed
from diceless.kit.people import Seat, Spoke
from diceless.table.ruling import TableCommand
from diceless.table.table import Table

Quote = Annotated[int | None, Keyword(help="The number of a public entry to quote", shown="N")]


def _bearers(at: Context) -> dict[str, dict[int, Seat]]:
    """Give the seats that answer to each folded name."""
    bearers: dict[str, dict[int, Seat]] = {}
    for name, seat in at.addresses():
        bearers.setdefault(fold(name), {})[seat.id] = seat
    return bearers


def _anyone(_: Table, at: Context) -> list[str]:
    shared = {name for name, seats in _bearers(at).items() if len(seats) > 1}
    seats = ["@" * (fold(seat.name) in shared) + seat.name for seat in at.present() if seat.id != at.me.id]
    played = (each.name for each in at.known() if at.owner(each.id).id != at.me.id)
    return seats + [name for name in played if fold(name) not in shared and not name.startswith("@")]


class Say(TableCommand, frozen=True, kw_only=True, tag="say"):
    """Post to the story, in character. The GM narrates, or speaks as an NPC."""

    examples = ("say: I knock twice, and wait.", "say as Ferryman: Two coins.", "say quote 12: You promised.")
    actor: As = ""
    quote: Quote = None
    text: Annotated[str, Text(help="What happens, or what is said")]

    def decide(self, state: Table, at: Context) -> Decision:
        speaker = "GM" if at.is_gm else at.me.name
        if self.actor or (not at.is_gm and any(map(at.controls, at.known()))):
            character = at.actor(self.actor)
            yield from (Spoke(each.character, each.scene) for each in at.bring_in([character], at.me.scene))
            speaker = at.acting(character.id)
        yield Tell(Audience(scene=at.me.scene), self.text, "story", speaker, self.quote)


class Ooc(TableCommand, frozen=True, kw_only=True, tag="ooc"):
    """Talk at the table, out of character."""

    role = "anyone"
    examples = ("ooc: Back in five minutes.",)
    quote: Quote = None
    text: Annotated[str, Text(help="What you say")]

    def decide(self, state: Table, at: Context) -> Decision:
        yield Tell(Audience(scene=at.me.scene), self.text, "talk", f"{at.me.name} (ooc)", self.quote)


class Whisper(TableCommand, frozen=True, kw_only=True, tag="whisper"):
    """Write to one seat, or to a character's player. Nobody else sees it, not even the GM."""

    role = "anyone"
    secret = True
    examples = ("whisper Old Tenzin: I have the key.",)
    to: Annotated[str, Subject(help="A seat or a character", shown="NAME", choices=_anyone)]
    actor: As = ""
    text: Annotated[str, Text(help="What you whisper")]

    def decide(self, state: Table, at: Context) -> Decision:
        to = at.seat(self.to)
        if to.id == at.me.id and not at.is_gm:
            raise Refused("That is you. To write something for yourself, use “note: …”.")
        whom = to.name
        if not self.to.startswith("@"):
            name = find(self.to, dict(at.addresses()), "seat or character")
            if len(meant := _bearers(at)[fold(name)]) > 1:
                choices = listed((f"“@{seat.name}”" for seat in meant.values()), "or")
                raise Refused(f"“{name}” could mean two people, so nothing was sent. Whisper to {choices}.")
            if any(each.name == name and each.seat is None for each in at.known()):
                whom = f"{name} ({to.name})"
        yield Tell(Audience((at.me.id, to.id)), self.text, "whisper", f"{self._speaker(at)} whispers to {whom}")

    def _speaker(self, at: Context) -> str:
        if not self.actor:
            return at.me.name
        character = at.actor(self.actor)
        if character.hidden:
            raise Refused(f"That would give away {character.name}, who is hidden. Leave out “as”, or “reveal” first.")
        return f"{character.name} ({at.me.name})"


class Note(TableCommand, frozen=True, kw_only=True, tag="note"):
    """Write a note that only you can read."""

    role = "anyone"
    secret = True
    examples = ("note: The abbot is lying.",)
    text: Annotated[str, Text(help="Your note")]

    def decide(self, state: Table, at: Context) -> Decision:
        yield Tell(Audience((at.me.id,)), self.text, "whisper", "Note")
