"""Listing, searching and reading the pages that one seat may see. Any other is like one that does not exist."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from diceless.kit import limits
from diceless.kit.errors import Refused
from diceless.kit.events import Audience
from diceless.kit.hidden_npcs import ONCE_IT_APPEARS
from diceless.kit.pages import Part, StoredPage, Version
from diceless.kit.people import PUBLIC
from diceless.kit.text.links import LINK, Link, links_in
from diceless.kit.text.names import clipped, find, find_whole, fold
from diceless.service.notebook.access import Found, Page
from diceless.service.notebook.links import Links
from diceless.service.notebook.lookup import titles_in
from diceless.service.read.feed import Feed, search_words
from diceless.service.results import Entry, Readers
from diceless.service.write.audiences import EVERYONE, described
from diceless.store.notebook import reading
from diceless.store.notebook.writing import searched

_VERSIONS_LISTED = 200


class Text(NamedTuple):
    """One version of one part of a page. A part that was never written is empty, at version 0."""

    text: str
    version: int


class Change(NamedTuple):
    version: int
    author: str
    at: float


class Pin(NamedTuple):
    page: Page
    across: float
    down: float


class Notebook(Links):
    # Finding pages

    def pages(self) -> list[Page]:
        """Give every page, by folder and then by name."""
        return sorted((each.page for each in self._all.values()), key=lambda page: (fold(page.folder), fold(page.name)))

    def page(self, name: str) -> Page | None:
        """Find a page by its whole name, or by a title that the seat once knew it by."""
        self.expect(partial(self._formerly, [fold(name)]))
        found = self.exactly(name) or next(iter(self._formerly([fold(name)]).get(fold(name), ())), None)
        return found.page if found else None

    def find(self, typed: str, whole: bool = False) -> Found:
        """Find a page by a typed name, or refuse. With `whole`, nothing is guessed from a prefix."""
        self.expect(partial(self._read_all, unless_titled=titles_in(typed)))
        if found := self.exactly(typed):
            return found
        names = [each.page.name for each in self._all.values()]
        return self._all[fold((find_whole if whole else find)(typed, sorted(names, key=fold), "page"))]

    def pinned(self) -> list[Page]:
        pages = (each.page for each in self._named(self._by_key("pinned by", (PUBLIC, self._seat))))
        return sorted((page for page in pages if page.pinned), key=lambda page: fold(page.name))

    def of_npc(self, name: str) -> Page | None:
        ids = [page for page, npc in self.access.npcs.items() if npc.name == name and not npc.retired]
        return next((each.page for each in self.by_id(ids)), None)

    def of_card(self, entry: Entry) -> Page | None:
        """Give the page whose card is this entry, if the seat may still see it."""
        words = [each.words for each in Feed(self._cached, self._watcher or self._seat).row(entry.label).cited]
        return next((each.page for each in self._named(self._by_key("card", words))), None)

    def changed_since(self, time: float) -> list[Page]:
        """Give the pages that others have written, changed or shared since then, newest first."""
        pages = self._find(reading.changed_since, time, self._seat)
        others = (each for each in pages if each.changed_by != self._seat or each.writer not in self.access.writers)
        new = (
            page
            for page, stored in self._named(others)
            if page.at > time and (stored.changed_by != self._seat or page.at > stored.at)
        )
        return sorted(new, key=lambda page: (-page.at, fold(page.name)))

    def complete(self, typed: str, most: int = 12) -> list[Page]:
        """Give the pages whose names hold some text, with those that start with it first."""
        wanted = fold(typed)
        pages = (each.page for each in self._named(self._with_titles([wanted], most)))
        return sorted(pages, key=lambda page: (not fold(page.name).startswith(wanted), fold(page.name)))[:most]

    def search(self, text: str, most: int = 20) -> list[Page]:
        """Give the pages that hold every word: first in their titles, then in a part that the seat may read."""
        words = searched(" ".join(search_words(text)))
        if not words:
            return []
        searches = [partial(self._with_titles, words, most)]
        searches.append(partial(self._find, reading.holding, self.access.reach, "text", words, most))
        if not self._watcher:
            own = reading.Reach(self.access.writers)
            searches.append(partial(self._find, reading.holding, own, "secret", words, most))
        self.expect(*searches)
        return [each.page for each in self._named(page for search in searches for page in search())][:most]

    def map_pins(self, page: Page) -> list[Pin]:
        """Give the pins on a page's first picture that lead to pages which the seat may see."""
        pins = self._stored(page).map_pins
        seen = {each.stored.id: each.page for each in self.by_id([pin.page for pin in pins])}
        return [Pin(seen[pin.page], pin.across, pin.down) for pin in pins if pin.page in seen]

    # Reading a page

    def text(self, page: Page, part: Part = "text", version: int | None = None) -> Text:
        """Give a part's newest version or an earlier one, or refuse."""
        stored = self._stored(page)
        newest = self.access.counted(stored, part, stored.newest(part))
        if self.access.first_version(stored, part) and not newest and not version:
            return Text("", 0)
        number = newest if version is None else version
        if (found := self.version(stored, part, number)) is None:
            raise Refused(f"“{page.name}” has no such version that you can read.")
        return Text(found.text, number)

    def version(self, page: StoredPage, part: Part, number: int) -> Version | None:
        """Give a version by the seat's own count, if it may read it and it is not erased."""
        first = self.access.first_version(page, part)
        if first is None or not 0 < number <= page.newest(part) + 1 - first:
            return None
        number += first - 1
        return self._versions.get((page.id, part, number)) or reading.version(*self._at, page.id, part, number)

    def expect_text(self, name: str) -> None:
        """Have a page's text come along with the page, so that its links can be looked up in the next round trip."""

        def read() -> None:
            found = reading.newest_texts(*self._at, titles := titles_in(name), self._npcs_called(titles))
            self._versions.update({(page, each.part, each.number): each for page, each in found.items()})

        self.expect(read)

    def history(self, page: Page, part: Part = "text") -> list[Change]:
        """Give the versions that the seat may read, newest first. Only those who may edit a page see earlier ones."""
        stored, seats, access = self._stored(page), self._cached.table.setup.seats, self.access
        first, sharing = access.first_version(stored, part), stored.sharing(self._seat)
        rows = reading.history(*self._at, stored.id, part, first, _VERSIONS_LISTED) if first and page.may_edit else []
        since = sharing.at if sharing and stored.writer not in access.writers else 0
        return [
            Change(access.counted(stored, part, number), seats[author].name, max(at, since))
            for number, author, at in rows
            if author in seats
        ]

    def seen_by(self, page: Page) -> Readers:
        readers = described(self._cached.table, self._seat, self._audience(page))
        return (
            Readers(readers.key, f"{readers.text}, {ONCE_IT_APPEARS}") if page.npc and readers != EVERYONE else readers
        )

    def readers(self, page: Page) -> tuple[int, ...] | None:
        """Give the seats that may read a page; None if it is the whole table's."""
        return self._cached.table.readers(self._audience(page))

    def _audience(self, page: Page) -> Audience:
        if not page.may_edit:
            raise Refused(f"“{page.name}” is not yours to edit.")
        return self.access.audience(self._stored(page))

    def copy_of(self, page: Page, version: int | None = None) -> Text:
        """Give a page's text to read as Markdown. A link that leads the seat nowhere keeps its title behind its label.

        Whoever may edit the page gets it as it was typed, since they may save it again.
        """
        text, number = self.text(page, "text", version)
        if not page.may_edit:
            seen = self.linked_from(page, links_in(text))
            text = LINK.sub(lambda link: link[0] if Link.of(link) in seen else link["label"] or link[0], text)
        return Text(text, number)

    # For commands

    def personal(self) -> Iterable[StoredPage]:
        """Give the pages that are the seat's own, whatever its role."""
        return self._read(reading.by_key, "writer", [self._seat])

    def written_by(self, seat: int) -> list[tuple[StoredPage, bool]]:
        """Give all of another seat's pages, and whether others have written in each. Nothing of them may be shown."""
        self.expect(joint := partial(reading.written_in_by_others, *self._at, seat))
        pages, by_others = self._read(reading.by_key, "writer", [seat]), joint()
        return [(page, page.id in by_others) for page in pages]

    def check_room(self, more: int) -> None:
        """The limit is each writer's own, so that a refusal shows nothing of the others' pages."""
        held = reading.count(*self._at, self.access.writers) if self.stamp else 0
        if held + more > limits.PAGES:
            raise Refused(f"You can keep at most {limits.PAGES:,} pages at a table. Delete some first.")

    def check_room_for_version(self, page: StoredPage, part: Part) -> None:
        """Only the versions that the seat may read count, so that a refusal shows nothing of earlier ones."""
        first, most = self.access.first_version(page, part) or 1, limits.PAGE_VERSIONS
        if (
            page.newest(part) + 1 - first >= most
            and len(reading.history(*self._at, page.id, part, first, most)) == most
        ):
            raise Refused(
                f"“{clipped(self.access.title(page))}” has {most:,} versions, the most, so this was not saved. "
                "Its writer can erase the earlier ones, or you can start another page."
            )
