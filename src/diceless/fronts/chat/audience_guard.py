"""Keeping a chat post from reaching other readers than its writer expects.

A line of chat cannot say which audience its writer had in mind. So the bot remembers that audience, and when somebody
else changes it, the next words are held until their writer has seen the new one and agreed.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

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

    def _memory(self, view: View) -> Memory:
        if memory := self._channels.memory(view.name, view.me.id):
            return memory
        self._channels.remember(view.name, view.me.id, memory := Memory(view.gm.id, _private_key(view)))
        return memory

    def _change(self, view: View, **fields: Any) -> None:
        memory = self._memory(view)
        if (changed := replace(memory, **fields)) != memory:
            self._channels.remember(view.name, view.me.id, changed)

    # The audience that a seat expects

    def note_told(self, account: str, view: View, entries: Sequence[Entry]) -> None:
        """Record that a seat is about to get these private entries. If its audience changed, its next post is held."""
        expected, now = self._memory(view).readers, _private_key(view)
        ended = {each.scene for each in entries} - dict(view.audiences).keys()
        changed = expected != now if expected else bool(ended) and view.me.role != "gm"
        self._change(view, readers=UNKNOWN if changed else now)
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
        self._change(view, readers=_private_key(view))
        self.set_topic(account, view.name)

    def remember_gm(self, view: View) -> None:
        """Store the present GM for this seat, so that its next private post is held only after another handover."""
        self._change(view, gm=view.gm.id)

    def gm_is_new(self, view: View) -> bool:
        return view.gm.id not in (self._memory(view).gm, view.me.id)

    def in_doubt(self, account: str, in_private: bool, view: View, command: Command[Any], readers: Readers) -> bool:
        """Might this command's words be meant for other readers than those who would get them?"""
        memory, verb = self._memory(view), verb_of(type(command))
        topic = self._topics.get(account, _Topic(view.name)) if in_private else _Topic(view.name)
        audiences, new_gm = dict(view.audiences), self.gm_is_new(view)
        if verb == "note":
            return False
        if topic.table != view.name:
            return True
        if getattr(command, "in_public", False):
            return False
        if verb == "whisper":  # A whisper to “GM” or to an NPC reaches whoever is the GM now.
            own_names = {fold(seat.name) for seat in view.seats} - {"gm"}
            return new_gm and any(fold(name.removeprefix("@")) not in own_names for name in getattr(command, "to", ()))
        if memory.readers not in ("", _private_key(view)) or (new_gm and readers != audiences[""]):
            return True
        answered = audiences.get(topic.scene) if topic.scene and not getattr(command, "scene", "") else None
        return verb in ("say", "ooc") and answered not in (None, readers)

    # Held words

    def held(self, view: View) -> tuple[Held, ...]:
        return self._memory(view).held

    def hold(self, view: View, request: Request, readers: Readers) -> Held:
        memory = self._memory(view)
        if len(memory.held) >= MOST_HELD:
            raise Refused(f"That was neither sent nor kept: {MOST_HELD} posts are held. Send or discard those first.")
        held = Held(memory.last_number + 1, request.command, request.prompt, readers.key)
        self._change(view, held=(*memory.held, held), last_number=held.number)
        return held

    def release(self, view: View, held: Held) -> None:
        self._change(view, held=tuple(each for each in self.held(view) if each.number != held.number))


def _private_key(view: View) -> str:
    return view.readers.key if view.me.scene else ""
