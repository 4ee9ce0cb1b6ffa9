"""Acting for a player, corrections, ready opponents, listings and previews."""

import pytest

from diceless.service.results import CommandFields
from tests.games.dharma.helpers import ATTACK, DUEL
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


def test_an_npc_without_qualities_can_be_fought_weighed_and_left_to_itself(t):
    t.play("gm> npc Wall object\ngm> auto Wall strength master\nann> challenge raise against Wall with Wait: I lean")
    assert t.play("gm> analyse").data["exact"]
    t.play("gm> number 12\nann> use Speak Up: open!")
    assert t.status("winners") == ["Mira"] and t.play("ann> review").data["course"] == [12, 13, 13, 15]


def test_a_wrong_number_that_ended_the_combat_points_to_undo(t):
    t.play(f"{DUEL}gm> number 14")
    assert "undo" in t.refused("gm> correct number 4")
    t.play("gm> undo\ngm> number 4")
    assert t.status("number") == 5


def test_a_count_of_ones_own_closed_qualities_names_the_one_being_used():
    t = Sitting("dharma")
    t.play("ann> take Sumana\ngm> npc Ghost ignorant: Fear")
    result = t.play("gm> challenge lower against Sumana with Cornered Beast as Ghost: boo\ngm> number 2")
    assert "has 1 closed attachment, counting Fear." in result.reply


def test_a_challenges_preview_says_all_that_its_opening_closes():
    t = Sitting("dharma")
    t.play("ann> take Sumana\ngm> summon Naga Queen")
    values = {"actor": "Naga Queen", "against": ["Sumana"], "technique": "Split the Order", "how": "She coils."}
    values |= {"direction": "lower", "closing": "Right Mindfulness"}
    said = t.view("gm").preview(CommandFields("challenge", values))
    assert "Naga Queen's Envy closes, and so does Sumana's Right Mindfulness." in said
