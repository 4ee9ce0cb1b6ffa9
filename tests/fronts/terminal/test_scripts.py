import json
import tracemalloc
from io import BufferedReader, BytesIO, RawIOBase

import pytest

from diceless import api, games
from diceless.kit import limits
from diceless.service.transfer.scripts import read_script


class Trickle(RawIOBase):
    def __init__(self, pieces):
        self.pieces = iter(pieces)

    def readable(self):
        return True

    def readinto(self, buffer):
        piece = next(self.pieces, b"")
        buffer[: len(piece)] = piece
        return len(piece)


def lines_of(stream):
    return [line for arrived in read_script(stream, "It") for line in arrived]


def test_each_command_gets_a_line_of_json_and_a_refusal_does_not_stop_the_script(diceless):
    script = "# A comment\n\nann> create Odile: pilot\nann> fly\nno seat\nbo> whisper ann: psst\nann> sheet\n"
    done = diceless("play", "t", "--game", "balance", "--script", "-", "--json", stdin=script)
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 1
    assert [(each["line"], each["ok"]) for each in answers] == [(3, True), (4, False), (5, False), (6, True), (7, True)]
    assert list(answers[0]) == ["line", "ok", "reply", "data", "told"]
    assert set(answers[3]["told"]) == {"ann", "bo"}
    assert answers[4]["data"]["name"] == "Odile"


def test_plain_output_holds_only_what_the_typing_seat_is_told(diceless):
    script = "ann> take Nell\ngm> npc Spy hidden: good, karma 4\nann> conflict with Law/Reason: win\n"
    diceless("play", "t", "--game", "karma", stdin=script)
    done = diceless("play", "t", stdin="ann> spend yes\nann> recap 50\n")
    assert (done.returncode, "Nell" in done.stdout, "Spy" in done.stdout) == (0, True, False)


def test_a_script_saved_on_windows_plays_like_a_clean_one_in_any_locale(diceless, tmp_path):
    file = tmp_path / "script.txt"
    file.write_bytes("\ufeffAnn> SAY: café ☸\r\n\r\nANN>\u00a0say: one\u2028line\x85still\rGM> who".encode())
    ascii_only = {"PYTHONIOENCODING": "ascii", "LC_ALL": "C"}
    with diceless.start("play", "t", "--game", "Balance", "--script", file, "--json", **ascii_only) as process:
        answers = [json.loads(line) for line in process.communicate()[0].splitlines()]
    assert [(each["line"], each["reply"]) for each in answers[:2]] == [
        (1, "Ann: café ☸"),
        (3, "Ann: one\n  line\n  still"),
    ]
    assert [seat["name"] for seat in answers[2]["data"]["seats"]] == ["gm", "Ann"]


def test_lines_are_the_same_however_the_bytes_arrive():
    content = "a> é\r\n\r\nb> ☸\rc> x\n\nd> y".encode()
    whole = lines_of(BytesIO(content))
    assert [line.text for line in whole] == ["a> é", "", "b> ☸", "c> x", "", "d> y"]
    assert lines_of(BufferedReader(Trickle(bytes([byte]) for byte in content))) == whole


def test_an_endless_line_is_never_held_whole():
    pieces = [b"ann> say: ", *[b"x" * 8000] * 3000, b"\nann> who"]
    tracemalloc.start()
    lines = lines_of(BufferedReader(Trickle(pieces)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [(line.number, line.cut) for line in lines] == [(1, True), (2, False)]
    assert peak < 2_000_000


def test_the_longest_command_is_accepted_and_longer_ones_are_refused(diceless):
    longest = "say: " + "🎲" * (limits.COMMAND - 5)
    answers = diceless.answers(f"ann> {longest}\nann> {longest}!\nann> {longest * 9}\n#{longest * 9}\nann> who")
    assert [(each["line"], each["ok"]) for each in answers] == [(1, True), (2, False), (3, False), (5, True)]
    assert "20,000" in answers[2]["reply"]


@pytest.mark.parametrize("content", [None, "ann> say: hello\n".encode("utf-16"), b"ann> who\n" * 9000 + b"caf\xe9"])
def test_a_script_that_cannot_be_read_creates_nothing(diceless, tmp_path, content):
    file = tmp_path / "script.txt"
    if content:
        file.write_bytes(content)
    done = diceless("play", "t", "--game", "karma", "--script", file)
    assert (done.returncode, done.stdout, diceless.db.exists()) == (2, "", False)
    assert "script.txt" in done.stderr


def test_what_is_asked_for_must_agree_with_the_table(diceless, tmp_path):
    shipped = games.load("dharma").files / "pack.toml"
    other = tmp_path / "other.toml"
    other.write_text(shipped.read_text(encoding="utf-8").replace("Merchant", "Pedlar"), encoding="utf-8")
    assert diceless("play", "temple", "--game", "dharma", "--pack", other).returncode == 0
    assert diceless("play", "temple", "--pack", other).returncode == 0
    for arguments, cause in [
        (["temple", "--game", "karma"], "plays Dharma"),
        (["temple", "--pack", shipped], "keeps the pack"),
        (["tempel"], "Did you mean temple?"),
        ([], "You have temple"),
        (["temple", "--colour"], "--colour"),
    ]:
        done = diceless("play", *arguments)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_a_program_gets_each_answer_at_once_and_it_is_saved(diceless):
    with diceless.start("play", "t", "--game", "balance", "--json") as process:
        for word in ("one", "two"):
            process.stdin.write(f"ann> say: {word}\r".encode())
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["reply"] == f"ann: {word}"
        process.kill()
    with api.open_table("t", db=diceless.db) as table:
        assert [entry.body for entry in table.gm.feed()[-2:]] == ["one", "two"]


def test_a_reader_that_leaves_causes_no_traceback(diceless):
    with diceless.start("play", "t", "--game", "balance") as process:
        process.stdout.close()
        assert process.communicate(b"ann> say: hello\n" * 50)[1] == b""


def test_a_name_means_whoever_bears_it_when_its_line_is_played():
    with api.open_table("t", "balance", db=":memory:") as table:
        table.play("ann> who\ngm> seat ann called Annie\nann> note: mine\ngm> remove Annie\nAnnie> note: new")
        assert [seat.name for seat in table.seats()] == ["gm", "ann", "Annie"]
        assert [entry.body for entry in table.seat("ann").feed() if entry.private] == ["mine"]


def test_control_characters_do_not_reach_the_terminal(diceless):
    done = diceless("play", "t", "--game", "balance", stdin="ann> say: \x1b[2J\x9b2J\x07 boo\n\x1b[2J\n")
    assert "boo" in done.stdout
    assert not set("\x1b\x9b\x07") & set(done.stdout)


def test_an_automatic_move_is_part_of_the_reply():
    with api.open_table("t", "dharma", db=":memory:") as table:
        last = table.play("ann> take Sumana\nann> ladder\nann> rest")[-1]
    assert len(last.told["ann"]) > 1
    assert last.reply == "\n".join(last.told["ann"])
