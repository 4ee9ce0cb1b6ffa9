"""Corrections, files, buttons, the picture and the sample adventure."""

import re
import subprocess
import sys
from random import Random

import pytest

from diceless.games.dharma import GAME
from diceless.games.dharma.pack.reader import shipped_pack
from diceless.kit.commands import fields_of
from diceless.kit.errors import Refused
from diceless.service.commands.catalogue import grammar_of
from diceless.service.results import CommandFields
from tests.games.dharma.temple import ATTACK, DUEL, PAIR, Temple
from tests.properties.checks import reloads_the_same
from tests.support import Sitting


def test_the_gm_acts_for_a_player_visibly_and_a_player_for_nobody_else(t):
    t.play(f"{DUEL}gm> number 0")
    assert "not yours" in t.refused("ann> rest as Ogre")
    t.play("gm> rest")
    assert "as Mira" in t.refused("gm> rest")
    assert "Mira (by the GM) rests" in t.play("gm> rest as Mira").told["bo"][0]


def test_the_gm_corrects_a_running_combat_visibly(t):
    t.play(f"{DUEL}gm> number 0")
    t.refused("ann> correct number 9")
    t.refused("gm> correct number 15")
    told = t.play("gm> correct Mira open Patience close Anger, Insight number -4").told
    assert "Mira has Insight and Anger closed; the number is -4 instead of 1" in told["bo"][0]
    t.play("gm> set Mira remove Patience, Insight add Calm")
    assert t.status("closed", "turn") == ({"Mira": ["Anger"], "Ogre": []}, "Ogre")
    assert "Calm closes" in t.play("gm> rest\nann> use Wait: so").reply


def test_a_death_takes_a_character_out_of_their_other_combats(t):
    t.play(f"bo> challenge lower against Sage with Doze: zz\ngm> number 0\n{ATTACK}gm> number -13\nann> kill Sage")
    assert t.status("winners", of="#1") == ["Odo"]
    t.play("gm> set Sage alive")
    assert t.sheet("Sage", "alive")


def test_a_challenge_lapses_if_its_opening_is_spoilt_before_the_number(t):
    t.play("ann> challenge raise against Ogre, Sage beside Odo with See Through on Sage: hm\nbo> leave")
    assert t.status("order", "over") == (["Mira", "Ogre", "Sage"], False)
    assert "withdrawn" in t.play("gm> leave as Sage").reply


def test_a_player_cancels_only_their_own_challenge_and_only_before_the_number(t):
    t.play(DUEL)
    t.refused("bo> cancel")
    t.play(f"ann> cancel\n{DUEL}gm> number 0")
    t.refused("ann> cancel")


def test_a_ready_opponent_can_be_summoned_twice(t):
    t.play("gm> summon Imp\ngm> summon imp")
    assert t.sheet("Imp 2", "attachments") == ["Torpor"]


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("techniques Calm", ["Wait"]),
        ("techniques strike", ["Strike"]),
        ("backgrounds", ["Potter"]),
        ("opponents", ["Imp", "Fiend"]),
        (
            "qualities",
            ["Patience", "Candour", "Insight", "Vigour", "Calm", "Anger", "Spite", "Craving", "Torpor", "Vanity"],
        ),
    ],
)
def test_the_pack_can_be_read(t, line, names):
    assert t.play(f"gm> {line}").data["names"] == names


def test_a_character_file_is_checked_by_the_creation_rules_and_claims_what_was_earned(t):
    t.play("gm> set Mira add Spite")
    file = t.view("ann").character_file("Mira")
    other = Temple(peopled=False)

    def add(file):
        return other.service.add_character(other.name, other.seat("ann"), file)

    with pytest.raises(Refused, match="3 attainments and 1 attachment"):
        add(file | {"qualities": ["Patience", "Candour", "Insight", "Calm"]})
    grant = re.search("“(set .*)”", add(file).reply)[1]
    other.play(f"gm> {grant}")
    assert other.play("ann> sheet").data == t.play("ann> sheet").data


def test_previews_say_what_would_happen(t):
    def preview(seat, verb, **values):
        return t.view(seat).preview(CommandFields(verb, values))

    held = ["Patience", "Candour", "Calm", "Anger"]
    made = preview("cy", "create", name="Tam", nature="awake", background="Potter", qualities=held)
    assert "Attachments: Anger and Craving" in made
    assert "by +3" in preview("ann", "challenge", direction="raise", against=["Ogre"], technique="See Through")
    t.play(f"{DUEL}gm> number 11\ngm> rest")
    assert "from 12 to 15" in preview("ann", "use", technique="See Through")
    assert "Mira wins outright" in preview("ann", "use", technique="See Through")


def test_the_picture_has_the_track_the_orders_and_cards_that_do_what_they_show(t):
    t.play(f"{PAIR}gm> number 0\nbo> use Speak Up: me first")
    (combat,) = t.view("ann").picture.combats
    assert [point.number for point in combat.history] == [0, 1, 3]
    assert (combat.order, combat.turn, combat.next_order) == (("Mira", "Odo", "Ogre"), 2, ("Odo", "Mira", "Ogre"))
    assert [each.name for each in combat.sides[0].fighters[0].qualities if not each.open] == ["Patience"]
    assert [card.barred for card in combat.cards if not card.ways] == ["Closed: Patience"]
    assert {way.offer.verb for card in combat.cards for way in card.ways} == {"queue"}
    assert t.view("cy").picture.combats[0].cards == ()
    ways = [way for card in t.view("gm").picture.combats[0].cards for way in card.ways]
    assert len(ways) == 6
    for way in ways:
        assert t.submit("gm", CommandFields(way.offer.verb, way.offer.values | {"how": "so"})).ok
        assert t.status("number") == way.lands
        t.play("gm> undo")


def press(t, seat, offer, chance):
    """Fill an offer's form at random from its choices, and send it."""
    command, values = grammar_of(GAME).command(offer.verb), dict(offer.values)
    for field in fields_of(command):
        if field.name not in values and (field.required or (field.name in offer.ask and chance.random() < 0.5)):
            choices = t.view(seat).choices(command, field, values)
            if field.place.narrowed and not choices:
                continue
            value = chance.choice(choices) if choices else f"word {chance.randrange(999)}"
            by_kind = {"list": [value], "number": chance.randrange(-14, 15), "flag": True}
            values[field.name] = by_kind.get(field.kind, value)
    values |= {"how": "so"} if "how" in offer.ask else {}
    return t.submit(seat, CommandFields(offer.verb, values))


@pytest.mark.parametrize("seed", range(3))
def test_buttons_alone_play_combats_and_a_complete_one_is_never_refused(t, seed):
    chance = Random(seed)
    for _ in range(250):
        seat = chance.choice(["gm", "ann", "bo"])
        prompts = [each for each in t.view(seat).prompts if each.offers]
        awaited = [each for each in prompts if not each.optional]
        if prompts:
            offer = chance.choice(chance.choice(awaited if awaited and chance.random() < 0.8 else prompts).offers)
            if offer.verb not in ("analyse", "hint"):
                result = press(t, seat, offer, chance)
                complete = offer.verb not in ("create", "queue", "reincarnate") and set(offer.ask) <= {"how"}
                assert result.ok or not complete, f"{offer}: {result.reply}"
    assert any(each.position.end for each in t.state.combats.values())
    reloads_the_same(t)


@pytest.mark.parametrize("ending", ["", "gm> call", "gm> call\ngm> set Bhadda dead"])
def test_the_adventure_awaits_a_player_at_once_and_goes_on_however_a_combat_went(ending):
    t = Sitting("dharma", sample=True)
    for beat in range(4):
        t.play("gm> next")
        assert [each for seat in ("ann", "bo", "cy") for each in t.view(seat).awaited if each.conflict == beat + 1]
        t.play(ending if beat == 0 else "")
    t.play("gm> next")
    assert "no more adventure" in t.refused("gm> next")


def test_every_command_on_the_rules_page_parses_and_its_first_example_plays():
    page = (GAME.files / "rules.md").read_text("utf-8")
    cells = [row.split("|")[1] for row in page.split("## House rules")[0].splitlines() if row.startswith("| `")]
    commands = [command for cell in cells for command in re.findall("`(.*?)`", cell)]
    verbs = {type(grammar_of(GAME).parse(command)) for command in commands}
    assert verbs >= set(GAME.commands)
    t = Sitting("dharma")
    t.play("\n".join(line for line in page.splitlines() if line.startswith("    ") and ">" in line))
    assert t.play("ann> status").data["number"] == 6


def test_every_shipped_name_can_be_typed_without_quotes():
    pack, parse = shipped_pack(), grammar_of(GAME).parse
    for name in pack.techniques:
        assert (
            parse(f"queue {name}: so").technique
            == parse(f"challenge raise against X with {name}: so").technique
            == name
        )
    for name in pack.opponents:
        assert (
            parse(f"summon {name}").opponent == parse(f"ladder {name}").opponent == parse(f"auto {name}").name == name
        )


def test_importing_the_game_does_not_load_numpy():
    check = "import sys, diceless.games.dharma; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_an_npc_without_qualities_can_be_fought_weighed_and_left_to_itself(t):
    t.play("gm> npc Wall object\ngm> auto Wall strength master\nann> challenge raise against Wall with Wait: I lean")
    assert t.play("gm> analyse").data["exact"]
    t.play("gm> number 12\nann> use Speak Up: open!")
    assert t.status("winners") == ["Mira"] and t.play("ann> review").data["course"] == [12, 13, 13, 15]


def test_a_hint_names_a_target_only_where_there_are_several(t):
    t.play(f"gm> rule hints on\n{DUEL}gm> number 12\ngm> rest")
    assert "See Through" in t.play("ann> hint").data["best"]
    t.play("gm> join against Mira as Door")
    assert "See Through on Ogre" in t.play("ann> hint").data["best"]


def test_a_wrong_number_that_ended_the_combat_points_to_undo(t):
    t.play(f"{DUEL}gm> number 14")
    assert "“undo”" in t.refused("gm> correct number 4")
    t.play("gm> undo\ngm> number 4")
    assert t.status("number") == 5


@pytest.mark.parametrize(("verb", "most"), [("qualities", 3), ("backgrounds", 3), ("opponents", 4), ("techniques", 19)])
def test_the_shipped_lists_are_short_enough_for_chat(verb, most):
    result = Sitting("dharma").play(f"gm> {verb}")
    assert len(result.reply.splitlines()) <= most
    assert all(name in result.reply for name in result.data["names"]) and len(result.data["names"]) > 10
