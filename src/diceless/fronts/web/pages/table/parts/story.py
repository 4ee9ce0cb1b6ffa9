"""Drawing the entries of the story."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup
from msgspec import Struct

from diceless.export.prose import rendered
from diceless.export.story import readable
from diceless.fronts.web.pages.notebook.links import CARD, linked, pages_linked
from diceless.fronts.web.pages.rendering import macros
from diceless.fronts.web.pages.table.parts.faces import avatar
from diceless.fronts.web.pages.viewer_info import ViewerInfo
from diceless.kit.display import Offer
from diceless.kit.text.links import Link
from diceless.kit.text.names import clipped
from diceless.service.accounts.notices import Notices
from diceless.service.notebook.access import Page
from diceless.service.read.views import View
from diceless.service.results import Entry


class Post(Struct, frozen=True):
    """What is drawn for an entry that somebody wrote."""

    html: Markup
    excerpt: str
    reply: Offer | None
    avatar: Markup


def story(view: View, info: ViewerInfo, entries: Sequence[Entry]) -> str:
    draw, notices = macros("table/parts/story.html").entry, Notices(view)
    pages = pages_linked(view, entries)
    return "".join(
        draw(
            info,
            each,
            _post(view, info, each, pages.get(each.label)) if each.by else None,
            notices.of(each) is not None,
            pages[each.label].get(CARD) if each.kind == "page" else None,
            bool(each.words) and not info.archived and (info.is_gm or any(w.author == info.seat for w in each.words)),
        )
        for each in (readable(view, entry) for entry in entries)
    )


def _post(view: View, info: ViewerInfo, entry: Entry, pages: Mapping[Link, Page] | None) -> Post:
    shown = rendered(entry.body)
    html = Markup(shown.html) if pages is None else linked(info, shown.linked, pages)
    start = clipped(shown.excerpt, 120)
    command = None if view.archived or entry.erased else _reply_command(view, entry)
    reply = Offer("Reply", *command, detail=f"{entry.by}: “{start}”") if command else None
    return Post(html, start, reply, avatar(entry.face, entry.by, view.game.gm_title))


def _reply_command(view: View, entry: Entry) -> tuple[str, dict[str, Any]] | None:
    """Give the verb and values that answer a post where it was, or None if its readers or its scene are gone."""
    if entry.kind == "whisper":
        others = view.feed.readers(entry) - {view.me.id}
        if not others:
            return "note", {}
        present = [f"@{seat.name}" for seat in view.seats if seat.id in others]
        return ("whisper", {"to": present}) if present else None
    verb = "ooc" if entry.kind == "talk" or view.me.role == "spectator" else "say"
    if not entry.private:
        return verb, {"in_public": True, "quote": entry.label}
    return (verb, {"scene": entry.scene}) if entry.scene_runs else None
