"""What the result of a conflict does to each sheet, and who is told what."""

from msgspec.structs import replace

from diceless.games.karma.rules.comparison import ladder, verdict
from diceless.games.karma.rules.progress import newly_earned
from diceless.games.karma.rules.secrecy import comparison_is_open, seal_owner
from diceless.games.karma.state import Conflict, Result, Sheet, Standing, State
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.events import GM, Audience, Message


def sheet_after(sheet: Sheet, conflict: Conflict, result: Result, one: Standing) -> Sheet:
    """Give one character's sheet after the result: points paid, a death, and the use counted toward a Skill."""
    saved, won = one.character in result.saved, one.side == result.winner
    karma = None if one.pool is None else one.pool - one.spent - saved
    sheet = replace(sheet, karma=karma, owes=sheet.owes + saved, alive=one.character not in result.died, settled=True)
    name = sheet.spelling(conflict.declared[one.character].trait)
    trait = sheet.trait(name)
    if result.practice or trait.kind != "skill":
        return sheet
    if sheet.training and sheet.training.trait == name:
        sheet = replace(sheet, training=replace(sheet.training, weeks=sheet.training.weeks + 1))
    used = replace(trait, uses=trait.uses + 1, wins=trait.wins + won, losses=trait.losses + (not won))
    return sheet.with_trait(name, used)


def announce(state: State, ctx: Context, conflict: Conflict, result: Result, sheets: dict[int, Sheet]) -> Decision:
    """Tell the scene what it may know, and the GM the rest."""
    public = [f"Conflict #{conflict.number}: {verdict(conflict, result, ctx)}."]
    ordered = sorted(result.standings, key=lambda each: each.side != result.winner)
    public += [
        f"{ctx.name(each)} dies{'' if ctx.is_npc(each) else ', with no Karma to save them'}." for each in result.died
    ]
    public += [
        f"{ctx.name(each)} should be dead, but gives up a point of Karma and lives, with {sheets[each].karma} left."
        for each in result.saved
    ]
    for one in ordered:
        said, got = conflict.declared[one.character], "achieves" if one.side == result.winner else "misses"
        public.append(f"{ctx.name(one.character)}, with {said.method}, {got} the goal: {said.goal:sentence}")
    is_open = comparison_is_open(conflict, ctx)
    private = public if is_open else [f"How conflict #{conflict.number} was decided, for the GM alone:"]
    private.append(ladder(conflict, result, ctx).explanation)
    for one in ordered:
        name, sheet = ctx.name(one.character), sheets[one.character]
        if one.spent:
            left = "" if one.character in result.saved else f", which leaves {sheet.karma}"
            (private if ctx.is_npc(one.character) else public).append(f"{name} spent a point{left}.")
        trait = sheet.spelling(conflict.declared[one.character].trait)
        if sheet.alive and not ctx.is_npc(one.character):
            earned = newly_earned(state.sheets[one.character], sheet, trait, ctx)
            public += [f"{name}'s {earned}"] * bool(earned)
    public += ["It was practice, and counts toward no Skill."] * result.practice
    public += [f"Only the GM sees the {'comparison' if conflict.opposed else 'difficulty'}."] * (not is_open)
    yield Message(Audience(scene=conflict.scene), "\n".join(public))
    if not is_open:
        yield Message(GM, " ".join(private))
    for one in ordered:
        if one.character in conflict.seals and not one.spent:
            news = f"{ctx.name(one.character)}'s sealed spend did nothing, since the pool was empty by then."
            yield Message(Audience(seats=(seal_owner(ctx, one.character),)), news)
