"""The one list of a seat's prompts: front ends draw their buttons from it, and presses are checked against it."""

from diceless.kit.context import Context
from diceless.kit.display import Prompt
from diceless.service.adventures.starting import next_scene_prompt
from diceless.service.commands import undo
from diceless.service.write import scheduler
from diceless.table.prompts import prompts_for
from diceless.table.table import Table


def offered(table: Table, ctx: Context) -> list[Prompt]:
    """Give the table's prompts, led by the GM's for the next prepared scene when no move is to come."""
    if (prompts := table.offered.get(ctx.me.id)) is None:
        prompts = prompts_for(table, ctx)
        next_scene = ctx.is_gm and all(each.optional for each in prompts) and next_scene_prompt(table)
        if next_scene and not scheduler.automatic(table):
            prompts = [next_scene, *prompts]
        table.offered[ctx.me.id] = prompts
    return prompts


def is_stale(version: str | None, table: Table, ctx: Context) -> bool:
    """Does a button carry the version of a prompt that the seat no longer has, or that of another undo?"""
    if version and version.startswith(undo.VERSION_PREFIX):
        return version != undo.version(table, ctx)
    return bool(version) and all(each.version != version for each in offered(table, ctx))
