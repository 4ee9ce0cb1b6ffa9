"""Sending a command's queries to PostgreSQL together, while the code that needs them still reads one after another.

That code says what it will `expect` to need, as functions. Each is run up to its first query that has no answer yet.
Those queries go along with the next one that cannot wait, and the functions are then run again, to get further.
So they must be safe to start twice. Nothing depends on them but the number of round trips.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

from diceless.kit.errors import Refused

Work = Callable[[], object]
Statement = tuple[str, tuple[tuple[str, Any], ...]]
"""SQL with its values."""
Send = Callable[[Sequence[Statement]], Sequence[Sequence[Any]]]


class _NoAnswerYet(BaseException):
    pass


class ReadAhead:
    def __init__(self) -> None:
        self._answers: dict[Statement, Sequence[Any]] = {}
        self._queued: set[Statement] = set()
        self._unfinished: list[Work] = []
        self._is_trying = False

    def expect(self, works: Sequence[Work]) -> None:
        unfinished = [work for work in works if not self._finishes(work)]
        if not self._is_trying:  # Otherwise the work that expects them will do so again.
            self._unfinished += unfinished

    def _finishes(self, work: Work) -> bool:
        before, self._is_trying = self._is_trying, True
        try:
            with suppress(Refused):
                work()
        except _NoAnswerYet:
            return False
        finally:
            self._is_trying = before
        return True

    def rows(self, statement: Statement, send: Send) -> Sequence[Any]:
        if statement not in self._answers:
            self._queued.add(statement)
            if self._is_trying:
                raise _NoAnswerYet
            queued, self._queued = list(self._queued), set()
            self._answers.update(zip(queued, send(queued), strict=True))
            self._unfinished = [work for work in self._unfinished if not self._finishes(work)]
        return self._answers[statement]


current = ContextVar[ReadAhead | None]("read_ahead", default=None)


@contextmanager
def reading_ahead() -> Iterator[None]:
    """Within the block, `Database.expect` takes effect, and a query that is repeated keeps its first answer."""
    token = current.set(ReadAhead())
    try:
        yield
    finally:
        current.reset(token)
