"""What the card offers a player, and what its forms start from."""

from diceless.service.results import CommandFields
from tests.games.dharma.helpers import ATTACK, DUEL, PAIR, DharmaTable, cards_of
from tests.support import Sitting


def cards(t, seat):
    return {card.name: card for card in cards_of(t.view(seat).picture.combats[0])}


def test_a_rest_and_then_a_reopened_technique_can_be_queued(t):
    t.play(f"{DUEL}gm> number 0")
    assert cards(t, "ann")["Wait"].offer is None
    t.play("ann> queue rest")
    offer = cards(t, "ann")["Wait"].offer
    assert offer.label == "Queue Wait" and t.view("ann").form_picture("queue", offer.values)
    assert t.submit("ann", CommandFields(offer.verb, offer.values | {"how": "so"})).ok
    assert cards(t, "ann")["Wait"].offer is None
    t.play("gm> rest\ngm> rest")
    assert t.status("number") == 2


def test_a_queued_move_leaves_its_choices_for_its_turn(t):
    t.play(f"{PAIR}gm> number 0\nbo> rest")
    form = t.view("bo").form_picture("queue", cards(t, "bo")["Rally"].offer.values)
    assert [(each.name, each.ticked) for each in form.choices] == [("opening", ("",))] and not form.now


def test_a_form_starts_from_closing_the_quality_that_the_opponent_needs():
    t = Sitting("dharma")
    t.play("ann> take Sumana\ngm> npc Ogre ignorant: Right Action, Greed, Hatred")
    t.play("gm> challenge lower against Sumana with Violence as Ogre: roar\ngm> number 0")
    form = t.view("ann").form_picture("use", cards(t, "ann")["Calm the Elephant"].offer.values)
    assert [each.ticked for each in form.choices] == [("Ogre",), ("Greed",)]


def test_an_allys_offer_to_yield_is_on_the_card_whoever_is_to_move(t):
    t.play(f"{PAIR}gm> number 0\nann> yield")
    (turn,) = t.view("bo").awaited
    assert "Mira offers to yield" in turn.text and turn.offers[-1].label == "Yield too"
    t.play("bo> rest\nann> yield")
    (prompt,) = (each for each in t.view("bo").prompts if "yield" in each.verbs)
    assert "Mira offers to yield" in prompt.text
    offer = t.offers("bo")["Yield too"]
    assert t.submit("bo", CommandFields(offer.verb, offer.values)).ok and t.status("winners") == ["Ogre"]


def test_drifts_buttons_say_what_each_quality_does_and_a_veto_says_that_it_is_lost(t):
    t.play(f"gm> set Mira drift 2\n{ATTACK}gm> number -12")
    assert "Jeer: -1, closes one of theirs" in t.offers("ann")["Spite"].detail
    assert "Mira loses Spite" in t.play("ann> gain Spite\ngm> veto").reply


def test_someone_who_practises_alone_is_not_spoken_to_as_a_gm():
    t = DharmaTable(with_cast=False)
    t.play("gm> take Pema\ngm> ladder")
    assert not {"call", "analyse", "summon", "npc"} & {each.verb for each in t.offers("gm").values()}
    t.play("gm> yield")
    assert list(t.offers("gm")) == ["Try again", "Try from an easier number", "Review it"]


def test_a_move_and_a_result_are_told_in_sentences(t):
    t.play(f"{DUEL}gm> number 10\ngm> use Jeer closing Candour: ha\nann> use See Through: I see")
    assert t.entries("ann")[-1].body == (
        "Mira uses See Through. The number rises from 10 to 13, since Ogre has 3 attachments. Mira's Insight closes. "
        "It is Ogre's turn."
    )
    t.play("gm> yield")
    assert t.entries("ann")[-1].body == "Mira wins outright.\nThe other side gave way."
