"""The GM's list of prepared scenes, and saving the table as an adventure."""

from functools import partial

from litestar import Response, Router, get
from litestar.response import Stream

from diceless.export.page_prose import rendered
from diceless.fronts.web.pages.file_transfer import download, paced_viewer
from diceless.fronts.web.pages.rendering import page
from diceless.fronts.web.pages.table.parts.orders import field_row
from diceless.fronts.web.pages.viewer_info import viewer_info
from diceless.fronts.web.pages.visitors import WebRequest, viewer_of
from diceless.kit import images
from diceless.kit.commands import fields_of, label_of, verb_of
from diceless.kit.display import Offer, Row
from diceless.kit.errors import Refused
from diceless.language.spelling import is_given
from diceless.service.adventures.saving import save_adventure
from diceless.service.adventures.steps import seat_and_command, with_present_names
from diceless.service.read.views import View

_FORM_FIELDS = ("text", "cast", "handouts", "notes")
_ONLY_THE_GM = "Only the GM can see what is prepared."


@get("/prepared", sync_to_thread=True)
def prepared(request: WebRequest, table: str) -> Response[str]:
    viewer = viewer_of(request, table)
    viewer.must_be_gm(_ONLY_THE_GM)
    scenes = viewer.view.prepared_scenes()
    return page(
        "table/prepared.html",
        viewer=viewer_info(viewer),
        scenes=[(each, next(iter(images.shown_in(each.text)), None), _excerpt(each.text)) for each in scenes],
        shown_steps={line: _shown_step(viewer.view, line) for each in scenes for line in each.steps},
        ready=viewer.view.ready_characters,
        parts=_FORM_FIELDS,
    )


def _excerpt(text: str) -> str:
    return rendered(images.replaced(text, lambda _: "")[:500]).excerpt


def _shown_step(view: View, line: str) -> tuple[str, list[Row], Offer | None]:
    """Give a further step's title and answers, and a form for its words, numbers and NPC, unless it is a player's."""
    seat, typed = seat_and_command(line)
    try:
        command = with_present_names(view.grammar.parse(typed), view.characters)
    except Refused:
        return "A step that this game no longer has", [], None
    kind = type(command)
    given = {each.name: value for each in fields_of(kind) if is_given(value := getattr(command, each.name))}
    fields = [each for each in fields_of(kind) if not each.place.unasked and each.keyword not in ("#", "quote")]
    ruled = [each for each in fields if kind in view.game.commands and (each.place.choices or each.words)]
    ask = tuple(
        each.name
        for each in fields
        if each.keyword == "as" or each.place.long or (each.name in given and each not in ruled)
    )
    form = Offer(label_of(kind), verb_of(kind), given, ask) if ask and seat == "gm" else None
    return label_of(kind), [field_row(each, given[each.name]) for each in fields_of(kind) if each.name in given], form


@get("/downloads/adventure")
async def adventure(request: WebRequest, table: str) -> Stream:
    viewer = await paced_viewer(request, table)
    viewer.must_be_gm(_ONLY_THE_GM)
    write = partial(save_adventure, viewer.site.service, table, viewer.member.seat)
    return await download(request, f"{viewer.view.name} - adventure with secrets.zip", "application/zip", write)


router = Router("/t/{table:str}", route_handlers=[prepared, adventure])
