"""Every command and event of every game is declared soundly."""

from collections import Counter

import pytest

from diceless import games
from diceless.kit.commands import fields_of, help_of, verb_of
from diceless.language.spelling import spell
from diceless.service.commands.catalogue import grammar_of, groups_of
from diceless.table.table import EVENTS


@pytest.fixture(params=games.NAMES)
def game(request):
    return games.load(request.param)


def commands_of(game):
    return [command for commands in groups_of(game).values() for command in commands]


def repeated(names):
    return [name for name, count in Counter(names).items() if count > 1]


def test_no_two_commands_share_a_verb_or_an_alias(game):
    assert not repeated(word for command in commands_of(game) for word in (verb_of(command), *command.aliases))


def test_no_two_events_share_a_tag_and_each_has_a_version(game):
    tags = [event.__struct_config__.tag for event in (*EVENTS, *game.events)]
    assert not repeated(tags)
    assert all(tag.rpartition(".")[2].isdecimal() for tag in tags)


def test_every_command_has_help_and_examples(game):
    for command in commands_of(game):
        assert command.examples, command
        assert 0 < len(help_of(command).split("\n")[0]) <= 100, command
        assert all(field.place.help for field in fields_of(command)), command


def test_every_example_parses_and_comes_back_from_a_form_and_from_its_spelling(game):
    grammar = grammar_of(game)
    for command in commands_of(game):
        for example in command.examples:
            parsed = grammar.parse(example)
            values = {field.name: getattr(parsed, field.name) for field in fields_of(command)}
            assert type(parsed) is command
            assert grammar.build(verb_of(command), values) == parsed
            assert grammar.parse(spell(command, values)) == parsed
