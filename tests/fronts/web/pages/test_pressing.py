"""Every button that a page offers works, in every game and role, and no field loses its text.

DICELESS_PRESSES  how many in each game
DICELESS_SEED     any word; a fault names the seed that starts at its table
DICELESS_COLLECT  set it to list every distinct fault at the end, and not stop at the first
"""

import os
from random import Random

import pytest

from diceless.service.accounts.access import Access
from tests.fronts.web.pages.browsing import DESK, PHONE
from tests.fronts.web.pages.pressing import SCRIPT, Findings, Group

PRESSES = int(os.environ.get("DICELESS_PRESSES", "30"))
SEED = os.environ.get("DICELESS_SEED", "0")
AT_ONE_TABLE = 100
CASTS = {
    "karma": "ann> take Nell\nbo> take Tomas\ngm> npc Grell: good, karma 2\ngm> npc Lisle hidden: good\n",
    "balance": "ann> take Odile\nbo> take Wren\ngm> npc Roake: A captain\ngm> npc Tansy hidden: A keeper\n",
    "dharma": "ann> take Sumana\nbo> take Tissa\ngm> summon Flooded River auto\ngm> summon Mara hidden\n",
}


@pytest.fixture
def gather(table, person, server, monkeypatch):
    """Seat the GM, two players, one with no character yet, and a spectator. One player is in a private scene."""
    monkeypatch.delenv("DICELESS_LAG", raising=False)  # pressing.js would hear news before the page does.

    def at_a_new_table(game, seed, findings):
        random = Random(seed)
        scenes = "gm> counter Alarm segments 4 value 1\ngm> scene Cellar with bo: It drips.\n"
        t = table(game, CASTS[game] + scenes + random.choice(["gm> scene\n", ""]))
        t.service.join(t.name, "sam", "spectator")
        people = {}
        for name in ("gm", "ann", "bo", "cy", "sam"):
            someone = people[name] = person(**random.choice([DESK, PHONE]), reduced_motion="reduce")
            someone.context.add_init_script(path=SCRIPT)
            code = Access(t.service).code(t.name, t.seat(name))
            answer = someone.context.request.post(f"{server.url}/seat", form={"code": code}, max_redirects=0)
            someone.open(server.url + answer.headers["location"]).seated()
        return Group(t, people, random, findings, f"In {game}, with DICELESS_SEED={seed}:")

    return at_a_new_table


@pytest.mark.parametrize("game", CASTS)
def test_whatever_is_offered_works(game, gather):
    findings, seed = Findings(collects=bool(os.environ.get("DICELESS_COLLECT"))), SEED
    while (done := findings.pressed.total()) < PRESSES:
        group = gather(game, seed, findings)
        while findings.pressed.total() < min(PRESSES, done + AT_ONE_TABLE) and not group.view("gm").archived:
            group.step()
        for someone in group.people.values():
            someone.context.close()
        seed = f"{Random(seed).getrandbits(32):x}"
    print(f"\n{game}: {findings.pressed.total()} presses; accepted: {dict((+findings.accepted).most_common())}")
    if findings.faults:
        pytest.fail("\n\n".join(findings.faults.values()), pytrace=False)
    assert findings.accepted.total() > PRESSES / 3
