"""Autocomplete: only ever from what the seat may know."""

from diceless.fronts.chat.commands import ChatCommand
from diceless.fronts.chat.context import ChatContext
from diceless.fronts.chat.transport import Speaker
from diceless.fronts.discord import limits
from diceless.fronts.discord.slash import Slash
from diceless.kit.commands import Field
from diceless.kit.errors import DicelessError
from diceless.kit.text.names import fold
from diceless.language.spelling import quoted


def suggest(chat: ChatContext, who: Speaker, slash: Slash | None, option: str, typed: str) -> list[str]:
    """Give the completions of an option's typed value. If `slash` is None, the value is a whole command line."""
    try:
        if slash is None:
            found = [typed[: each.start] + each.text for each in chat.view(who).complete(typed)]
        else:
            field = slash.field(option)
            found = _values(chat, who, slash, field, typed) if field else []
    except DicelessError:
        return []
    return [each for each in dict.fromkeys(found) if len(each) <= limits.DESCRIPTION][: limits.ITEMS]


def _values(chat: ChatContext, who: Speaker, slash: Slash, field: Field, typed: str) -> list[str]:
    if issubclass(slash.command, ChatCommand):
        values = slash.command.suggest(chat, who)
    else:
        view = chat.view(who)
        values = view.choices(slash.command, field) if slash.game in ("", view.game.name) else []
    before = ""
    if field.kind == "list":
        *earlier, typed = typed.split(",")
        before = "".join(f"{each.strip()}, " for each in earlier)
        values = [quoted(slash.command, each) if "," in each else each for each in values]
    matching = (each for each in values if fold(typed) in fold(each))
    return [before + each for each in sorted(matching, key=lambda each: not fold(each).startswith(fold(typed)))]
