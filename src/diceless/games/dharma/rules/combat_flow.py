"""Carrying a combat forward: a move, a change of fighters, the end, and what the end brings."""

from collections.abc import Container

from msgspec.structs import replace

from diceless.games.dharma.events import Arranged, Moved, MoveTold, Placed, Settled, SheetWritten, Withdrawn
from diceless.games.dharma.pack.model import OTHER_KIND
from diceless.games.dharma.rules import moves, news
from diceless.games.dharma.rules.moves import LOWER, RAISE, Effect, Fighter, Move, Position
from diceless.games.dharma.state import DIRECTION, DRIFT, Combat, Sheet, State
from diceless.kit.conflicts import running
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.events import Audience, Message
from diceless.kit.text.names import listed
from diceless.kit.words import Words

_AGAINST_NATURE = {"awake": LOWER, "ignorant": RAISE}


def post(ctx: Context, combat: Combat, who: int, how: str | Words) -> list[Message]:
    """Give a fighter's account of their move as a post, or nothing if it is empty."""
    return [Message(Audience(scene=combat.scene), f"{how}", "story", by=ctx.acting(who))] if how else []


def stock_line(state: State, ctx: Context, combat: Combat, move: Move) -> Message:
    """Describe a move in the pack's words, when nobody wrote their own."""
    mover = ctx.name(combat.position.on_turn)
    return Message(Audience(scene=combat.scene), state.pack.line(move.technique, mover), "story")


def move_told(ctx: Context, combat: Combat, again: bool = False) -> MoveTold:
    """Note this record for a veto to strike out, unless it starts the scene too, as a prepared scene's does."""
    return MoveTold(combat.number, 0 if ctx.record in ctx.scene_changed.values() else ctx.record, again)


def make_move(
    state: State, ctx: Context, combat: Combat, effect: Effect, name: str, itself: bool = False, queued: bool = False
) -> Decision:
    """Play one of the position's options, and announce it with `name` as the mover."""
    pack, before = state.pack, combat.position
    now = moves.after(pack, before, effect)
    yield (moved := Moved(combat.number, effect.move, now, itself, queued))
    yield move_told(ctx, combat, again=combat.opening is not None and len(combat.course) == 1)
    yield news.message(state, combat, news.told(ctx, pack, before, effect, now, name), news.up_next(ctx, before, now))
    if now.end:
        killer = before.mover if moves.may_kill(pack, effect.move, now) and not combat.rung else None
        yield from _finish(state, ctx, replace(combat, position=now), killer)
        yield from _dropped_queues(ctx, moved.change(combat))


def start(state: State, ctx: Context, combat: Combat, position: Position, sentence: str) -> Decision:
    """Begin a combat from this position's number, and play the opening."""
    placed = Placed(combat.number, position)
    yield placed
    yield news.message(state, combat, sentence, f"{news.aims(ctx, position)}.", news.in_order(ctx, position))
    if combat.opening:
        effect = moves.effect_of(state.pack, position, combat.opening)
        yield from make_move(state, ctx, placed.change(combat), effect, ctx.name(combat.starter))


def place(state: State, ctx: Context, combat: Combat, position: Position, sentence: str) -> Decision:
    """Change a running combat by something other than a move."""
    yield Placed(combat.number, position)
    passed = (position.mover, position.round) != (combat.mover, combat.position.round)
    yield news.message(state, combat, sentence, news.up_next(ctx, combat.position, position) if passed else "")
    if position.end:
        yield from _finish(state, ctx, replace(combat, position=position), None)
    yield from _dropped_queues(ctx, combat, staying=() if position.end else position.fighters)


def _dropped_queues(ctx: Context, combat: Combat, staying: Container[int] = ()) -> Decision:
    for who in combat.plans:
        if who not in staying:
            yield from news.dropped_queue(ctx, combat, who)


def withdraw(state: State, ctx: Context, combat: Combat, sentence: str) -> Decision:
    yield Withdrawn(combat.number)
    yield news.message(state, combat, sentence, "The challenge is withdrawn, and counts for nothing.")
    yield from _dropped_queues(ctx, combat)


def rearrange(state: State, ctx: Context, combat: Combat, fighters: list[Fighter], sentence: str) -> Decision:
    """Change who is in a challenge before its number is set. The challenge lapses if the opening becomes illegal."""
    if {each.side for each in fighters} != {0, 1} or fighters[0].id != combat.starter:
        yield from withdraw(state, ctx, combat, sentence)
        return
    position = moves.begin(fighters, combat.position.directions, combat.position.last_round)
    if combat.opening and not moves.is_legal(state.pack, position, combat.opening):
        yield from withdraw(state, ctx, combat, f"{sentence} The opening cannot be made as it was declared.")
        return
    awaiting = tuple(each for each in combat.awaiting if each in position.fighters)
    yield Arranged(combat.number, position, awaiting, combat.level)
    yield news.message(state, combat, sentence)
    yield from _dropped_queues(ctx, combat, staying=position.fighters)


def take_out(state: State, ctx: Context, combat: Combat, who: int, sentence: str) -> Decision:
    if combat.started:
        yield from place(state, ctx, combat, moves.left(combat.position, who), sentence)
    else:
        yield from rearrange(
            state, ctx, combat, [f for f in combat.position.fighters.values() if f.id != who], sentence
        )


def write_sheet(state: State, ctx: Context, who: int, sheet: Sheet) -> Decision:
    """Write a sheet, and carry a death or a change of qualities into the combats that the character is in."""
    old = state.sheets[who]
    written = SheetWritten(who, sheet)
    yield written
    state = written.apply(state)
    for combat in running(state.combats, replace(ctx, me=ctx.gm)):
        if who not in combat.position.fighters:
            continue
        if not sheet.alive:
            follows = take_out(state, ctx, combat, who, f"{ctx.name(who)} is dead, and so out of the combat.")
        elif sheet.qualities != old.qualities:
            follows = _refit(state, ctx, combat, who)
        else:
            continue
        for each in follows:
            state = each.apply(state) if isinstance(each, SheetWritten) else state
            yield each


def _refit(state: State, ctx: Context, combat: Combat, who: int) -> Decision:
    """Give a fighter the qualities that their sheet now holds."""
    position = combat.position
    fighter = moves.fighter(state.pack, who, position.fighters[who].side, state.sheets[who].qualities)
    fighters = position.fighters | {who: fighter}
    sentence = f"{ctx.name(who)} fights on with the qualities that the sheet now holds."
    if combat.started:
        refitted = with_closed(replace(position, fighters=fighters), who, set(position.closed_names(who)))
        yield from place(state, ctx, combat, refitted, sentence)
    else:
        yield from rearrange(state, ctx, combat, list(fighters.values()), sentence)


def with_closed(position: Position, who: int, closed: set[str]) -> Position:
    mask = sum(1 << bit for bit, name in enumerate(position.fighters[who].qualities) if name in closed)
    return replace(position, closed=position.closed | {who: mask})


def _finish(state: State, ctx: Context, combat: Combat, killer: int | None) -> Decision:
    counts = _climb(state, ctx, combat) if combat.rung else _drift(state, ctx, combat)
    yield Settled(combat.number, tuple(who for who, _, _ in counts), killer)
    kill = "" if killer is None else f"{ctx.name(killer)} may now kill one opponent, or spare them."
    yield news.message(state, combat, news.result(ctx, combat, "\n"), kill)
    for who, sheet, sentence in counts:
        yield SheetWritten(who, sheet)
        yield news.message(state, combat, sentence)


def drift_warning(state: State, ctx: Context, who: int, way: int) -> str:
    sheet = state.sheets[who]
    if _AGAINST_NATURE.get(sheet.nature) != way:
        return ""
    return f"{ctx.name(who)} is {sheet.nature.title()}, so this counts as drift."


def _drift(state: State, ctx: Context, combat: Combat) -> list[tuple[int, Sheet, str]]:
    """Give each fighter who pushed against their nature, with their new sheet and a sentence."""
    counts = []
    for who in combat.position.fighters:
        sheet, way = state.sheets[who], combat.position.direction(who)
        if _AGAINST_NATURE.get(sheet.nature) != way or not sheet.alive:
            continue
        kind, drift = OTHER_KIND[sheet.nature], sheet.drift + 1
        sentence = f"{ctx.name(who)} is {sheet.nature.title()}, but has now fought to {DIRECTION[way]} the number"
        if drift < DRIFT:
            so_far = f"{sentence} {'once' if drift == 1 else 'twice'}. The third time brings an {kind}."
            counts.append((who, replace(sheet, drift=drift, gained=""), so_far))
        else:
            earner = replace(sheet, drift=0, earned=(*sheet.earned, kind), gained="")
            counts.append((who, earner, f"{sentence} three times, and may choose a new {kind}."))
    return counts


def _climb(state: State, ctx: Context, combat: Combat) -> list[tuple[int, Sheet, str]]:
    """Give the starter, with their new sheet and a sentence, if they have won their next rung of the ladder."""
    who, end, ladder = combat.starter, combat.position.end, state.pack.ladder
    sheet = state.sheets[who]
    if end is None or end.value <= 0 or combat.rung != sheet.rung + 1:
        return []
    ahead = "That is the top." if combat.rung == len(ladder) else f"Next comes {ladder[combat.rung].name}."
    sentence = f"{ctx.name(who)} clears rung {combat.rung} of {len(ladder)}. {ahead}"
    return [(who, replace(sheet, rung=combat.rung), sentence)]


def take_back_ending(state: State, ctx: Context, combat: Combat) -> Decision:
    """Take back what a combat's end brought: drift and what it earned, a rung, and a death."""
    sheets = {who: _uncounted(state.sheets[who], combat) for who in combat.counted}
    sentences = [f"It no longer counts toward the {'ladder' if combat.rung else 'drift'} of {news.names(ctx, sheets)}."]
    sentences = sentences if sheets else []
    for who, sheet in sheets.items():
        if lost := [name for name in state.sheets[who].qualities if name not in sheet.qualities]:
            sentences.append(f"{ctx.name(who)} loses {listed(lost)}, which that drift had brought.")
        elif sheet.earned != state.sheets[who].earned:
            sentences.append(f"{ctx.name(who)} has not earned a new {state.sheets[who].earned[-1]} after all.")
    if (victim := combat.killed) is not None:
        sheets[victim] = replace(sheets.get(victim, state.sheets[victim]), died=None)
        sentences.append(f"{ctx.name(victim)} did not die.")
    for who, sheet in sheets.items():
        yield SheetWritten(who, sheet)
    if sentences:
        yield news.message(state, combat, *sentences)


def _uncounted(sheet: Sheet, combat: Combat) -> Sheet:
    """Give a sheet without the rung or the step of drift that this combat added."""
    if combat.rung:
        return replace(sheet, rung=combat.rung - 1)
    if sheet.drift:
        return replace(sheet, drift=sheet.drift - 1)
    if sheet.earned:
        return replace(sheet, drift=DRIFT - 1, earned=sheet.earned[:-1])
    if sheet.gained:
        kept = tuple(name for name in sheet.qualities if name != sheet.gained)
        return replace(sheet, drift=DRIFT - 1, qualities=kept, gained="")
    return sheet


def require_account(technique: str, how: str, practice: bool = False) -> None:
    if not how and not practice:
        raise Refused(f"Say how {technique} is done.", typed="Add a colon and a few words, as in “: I bow, and wait”.")
