"""The fields that several commands share, and the values to offer for them."""

from typing import Annotated

from diceless.games.karma.state import Kind, State
from diceless.kit.commands import Keyword, Subject, characters
from diceless.kit.conflicts import running
from diceless.kit.context import Context
from diceless.kit.display import Offer


def own_traits(state: State, ctx: Context, kind: Kind | None = None) -> list[str]:
    sheets = (state.sheets[each.id] for each in ctx.known() if ctx.controls(each))
    named = (name for sheet in sheets for name, trait in sheet.traits.items() if kind in (None, trait.kind))
    return list(dict.fromkeys(named))


def own_skills(state: State, ctx: Context) -> list[str]:
    return own_traits(state, ctx, "skill")


def own_knowledges(state: State, ctx: Context) -> list[str]:
    return own_traits(state, ctx, "knowledge")


def _actors_traits(state: State, ctx: Context, so_far: Offer) -> list[str]:
    actor = so_far.values.get("actor")
    return list(state.sheets[ctx.actor(str(actor)).id].traits) if actor else own_traits(state, ctx)


def _opponents(state: State, ctx: Context, so_far: Offer) -> list[str]:
    return [
        each.name for each in ctx.known() if state.sheets[each.id].alive and each.name != so_far.values.get("actor")
    ]


def _declarers(state: State, ctx: Context, so_far: Offer) -> list[str]:
    meant = (each for each in running(state.conflicts, ctx) if so_far.values.get("number") in (None, each.number))
    return [ctx.name(each) for conflict in meant for each in conflict.declared]


Whom = Annotated[str, Subject(help="The character", shown="NAME", choices=characters)]
Declarer = Annotated[str, Subject(help="The character", shown="NAME", choices=characters, narrowed=_declarers)]
Against = Annotated[
    tuple[str, ...], Keyword(help="Who opposes it", shown="NAME", choices=characters, narrowed=_opponents, early=True)
]
With = Annotated[
    str,
    Keyword(
        word="with", help="The Trait that you use", choices=own_traits, narrowed=_actors_traits, open=True, quotes=True
    ),
]


def the_dead(state: State, ctx: Context) -> list[str]:
    return [each.name for each in ctx.known() if not state.sheets[each.id].alive]
