"""Who may enter, and how they are reached: keys, members, mail and chat channels."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text

from diceless.store.schema.games import metadata, table_id

keys = Table(
    "keys",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("purpose", Text, nullable=False),
    Column("account", Text, index=True),
    table_id(primary_key=False),
    Column("seat", Integer),
    Column("detail", Text, nullable=False),
    Column("expires", Double),
    Column("made", Double),
    Column("device", Text, nullable=False, server_default=""),  # Of a session: its browser and system.
    Column("removals", Integer, nullable=False, server_default="0"),  # Of an invitation: seats removed before it.
    Index("ix_keys_table_id", "table_id"),
)

members = Table(
    "members",
    metadata,
    table_id(),
    Column("seat", Integer, primary_key=True),
    Column("account", Text, primary_key=True, index=True),
    Column("seen", Integer, nullable=False),  # How far this account has read the seat's feed.
)

thread_marks = Table(
    "thread_marks",
    metadata,
    table_id(),
    Column("seat", Integer, primary_key=True),
    Column("thread", Integer, primary_key=True),  # A private scene's id, 0 for the open table, or -1 for whispers.
    Column("seen", Integer, nullable=False),
)

former_members = Table(  # Browsers that once had a seat.
    "former_members",
    metadata,
    table_id(),
    Column("seat", Integer, primary_key=True),
    Column("account", Text, primary_key=True),
    Column("seen", Integer, nullable=False),
    Column("parting", Text, nullable=False),  # See `accounts.Parting`.
)

installation = Table(
    "installation",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

mailboxes = Table(
    "mailboxes",
    metadata,
    Column("account", Text, primary_key=True),
    Column("address", Text, nullable=False),
    Column("confirmed", Boolean, nullable=False),
    Column("stop", Text, nullable=False, unique=True),  # The secret in its unsubscribe link.
    Column("due", Double, index=True),  # When to write to it next. Whoever moves this on has claimed the mail.
    Column("failures", Integer, nullable=False),  # Failed sends in a row.
)

mailed = Table(
    "mailed",
    metadata,
    table_id(),
    Column("seat", Integer, primary_key=True),
    Column("account", ForeignKey("mailboxes.account", ondelete="CASCADE"), primary_key=True, index=True),
    Column("head", Integer, nullable=False),  # The newest log record when this seat was last looked at,
    Column("seq", Integer, nullable=False),  # the end of its feed,
    Column("awaited", Text, nullable=False),  # and the keys of the prompts that waited for it.
)

mail_requests = Table(
    "mail_requests",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("account", Text, nullable=False),
    Column("digest", Text, nullable=False),  # Of the address that was asked to confirm.
    Column("at", Double, nullable=False),
    Column("visitor", Text),  # A digest of the asker's network address.
)

channels = Table(
    "channels",
    metadata,
    Column("place", Text, primary_key=True),  # A bot's name for one chat channel.
    table_id(primary_key=False),
    Column("open", Boolean, nullable=False),
    Column("talk", Text, nullable=False),
    Column("seen", Integer, nullable=False),
    Column("heard", Text, nullable=False),
    Column("called", Text, nullable=False),
)

chat_seats = Table(  # What a bot remembers of each seat that plays through it.
    "chat_seats",
    metadata,
    table_id(),
    Column("seat", Integer, primary_key=True),
    Column("network", Text, primary_key=True),
    Column("memory", Text, nullable=False),  # As JSON: the audience that it expects, and the words that are held.
)

trials = Table(  # The samples and practice tables that were started within a player's allowance.
    "trials",
    metadata,
    table_id(),
    Column("account", Text, nullable=False),
    Column("visitor", Text),  # A digest of the starter's network address.
)
