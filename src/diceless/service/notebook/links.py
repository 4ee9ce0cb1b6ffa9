"""Where [[links]] lead for one seat, and which pages link to a page."""

from collections.abc import Collection
from functools import partial

from diceless.kit.pages import THE_GM
from diceless.kit.text.links import Link, titles_meant
from diceless.kit.text.names import fold
from diceless.service.notebook.access import Found, Page
from diceless.service.notebook.lookup import Lookup, titles_in


class Links(Lookup):
    def linked(self, links: Collection[Link], writer: int, sees_source: bool = False) -> dict[Link, Page]:
        """Give the page that each of a writer's links leads to, if any. Among namesakes, it is the writer's."""
        meant = {link: titles_meant(link.target) for link in links}
        titles = {title for each in meant.values() for title in each}
        self.expect(partial(self._formerly, titles))
        now = self._titled({each for title in titles for each in titles_in(title)})
        before = self._formerly(titles) if titles - now.keys() else {}
        before = {title: group for title, group in before.items() if title not in now}
        named = {fold(each.page.name): [each] for group in now.values() for each in group}
        sees_source |= writer in self.access.writers and not self._watcher
        found = {}
        for link, each in meant.items():
            groups = (by_title.get(title, []) for title in each for by_title in (now, named, before))
            if link.labelled and not sees_source:
                groups = ([page for page in group if self._label_may_lead_to(page, writer)] for group in groups)
            if group := next(filter(None, groups), None):
                own = (page for who in self._writing_as(writer) for page in group if page.stored.writer == who)
                found[link] = next(own, group[0]).page
        return found

    def linked_from(self, page: Page, links: Collection[Link]) -> dict[Link, Page]:
        return self.linked(links, self._stored(page).writer, page.may_edit)

    def backlinks(self, page: Page) -> list[Page]:
        """Give the pages that link to this one, in a part that the seat may read."""
        target, access = Found(page, self._stored(page)), self.access
        titles = [fold(page.title), *access.former_titles(target.stored)]
        self.expect(*(partial(self._by_key, kind, titles) for kind in ("text", "secret")))
        plain = {each.id for each in self._by_key("plain link", titles)}
        secret = (each for each in self._by_key("secret", titles) if access.first_version(each, "secret"))
        found = (
            source
            for source, stored in self._named((*self._by_key("text", titles), *secret))
            if stored.id != target.stored.id
            and (source.may_edit or self._label_may_lead_to(target, stored.writer) or stored.id in plain)
        )
        return sorted(found, key=lambda each: fold(each.name))

    def _writing_as(self, writer: int) -> tuple[int, ...]:
        gm = self.access.ctx.gm.id
        return (writer, gm, THE_GM) if writer in (gm, THE_GM) else (writer,)

    def _label_may_lead_to(self, page: Found, writer: int) -> bool:
        """Only to its writer's page, or one that the GM has shared. Or a reader could test guesses as titles."""
        by = page.stored.writer
        return by in self._writing_as(writer) or (by in self._writing_as(THE_GM) and page.page.shared)
