"""The bots' own commands, which no table has."""

from diceless.fronts.chat.commands import channel, held, seats
from diceless.fronts.chat.commands.base import ChatCommand
from diceless.kit.commands import declared
from diceless.language.grammar import Grammar

__all__ = ["GRAMMAR", "ChatCommand"]

GRAMMAR = Grammar(declared(ChatCommand, channel, seats, held))
