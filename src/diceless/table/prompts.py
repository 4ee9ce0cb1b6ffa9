"""A game's prompts, as far as a seat may know them."""

from msgspec.structs import replace

from diceless.kit.context import Context
from diceless.kit.display import QUESTION, Offer, Prompt
from diceless.kit.events import OPEN_TABLE
from diceless.kit.words import uncited
from diceless.table.commands.characters import offers_to_take
from diceless.table.setup import Question
from diceless.table.table import Table


def prompts_for(table: Table, ctx: Context) -> list[Prompt]:
    """Give the prompts that a seat may see, optional ones last. Only its own have offers, unless it is the GM's."""
    return [
        each if (text := uncited(each.text)) is each.text else replace(each, text=text) for each in _citing(table, ctx)
    ]


def _citing(table: Table, ctx: Context) -> list[Prompt]:
    if table.setup.archived:
        return []
    me, needed, optional = ctx.me, [], []
    if me.role == "player" and not ctx.played_by(me.id) and (offers := offers_to_take(table, ctx)):
        optional.append(Prompt(me.id, "Pick a ready character.", offers, optional=True, about="take"))
    for prompt in table.game.prompts(table.seen(ctx).state, ctx):
        if not ctx.sees(prompt.scene):
            continue
        if not prompt.optional:
            prompt = _within_reach(prompt, table)
            needed.append(prompt if ctx.acts_for(prompt.seat) else replace(prompt, offers=(), skip=None))
        elif prompt.seat == me.id and me.role != "spectator":
            optional.append(prompt)
    if table.setup.questions:
        needed += (_question(each, ctx) for each in table.setup.questions if ctx.sees(each.scene))
    return needed + optional


def _question(question: Question, ctx: Context) -> Prompt:
    """Give the prompt of a story turn. It holds none of the GM's words, which are in the feed."""
    seat, scene = ctx.seats[question.seat], ctx.scenes.get(question.scene)
    where: dict[str, object] = {"scene": scene.name} if scene else {"in_public": True}
    decline = Offer("Pass", "decline", where)
    offers: tuple[Offer, ...] = ()
    if seat.id == ctx.me.id:
        offers = Offer("Write your post", "say", where), decline
    elif ctx.is_gm:
        played = (each.name for each in ctx.played_by(seat.id))
        offers = tuple(Offer(f"Post as {name}", "say", {"actor": name} | where) for name in played)
    wanted = f"for a story post{', in a private scene' * bool(scene)}."
    return Prompt(
        seat.id,
        f"The {ctx.gm_title} asks {seat.name} {wanted}",
        offers,
        scene=question.scene,
        skip=decline if ctx.acts_for(seat.id) else None,
        about=f"{QUESTION}{scene.first_conflict if scene else 0}.{question.number}",
        brief=f"The {ctx.gm_title} asks you {wanted}" if seat.id == ctx.me.id else "",
    )


def _within_reach(prompt: Prompt, table: Table) -> Prompt:
    """Pass a prompt to the GM if its seat is not in the prompt's private scene, as after a handover."""
    inside = prompt.scene == OPEN_TABLE or prompt.seat in table.setup.scenes[prompt.scene].members
    return prompt if inside else replace(prompt, seat=table.gm.id)


def awaited(table: Table) -> list[Prompt]:
    """Give every prompt that play waits for, as the GM sees it.

    The texts keep their citation marks, so use them in messages and never in a view.
    """
    return [prompt for prompt in _citing(table, table.context(table.gm)) if not prompt.optional]
