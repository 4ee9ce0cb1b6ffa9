"""The story as one seat saw it, in chapters. Every format draws these few values."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from diceless.export.prose import excerpt
from diceless.kit.events import OPEN_TABLE
from diceless.kit.people import PUBLIC
from diceless.kit.text.direction import isolated
from diceless.kit.text.names import listed
from diceless.kit.text.sanitising import printable
from diceless.kit.text.zones import tzinfo_of
from diceless.service.read.views import View
from diceless.service.results import WHISPERS, Entry


class Chapter(Struct, frozen=True):
    title: str
    day: str
    entries: Iterator[Entry]
    """Read lazily, so use them up before asking for the next chapter."""


class Story:
    def __init__(self, view: View) -> None:
        self._view, self._zone = view, tzinfo_of(view.zone or "UTC")
        self.title, self.image = view.name, view.image
        self.subtitle = f"A game of {view.game.title}"
        self.told = "The public story" if view.me.id == PUBLIC else isolated(f"As {view.me.name} saw it")
        # Someone who has gone is still in the cast, as long as a character is or was theirs.
        roles = {each.seat: "player" for each in view.characters_ever} | {seat.id: seat.role for seat in view.seats}
        self.authors = [name for seat, name in view.seat_names.items() if roles.get(seat) in ("gm", "player")]
        title = "game master" if view.game.gm_title == "GM" else view.game.gm_title
        self.cast = [f"{view.gm.name}, the {title}"]
        for seat, name in view.seat_names.items():
            if roles.get(seat) == "player":
                played = listed(each.name for each in view.characters_ever if each.seat == seat)
                self.cast.append(f"{name}, as {played}" if played else name)
        self.cast = [*map(isolated, self.cast)]
        self.ended = datetime.fromtimestamp(view.feed.last_at, self._zone)

    def chapters(self) -> Iterator[Chapter]:
        """Give a chapter for each public scene. A private scene's entries stay in the chapter where they happened."""
        opening: Entry | None = None

        def opened_by(entry: Entry) -> Entry:
            nonlocal opening
            if opening is None or _opens(entry):
                opening = entry
            return opening

        for first, entries in groupby(self._view.feed.all_after(0), opened_by):
            day = datetime.fromtimestamp(first.at, self._zone)
            rest = _with_headings(readable(self._view, each) for each in entries if _is_told(each))
            yield Chapter(first.body if _opens(first) else "Prologue", f"{day.day} {day:%B %Y}", rest)


def _opens(entry: Entry) -> bool:
    return entry.kind == "scene" and not (entry.scene or entry.struck)


def _is_told(entry: Entry) -> bool:
    """A book leaves out the table's own whispers, such as reminders, and word of an edit: the entry is marked."""
    return not (_opens(entry) or entry.kind == "revision" or (entry.kind == "whisper" and not entry.by))


def _with_headings(entries: Iterator[Entry]) -> Iterator[Entry]:
    """Put an entry of the kind "scene" wherever play moves into a private scene or out of it. A whisper is in none."""
    thread = OPEN_TABLE
    for entry in entries:
        its = OPEN_TABLE if entry.thread == WHISPERS else entry.thread
        if entry.kind == "scene" or its != thread:
            thread, title = its, entry.body if entry.kind == "scene" else entry.scene
            yield replace(
                entry,
                kind="scene",
                by="",
                body=f"Private scene: {isolated(title, [title])}" if entry.scene else "At the open table",
            )
        if entry.kind != "scene":
            yield entry


def readable(view: View, entry: Entry) -> Entry:
    """Give an entry with the game's word for its GM, letters for private conflicts, and no markup in what it quotes."""
    if not entry.by and (body := view.lettered(entry.body)) != entry.body:
        entry = replace(entry, body=body)
    if entry.struck and entry.kind == "scene":  # It heads nothing any more.
        entry = replace(entry, kind="rules")
    quote = None if entry.erased else entry.quote
    if quote and quote.by:  # Its start may end inside markup, so read the whole post.
        quote = replace(quote, start=excerpt(view.feed.quoted_in_full(quote), 160) or quote.start)
    elif quote:
        quote = replace(quote, start=view.lettered(quote.start))
    return (replace(entry, quote=quote) if entry.quote else entry).titled(view.game.gm_title)


def remarks(entry: Entry) -> str:
    """Give an entry's notes, such as “private, edited”. A private scene's heading, or a whisper's byline, says that."""
    private = entry.private and not entry.scene and entry.kind != "whisper"
    notes = ("private" * private, "edited" * entry.edited, "erased" * entry.erased, entry.struck_as * entry.struck)
    return ", ".join(filter(None, notes))


def sentences(entry: Entry) -> str:
    """Give a rules message, in which no name or typed text can reorder the words beside it."""
    return printable(isolated(entry.body, (each.text for each in entry.words)))


def first_and_rest(entry: Entry) -> tuple[str, str]:
    """Split a rules message at its first line break. The rest is text that somebody typed, so formats indent it."""
    first, *rest = sentences(entry).splitlines() or [""]
    return first, "\n".join(rest).strip()


def quoted(entry: Entry) -> str:
    """Give the line that a post answers, as plain text."""
    quote = entry.quote
    if quote is None:
        return ""
    line = isolated(f"{quote.by}: {quote.start}", (quote.by, quote.start)) if quote.by else quote.start
    return line + quote.mark
