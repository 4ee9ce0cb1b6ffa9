"""Naming characters at a table, and typing back what was offered."""

import pytest

from diceless import games
from diceless.kit.commands import fields_of, verb_of
from diceless.kit.display import Offer
from diceless.kit.text.names import clipped, fold
from diceless.service.results import CommandFields
from tests.properties.player import NAMES, Player
from tests.support import Sitting


def table_with(*npcs):
    t = Sitting("karma")
    for name in npcs:
        assert t.submit("gm", CommandFields("npc", {"name": name})).ok
    return t


def completed(view, line):
    return [line[: each.start] + each.text for each in view.complete(line)]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("old", "Old"), ("OLD   t", "Old Tenzin"), ("zoe o'neil", "Zoë O’Neil"), ("Zoe\u0308\u00a0O‘N", "Zoë O’Neil")],
)
def test_an_exact_name_wins_and_then_a_unique_prefix(typed, meant):
    assert table_with("Old Tenzin", "Old", "Zoë O’Neil").play(f"ann> sheet {typed}").data["name"] == meant


@pytest.mark.parametrize("slip", ["Ferrymman", "Feryman", "Ferriman", "Ferrymna", "ryman"])
def test_a_near_miss_is_refused_with_the_name(slip):
    assert "Did you mean Ferryman?" in table_with("Ferryman", "Abbot").refused(f"ann> sheet {slip}")


def test_several_matches_are_offered_and_each_works():
    t = table_with("Ox-Head 1", "Ox-Head 2")
    assert "Ox-Head 1 or Ox-Head 2" in t.refused("ann> sheet ox")
    lines = completed(t.view("ann"), "sheet ox")
    assert [t.play(f"ann> {line}").data["name"] for line in lines] == ["Ox-Head 1", "Ox-Head 2"]


def test_a_completed_name_reaches_that_player_alone():
    t = Sitting("balance")
    t.play("ann> create Old: a\nbo> create Old Tenzin: b")
    [line] = completed(t.view("cy"), "whisper Old T")
    assert set(t.play(f"cy> {line}: psst").told) == {"bo", "cy"}
    t.refused("cy> whisper Old Tenzim: never sent")
    assert not any("never sent" in text for seat in ("gm", "ann", "bo", "cy", None) for text in t.feed(seat))


def test_a_hidden_name_is_as_unknown_as_any_other():
    t, twin = table_with("Ferryman"), table_with("Ferryman")
    t.play("gm> npc Veiled Abbot hidden")
    for line in ("sheet vei", "sheet Veiled Abbot", "sheet Veiled Abot", "whisper vei: hello", "say as vei: hello"):
        assert t.refused(f"ann> {line}") == twin.refused(f"ann> {line}")
    assert completed(t.view("ann"), "sheet vei") == []
    assert completed(t.view("gm"), "sheet vei") == ["sheet Veiled Abbot"]


def test_a_fact_keeps_a_phones_punctuation():
    t = Sitting("balance")
    t.play("ann> create Wren: a pilot\nann> conflict: cross")
    assert "the ferry’s rope holds" in t.play("ann> burn 2 dharma: the ferry’s rope holds").reply


def test_a_name_holds_80_characters_and_no_control_character():
    t = table_with("n" * 80, "e\u0301" * 80)
    assert "80 or fewer" in t.refused("gm> npc " + "m" * 81)
    assert "control character" in t.refused("gm> npc Red\x1b[31m")
    assert "empty" in t.refused("gm> npc \u200b")
    assert "already" in t.refused("gm> npc " + "E" * 80)


def test_the_conflict_number_is_needed_only_among_several():
    t = Sitting("balance")
    t.play("ann> create Wren: a\nbo> create Sabe: b\nann> conflict: cross\nbo> conflict: heal\nann> pass")
    t.play("bo> conflict: hide")
    assert "#2 (heal) or #3 (hide)" in t.refused("bo> burn 1 dharma")
    assert "no conflict #4" in t.refused("bo> burn 1 dharma #4")
    assert "#3" in t.play("bo> burn 1 dharma #3").reply


@pytest.mark.parametrize("opening", ["", '"', "“"])
@pytest.mark.parametrize(
    "start",
    ["conflict with Brawl/Might against ", "conflict with Brawl/Might against Old, ", "answer with A/Might as "],
)
def test_awkward_names_complete_letter_by_letter(start, opening):
    view = table_with(*NAMES).view("gm")
    for name in NAMES:
        plain = name.replace('"', "")
        for typed in (plain[:end] for end in range(len(plain) + 1) if opening or plain[:end].isalpha()):
            lines = [line for line in completed(view, start + opening + typed) if fold(line) == fold(start + name)]
            assert lines, f"{start}{opening}{typed} does not offer {name}"
            parsed = view.grammar.parse(lines[0] + ": win")
            assert fold(parsed.actor or parsed.against[-1]) == fold(name)


@pytest.mark.parametrize("game", games.NAMES)
def test_every_choice_of_every_field_can_be_typed_back(game):
    player = Player.at_new_table(game, 1)
    player.play(150)
    view = player.view(player.sitting.table.gm.id)
    for command in view.grammar.commands.values():
        example = view.grammar.parse(command.examples[0])
        given = {field.name: getattr(example, field.name) for field in fields_of(command)}
        for field in fields_of(command):
            for choice in view.choices(command, field):
                values = given | {field.name: [choice] if field.kind == "list" else choice}
                line = view.spell(Offer("", verb_of(command), values))
                read = getattr(view.grammar.parse(line), field.name)
                assert fold(read[0] if field.kind == "list" else read) == fold(choice), line


def test_a_summary_stops_after_a_word_unless_it_has_no_spaces():
    assert clipped("Tissa rests. Round 3 begins.", 16, whole_words=True) == "Tissa rests…"
    assert clipped("港" * 9, 4, whole_words=True) == "港港港…"
