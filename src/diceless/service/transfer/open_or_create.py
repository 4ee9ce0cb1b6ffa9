"""Opening a table by name, whether it is new or not."""

from diceless.kit.errors import NotFound, Refused
from diceless.kit.text.names import clipped, listed, match
from diceless.service.service import Service
from diceless.service.write.creation import pack_event
from diceless.store.games.tables import TableInfo


def resume_or_create(
    service: Service, name: str, game: str | None = None, pack: str | None = None, sample: bool = False
) -> TableInfo:
    """Give the table, made first if it is new. Whatever is asked for must agree with one that exists."""
    if not exists(service, name):
        if game is None:
            raise NotFound(_missing(service, name))
        try:
            return service.create(name, game, pack=pack, sample=sample)
        except Refused:
            if not exists(service, name):  # Otherwise another process has just made it.
                raise
    cached = service.cached(name)
    name, table = cached.listing.name, cached.table
    state = table.undoable.state
    if game is not None and service.game(game).name != table.game.name:
        raise Refused(f"The table {name} plays {table.game.title}. Leave the game out, or name a new table.")
    if sample and not table.setup.sample:
        raise Refused(f"The table {name} exists, and is not the sample adventure. Name a new table.")
    if pack is not None and (packed := pack_event(table.game, pack)) and packed.apply(state) != state:
        raise Refused(f"The table {name} keeps the pack that it began with. Leave this out, or name a new table.")
    return cached.listing


def exists(service: Service, name: str) -> bool:
    try:
        service.listing(name)
    except NotFound:
        return False
    return True


def _missing(service: Service, name: str) -> str:
    return (
        f"There is no table called “{clipped(name)}”.{did_you_mean(service, name)} "
        f"To start a new one, name its game: {listed(service.games, 'or')}."
    )


def did_you_mean(service: Service, name: str) -> str:
    """Give " Did you mean …?" with the tables whose names are like this one, or "" if there is none."""
    like = []
    for listing in service.tables():
        try:
            if match(name, [listing.name], "table"):
                like.append(listing.name)
        except Refused:  # A near miss.
            like.append(listing.name)
    return f" Did you mean {listed(like[:5], 'or')}?" if like else ""
