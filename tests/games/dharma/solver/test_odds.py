"""Odds, reviews and self-playing opponents, in fights of every size."""

from random import Random

import pytest
from msgspec.structs import replace

from diceless.games.dharma.pack.model import STRENGTHS
from diceless.games.dharma.pack.reader import shipped_pack
from diceless.games.dharma.rules.moves import LOWER, NUMBERS, RAISE, REST, Move, play
from diceless.games.dharma.solver.budget import OverBudget
from diceless.games.dharma.solver.evaluator import Evaluator
from diceless.games.dharma.solver.exact import Solution
from diceless.games.dharma.solver.measure import starting_character
from diceless.games.dharma.solver.odds import analyse, review, starting_odds
from diceless.games.dharma.solver.players import choose
from diceless.games.dharma.solver.simulate import ORDINARY, played_out
from tests.games.dharma.solver.packs import DIRECTIONS, SMALL, combat, legal_moves, never, options

PACK = shipped_pack()


def at_once():
    return True


def monks(count, seed=0, **rules):
    chance = Random(seed)
    sides = [[starting_character(PACK, nature, chance) for _ in range(count)] for nature in ("awake", "ignorant")]
    return combat(*sides, pack=PACK, **rules)


@pytest.mark.parametrize("directions", DIRECTIONS)
def test_a_duel_of_seven_qualities_each_is_exact_even_with_no_time(directions):
    names = list(PACK.qualities)
    position = combat([names[4:11]], [names[7:14]], directions, pack=PACK)
    assert starting_odds(PACK, position, None, at_once).exact


def test_ordinary_play_sees_a_win_that_an_ally_opens_by_moving_up():
    ghost = ["Greed", "Envy", "Sloth", "Right View"]
    tenzin = ["Right Action", "Pride", "Envy", "Fear", "Right Speech"]
    pema = ["Right View", "Right Intention", "Compassion", "Hatred", "Doubt"]
    position = combat([ghost], [tenzin, pema], (LOWER, LOWER), number=8, pack=PACK)
    opening, evaluator = Move("Split the Order", "Envy", 1, "Right Speech"), Evaluator(PACK, position)
    ends = [played_out(evaluator, play(PACK, position, opening), ORDINARY, Random(seed)).end for seed in range(200)]
    share = sum(end.value > 0 for end in ends) / len(ends)
    assert starting_odds(PACK, position, opening, at_once).ordinary[8] == pytest.approx(share, abs=0.15)


def test_a_large_fight_is_an_estimate_until_its_end_is_near():
    position = monks(3)
    with pytest.raises(OverBudget):
        Solution(PACK, position)
    odds, guess = starting_odds(PACK, position, None, at_once), analyse(PACK, position, at_once)
    assert not odds.exact and list(odds.values.values()) == sorted(odds.values.values())
    assert (odds.values[14], odds.ordinary[14]) == (2, 1)
    assert not guess.exact and guess.best[0] in legal_moves(PACK, position)
    near = analyse(PACK, replace(position, number=13), never)
    assert (near.exact, near.value) == (True, 2)


def test_a_middling_fight_is_exact_only_if_there_is_time():
    position = combat([["Calm", "Wit"], ["Care"]], [["Rage", "Spite"]])
    assert starting_odds(SMALL, position, None, never).exact
    assert not starting_odds(SMALL, position, None, at_once).exact


@pytest.mark.parametrize("way", [RAISE, LOWER])
def test_the_offered_numbers_run_from_hard_to_easy(way):
    chance = Random(3)
    sides = [[starting_character(PACK, nature, chance)] for nature in ("awake", "ignorant")][::way]
    position = combat(*sides, (way, -way), pack=PACK)
    odds = starting_odds(PACK, position, None, never)
    assert odds == starting_odds(PACK, position, None, never)
    assert way * odds.hard < way * odds.fair < way * odds.easy
    assert abs(odds.ordinary[odds.fair] - 0.5) < 0.25
    assert odds.ordinary[odds.easy] >= 0.8 and odds.ordinary[odds.hard] <= 0.2


def test_ordinary_play_agrees_with_the_rules_when_there_is_no_real_choice():
    odds = starting_odds(SMALL, combat([["Rage"]], [["Rage"]], (LOWER, LOWER), 1), Move("Strike", "Rage"), never)
    assert odds.ordinary == {number: float(number <= -12) for number in NUMBERS}


def test_the_turning_point_is_the_move_that_gave_the_combat_away():
    first = combat([["Calm"]], [["Rage"]], last_round=1, number=2)
    step, strike = Move("Step", "Calm"), Move("Strike", "Rage")
    turn = review(SMALL, first, [REST, strike], never).turn
    assert (turn.index, turn.mover, turn.before, turn.after, turn.better) == (0, 0, 1, -1, step)
    assert review(SMALL, first, [step, strike], never).turn is None


def test_a_large_fight_has_an_estimated_turning_point():
    first = position = monks(3, number=8, last_round=2)
    made = []
    while not position.end:
        made.append(REST if position.sign > 0 else choose(PACK, position, "adept"))
        position = play(PACK, position, made[-1])
    found = review(PACK, first, made, never)
    assert (made[found.turn.index], found.exact) == (REST, False)
    assert found.turn.before > found.turn.after


def test_a_fight_whose_odds_were_exact_has_an_exact_review():
    chance = Random(1)
    first = combat(
        *([starting_character(PACK, "ignorant", chance) for _ in range(count)] for count in (2, 1)), pack=PACK
    )
    assert starting_odds(PACK, first, None, never).exact
    assert review(PACK, first, [REST], never).exact


def test_a_novice_takes_the_biggest_push_and_otherwise_rests():
    position = monks(1)
    pushes = {each.move: each.push for each in options(PACK, position)}
    assert pushes[choose(PACK, position, "novice")] == max(pushes.values())
    assert choose(SMALL, combat([["Rage"]], [["Rage"]]), "novice") == REST


@pytest.mark.parametrize("strength", STRENGTHS)
@pytest.mark.parametrize("count", [1, 3])
def test_an_opponent_repeats_itself_takes_a_win_and_obeys_a_veto(strength, count):
    position = monks(count)
    move = choose(PACK, position, strength)
    assert move == choose(PACK, position, strength)
    assert choose(PACK, position, strength, [move]).technique != move.technique
    assert choose(PACK, position, strength, legal_moves(PACK, position)) == REST
    near = replace(position, number=14)
    assert play(PACK, near, choose(PACK, near, strength)).number == 15


def test_masters_mostly_beat_novices_three_against_three_from_a_fair_number():
    wins = 0
    for seed, master in enumerate([0, 1] * 10):
        position = monks(3, seed=seed)
        position = replace(position, number=starting_odds(PACK, position, None, at_once).fair)
        while not position.end:
            strength = "master" if position.fighters[position.mover].side == master else "novice"
            position = play(PACK, position, choose(PACK, position, strength))
        wins += position.end.sides == (master,)
    assert wins >= 14
