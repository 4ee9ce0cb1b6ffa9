"""Telling an open table page when what it shows of the notebook has changed.

The page names what it shows as one of its open folds. The answer is a hidden region, which like any other is sent only
when its HTML differs. So a change that the seat cannot see sends nothing, and a page that shows no link costs nothing.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Annotated

import msgspec
from markupsafe import Markup
from msgspec import Meta, Struct

from diceless import blocking
from diceless.fronts.web.pages.notebook.links import CARD, links_of, pages_linked
from diceless.fronts.web.pages.notebook.places import Place, Typed
from diceless.fronts.web.pages.notebook.screens import Screens
from diceless.fronts.web.pages.rendering import plain_json
from diceless.fronts.web.pages.viewer_info import ViewerInfo
from diceless.kit.errors import Refused
from diceless.service.read.views import View
from diceless.service.results import Entry

_FOLD, _REGION = "notebook ", "notebook-news"


class _Shown(Struct, frozen=True):
    place: Place | None = None
    entries: Annotated[tuple[Typed, ...], Meta(max_length=200)] = ()
    """The labels of the posts with links, and of the cards."""


class NotebookWatch:
    def __init__(self) -> None:
        self._entries: dict[str, Entry] = {}
        self._as_of: object = None
        self._region: dict[str, str] = {}

    def note(self, entries: Sequence[Entry]) -> None:
        """Take in the seat's new entries. After a revision, those that were read before may be out of date."""
        if self._entries and any(each.kind == "revision" for each in entries):
            self._entries = {}

    def region(self, view: View, info: ViewerInfo, unfolded: Collection[str]) -> dict[str, str]:
        fold = next((each for each in unfolded if each.startswith(_FOLD)), None)
        if fold is None:
            return {}
        if self._as_of != (as_of := (fold, view.people_stamp)):
            blocking.may_block()
            with suppress(msgspec.DecodeError, UnicodeError):
                shown = msgspec.json.decode(fold.removeprefix(_FOLD), type=_Shown)
                self._region = {_REGION: Markup.escape(plain_json(self._news(view, info, shown)))}
            self._as_of = as_of
        return self._region

    def _news(self, view: View, info: ViewerInfo, shown: _Shown) -> dict[str, object]:
        """Give the pane's digest, and for each entry the page that each of its links leads to."""
        entries = {}
        for label in shown.entries:
            with suppress(Refused):
                entries[label] = self._entries.get(label) or view.feed.entry(label)
        self._entries = entries
        pages = pages_linked(view, list(entries.values()))
        links = {
            label: [found[link].name if link in found else "" for link in links_of(entry) or [CARD]]
            for label, entry in entries.items()
            if (found := pages.get(entry.label)) is not None
        }
        return {"digest": Screens(view, info).draw(shown.place).digest if shown.place else "", "links": links}
