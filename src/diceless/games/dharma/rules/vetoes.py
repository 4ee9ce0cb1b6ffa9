"""Who may veto which move, and what a veto takes back."""

from diceless.games.dharma.events import MoveStruck, Vetoed
from diceless.games.dharma.rules import combat_flow, news
from diceless.games.dharma.rules.lookup import players_among
from diceless.games.dharma.state import Combat, State
from diceless.kit.conflicts import among_others, visible
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.events import OPEN_TABLE, Audience, Message
from diceless.kit.people import Seat


def jury(ctx: Context, combat: Combat) -> list[Seat]:
    """Give the players who have a say in vetoing an NPC's move."""
    return players_among(ctx, list(combat.position.fighters))


def yet_to_object(ctx: Context, combat: Combat, seat: Seat, objectors: tuple[int, ...]) -> list[str]:
    """Name the other players whom this seat's veto would wait for. The GM's waits for nobody."""
    others = () if seat.role == "gm" else jury(ctx, combat)
    return [each.name for each in others if not each.away and each.id not in (seat.id, *objectors)]


def vetoable(ctx: Context, combat: Combat, seat: Seat) -> list[int]:
    """Give the places in `combat.recent` of the moves that this seat may veto, the likeliest to be meant first."""
    techniques = [(index, each) for index, each in enumerate(combat.recent) if each.move.technique][::-1]
    if not techniques:
        return []
    npcs = [(index, each) for index, each in techniques if ctx.is_npc(each.who)]
    if seat.role != "gm":
        return [index for index, _ in npcs] if seat in jury(ctx, combat) else []
    players = [index for index, each in techniques if not ctx.is_npc(each.who)]
    return players + [index for index, each in npcs if each.itself or not jury(ctx, combat)]


def current_combats(state: State, ctx: Context) -> list[Combat]:
    """Give the running combats, and a finished one if nothing has happened in another since."""
    seen = visible(state.combats, ctx)
    latest = max((each.tick for each in seen), default=0)
    return [each for each in seen if not each.over or each.tick == latest]


def moved_on(state: State, ctx: Context, combat: Combat) -> str:
    """Name the fighters who have since retired or died, so that a veto cannot reopen this finished combat."""

    def gone(who: int) -> bool:
        sheet = state.sheets[who]
        return ctx.cast.characters[who].retired or (not sheet.alive and (who != combat.killed or sheet.reborn))

    return news.names(ctx, filter(gone, combat.position.fighters)) if combat.over else ""


def left_behind(state: State, ctx: Context, combat: Combat) -> bool:
    """Has play gone on from a finished combat, to another or to a new scene? Then no button offers a veto of it."""
    if not combat.over:
        return False
    last_move = max(map(max, state.records.get(combat.number, ())), default=0)
    new_scene = any(ctx.scene_changed.get(scene, 0) > last_move for scene in (OPEN_TABLE, combat.scene))
    return new_scene or among_others(state.combats, combat)


def take_back(state: State, ctx: Context, combat: Combat, index: int, sentence: str) -> Decision:
    recent, *later = combat.recent[index:]
    yield Vetoed(combat.number, index)
    if recent.opening:
        yield from combat_flow.withdraw(state, ctx, combat, f"{sentence} That was the opening.")
    else:
        name = ctx.name(recent.who)
        yield news.message(
            state,
            combat,
            sentence,
            "The moves that followed it are taken back too." if later else "",
            f"The {'combat goes on, and the ' if combat.over else ''}number is {recent.before.number} again.",
            f"{name} must use another technique, or rest." if ctx.is_npc(recent.who) else f"It is {name}'s turn again.",
        )
    yield from combat_flow.take_back_ending(state, ctx, combat)
    records = {record for move in state.records.get(combat.number, ())[-1 - len(later) :] for record in move}
    if struck := sorted(records - {0}):
        yield from (MoveStruck(record, combat.number) for record in struck)
        yield Message(Audience(scene=combat.scene), "What was vetoed is struck out.", "revision")


def may_use(ctx: Context, combat: Combat, technique: str) -> bool:
    """May the mover use this technique? After a veto an NPC must pick another, but a player may try it again."""
    return not (
        combat.mover and ctx.is_npc(combat.mover) and any(each.technique == technique for each in combat.barred)
    )
