"""A game's prompts, as far as a seat may know them."""

from msgspec.structs import replace

from diceless.kit.context import Context
from diceless.kit.display import Prompt
from diceless.kit.events import OPEN_TABLE
from diceless.kit.words import uncited
from diceless.table.commands.characters import offers_to_take
from diceless.table.table import Table


def prompts_for(table: Table, ctx: Context) -> list[Prompt]:
    """Give the prompts that a seat may see, optional ones last. Only its own have offers, unless it is the GM's."""
    return [replace(prompt, text=uncited(prompt.text)) for prompt in _citing(table, ctx)]


def _citing(table: Table, ctx: Context) -> list[Prompt]:
    if table.setup.archived:
        return []
    prompts = [
        prompt if prompt.seat == ctx.me.id or ctx.is_gm else replace(prompt, offers=(), skip=None)
        for prompt in (_within_reach(each, ctx) for each in table.game.prompts(table.seen(ctx).state, ctx))
        if ctx.sees(prompt.scene) and (not prompt.optional or (prompt.seat == ctx.me.id and ctx.me.role != "spectator"))
    ]
    if ctx.me.role == "player" and not any(map(ctx.controls, ctx.known())) and (offers := offers_to_take(table, ctx)):
        prompts.insert(0, Prompt(ctx.me.id, "Pick a ready character.", offers, optional=True, about="take"))
    return sorted(prompts, key=lambda prompt: prompt.optional)


def _within_reach(prompt: Prompt, ctx: Context) -> Prompt:
    """Pass a prompt to the GM if its seat is not in the prompt's private scene, as after a handover."""
    inside = prompt.scene == OPEN_TABLE or prompt.seat in ctx.scenes[prompt.scene].members
    return prompt if inside or prompt.optional else replace(prompt, seat=ctx.gm.id)


def awaited(table: Table) -> list[Prompt]:
    """Give every prompt that play waits for, as the GM sees it.

    The texts keep their citation marks, so use them in messages and never in a view.
    """
    return [prompt for prompt in _citing(table, table.context(table.gm)) if not prompt.optional]
