"""A random game forks often. One twin gains a secret, both play on, and an outsider must see no difference."""

from collections import Counter

import pytest

from diceless import games
from diceless.kit.display import Offer
from diceless.kit.people import PUBLIC
from diceless.service.results import Typed
from tests.properties import checks
from tests.properties.player import NAMES, Player, copy_of, dry_run, send, settle
from tests.properties.test_random_play import SEEDS

FORKS, AFTER_EACH = 14, 8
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
        send(sitting, gm, Typed("scene", {"name": f"Cell {sitting.table.seq}", "members": [f"@{seat.name}"]}))
        send(sitting, gm, "scene")
    if not (scene := sitting.table.company.seats[seat.id].scene):
        return None
    lines = [(seat.id, "ooc: the abbot lies"), (seat.id, "edit: the abbot sleeps")]
    return lines, {gm, *sitting.table.company.scenes[scene].members}, ()


def private_scene(player, seat):
    """Those inside cannot be asked into a conflict outside, so the twins compare a scene that has ended."""
    gm = player.view(PUBLIC).gm
    if seat.scene or player.sitting.table.gm.scene:
        return None
    lines = [f'scene The Crypt with "@{seat.name}": the abbot lies', "scene close"]
    return [(gm.id, line) for line in lines], {gm.id, seat.id}, ()


def hidden_npc(player, seat):
    gm = player.view(PUBLIC).gm.id
    example = player.view(gm).grammar.parse(player.view(gm).grammar.command("npc").examples[0])
    values = {name: getattr(example, name) for name in example.__struct_fields__} | {"name": VEILED, "hidden": True}
    lines = [Typed("npc", values), "rename Veiled to Veiled Abbess", "rename Veiled to Veiled Abbot"]
    return [(gm, line) for line in lines], {gm}, ()


def npc_sheet(player, seat):
    table = player.sitting.table
    npcs = [each for each in player.view(table.gm.id).characters if each.seat is None]
    if table.play.rules["ranks"] == "open" or not npcs:
        return None
    npc = player.random.choice(npcs)
    shown = (each.open_ranks and npc.id in each.sides for each in table.play.state.conflicts.values())
    if table.play.state.sheets[npc.id].shown or any(shown):
        return None
    changes = ["Might outstanding", "Haggling poor", "Sorcery (knowledge) good", "karma 9"]
    return [(table.gm.id, Typed("set", {"name": npc.name, "changes": changes}))], {table.gm.id}, ()


def seal(player, seat):
    table = player.sitting.table
    at = table.context(table.gm)
    parts = [(c, who) for c in table.play.state.conflicts.values() if not c.over for who in c.declared]
    if not parts:
        return None
    conflict, who = player.random.choice(parts)
    values = {"choice": "no" if who in conflict.seals else "yes", "actor": at.name(who), "number": conflict.number}
    if at.cast.characters[who].seat not in (None, at.owner(who).id):
        return None
    return [(at.owner(who).id, Typed("spend", values))], {at.owner(who).id}, ("resolve",)


def queued_move(player, seat):
    table = player.sitting.table
    at = table.context(table.gm)
    parts = [(c, who) for c in table.play.state.combats.values() if not c.over for who in c.position.fighters]
    if not (parts := [(combat, who) for combat, who in parts if combat.mover != who]):
        return None
    combat, who = player.random.choice(parts)
    side = {at.owner(each).id for each in combat.position.side(combat.position.fighters[who].side)}
    values = {"technique": "rest", "actor": at.name(who), "conflict": combat.number, "how": "the abbot lies"}
    return [(at.owner(who).id, Typed("queue", values))], side, ("join", "direction")


COMMON = (note, whisper, private_post, private_scene, hidden_npc)
SECRETS = {"karma": (seal, npc_sheet, *COMMON), "balance": COMMON, "dharma": (queued_move, *COMMON)}


def answer(result):
    return result.ok, result.reply, result.data, result.offers


def all_it_sees(sitting, seat, line):
    view = sitting.service.view(sitting.name, seat)
    feed = view.feed.before(view.feed.last + 1, 30), view.feed.search("abbot")
    probes = ("undo", "status", "waiting", "scenes", "cast", "recap 2", *(f"sheet {guess}" for guess in GUESSES))
    return checks.look(sitting, seat) | {
        "feed": feed,
        "completions": [view.complete(each) for each in (line, "sheet ", "whisper v", "scene ")],
        **{probe: answer(dry_run(sitting, seat, probe)[0]) for probe in probes},
    }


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
        if typed.verb in (*telling, "handover", "remove", "seat", "give"):
            continue
        line = both.view(seat).spell(Offer("", typed.verb, dict(typed.values)))
        previews = [checks.preview(each.service.view(each.name, seat), typed) for each in (plain, twin)]
        assert previews[0] == previews[1], (secret.__name__, line)
        assert answer(send(plain, seat, typed)) == answer(send(twin, seat, typed)), (secret.__name__, line)
        if secret is queued_move and twin.service.is_due(twin.name):
            return True  # Its turn may have come.
        settle(plain), settle(twin)
    for seat in outsiders:
        one, other = (all_it_sees(each, seat, line[: len(line) // 2]) for each in (plain, twin))
        for key, seen in one.items():
            assert seen == other[key], (secret.__name__, seat, key)
    return True


@pytest.mark.parametrize("seed", SEEDS[1:])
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
