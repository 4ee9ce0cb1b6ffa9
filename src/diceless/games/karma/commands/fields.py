"""The fields that several commands share, and the values to offer for them."""

from typing import Annotated

from diceless.games.karma.rules.progress import barred
from diceless.games.karma.state import Kind, Sheet, State
from diceless.kit.commands import Keyword, Subject, characters
from diceless.kit.conflicts import running
from diceless.kit.context import Context
from diceless.kit.display import Offer
from diceless.kit.people import Character

_NOTHING_YET = Offer("", "")


def _sheets(state: State, ctx: Context, so_far: Offer) -> list[Sheet]:
    """Give the sheet of the actor that is named `so_far`, or else all that the seat controls."""
    actor = so_far.values.get("actor")
    actors = [ctx.actor(str(actor))] if actor else filter(ctx.controls, ctx.known())
    return [state.sheets[each.id] for each in actors]


def _rising(sheets: list[Sheet], kind: Kind, ctx: Context) -> list[str]:
    """Give the Traits of one kind that can still rise, and so no Tank."""
    traits = (each for sheet in sheets for each in sheet.traits.items())
    return list(
        dict.fromkeys(name for name, trait in traits if trait.kind == kind and not barred(name, trait, ctx.rules))
    )


def _traits(state: State, ctx: Context, so_far: Offer = _NOTHING_YET) -> list[str]:
    return list(dict.fromkeys(name for sheet in _sheets(state, ctx, so_far) for name in sheet.traits))


def skills(state: State, ctx: Context, so_far: Offer = _NOTHING_YET) -> list[str]:
    return _rising(_sheets(state, ctx, so_far), "skill", ctx)


def knowledges(state: State, ctx: Context, so_far: Offer = _NOTHING_YET) -> list[str]:
    return _rising(_sheets(state, ctx, so_far), "knowledge", ctx)


def _living(state: State, ctx: Context) -> list[Character]:
    return [each for each in ctx.known() if state.sheets[each.id].alive]


def _own_living(state: State, ctx: Context) -> list[str]:
    return [each.name for each in _living(state, ctx) if ctx.controls(each)]


def _opponents(state: State, ctx: Context, so_far: Offer) -> list[str]:
    living, actor = _living(state, ctx), so_far.values.get("actor")
    acting = next((ctx.owner(each.id) for each in living if each.name == actor), ctx.me)
    return [each.name for each in living if each.name != actor and ctx.may_meet(acting, each)]


def _declarers(state: State, ctx: Context, so_far: Offer) -> list[str]:
    meant = (each for each in running(state.conflicts, ctx) if so_far.values.get("number") in (None, each.number))
    return [ctx.name(each) for conflict in meant for each in conflict.declared]


AsLiving = Annotated[str, Keyword(word="as", help="The character to act as", shown="NAME", choices=_own_living)]
Whom = Annotated[str, Subject(help="The character", shown="NAME", choices=characters)]
Declarer = Annotated[str, Subject(help="The character", shown="NAME", choices=characters, narrowed=_declarers)]
Against = Annotated[
    tuple[str, ...], Keyword(help="Who opposes it", shown="NAME", choices=characters, narrowed=_opponents, early=True)
]
With = Annotated[
    str, Keyword(word="with", help="The Trait that you use", choices=_traits, narrowed=_traits, open=True, quotes=True)
]


def the_dead(state: State, ctx: Context) -> list[str]:
    return [each.name for each in ctx.known() if not state.sheets[each.id].alive]
