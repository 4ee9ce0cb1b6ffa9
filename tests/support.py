"""A table in the real service, played in the script's notation."""

from diceless import games
from diceless.export import prose
from diceless.kit.people import PUBLIC
from diceless.language.script import read_line
from diceless.service.results import Request
from diceless.service.service import Service

NEW_YEAR = 1_798_761_600.0  # 2027-01-01 00:00 UTC


class Sitting:
    """With `game=None` it resumes a table in `db`. Set `now` to move the clock, and `coins` to fix the next flips."""

    def __init__(self, game, pack=None, db=":memory:", name="table", sample=False):
        self.name, self.now, self.coins = name, NEW_YEAR, []
        self.service = Service(db, games.NAMES, games.load, lambda: self.now, self._flip)
        if game:
            self.service.create(name, game, pack=pack, sample=sample)

    def _flip(self):
        return self.coins.pop(0) if self.coins else True

    def seat(self, name):
        """Give a seat's id, seating it if it is new. None is the public."""
        return PUBLIC if name is None else self.service.seat(self.name, name, join=True).id

    def submit(self, seat, command, **options):
        return self.service.submit(Request(self.name, self.seat(seat), command, **options))

    def play(self, script):
        """Play lines that must all be accepted, and give the last result."""
        result = None
        for seat, command in filter(None, map(read_line, script.split("\n"))):
            result = self.submit(seat, command)
            assert result.ok, f"{seat}> {command}\n{result.reply}"
        return result

    def refused(self, line):
        """Play a line that must be refused and change nothing, and give the refusal."""
        seat, command = read_line(line)
        self.seat(seat)
        before = self.table
        result = self.submit(seat, command)
        assert not result.ok, f"{line}\nwas accepted: {result.reply}"
        assert (self.table.seq, self.table.undoable) == (before.seq, before.undoable)
        return result.reply

    def wait(self, seconds):
        """Let time pass, and serve the clocks."""
        self.now += seconds
        for table in self.service.due_tables():
            self.service.cached(table)
            list(self.service.advance(table))

    def view(self, seat):
        return self.service.view(self.name, self.seat(seat))

    def entries(self, seat):
        feed = self.view(seat).feed
        return feed.after(0, feed.last)

    def feed(self, seat):
        return [entry.text for entry in self.entries(seat)]

    @property
    def table(self):
        return self.service.cached(self.name, fresh=not self.service.db.in_memory).table  # Nobody else writes there.

    @property
    def state(self):
        return self.table.undoable.state


def to_html(post):
    return prose.rendered(post).html
