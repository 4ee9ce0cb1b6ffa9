"""What a decision is made of: events that change the state, and news for an audience.

Nobody ever reads an event. A seat learns only what is told to an audience that holds it, and what a view adds for it.
"""

from typing import ClassVar, Generic, Literal, TypeVar

from msgspec import Struct

S = TypeVar("S")


class Event(Struct, Generic[S], frozen=True, tag_field="event"):
    """An outcome, stored for good under a name and version such as `tag="burned.1"`.

    A stored event never changes its meaning: a new shape is a new version beside the old one.
    """

    lasting: ClassVar[bool] = False
    """Undo leaves it in place, so `apply` must do nothing if what it speaks of is gone."""

    reveals: ClassVar[bool] = False
    """It uncovers a secret or a coin, so only the GM may undo it."""

    def apply(self, state: S) -> S:
        """Give the next state. This records, and never judges."""
        raise NotImplementedError


class Audience(Struct, frozen=True):
    """Who is told. The parts add up."""

    seats: tuple[int, ...] = ()
    gm: bool = False
    scene: int | None = None
    """Everyone who may see this scene, which is the whole table unless it is private."""
    scenes: tuple[int, ...] = ()
    """The members of these private scenes, for news that belongs to no one of them."""


OPEN_TABLE = 0
"""The scene of whatever happens outside any private scene."""

EVERYONE = Audience(scene=OPEN_TABLE)
GM = Audience(gm=True)

Kind = Literal["story", "talk", "rules", "whisper", "scene", "revision"]
"""A "scene" is a heading. A "revision" says that an earlier entry was edited, erased or undone."""


class Message(Struct, frozen=True):
    """An entry for the feeds of an audience. With `by` it is a post: somebody's own words, in Markdown."""

    to: Audience
    text: str
    kind: Kind = "rules"
    by: str = ""
    quote: int | None = None
    """The number of the public entry that it answers."""
    author: int | None = None
    """The seat that wrote it, if that is not the one whose command this is."""


class Revision(Struct, frozen=True):
    """A change to a post, which lives in the feeds alone."""

    origin: int
    part: int
    text: str | None
    """None erases it."""
