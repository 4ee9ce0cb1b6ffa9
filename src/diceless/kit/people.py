"""Seats, scenes and the cast: who is at the table, and who plays whom. A game keeps its own sheets by character id."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from diceless.kit.events import EVERYONE, OPEN_TABLE, Audience, Event
from diceless.kit.words import Words

Role = Literal["gm", "player", "spectator"]


class Seat(Struct, frozen=True):
    id: int
    name: str
    role: Role
    scene: int = OPEN_TABLE
    """The private scene that it is in, if any."""
    away: bool = False
    removed: bool = False


PUBLIC = 0
ONLOOKER = Seat(PUBLIC, "Someone", "spectator")
"""The seat of the public, which has no rights: a chat channel, or the reader of a public export."""


class Scene(Struct, frozen=True):
    """A private scene. Its members and the GM see it, also after it has ended."""

    id: int
    title: Words
    members: tuple[int, ...]
    first_conflict: int
    """The number of its first conflict."""
    ended: bool = False

    @property
    def key(self) -> int:
        """Identify it to its members. Its id would tell them how many others there have been."""
        return self.first_conflict // 100

    @property
    def name(self) -> str:
        return self.title.text or f"Scene {self.key}"


class Character(Struct, frozen=True):
    """A player's character or an NPC. Show its name, never its id: a gap in the ids would betray a hidden NPC."""

    id: int
    name: str
    seat: int | None
    """Its player; None for an NPC."""
    hidden: bool = False
    scenes: tuple[int, ...] = ()
    """For a hidden NPC, the private scenes that have met it."""
    retired: bool = False
    first_name: str = ""
    """The name that it was made with, by which a prepared scene finds it. A hidden NPC's may be a secret."""
    page: int = 0
    """The id of an NPC's page in the notebook, if it has one."""

    @property
    def known_to(self) -> Audience:
        if not self.hidden:
            return EVERYONE
        return Audience(scene=self.scenes[0]) if len(self.scenes) == 1 else Audience(gm=True, scenes=self.scenes)


class Portrait(Struct, frozen=True):
    scene: int
    """The running private scene that alone sees it, or the open table."""
    picture: Words
    """The Markdown of one picture. It is empty if the portrait was removed in that scene."""


class Cast(Struct, frozen=True):
    characters: dict[int, Character] = {}
    playing: dict[int, int] = {}
    """For each seat, the character that it acts as by default."""
    portraits: dict[int, tuple[Portrait, ...]] = {}
    """For each character, oldest first. A seat is shown the newest that it may see."""
    in_scene: dict[int, tuple[int, ...]] = {}
    """For the open table and each running private scene, the NPCs who are there, in the order that they came."""


class CastEvent(Event[Cast], frozen=True):
    pass


class Entered(CastEvent, frozen=True, tag="table.entered.1"):
    character: int
    name: str
    seat: int | None
    hidden: bool = False

    def apply(self, state: Cast) -> Cast:
        character = Character(self.character, self.name, self.seat, self.hidden, first_name=self.name)
        playing = state.playing if self.seat is None else state.playing | {self.seat: self.character}
        return replace(state, characters=state.characters | {self.character: character}, playing=playing)


class Revealed(CastEvent, frozen=True, tag="table.revealed.1"):
    reveals = True
    character: int
    scene: int = OPEN_TABLE

    def apply(self, state: Cast) -> Cast:
        met = state.characters[self.character]
        hidden = met.hidden and self.scene != OPEN_TABLE
        return _changed(state, self.character, hidden=hidden, scenes=(*met.scenes, self.scene) if hidden else ())


class RevealedByPost(Revealed, frozen=True, tag="table.spoke.1"):
    """A hidden NPC is revealed by speaking. Undo leaves posts in place, so it leaves this too."""

    lasting = True

    def apply(self, state: Cast) -> Cast:
        return Revealed.apply(self, state) if self.character in state.characters else state


class Renamed(CastEvent, frozen=True, tag="table.renamed.1"):
    character: int
    name: str

    def apply(self, state: Cast) -> Cast:
        return _changed(state, self.character, name=self.name)


class NamesakeRenamed(CastEvent, frozen=True, tag="table.gave-way.1"):
    """A character is renamed because an undo or a post has made another share its name. Undo leaves this in place."""

    lasting = True

    character: int
    was: str
    name: str

    def apply(self, state: Cast) -> Cast:
        found = state.characters.get(self.character)
        return _changed(state, self.character, name=self.name) if found and found.name == self.was else state


class PageGiven(CastEvent, frozen=True, tag="table.page-given.1"):
    """An NPC gets a page, or loses it. Undo leaves pages in place, so it leaves this too."""

    lasting = True

    character: int
    page: int

    def apply(self, state: Cast) -> Cast:
        return _changed(state, self.character, page=self.page) if self.character in state.characters else state


class Given(CastEvent, frozen=True, tag="table.given.1"):
    character: int
    seat: int

    def apply(self, state: Cast) -> Cast:
        others = {seat: played for seat, played in state.playing.items() if played != self.character}
        return replace(_changed(state, self.character, seat=self.seat), playing=others | {self.seat: self.character})


class Retired(CastEvent, frozen=True, tag="table.retired.1"):
    character: int

    def apply(self, state: Cast) -> Cast:
        return _changed(state, self.character, retired=True)


class Unretired(CastEvent, frozen=True, tag="table.unretired.1"):
    character: int

    def apply(self, state: Cast) -> Cast:
        return _changed(state, self.character, retired=False)


class Appeared(CastEvent, frozen=True, tag="table.appeared.1"):
    """An NPC comes into a scene by a rules action, such as a conflict."""

    character: int
    scene: int

    def apply(self, state: Cast) -> Cast:
        there = state.in_scene.get(self.scene, ())
        if self.character in there or self.character not in state.characters:
            return state
        return replace(state, in_scene=state.in_scene | {self.scene: (*there, self.character)})


class Brought(Appeared, frozen=True, tag="table.brought.1"):
    """An NPC comes into a scene by speaking, or by the GM's word. Undo leaves this in place."""

    lasting = True


class LeftScene(CastEvent, frozen=True, tag="table.left-scene.1"):
    lasting = True
    scene: int
    characters: tuple[int, ...]

    def apply(self, state: Cast) -> Cast:
        staying = tuple(each for each in state.in_scene.get(self.scene, ()) if each not in self.characters)
        return replace(
            state, in_scene={key: its for key, its in (state.in_scene | {self.scene: staying}).items() if its}
        )


class PortraitsSet(CastEvent, frozen=True, tag="table.portraits-set.1"):
    lasting = True
    character: int
    portraits: tuple[Portrait, ...]

    def apply(self, state: Cast) -> Cast:
        if self.character not in state.characters:
            return state
        return replace(state, portraits=state.portraits | {self.character: self.portraits})


def _changed(cast: Cast, character: int, **changes: object) -> Cast:
    return replace(cast, characters=cast.characters | {character: replace(cast.characters[character], **changes)})
