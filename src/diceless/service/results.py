"""What goes in and out of the service."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from diceless.kit.commands import Command
from diceless.kit.decisions import Reply, SlowReply
from diceless.kit.display import Offer, Panel
from diceless.kit.errors import DicelessError
from diceless.kit.events import OPEN_TABLE, Kind
from diceless.kit.people import Seat
from diceless.kit.text.links import without_hidden_titles
from diceless.kit.text.names import joined, titled
from diceless.kit.text.plain import hanging, plain
from diceless.kit.words import ERASED
from diceless.language.grammar import Grammar

_GM = re.compile(r"^GM(?=$| \(ooc\)$| whispers to )|(?<=\(by the )GM(?=\)$)", re.IGNORECASE)


class CommandFields(Struct, frozen=True):
    """A command by its fields, from a form, a button or a program."""

    verb: str
    values: Mapping[str, Any] = {}


def read_command(grammar: Grammar, given: str | CommandFields, partly: bool = False) -> Command[Any]:
    return grammar.parse(given) if isinstance(given, str) else grammar.build(given.verb, given.values, partly)


class Readers(Struct, frozen=True):
    """Who would read something."""

    key: str
    """Opaque. Two keys are equal when the readers and the scene are the same."""
    text: str
    """Such as "everyone", or "Ann and the GM, in The Cellar"."""


class Request(Struct, frozen=True):
    table: str
    seat: int
    command: str | CommandFields
    key: str | None = None
    """An idempotency key: a repeat from this seat gets the first answer, and acts once."""
    prompt: str | None = None
    """The version of the prompt whose button this is. It is refused if the seat is no longer offered that."""
    readers: str | None = None
    """The key of the readers that the writer was shown. Words that would go to any others are held."""
    check: Callable[[], object] | None = None
    """Raises if the sender no longer has the seat. It may rely on `SignIns`: after a sign-out it is asked again."""


class Result(Struct):
    ok: bool
    reply: str
    """For the seat that gave the command: what it was told, then `said`, then the panels as text."""
    data: dict[str, Any] = {}
    said: str = ""
    """The part of `reply` that is in neither the feed nor a panel."""
    panels: tuple[Panel, ...] = ()
    offers: tuple[Offer, ...] = ()
    news: list[tuple[tuple[int, ...] | None, str]] = []
    """Each message that the command produced, with its readers (None for all). It holds every seat's secrets."""
    places: Sequence[int] = ()
    """The `seq` of each entry that the command added to its own seat's feed."""
    seats: Mapping[int, Seat] = {}
    later: SlowReply | None = None
    """The part of the reply that has yet to be computed."""
    gm_title: str = "GM"
    """For a refusal that `later` may end in."""
    stale: bool = False
    """Refused, because the button's prompt is out of date."""
    held: Readers | None = None
    """Refused, because the words would now go to these readers, and not to those whom the writer was shown."""
    reused: bool = False
    """Refused, because the idempotency key was used for another command."""
    arrived: bool = False
    """With `reused`: that other command was accepted."""
    for_buttons: str | None = None
    """What to show instead of `said` to someone who pressed a button, if `said` names commands."""

    @property
    def told(self) -> dict[str, list[str]]:
        """Give the text that the command added to each seat's feed. It holds every seat's secrets."""
        told: dict[str, list[str]] = {}
        for readers, text in self.news:
            for seat in self.seats.values():
                if not seat.removed and (readers is None or seat.id in readers):
                    told.setdefault(seat.name, []).append(text)
        return told

    @property
    def beside_feed(self) -> str:
        return "\n".join(filter(None, (self.said, *map(plain, self.panels))))

    def add_automatic(self, unasked: "Result", seat: int) -> None:
        """Add the messages of an automatic move that the command set off, such as an opponent's."""
        self.news, self.seats = self.news + unasked.news, unasked.seats
        if self.ok:
            heard = (text for readers, text in unasked.news if readers is None or seat in readers)
            self.reply = "\n".join(filter(None, (self.reply, *heard)))

    def add(self, reply: Reply) -> None:
        self.said = joined(reply.text, reply.typed)
        self.for_buttons = reply.text if reply.typed else None
        self.data, self.panels, self.offers = reply.data, reply.panels, reply.offers
        self.reply = "\n".join(filter(None, (self.reply, self.beside_feed)))


def refusal(why: DicelessError, gm_title: str) -> Result:
    said, clicked = titled(str(why), gm_title), titled(why.for_buttons, gm_title)
    return Result(False, said, said=said, for_buttons=None if clicked == said else clicked)


class Quote(Struct, frozen=True):
    label: str
    by: str
    start: str
    """The first words of what is quoted, as it reads now."""
    struck: bool = False

    @property
    def mark(self) -> str:
        """Give what follows the start, if what is quoted no longer stands."""
        return f" [{_struck_as(self.by)}]" * self.struck


def _struck_as(by: str) -> str:
    """A post may have been sent back, which undoes nothing."""
    return "struck out" if by else "undone"


class Passage(Struct, frozen=True):
    """Somebody's words within one of the table's own lines, such as a goal."""

    label: str
    """What `edit` and `erase` call them: "12.2" for the second in entry 12."""
    text: str
    author: int


class Face(Struct, frozen=True):
    """How someone is pictured, as one seat may know it."""

    colour: int
    """From 1 to 12, or 0 for the GM."""
    portrait: str = ""
    """The Markdown of a picture, if there is one."""


WHISPERS = -1
"""The `Entry.thread` of a private entry that belongs to no scene, such as a whisper or a note."""


class Entry(Struct, frozen=True):
    """One entry of one seat's feed."""

    seq: int
    """Its place in this seat's feed: 1, 2, 3, with no gaps."""
    label: str
    """What commands call it: "12" for the 12th public entry, the same for all; "p3" for this seat's 3rd private one."""
    kind: Kind
    by: str
    """The speaker. If there is one, `body` is their Markdown; if not, it is the table's own plain text."""
    body: str
    at: float
    author: int
    """The seat that posted it; 0 unless it is a post."""
    scene: str = ""
    """The name of the private scene that it belongs to, if any."""
    quote: Quote | None = None
    struck: bool = False
    edited: bool = False
    words: tuple[Passage, ...] = ()
    scene_runs: bool = False
    """Its private scene has not ended."""
    face: Face = Face(0)
    """How a post's speaker is pictured now."""
    thread: int = OPEN_TABLE
    """Its private scene's `Scene.key`; or `WHISPERS`; or `OPEN_TABLE` if it is public."""
    reminds: str | None = None
    """As in `Message`."""

    @property
    def private(self) -> bool:
        return self.label.startswith("p")

    @property
    def erased(self) -> bool:
        return not self.body

    @property
    def breaks_in_words(self) -> bool:
        """Does its first line end in the middle of what someone typed?"""
        first, lines = self.body.partition("\n")[0], (each.text.partition("\n") for each in self.words)
        return any(rest and first.endswith(start) for start, _, rest in lines)

    def titled(self, gm_title: str) -> "Entry":
        """Give the entry for people to read, with the game's own word for its GM. Programs get "GM" in every game."""
        if gm_title == "GM" or not (self.quote or "gm" in self.by.lower() or "GM" in self.body):
            return self
        if quote := self.quote:
            start = quote.start if quote.by else titled(quote.start, gm_title)
            quote = replace(quote, by=_GM.sub(gm_title, quote.by), start=start)
        body = self.body if self.by else titled(self.body, gm_title, (each.text for each in self.words))
        return replace(self, by=_GM.sub(gm_title, self.by), body=body, quote=quote)

    @property
    def struck_as(self) -> str:
        """Give the label for a struck entry."""
        return _struck_as(self.by)

    @property
    def text(self) -> str:
        """Give the whole entry as plain text."""
        text = message_text(self.kind, self.by, self.body or ERASED, self.scene)
        if self.quote:
            text = f"> {message_text('story', self.quote.by, self.quote.start, '')}{self.quote.mark}\n{text}"
        return text + " [edited]" * self.edited + f" [{self.struck_as}]" * self.struck


def message_text(kind: Kind, by: str, body: str, scene: str) -> str:
    """Give a message as plain text, for scripts, the API and chat. The lines that continue it are indented."""
    body = without_hidden_titles(body)
    if kind == "scene":
        return hanging(f"Private scene: {body}" if scene else f"Scene: {body}")
    text = f"{by}: {body}" if by else body
    return hanging(f"[{scene}] {text}" if scene else text)
