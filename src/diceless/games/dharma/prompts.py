"""Who is awaited, for what, and the buttons that do it."""

from collections.abc import Iterator
from itertools import groupby
from typing import get_args

from diceless.games.dharma import deaths, lookup, moves, news, offers, play, turns, vetoes
from diceless.games.dharma.automatic import strength_of
from diceless.games.dharma.difficulty import players_side
from diceless.games.dharma.ladder import may_practise
from diceless.games.dharma.moves import RAISE, REST
from diceless.games.dharma.state import Combat, Level, State
from diceless.games.dharma.words import describe
from diceless.kit.conflicts import running, visible
from diceless.kit.context import Context
from diceless.kit.display import Offer, Prompt
from diceless.kit.names import counted

_OPENING = ("beside", "target", "closing", "opening")


def prompts(state: State, at: Context) -> Iterator[Prompt]:
    combats = running(state.combats, at)
    for combat in combats:
        if combat.started:
            yield from _turn(state, at, combat)
        elif not combat.numbers_itself:
            yield from _before_number(at, combat)
    if at.me.role == "spectator":
        return
    yield from _aftermath(state, at)
    idle = not any(at.owner(who).id == at.me.id for combat in combats for who in combat.position.fighters)
    practising = any(each.rung for each in visible(state.combats, at)[-1:])
    if idle and practising:
        yield from _next_rung(state, at)
    for combat in vetoes.current(state, at):
        yield from _veto(state, at, combat)
        yield from _meanwhile(state, at, combat)
    if idle or at.is_gm:
        yield _between_combats(state, at, _practice(state, at) if idle and not practising else [])


def _in(combat: Combat, seat: int, about: str, text: str, buttons: list[Offer], skip: Offer | None = None) -> Prompt:
    """Make a prompt for a combat. Play waits for exactly those that can be skipped."""
    position = combat.position
    standing = "" if skip is None else repr((position.number, position.directions, len(position.fighters)))
    return Prompt(seat, text, tuple(buttons), combat.number, combat.scene, skip is None, skip, about, standing)


def _before_number(at: Context, combat: Combat) -> Iterator[Prompt]:
    position, here = combat.position, {"conflict": combat.number}
    for who in position.fighters:
        seat, values = at.owner(who), offers.addressed(at, combat, who)
        way, other = ("raise", "lower") if position.direction(who) == RAISE else ("lower", "raise")
        turn_round = [Offer(f"{other.title()} instead", "direction", values | {"direction": other})]
        choices = turn_round if position.fighters[who].side else []
        if who in combat.awaiting:
            agree = Offer(f"Agree to {way}", "agree", values)
            text = (
                f"{at.name(who)} is asked to help {way} the number, against {news.names(at, position.opponents(who))}."
            )
            yield _in(
                combat,
                seat.id,
                f"agree {at.ordinal(who)}",
                text,
                [agree, *choices, Offer("Stay out", "leave", values)],
                agree,
            )
        elif seat.role == "player" and choices:
            yield _in(
                combat,
                seat.id,
                f"direction {at.ordinal(who)}",
                f"{at.name(who)} is challenged, and is set to {way} the number.",
                choices,
            )
        elif seat.role == "player" and who == combat.starter:
            text = f"{at.name(who)}'s challenge waits for its number."
            yield _in(combat, seat.id, "withdraw", text, [Offer("Withdraw it", "cancel", here)])
    if not combat.awaiting:
        side = news.names(at, position.side(players_side(at, position)))
        buttons = [
            Offer(each.title(), "number", here | {"level": each}, detail=f"A number that is {each} for {side}")
            for each in get_args(Level)
        ]
        buttons += [
            Offer("Choose a number", "number", here, ("number", "opposing")),
            Offer("See the odds", "analyse", here),
        ]
        text = f"The GM sets the number: {news.aims(at, position)}."
        yield _in(combat, at.gm.id, "number", text, buttons, Offer("Start from 0", "number", here | {"number": 0}))


def _turn(state: State, at: Context, combat: Combat) -> Iterator[Prompt]:
    position = combat.position
    who = position.order[position.turn]
    if strength_of(state, at, who):
        return
    seat, values = at.owner(who), offers.addressed(at, combat, who)
    buttons = _moves(state, at, combat, who) if at.is_gm or seat.id == at.me.id else []
    if buttons and (combat.hints or at.is_gm):
        buttons.append(Offer("Hint", "hint", values))
    goal = position.direction(who) * moves.END
    again = f", after {counted(len(combat.barred), 'veto', 'vetoes')}" if combat.barred else ""
    text = f"{news.round_of(position)}: {at.name(who)}'s turn{again}, at {position.number} and pushing for {goal}."
    about = f"turn {position.round} {position.turn if at.is_npc(who) else at.ordinal(who)} {len(combat.barred)}"
    yield _in(combat, seat.id, about, text, buttons, offers.for_move(state.pack, at, combat, who, REST, "Rest", ""))


def _moves(state: State, at: Context, combat: Combat, who: int) -> list[Offer]:
    """Offer each usable technique once, the biggest push first, and ask for the choices that it leaves."""
    position, way = combat.position, combat.position.direction(who)
    found = []
    for name, group in groupby(moves.options(state.pack, position), lambda each: each.move.technique):
        if name and not turns.allowed(at, combat, name):
            continue
        ways = list(group)
        best = max(ways, key=lambda each: each.push * way)
        ask = tuple(choice for choice in lookup.CHOICES if len({getattr(each.move, choice) for each in ways}) > 1)
        detail = describe(state.pack.techniques[name]) if ask else turns.forecast(state, at, combat, position, best)
        offer = offers.for_move(
            state.pack, at, combat, who, best.move, f"{name} ({best.push:+})" if name else "Rest", detail, ask
        )
        found.append((-best.push * way, offer))
    return [offer for _, offer in sorted(found, key=lambda each: each[0])]


def _veto(state: State, at: Context, combat: Combat) -> Iterator[Prompt]:
    if vetoes.moved_on(state, at, combat):
        return
    found = (combat.recent[index] for index in vetoes.open_to(at, combat, at.me))
    if not combat.rung and (recent := next((each for each in found if at.me.id not in each.objectors), None)):
        name = at.name(recent.who)
        text = f"Did {name}'s {recent.move.technique} in round {recent.before.round} make no sense?"
        about = f"veto {recent.before.round} {recent.before.turn} {recent.move.technique}"
        yield _in(combat, at.me.id, about, text, [Offer("Veto it", "veto", {"conflict": combat.number, "name": name})])


def _meanwhile(state: State, at: Context, combat: Combat) -> Iterator[Prompt]:
    """Offer what else a seat may do without being awaited."""
    here, buttons = {"conflict": combat.number}, []
    if combat.position.end:
        yield _in(combat, at.me.id, "review", f"Combat #{combat.number} is over.", [Offer("Review it", "review", here)])
    if combat.mover is None:
        return
    own = [who for who in combat.position.fighters if at.owner(who).id == at.me.id and not at.is_npc(who)]
    for who in own[:1]:
        values = offers.addressed(at, combat, who)
        if who != combat.mover:
            buttons.append(Offer("Queue a move", "queue", values, ("fallback", "how")))
        if combat.plans.get(who):
            buttons.append(Offer("Drop the queue", "unqueue", values))
        if at.me.id not in combat.yielding:
            buttons.append(Offer("Yield", "yield", values, ("how",)))
    if at.is_gm:
        buttons += [Offer("See the odds", "analyse", here), Offer("Call it on points", "call", here)]
        if not combat.rung:
            buttons.append(Offer("Correct the number", "correct", here, ("number",)))
            buttons += _joins(
                state, at, combat, [each.id for each in at.known() if each.seat is None and not each.hidden][-1:]
            )
    elif not own and not combat.rung:
        played = [each.id for each in at.known() if each.id == at.cast.playing.get(at.me.id)]
        buttons += _joins(state, at, combat, played)
    if buttons:
        yield _in(combat, at.me.id, "meanwhile", f"In combat #{combat.number}:", buttons)


def _joins(state: State, at: Context, combat: Combat, latecomers: list[int]) -> list[Offer]:
    position = combat.position
    return [
        Offer(
            f"{f'{at.name(who)} joins' if at.is_gm else 'Join'} {news.names(at, side)}",
            "join",
            offers.addressed(at, combat, who) | {"beside": at.name(side[0])},
        )
        for who in latecomers
        if state.sheets[who].alive and who not in position.fighters and who not in combat.gone
        for side in (position.side(0), position.side(1))
    ]


def _aftermath(state: State, at: Context) -> Iterator[Prompt]:
    for combat in visible(state.combats, at):
        if combat.killer and at.owner(combat.killer).id == at.me.id and (victims := deaths.victims(state, at, combat)):
            values = offers.addressed(at, combat, combat.killer)
            kills = [Offer(f"Kill {name}", "kill", values | {"name": name}, ("how",)) for name in map(at.name, victims)]
            text = f"{at.name(combat.killer)} may kill one opponent."
            yield _in(combat, at.me.id, "kill", text, [Offer("Spare them", "spare", values), *kills])
    for each in at.known():
        sheet = state.sheets[each.id]
        if sheet.earned and sheet.alive and at.owner(each.id).id == at.me.id:
            picks = [
                Offer(name, "gain", {"quality": name, "actor": each.name}) for name in play.gainable(state.pack, sheet)
            ]
            if picks:
                text = f"{each.name} has earned an {sheet.earned[0]}."
                yield Prompt(at.me.id, text, tuple(picks), optional=True, about=f"gain {at.ordinal(each.id)}")


def _practice(state: State, at: Context) -> list[Offer]:
    living = [each for each in at.known() if each.seat == at.me.id and state.sheets[each.id].alive]
    if living and may_practise(state, at) and (rung := state.sheets[living[-1].id].rung) < len(state.pack.ladder):
        return [Offer(f"Practise against {state.pack.ladder[rung].name}", "ladder", {"actor": living[-1].name})]
    return []


def _next_rung(state: State, at: Context) -> Iterator[Prompt]:
    if buttons := _practice(state, at):
        yield Prompt(at.me.id, "The ladder goes on.", tuple(buttons), optional=True, about="ladder")


def _between_combats(state: State, at: Context, practice: list[Offer]) -> Prompt:
    own = [each for each in at.known() if each.seat == at.me.id]
    living = [each for each in own if state.sheets[each.id].alive]
    buttons = []
    if len(fighters := [each for each in at.known() if state.sheets[each.id].alive]) > 1 and (living or at.is_gm):
        ask = ("actor", *_OPENING) if at.is_gm or len(living) > 1 else _OPENING
        values = {} if "actor" in ask else {"actor": living[0].name}
        buttons.append(Offer("Start a challenge", "challenge", values, ask))
    buttons += practice
    if at.is_gm:
        buttons += [offers.SUMMON] if state.pack.opponents else []
        buttons.append(Offer("Make an NPC", "npc", ask=("qualities", "hidden")))
        waits = (deaths.days_to_rebirth(state, each) for each in deaths.between_lives(state, at.known()))
        if days := min(filter(None, waits), default=0):
            buttons.append(Offer(f"Let {counted(days, 'day')} pass", "time", {"amount": days}))
        if not at.players() and not living:
            buttons.append(Offer("Make a character to practise with", "create"))
        text = "Set the scene, and give the players someone or something to face."
    elif living:
        alone = "Tell the story below. There is nobody to challenge yet."
        text = "Tell the story below. When something could fail, it takes a challenge." if len(fighters) > 1 else alone
    else:
        dead = {each.name: deaths.days_to_rebirth(state, each) for each in deaths.between_lives(state, own)}
        buttons += [Offer(f"Reincarnate {name}", "reincarnate", {"was": name}) for name in dead if not dead[name]]
        buttons.append(Offer("Make a character", "create"))
        text = " ".join(
            f"{name} can be reborn {'in ' + counted(days, 'story day') if days else 'now'}."
            for name, days in dead.items()
        )
        text = f"{text} You may also play someone new." if dead else "You have no character yet."
    return Prompt(at.me.id, text, tuple(buttons), optional=True)
