"""Checks that several commands share: which Trait a name means, who can act, and who may cancel."""

from collections.abc import Iterable

from diceless.games.karma.rules.ranks import RANKS
from diceless.games.karma.state import Conflict, Declaration, Sheet, State
from diceless.kit.context import Context
from diceless.kit.errors import Refused
from diceless.kit.people import Character
from diceless.kit.text.names import called, is_quoted, match, new_name


def trait_name(typed: str, listed_names: Iterable[str]) -> str:
    """Give the listed name that is meant, or else a new one. A likely typo is refused, unless the name is quoted."""
    name = new_name(typed, "Trait's name")
    if is_quoted(typed.strip()):
        return next(iter(called(name, listed_names)), name)
    try:
        return match(name, listed_names, "Trait") or name
    except Refused as typo:
        raise Refused(f'{typo.for_buttons} For a different Trait, put its name in quotes: "{name}".') from None


def able_sheet(state: State, character: Character) -> Sheet:
    """Give the sheet of a character who can act, or refuse."""
    sheet = state.sheets[character.id]
    if not sheet.alive:
        raise Refused(
            f"{character.name} is dead, unless the GM overrules that.", typed=f"That is “revive {character.name}”."
        )
    if sheet.lacks:
        raise Refused(
            f"{character.name} is not finished. Their player still has to choose the {sheet.lacks[0].title()}.",
            typed=f"That is “{sheet.lacks[0]}”.",
        )
    return sheet


def unlisted_note(state: State, ctx: Context, character: int, said: Declaration) -> str:
    """Say what a method's Trait counts as, if it is not on the sheet."""
    sheet = state.sheets[character]
    if sheet.lists(said.trait):
        return ""
    rank = state.rank_using(character, said.trait)
    missing = f"{said.trait_title} is unlisted for {ctx.name(character)}"
    if rank != sheet.unlisted:
        return f"{missing} and is not common here, so it counts as {RANKS[rank]}."
    return f"{missing}, so it is {RANKS[rank]}."


def may_cancel(conflict: Conflict, ctx: Context) -> bool:
    return ctx.is_gm or all(ctx.controls(ctx.cast.characters[each]) for each in conflict.declared)
