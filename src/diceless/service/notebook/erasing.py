"""Erasing pages, and the cards that show their titles in the story."""

from collections.abc import Generator, Iterator

from msgspec.structs import replace

from diceless.kit.decisions import Rewording
from diceless.kit.pages import THE_GM, PageChange, Part, StoredPage
from diceless.kit.people import PUBLIC
from diceless.kit.words import Words
from diceless.service.commands.base import ServiceState


def erased(page: StoredPage) -> Iterator[PageChange | Rewording]:
    yield PageChange(page, erase="page")
    yield from (Rewording(Words(title, "")) for title in page.cards)


def without_stale_cards(state: ServiceState, page: StoredPage) -> Generator[Rewording, None, StoredPage]:
    """Erase the cards that would show a page's title to someone who has just lost it. Give the page without them."""
    kept, writer = [], state.table.gm.id if page.writer == THE_GM else page.writer
    for card in state.places_of(page.cards):
        if all(row.reader == writer or page.sharing(row.reader) for row in card.rows):
            kept.append(card.words.id)
        else:
            yield Rewording(Words(card.words.id, ""))
    return replace(page, cards=tuple(kept))


def erase_unseen_pages(state: ServiceState, leaver: int) -> Generator[PageChange | Rewording, None, set[int]]:
    """Erase what the GM cannot see of a leaver's pages, and give the seats that lose one.

    A page that others have written in is theirs too, so it stays.
    """
    notebook, gm, readers = state.notebook, state.table.gm.id, set[int]()
    for page, is_joint in notebook.written_by(leaver):
        if notebook.access.sees(page):
            known = tuple(each for each in page.former_titles if {PUBLIC, gm}.intersection(each.readers))
            page = replace(page, folder=page.folder * page.folder_shared, former_titles=known)
            firsts: dict[Part, int] = {"text": notebook.access.first_version(page, "text") or 1, "secret": 1}
            yield PageChange(page, erase="earlier versions", kept_from=firsts)
        elif not (is_joint and page.readers):
            readers.update(page.readers)
            yield from erased(page)
    return readers
