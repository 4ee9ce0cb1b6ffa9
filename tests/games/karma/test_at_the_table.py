"""Buttons, previews, the picture, character files and the sample adventure."""

import re

import pytest
import tomli_w

from diceless.games.karma import GAME
from diceless.games.karma.commands.characters import Build
from diceless.games.karma.commands.declaring import Open
from diceless.kit.commands import verb_of
from diceless.kit.errors import Refused, Unreadable
from diceless.kit.text.files import read_toml
from diceless.language.grammar import Grammar
from diceless.service.results import CommandFields
from tests.games.karma.company import ATTRIBUTES, TRAITS, attempt, company, duel, sheet
from tests.support import Sitting

GRAMMAR = Grammar(GAME.commands)


def context(t, seat):
    return t.table.context(t.view(seat).me)


def press(t, seat, label, **typed):
    offer = next(offer for prompt in t.view(seat).prompts for offer in prompt.offers if offer.label == label)
    result = t.submit(seat, CommandFields(offer.verb, offer.values | typed))
    assert result.ok, result.reply
    return result


def saved(t, seat, name):
    ctx = context(t, seat)
    return GAME.save_character(t.state, ctx, ctx.character(name))


def loaded(text):
    t = Sitting("karma")
    return t, t.service.add_character(t.name, t.seat("cy"), read_toml(text, "The file"))


def test_a_whole_game_can_be_played_from_offers():
    t = Sitting("karma")
    press(t, "ann", "Start with a name", name="Wren", concept="Poacher")
    press(t, "ann", "Choose Traits", traits=TRAITS)
    press(t, "ann", "Choose Attributes", attributes=ATTRIBUTES)
    press(t, "gm", "Approve")
    press(t, "bo", "Play Tomas Reyk")
    press(t, "gm", "Make an NPC", name="Reeve", ranks="amazing")
    press(t, "ann", "Open a conflict", against="Reeve", trait="Wealth", attribute="Charm", goal="bribe him")
    press(t, "ann", "Spend a point")
    press(t, "bo", "Join beside Wren", trait="Boxing", attribute="Might", goal="floor him")
    press(t, "gm", "Answer", trait="Sword", attribute="Might", lethal=True, goal="cut them down")
    press(t, "bo", "Withdraw")
    assert press(t, "gm", "Resolve").data["winners"] == ["Reeve"]
    press(t, "gm", "Record the cost", cost="a scar")
    press(t, "ann", "Suggest a detail", spend=True, detail="a horse")
    press(t, "gm", "Allow it for a point")
    press(t, "ann", "Train a Skill", skill="Archery")
    press(t, "gm", "Let time pass", amount=10, unit="months")
    press(t, "ann", "Improve Archery")
    press(t, "ann", "Open a conflict", trait="Archery", attribute="Finesse", goal="split the wand")
    assert press(t, "gm", "Difficulty Excellent").data["winners"] == ["Wren"]
    assert sheet(t)["karma"] == 1
    assert all(prompt.optional for prompt in t.view("gm").prompts)


def test_a_changed_goal_makes_the_gms_button_stale():
    t = company()
    t.play("ann> conflict with Archery/Might: hit it")
    key = t.view("gm").prompts[0].version
    t.play("ann> answer with Archery/Might: hit the king")
    assert t.view("gm").prompts[0].version != key


def test_previews_say_what_is_illegal_and_what_a_method_counts_as():
    t = company()
    with pytest.raises(Refused) as faults:
        Build().preview(t.state, context(t, "cy"))
    assert len(str(faults.value).splitlines()) == 3
    whole = GRAMMAR.parse(f"build Fen attributes {ATTRIBUTES} traits {TRAITS}: Guide")
    assert "ready" in whole.preview(t.state, context(t, "cy"))
    assert "Good/Poor" in Open(trait="arch", attribute="Might", goal="").preview(t.state, context(t, "ann"))


def test_the_picture_shows_my_own_seal_progress_and_the_ladder_to_those_who_may_know():
    t = company()
    duel(t, "Archery/Might", "Law/Might")
    t.play("ann> conflict with Archery/Might spend: hit it")
    mine, gms = t.view("ann").picture, t.view("gm").picture
    assert (mine.conflicts[0].sides[0][0].seal.spend, gms.conflicts[0].sides[0][0].seal) == (True, None)
    assert [rung.outcome for rung in gms.last.ladder.rungs] == ["tied", "decided", "unreached", "unreached"]
    assert mine.last.ladder is None
    assert [each.name for each in mine.sheets] == ["Wren", "Osk"]
    progress = next(each.progress for each in mine.sheets[0].traits if each.name == "Archery")
    assert (progress.uses.have, progress.uses.need, progress.losses.short) == (1, 10, 0)


def test_every_ready_character_is_legal():
    t = Sitting("karma")
    names = [file["name"] for file in GAME.ready(t.state)]
    assert len(names) >= 6
    for name in names:
        assert "ready to play" in t.play(f"ann> take {name}").reply


def test_a_grown_character_arrives_as_created_and_is_whole_once_the_gm_allows_it():
    t = company()
    t.play("ann> equip: longbow\ngm> set Wren: Archery excellent, Might pathetic, Herbs none, Lying average, karma 8")
    attempt(t, '"Knots, (merit) badges"/Might', "good")
    t.play("ann> train Archery\ngm> time 3 weeks")
    there, result = loaded(tomli_w.dumps(saved(t, "ann", "Wren")))
    assert result.ok, result.reply
    assert (sheet(there)["karma"], sheet(there)["traits"]["Archery"]["rank"]) == (5, "Good")
    there.play("gm> allow")
    assert sheet(there) == sheet(t)
    assert saved(there, "cy", "Wren") == saved(t, "ann", "Wren")


def test_a_character_file_is_checked_and_an_npcs_is_the_gms_alone():
    text = re.search(r"```toml\n(.*?)```", (GAME.files / "rules.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    assert loaded(text)[1].ok
    with pytest.raises(Refused, match="Lying"):
        loaded(text.replace('Lying = "Poor"', 'Lying = "Amazing"'))
    with pytest.raises(Unreadable, match="skils"):
        GAME.load_character(read_toml(text.replace("skills", "skils"), "The file"))
    with pytest.raises(Refused):
        saved(company(), "ann", "Reeve")


def test_a_name_in_a_character_file_is_not_parsed_as_typed_text():
    file, name = saved(company(), "ann", "Wren"), 'The "old" way (merit)'
    file["skills"][name] = file["skills"].pop("Archery")
    there, _ = loaded(tomli_w.dumps(file))
    assert sheet(there)["traits"][name]["kind"] == "skill"


def test_a_character_file_is_refused_in_the_same_words_as_build():
    file = saved(company(), "ann", "Wren")
    file["attributes"]["Might"], file["skills"]["Lying"], file["skills"]["Archery"] = "Amazing", "Amazing", "Splendid"
    attributes = ATTRIBUTES.replace("Might poor", "Might amazing")
    traits = ", ".join(
        f"{name} {rank}" for kind in ("skills", "knowledges", "merits") for name, rank in file[kind].items()
    )
    with pytest.raises(Refused) as refusal:
        loaded(tomli_w.dumps(file))
    assert str(refusal.value) == Sitting("karma").refused(
        f"cy> build Wren attributes {attributes} traits {traits}: A poacher"
    )


def test_the_rules_page_names_every_command():
    page = (GAME.files / "rules.md").read_text(encoding="utf-8")
    assert [verb for verb in map(verb_of, GAME.commands) if not re.search(rf"(`|    ){verb}\b", page)] == []


@pytest.mark.parametrize(("nell", "tomas", "wins"), [("Investigation", "Boxing", True), ("Small Talk", "Lying", False)])
def test_the_adventure_plays_to_its_end_however_the_conflicts_go(nell, tomas, wins):
    t = Sitting("karma", sample=True)
    t.play("gm> next")
    assert t.view("ann").prompts[0].seat == t.seat("ann")
    beats = (
        f"ann> answer with {nell}/Intuition: get aboard\ngm> resolve",
        f"ann> answer with {nell}/Intuition: the key\nbo> answer with {tomas}/Might: the truth\ngm> resolve",
        f"bo> answer with {tomas}/Might: break the hatch\ngm> resolve difficulty excellent",
        f"bo> answer with {tomas}/Might: disarm him\ngm> resolve",
    )
    for beat in beats:
        assert bool({"Nell Okafor", "Tomas Reyk"} & set(t.play(beat).data["winners"])) == wins
        t.play("gm> next")
    assert "no more" in t.refused("gm> next")


def test_the_narration_of_a_result_is_the_gms_whatever_their_seat_is_called():
    t = company()
    assert "GM: The trail goes cold." in attempt(t, "Tracking/Reason", "amazing: The trail goes cold.").told["bo"]


def test_analyse_stays_short_however_many_are_at_the_table():
    t = company()
    t.play("\n".join(f"gm> npc Guard {letter}: good, Pike excellent, Dice poor" for letter in "ABCDEFGH"))
    result = t.play("gm> analyse")
    pairings, reach = result.data["grids"]
    assert pairings["rows"][0] == ["Wren against Guard H", "Wren"]
    assert len(pairings["rows"]) == len(reach["rows"]) == 6 and "stops at 6" in result.reply


def test_the_board_keeps_the_result_that_came_last():
    t = company()
    t.play("ann> conflict with Archery/Might: first\nbo> conflict with Digging/Might: second")
    t.play("gm> resolve #2 difficulty good\ngm> resolve #1 difficulty good")
    assert t.view("ann").picture.last.number == 1
    t.play("gm> undo")
    assert t.view("ann").picture.last.number == 2


def test_the_offered_difficulties_reach_past_the_best_trait():
    t = company()
    t.play("ann> conflict with Tracking/Might: find the camp")
    (prompt,) = t.view("gm").awaited
    assert "find the camp" in prompt.text
    assert ("Difficulty Incredible", "Needs a spend") in [(each.label, each.detail) for each in prompt.offers]
