"""The index of scenes, and "Where things stand"."""

from litestar import Response, Router, get
from markupsafe import Markup

from diceless.export.prose import excerpt
from diceless.fronts.web.pages.notebook.links import with_links
from diceless.fronts.web.pages.rendering import macros, page
from diceless.fronts.web.pages.table.parts.letters import with_letters
from diceless.fronts.web.pages.viewer_info import ViewerInfo, viewer_info
from diceless.fronts.web.pages.visitors import Viewer, WebRequest, viewer_of
from diceless.kit import images
from diceless.service.read.overview import BREAK_SECONDS, last_posted
from diceless.service.read.scene_index import page_of
from diceless.service.read.views import View


@get("/scenes", sync_to_thread=True)
def past_scenes(request: WebRequest, table: str, number: int = 1) -> Response[str]:
    viewer = viewer_of(request, table)
    view, info, number = viewer.view, viewer_info(viewer), max(number, 1)
    found, more = page_of(view.feed, number)
    scenes = [(each, summary, with_links(view, info, summary.text) if summary else "") for each, summary in found]
    return page("table/scenes.html", viewer=info, scenes=scenes, number=number, more=more)


@get("/overview", sync_to_thread=True)
def where_things_stand(request: WebRequest, table: str) -> dict[str, str]:
    viewer = viewer_of(request, table)
    return {"overview": str(_drawn(viewer.view, viewer_info(viewer), last_posted(viewer.view.feed)))}


def after_a_break(viewer: Viewer, info: ViewerInfo, seen: int, furthest: int) -> str:
    """Draw where things stand, if the furthest entry that has been read is an old one."""
    feed = viewer.view.feed
    last_read = feed.after(max(furthest - 1, 0), 1)
    if info.archived or not last_read or last_read[0].at > viewer.site.service.clock() - BREAK_SECONDS:
        return ""
    return _drawn(viewer.view, info, max((each.at for each in feed.before(seen + 1, 1)), default=0))


def _drawn(view: View, info: ViewerInfo, since: float) -> Markup:
    found = view.overview(since)
    text = excerpt(_words(found.text), 140)
    summaries = [(each, excerpt(_words(each.text))) for each in found.summaries]
    return with_letters(view, macros("table/parts/stage.html").overview(info, found, text, summaries))


def _words(text: str) -> str:
    """Leave out a text's pictures, unless it has nothing else."""
    return images.replaced(text, lambda _: "").strip() or text


router = Router("/t/{table:str}", route_handlers=[past_scenes, where_things_stand])
