"""What a veto strikes out, and when it is offered."""

import pytest

from tests.games.dharma.helpers import ATTACK, DUEL

WON = f"{ATTACK}gm> number -10\ngm> rest\nann> rest\ngm> rest\nann> use Strike: I swing\n"
OTHER = "bo> challenge lower against Ogre with Strike: me too\ngm> number 0\n"


def struck(t):
    return "\n".join(each.text for each in t.entries("bo") if each.struck)


def texts(t):
    return [each.brief or each.text for each in t.view("gm").prompts if each.conflict]


def test_a_veto_strikes_out_the_move_and_all_that_it_brought_until_it_is_undone(t):
    t.play(f"{WON}ann> kill Sage: he falls\ngm> veto")
    assert all(each in struck(t) for each in ("I swing", "wins outright", "kills Sage", "he falls"))
    assert "rests" not in struck(t) and "temper" not in struck(t)
    t.play("ann> use Strike: once more\ngm> veto\ngm> undo")
    assert "I swing" in struck(t) and "once more" not in struck(t)


def test_a_veto_strikes_out_the_moves_that_followed_and_no_earlier_one(t):
    t.play(f"gm> auto Ogre strength novice\n{DUEL}gm> number 0\nann> use Speak Up: hear me\ngm> veto Mira")
    assert struck(t).count("Ogre uses") == 1 and "hear me" in struck(t) and "Wait" not in struck(t)


@pytest.mark.parametrize("number", ["", "gm> number 0\n"])
def test_a_veto_of_the_opening_strikes_out_its_account(t, number):
    t.play(f"{DUEL}{number}gm> veto")
    assert "I stand still" in struck(t) and ("uses Wait" in struck(t)) == bool(number)


def test_a_veto_leaves_the_scene_whose_step_made_the_move(t):
    t.play("gm> prepare Gate: It looms.")
    t.play("gm> edit-step Gate: challenge lower against Mira with Strike as Ogre: roar")
    t.play("gm> next\nann> veto")
    assert "It looms" not in struck(t) and t.status("withdrawn")


@pytest.mark.parametrize(
    ("before", "after"),
    [("", "gm> scene Dawn"), ("gm> scene Cellar with ann\n", "gm> scene Cellar close"), (OTHER, None)],
)
def test_a_finished_combat_is_not_offered_for_a_veto_once_play_has_moved_on(t, before, after):
    if after:
        t.play(before + WON)
        assert t.offers("gm")["Veto it"].ask  # So a form shows what it would do.
        t.play(after)
    else:
        t.play(f"{before}{ATTACK}gm> number -13 #2")
    assert not [each for each in texts(t) if "Mira's Strike" in each]


def test_a_veto_is_still_offered_when_the_gm_only_goes_back_into_the_scene(t):
    t.play(f"gm> scene Cellar with ann\n{WON}gm> scene\ngm> scene Cellar")
    assert "Veto it" in t.offers("gm")


def test_each_prompt_names_its_combat_when_there_are_several(t):
    t.play(f"gm> scene Cellar with bo\n{OTHER}gm> scene Cellar close\n{ATTACK}gm> number -13")
    assert len(texts(t)) > 4 and all(each.startswith("Combat #") for each in texts(t))
    assert not [each for each in t.view("cy").prompts if "#" in each.text + each.brief]


def test_no_button_promises_a_level_before_the_odds_are_known(t):
    t.play(DUEL)
    assert not {"Easy", "Fair", "Hard"} & set(t.offers("gm"))


def test_the_offer_says_who_must_veto_too_and_who_has_objected(t):
    t.play("gm> challenge lower against party with Strike as Ogre: roar\ngm> number -13")
    assert t.offers("ann")["Veto it"].detail.endswith(". bo must veto it too.")
    t.play("ann> veto")
    assert "must veto" not in t.offers("bo")["Veto it"].detail
    assert any(each.text.startswith("ann objected. If Ogre's Strike") for each in t.view("bo").prompts)
