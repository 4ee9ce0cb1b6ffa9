"""Checks that several commands share: which Trait a name means, who can act, and who may cancel."""

from collections.abc import Iterable

from diceless.games.karma.state import Conflict, Sheet, State
from diceless.kit.context import Context
from diceless.kit.errors import Refused
from diceless.kit.people import Character
from diceless.kit.text.names import fold, is_quoted, match, new_name


def trait_name(typed: str, listed_names: Iterable[str]) -> str:
    """Give the listed name that is meant, or else a new one. A likely typo is refused, unless the name is quoted."""
    name = new_name(typed, "Trait's name")
    if is_quoted(typed.strip()):
        return next((each for each in listed_names if fold(each) == fold(name)), name)
    try:
        return match(name, listed_names, "Trait") or name
    except Refused as typo:
        raise Refused(f'{typo} For a different Trait, put its name in quotes: "{name}".') from None


def able_sheet(state: State, character: Character) -> Sheet:
    """Give the sheet of a character who can act, or refuse."""
    sheet = state.sheets[character.id]
    if not sheet.alive:
        raise Refused(f"{character.name} is dead. The GM can overrule that with “revive {character.name}”.")
    if sheet.lacks:
        raise Refused(f"{character.name} is not finished. Their player still has to give “{sheet.lacks[0]}”.")
    return sheet


def may_cancel(conflict: Conflict, ctx: Context) -> bool:
    return ctx.is_gm or all(ctx.controls(ctx.cast.characters[each]) for each in conflict.declared)
