"""Spacing out lines, so that a server does not take them for a flood."""

import asyncio
import time

_MOST_OWED = 3


class Pace:
    """Allows a burst of lines, and then so many a second."""

    def __init__(self, burst: int, rate: float) -> None:
        self._burst, self._rate = burst, rate
        self._allowance, self._counted = float(burst), time.monotonic()
        self.turn = asyncio.Lock()
        """Whoever calls `wait` holds this, so that writers take turns."""

    def count(self) -> None:
        """Count a line. Other people's can delay the bot's next one, but never by more than a few lines' time."""
        now = time.monotonic()
        earned = min(self._burst, self._allowance + (now - self._counted) * self._rate)
        self._allowance, self._counted = max(earned - 1, -_MOST_OWED), now

    async def wait(self) -> None:
        self.count()
        if self._allowance < 0:
            await asyncio.sleep(-self._allowance / self._rate)
