"""For each game, a table of four seats, and a round of rules commands that can be repeated for ever."""

from itertools import cycle, islice

from benchmarks.load import ROUND, SEATS
from diceless.service.results import Request
from tests.support import Sitting

# Each line starts with its seat's place in `SEATS`. Every "{n}" becomes the table's number, so no two share a name.
_SETTINGS = {
    "balance": [(seat, f"create {SEATS[seat].title()}ka {{n}}: A smuggler") for seat in (1, 2, 3)],
    "karma": [
        (1, "take Nell Okafor"),
        (2, "take Tomas Reyk"),
        (3, "take Juno Vale"),
        *((0, f"rename {name} to {name} {{n}}") for name in ("Nell", "Tomas", "Juno")),
        (0, "npc Smuggler {n}: average, Lying good, Might good"),
    ],
    "dharma": [
        *(
            (
                seat,
                f"create {name} {{n}} awake background Merchant: Right Speech, Right Mindfulness, Right View, Hatred",
            )
            for seat, name in ((1, "Asha"), (2, "Bodhi"), (3, "Chanda"))
        ),
        (0, "npc Toll Keeper {n} ignorant: Hatred, Scorn, Greed, Right View"),
    ],
}
CAMPAIGN = [
    "scene The quay {n}: Fog lies on the water.",
    *(f"npc Sailor {each} {{n}}" for each in "ABCDEFGHIJ"),
    *(f"counter Tide {each} {{n}}" for each in "ABC"),
    *(line for each in range(20) for line in (f"write Page {each}: See [[Page 0]].", f"share Page {each}")),
]
"""What the GM of a Balance campaign has set up."""
_ROUNDS = {
    "balance": [(seat, f"{verb} 2 {pool}: {text}" if pool else f"{verb}: {text}") for seat, verb, pool, text in ROUND],
    "karma": [
        (1, "conflict against Smuggler {n} with Interrogation/Willpower: learn where the crates went"),
        (0, "answer with Lying/Charm: send her to the wrong pier"),
        (0, "resolve"),
        (2, "conflict with Climbing/Might: reach the warehouse roof"),
        (0, "resolve difficulty good"),
    ],
    "dharma": [
        (1, "challenge raise against Toll Keeper {n} with Look to the Righteous: she asks to pass"),
        (0, "number 0"),
        (0, "use Violence: he swings his staff"),
        (1, "rest"),
        (0, "rest"),
        (1, "use Look to the Righteous: she stands her ground"),
        (0, "use Violence: he swings again"),
        (0, "call"),
    ],
}


def lines(game, number=0):
    """Give a round as (the seat's place in `SEATS`, its command). Each command tells every seat something."""
    return [(seat, line.format(n=number)) for seat, line in _ROUNDS[game]]


def prepare(db, name, game="balance", number=0, commands=0, prepared=()):
    """Make a table that has had about this many commands, in whole rounds. Close the `Sitting` that this gives."""
    sitting = Sitting(game, db=db, name=name)
    seats = [sitting.seat(f"{seat.title()}{number}" if place else seat) for place, seat in enumerate(SEATS)]
    one_round = lines(game, number)
    script = [(seat, line.format(n=number)) for seat, line in (*_SETTINGS[game], *((0, each) for each in prepared))]
    script += islice(cycle(one_round), -(-commands // len(one_round)) * len(one_round))
    for result in sitting.service.submit_all(Request(name, seats[seat], line) for seat, line in script):
        assert result.ok, result.reply
    return sitting
