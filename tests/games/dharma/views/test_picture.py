"""The picture, and playing by its buttons."""

from random import Random

import pytest

from diceless.games.dharma import GAME
from diceless.kit.commands import fields_of
from diceless.service.commands.catalogue import grammar_of
from diceless.service.results import CommandFields
from tests.games.dharma.helpers import PAIR, cards_of
from tests.properties.checks import reloads_the_same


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


def test_the_picture_has_the_track_the_orders_and_cards_that_do_what_they_show(t):
    t.play(f"{PAIR}gm> number 0\nbo> use Speak Up: me first")
    (combat,) = t.view("ann").picture.combats
    assert combat.history == (0, 1, 3)
    assert (combat.order, combat.turn, combat.next_order) == (("Mira", "Odo", "Ogre"), 2, ("Odo", "Mira", "Ogre"))
    assert [each.name for each in combat.sides[0].fighters[0].qualities if not each.open] == ["Patience"]
    assert [(each.quality, each.cards[0].offer) for each in combat.hand.qualities if not each.open] == [
        ("Patience", None)
    ]
    assert {card.offer.verb for card in cards_of(combat) if card.offer} == {"queue"}
    assert t.view("cy").picture.combats[0].hand is None
    cards = cards_of(t.view("gm").picture.combats[0])
    assert [card.name for card in cards] == ["Strike", "Clutch", "Jeer"]
    for card in cards:
        ticked = {each.name: each.ticked[0] for each in t.view("gm").form_picture("use", card.offer.values).choices}
        assert set(ticked) == set(card.offer.ask) - {"how"}
        assert t.submit("gm", CommandFields(card.offer.verb, card.offer.values | ticked | {"how": "so"})).ok
        assert t.status("number") == 3 + card.push
        t.play("gm> undo")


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
