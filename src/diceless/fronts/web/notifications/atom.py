"""An account's notices as an Atom feed (RFC 4287)."""

from contextlib import suppress
from datetime import UTC, datetime
from operator import attrgetter
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, tostring

from diceless.fronts.web.notifications.links import link_to
from diceless.kit.errors import NotFound, Unreadable
from diceless.kit.text.direction import isolated
from diceless.kit.text.sanitising import printable
from diceless.service.accounts.access import Access
from diceless.service.accounts.notices import Notice, Notices
from diceless.service.service import Service

LOOKS_BACK = 1000  # entries at each table
MOST = 100  # whispers and mentions, and as many story posts


def feed_of(service: Service, account: str, url: str) -> bytes:
    awaited: list[Notice] = []
    told: list[Notice] = []
    for member in Access(service).every_seat(account):
        with suppress(NotFound, Unreadable):
            view = service.view(member.table, member.seat)
            notices = Notices(view)
            awaited += notices.awaited()
            told += notices.after(view.feed.last - LOOKS_BACK)
    told.sort(key=attrgetter("at"), reverse=True)
    shown = awaited + [each for each in told if each.reason != "post"][:MOST]
    shown += [each for each in told if each.reason == "post"][:MOST]
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _describe(feed, account, "Diceless: where you are needed", max((each.at for each in shown), default=0), f"{url}/")
    SubElement(SubElement(feed, "author"), "name").text = "Diceless"
    for notice in shown:
        entry, name = SubElement(feed, "entry"), f"{account}/{notice.table}/{notice.reason}/{notice.key}"
        _describe(entry, name, f"{notice.table}: {notice.title}", notice.at, link_to(notice, url))
        SubElement(entry, "content", type="text").text = printable(notice.text)
    xml: bytes = tostring(feed, encoding="utf-8", xml_declaration=True)
    return xml


def _describe(element: Element, name: str, title: str, at: float, link: str) -> None:
    SubElement(element, "id").text = uuid5(NAMESPACE_URL, name).urn
    SubElement(element, "title", type="text").text = printable(isolated(title))
    SubElement(element, "updated").text = datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")
    SubElement(element, "link", href=link)
