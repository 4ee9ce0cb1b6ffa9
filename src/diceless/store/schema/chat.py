"""What a bot remembers of each seat that plays through it."""

from sqlalchemy import Column, Integer, Table, Text

from diceless.store.schema.games import metadata, table_id

chat_seats = Table(
    "chat_seats",
    metadata,
    table_id(),
    Column("seat", Integer, primary_key=True),
    Column("network", Text, primary_key=True),
    Column("memory", Text, nullable=False),  # As JSON: the audience that it expects, and the words that are held.
)
