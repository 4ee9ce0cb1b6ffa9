"""Looking up the pages that one seat may see, and naming them for it. Most methods query the database."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

from diceless.kit.caching import cached_property
from diceless.kit.context import Context
from diceless.kit.errors import Refused
from diceless.kit.pages import StoredPage
from diceless.kit.people import ONLOOKER
from diceless.kit.text.names import clipped, fold
from diceless.service.cache.cached_table import CachedTable
from diceless.service.notebook.access import Access, Found, Page
from diceless.store.notebook import reading
from diceless.store.notebook.reading import Key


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

    @cached_property
    def access(self) -> Access:
        return Access(self._context(self._seat), None if self._watcher is None else self._context(self._watcher))

    def _context(self, seat: int) -> Context:
        table = self._cached.table
        return table.context(table.setup.seats.get(seat, ONLOOKER))

    def exactly(self, name: str) -> Found | None:
        """Find a page by its whole name."""
        if "_all" in self.__dict__:
            return self._all.get(fold(name))
        titles = [fold(name), fold(name.rpartition("(")[0])]
        groups = self._titled(titles)
        return next((each for t in titles for each in groups.get(t, ()) if fold(each.page.name) == fold(name)), None)

    def by_id(self, ids: Collection[int]) -> list[Found]:
        return self._named(reading.by_id(*self._at, ids))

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
        groups = self._grouped(reading.within(*self._at, self.access.reach) if self.stamp else ())
        # A page whose own title is "Map (Ann)" wins that name.
        found = sorted(chain.from_iterable(groups.values()), key=lambda each: each.page.name == each.page.title)
        return {fold(each.page.name): each for each in found}

    def _by_key(self, kind: Key, values: Iterable[str | int]) -> Iterable[StoredPage]:
        return reading.by_key(*self._at, kind, values) if self.stamp else ()

    def _with_titles(self, words: Sequence[str], most: int) -> list[StoredPage]:
        """Give some visible pages whose titles hold all these folded words."""
        access = self.access
        npcs = [page for page, npc in access.npcs.items() if all(word in fold(npc.name) for word in words)]
        others = reading.titled(*self._at, access.reach, words, most + len(access.npcs)) if self.stamp else []
        return [*reading.by_id(*self._at, npcs), *[each for each in others if each.id not in access.npcs][:most]]

    def _titled(self, titles: Collection[str]) -> dict[str, list[Found]]:
        """Give the visible pages that have each of these folded titles."""
        npcs = [page for page, npc in self.access.npcs.items() if fold(npc.name) in titles]
        others = (each for each in self._by_key("title", titles) if each.id not in self.access.npcs)
        return self._grouped((*others, *reading.by_id(*self._at, npcs)))

    def _formerly(self, titles: Collection[str]) -> dict[str, list[Found]]:
        found = defaultdict(list)
        for each in self._named(self._by_key("former title", titles)):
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
