"""The database's tables as they stand. A change here needs a migration, and a test holds the two equal."""

from diceless.store.schema import chat, people, play
from diceless.store.schema.play import metadata

__all__ = ["chat", "metadata", "people", "play"]
