"""A game's prompts, as far as a seat may know them."""

from msgspec.structs import replace

from diceless.kit.context import Context
from diceless.kit.display import Prompt
from diceless.kit.events import OPEN_TABLE
from diceless.kit.words import uncited
from diceless.table.casting import offers_to_take
from diceless.table.table import Table


def prompts_for(table: Table, at: Context) -> list[Prompt]:
    """Give what the seat may know of who is awaited, with offers where it can act. Optional prompts come last."""
    return [replace(prompt, text=uncited(prompt.text)) for prompt in _citing(table, at)]


def _citing(table: Table, at: Context) -> list[Prompt]:
    if table.company.archived:
        return []
    prompts = [
        prompt if prompt.seat == at.me.id or at.is_gm else replace(prompt, offers=(), skip=None)
        for prompt in (_within_reach(each, at) for each in table.game.prompts(table.seen(at).state, at))
        if at.sees(prompt.scene) and (not prompt.optional or (prompt.seat == at.me.id and at.me.role != "spectator"))
    ]
    if at.me.role == "player" and not any(map(at.controls, at.known())) and (offers := offers_to_take(table, at)):
        prompts.insert(0, Prompt(at.me.id, "Pick a ready character.", offers, optional=True, about="take"))
    return sorted(prompts, key=lambda prompt: prompt.optional)


def _within_reach(prompt: Prompt, at: Context) -> Prompt:
    """A character's player may be outside its private scene, after a handover or a change of role. The GM stands in."""
    inside = prompt.scene == OPEN_TABLE or prompt.seat in at.scenes[prompt.scene].members
    return prompt if inside or prompt.optional else replace(prompt, seat=at.gm.id)


def awaited(table: Table) -> list[Prompt]:
    """Give every prompt that play waits for, as the GM sees it. Its text cites any words, so it is for telling."""
    return [prompt for prompt in _citing(table, table.context(table.gm)) if not prompt.optional]
