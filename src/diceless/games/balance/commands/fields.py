"""The fields that several commands share."""

from typing import Annotated

from diceless.kit.commands import Text

Why = Annotated[str, Text(help="The reason, for the table to read")]
