"""The notebook in a campaign export: every page, and then every version."""

from collections.abc import Iterator
from itertools import chain

from msgspec import Struct
from sqlalchemy import Connection

from diceless.kit import limits
from diceless.kit.pages import THE_GM, PageChange, StoredPage, Version
from diceless.kit.people import PUBLIC
from diceless.service.transfer.section import Section, damaged, in_batches
from diceless.store.games.campaigns import Import
from diceless.store.notebook import reading, writing
from diceless.table.table import Table

_MOST = 2**31


class ExportedPage(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A page, or one version of the page on an earlier line."""

    page: StoredPage | None = None
    version: Version | None = None


def _read(connection: Connection, table: int) -> Iterator[ExportedPage]:
    for each in reading.everything(connection, table):
        yield ExportedPage(each) if isinstance(each, StoredPage) else ExportedPage(version=each)


def _restore(arrival: Import, table: Table, items: Iterator[ExportedPage]) -> None:
    for batch in in_batches(_checked(table, items), lambda item: len(item[1].text) if item[1] else 0):
        versions = [(page, version) for page, version in batch if version]
        with arrival.writing() as connection:
            writing.save(connection, arrival.id, [PageChange(page) for page, version in batch if not version])
            writing.add_versions(connection, arrival.id, ((page.id, version) for page, version in versions))
            newest = [(page.id, each) for page, each in versions if each.number == page.newest(each.part)]
            writing.index(connection, arrival.id, newest)


def _checked(table: Table, items: Iterator[ExportedPage]) -> Iterator[tuple[StoredPage, Version | None]]:
    """Give each page alone, and then with each of its versions."""
    page, reached = StoredPage(0, 0, ""), {"text": 0, "secret": 0}
    for item in chain(items, [None]):
        if item and (version := item.version):
            fits = reached[version.part] < version.number <= page.newest(version.part)
            if not fits or version.author not in table.setup.seats or not _is_text(version.text, limits.PAGE):
                raise damaged("a version of a page does not belong there")
            reached[version.part] = version.number
            yield page, version
        elif (reached["text"], reached["secret"]) != (page.version, page.secret_version):
            raise damaged("a page's text is missing")
        elif item:
            if not (item.page and page.id < item.page.id <= table.setup.last_page and _fits(item.page, table)):
                raise damaged("a page does not belong there")
            page, reached = item.page, {"text": 0, "secret": 0}
            yield page, None


def _fits(page: StoredPage, table: Table) -> bool:
    seats, titles = table.setup.seats.keys(), (page.title, *(each.title for each in page.former_titles))
    return (
        page.writer in {*seats, THE_GM}
        and page.readers.keys() <= {*seats, PUBLIC}
        and 0 < page.version < _MOST
        and page.secret_version < _MOST
        and all(0 < each.first_version <= page.version for each in page.readers.values())
        and all(0 < pin.page < _MOST and 0 <= pin.across <= 100 and 0 <= pin.down <= 100 for pin in page.map_pins)
        and all(title and _is_text(title, limits.FOLDER + limits.NAME) for title in titles)
        and _is_text(page.folder, limits.FOLDER)
    )


def _is_text(text: str, longest: int) -> bool:
    return len(text) <= longest and "\0" not in text


NOTEBOOK = Section("notebook", ExportedPage, _read, _restore)
