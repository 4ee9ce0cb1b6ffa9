"""Who is awaited for what, and the buttons that do it."""

from collections.abc import Iterable, Iterator
from functools import partial

from diceless.games.karma.rules.comparison import verdict
from diceless.games.karma.rules.items import quoted_name
from diceless.games.karma.rules.lookup import may_cancel, unlisted_note
from diceless.games.karma.rules.progress import progress
from diceless.games.karma.rules.ranks import AVERAGE, OUTSTANDING, POOR, RANKS, STUDY_MONTHS
from diceless.games.karma.rules.secrecy import LAST_POINT, free_points, own_seal
from diceless.games.karma.state import Conflict, State
from diceless.games.karma.views.sheets import best_method, usable
from diceless.kit.conflicts import running
from diceless.kit.context import Context
from diceless.kit.display import Offer, Prompt
from diceless.kit.events import OPEN_TABLE
from diceless.kit.people import Character
from diceless.kit.text.names import counted, joined, listed

_EXTRAS = ("spend", "lethal", "saying")


def prompts(state: State, ctx: Context) -> Iterator[Prompt]:
    known = ctx.known()
    offers: tuple[Offer, ...]
    own = ctx.played_by(ctx.me.id)
    able = [each for each in own if state.sheets[each.id].can_act]
    if ctx.is_gm and state.to_narrate:
        yield from _narrations(state, ctx)
    for conflict in (conflicts := running(state.conflicts, ctx)):
        yield from _in_conflict(state, ctx, conflict, able)
    for character in known:
        yield from _sheet_prompts(state, ctx, character)
    if ctx.is_gm:
        foes = [each.name for each in known if each.seat is None and not each.hidden and state.sheets[each.id].alive]
        offers = (Offer("Make an NPC", "npc", ask=("ranks", "hidden")),)
        if known:
            foe = {"actor": foes[-1]} if foes else {}
            offers += (
                Offer("Open a conflict", "conflict", foe, ("actor", "against", *_EXTRAS)),
                Offer("Award a point", "award", ask=("reason",)),
            )
        yield Prompt(ctx.me.id, "Set the scene, or put something in their way.", offers, optional=True)
        yield from map(partial(_outcomes, ctx), conflicts)
    elif ctx.me.role == "player" and not any(state.sheets[each.id].alive for each in own):
        offers = (
            Offer("Start with a name", "create"),
            Offer("Build a character", "build", ask=("name", "concept", "attributes", "traits")),
        )
        text = "You have no character yet."
        if own:
            text = f"{own[-1].name} is dead. Come back as someone new."
            offers += (Offer("Pick a ready character", "take", ask=("name",)),)
        yield Prompt(ctx.me.id, text, offers, optional=True, about="create")
    for character in able:
        yield _free_move(state, ctx, character)


def _free_move(state: State, ctx: Context, character: Character) -> Prompt:
    sheet, who = state.sheets[character.id], {"actor": character.name}
    offers = [
        Offer("Open a conflict", "conflict", who, ("against", *_EXTRAS)),
        Offer("Suggest a detail", "suggest", who, ("spend",)),
    ]
    for name in sheet.traits:
        if (growth := progress(sheet, name, ctx.rules)) and growth.earned and free_points(state, ctx, character.id) > 0:
            detail = f"To {growth.next_rank}, for a point of Karma"
            offers.append(Offer(f"Improve {name}", "improve", who | {"skill": name}, detail=detail))
    about = f"act {ctx.ordinal(character.id)}"
    return Prompt(ctx.me.id, f"What does {character.name} do?", tuple(offers), optional=True, about=about)


def _in_conflict(state: State, ctx: Context, conflict: Conflict, able: list[Character]) -> Iterator[Prompt]:
    number, scene = conflict.number, conflict.scene
    if dead := [each for each in conflict.sides if not state.sheets[each].alive]:
        offers = [
            Offer(f"Take {ctx.name(each)} out", "withdraw", {"actor": ctx.name(each), "number": number})
            for each in dead
            if conflict.sides[each] or len(conflict.side(0)) > 1
        ]
        cancel = Offer("Call it off", "cancel", {"number": number})
        text = f"Conflict #{number} cannot go on with the dead in it: {listed(map(ctx.name, dead))}."
        yield Prompt(ctx.gm.id, text, (*offers, cancel), number, scene, skip=cancel, about="dead")
        return
    for character in conflict.awaited:
        yield _answer(state, ctx, conflict, character)
    if not conflict.awaited:
        yield _resolve(state, ctx, conflict)
    for character in conflict.declared:
        if character not in conflict.sent_back and (spend := own_seal(conflict, ctx, character)) is not None:
            yield _change_course(state, ctx, conflict, character, spend)
    for outsider in able:
        if outsider.id not in conflict.sides:
            who = {"actor": outsider.name, "number": number}
            first = ctx.name(min(conflict.sides, key=ctx.is_npc))  # People think of a friend's side first.
            sides = (
                Offer(f"Join {word} {first}", "join", who | {word: first}, _EXTRAS) for word in ("beside", "against")
            )
            text, about = f"{outsider.name} may join conflict #{number}.", f"join {ctx.ordinal(outsider.id)}"
            yield Prompt(ctx.me.id, text, tuple(sides), number, scene, optional=True, about=about)


def _standing(conflict: Conflict, apart_from_side: int | None = None) -> str:
    """Sum up the declarations for `Prompt.standing`, so that a button goes stale when one changes."""
    seen = {each: said for each, said in conflict.declared.items() if conflict.sides[each] != apart_from_side}
    spends = [each in conflict.seals for each in seen] if conflict.open_spends else ""
    return f"{[(said.method, said.goal, said.lethal) for said in seen.values()]}{spends}"


def _using(conflict: Conflict, ctx: Context, character: int) -> str:
    """Say what everyone knows of how a character goes about it."""
    said = conflict.declared[character]
    spends = ", plus a point of Karma" * (conflict.open_spends and character in conflict.seals)
    return f"{ctx.name(character)} {'means to kill, with' if said.lethal else 'uses'} {said.means}{spends}."


def _goals(conflict: Conflict, ctx: Context, characters: Iterable[int]) -> str:
    """Repeat goals for a notice or a chat, where the conflict is not in view as it is on the page."""
    return joined(*(f"{ctx.name(each)}'s goal is {conflict.declared[each].goal:120 quoted}" for each in characters))


def _identity(ctx: Context, conflict: Conflict, character: int) -> str:
    """Identify a character for `Prompt.about`. NPCs are counted within the conflict, since some are hidden."""
    npcs = [each for each in conflict.sides if ctx.is_npc(each)]
    return f"npc {npcs.index(character)}" if character in npcs else ctx.ordinal(character)


def _answer(state: State, ctx: Context, conflict: Conflict, character: int) -> Prompt:
    name, seat, sheet = ctx.name(character), ctx.owner(character), state.sheets[character]
    others = [each for each in conflict.side(1 - conflict.sides[character]) if each in conflict.declared]
    does = "must choose another method for" if character in conflict.sent_back else "must answer"
    brief = joined(f"{name} {does} conflict #{conflict.number}.", *(_using(conflict, ctx, each) for each in others))
    who = {"actor": name, "number": conflict.number}
    offers = []
    if ctx.acts_for(seat.id):
        offers.append(Offer("Answer", "answer", who, _EXTRAS, f"Most other Traits are {RANKS[sheet.unlisted]}"))
        offers += [
            Offer(f"Answer with {each}", "answer", who | {"trait": each}, _EXTRAS, RANKS[sheet.traits[each].rank])
            for each in usable(sheet)[:4]
        ]
    skip = None
    if not ctx.is_npc(character):
        trait, attribute = best_method(sheet)
        method = {"trait": trait or '"Grit"', "attribute": attribute}
        skip = Offer(f"{name} holds their ground", "answer", who | method | {"goal": "come through it unharmed"})
    about, standing = f"answer {_identity(ctx, conflict, character)}", _standing(conflict, conflict.sides[character])
    text, number, scene = joined(brief, _goals(conflict, ctx, others)), conflict.number, conflict.scene
    return Prompt(seat.id, text, tuple(offers), number, scene, False, skip, about, standing, brief=brief)


def _change_course(state: State, ctx: Context, conflict: Conflict, character: int, spend: bool) -> Prompt:
    name, secretly = ctx.name(character), ", in secret" * (not conflict.open_spends)
    who = {"actor": name, "number": conflict.number}
    offers = []
    if spend:
        offers.append(Offer("Take the point back", "spend", who | {"choice": "no"}))
    elif (free := free_points(state, ctx, character, conflict.number)) > 0:
        detail = LAST_POINT if free == 1 and not ctx.is_npc(character) else f"One rank higher{secretly}"
        offers.append(Offer("Spend a point", "spend", who | {"choice": "yes"}, detail=detail))
    offers.append(Offer("Change goal or method", "answer", who | {"spend": spend}, _EXTRAS))
    if len(conflict.side(conflict.sides[character])) > 1:
        offers.append(Offer("Withdraw", "withdraw", who))
    if may_cancel(conflict, ctx):
        offers.append(Offer("Call it off", "cancel", {"number": conflict.number}))
    doing = "is secretly spending a point, and " * (spend and not conflict.open_spends)
    text = f"{name} {doing}may change course until conflict #{conflict.number} is resolved."
    about = f"change {_identity(ctx, conflict, character)}"
    return Prompt(ctx.me.id, text, tuple(offers), conflict.number, conflict.scene, optional=True, about=about)


def _resolve(state: State, ctx: Context, conflict: Conflict) -> Prompt:
    number = conflict.number
    changed = f", after {counted(conflict.changes, 'change')}" if conflict.changes else ""
    needs = "is ready to resolve" if conflict.opposed else "needs a difficulty, which resolves it at once"
    notes = {
        each: unlisted_note(state, ctx, each, said) for each, said in conflict.declared.items() if not ctx.is_npc(each)
    }
    brief = joined(
        f"Conflict #{number} {needs}{changed}.",
        *(notes.get(each) or _using(conflict, ctx, each) for each in conflict.declared),
    )
    rulings = _rulings(state, ctx, conflict) if ctx.is_gm else ()
    text = brief if conflict.opposed else joined(brief, _goals(conflict, ctx, conflict.side(0)[:1]))
    standing = _standing(conflict)
    return Prompt(ctx.gm.id, text, rulings, number, conflict.scene, about="resolve", standing=standing, brief=brief)


def _rulings(state: State, ctx: Context, conflict: Conflict) -> tuple[Offer, ...]:
    which = {"number": conflict.number}
    if conflict.opposed:
        offers = [Offer("Resolve", "resolve", which), *_not_common(state, ctx, conflict)]
        offers.append(Offer("Resolve as practice", "resolve", which | {"practice": True}))
    else:
        known = conflict.seals if conflict.open_spends else ()
        ranks = {each: state.rank_using(each, it.trait) for each, it in conflict.declared.items()}
        top, lifted = max(rank + (each in known) for each, rank in ranks.items()), max(ranks.values()) + 1
        offers = []
        for rank in range(AVERAGE, min(max(OUTSTANDING, lifted) + 1, len(RANKS))):
            sealed = rank == lifted and not conflict.open_spends
            detail = "Succeeds" if rank <= top else "If they spent" if sealed else "Fails"
            name = RANKS[rank]
            offers.append(Offer(f"Difficulty {name}", "resolve", which | {"difficulty": name}, detail=detail))
        offers += _not_common(state, ctx, conflict)
        offers.append(Offer("Resolve another way", "resolve", which, ("difficulty", "lethal", "practice")))
    return (
        *offers,
        Offer("Reword a goal", "reword", which, ("stakes",)),
        Offer("Send a method back", "send-back", which, ("why",)),
        Offer("Call it off", "cancel", which),
    )


def _not_common(state: State, ctx: Context, conflict: Conflict) -> list[Offer]:
    """Offer to lower each unlisted Trait that a player uses. A private scene tells nothing to the whole table."""
    offers = []
    for each, said in conflict.declared.items():
        sheet = state.sheet_using(each, said.trait)
        if sheet.base is None and not sheet.lists(said.trait):
            edit = {"name": ctx.name(each), "changes": (f"{quoted_name(said.trait)} {RANKS[POOR]}",)}
            verb, values = ("set", edit) if conflict.scene else ("uncommon", {"trait": said.trait_title})
            offer = Offer(f"{said.trait_title} is not common here", verb, values)
            offers += [offer] * (offer not in offers)
    return offers


def _outcomes(ctx: Context, conflict: Conflict) -> Prompt:
    number, left = conflict.number, conflict.outcomes
    text = f"You can write what happens in conflict #{number} now, for each way that it may go."
    if any(left.texts) and left.written_for == conflict.stage:
        text = f"What you wrote for conflict #{number} is posted if it comes true."
    elif any(left.texts):
        text = f"Conflict #{number} has changed since you wrote its outcomes. Save them again, or they are not posted."
    offers = (Offer("Write the outcomes", "outcomes", {"number": number}, ("won", "lost")),)
    return Prompt(ctx.gm.id, text, offers, scene=conflict.scene, optional=True, about=f"outcomes {number}")


def _narrations(state: State, ctx: Context) -> Iterator[Prompt]:
    """Ask the GM to narrate each scene's newest result. An out-of-date narration for it is the form's first draft."""
    for scene, number in state.to_narrate.items():
        conflict = state.conflicts.get(number)
        if conflict and conflict.result and not (scene and ctx.scenes[scene].ended):
            which, winner = {"number": number}, conflict.result.winner
            draft = {"narration": left.text} if (left := conflict.outcomes.texts[winner]) else {}
            narrate = Offer("Narrate", "narrate", which | draft, ("narration",))
            offers = narrate, Offer("Skip it", "narrate", which | {"skip": True})
            held = " What you wrote beforehand may no longer fit, so it was not posted." * bool(left)
            text = f"Conflict #{number}: {verdict(conflict, winner, ctx)}.{held} Tell the table what happens."
            yield Prompt(ctx.gm.id, text, offers, number, scene, optional=True, about="narrate", suggested=True)


def _sheet_prompts(state: State, ctx: Context, character: Character) -> Iterator[Prompt]:
    """Yield a prompt for each thing that a sheet waits for.

    Its player may owe its ranks. The GM may owe the approval of a Merit, the cost of a life that Karma saved, the
    months that a study takes, or an answer to a suggestion.
    """
    sheet, name, npc = state.sheets[character.id], character.name, character.seat is None
    scene = OPEN_TABLE if npc else ctx.owner(character.id).scene
    whose = partial(ctx.ordinal, character.id)
    if sheet.lacks and sheet.alive:
        offers = tuple(Offer(f"Choose {part.title()}", part, {"actor": name}) for part in sheet.lacks)
        text = f"{name} still needs {listed(map(str.title, sheet.lacks))}."
        yield Prompt(ctx.owner(character.id).id, text, offers, scene=scene, about=f"finish {whose()}")
    if ctx.is_gm and sheet.unapproved and sheet.alive:
        merits = listed(f"{RANKS[sheet.traits[each].rank]} {each}" for each in sheet.unapproved)
        offers = Offer("Approve", "approve", {"name": name}), Offer("Change the sheet", "set", {"name": name})
        text = f"{name} cannot use {merits} in a conflict until you approve."
        yield Prompt(
            ctx.gm.id, text, offers, optional=True, about=f"approve {whose()}", standing=merits, suggested=True
        )
    if sheet.owes:
        offers = (Offer("Record the cost", "cost", {"name": name}, ("lowering",)),)
        text = f"{name} lives, at a cost that the GM must name."
        yield Prompt(ctx.gm.id, text, offers, scene=scene, about=f"cost {whose()} {len(sheet.costs)}")
    if (study := sheet.study) and not study.months and sheet.alive and (ctx.is_gm or not npc):
        which = {"actor": name, "knowledge": study.trait}
        usual = STUDY_MONTHS.get(sheet.trait(study.trait).rank + 1)
        offers = (Offer(f"{usual} months", "study", which | {"months": usual}),) if usual else ()
        offers += (Offer("Set the months", "study", which, ("months",)),)
        text = f"The GM must say how long it takes {name} to study {study.trait}."
        yield Prompt(ctx.gm.id, text, offers, None, scene, npc, about=f"study {whose()}", standing=study.trait)
    if asked := state.suggestions.get(character.id):
        deny = Offer("Deny", "deny", {"name": name})
        offers = (Offer("Allow it free", "allow", {"name": name}),)
        offers += (Offer("Allow it for a point", "charge", {"name": name}),) * bool(asked.offered and sheet.karma)
        asks = "asks for changes" if asked.changes else "offers a point, and suggests" if asked.offered else "suggests"
        text = f"{name} {asks}: {asked.text:300 sentence} The GM must rule on it."
        about, standing = f"suggestion {whose()}", repr((asked.text, asked.offered))
        yield Prompt(ctx.gm.id, text, (*offers, deny), scene=asked.scene, skip=deny, about=about, standing=standing)
