"""The fields that several commands share, and the values to offer for them."""

from typing import Annotated

from diceless.games.karma.state import Kind, State
from diceless.kit.commands import Keyword, Subject, characters
from diceless.kit.conflicts import running
from diceless.kit.context import Context
from diceless.kit.display import Offer


def own_traits(state: State, at: Context, kind: Kind | None = None) -> list[str]:
    sheets = (state.sheets[each.id] for each in at.known() if at.controls(each))
    named = (name for sheet in sheets for name, trait in sheet.traits.items() if kind in (None, trait.kind))
    return list(dict.fromkeys(named))


def own_skills(state: State, at: Context) -> list[str]:
    return own_traits(state, at, "skill")


def own_knowledges(state: State, at: Context) -> list[str]:
    return own_traits(state, at, "knowledge")


def _actors_traits(state: State, at: Context, so_far: Offer) -> list[str]:
    actor = so_far.values.get("actor")
    return list(state.sheets[at.actor(str(actor)).id].traits) if actor else own_traits(state, at)


def _opponents(state: State, at: Context, so_far: Offer) -> list[str]:
    return [each.name for each in at.known() if state.sheets[each.id].alive and each.name != so_far.values.get("actor")]


def _declarers(state: State, at: Context, so_far: Offer) -> list[str]:
    meant = (each for each in running(state.conflicts, at) if so_far.values.get("number") in (None, each.number))
    return [at.name(each) for conflict in meant for each in conflict.declared]


Whom = Annotated[str, Subject(help="The character", shown="NAME", choices=characters)]
Declarer = Annotated[str, Subject(help="The character", shown="NAME", choices=characters, narrowed=_declarers)]
Against = Annotated[
    tuple[str, ...], Keyword(help="Who opposes it", shown="NAME", choices=characters, narrowed=_opponents)
]
With = Annotated[
    str,
    Keyword(
        word="with", help="The Trait that you use", choices=own_traits, narrowed=_actors_traits, open=True, quotes=True
    ),
]
