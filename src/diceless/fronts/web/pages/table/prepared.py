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
from diceless.kit.commands import fields_of, label_of
from diceless.kit.display import Row
from diceless.kit.errors import Refused
from diceless.language.grammar import Grammar
from diceless.language.spelling import is_given
from diceless.service.adventures.saving import save_adventure
from diceless.service.adventures.steps import seat_and_command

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
        in_words=partial(_in_words, viewer.view.grammar),
        step_forms={
            scene.title: {each.picks["step"]: each for each in viewer.view.editable_steps(scene.title)}
            for scene in scenes
        },
        ready=viewer.view.ready_characters,
        parts=_FORM_FIELDS,
    )


def _excerpt(text: str) -> str:
    return rendered(images.replaced(text, lambda _: "")[:500]).excerpt


def _in_words(grammar: Grammar, step: str) -> tuple[str, list[Row]]:
    """Give a further step as the title and the answers of its form."""
    try:
        command = grammar.parse(seat_and_command(step)[1])
    except Refused:
        return "A step that this game no longer has", []
    given = ((each, getattr(command, each.name)) for each in fields_of(type(command)))
    return label_of(type(command)), [field_row(field, value) for field, value in given if is_given(value)]


@get("/downloads/adventure")
async def adventure(request: WebRequest, table: str) -> Stream:
    viewer = await paced_viewer(request, table)
    viewer.must_be_gm(_ONLY_THE_GM)
    write = partial(save_adventure, viewer.site.service, table, viewer.member.seat)
    return await download(request, f"{viewer.view.name} - adventure with secrets.zip", "application/zip", write)


router = Router("/t/{table:str}", route_handlers=[prepared, adventure])
