"""Keeping a chat post from reaching other readers than its writer expects.

A line of chat cannot say which audience its writer had in mind. So the bot remembers that audience, and when somebody
else changes it, the next words are held until their writer has seen the new one and agreed.

What it remembers is in the database, so it is called in threads.
"""

import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from diceless.blocking import KeyedLocks
from diceless.kit.commands import Command, verb_of
from diceless.kit.errors import Refused
from diceless.kit.text.names import fold
from diceless.service.accounts.channels import Channels, Held, Memory
from diceless.service.read.views import View
from diceless.service.results import Entry, Readers, Request

UNKNOWN = "?"
"""A `Readers.key` that matches no audience, so that any words that are sent with it are held."""
MOST_HELD = 50


class _Topic(NamedTuple):
    """What an account's private messages were last about, and so what its next one may be an answer to."""

    table: str
    scene: str = ""


class AudienceGuard:
    def __init__(self, channels: Channels) -> None:
        self._channels = channels
        self._topics: dict[str, _Topic] = {}
        self._seats = KeyedLocks()
        """Several accounts may share a seat, and so its memory."""
        self._held_at: dict[tuple[str, int, int], float] = {}
        self._released: set[tuple[str, int, int]] = set()
        """Held words that have been sent or discarded, though the database could not be told."""

    def _memory(self, view: View) -> Memory:
        return self._channels.memory(view.name, view.me.id) or self._change(view, lambda memory: memory)

    def _change(self, view: View, change: Callable[[Memory], Memory]) -> Memory:
        with self._seats.hold(f"{view.me.id} {view.name}"):
            stored = self._channels.memory(view.name, view.me.id)
            if (changed := change(stored or Memory(view.gm.id, private_key(view)))) != stored:
                self._channels.remember(view.name, view.me.id, changed)
            return changed

    # The audience that a seat expects

    def note_told(self, account: str, view: View, entries: Sequence[Entry]) -> None:
        """Record that a seat is about to get these private entries. If its audience changed, its next post is held."""
        now, ended = private_key(view), {each.scene for each in entries} - dict(view.audiences).keys()

        def note(memory: Memory) -> Memory:
            changed = memory.readers != now if memory.readers else bool(ended) and view.me.role != "gm"
            return replace(memory, readers=UNKNOWN if changed else now)

        self._change(view, note)
        for entry in entries:
            if entry.by and entry.author != view.me.id:
                self._topics[account] = _Topic(view.name, entry.scene)
            elif account not in self._topics or self._topics[account].table != view.name:
                self.set_topic(account, view.name)

    def set_topic(self, account: str, table: str) -> None:
        """Record that the account's private messages are now about this table."""
        self._topics[account] = _Topic(table)

    def knows_readers(self, account: str, view: View) -> None:
        """Note that the seat knows who reads its posts, as they are in this view."""
        self._change(view, lambda memory: replace(memory, readers=private_key(view)))
        self.set_topic(account, view.name)

    def remember_gm(self, view: View) -> None:
        """Store the present GM for this seat, so that its next private post is held only after another handover."""
        self._change(view, lambda memory: replace(memory, gm=view.gm.id))

    def gm_is_new(self, view: View) -> bool:
        return _gm_is_new(view, self._memory(view))

    def in_doubt(self, account: str, in_private: bool, view: View, command: Command[Any], readers: Readers) -> bool:
        """Might this command's words be meant for other readers than those who would get them?"""
        memory, verb = self._memory(view), verb_of(type(command))
        topic = self._topics.get(account, _Topic(view.name)) if in_private else _Topic(view.name)
        audiences, new_gm = dict(view.audiences), _gm_is_new(view, memory)
        if verb == "note":
            return False
        if topic.table != view.name:
            return True
        if getattr(command, "in_public", False):
            return False
        if verb == "whisper":  # A whisper to “GM” or to an NPC reaches whoever is the GM now.
            own_names = {fold(seat.name) for seat in view.seats} - {"gm", fold(view.game.gm_title)}
            return new_gm and any(fold(name.removeprefix("@")) not in own_names for name in getattr(command, "to", ()))
        if memory.readers not in ("", private_key(view)) or (new_gm and readers != audiences[""]):
            return True
        answered = audiences.get(topic.scene) if topic.scene and not getattr(command, "scene", "") else None
        return verb in ("say", "ooc", "ask") and answered not in (None, readers)

    # Held words

    def held(self, view: View) -> tuple[Held, ...]:
        return tuple(each for each in self._memory(view).held if _key(view, each) not in self._released)

    def hold(self, view: View, request: Request, readers: Readers, instead_of: Held | None = None) -> Held:
        def add(memory: Memory) -> Memory:
            others = tuple(each for each in memory.held if each != instead_of)
            if len(others) >= MOST_HELD:
                raise Refused(
                    f"That was neither sent nor kept: {MOST_HELD} posts are held. Send or discard those first."
                )
            new = Held(memory.last_number + 1, request.command, request.prompt, readers.key)
            return replace(memory, held=(*others, new), last_number=new.number)

        held = self._change(view, add).held[-1]
        self._held_at[_key(view, held)] = time.monotonic()
        return held

    def held_after(self, view: View, held: Held, moment: float) -> bool:
        """Were these words held only after this moment? Then nothing said by that moment was an answer about them."""
        return self._held_at.get(_key(view, held), moment) > moment

    def release(self, view: View, held: Held) -> None:
        self._released.add(key := _key(view, held))
        self._held_at.pop(key, None)
        self._change(view, lambda memory: replace(memory, held=tuple(each for each in memory.held if each != held)))
        self._released.discard(key)


def private_key(view: View) -> str:
    """Give the key of the seat's private audience; "" at the open table."""
    return view.readers.key if view.me.scene else ""


def _gm_is_new(view: View, memory: Memory) -> bool:
    return view.gm.id not in (memory.gm, view.me.id)


def _key(view: View, held: Held) -> tuple[str, int, int]:
    return view.name, view.me.id, held.number
