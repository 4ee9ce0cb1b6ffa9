"""A month of each game by post: people act only when a mail tells them to, one vanishes, and the server restarts."""

from collections import Counter

import pytest

from diceless import games
from diceless.service.accounts.mail import DAY
from tests.by_post import atom, exported, imported
from tests.properties.player import Player
from tests.support import NEW_YEAR, Sitting

HOUR = 3600
VANISHED = range(8, 15)
OPENINGS = {
    "karma": ["conflict as Deckhand against Nell, Tomas with Brawl/Might: hold the gangway"],
    "balance": ["conflict: slip past the watch"],
    "dharma": ["challenge lower against Sumana, Tissa with Violence as Flooded River: it rises", "number 0"],
}
PREFERRED = ("pass", "answer", "resolve", "narrate", "use", "rest", "agree")


def restarted(sitting, db):
    sitting.service.close()
    again = Sitting(None, db=db)
    again.now = sitting.now
    return again


def take_turns(sitting, name, player):
    """Do what is awaited of a seat, with its own buttons."""
    while awaited := (view := sitting.view(name)).awaited:
        offer = next(
            each
            for verb in PREFERRED
            for each in awaited[0].offers
            if each.verb == verb and (verb != "use" or len(each.ask) <= 1)
        )
        values = offer.values | ({"how": "with care"} if offer.verb == "use" else {})
        values |= {each.name: "So it goes." for each in view.asks(offer) if each.place.long and each.place.needed}
        typed = player.fill(view, view.grammar.command(offer.verb), values, others=0)
        result = sitting.submit(name, typed, prompt=awaited[0].version)
        assert result.ok, result.reply


@pytest.mark.parametrize("game", games.NAMES)
def test_a_month_by_post_never_stalls(game, office, tmp_path):
    sitting = Sitting(game, db=(db := tmp_path / "diceless.db"), sample=True)
    player = Player(sitting, seed=1)
    sitting.play("gm> remove cy" if game != "karma" else "")
    sitting.play("gm> deadline: 2 days\nbo> zone Kolkata" + "\ngm> reveal Flooded River" * (game == "dharma"))
    for name in ("gm", "ann", "bo"):
        office.subscribe(sitting, name)
    office.received.clear()
    unread, acted = set(), Counter()
    for hour in range(0, 30 * 24, 12):
        day = hour // 24
        if hour % 60 == 0:
            sitting = restarted(sitting, db)
        office.refusal = "421 Down for the day" if day == 20 else None
        sitting.wait(12 * HOUR)
        unread |= {mail["To"].partition("@")[0] for mail in office.deliver(sitting)}
        away = {"bo"} if day in VANISHED else set()
        if away and hour % 24 == 0:
            assert sitting.submit("bo", "sheet").data.get("alive", True)
        before, pools = sitting.table.seq, sitting.submit("bo", "sheet").data.get("karma")
        for name in sorted(unread - away):
            take_turns(sitting, name, player)
        unread &= away
        if all(prompt.optional for prompt in sitting.view("gm").prompts):
            sitting.play("\n".join(f"gm> {line}" for line in OPENINGS[game]))
        acted[day] += sitting.table.seq - before
        assert not away or sitting.submit("bo", "sheet").data.get("karma") == pools

    assert sitting.now == NEW_YEAR + 30 * DAY
    assert all(acted[day] + acted[day + 1] + acted[day + 2] for day in range(28)), acted
    reminders = [each for each in sitting.entries("bo") if each.body.startswith("Reminder")]
    skips = [each for each in sitting.entries(None) if "Time is up" in each.body]
    assert len(skips) >= 2 and len(reminders) - len(skips) in (0, 1)
    assert all("without bo" in each.body and (each.at - NEW_YEAR) // DAY <= VANISHED.stop for each in skips)
    to_bo = [mail.get_content() for mail in office.received if mail["To"] == "bo@example.org"]
    assert sum(text.count("Reminder") for text in to_bo) == len(reminders)
    assert all("Asia/Kolkata time" in text for text in to_bo if "You are awaited" in text)
    assert len({(mail["To"], mail["Date"]) for mail in office.received}) == len(office.received)
    assert exported(imported(exported(sitting))) == exported(sitting)
    sitting.service.close()


def test_a_deadline_is_read_in_each_readers_own_zone(office):
    sitting = Sitting("balance", sample=True)
    office.subscribe(sitting, "ann")
    sitting.play("ann> zone Asia/Kolkata\ngm> next\ngm> deadline: 2027-07-10 20:00 Europe/Lisbon")
    for text in (sitting.play("ann> waiting").reply, office.deliver(sitting)[0].get_content(), atom(sitting, "ann")):
        assert "00:30 on 11 July, Asia/Kolkata time" in text
    assert "19:00 on 10 July, UTC time" in sitting.play("bo> waiting").reply


def test_standing_orders_spend_for_a_player_who_is_late_and_a_timer_alone_does_not():
    sitting = Sitting("balance", sample=True)
    sitting.play("gm> deadline: 1 day\ngm> next")
    sitting.wait(DAY)
    assert sitting.play("bo> sheet").data["dharma"] == 10
    sitting.play("gm> resolve failure\ngm> narrate: Caught.\nbo> orders: burn 1 dharma\ngm> next")
    sitting.wait(DAY)
    assert [sitting.play(f"{name}> sheet").data["dharma"] for name in ("ann", "bo")] == [10, 9]
