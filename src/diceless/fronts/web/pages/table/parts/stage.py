"""The tabs of the running scenes, and the present scene with the counters, at the top of the board."""

from diceless.fronts.web.pages.notebook.links import with_links
from diceless.fronts.web.pages.rendering import macros
from diceless.fronts.web.pages.viewer_info import ViewerInfo
from diceless.service.read.view_as import ViewAs
from diceless.service.read.views import View


def scene_regions(view: View, info: ViewerInfo) -> dict[str, str]:
    """The GM is in whichever scene's thread they read. A player may read any of theirs, so each is drawn for them."""
    draw, threads = macros("table/parts/stage.html"), list(view.threads.values())
    one_thread = info.is_gm or isinstance(view, ViewAs)
    scenes = [(each, with_links(view, info, each.text)) for each in threads if each.here or not one_thread]
    return {
        "threads": draw.tabs(threads) if threads[1:] else "",
        "stage": draw.stage(info, scenes, view.counters),
    }
