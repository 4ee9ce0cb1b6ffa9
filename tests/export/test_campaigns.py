"""A campaign leaves one server and goes on at another, or is refused and leaves nothing behind."""

import json
import random
from io import BytesIO

import pytest
from sqlalchemy import func, select

from diceless import games
from diceless.export import campaign, jsonstream
from diceless.kit import limits
from diceless.kit.errors import Refused, Unreadable
from diceless.service.accounts.access import Access
from diceless.service.transfer import campaigns
from diceless.store.schema import metadata
from tests.by_post import exported, imported, resealed
from tests.properties.player import Player
from tests.support import Sitting

MID_CONFLICT = """
gm> next
ann> answer with Interrogation/Willpower spend: get aboard
ann> whisper bo: Keep him talking.
bo> say quote 3: Évidemment.
bo> edit: Of course.
ann> zone Lisbon
gm> zone UTC+5:30
gm> deadline: 2 days
gm> award Tomas: a good line
gm> undo
"""


def mid_conflict(**options):
    sitting = Sitting("karma", sample=True, **options)
    sitting.play(MID_CONFLICT)
    return sitting


def feeds(sitting):
    seats = [0, *(seat.id for seat in sitting.view(None).seats)]
    return [list(sitting.service.view(sitting.name, seat).feed.all_after(0)) for seat in seats]


def refusal(content, sitting=None):
    """Give why a file is refused, and check that the database holds no trace of it."""
    service = (sitting or Sitting(None)).service
    with pytest.raises((Unreadable, Refused)) as refused:
        campaign.read(service, BytesIO(content))
    with service.db.reading() as connection:
        assert not any(connection.scalar(select(func.count()).select_from(each)) for each in metadata.sorted_tables)
    return str(refused.value)


@pytest.fixture(scope="module")
def sample():
    return exported(mid_conflict())


def test_a_deadline_that_passed_before_an_import_starts_again():
    first, second = Sitting("balance"), Sitting(None)
    first.play("ann> create Mira: A pilot\ngm> deadline: 2 days\ngm> conflict: the storm")
    second.now += 30 * 86400
    campaign.read(second.service, BytesIO(exported(first)))
    second.wait(86400)
    assert feeds(second) == feeds(first)
    assert imported(exported(second)).table.setup == second.table.setup
    second.wait(86400)
    assert "Time is up" in str(second.feed("ann"))


@pytest.mark.parametrize("game", games.NAMES)
def test_a_random_campaign_goes_on_the_same_after_an_import(game, monkeypatch):
    monkeypatch.setattr(campaigns, "_SNAPSHOT_EVERY", 7)  # So that undos reach back over snapshots.
    first = Player.at_new_table(game, seed=1).play(150)
    second = imported(exported(first))
    second.now = first.now
    assert exported(second) == exported(first)
    assert (second.table.setup, second.table.undoable, feeds(second)) == (
        first.table.setup,
        first.table.undoable,
        feeds(first),
    )
    for sitting in (first, second):
        assert sum(sitting.submit(sitting.table.gm.name, "undo").ok for _ in range(10))
        Player(sitting, seed=2).play(30)
    assert exported(second) == exported(first)


def test_a_sealed_spend_and_a_deadline_survive_on_either_database(db, sample):
    sitting = imported(sample, db)
    assert exported(sitting) == sample
    assert [entry.body for entry in sitting.view("ann").feed.search("KEEP him")] == ["Keep him talking."]
    sitting.wait(1.6 * 86400)
    assert "Reminder" in sitting.feed("gm")[-1]
    sitting.play("gm> resolve")
    assert sitting.play("ann> sheet").data["karma"] == sitting.play("bo> sheet").data["karma"] - 1
    sitting.service.close()


def test_an_undone_coin_is_not_flipped_again_after_an_import():
    first = Sitting("karma")
    first.coins = [False]
    winners = first.play("""
        gm> npc Left: good
        gm> npc Right: good
        gm> conflict as Left against Right with Brawl/Might: win
        gm> answer as Right with Brawl/Might: win
        gm> resolve
    """).data
    first.play("gm> undo")
    assert winners["decided_by"] == "coin"
    assert imported(exported(first)).play("gm> resolve").data == winners


def test_every_field_at_its_longest_comes_back():
    name, prose = "Ω" * limits.NAME, ('🎲\n\u2028"\\\x01 x' * limits.COMMAND)[: limits.COMMAND - 200]
    sitting = Sitting("balance", name=name)
    for command in (f"create {name}: {prose[:400]}", f"say: {prose}", f"note: {prose}", f"ooc quote 3: {prose}"):
        assert sitting.submit("é" * limits.NAME, command).ok
    copy = imported(exported(sitting))
    assert (copy.name, exported(copy), feeds(copy)) == (name, exported(sitting), feeds(sitting))


def test_an_export_holds_no_key_account_or_repeat_answer():
    sitting = mid_conflict()
    sitting.submit("ann", "ooc: hello")
    plain = exported(sitting)
    Access(sitting.service).token("table", 2)
    Access(sitting.service).admit("web:someone", "table", 2)
    assert not sitting.submit("ann", "resolve", key="once").ok
    assert exported(sitting) == plain


def test_an_export_is_of_one_moment_while_play_goes_on(db, monkeypatch):
    monkeypatch.setattr("diceless.store.bulk._BATCH", 2)
    sitting = mid_conflict(db=db)
    other, before = Sitting(None, db=db), exported(sitting)

    class Meddling(BytesIO):
        def write(self, content):
            if b'"seq":2,' in content:
                other.play("gm> undo\nbo> edit: Changed.\nann> say: Later.")
            return super().write(content)

    campaign.write(sitting.service, "table", out := Meddling())
    assert out.getvalue() == before != exported(sitting)
    sitting.service.close(), other.service.close()


def test_an_archived_table_stays_archived():
    sitting = mid_conflict()
    sitting.service.archive("table")
    assert imported(exported(sitting)).service.tables()[0].archived


def test_spacing_a_byte_order_mark_and_small_reads_do_not_matter(sample, monkeypatch):
    monkeypatch.setattr(jsonstream, "_CHUNK", 37)
    resaved = json.dumps(json.loads(sample), indent=2).replace("\n", "\r\n").encode("utf-8-sig")
    assert exported(imported(resaved)) == exported(imported(sample.rstrip())) == sample


def test_a_taken_name_is_refused(sample):
    sitting = imported(sample)
    with pytest.raises(Refused, match="already a table called table"):
        campaign.read(sitting.service, BytesIO(sample))
    assert campaign.read(sitting.service, BytesIO(sample), "again") == "again"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: b"", "not a Diceless campaign"),
        (lambda text: b'{"name": "x"}', "not a Diceless campaign"),
        (lambda text: b"[" * 100_000, "not a Diceless campaign"),
        (lambda text: text[:200] + b"[" * 100_000, "not valid JSON"),
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: text[: text.rindex(b"\n],")], "cut short"),
        (lambda text: text + text, "more text after its end"),
        (lambda text: text.replace(b"Keep him", b"Stop him"), "checksum"),
        (lambda text: text.replace(b"Keep", b"K\xffep"), "not UTF-8"),
        (lambda text: text.decode().encode("utf-16"), "with -o: PowerShell"),
        (lambda text: text.replace(b"Keep", rb"\ud800"), "cannot be read"),
        (lambda text: text.replace(b"Keep", b"x" * jsonstream.LONGEST_VALUE), "longer than"),
        (lambda text: text.replace(b'"version":2', b'"version":3,"novel":0'), "newer version"),
        (lambda text: text.replace(b'"game":"karma"', b'"game":"chess"', 1), "is not installed"),
        (lambda text: text.replace(b'"game":"karma"', b'"game":"balance"', 1), "does not open a table of Balance"),
        (lambda text: text.replace(b'"name":"table"', b'"name":"a/b"'), "slash"),
        (lambda text: b"\n".join(line for line in text.split(b"\n") if b'"seq":5,' not in line), "record 5 is missing"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(sample, change, cause):
    assert cause in refusal(change(sample))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("table.zone-set.1", "table.zone-set.9", "newer version"),
        ("Europe/Lisbon", "../../nowhere", "a game that can go on"),
        ('"seqs": [', '"seqs": [1000], "was": [', "does not follow"),
        ('"number": 4, "kind"', '"number": 5, "kind"', "out of order"),
        ('"readers": [2, 3]', '"readers": [2, 9]', "not at the table"),
        ('"readers": [2, 3]', '"readers": [2, 2]', "not at the table"),
        ('"quote": 3', '"quote": 300', "quotes one that does not exist"),
        ("Keep him", r"Keep\u0000him", "NUL"),
        ('"role": "gm"', '"role": "player"', "no GM"),
    ],
)
def test_a_file_that_does_not_add_up_is_refused_even_with_a_fitting_checksum(sample, old, new, cause):
    text = json.dumps(json.loads(sample))
    assert old in text
    assert cause in refusal(resealed(json.loads(text.replace(old, new))))


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        if key != "pack":
            yield from places(value[key])


@pytest.mark.parametrize("game", games.NAMES)
def test_no_mutation_crashes_the_reader_or_saves_a_table_that_cannot_be_read(game):
    sound, dice = exported(Player.at_new_table(game, seed=3).play(40)), random.Random(game)
    odd = [None, True, -1, 0, 1, 2, 7, 2**70, 1e300, "", "x", "\0", "\ud800", [], [0], [[]], {}, {"a": 1}]
    service, accepted = Sitting(None).service, 0
    for attempt in range(150):
        if attempt % 3:
            document = json.loads(sound)
            holder, key = dice.choice(list(places([document[key] for key in campaign.LISTS if key in document])))
            holder.pop(key) if dice.random() < 0.2 else holder.__setitem__(key, dice.choice(odd))
            content = resealed(document)
        else:
            at = dice.randrange(len(sound))
            content = sound[:at] + dice.randbytes(dice.randrange(3)) + sound[at + dice.randrange(1, 30) :]
        try:
            name = campaign.read(service, BytesIO(content), f"try {attempt}")
        except Unreadable:
            continue
        accepted += 1
        for seat in service.view(name, 0).seats:
            view = service.view(name, seat.id)
            assert [entry.seq for entry in view.feed.all_after(0)] == list(range(1, view.feed.last + 1))
    assert 0 < accepted == len(service.tables()) < 75
