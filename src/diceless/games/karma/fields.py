"""The fields that several commands share, and the values to offer for them."""

from typing import Annotated

from diceless.games.karma.state import Kind, State
from diceless.kit.commands import Keyword, Subject, characters
from diceless.kit.context import Context


def own_traits(state: State, at: Context, kind: Kind | None = None) -> list[str]:
    sheets = (state.sheets[each.id] for each in at.known() if at.controls(each))
    named = (name for sheet in sheets for name, trait in sheet.traits.items() if kind in (None, trait.kind))
    return list(dict.fromkeys(named))


def own_skills(state: State, at: Context) -> list[str]:
    return own_traits(state, at, "skill")


def own_knowledges(state: State, at: Context) -> list[str]:
    return own_traits(state, at, "knowledge")


Whom = Annotated[str, Subject(help="The character", shown="NAME", choices=characters)]
Against = Annotated[tuple[str, ...], Keyword(help="Who opposes it", shown="NAME", choices=characters)]
