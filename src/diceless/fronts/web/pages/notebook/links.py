"""Drawing [[links]] for one reader. A link to a page that they may not see is just like one to no page at all."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from html import escape
from urllib.parse import urlencode

from markupsafe import Markup

from diceless.export import page_links, prose
from diceless.fronts.web.pages.viewer_info import ViewerInfo
from diceless.kit import limits
from diceless.kit.text.links import Link
from diceless.kit.text.names import fold
from diceless.service.notebook.access import Page
from diceless.service.read.views import View
from diceless.service.results import Entry

_MOST_IN_A_POST = 100  # different links. Any more stay plain text.
CARD = Link("")


def linked(info: ViewerInfo, html: str, pages: Mapping[Link, Page], may_start: bool = False) -> Markup:
    """Draw the marked links in some HTML. With `may_start`, one that leads nowhere offers to start its page."""
    address = escape(info.url(page="")).removesuffix("page=")

    def draw(link: Link, label: str) -> str:
        page, target = pages.get(link), link.target
        title, _, heading = target.partition("#")
        if page and fold(page.title) == fold(target):  # Its title holds the "#".
            heading = ""
        under = f' data-under="{escape(fold(heading.rpartition("#")[2]))}"' if heading else ""
        if page:
            query = urlencode({"page": page.name})
            return f'<a class="page-link" href="{address}{query}" data-page="{escape(page.name)}"{under}>{label}</a>'
        if may_start and 0 < len(title.strip()) <= limits.NAME:
            start = escape(target if title.endswith(" ") else title)
            return f'<a class="page-link missing" href="#" data-start="{start}" title="Start this page">{label}</a>'
        return f'<span class="page-link"{under}>{label}</span>'

    return Markup(page_links.resolved(html, draw))


def with_links(view: View, info: ViewerInfo, markdown: str) -> Markup:
    """Draw a text that is no post or page, such as a scene's. Among namesakes, its links lead to the GM's pages."""
    shown = prose.rendered(markdown)
    if not shown.linked:
        return Markup(shown.html)
    return linked(info, shown.linked, view.notebook.linked(_first(page_links.links(shown.linked)), view.gm.id))


def _first(links: list[Link]) -> list[Link]:
    return list(dict.fromkeys(links))[:_MOST_IN_A_POST]


def links_of(entry: Entry) -> list[Link]:
    """Give a post's links, in order."""
    return page_links.links(prose.rendered(entry.body).linked) if entry.by and "[[" in entry.body else []


def pages_linked(view: View, entries: Sequence[Entry]) -> dict[str, dict[Link, Page]]:
    """Give where each entry's links lead, by its label. A card has just `CARD`.

    It makes no query unless there are links or cards.
    """
    found: dict[str, dict[Link, Page]] = {}
    by_author: dict[int, dict[str, list[Link]]] = defaultdict(dict)
    for entry in entries:
        if entry.kind == "page":
            found[entry.label] = {CARD: page} if (page := view.notebook.of_card(entry)) else {}
        elif links := links_of(entry):
            by_author[entry.author][entry.label] = _first(links)
    for author, posts in by_author.items():
        pages = view.notebook.linked({link for links in posts.values() for link in links}, author)
        found |= {label: {each: pages[each] for each in links if each in pages} for label, links in posts.items()}
    return found
