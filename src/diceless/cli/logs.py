"""Logs for servers and bots: one JSON object a line, on standard error, with no secret in it."""

import json
import logging
import traceback
from datetime import UTC, datetime
from pathlib import Path

from diceless.kit.errors import Unavailable

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "color_message", "websocket"}


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        """An exception's message may quote a post or a key, so only its type and its place are kept."""
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "from": record.name,
            "event": record.getMessage().strip(),
        }
        line |= {key: value for key, value in vars(record).items() if key not in _STANDARD}
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)
            line["error"] = str(error) if isinstance(error, Unavailable) else type(error).__name__
            line["where"] = [f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames[-8:]]
        return json.dumps(line, default=str)


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING)  # Below that, libraries log paths and messages.
    logging.getLogger("diceless").setLevel(logging.INFO)
