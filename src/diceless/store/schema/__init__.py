"""The database's tables as they stand. A change here needs a migration, and a test holds the two equal."""

from diceless.store.schema import company, games, images, notebook, people, push
from diceless.store.schema.games import metadata

__all__ = ["company", "games", "images", "metadata", "notebook", "people", "push"]
