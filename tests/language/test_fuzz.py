"""Whatever is typed or loaded, the only error is a refusal."""

import tomllib
from contextlib import suppress
from functools import cache

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from diceless import games
from diceless.kit import limits
from diceless.kit.commands import fields_of
from diceless.kit.errors import Unreadable
from diceless.kit.text.files import read_toml
from diceless.kit.text.folding import QUOTES
from diceless.language.tokens import shape_of
from diceless.service.results import CommandFields
from tests.properties.checks import preview
from tests.properties.player import dry_run
from tests.support import Sitting

MARKS = [*QUOTES, *":：,，;/#@()-+'\n\u00a0\u200b\u0301", " ", " ", "1", "0", "²", "٣", "99999999999", "gm", "ann"]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.sampled_from(MARKS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)


@cache
def in_a_conflict(game):
    t = Sitting(game, sample=True)
    t.play("gm> next")
    return t


@st.composite
def lines(draw, grammar):
    """An example with some of its pieces dropped, and others put in."""
    command = draw(st.sampled_from(list(grammar.commands.values())))
    line = draw(st.sampled_from(command.examples))
    pieces = st.sampled_from(MARKS + [f" {word} " for word in shape_of(command).markers]) | st.text(max_size=3)
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(line)))
        line = line[:at] + draw(pieces) + line[at + draw(st.sampled_from((0, 0, 1, 5, 99))) :]
    return line


@pytest.mark.parametrize("game", games.NAMES)
@settings(max_examples=300)
@given(data=st.data(), seat=st.sampled_from((0, 1, 2)))
def test_any_line_is_answered_and_completed(game, data, seat):
    t = in_a_conflict(game)
    view = t.service.view(t.name, seat)
    line = data.draw(lines(view.grammar))
    result, _ = dry_run(t, seat, line)
    assert result.ok or result.reply
    assert all(0 <= each.start <= len(line) for each in view.complete(line))


@pytest.mark.parametrize("game", games.NAMES)
@settings(max_examples=150)
@given(data=st.data(), seat=st.sampled_from((1, 2)))
def test_any_form_is_answered_and_previewed(game, data, seat):
    t = in_a_conflict(game)
    view = t.service.view(t.name, seat)
    verb, command = data.draw(st.sampled_from(list(view.grammar.commands.items())))
    example = view.grammar.parse(command.examples[0])
    values = {field.name: getattr(example, field.name) for field in fields_of(command)}
    values[data.draw(st.sampled_from([*values, "verb"]))] = data.draw(JSON)
    preview(view, CommandFields(verb, values))
    result, _ = dry_run(t, seat, CommandFields(verb, values))
    assert result.ok or result.reply


@pytest.mark.parametrize("piece", ['"', ",", " ", "1", "(", "with ", "#", "/", "\u0301\u0316", "ﷺ"], ids=ascii)
def test_the_longest_commands_get_short_refusals(piece):
    t = in_a_conflict("karma")
    for start in ("", "sheet ", "rule ranks ", "conflict with A/Might against ", "set Deckhand: ", "npc "):
        line = (start + piece * limits.COMMAND)[: limits.COMMAND - 3] + ": x"
        result, _ = dry_run(t, 1, line)
        assert not result.ok
        assert len(result.reply) < 1000
        assert t.view("gm").complete(line) == []


@cache
def shipped_pack():
    return (games.load("dharma").files / "pack.toml").read_text("utf-8")


@settings(max_examples=40)
@given(data=st.data())
def test_a_pack_with_any_value_anywhere_loads_or_is_refused(data):
    pack = entry = tomllib.loads(shipped_pack())
    while True:
        key = data.draw(st.sampled_from(list(entry) if isinstance(entry, dict) else range(len(entry))))
        if not (isinstance(entry[key], (dict, list)) and entry[key] and data.draw(st.integers(0, 9))):
            break
        entry = entry[key]
    entry[key] = data.draw(st.integers() | st.floats() | st.text() | st.lists(st.text(max_size=3)) | st.dates())
    with suppress(Unreadable):
        games.load("dharma").read_pack(tomli_w.dumps(pack))


@given(st.lists(st.sampled_from([*MARKS, *"[]{}=.\\‘’", "a", "name", '"""', "'''", "TRUE", "−"])).map("".join))
def test_any_text_is_toml_or_is_refused(text):
    with suppress(Unreadable):
        read_toml(text, "The pack")


TEXT = st.text(st.sampled_from([*QUOTES, *"‘’'\\#=,].\n\u00a0−a "]))


@given(st.dictionaries(TEXT, TEXT | st.lists(TEXT, max_size=3), max_size=3), st.booleans())
def test_straightening_leaves_valid_toml_as_it_is(document, multiline):
    assert read_toml(tomli_w.dumps(document, multiline_strings=multiline), "The pack") == document


def test_toml_from_a_phone():
    text = "\ufeffname\u00a0=\u00a0“The ferry’s “rope” holds”\r\nkills = TRUE\r\npush = −2\r\nof = [‘a’, „b“]\r\n"
    assert read_toml(text, "It") == {"name": "The ferry’s “rope” holds", "kills": True, "push": -2, "of": ["a", "b"]}


@pytest.mark.parametrize("piece", ['“"" ,', '\\"a”, ', '\\"""a', "a.", "[", "{a="])
def test_a_megabyte_that_could_be_scanned_over_and_over_is_refused(piece):
    """Each takes minutes or more if reading is quadratic."""
    with pytest.raises(Unreadable, match="not valid TOML"):
        Sitting("dharma", pack=piece * (limits.PACK // len(piece.encode()) - 3) + "a=1")
