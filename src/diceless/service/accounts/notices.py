"""What a seat gets a notice for: being awaited, whispered to or mentioned, and every story post if it has asked.

All of it comes from that seat's own view.
"""

import re
from collections import deque
from collections.abc import Container, Iterator
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from diceless.kit.caching import cached_property
from diceless.kit.display import Prompt
from diceless.kit.text.folding import fold_text
from diceless.kit.text.links import as_plain_text
from diceless.kit.text.names import clipped, fold, joined
from diceless.service.read.views import View
from diceless.service.results import Entry

_EXCERPT = 500  # characters
_FROM_THE_TABLE = "A word from the table"


class Notice(Struct, frozen=True):
    table: str
    reason: Literal["awaited", "whisper", "mention", "post"]
    key: str
    """The prompt's key or the entry's label: what tells this notice from the seat's others."""
    title: str
    text: str
    at: float
    reminds: bool = False
    """It is a reminder or a nudge, for a turn that still lasts."""


def _excerpt(text: str) -> str:
    return clipped(as_plain_text(text), _EXCERPT)


def retry_seconds(failures: int, first: float, longest: float) -> float:
    """Give the wait before a mail or a push is tried again, which doubles with each of the `failures` before it."""
    return min(first * 2.0 ** min(failures, 20), longest)


class Notices:
    def __init__(self, view: View) -> None:
        self._view = view

    def awaited(self) -> list[Notice]:
        view = self._view
        return [
            Notice(
                view.name, "awaited", each.key, "You are awaited", self._with_turn(each.text, each), view.feed.last_at
            )
            for each in ([] if view.paused else view.awaited)
        ]

    def _with_turn(self, text: str, prompt: Prompt) -> str:
        """Follow a text about a turn with its deadline, and with the GM's question if it is one."""
        due, asked = self._view.due_text(prompt), _excerpt(self._view.question(prompt))
        return joined(self._view.lettered(text), due and f"({due})", asked and f"“{asked}”")

    def after(self, seq: int, unread: Container[int] | None = None) -> Iterator[Notice]:
        """Give the notices of the entries after this one in the seat's feed, oldest first."""
        entries = (each for each in self._view.feed.all_after(seq) if unread is None or each.seq in unread)
        return filter(None, (self._of_any_kind(each.titled(self._view.game.gm_title)) for each in entries))

    def newest_after(self, seq: int, most: int, unread: Container[int] | None = None) -> list[Notice]:
        """Like `after`, with at most this many whispers and mentions, and as many posts, which crowd out neither."""
        posts, others = deque[Notice](maxlen=most), deque[Notice](maxlen=most)
        for notice in self.after(seq, unread):
            (posts if notice.reason == "post" else others).append(notice)
        return sorted((*others, *posts), key=attrgetter("at"))

    def _of_any_kind(self, entry: Entry) -> Notice | None:
        if (notice := self.of(entry)) or not self.is_wanted_post(entry):
            return notice
        return Notice(self._view.name, "post", entry.label, f"{entry.by} posts", _excerpt(entry.body), entry.at)

    def is_wanted_post(self, entry: Entry) -> bool:
        """Is it someone else's story post, written since the seat asked to be told of each?"""
        since = self._view.every_post_since
        if since is None or entry.at < since or entry.kind != "story" or not entry.by:
            return False
        return not (entry.author == self._view.me.id or entry.erased or entry.struck)

    def of(self, entry: Entry) -> Notice | None:
        if entry.author == self._view.me.id or entry.erased or entry.struck:
            return None
        if entry.reminds:
            return self._reminder(entry)
        reason: Literal["whisper", "mention"]
        if entry.kind == "whisper":
            reason, title = "whisper", entry.by or _FROM_THE_TABLE
        elif self._view.me.id in self.mentioned(entry):
            reason, title = "mention", f"{entry.by} mentions you"
        else:
            return None
        text = _excerpt(entry.body) if entry.by else self._view.lettered(_excerpt(entry.body))
        return Notice(self._view.name, reason, entry.label, title, text, entry.at)

    def _reminder(self, entry: Entry) -> Notice | None:
        """A reminder or a nudge is no notice once its turn is over, or if its time has run out since."""
        view = self._view
        if not (prompt := next((each for each in view.awaited if each.key == entry.reminds), None)):
            return None
        clock = view.clock(prompt)
        if clock and (entry.at < clock.since or (clock.expired and entry.at < (clock.due or 0))):
            return None
        text = self._with_turn(_excerpt(entry.body), prompt)
        return Notice(view.name, "whisper", entry.label, _FROM_THE_TABLE, text, entry.at, reminds=True)

    def mentioned(self, entry: Entry) -> set[int]:
        """Give the seats that a post mentions, by the names that this seat knows."""
        names = self._mention.findall(fold_text(entry.body)) if entry.by and "@" in entry.body else ()
        return {seat for name in names for seat in self._seats_called[name]}

    @cached_property
    def _seats_called(self) -> dict[str, set[int]]:
        """Map every name that can follow "@" to the seats that it means. A whole name overrides a first word."""
        view = self._view
        players = {seat.id for seat in view.seats if seat.role == "player"}
        names = [("gm", view.gm.id), (fold(view.game.gm_title), view.gm.id)]
        names += [(fold(seat.name), seat.id) for seat in view.seats]
        names += [(fold(each.name), each.seat if each.seat in players else view.gm.id) for each in view.characters]
        names += [("all", seat.id) for seat in view.seats]  # A post's readers are its scene.
        whole: dict[str, set[int]] = {}
        first: dict[str, set[int]] = {}
        for name, seat in names:
            if name:  # One from release 0.1.0 may fold to nothing.
                whole.setdefault(name, set()).add(seat)
                first.setdefault(name.split()[0], set()).add(seat)
        return first | whole

    @cached_property
    def _mention(self) -> re.Pattern[str]:
        """Matches mentions. The longest name wins, so "@Old Tenzin" is not Old, and no mail address matches."""
        names = sorted(self._seats_called, key=len, reverse=True)
        return re.compile(rf"(?<![^\W_])@({'|'.join(map(re.escape, names))})(?![^\W_])")
