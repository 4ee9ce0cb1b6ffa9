"""The language as people type it."""

import pytest

from diceless import games
from diceless.kit.errors import Refused
from diceless.language.script import read_line
from diceless.service.commands.catalogue import grammar_of

karma, balance, dharma = (grammar_of(games.load(name)) for name in ("karma", "balance", "dharma"))


def refusal(call, *arguments):
    with pytest.raises(Refused) as why:
        call(*arguments)
    return str(why.value)


@pytest.mark.parametrize(
    "line",
    [
        "answer with Sleight of Hand/Charm spend lethal as Old Tenzin #2: win",
        "answer #2 lethal as Old Tenzin spend with Sleight of Hand / Charm : win",
        "  ANSWER#2 Spend WITH Sleight of Hand/CHÀRM As Old Tenzin LETHAL:win  ",
        "answer\u00a0with\u2003Sleight of Hand/cha\u3000spend\tlethal\u202fas “Old Tenzin” # 2： win",
        '\ufeff!ans as "Old Tenzin" with Sleight of Hand/charm, spend, lethal #2: win',
    ],
)
def test_order_case_accents_and_spaces_do_not_matter(line):
    values = {"trait": "Sleight of Hand", "attribute": "Charm", "spend": True, "lethal": True, "actor": "Old Tenzin"}
    assert karma.parse(line) == karma.build("answer", values | {"number": 2, "goal": "win"})


@pytest.mark.parametrize("quotes", ['""', "“”", "„“", '“"'])
def test_quotes_protect_keywords_commas_and_colons(quotes):
    names = ("Man with No Name", "Smith, the Elder", "Agent: Nine")
    against = ", ".join(quotes[0] + name + quotes[1] for name in names)
    assert karma.parse(f"conflict against {against} with Brawl/Might: win").against == names


def test_an_apostrophe_is_a_letter():
    parsed = karma.parse("conflict against O'Neil, D’Arcy with Thieves' Cant/Charm: it's ours")
    assert (parsed.against, parsed.trait) == (("O'Neil", "D’Arcy"), "Thieves' Cant")


@pytest.mark.parametrize("text", ['He said: "go  with me, as #2', "Zoë’s\u00a0“boat”", "one\n\n    two", "<b>: spend"])
def test_the_text_after_the_first_colon_is_kept_as_typed(text):
    assert karma.parse(f"say: {text}").text == text


def test_a_keyword_takes_a_word_that_is_also_a_flag():
    parsed = dharma.parse("analyse lower opposing raise")
    assert (parsed.direction, parsed.opposing) == ("lower", "raise")


def test_numbers_take_a_sign_also_from_a_phone():
    assert [dharma.parse(f"number {typed}").number for typed in ("-3", "−3", "–3", "+3", "３")] == [-3, -3, -3, 3, 3]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "starts with a verb"),
        ("xyzzy", "no command “xyzzy”"),
        ("wisper bo: hello", "Did you mean whisper?"),
        ("whispper bo: hello", "Did you mean whisper?"),
        ("whusper bo: hello", "Did you mean whisper?"),
        ("whsiper bo: hello", "Did you mean whisper?"),
        ("rev Wren", "could be revive or reveal"),
        ("say hello there", "Put a colon before your text"),
        ("say:   ", "needs its text"),
        ("undo: that", "takes no text"),
        ("status 2", "as in “#2”"),
        ("status #two", "not a whole number"),
        ("status #1234567890", "up to 9 digits"),
        ("resolve lethl", "Did you mean lethal?"),
        ("resolve difficulty", "“difficulty” needs RANK"),
        ("resolve difficulty god", "Did you mean Good?"),
        ("answer with Brawl: win", "ATTRIBUTE"),
        ("conflict against Man with No Name with Brawl/Might: win", "put the name in double quotes"),
        ('sheet "Wren', "never closed"),
        ("say: a\0b", "NUL"),
        ("say: \ud800", "broken character"),
        ("equip: " + "rope, " * 101, "limit is 100"),
    ],
)
def test_a_refusal_names_the_cause(line, cause):
    assert cause in refusal(karma.parse, line)


def test_a_command_holds_20000_characters():
    assert len(karma.parse("say: " + "é" * 19_995).text) == 19_995
    assert "limit is 20,000" in refusal(karma.parse, "say: " + "é" * 19_996)
    assert "limit is 20,000" in refusal(karma.build, "say", {"text": "é" * 20_001})


def test_a_form_is_read_like_a_line():
    typed = balance.parse("conflict for Wren, Odile: cross")
    for staked in ("Wren, Odile", [" Wren ", "", '"Odile"']):
        assert balance.build("conflict", {"staked": staked, "actor": None, "stakes": " cross\r\n"}) == typed


@pytest.mark.parametrize("points", [10**5000, 1e30, float("nan"), 1.5, True, [1], {}], ids=lambda each: type(each))
def test_a_form_refuses_what_is_no_small_whole_number(points):
    assert refusal(balance.build, "burn", {"points": points, "pool": "karma"})


def test_script_lines():
    assert read_line("\ufeffAnn Lee\u00a0> say: 2 > 1\r") == ("Ann Lee", "say: 2 > 1")
    assert read_line("  # ann> say: no") is read_line("\u00a0") is None
    assert "names no seat" in refusal(read_line, "say: 2 > 1")
