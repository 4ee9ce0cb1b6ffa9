"""An answer is found by a digest, knows its command, and no longer names who raised the pause card."""

import json
from hashlib import sha256

from alembic import op
from sqlalchemy import Column, ForeignKey, Integer, Text, text

revision = "0003"
down_revision = "0002"

_OLD = """
    SELECT a.table_id, a.seat, a.key, a.origin, a.answer, log.record FROM old_answers a
    LEFT JOIN log ON log.table_id = a.table_id AND log.seq = a.origin
"""


def upgrade() -> None:
    connection = op.get_bind()
    op.execute("CREATE TABLE old_answers AS SELECT * FROM answers")
    op.drop_table("answers")
    answers = op.create_table(
        "answers",
        Column("table_id", Integer, ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True),
        Column("key", Text, primary_key=True),
        Column("seat", Integer, nullable=False),
        Column("origin", Integer),
        Column("command", Text),
        Column("answer", Text, nullable=False),
        sqlite_with_rowid=False,
    )
    with connection.execute(text(_OLD).execution_options(yield_per=500)) as old:
        for batch in old.partitions():
            rows = [
                {
                    "table_id": table,
                    "key": sha256(f"{seat} {key}".encode()).hexdigest()[:32],
                    "seat": 0 if record and json.loads(record)["verb"] == "pause" else seat,
                    "origin": origin,
                    "answer": answer,
                }
                for table, seat, key, origin, answer, record in batch
            ]
            connection.execute(answers.insert(), rows)
    op.drop_table("old_answers")
