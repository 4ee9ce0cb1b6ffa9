"""What forms, completion and buttons offer is legal, and no more than is needed."""

from diceless.kit.commands import fields_of
from diceless.service.results import CommandFields
from tests.games.dharma.helpers import DUEL, MIRA, PAIR, DharmaTable, cards_of
from tests.support import Sitting


def choices(t, seat, verb, name, **given):
    view = t.view(seat)
    command = view.grammar.command(verb)
    return view.choices(command, next(each for each in fields_of(command) if each.name == name), given)


def test_the_choices_of_a_move_are_those_of_its_technique(t):
    t.play(f"gm> set Mira add Vigour\n{DUEL}gm> number 0")
    assert choices(t, "gm", "use", "closing", technique="Jeer") == ["Candour", "Insight", "Vigour"]
    assert choices(t, "gm", "use", "closing", technique="Strike") == []
    assert choices(t, "gm", "use", "opening") == []
    t.play("gm> rest")
    assert [each.text for each in t.view("ann").complete("use rally opening ")] == ["Patience"]
    assert t.view("ann").complete("use rally closing ") == []


def test_the_choices_of_a_later_move_are_those_that_it_could_come_to(t):
    t.play("gm> set Mira add Vigour")
    assert choices(t, "bo", "challenge", "closing", technique="Jeer", against="Sage") == ["Candour", "Calm"]
    assert choices(t, "ann", "challenge", "closing") == choices(t, "ann", "challenge", "opening") == []
    t.play(f"{DUEL}gm> number 0")
    assert choices(t, "ann", "queue", "opening") == ["Patience", "Candour", "Insight", "Anger", "Craving"]


def test_an_offer_leaves_out_a_choice_that_has_one_answer(t):
    t.play(f"{DUEL}gm> number 0\ngm> rest")
    assert t.offers("ann")["See Through (+3)"].values == {"actor": "Mira", "conflict": 1, "technique": "See Through"}
    t.play("gm> join against Mira as Door")
    offer = t.offers("ann")["See Through (+3)"]
    (asked,) = t.view("ann").form_picture("use", offer.values).choices
    assert (offer.ask, asked.answers, asked.ticked) == (("target", "how"), ("Ogre", "Door"), ("Ogre",))
    assert t.view("bo").form_picture("use", offer.values) is None


def test_whoever_has_offered_to_yield_is_not_offered_it_again(t):
    t.play(f"{PAIR}gm> number 0\nann> yield")
    assert ("Yield" in t.offers("ann"), "Yield too" in t.offers("bo")) == (False, True)


def test_whoever_would_push_against_their_nature_is_told_of_the_drift_first(t):
    for direction, warned in ("raise", False), ("lower", True):
        values = {"direction": direction, "against": ["Ogre"], "technique": "Strike"}
        assert ("counts as drift" in t.view("ann").preview(CommandFields("challenge", values))) == warned
    t.play("bo> challenge lower against Ogre beside Mira with Strike: now")
    assert any("Mira is Awake, so this counts as drift" in each.text for each in t.view("ann").prompts)


def test_turning_round_and_joining_warn_of_drift(t):
    t.play("gm> challenge lower against Mira with Strike as Ogre: now")
    assert t.offers("ann")["Lower instead"].detail == "Mira is Awake, so this counts as drift."
    t.play("ann> direction lower")
    assert any("counts as drift" in each.text for each in t.view("ann").prompts)
    assert not t.offers("ann")["Raise instead"].detail
    t.play("ann> direction raise\ngm> number 0")
    joins = t.offers("bo")
    assert (joins["Join Mira"].detail, joins["Join Ogre"].detail) == ("Odo is Ignorant, so this counts as drift.", "")


def test_the_next_rung_is_the_first_offer_after_a_practice_duel():
    t = DharmaTable(with_cast=False)
    t.play(f"ann> {MIRA}\nann> ladder\ngm> yield as Imp")
    first, *others = (offer for prompt in t.view("ann").prompts for offer in prompt.offers)
    assert first.label == "Practise against Fiend" and first not in others
    assert t.submit("ann", CommandFields(first.verb, first.values)).ok


def test_an_account_is_spelled_as_needed_only_where_it_is(t):
    t.play(f"{DUEL}gm> number 0\ngm> rest")
    assert t.view("ann").spell(t.offers("ann")["Strike (-3)"]).endswith("#1: how")
    alone = DharmaTable(with_cast=False)
    alone.play(f"ann> {MIRA}\nann> ladder")
    assert "how" not in alone.view("ann").spell(alone.offers("ann")["Strike (-3)"])


def test_the_living_join_a_side_at_one_press_and_the_dead_are_told_when_they_return(t):
    t.play(f"{DUEL}gm> number 0\ngm> set Odo dead")
    assert not [label for label in t.offers("bo") if label.startswith("Join")]
    assert any("reborn in 49 story days" in each.text for each in t.view("bo").prompts)
    t.play("gm> set Odo alive")
    for seat, label in ("bo", "Join Mira"), ("gm", "Door joins Ogre"):
        offer = t.offers(seat)[label]
        assert t.submit(seat, CommandFields(offer.verb, offer.values)).ok
    assert {"Summon an opponent", "Correct the number"} <= set(t.offers("gm"))


def test_nobody_known_to_be_in_another_scene_is_offered_for_a_challenge(t):
    t.play("gm> scene Cellar with ann")

    def offered(seat, actor):
        sides = t.view(seat).form_picture("challenge", {"actor": actor}).sides
        return {name for each in sides if each.name in ("against", "beside") for name in each.answers}

    npcs = {"Ogre", "Sage", "Door"}
    assert offered("ann", "Mira") == offered("gm", "Odo") == npcs
    assert offered("gm", "Door") == {"Mira", "Odo", "Ogre", "Sage"}
    assert offered("bo", "Odo") == {"Mira", *npcs}  # Where Mira is must stay a secret.


def test_every_draft_of_a_challenge_is_legal_and_names_no_hidden_npc(t):
    t.play("gm> set Mira add Vigour\ngm> npc Lurker ignorant hidden: Anger")
    for seat in "ann", "bo", "gm":
        view = t.view(seat)
        for given in {}, {"against": ["Sage", "Lurker", "Ogre"], "direction": "lower"}, {"against": 7, "actor": []}:
            for opening in view.form_picture("challenge", given).openings:
                draft = view.form_picture("challenge", given | {"technique": opening.name})
                values = {
                    each.name: each.ticked if each.name in ("against", "beside") else each.ticked[0]
                    for each in draft.sides + draft.choices
                }
                typed = CommandFields("challenge", values | {"technique": opening.name})
                assert f"by {opening.push:+}." in view.preview(typed)
                assert ("Lurker" in repr(draft)) == (seat == "gm")


def test_a_card_says_what_else_it_does_and_when_it_wins(t):
    t.play(f"{DUEL}gm> number 12\ngm> rest")
    cards = {each.name: each for each in cards_of(t.view("ann").picture.combats[0]) if each.offer}
    assert cards["Speak Up"].gist == "moves up"
    assert [name for name, each in cards.items() if each.wins] == ["See Through", "Speak Up"]


def test_the_gm_is_asked_for_an_opponent_only_until_there_is_one():
    t = Sitting("dharma")
    t.play("ann> take Sumana")
    assert "something to face" in t.view("gm").prompts[-1].text
    t.play("gm> summon Naga Queen")
    assert t.view("gm").prompts[-1].text == "When something could fail, it takes a challenge."
