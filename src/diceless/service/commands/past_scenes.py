"""The index of scenes, the GM's summaries of them, and where things stand."""

from typing import Annotated

import msgspec

from diceless.kit.commands import Keyword, Subject, Text
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.display import Offer, Panel, Row
from diceless.kit.errors import Refused
from diceless.kit.events import Audience, Message
from diceless.kit.text.links import as_plain_text
from diceless.kit.text.names import called, clipped, find_whole, fold, listed
from diceless.service.commands.base import ServiceCommand, ServiceState
from diceless.service.commands.revising import Edit
from diceless.service.read.overview import since_last_post
from diceless.service.read.scene_index import PAGE, IndexedScene, page_of, scenes_in, with_summaries


def _titles(state: ServiceState, _: Context) -> list[str]:
    return [each.title for each in scenes_in(state.feed)[:PAGE]]


class PastScenes(ServiceCommand, frozen=True, kw_only=True, tag="past-scenes"):
    """List the scenes that you have seen, the newest first, each with its first entry and any summary."""

    role = "anyone"
    reads = True
    examples = ("past-scenes", "past-scenes 2")
    page: Annotated[int, Subject(help="Which page; the first by default", shown="PAGE")] = 1

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        found, more = page_of(state.feed, self.page)
        rows, data = [], []
        for scene, summary in found:
            title, text = scene.title + " (private)" * bool(scene.scene), summary.text if summary else None
            rows.append(Row(scene.entry, title, clipped(as_plain_text(text or ""), 300)))
            data.append({"title": scene.title, "entry": scene.entry, "private": bool(scene.scene), "summary": text})
        older = (Offer("Older scenes", "past-scenes", {"page": max(self.page, 1) + 1}),) * more
        yield Reply("", {"scenes": data}, (Panel("Scenes so far", tuple(rows) or (Row("", "None."),)),), older)


class Summarise(ServiceCommand, frozen=True, kw_only=True, tag="summary"):
    """Write or replace a scene's summary, for those who saw the scene; by default the one that you are in.

    It is a post, so “erase” with its number takes it away.
    """

    label = "Sum up a scene"
    role = "gm"
    may_be_secret = True
    examples = ("summary: They crossed, and owe the ferryman.", "summary The Cellar: Empty.", "summary entry 12: Rain.")
    title: Annotated[str, Subject(help="The scene", shown="SCENE", choices=_titles, open=True)] = ""
    entry: Annotated[str, Keyword(help="Or the number of its first entry", shown="ENTRY")] = ""
    text: Annotated[str, Text(help="What happened", pictures=True)]

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        scene = self._scene(scenes_in(state.feed), ctx)
        heading = None if scene.scene else int(scene.entry)
        state.notebook.expect(lambda: heading and state.feed.public({heading}))
        [(_, old)] = with_summaries(state.feed, [scene])
        if old and old.author == ctx.me.id:
            yield from Edit(entry=old.entry, text=self.text).decide(state, ctx)
        else:
            yield Message(Audience(scene=scene.scene), self.text, "summary", "Summary", heading)

    def _scene(self, scenes: list[IndexedScene], ctx: Context) -> IndexedScene:
        if self.entry:
            meant = [each for each in scenes if each.entry == fold(self.entry)]
        elif self.title:
            title = find_whole(self.title, (each.title for each in scenes), "scene")
            meant = called(title, scenes, lambda each: each.title)
        else:
            meant = [each for each in scenes if each.running and each.scene == ctx.me.scene]
        if not meant:
            raise Refused(
                "No scene starts there." if self.entry else "Name the scene.", typed="“past-scenes” lists them."
            )
        if len(meant) > 1:
            typed = listed((f"“entry {each.entry}”" for each in meant[:8]), "or")
            raise Refused("Several scenes have that name.", typed=f"In its place, give {typed}.")
        return meant[0]


class WhereThingsStand(ServiceCommand, frozen=True, kw_only=True, tag="overview"):
    """Show where things stand: the scene, new summaries and pages, open conflicts, and who is awaited.

    New is whatever has come since your last post.
    """

    label = "Where things stand"
    role = "anyone"
    reads = True
    examples = ("overview",)

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        found = since_last_post(state.table, ctx, state.feed, state.notebook)
        more = [f"{found.more_pages} more"] * bool(found.more_pages)
        rows = (
            Row("Scene", found.scene or "The open table", clipped(as_plain_text(found.text), 200)),
            Row("Also running", listed(found.elsewhere)),
            *(Row(each.title, clipped(as_plain_text(each.text), 400)) for each in found.summaries),
            Row("New pages", listed([*found.pages, *more])),
            *(Row("Open", each) for each in found.conflicts),
            *(Row(f"Waiting for {name}", text) for name, text in found.awaited),
            Row("Awaited", "" if found.awaited else "Nobody: the story is open."),
        )
        panel = Panel("Where things stand", tuple(row for row in rows if row.value))
        yield Reply(data=msgspec.to_builtins(found), panels=(panel,))
