"""A player's page as the GM may see it. It holds only what both may know: no whisper, note or sealed choice."""

from collections.abc import Callable

from msgspec.structs import replace

from diceless.kit.caching import cached_property
from diceless.kit.display import Prompt
from diceless.kit.errors import Refused
from diceless.service.cache.cached_table import CachedTable, seat_at
from diceless.service.notebook.notebook import Notebook
from diceless.service.read.feed import Feed
from diceless.service.read.views import View
from diceless.service.results import Entry
from diceless.table.prompts import prompts_for

_STAND_IN = -1
"""A seat id that nobody has, so that no private message or sealed choice belongs to it."""


class ViewAs(View):
    def __init__(self, cached: CachedTable, gm: int, seat: int, clock: Callable[[], float]) -> None:
        super().__init__(cached, gm, clock)
        if not self._ctx.is_gm:
            raise Refused("Only the GM can view the table as someone else.")
        self._their_feed = Feed(cached, seat)
        self.notebook = Notebook(cached, seat, watcher=gm)
        self.player = seat_at(cached.table, seat)
        self.me = replace(self.player, id=_STAND_IN, role="spectator" if seat == gm else self.player.role)
        scenes = {
            number: replace(scene, members=(_STAND_IN,)) if seat in scene.members else scene
            for number, scene in self._ctx.scenes.items()
        }
        self._ctx = self.feed.known = self._table.as_known(replace(self._ctx, me=self.me, scenes=scenes))

    @cached_property
    def prompts(self) -> list[Prompt]:
        return [prompt for prompt in prompts_for(self._table, self._ctx) if not prompt.optional]

    def entries(self, most: int) -> list[Entry]:
        """Give the newest entries that are in both feeds."""
        theirs = {(each.at, each.text) for each in self._their_feed.before(self._their_feed.last + 1, most)}
        mine = self.feed.before(self.feed.last + 1, most)
        return [each for each in mine if not each.private or (each.at, each.text) in theirs]
