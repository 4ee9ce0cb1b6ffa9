"""Hidden NPCs in forms: none is chosen by default, and choosing one says what it will do."""

from collections.abc import Mapping
from typing import Any

from diceless.kit.hidden_npcs import would_reveal
from diceless.kit.text.names import listed
from diceless.service.read.views import View
from diceless.service.results import CommandFields


def hidden_names(view: View) -> list[str]:
    """Give the NPCs whom this seat could give away."""
    return [each.name for each in view.characters if would_reveal(each, view.me)]


def reveals(view: View, typed: CommandFields) -> str:
    """Give a warning if the command names a hidden NPC, and would bring them into play."""
    command = view.grammar.command(typed.verb)
    named = [name for field in command.brings_in for name in _names(typed.values, field)]
    hidden = [name for name in hidden_names(view) if name in named]
    return f"This reveals the hidden {listed(hidden)} to them." if hidden else ""


def _names(values: Mapping[str, Any], field: str) -> list[Any]:
    value = values.get(field)
    return value if isinstance(value, list) else [value]
