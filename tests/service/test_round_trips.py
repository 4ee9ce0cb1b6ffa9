"""No command takes more than three round trips to PostgreSQL, though none of the story is in memory."""

from secrets import token_hex

import pytest

from diceless import blocking, games
from diceless.kit.commands import verb_of
from diceless.service.commands.base import ServiceCommand
from diceless.service.commands.catalogue import COMMON
from diceless.service.results import Request
from tests.pictures import upload
from tests.proxy import Proxy
from tests.support import Sitting

LONG_PLAYED = """
gm> say: One.
gm> note: One. {own}
gm> scene Quay: Gulls. {own}
ann> create Mira: A pilot
ann> conflict: the storm
bo> say quote 1: One more.
gm> summary: They met.
gm> scene Pier: Terns.
gm> summary: They left.
gm> npc Ferryman: Damp
gm> npc Abbot hidden: Old
gm> npc Clerk hidden: Dry
gm> bio Ferryman: He keeps the [[Key]].
ann> write Boatman: Hers, with one [[Key]].
ann> write Chart: Shoals. {hers} [[Key]] [[Old key|that]] [[Key (GM)]] [[Nowhere]]
ann> share Chart for-editing
ann> share Boatman
gm> rename Ferryman to Boatman
bo> write Chart (Bo): [[Chart]] and [[Boatman|one]]
gm> write Old key: Cold. {own}
gm> share Old key
gm> move-page Old key to-title Key
gm> write Key: Colder. {new} [[Chart]]
gm> secret Key: One of two.
gm> map-pin Chart on-map Key at-place 1, 2
gm> write The Door (oak): Shut.
gm> write Abbot: A rumour.
gm> share Abbot
gm> prepare Crypt cast Clerk handouts Key, Door notes "Hush {new}" steps "say as Clerk: Kneel. {own}": It drips. {own}
gm> prepare Tower handouts Door: It sways.
gm> prepare Well: It is dry.
cy> note: Mine.
cy> whisper ann: Ours. {his}
cy> whisper bo: Ours too.
cy> write Diary: One. {his}
cy> write Plans: Two.
cy> share Diary with ann
cy> share Plans with bo for-editing
bo> write Plans: Three.
gm> scene Cellar with ann, bo
gm> summary: Dark.
gm> enter
ann> say: Private one.
gm> remove cy
"""
MUST_BE_ACCEPTED = """
gm> recap 200
ann> recap 200
ann> search: one
gm> search: one
gm> past-scenes
ann> overview
bo> overview
gm> summary Cellar: Darker. {new}
gm> summary Quay: They met again. {new}
ann> edit: Private two. {hers}
gm> edit: Two.
gm> edit 3: Two. {own} {hers}
gm> edit p1: Two.
gm> erase 3
gm> erase p1
gm> edit 4: The Dock
gm> edit 5: Terns. {own}
ann> edit 7: the calm
gm> erase 7
gm> say: {own} {hers} {new}
gm> setting: {own} {hers} {new}
gm> portrait Boatman: {own}
gm> portrait Boatman: {new}
gm> erase-unseen cy
gm> pages
gm> read Key
gm> read Key at-version 1
gm> read Chart
gm> read Boatman
bo> read Key
bo> read Ke
bo> read Boatman (Ann)
bo> write New: {hers}
ann> write Chart: Reefs. {hers} {new}
gm> write Key from-version 1: Warm. {hers}
gm> write Old key from-version 2: Warmer. {own}
gm> secret Key from-version 0: Three. {own}
gm> restore-page Key to-version 1
gm> bio Boatman: Wet. {own}
gm> bio Abbot: Bent. {own}
gm> bio Clerk: Thin.
gm> map-pin Door on-map Key at-place 3, 4
gm> pin Key
gm> unpin Key
gm> prepared Crypt
gm> prepare Roof handouts Key, Door: Wind. {hers}
gm> edit-prepared Roof handouts Door, Key: Rain. {own}
gm> edit-step Crypt step 1: say: Rise. {new}
gm> next
gm> undo
gm> begin Crypt with bo
gm> unprepare Well
gm> share Key with ann only-them
gm> move-page Key to-title Lock
gm> erase-versions Lock
gm> unshare Lock
ann> delete-page Chart
ann> orders: conflict: the reef {hers}
ann> orders clear
ann> help
gm> handover ann and-notebook
"""


@pytest.fixture
def trips(postgresql):
    """Play a command from afar, on a table that has just been opened. Give its result and its round trips."""
    with Proxy(postgresql) as proxy:
        far = Sitting(None, db=proxy.url)

        def play(seat, command):
            proxy.delay = 0
            request = Request("table", far.seat(seat), command, key=token_hex())
            far.service.cache.forget("table")
            far.service.cached("table")
            proxy.delay = 0.04
            proxy.reset()
            return far.service.submit(request), proxy.round_trips

        yield play
        far.service.close()


def test_the_commands_that_read_the_story_or_the_notebook(postgresql, trips):
    t = Sitting("balance", db=postgresql)
    uploads = {"own": "gm", "hers": "ann", "new": "gm", "his": "cy"}
    pictures = {name: upload(t, seat)[1] for name, seat in uploads.items()}
    t.play(LONG_PLAYED.format(**pictures))
    lines = [line.split("> ", 1) for line in MUST_BE_ACCEPTED.format(**pictures).strip().splitlines()]
    played = [(command, *trips(seat, command)) for seat, command in lines]
    assert [(command, result.reply) for command, result, _ in played if not result.ok] == []
    assert [(command, count) for command, _, count in played if count > 3] == []
    reading = {verb_of(each) for group in COMMON.values() for each in group if issubclass(each, ServiceCommand)}
    assert reading - {command.split()[0].rstrip(":") for command, *_ in played} == {"unready"}  # It reads no page.


@pytest.mark.parametrize("game", games.NAMES)
def test_every_verb(postgresql, trips, game):
    t = Sitting(game, db=postgresql, sample=True)
    kinds = t.view("gm").grammar.commands.values()
    examples = [each.examples[0] for each in kinds if game == "balance" or each in t.table.game.commands]
    assert [(each, count) for each in examples if (count := trips("gm", each)[1]) not in (1, 2, 3)] == []


def test_telling_pages_of_a_reply_to_an_old_post_needs_no_query():
    t = Sitting("karma")
    t.play("ann> say: Long ago.")
    label = t.entries("gm")[-1].label
    t.service.cache.forget("table")
    t.play(f"gm> say quote {label}: Indeed.")
    feed = t.view("ann").feed
    with blocking.forbidden():
        assert feed.quoted_in_full(feed.after(feed.last - 1)[0].quote) == "Long ago."
    t.play(f"ann> erase {label}")
    assert "Long ago" not in str(t.entries("gm"))
