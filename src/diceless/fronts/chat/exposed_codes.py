"""Cancelling the seat codes that a channel has seen."""

import asyncio
import re
from collections.abc import Awaitable

from diceless.kit.errors import DicelessError
from diceless.service.accounts.access import Access, bare_code

CODE = re.compile(r"(?<![a-z0-9])[a-z0-9]{4}(?:-?[a-z0-9]{4}){3}(?![a-z0-9])", re.IGNORECASE)
RETRY_SECONDS = 1.0


class ExposedCodes:
    """It holds each code from when it is seen until it is cancelled, so that the bot can refuse it meanwhile."""

    def __init__(self, access: Access) -> None:
        self._access = access
        self._cancelling: dict[str, asyncio.Task[bool]] = {}

    def __contains__(self, code: str) -> bool:
        return bare_code(code) in self._cancelling

    def cancel_in(self, line: str) -> Awaitable[list[bool]]:
        """Start to cancel whatever in a line looks like a code. The result says of each whether it was one.

        If the database fails, the result is False, and the code is tried again until it is cancelled.
        """
        after_link = bare_code(line).partition("link")[2]  # There, a code may be typed with spaces.
        codes = {bare_code(each) for each in CODE.findall(f"{line} {after_link}")} - self._cancelling.keys()
        return asyncio.gather(*(asyncio.shield(self._start(code, 0)) for code in codes))

    def _start(self, code: str, delay: float) -> asyncio.Task[bool]:
        self._cancelling[code] = asyncio.create_task(self._cancel(code, delay))
        return self._cancelling[code]

    async def _cancel(self, code: str, delay: float) -> bool:
        await asyncio.sleep(delay)
        try:
            was_code = await asyncio.to_thread(self._access.cancel_code, code)
        except DicelessError:
            self._start(code, RETRY_SECONDS)
            return False
        del self._cancelling[code]
        return was_code
