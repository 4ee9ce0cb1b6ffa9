"""Play beyond the bare rules: by post, the Referee's powers, scenes and awkward input."""

import random
from contextlib import suppress

import pytest

from diceless.export.story import Story
from diceless.games.balance.rules.conflicts import split_facts
from diceless.games.balance.rules.pools import Pools
from tests.support import Sitting


def test_a_conflict_by_post_takes_two_posts(t):
    told = t.play("ann> burn 3 dharma stakes get to the lock: it’s open; nobody wakes").reply
    assert all(words in told for words in ("get to the lock", "success", "it’s open", "nobody wakes"))
    assert t.play("gm> narrate: You glide in.\ngm> status").data["over"]
    assert t.play("bo> conflict: a berth\ngm> resolve failure: Every door is shut.\ngm> status").data["over"]
    assert any("Every door is shut." in text for text in t.feed("cy"))


def test_a_refused_burn_opens_no_conflict(t):
    t.refused("ann> burn 1 karma stakes the weir")
    assert t.state.conflicts == {}
    assert "stakes" in t.refused("ann> burn 1 dharma")


def test_a_bought_narration_is_kept_whole(t):
    t.play("ann> burn 5 dharma stakes the weir: One; two; three; four; five.")
    assert any("One; two; three; four; five." in text for text in t.feed("bo"))
    assert t.play("bo> status").data["over"]


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("a;b ; ;", ("a", "b")),
        ("he says “stop; now”; she won’t", ("he says “stop; now”", "she won’t")),
        ('a 6" nail; a plank', ('a 6" nail', "a plank")),
        (" ; ", ()),
    ],
)
def test_facts_are_parted_at_semicolons(text, facts):
    assert split_facts(text) == facts


def test_facts_are_parted_at_line_breaks():
    assert split_facts('a\r\n\nb; "c\nd"') == ("a", "b", '"c\nd"')


def test_the_referee_is_called_so_wherever_people_read_posts(t):
    t.play("gm> say: Fog.\ngm> whisper ann: Psst.")
    assert all(words in t.play("ann> recap").reply for words in ("Referee: Fog.", "Referee whispers to "))
    exported = [each.by for chapter in Story(t.view("ann")).chapters() for each in chapter.entries if each.by]
    assert exported[-2:] == ["Referee", "Referee whispers to ann"]
    assert t.feed("ann")[-2] == "GM: Fog."  # Scripts rely on it.
    assert "pass for" in t.refused("ann> create Referee: a fraud")
    assert "taken" in t.refused("gm> seat ann called Referee")
    t.play("ann> whisper Referee: Who is there?")
    assert t.feed("gm")[-1].endswith("Who is there?")


def test_the_amount_to_unlock_is_the_least_that_works():
    for pools in (Pools(dharma, karma) for karma in range(1, 25) for dharma in range(karma + 1)):
        assert pools.to_unlock <= pools.karma
        assert not pools.moved("karma", pools.to_unlock).locked
        assert pools.moved("karma", pools.to_unlock - 1).locked


def test_the_referee_acts_for_a_player_in_plain_view(t, pools):
    t.play("gm> conflict: the weir")
    assert "as NAME" in t.refused("gm> burn 1 dharma")
    t.refused("ann> burn 1 dharma as Wren")
    for line in ("pass as Odile", "burn 2 dharma as Wren", "fact: it holds"):
        t.play(f"gm> {line}")
        assert " (by the GM) " in t.feed("cy")[-1]
    assert pools("Wren") == (8, 2)
    t.play("di> ooc: Hello.\ngm> create Moss for di: A monk")
    assert t.play("di> sheet").data["name"] == "Moss"


def test_corrections_are_told_to_the_table(t, pools):
    t.play("gm> set Odile karma 3: from paper")
    assert pools("Odile") == (10, 3)
    assert "from paper" in t.feed("bo")[-1]
    for line in ("gm> set Odile", "gm> set Odile dharma 0 karma 0", "gm> set Odile karma -1", "ann> set Odile karma 0"):
        t.refused(line)
    t.play("gm> describe Odile: Grey overnight")
    assert "Grey overnight" in t.feed("bo")[-1]
    t.refused("bo> describe Odile: A fool")


def test_amending_lets_a_latecomer_in(t):
    t.play("ann> conflict: the weir\ngm> amend for Odile, Wren: the great weir\nbo> burn 1 dharma")
    assert t.play("bo> status").data["stakes"] == "the great weir"
    t.refused("gm> amend for Sabe")


def test_a_waived_narration_goes_to_the_referee(t, pools):
    t.play("ann> burn 5 dharma stakes the weir")
    t.refused("bo> waive")
    t.play("ann> waive")
    t.refused("ann> narrate: Mine after all.")
    t.play("gm> narrate: Through.")
    assert pools("Odile") == (5, 5)


def test_several_conflicts_are_told_apart(t):
    t.play("ann> conflict: the weir\nbo> conflict: the purse\ngm> conflict: the storm")
    assert "#1 (the weir) or #3 (the storm)" in t.refused("ann> burn 1 dharma")
    t.play("cy> burn 1 dharma\nann> burn 2 dharma\nann> fact: it holds")
    assert "Say which" in t.refused("gm> narrate: Done.")
    t.play("gm> narrate #3: Done.\ngm> narrate: Done too.\ngm> resolve failure")
    assert t.play("gm> status #2").data["outcome"] == "failure"


def test_a_hidden_npc_is_unknown_until_it_has_a_stake(t):
    before = t.feed("ann"), t.refused("ann> sheet vei"), t.refused("ann> conflict for vei: x")
    t.play("gm> npc Veiled Lady hidden: A spy\ngm> describe Veiled Lady: A queen")
    assert (t.feed("ann"), t.refused("ann> sheet vei"), t.refused("ann> conflict for vei: x")) == before
    t.play("gm> conflict for Odile, Veiled Lady: the chase")
    assert t.play("ann> sheet vei").data["description"] == "A queen"
    assert "no pools" in t.refused("gm> burn 1 dharma as Veiled Lady")


def test_a_character_with_a_stake_is_not_replaced(t):
    t.play("ann> conflict: the weir")
    assert "open conflict" in t.refused("ann> create Pike replacing Odile: Her teacher")
    t.refused("ann> create Pike replacing Wren: Not hers")


def test_a_character_called_all_can_be_awarded(t, pools):
    t.play('di> create All: Everyman\ngm> award "All"')
    assert (pools("All"), pools("Odile")) == ((11, 0), (10, 0))


def test_only_awards_change_a_players_total(t):
    chance = random.Random(1)
    lines = ["conflict: x", "pass", "fact: f", "waive", "narrate: n", "burn {n} dharma", "burn {n} karma"]
    lines += ["burn {n} dharma stakes x", "burn {n} karma stakes x"]
    refereeing = ["cancel #{c}", "narrate #{c}: n", "resolve failure #{c}", "return narration", "return fact 1 #{c}"]
    for _ in range(600):
        seat = chance.choice(["ann", "bo", "gm"])
        number = chance.choice([each.number for each in t.state.conflicts.values() if not each.over] or [1])
        line = chance.choice(refereeing if seat == "gm" else lines).format(n=chance.randint(1, 6), c=number)
        with suppress(AssertionError):  # Many of these are refused.
            t.play(f"{seat}> {line}")
        assert all(0 <= each.dharma == 10 - each.karma <= 10 for each in t.state.pools.values())
    assert max(t.state.conflicts) > 50


def test_stakes_that_hold_a_keyword_need_quotes(t):
    assert "double quotes" in t.refused("ann> burn 1 dharma stakes pose as a waiter")
    assert t.play("ann> burn 1 dharma stakes “pose as a waiter”\nann> status").data["stakes"] == "pose as a waiter"


def test_a_narration_that_is_sent_back_is_struck_out_until_that_is_undone():
    t = Sitting("balance")
    t.play("ann> take Wren\nann> burn 5 dharma stakes cross: I drown.\nann> conflict: climb\ngm> resolve success: Up.")

    def struck():
        return [each.body for each in t.entries("ann") if each.struck and (each.by or "burns" in each.body)]

    t.play("gm> return narration")
    assert struck() == ["I drown."]
    assert "Wren: I drown. [struck out]" in t.feed("ann")
    t.play("gm> undo")
    assert struck() == []
    t.play("gm> return narration\nann> narrate: I wade.\ngm> return narration")
    assert struck() == ["I drown.", "I wade."]


def test_a_result_names_its_conflict_only_when_its_readers_could_be_in_doubt():
    t = Sitting("balance")
    t.play("ann> take Wren\nbo> take Odile\ngm> scene Cellar with bo\nbo> conflict: hide\nann> conflict: cross")
    assert t.play("ann> burn 1 dharma").reply.startswith("Wren burns 1 Dharma for a success.\n")
    assert t.play("ann> conflict: climb\nann> pass").reply.startswith("Wren passes in conflict #2.")


def test_a_refusal_counts_facts_on_lines_of_their_own():
    t = Sitting("balance")
    t.play("ann> create Mira: A pilot\nann> conflict: cross")
    assert "you stated 2" in t.submit("ann", "burn 1 dharma: the fog thickens\ntheir lamp is out").reply
    assert "you stated 2" in t.submit("ann", "burn 2 dharma: the fog thickens\ntheir lamp is out").reply
    t.play("ann> burn 2 dharma")
    assert "you stated 2" in t.submit("ann", "fact: the fog thickens\ntheir lamp is out").reply


@pytest.mark.parametrize(("points", "narrator", "other"), [(1, "gm", "ann"), (5, "ann", "gm")])
def test_only_the_awaited_narrator_hears_that_a_post_has_not_finished_the_conflict(t, points, narrator, other):
    t.play(f"ann> conflict: cross\nann> burn {points} dharma")
    assert not t.play(f"{other}> say: Well?").offers and not t.play(f"{narrator}> ooc: Wait.").offers
    assert "narrate posted #1" in t.play(f"{narrator}> say: She is across.").reply
    t.refused("bo> narrate posted")
    t.refused(f"{narrator}> narrate")
    assert "ends in success" in t.play(f"{narrator}> narrate posted").reply
    assert not t.play(f"{narrator}> say: Later.").offers
