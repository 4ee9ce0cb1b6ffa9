"""Twin games that differ only in a secret look the same to an outsider."""

import pytest

from diceless.kit.commands import fields_of
from tests.games.dharma.helpers import DUEL, PAIR, DharmaTable

PROBES = [
    "status",
    "sheet Vei",
    "sheet Veiled One",
    "challenge raise against Veiled One with Wait: so",
    "challenge raise against party, Nobody with Wait: so",
    "use See Through on Vei: so",
    "join against Veiled One",
    "veto Vei",
    "kill Veiled",
    "analyse against Nobody",
    "review",
    "waiting",
]


def seen_by(t, seat):
    view = t.view(seat)
    commands = [command for group in view.commands.values() for command in group]
    choices = [view.choices(command, field) for command in commands for field in fields_of(command)]
    drawn = (t.feed(seat), view.prompts, view.board, view.picture, choices)
    return drawn, [(result.ok, result.reply, result.data) for result in (t.submit(seat, line) for line in PROBES)]


def assert_alike(before, secret, after, outsiders, insider):
    twins = DharmaTable(), DharmaTable()
    for t, extra in zip(twins, ("", secret), strict=True):
        t.play(f"cy> ooc: hello\n{before}\n{extra}")
    assert twins[0].feed(insider) != twins[1].feed(insider)
    for line in ["gm> ooc: on we go", *after]:
        for t in twins:
            t.play(line)
        for seat in outsiders:
            assert seen_by(twins[0], seat) == seen_by(twins[1], seat), f"{seat}, after {line}"


@pytest.mark.parametrize(
    "secret",
    [
        "ann> queue Speak Up: a speech",
        "ann> queue Speak Up: a speech\nann> unqueue",
        "ann> queue Wait: it is closed\nann> queue rest",
    ],
)
def test_queued_moves_are_unseen_by_opponents_and_onlookers(secret):
    after = ["gm> use Jeer closing Candour: hah", "gm> undo", "gm> undo"]
    assert_alike(f"{DUEL}gm> number 0", secret, after, ["gm", "bo", "cy"], "ann")


def test_the_gms_queue_is_unseen_by_the_players():
    assert_alike(f"{PAIR}gm> number 0", "gm> queue Strike as Ogre: a club", ["ann> yield"], ["ann", "bo"], "gm")


def test_allies_see_a_queue_but_not_its_prose(t):
    t.play(f"{PAIR}gm> number 0\nann> queue Speak Up else rest: a surprise")
    status = t.play("bo> status").reply
    assert "Queued for Mira: Speak Up, or else rest" in status
    assert "surprise" not in status + "".join(t.feed("bo"))


@pytest.mark.parametrize(
    "secret",
    [
        "gm> npc Veiled One awake hidden: Calm",
        "gm> summon Fiend named Veiled One hidden auto\ngm> summon Imp hidden",
        "gm> npc Veiled One awake hidden: Calm\ngm> set Veiled add Anger, Spite dead\ngm> nature Veiled object",
        "gm> npc Veiled One awake hidden: Calm\ngm> auto Veiled\ngm> set Veiled earned 1\ngm> gain Spite as Veiled",
    ],
)
def test_a_hidden_npc_is_unknown_to_the_players(secret):
    after = ["gm> time 49 days", "gm> npc Crow ignorant: Spite", DUEL, "gm> number 0", "gm> join beside Ogre as Crow"]
    assert_alike("", secret, after, ["ann", "cy"], "gm")


def test_a_hidden_npc_is_revealed_by_entering_a_combat(t):
    t.play(f"gm> summon Fiend hidden\n{DUEL}gm> number 0")
    t.refused("ann> sheet Fiend")
    t.play("gm> join against Mira as Fiend\nann> sheet Fiend")


def test_a_combat_in_a_private_scene_is_unseen_outside_it():
    secret = """
        gm> summon Fiend named Veiled One hidden auto
        gm> challenge lower against Odo with Clutch as Veiled One: in the dark
        gm> number 0
        bo> rest
    """
    before = f"{DUEL}gm> number 0\ngm> scene Cellar with bo"
    assert_alike(before, secret, ["gm> use Strike #1: a club", "ann> veto"], ["ann", "cy"], "bo")


def test_a_private_combat_is_numbered_in_the_story_only_beside_another(t):
    t.play("gm> scene Cave with ann\nann> challenge raise against Ogre with Strike: now")
    assert t.feed("ann")[-1].count("#") == 0
    t.play("bo> challenge lower against Door with Strike: now\nann> cancel")
    assert "#" in t.feed("ann")[-1]
