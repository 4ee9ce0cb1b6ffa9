"""The home page: the visitor's tables, and the games."""

from dataclasses import dataclass
from operator import attrgetter

from litestar import Response, Router, get

from diceless.fronts.web.pages.admin.hosting import worries
from diceless.fronts.web.pages.games import GameInfo, game_info, games_of
from diceless.fronts.web.pages.rendering import page
from diceless.fronts.web.pages.visitors import WebRequest, table_url, visitor_of
from diceless.fronts.web.server.site import Site, site_of
from diceless.kit.errors import DicelessError
from diceless.kit.people import Role
from diceless.service.accounts.access import Member
from diceless.service.accounts.notices import Notices
from diceless.service.accounts.trials import Trials


@dataclass(frozen=True)
class OwnTable:
    """One of the visitor's tables."""

    url: str
    name: str
    game: GameInfo
    pack: str
    seat_name: str
    role: Role
    scene: str
    paused: bool
    archived: bool
    awaited: list[tuple[str, str]]
    """What play waits for from the visitor, each with its deadline in words."""
    whispers: int
    """The number of unread whispers."""
    unread: int

    @property
    def urgency(self) -> tuple[bool, ...]:
        return not self.archived, bool(self.awaited), bool(self.whispers), bool(self.unread)


def _own_tables(site: Site, account: str) -> tuple[list[OwnTable], list[str]]:
    """Give the visitor's tables, those that wait for them first, and what is wrong with any that cannot be read."""
    mine, faults = [], []
    for table in site.access.tables_of(account):
        try:
            seats = site.access.seats_of(account, table)
            rows = [
                _own_table(site, each, table_url(table, seat=each.seat if len(seats) > 1 else None)) for each in seats
            ]
        except DicelessError as fault:
            faults.append(f"{table}: {fault}")
            continue
        if rows:
            mine.append(max(rows, key=attrgetter("urgency")))
    return sorted(mine, key=attrgetter("urgency"), reverse=True), faults


def _own_table(site: Site, member: Member, url: str) -> OwnTable:
    view = site.service.view(member.table, member.seat)
    unread = view.unread(member.seen)
    private = (each for each in view.feed.private_after(member.seen) if each.seq in unread)
    notices = filter(None, map(Notices(view).of, private))
    return OwnTable(
        url=url,
        name=view.name,
        game=game_info(view.game),
        pack=site.service.pack_name(view.name),
        seat_name=view.me.name,
        role=view.me.role,
        scene=view.scene,
        paused=view.paused,
        archived=view.archived,
        awaited=[] if view.paused else [(view.lettered(each.text), view.due_text(each)) for each in view.awaited],
        whispers=sum(each.reason == "whisper" for each in notices),
        unread=len(unread),
    )


@get("/", sync_to_thread=True)
def home(request: WebRequest) -> Response[str]:
    site, visitor = site_of(request), visitor_of(request)
    host = bool(visitor and visitor.host)
    mine, faults = _own_tables(site, visitor.account) if visitor else ([], [])
    trials = Trials(site.service)
    return page(
        "home/front.html",
        visitor=visitor,
        mine=mine,
        faults=faults,
        tables_here=len(site.service.tables()) if host else 0,
        games=games_of(site),
        may_try=bool(visitor and not host and trials.may_start(visitor.account)),
        trials={name: table_url(name, "/clear-away") for name in trials.of(visitor.account)} if visitor else {},
        creates=host or site.open_house(),
        worries=worries(site, visitor) if visitor and host else [],
    )


router = Router("/", route_handlers=[home])
