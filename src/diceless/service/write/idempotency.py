"""Idempotency keys: a repeated command gets its first answer, and a key serves one command."""

from hashlib import sha256

import msgspec

from diceless.service.results import Request, Result
from diceless.store.games.answers import Answer, day_of

_REUSED = "That idempotency key was used for another command, so this one was not carried out. Give each its own key."


def _digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def stored_key(seat: int, key: str) -> str:
    """Give the digest under which the answer is stored. It does not show the seat."""
    return _digest(f"{seat} {key}")


def _command(request: Request) -> str:
    """Give a digest of the command. It is salted with the key, so that erased text cannot be confirmed by guessing."""
    given = request.command
    spelled = given if isinstance(given, str) else (given.verb, sorted(given.values.items()))
    return _digest(f"{request.key} {spelled}")


def to_store(request: Request, seat: int, origin: int | None, result: Result | None, now: float) -> Answer:
    """Give the row to store for a request's first answer. With no `result`, a repeat is decided again."""
    return Answer(seat, origin, _command(request), _stored(result) if result else "", day_of(now))


def _stored(result: Result) -> str:
    """`told` is how much of the reply is in the feed. A repeat says only the rest."""
    answer = {"ok": result.ok, "reply": result.reply, "data": result.data}
    if result.news:
        answer["told"] = len(result.reply) - len(result.beside_feed)
    if result.for_buttons is not None:
        answer["for_buttons"] = result.for_buttons
    return msgspec.json.encode(answer).decode()


def again(request: Request, first: Answer) -> Result | None:
    """Give the answer to a key that has been used, or None if the command is to be answered afresh."""
    if first.command not in (None, _command(request)):
        return Result(False, _REUSED, said=_REUSED, reused=True, arrived=first.origin is not None)
    if not first.answer:
        return None
    answered = msgspec.json.decode(first.answer)
    told = answered.pop("told", 0)
    return Result(**answered, said=answered["reply"][told:])
