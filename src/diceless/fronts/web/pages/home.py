"""The home page, and the ways to start a table."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from operator import attrgetter

from litestar import Response, Router, get, post
from litestar.datastructures import UploadFile
from litestar.exceptions.http_exceptions import RequestEntityTooLarge
from litestar.response import Redirect

from diceless.fronts.web.pages.account.links import reach_of
from diceless.fronts.web.pages.admin.hosting import worries
from diceless.fronts.web.pages.file_transfer import in_worker_thread
from diceless.fronts.web.pages.games import GameInfo, game_info
from diceless.fronts.web.pages.rendering import page
from diceless.fronts.web.pages.visitors import (
    Form,
    NotAllowed,
    Visitor,
    WebRequest,
    form_of,
    host_of,
    new_visitor,
    redirect,
    signed_in,
    table_url,
    visitor_of,
)
from diceless.fronts.web.server.guards import MOST_BODY
from diceless.fronts.web.server.site import BURST_SECONDS, OPEN_HOUSE, Site, TooFast, site_of
from diceless.kit import limits
from diceless.kit.errors import DicelessError, Refused, Unreadable
from diceless.kit.people import Role
from diceless.kit.text.files import NO_REDIRECTING, decode
from diceless.kit.text.names import clipped, fold
from diceless.service.accounts.access import Key, Member
from diceless.service.accounts.notices import Notices
from diceless.service.accounts.trials import Trials
from diceless.service.notebook.files.archive import Archive
from diceless.service.results import CommandFields, Request
from diceless.service.write.creation import GM_SEAT

_LEARNER = "Student"  # the name of the one seat at a practice table
_AT_ONCE = 20
"""Tables that may be created in one burst. The allowance then comes back over `BURST_SECONDS`."""
_MOST_PACK = f"{limits.PACK / 1e6:g} MB"
_MOST_ADVENTURE = f"{limits.ADVENTURE_BYTES / 1e6:g} MB"
_MOST_UPLOAD = limits.ADVENTURE_BYTES + 10 * limits.PACK
"""Bytes of the New table form that are read, so that it can be shown again as filled in if its file is too large."""
_FROM_ADVENTURE = "~adventure"
"""What that form sends in place of a game, for a table from an adventure. It is the name of its file field too."""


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


def creator_of(request: WebRequest) -> Visitor:
    """Give the visitor, if they may create tables. Sign them in with `redirect`, since they may be new."""
    site, visitor = site_of(request), visitor_of(request) or new_visitor()
    if not visitor.host and not site.open_house():
        raise NotAllowed("Only the host creates tables on this server. Ask them for an invitation to one.")
    return visitor


def _trier_of(request: WebRequest) -> Visitor:
    """Give the visitor, if they may start a sample or a practice table: as a creator, or as a seated player."""
    visitor = visitor_of(request)
    return visitor if visitor and Trials(site_of(request).service).may_start(visitor.account) else creator_of(request)


def _count_new_table(request: WebRequest, creator: Visitor) -> None:
    """Count a table against the host's allowance, or that of the visitor's address, since anyone can drop a cookie."""
    site = site_of(request)
    try:
        site.throttle(
            ("new tables", creator.host or site.client(request)), site.settings.rate * BURST_SECONDS / _AT_ONCE
        )
    except TooFast:
        raise TooFast("Too many tables have just been created here. Try again in a few seconds.") from None


def _own_tables(site: Site, account: str) -> tuple[list[OwnTable], list[str]]:
    """Give the visitor's tables, those that wait for them first, and what is wrong with any that cannot be read."""
    mine, faults = [], []
    for table in dict.fromkeys(member.table for member in site.access.members(account=account)):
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
        awaited=[] if view.paused else [(prompt.text, view.due_text(prompt)) for prompt in view.awaited],
        whispers=sum(each.reason == "whisper" for each in notices),
        unread=len(unread),
    )


def _games(site: Site) -> list[GameInfo]:
    return [game_info(site.service.game(name)) for name in site.service.games]


@get("/", sync_to_thread=True)
def home(request: WebRequest) -> Response[str]:
    site, visitor = site_of(request), visitor_of(request)
    host = bool(visitor and visitor.host)
    mine, faults = _own_tables(site, visitor.account) if visitor else ([], [])
    trials = Trials(site.service)
    seated = {each.name for each in mine}
    return page(
        "home.html",
        visitor=visitor,
        mine=mine,
        faults=faults,
        others=[(each, table_url(each.name)) for each in site.service.tables() if each.name not in seated] * host,
        games=_games(site),
        may_try=bool(visitor and not host and trials.may_start(visitor.account)),
        trials={name: table_url(name, "/clear-away") for name in trials.of(visitor.account)} if visitor else {},
        allowance=(limits.TRIALS, limits.TRIAL_DAYS),
        open_house=site.open_house(),
        reach=visitor and reach_of(site, visitor),
        worries=worries(site, visitor) if visitor and host else [],
        always_open=site.settings.anyone_creates,
    )


@post("/open-house", sync_to_thread=True)
def set_open_house(request: WebRequest, form: Form) -> Redirect:
    host_of(request)
    access, wanted = site_of(request).access, form.get("open")
    access.revoke(OPEN_HOUSE)
    if wanted:
        access.issue(Key(OPEN_HOUSE), OPEN_HOUSE)
    return redirect(request, "/")


@post("/t/{table:str}/sit", sync_to_thread=True)
def sit_as_gm(request: WebRequest, table: str) -> Redirect:
    """The host takes the GM's seat of a table that was made elsewhere, or whose GM is locked out."""
    site, host = site_of(request), host_of(request)
    view = site.service.view(table, 0)
    held = [each.seat for each in site.access.seats_of(host.account, table)]
    if view.gm.id not in held:
        if held and view.sample and site.access.holders(table, view.gm.id) and view.gm.id > held[0]:
            raise Refused(f"{view.gm.name} has taken the GM's seat of this sample. Ask them to hand it over.")
        also = f", who also sits here as {view.seat_name(held[0])}," if held else ""
        site.service.tell_gm(
            table,
            f"The server's host{also} has sat down in the GM's seat, and can read all that it can. "
            "Menu → Devices shows their browser, and can sign it out.",
        )
        site.access.admit(host.account, table, view.gm.id)
    return redirect(request, table_url(table, seat=view.gm.id if set(held) - {view.gm.id} else None), host)


def _new_page(site: Site, form: dict[str, str], why: DicelessError | None = None) -> Response[str]:
    status = 429 if isinstance(why, TooFast) else 422 if why else 200
    return page(
        "new.html",
        status,
        games=_games(site),
        form=form,
        why=str(why or ""),
        most_pack=_MOST_PACK,
        most_adventure=_MOST_ADVENTURE,
        from_adventure=_FROM_ADVENTURE,
    )


def _pack(file: UploadFile | None, form: dict[str, str], game: str) -> str | None:
    """Give the chosen pack, or None for ours. A browser forgets the file when a form is refused, so ask again."""
    ours, name = form.get(f"{game}.our-pack"), form.get(f"{game}.pack-name")
    if file and ours:
        raise Refused("You chose a pack, and also ticked the box for ours. Do just one of these.")
    if file is None:
        if name and not ours:
            raise Refused(f"Choose your pack “{clipped(name)}” again, or tick the box to play with ours.")
        return None
    if len(content := file.file.read(limits.PACK + 1)) > limits.PACK:
        raise Refused(
            f"“{clipped(file.filename)}” is larger than the limit of {_MOST_PACK} for a pack. Choose a smaller file."
        )
    if not (text := decode(content, "That pack", NO_REDIRECTING)).strip():
        raise Refused(f"The pack “{clipped(file.filename)}” is empty. Choose another file.")
    return text


@get("/new", sync_to_thread=True)
def new_table(request: WebRequest, game: str = "") -> Response[str]:
    creator_of(request)
    return _new_page(site_of(request), {"game": game})


@post("/new", request_max_body_size=_MOST_UPLOAD)
async def create(request: WebRequest) -> Response[str]:
    site, visitor = site_of(request), await asyncio.to_thread(creator_of, request)  # Before the body is read.
    try:
        form = await form_of(request)
    except RequestEntityTooLarge:
        most = f"{_MOST_PACK} for a pack, or {_MOST_ADVENTURE} for an adventure"
        return _new_page(site, {}, Refused(f"That file is larger than the limit of {most}. Choose a smaller one."))
    uploads = {game: (await request.form()).get(f"{game}.pack") for game in site.service.games}
    files = {game: file for game, file in uploads.items() if isinstance(file, UploadFile)}
    form |= {f"{game}.pack-name": file.filename for game, file in files.items()}
    if sum(map(len, form.values())) > MOST_BODY:
        raise RequestEntityTooLarge
    if form.get("game") == _FROM_ADVENTURE:
        adventure = (await request.form()).get(_FROM_ADVENTURE)
        return await in_worker_thread(
            request, partial(_create, request, visitor, form, partial(_from_adventure, adventure))
        )
    return await asyncio.to_thread(_create, request, visitor, form, partial(_of_game, files))


def _of_game(packs: dict[str, UploadFile], site: Site, form: dict[str, str], gm: str) -> str:
    game = site.service.game(form.get("game", ""))
    rules = {rule.name: value for rule in game.house_rules if (value := form.get(f"{game.name}.{rule.name}"))}
    pack = _pack(packs.get(game.name), form, game.name)
    return site.service.create(form.get("name", ""), game.name, gm, pack, rules).name


def _from_adventure(file: object, site: Site, form: dict[str, str], gm: str) -> str:
    if not isinstance(file, UploadFile):
        raise Refused("Choose the adventure's file, which is a zip.")
    return site.service.start_adventure(form.get("name", ""), Archive.of_zip(file.file), gm).name


def _create(
    request: WebRequest, visitor: Visitor, form: dict[str, str], make: Callable[[Site, dict[str, str], str], str]
) -> Response[str]:
    site = site_of(request)
    try:
        _count_new_table(request, visitor)
        table = make(site, form, form.get("gm", "").strip() or "GM")
    except (Refused, Unreadable) as why:
        return _new_page(site, form, why)
    site.access.admit(visitor.account, table, GM_SEAT)
    return redirect(request, table_url(table), visitor)


def _ready_table(request: WebRequest, creator: Visitor, game: str, kind: str, gm: str) -> str:
    """Create a sample or a practice table: within their allowance, if its creator may not create tables."""
    site = site_of(request)
    _count_new_table(request, creator)
    create = partial(_create_named, site, game, kind, gm)
    if creator.host or site.open_house():
        return create()
    return Trials(site.service).start(creator.account, create, site.client(request))


def _create_named(site: Site, game: str, kind: str, gm: str) -> str:
    """Create a table under a name of our choosing."""
    name, taken = f"{site.service.game(game).title} {kind}", {fold(each.name) for each in site.service.tables()}
    free = next(each for n in count(1) if fold(each := f"{name} {n}" if n > 1 else name) not in taken)
    return site.service.create(free, game, gm, sample=kind == "sample").name


@post("/try/{game:str}", sync_to_thread=True)
def try_it(request: WebRequest, game: str) -> Redirect:
    """Open the sample adventure at its first conflict, in the seat that it waits for."""
    site, visitor = site_of(request), _trier_of(request)
    table = _ready_table(request, visitor, game, "sample", "GM")
    site.service.submit(Request(table, GM_SEAT, CommandFields("next")))
    view = site.service.view(table, GM_SEAT)
    for seat in view.seats:
        site.access.admit(visitor.account, table, seat.id)
    first = next((prompt.seat for prompt in view.prompts if not prompt.optional), GM_SEAT)
    return redirect(request, table_url(table, seat=first), visitor)


def _practice_table(site: Site, account: str, game: str) -> str | None:
    """Find a table of this game at which the visitor still practises alone."""
    for member in site.access.members(account=account):
        with suppress(DicelessError):
            view = site.service.view(member.table, member.seat)
            if view.game.name == game and not view.archived and [each.name for each in view.seats] == [_LEARNER]:
                return view.name
    return None


@post("/alone/{game:str}", sync_to_thread=True)
def play_alone(request: WebRequest, game: str) -> Redirect:
    """Go back to the visitor's practice table, or open one with a ready character and give the `practice` command."""
    site, visitor = site_of(request), _trier_of(request)
    chosen = site.service.game(game)
    if not chosen.practice:
        raise Refused(f"{chosen.title} needs company. “Try it” lets you play every seat.")
    if begun := _practice_table(site, visitor.account, game):
        return redirect(request, table_url(begun), visitor)
    table = _ready_table(request, visitor, game, "practice", _LEARNER)
    ready = site.service.submit(Request(table, GM_SEAT, CommandFields("take")))
    for offer in (*ready.offers[:1], chosen.practice):
        site.service.submit(Request(table, GM_SEAT, CommandFields(offer.verb, offer.values)))
    site.access.admit(visitor.account, table, GM_SEAT)
    return redirect(request, table_url(table), visitor)


@post("/t/{table:str}/clear-away", sync_to_thread=True)
def clear_away(request: WebRequest, table: str) -> Redirect:
    Trials(site_of(request).service).clear_away(signed_in(request).account, table)
    return redirect(request, "/")


router = Router(
    "/", route_handlers=[home, set_open_house, sit_as_gm, new_table, create, try_it, play_alone, clear_away]
)
