"""What a seat is shown and offered, and the sample adventure."""

import random

import pytest

from diceless.kit.commands import fields_of
from diceless.kit.errors import Refused
from diceless.kit.text.plain import plain
from diceless.service.results import CommandFields
from tests.support import Sitting


def awaited(t):
    view = t.view("gm")
    return [view.seat_name(prompt.seat) for prompt in view.prompts if not prompt.optional]


def test_nobody_known_to_be_in_another_scene_is_offered_a_stake(t):
    t.play("gm> scene Cellar with ann, bo")
    command = t.view("gm").grammar.command("conflict")
    staked = next(each for each in fields_of(command) if each.name == "staked")
    assert t.view("ann").choices(command, staked) == ["Odile", "Wren"]
    for seat in "gm", "cy":  # Where the others are must stay a secret from cy.
        assert t.view(seat).choices(command, staked) == ["Odile", "Wren", "Sabe"]


def test_the_orders_of_someone_away_wait_until_those_who_are_here_have_passed(t, pools):
    t.play("bo> orders: burn 1 dharma\nbo> away\ngm> conflict: cross the bar\ncy> pass")
    assert (awaited(t), pools("Wren")) == (["ann"], (10, 0))
    t.play("ann> pass")
    assert pools("Wren") == (9, 1)
    t.play("gm> narrate: Over.\ngm> conflict: land\ngm> pass as Wren\nann> pass\ncy> pass")
    assert (awaited(t), pools("Wren")) == (["gm"], (9, 1))


def test_a_burn_that_waives_what_it_leaves_unwritten_keeps_nobody_waiting(t):
    t.play("bo> away")
    for rest in ("2 dharma and-waive", "3 dharma and-waive: fog", "5 dharma and-waive"):
        t.play(f"bo> orders clear: burn {rest}\ngm> conflict for Wren: cross the bar")
        assert awaited(t) == ["gm"] and "could not" not in "".join(t.feed("bo"))
        t.play("gm> cancel")


def test_the_referee_is_asked_to_mark_evenings_only_if_they_count(t):
    for rule, offered in (("off", False), ("3", True)):
        t.submit("gm", f"rule grow-every {rule}")
        assert any(offer.verb == "evening" for each in t.view("gm").prompts for offer in each.offers) == offered


def press(t, seat, offer):
    """Press a button, and fill in whatever text its form asks for."""
    fields = fields_of(t.view(seat).grammar.command(offer.verb))
    asked = [field.name for field in fields if field.kind == "text" and (field.required or field.name in offer.ask)]
    result = t.submit(seat, CommandFields(offer.verb, dict.fromkeys(asked, "So it goes") | offer.values))
    assert result.ok, f"{offer}: {result.reply}"


def test_the_preview_says_what_a_burn_buys(t):
    def preview(points, pool):
        return t.view("ann").preview(CommandFields("burn", {"points": points, "pool": pool}))

    t.play("gm> set Odile dharma 6 karma 4\nann> conflict: the weir")
    assert preview(4, "dharma") == "Success, three facts, then locked. It leaves 2 Dharma and 8 Karma."
    assert preview(1, "karma") == "Failure. It leaves 7 Dharma and 3 Karma."
    with pytest.raises(Refused, match="only 4 Karma"):
        preview(5, "karma")


def test_the_picture_shows_scales_and_each_legal_burn(t):
    t.play("gm> set Odile dharma 0 karma 12\ngm> conflict for Odile, Wren: the weir")
    picture = t.view("ann").picture
    assert [(each.name, each.mine, each.tilt, each.to_unlock) for each in picture.scales] == [
        ("Odile", True, -1, 7),
        ("Wren", False, 1, 0),
        ("Sabe", False, 1, 0),
    ]
    choices = picture.conflicts[0].choices
    assert [(each.buys.pool, each.buys.points) for each in choices] == [("karma", n) for n in (1, 2, 3, 4, 5, 7)]
    assert choices[-1].offer.detail == "failure, the whole narration, then unlocked"
    assert t.view("cy").picture.conflicts[0].choices == ()


def test_the_referee_narrates_with_the_facts_in_view(t):
    t.play("ann> burn 3 dharma stakes the weir: the rope holds")
    view = t.view("gm")
    card = view.picture.conflicts[0]
    assert (card.facts, card.facts_left) == (("the rope holds",), 1)
    assert "the rope holds" in plain(view.board[0])
    assert any("the rope holds" in prompt.text for prompt in view.prompts)


def test_who_is_awaited_at_each_step(t):
    steps = [
        ("gm> conflict for Odile, Wren: the weir", ["ann", "bo"]),
        ("gm> skip ann", ["bo"]),
        ("bo> pass", ["gm"]),
        ("bo> burn 3 dharma: it holds", ["bo"]),
        ("gm> skip bo", ["gm"]),
        ("gm> return fact", ["bo"]),
        ("gm> narrate: Through.", []),
    ]
    for line, seats in steps:
        t.play(line)
        assert awaited(t) == seats, line


def test_the_turn_survives_players_leaving(t):
    t.play("gm> rule order table\ngm> conflict: the weir\nann> pass\ngm> remove ann")
    assert awaited(t) == ["bo"]
    t.play("gm> remove bo")
    assert awaited(t) == ["cy"]
    t.play("cy> pass\ngm> resolve failure: Sunk.\ngm> conflict: swim")
    assert awaited(t) == ["cy"]


def test_a_given_character_draws_on_its_new_players_pools(t, pools):
    t.play("ann> burn 5 dharma stakes the weir: Through.\ndi> ooc: Hello.\ngm> give Odile to di\ngm> rule start 20")
    assert pools("Odile") == (10, 0)
    assert t.play("ann> create Pike: Her teacher\nann> sheet").data["dharma"] == 5


def test_a_private_conflict_stays_in_its_scene(t):
    t.play("gm> scene The Hold with ann")
    before = t.feed("bo")
    t.play("gm> conflict: the stowaway\nann> burn 2 dharma: she is armed")
    assert t.play("ann> status").data["for"] == ["Odile"]
    assert t.feed("bo") == before
    assert t.view("bo").picture.conflicts == ()
    t.refused("bo> status #1")
    t.play("bo> conflict for Wren, Odile: the storm")


def test_a_newcomer_reaches_a_conflict_by_buttons():
    t = Sitting("balance")
    for verb in ("create", "conflict", "burn"):
        press(t, "ann", next(each for prompt in t.view("ann").prompts for each in prompt.offers if each.verb == verb))
    assert awaited(t) == ["gm"]


@pytest.mark.parametrize("order", ["story", "table"])
@pytest.mark.parametrize("seed", range(4))
def test_the_adventure_plays_to_its_end_by_buttons(seed, order):
    chance = random.Random(seed)
    t = Sitting("balance", sample=True)
    t.play(f"gm> rule order {order}")
    for _ in range(len(t.view("gm").prepared_scenes()) - 1):
        t.play("gm> next")
        while seats := awaited(t):
            seat = chance.choice([*seats, "gm"])
            press(t, seat, chance.choice([o for each in t.view(seat).prompts if each.conflict for o in each.offers]))
    assert len(t.state.conflicts) == 4
    assert t.state.evenings == 1
    assert [each.dharma + each.karma for each in t.state.pools.values()] == [11, 11, 11]


def test_help_and_refusals_call_the_gm_the_referee():
    t = Sitting("balance")
    t.play("gm> say: Rain.")
    said = [t.play(f"ann> help {verb}").reply for verb in t.view("gm").grammar.commands]
    said += [t.refused(f"ann> {line}") for line in ("scene Quay", "erase 1", "say voicing Jo: Hm.", "away for gm")]
    assert [each for each in said if "GM" in each] == []
    assert "“the GM”" in t.refused("ann> read the GM")


def test_the_overview_gives_a_conflicts_stakes_once(t):
    t.play("gm> conflict: shoot the weir")
    assert [t.play(f"{seat}> overview").reply.count("shoot the weir") for seat in ("gm", "ann")] == [1, 1]


def offered(t, verb):
    return [(prompt, offer) for prompt in t.view("gm").prompts for offer in prompt.offers if offer.verb == verb]


def test_an_offer_to_send_a_narration_back_names_its_conflict_while_another_runs(t):
    t.play("gm> conflict: climb the wall\ngm> conflict: charm the dog\nann> burn 5 dharma #2: It licks my hand.")
    [(prompt, offer)] = offered(t, "return")
    assert "charm the dog" in (prompt.brief or prompt.text)
    assert "charm the dog" in t.view("gm").preview(CommandFields("return", offer.values))


def test_the_offer_to_call_a_conflict_off_says_how_much_goes_back(t):
    t.play("gm> conflict: climb the wall\nann> burn 3 dharma")
    assert [offer.detail for _, offer in offered(t, "cancel")] == ["the burn is returned"]
    t.play("gm> set Odile karma 1")
    assert [offer.detail for _, offer in offered(t, "cancel")] == ["only 1 of the 3 burned can go back"]


def test_what_the_referee_narrates_for_a_player_cannot_be_sent_back_to_them(t):
    t.play("gm> conflict: feed the cat\nann> burn 5 dharma\ngm> narrate: It purrs.")
    assert not t.view("gm").picture.returnable
    assert "no player's narration" in t.refused("gm> return narration")
