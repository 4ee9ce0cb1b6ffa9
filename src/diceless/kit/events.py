"""What deciding a command produces: events, which change the state, and messages for an audience.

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
    """If true, undo applies the event again afterwards. So `apply` must do nothing if what it refers to is gone."""

    reveals: ClassVar[bool] = False
    """If true, the event uncovers a secret or a coin flip, so only the GM may undo it."""

    gives_back: ClassVar[bool] = False
    """If true, a move is to be made again. That turn is its player's, so standing orders do not take it at once."""

    everywhere: ClassVar[bool] = False
    """If true, everyone learns of it, so it also changes the older sheets that those outside a private scene see."""

    def apply(self, state: S) -> S:
        """Give the next state. This only records the outcome: checking the rules is the job of `decide`."""
        raise NotImplementedError


class PostStruck(Event[S], frozen=True):
    """The base of an event that strikes out the posts of an earlier record, until it is undone.

    Send a "revision" message with it, so that open pages draw those posts again.
    """

    whole: ClassVar[bool] = False
    """If true, the table's own lines in that record are struck out too."""

    record: int
    """What `ctx.record` was when they were posted."""

    def apply(self, state: S) -> S:
        return state


class Audience(Struct, frozen=True):
    """Who gets a message: everyone whom any of the fields names."""

    seats: tuple[int, ...] = ()
    gm: bool = False
    scene: int | None = None
    """Everyone who may see this scene, which is the whole table unless it is private."""
    scenes: tuple[int, ...] = ()
    """The members of these private scenes. Unlike `scene`, this does not label the entry with a scene."""


OPEN_TABLE = 0
"""The scene of whatever happens outside any private scene."""

EVERYONE = Audience(scene=OPEN_TABLE)
GM = Audience(gm=True)

Kind = Literal["story", "talk", "rules", "whisper", "scene", "summary", "page", "revision"]
"""A "scene" is a heading, a "summary" a post that sums a scene up, and a "page" a shared page's card.

A "revision" says that an earlier entry has changed.
"""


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
    reminds: str | None = None
    """The key of the prompt that it reminds its reader of. It is a notice only while that turn lasts."""


class Revision(Struct, frozen=True):
    """A new text for a post. The post is named by its log record, and its place among that record's messages."""

    origin: int
    part: int
    text: str | None
    """None erases it."""
    byline: str = ""
    """The post's speaker, by which a search must still find it."""
    pictures: frozenset[str] = frozenset()
    """Those that its old text names."""
