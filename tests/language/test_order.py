"""A command's parts may come in any order that leaves no doubt."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diceless.kit.errors import Refused
from tests.language.test_grammar import balance, dharma, karma

COMMANDS = [
    (dharma, "challenge", ["lower", "as River Demon", "against Ann, Bo", "beside Mara", "with Highest Seat"], ": no"),
    (dharma, "use", ['"Highest Seat"', "as Mara", "#2"], ": no"),
    (balance, "burn", ["2 dharma", "as Old Wren", "#3"], ""),
    (balance, "burn", ["2", "karma", "#3"], ""),
    (karma, "spend", ["yes", "as Nell", "#1"], ""),
]


@given(st.sampled_from(COMMANDS), st.data())
def test_every_order_of_the_parts_is_the_same_command(command, data):
    grammar, verb, parts, text = command
    shuffled = data.draw(st.permutations(parts))
    assert grammar.parse(" ".join([verb, *shuffled]) + text) == grammar.parse(" ".join([verb, *parts]) + text)


def test_a_name_keeps_its_last_word_if_the_subject_is_elsewhere():
    parsed = dharma.parse("challenge raise against Old Lower with Rest: no")
    assert (parsed.direction, parsed.against) == ("raise", ("Old Lower",))
    assert balance.parse("burn as Guard 2 1 karma").actor == "Guard 2"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("challenge as Mara lower against Old Raise with Rest: no", "two places"),
        ("challenge against Ann, Lower with Rest: no", "needs raise"),
        ('challenge against "Old Lower" with Rest: no', "needs raise"),
        ("use as Mara Highest Seat: no", "needs TECHNIQUE"),
    ],
)
def test_a_doubtful_subject_is_not_guessed(line, cause):
    with pytest.raises(Refused, match=cause):
        dharma.parse(line)


def test_numbers_take_the_digits_of_any_script():
    assert balance.parse("burn ٢ karma #३") == balance.parse("burn 2 karma #3")
