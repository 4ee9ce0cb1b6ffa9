"""Looking up the pages that one seat may see, and naming them for it. Most methods query the database."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import chain

from diceless.kit.caching import cached_property
from diceless.kit.context import Context
from diceless.kit.errors import Refused
from diceless.kit.pages import Part, StoredPage, Version
from diceless.kit.people import ONLOOKER
from diceless.kit.text.names import clipped, fold
from diceless.service.cache.cached_table import CachedTable
from diceless.service.notebook.access import Access, Found, Page
from diceless.store.notebook import reading
from diceless.store.notebook.reading import Key, Namesakes


def titles_in(name: str) -> list[str]:
    """Give the folded titles that a page of this name may have: "Map (Ann)" may be Ann's "Map"."""
    return [fold(name), *filter(None, [fold(name.rpartition("(")[0])])]


class Lookup:
    def __init__(self, cached: CachedTable, seat: int, watcher: int | None = None) -> None:
        """With a `watcher`, it holds only what that seat may see too."""
        self._cached, self._seat, self._watcher = cached, seat, watcher
        self._at = cached.db, cached.listing.id
        self.stamp = cached.table.setup.page_changes
        """It differs after any page has changed, even a secret one. Compare it, and never show it."""
        self.next_id = cached.table.setup.last_page + 1
        self._known: dict[str, StoredPage] = {}
        """The pages that have been found so far, by name."""
        self._read_by_id: dict[int, StoredPage] = {}
        self._read_by_title: dict[str, Namesakes] = {}
        """By the folded title that is stored, which an NPC's page does not go by."""
        self._has_all = not self.stamp
        """Every page that the seat may see has been read."""
        self._versions: dict[tuple[int, Part, int], Version] = {}
        self.expect = cached.db.expect

    @cached_property
    def access(self) -> Access:
        return Access(self._context(self._seat), None if self._watcher is None else self._context(self._watcher))

    def _context(self, seat: int) -> Context:
        table = self._cached.table
        return table.context(table.setup.seats.get(seat, ONLOOKER))

    def exactly(self, name: str) -> Found | None:
        """Find a page by its whole name."""
        groups = self._titled(titles := titles_in(name))
        return next((each for t in titles for each in groups.get(t, ()) if fold(each.page.name) == fold(name)), None)

    def by_id(self, ids: Collection[int]) -> list[Found]:
        return self._named(self._find(reading.by_id, ids)) if ids else []

    def own(self, titles: Collection[str]) -> dict[str, Found]:
        """Give the pages of these titles that the seat has written, by folded title."""
        groups = self._titled(set(map(fold, titles))).items()
        return {
            title: each
            for title, group in groups
            for each in reversed(group)
            if each.stored.writer in self.access.writers
        }

    def _stored(self, page: Page) -> StoredPage:
        if stored := self._known.get(page.name):
            return stored
        if found := self.exactly(page.name):
            return found.stored
        raise Refused(f"There is no page “{clipped(page.name)}”.")

    @cached_property
    def _all(self) -> dict[str, Found]:
        self._read_all()
        groups = self._grouped(list(self._read_by_id.values()))
        # A page whose own title is "Map (Ann)" wins that name.
        found = sorted(chain.from_iterable(groups.values()), key=lambda each: each.page.name == each.page.title)
        return {fold(each.page.name): each for each in found}

    def _read_all(self, unless_titled: Sequence[str] = ()) -> None:
        if self._has_all or self._npcs_called(unless_titled):
            return
        if (pages := reading.within(*self._at, self.access.reach, unless_titled)) or not unless_titled:
            self._has_all, self._read_by_id, self._read_by_title = True, {page.id: page for page in pages}, {}
            for page in pages:
                self._read_by_title.setdefault(fold(page.title), []).append(page)

    def _read(self, query: Callable[..., list[Namesakes]], *given: object) -> list[StoredPage]:
        """Give the pages that a query finds, and remember them with their namesakes."""
        if not self.stamp:
            return []
        found = query(*self._at, *given)
        self._read_by_id |= {page.id: page for page, *_ in found}
        self._read_by_title |= {fold(each[0].title): each for each in found}
        return [page for page, *_ in found]

    def _find(self, query: Callable[..., list[Namesakes]], *given: object) -> list[StoredPage]:
        """Like `_read`, for pages that are to be named. Any of them may be an NPC's page, or the namesake of one."""
        self.expect(lambda: self._npcs_are_read)
        return self._read(query, *given)

    @cached_property
    def _npcs_are_read(self) -> bool:
        self._read_titles({fold(npc.name) for npc in self.access.npcs.values()}, self.access.npcs)
        return True

    def _read_titles(self, titles: Collection[str], ids: Collection[int]) -> None:
        self.expect(partial(self._read, reading.by_id, ids))
        self._read(reading.by_key, "title", titles)
        self._read(reading.by_id, ids)
        self._read_by_title |= {title: [] for title in titles if title not in self._read_by_title}

    def _by_key(self, kind: Key, values: Collection[str | int]) -> list[StoredPage]:
        return self._find(reading.by_key, kind, values)

    def _with_titles(self, words: Sequence[str], most: int) -> list[StoredPage]:
        """Give some visible pages whose titles hold all these folded words."""
        access = self.access
        npcs = [page for page, npc in access.npcs.items() if all(word in fold(npc.name) for word in words)]
        self.expect(partial(self._read, reading.by_id, npcs))
        others = self._find(reading.titled, access.reach, words, most + len(access.npcs))
        return [*self._read(reading.by_id, npcs), *[each for each in others if each.id not in access.npcs][:most]]

    def _npcs_called(self, titles: Collection[str]) -> list[int]:
        return [page for page, npc in self.access.npcs.items() if fold(npc.name) in titles]

    def _titled(self, titles: Collection[str]) -> dict[str, list[Found]]:
        """Give the visible pages that have each of these folded titles."""
        npcs = self._npcs_called(titles)
        if not self._has_all:
            self._read_titles(set(titles) - self._read_by_title.keys(), set(npcs) - self._read_by_id.keys())
        stored = (each for title in set(titles) for each in self._read_by_title.get(title, ()))
        others = (each for each in stored if each.id not in self.access.npcs)
        return self._grouped((*others, *filter(None, map(self._read_by_id.get, npcs))))

    def _formerly(self, titles: Collection[str]) -> dict[str, list[Found]]:
        found = defaultdict(list)
        pages = list(self._read_by_id.values()) if self._has_all else self._by_key("former title", titles)
        renamed = (page for page in pages if any(fold(each.title) in titles for each in page.former_titles))
        for each in self._named(renamed):
            for title in self.access.former_titles(each.stored):
                found[title].append(each)
        return found

    def _grouped(self, pages: Iterable[StoredPage]) -> dict[str, list[Found]]:
        groups = defaultdict(list)
        for page in filter(self.access.sees, pages):
            groups[fold(self.access.title(page))].append(page)
        named = {title: self.access.named(namesakes) for title, namesakes in groups.items()}
        self._known.update((each.page.name, each.stored) for group in named.values() for each in group)
        return named

    def _named(self, pages: Iterable[StoredPage]) -> list[Found]:
        """Give those of some pages that are visible, each once. Their names depend on their namesakes."""
        seen = {page.id: page for page in pages if self.access.sees(page)}
        groups = self._titled({fold(self.access.title(page)) for page in seen.values()})
        named = {each.stored.id: each for group in groups.values() for each in group}
        return [named[id] for id in seen if id in named]
