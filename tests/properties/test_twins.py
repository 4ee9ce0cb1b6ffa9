"""A random game forks often. One twin gains a secret, both play on, and an outsider must see no difference."""

from collections import Counter

import pytest

from diceless import games
from diceless.kit.display import Offer
from diceless.kit.people import PUBLIC
from diceless.kit.text.names import fold
from diceless.service.results import CommandFields
from tests.properties import checks
from tests.properties.player import NAMES, Player, copy_of, dry_run, send, settle
from tests.properties.test_random_play import SEEDS

FORKS, AFTER_EACH = 14, 8
SCENES, INSIDE = 6, 50
VEILED = "Veiled Abbot"
GUESSES = (VEILED, "vei", "Veiled Abot", "abbot")

# Each gives the commands that make the secret, the seats that may know it, and the verbs that would rightly tell it.


def note(player, seat):
    return [(seat.id, "note: the abbot lies")], {seat.id}, ()


def whisper(player, seat):
    other = player.random.choice(player.view(PUBLIC).seats)
    return [(seat.id, f'whisper "@{other.name}": the abbot lies')], {seat.id, other.id}, ()


def private_post(player, seat):
    gm, sitting = player.view(PUBLIC).gm.id, player.sitting
    if not seat.scene:  # Before the fork, so both twins have the scene.
        send(sitting, gm, CommandFields("scene", {"name": f"Cell {sitting.table.seq}", "members": [f"@{seat.name}"]}))
        send(sitting, gm, "scene")
    if not (scene := sitting.table.setup.seats[seat.id].scene):
        return None
    lines = [(seat.id, "ooc: the abbot lies"), (seat.id, "edit: the abbot sleeps")]
    return lines, {gm, *sitting.table.setup.scenes[scene].members}, ()


def private_scene(player, seat):
    """Those inside cannot be asked into a conflict outside, so the twins compare a scene that has ended."""
    gm = player.view(PUBLIC).gm
    if seat.scene or player.sitting.table.gm.scene:
        return None
    lines = [f'scene The Crypt with "@{seat.name}": the abbot lies', "scene close"]
    return [(gm.id, line) for line in lines], {gm.id, seat.id}, ()


TABLE_WIDE = {"seat", "remove", "leave-table", "handover", "away", "back", "pause", "resume", "rule", "deadline"}
TABLE_WIDE |= {
    "scene",
    "enter",
    "summary",
    "time",
    "evening",
    "next",
    "begin",
    "undo",
    "edit",
    "erase",
    "nudge",
    "skip",
}
TABLE_WIDE |= {
    "share",
    "unshare",
    "write",
    "bio",
    "restore-page",
    "move-page",
    "delete-page",
    "pin",
    "unpin",
    "map-pin",
}
"""The notebook is in no scene: each page has readers of its own."""
TABLE_WIDE |= {"uncommon", "common", "wealth", "ready"}
TABLE_WIDE |= {"own-quality", "own-technique", "own-background", "own-remove"}
AFTERMATH = {"narrate", "show", "return", "veto", "kill", "spare"}
"""These may go back to a conflict that the open table saw."""


def enter_scene(player):
    """Put a player and the GM in a private scene, with nothing left running outside. Give the insiders."""
    sitting = player.sitting
    gm = player.view(sitting.table.gm.id)
    players = [each for each in gm.seats if each.role == "player"]
    if len(players) < 2:
        return None
    seat = player.random.choice(players)
    for number in {each.conflict for each in gm.prompts} - {None}:
        send(sitting, gm.me.id, f"cancel #{number}")
    send(sitting, gm.me.id, "resume")
    scene = CommandFields("scene", {"name": f"Vault {sitting.table.seq}", "members": [f"@{seat.name}"]})
    assert send(sitting, gm.me.id, scene).ok
    settle(sitting)
    return {gm.me.id, seat.id}


def is_inside(player, seat, typed, insiders):
    """Is this an act within the scene: not for the whole table, and about nobody outside?"""
    view = player.view(player.sitting.table.gm.id)
    outside = [each.name for each in view.seats if each.id not in insiders]
    outside += [each.name for each in view.characters if each.seat not in (None, *insiders)]
    named = [each for value in typed.values.values() for each in (value if isinstance(value, list) else [value])]
    named = [fold(each).strip("@") for each in named if isinstance(each, str)]
    if typed.verb in TABLE_WIDE or "all" in named or typed.values.get("in_public") or typed.values.get("scene"):
        return False
    if any(each and fold(name).strip("@").startswith(each) for name in outside for each in named):
        return False
    result, _ = dry_run(player.sitting, seat, typed)
    public = any(readers is None or set(readers) - insiders for readers, _ in result.news)
    elsewhere = any(readers and set(readers) - insiders for readers, _ in result.news)
    if elsewhere and typed.verb in ("tick", "edit-counter"):  # The counter belongs to another private scene.
        return False
    unnamed = seat == view.me.id and typed.verb in (
        "allow",
        "deny",
        "charge",
        "conflict",
        "attributes",
        "traits",
        "gain",
        "reincarnate",
    )
    return not (public and (typed.verb in AFTERMATH or unnamed))


def hidden_npc(player, seat):
    gm = player.view(PUBLIC).gm.id
    example = player.view(gm).grammar.parse(player.view(gm).grammar.command("npc").examples[0])
    values = {name: getattr(example, name) for name in example.__struct_fields__} | {"name": VEILED, "hidden": True}
    lines = [CommandFields("npc", values), "rename Veiled to Veiled Abbess", "rename Veiled to Veiled Abbot"]
    return [(gm, line) for line in lines], {gm}, ()


def npc_sheet(player, seat):
    table = player.sitting.table
    npcs = [each for each in player.view(table.gm.id).characters if each.seat is None]
    if table.undoable.rules["ranks"] == "open" or not npcs:
        return None
    npc = player.random.choice(npcs)
    shown = (each.open_ranks and npc.id in each.sides for each in table.undoable.state.conflicts.values())
    if table.undoable.state.sheets[npc.id].shown or any(shown):
        return None
    changes = ["Might outstanding", "Haggling poor", "Sorcery (knowledge) good", "karma 9"]
    return [(table.gm.id, CommandFields("set", {"name": npc.name, "changes": changes}))], {table.gm.id}, ()


def seal(player, seat):
    table = player.sitting.table
    ctx = table.context(table.gm)
    parts = [(c, who) for c in table.undoable.state.conflicts.values() if not c.over for who in c.declared]
    if not (parts := [(conflict, who) for conflict, who in parts if not conflict.open_spends]):
        return None
    conflict, who = player.random.choice(parts)
    values = {"choice": "no" if who in conflict.seals else "yes", "actor": ctx.name(who), "number": conflict.number}
    if ctx.cast.characters[who].seat not in (None, ctx.owner(who).id):
        return None
    return [(ctx.owner(who).id, CommandFields("spend", values))], {ctx.owner(who).id}, ("resolve",)


def left_narration(player, seat):
    table = player.sitting.table
    if not (numbers := [each.number for each in table.undoable.state.conflicts.values() if not each.over]):
        return None
    values = {"number": player.random.choice(numbers), "won": "the abbot lies", "lost": "the abbot sleeps"}
    return [(table.gm.id, CommandFields("outcomes", values))], {table.gm.id}, ()


def queued_move(player, seat):
    table = player.sitting.table
    ctx = table.context(table.gm)
    parts = [(c, who) for c in table.undoable.state.combats.values() if not c.over for who in c.position.fighters]
    if not (parts := [(combat, who) for combat, who in parts if combat.mover != who]):
        return None
    combat, who = player.random.choice(parts)
    side = {ctx.owner(each).id for each in combat.position.side(combat.position.fighters[who].side)}
    values = {"technique": "rest", "actor": ctx.name(who), "conflict": combat.number, "how": "the abbot lies"}
    return [(ctx.owner(who).id, CommandFields("queue", values))], side, ("join", "direction")


COMMON = (note, whisper, private_post, private_scene, hidden_npc)
SECRETS = {"karma": (seal, npc_sheet, left_narration, *COMMON), "balance": COMMON, "dharma": (queued_move, *COMMON)}


def answer(result):
    return result.ok, result.reply, result.data, result.offers


def all_it_sees(sitting, seat, line):
    view = sitting.service.view(sitting.name, seat)
    feed = view.feed.before(view.feed.last + 1, 30), view.feed.search("abbot")
    probes = (
        "undo",
        "status",
        "waiting",
        "scenes",
        "counters",
        "cast",
        "recap 2",
        *(f"sheet {guess}" for guess in GUESSES),
    )
    return checks.look(sitting, seat) | {
        "feed": feed,
        "completions": [view.complete(each) for each in (line, "sheet ", "whisper v", "scene ")],
        **{probe: answer(dry_run(sitting, seat, probe)[0]) for probe in probes},
    }


def no_undo_peeks(twin, seat):
    """Once a queued move has come due and shown itself, the player who set it off cannot choose again."""
    if any("the abbot lies" in text for result in settle(twin) for _, text in result.news) and seat != twin.table.gm.id:
        assert not send(twin, seat, "undo").ok
    return True


def difference(one, other):
    """Give the first place where two values read differently."""
    one, other = repr(one), repr(other)
    same = next((at for at, pair in enumerate(zip(one, other, strict=False)) if len(set(pair)) > 1), 0)
    return one[max(same - 150, 0) : same + 100], other[max(same - 150, 0) : same + 100]


def assert_alike(plain, twin, outsiders, why, line=""):
    for seat in outsiders:
        one, other = (all_it_sees(each, seat, line[: len(line) // 2]) for each in (plain, twin))
        for key, seen in one.items():
            assert seen == other[key], f"{seat} {key} {difference(seen, other[key])}\n{why}"


def compare_twins(player, secret):
    """Say whether the secret could be made just now."""
    plan = secret(player, player.random.choice(player.view(player.sitting.table.gm.id).seats))
    if plan is None:
        return False
    commands, insiders, telling = plan
    plain, twin = copy_of(player.sitting), copy_of(player.sitting)
    outsiders = [seat for seat in checks.seats_of(plain) if seat not in insiders]
    if not all(send(twin, *each).ok for each in commands) or settle(twin) or outsiders == [PUBLIC]:
        return False
    for seat in outsiders:
        assert answer(dry_run(plain, seat, "undo")[0]) == answer(dry_run(twin, seat, "undo")[0]), secret.__name__
    both, line = Player(plain, player.random.random(), (*NAMES[:4], *GUESSES)), ""
    for _ in range(AFTER_EACH):
        seat, typed = both.move(outsiders[1:])
        if typed.verb in (*telling, "handover", "remove", "leave-table", "seat", "give"):
            continue
        line = both.view(seat).spell(Offer("", typed.verb, dict(typed.values)))
        previews = [checks.preview(each.service.view(each.name, seat), typed) for each in (plain, twin)]
        assert previews[0] == previews[1], (secret.__name__, line)
        assert answer(send(plain, seat, typed)) == answer(send(twin, seat, typed)), (secret.__name__, line)
        if secret is queued_move and twin.service.is_due(twin.name):
            return no_undo_peeks(twin, seat)
        settle(plain), settle(twin)
    assert_alike(plain, twin, outsiders, secret.__name__, line)
    return True


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", games.NAMES)
def test_an_outsider_cannot_tell_twins_apart(game, seed):
    player, compared = Player.at_new_table(game, seed), Counter()
    for forks in range(10 * FORKS):
        if forks >= FORKS and len(compared) == len(SECRETS[game]):
            break
        player.play(15)
        for secret in sorted(SECRETS[game], key=compared.__getitem__):
            if (forks < FORKS or not compared[secret]) and compare_twins(player, secret):
                compared[secret] += 1
                break
    assert len(compared) == len(SECRETS[game])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", games.NAMES)
def test_nothing_done_in_a_private_scene_shows_outside(game, seed):
    player, done = Player.at_new_table(game, seed), Counter()
    for _ in range(SCENES):
        player.play(25)
        plain = copy_of(player.sitting)
        if not (insiders := enter_scene(Player(plain, player.random.random()))):
            continue
        twin = copy_of(plain)
        inside, lines = Player(twin, player.random.random()), []
        for _ in range(INSIDE):
            seat, typed = inside.move(sorted(insiders))
            if seat in insiders and is_inside(inside, seat, typed, insiders) and send(twin, seat, typed).ok:
                settle(twin)
                lines.append(typed)
                done[typed.verb] += 1
        undo, _ = dry_run(twin, twin.table.gm.id, "undo")
        if inside.chance(0.5) and all(readers is not None and set(readers) <= insiders for readers, _ in undo.news):
            send(twin, twin.table.gm.id, "undo")
        outsiders = [seat for seat in checks.seats_of(plain) if seat not in insiders]
        assert_alike(plain, twin, outsiders, lines)
        both = Player(plain, player.random.random())
        for _ in range(AFTER_EACH):
            seat, typed = both.move(outsiders[1:])
            if seat in outsiders and typed.verb not in ("leave-table", "edit", "erase"):
                assert answer(send(plain, seat, typed)) == answer(send(twin, seat, typed)), (lines, typed)
                settle(plain), settle(twin)
        assert_alike(plain, twin, outsiders, lines)
        checks.cast_is_sound(twin.table)
        checks.reloads_the_same(twin)
    assert len(done) > 10
