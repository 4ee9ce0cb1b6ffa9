"""Who is awaited, for what, and the buttons that do it."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from diceless.games.dharma.rules import choices, deaths, moves, news, vetoes
from diceless.games.dharma.rules.characters import gainable, may_practise, npcs_met, strength_of
from diceless.games.dharma.rules.combat_flow import drift_warning
from diceless.games.dharma.state import DIRECTION, Combat, State
from diceless.games.dharma.views import offers
from diceless.games.dharma.views.descriptions import offered_by
from diceless.kit.conflicts import running, visible
from diceless.kit.context import Context
from diceless.kit.display import Offer, Prompt
from diceless.kit.text.names import counted, joined, listed

_OPENING = ("beside", "target", "closing", "opening")
_GAINS = 20  # the most qualities to gain that get a button each
_WHEN_TO_CHALLENGE = "When something could fail, it takes a challenge."


def prompts(state: State, ctx: Context) -> Iterator[Prompt]:
    found = list(_prompts(state, ctx))
    shown = {each.conflict for each in found if each.conflict} | {each.number for each in running(state.combats, ctx)}
    return (_naming_combat(each) if each.conflict and len(shown) > 1 else each for each in found)


def _naming_combat(prompt: Prompt) -> Prompt:
    """An awaited prompt's `text` stays as it is, since seats that know of no other combat are sent it too."""
    named = f"Combat #{prompt.conflict}: {prompt.brief or prompt.text}"
    return replace(prompt, text=named) if prompt.optional else replace(prompt, brief=named)


def _prompts(state: State, ctx: Context) -> Iterator[Prompt]:
    combats = running(state.combats, ctx)
    for combat in combats:
        if combat.started:
            yield from _turn(state, ctx, combat)
        elif not combat.automatic_number:
            yield from _before_number(state, ctx, combat)
    if ctx.me.role == "spectator":
        return
    yield from _aftermath(state, ctx)
    idle = not any(ctx.owner(who).id == ctx.me.id for combat in combats for who in combat.position.fighters)
    practising = any(each.rung for each in visible(state.combats, ctx)[-1:])
    if idle and practising:
        yield from _next_rung(state, ctx)
    for combat in vetoes.current_combats(state, ctx):
        yield from _veto(state, ctx, combat)
        yield from _optional_moves(state, ctx, combat)
    if practising and ctx.is_gm and not ctx.players() and (not idle or _practice(state, ctx)):
        return  # They hold the GM's seat only to practise alone.
    if idle or ctx.is_gm:
        yield _between_combats(state, ctx, _practice(state, ctx) if idle and not practising else [])


def _awaiting(combat: Combat, seat: int, about: str, text: str, buttons: list[Offer], skip: Offer) -> Prompt:
    position = combat.position
    fighters = 0 if combat.started else len(position.fighters)  # A latecomer changes what is agreed to, but no move.
    standing = repr((position.number, position.directions, fighters))
    return Prompt(seat, text, tuple(buttons), combat.number, combat.scene, False, skip, about, standing)


def _optional(combat: Combat, seat: int, about: str, text: str, *buttons: Offer) -> Prompt:
    return Prompt(seat, text, buttons, combat.number, combat.scene, optional=True, about=about)


def _before_number(state: State, ctx: Context, combat: Combat) -> Iterator[Prompt]:
    position, here = combat.position, {"conflict": combat.number}
    for who in position.fighters:
        seat, values = ctx.owner(who), offers.addressed(ctx, combat, who)
        way, other = DIRECTION[position.direction(who)], DIRECTION[-position.direction(who)]
        drift, drift_instead = (drift_warning(state, ctx, who, position.direction(who) * sign) for sign in (1, -1))
        turn_round = [Offer(f"{other.title()} instead", "direction", values | {"direction": other}, (), drift_instead)]
        others = turn_round if position.fighters[who].side else []
        if who in combat.awaiting:
            agree = Offer(f"Agree to {way}", "agree", values)
            opponents = news.names(ctx, position.opponents(who))
            text = joined(f"{ctx.name(who)} is asked to help {way} the number, against {opponents}.", drift)
            buttons = [agree, *others, Offer("Stay out", "leave", values)]
            yield _awaiting(combat, seat.id, f"agree {ctx.ordinal(who)}", text, buttons, agree)
        elif seat.role == "player" and others:
            text = joined(f"{ctx.name(who)} is challenged, and is set to {way} the number.", drift)
            yield _optional(combat, seat.id, f"direction {ctx.ordinal(who)}", text, *others)
        elif seat.role == "player" and who == combat.starter:
            text = f"{ctx.name(who)}'s challenge waits for its number."
            yield _optional(combat, seat.id, "withdraw", text, Offer("Withdraw it", "cancel", here))
    if not combat.awaiting:
        buttons = [
            Offer("See the odds", "analyse", here, detail="They offer three numbers, each named for how hard it is"),
            Offer("Choose a number", "number", here, ("number", "opposing")),
        ]
        text = f"The GM sets the number: {news.aims(ctx, position)}."
        from_0 = Offer("Start from 0", "number", here | {"number": 0})
        prompt = _awaiting(combat, ctx.gm.id, "number", text, buttons, from_0)
        yield replace(prompt, brief="The starting number is still to be set.")


def _turn(state: State, ctx: Context, combat: Combat) -> Iterator[Prompt]:
    position = combat.position
    who = position.on_turn
    if strength_of(state, ctx, who):
        return
    seat, values = ctx.owner(who), offers.addressed(ctx, combat, who)
    buttons = _moves(state, ctx, combat, who) if ctx.acts_for(seat.id) else []
    if buttons and (combat.hints or ctx.is_gm):
        buttons.append(Offer("Hint", "hint", values))
    goal = position.direction(who) * moves.END
    again = f", after {counted(len(combat.barred), 'veto', 'vetoes')}" if combat.barred else ""
    turn, offered = f"{news.round_of(position)}: {ctx.name(who)}'s turn{again}", _yield_offer(ctx, combat, who)
    text = joined(f"{turn}, at {position.number} and pushing for {goal}.", offered)
    buttons += [Offer("Yield too", "yield", values, ("how",))] if offered and buttons else []
    about = f"turn {position.round} {position.turn if ctx.is_npc(who) else ctx.ordinal(who)} {len(combat.barred)}"
    rest = Offer("Rest", "rest", values)
    yield replace(_awaiting(combat, seat.id, about, text, buttons, rest), brief=joined(f"{turn}.", offered))


def _yield_offer(ctx: Context, combat: Combat, who: int) -> str:
    """Say who on a fighter's side has offered to yield, unless their own player has."""
    allies = combat.position.allies(who)
    offering = [each for each in allies if ctx.owner(each).id in combat.yielding]
    if not offering or who in offering or ctx.is_npc(who):
        return ""
    return f"{news.names(ctx, offering)} {'offer' if offering[1:] else 'offers'} to yield, if the whole side agrees."


def _moves(state: State, ctx: Context, combat: Combat, who: int) -> list[Offer]:
    """Offer each usable technique in the hand once, the biggest push first."""
    pack, position, way = state.pack, combat.position, combat.position.direction(who)
    hand = choices.options(pack, position)
    allowed = [option for name, option in hand.items() if option and vetoes.may_use(ctx, combat, name)]
    buttons = []
    for option in sorted((*allowed, choices.RESTING), key=lambda each: -each.best.push * way):
        label = f"{name} ({option.best.push:+})" if (name := option.best.move.technique) else "Rest"
        buttons.append(offers.for_technique(state, ctx, combat, position, option, label))
    return buttons + offers.for_the_rest(pack, ctx, combat, position, hand)


def _veto(state: State, ctx: Context, combat: Combat) -> Iterator[Prompt]:
    if vetoes.moved_on(state, ctx, combat) or vetoes.left_behind(state, ctx, combat):
        return
    found = (combat.recent[index] for index in vetoes.vetoable(ctx, combat, ctx.me))
    if not combat.rung and (recent := next((each for each in found if ctx.me.id not in each.objectors), None)):
        name = ctx.name(recent.who)
        ends = ", a veto ends the challenge" if recent.opening else ""
        allies = [each.name for each in vetoes.jury(ctx, combat) if each.id in recent.objectors]
        objected = f"{listed(allies)} objected." if allies else ""
        text = joined(objected, f"If {name}'s {recent.move.technique} made no sense{ends}:")
        about = f"veto {recent.before.round} {recent.before.turn} {recent.move.technique}"
        silent = vetoes.yet_to_object(ctx, combat, ctx.me, recent.objectors)
        needs = f"{listed(silent)} must veto it too." if silent else ""
        veto = Offer("Veto it", "veto", {"conflict": combat.number, "name": name}, detail=needs)
        if combat.over:
            detail = joined(f"A veto takes back the end of {combat.title(ctx)}.", needs)
            veto = replace(veto, ask=("why",), detail=detail)
        yield _optional(combat, ctx.me.id, about, text, veto)


def _optional_moves(state: State, ctx: Context, combat: Combat) -> Iterator[Prompt]:
    """Offer what else a seat may do without being awaited."""
    here, buttons = {"conflict": combat.number}, []
    if combat.position.end and combat.first:
        yield _optional(combat, ctx.me.id, "review", "The combat is over.", Offer("Review it", "review", here))
    if combat.mover is None:
        return
    own = [who for who in combat.position.fighters if ctx.owner(who).id == ctx.me.id and not ctx.is_npc(who)]
    offered = _yield_offer(ctx, combat, own[0]) if own else ""
    for who in own[:1]:
        values = offers.addressed(ctx, combat, who)
        if who != combat.mover:
            buttons.append(Offer("Queue a move", "queue", values, ("fallback", "how")))
        if combat.plans.get(who):
            buttons.append(Offer("Drop the queue", "unqueue", values))
        if ctx.me.id not in combat.yielding and not (offered and who == combat.mover):
            buttons.append(Offer("Yield too" if offered else "Yield", "yield", values, ("how",)))
    if ctx.is_gm and not (combat.rung and own):
        buttons += [Offer("See the odds", "analyse", here), Offer("Call it on points", "call", here)]
        if not combat.rung:
            buttons.append(Offer("Correct the number", "correct", here, ("number",)))
            buttons += _joins(state, ctx, combat, [each.id for each in npcs_met(ctx, combat.scene)[-1:]])
    elif not own and not combat.rung:
        played = [each.id for each in ctx.known() if each.id == ctx.cast.playing.get(ctx.me.id)]
        buttons += _joins(state, ctx, combat, played)
    if buttons:
        text = offered if offered and combat.mover != own[0] else "Meanwhile…"
        yield _optional(combat, ctx.me.id, "meanwhile", text, *buttons)


def _joins(state: State, ctx: Context, combat: Combat, latecomers: list[int]) -> list[Offer]:
    position = combat.position
    return [
        Offer(
            f"{f'{ctx.name(who)} joins' if ctx.is_gm else 'Join'} {news.names(ctx, side)}",
            "join",
            offers.addressed(ctx, combat, who) | {"beside": ctx.name(side[0])},
            detail=drift_warning(state, ctx, who, position.direction(side[0])),
        )
        for who in latecomers
        if state.sheets[who].alive and who not in position.fighters and who not in combat.gone
        for side in (position.side(0), position.side(1))
    ]


def _aftermath(state: State, ctx: Context) -> Iterator[Prompt]:
    """Offer what a finished combat has left this seat to do: a kill, or a quality to gain."""
    for combat in visible(state.combats, ctx):
        if (who := combat.killer) and ctx.owner(who).id == ctx.me.id and (dying := deaths.victims(state, ctx, combat)):
            values = offers.addressed(ctx, combat, who)
            kills = (Offer(f"Kill {name}", "kill", values | {"name": name}, ("how",)) for name in map(ctx.name, dying))
            text = f"{ctx.name(who)} may kill one opponent."
            yield _optional(combat, ctx.me.id, "kill", text, Offer("Spare them", "spare", values), *kills)
    for each in ctx.known():
        sheet = state.sheets[each.id]
        if sheet.earned and sheet.alive and ctx.owner(each.id).id == ctx.me.id:
            names = list(islice(gainable(state.pack, sheet), _GAINS + 1))
            picks = [
                Offer(name, "gain", {"quality": name, "actor": each.name}, (), offered_by(state.pack, name))
                for name in names
            ]
            if len(picks) > _GAINS:
                picks = [Offer("Choose it", "gain", {"actor": each.name})]
            if picks:
                text = f"{each.name} has earned an {sheet.earned[0]}. Which will it be?"
                yield Prompt(ctx.me.id, text, tuple(picks), optional=True, about=f"gain {ctx.ordinal(each.id)}")


def _practice(state: State, ctx: Context) -> list[Offer]:
    living = [each for each in ctx.known() if each.seat == ctx.me.id and state.sheets[each.id].alive]
    if living and may_practise(state, ctx) and (rung := state.sheets[living[-1].id].rung) < len(state.pack.ladder):
        return [Offer(f"Practise against {state.pack.ladder[rung].name}", "ladder", {"actor": living[-1].name})]
    return []


def _next_rung(state: State, ctx: Context) -> Iterator[Prompt]:
    if buttons := _practice(state, ctx):
        last, text = visible(state.combats, ctx)[-1], "The ladder goes on."
        if last.position.end and last.position.end.value <= 0 and state.sheets[last.starter].rung < last.rung:
            easier = Offer("Try from an easier number", "ladder", buttons[0].values | {"level": "easy"})
            buttons, text = [replace(buttons[0], label="Try again"), easier], "That rung is still to be won."
        yield Prompt(ctx.me.id, text, tuple(buttons), optional=True, about="ladder")


def _between_combats(state: State, ctx: Context, practice: list[Offer]) -> Prompt:
    own = [each for each in ctx.known() if each.seat == ctx.me.id]
    living = [each for each in own if state.sheets[each.id].alive]
    buttons = []
    if len(fighters := [each for each in ctx.known() if state.sheets[each.id].alive]) > 1 and (living or ctx.is_gm):
        ask = ("actor", *_OPENING) if ctx.is_gm or len(living) > 1 else _OPENING
        values = {} if "actor" in ask else {"actor": living[0].name}
        buttons.append(Offer("Start a challenge", "challenge", values, ask))
    buttons += practice
    dead = {each.name: deaths.days_to_rebirth(state, each) for each in deaths.between_lives(state, own)}
    buttons += [Offer(f"Reincarnate {name}", "reincarnate", {"was": name}) for name in dead if not dead[name]]
    if ctx.is_gm:
        buttons += [offers.SUMMON] if state.pack.opponents else []
        buttons.append(Offer("Make an NPC", "npc", ask=("qualities", "hidden")))
        waits = (deaths.days_to_rebirth(state, each) for each in deaths.between_lives(state, ctx.known()))
        if days := min(filter(None, waits), default=0):
            buttons.append(Offer(f"Let {counted(days, 'day')} pass", "time", {"amount": days}))
        if not ctx.players() and not living:
            buttons.append(Offer("Make a character to practise with", "create"))
        opposed = any(each.seat is None for each in fighters)
        text = _WHEN_TO_CHALLENGE if opposed else "Give the players someone or something to face."
    elif living:
        alone = "Tell the story below. There is nobody to challenge yet."
        text = f"Tell the story below. {_WHEN_TO_CHALLENGE}" if len(fighters) > 1 else alone
    else:
        buttons.append(Offer("Make a character", "create"))
        text = " ".join(
            f"{name} can be reborn {'in ' + counted(days, 'story day') if days else 'now'}."
            for name, days in dead.items()
        )
        text = f"{text} You may also play someone new." if dead else "You have no character yet."
    return Prompt(ctx.me.id, text, tuple(buttons), optional=True)
