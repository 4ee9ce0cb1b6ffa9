"""Those who click see a letter for a private conflict. Those who type can find its number."""

import re

import pytest

from diceless.fronts.web.pages.visitors import table_url
from diceless.service.accounts.notices import Notices

OPENINGS = {
    "karma": "ann> take Nell Okafor\nann> conflict with Investigation/Intuition: hide",
    "balance": "ann> create Mira: A pilot\ngm> conflict: hide",
    "dharma": "ann> take Sumana\ngm> npc Foe ignorant: Hatred\n"
    "gm> challenge lower against Sumana with Violence as Foe: hide",
}


def shown(html):
    return re.sub(r"<[^>]*>", " ", html) + " ".join(re.findall('data-alert="[^"]*"', html))


@pytest.mark.parametrize("game", OPENINGS)
def test_a_private_conflict_has_a_letter_wherever_it_is_shown(table, visitor, game):
    t = table(game, f"bo> ooc: Hi\nann> ooc: Hi\ngm> scene Cellar with ann\n{OPENINGS[game]}")
    [number] = map(str, t.view("gm").conflicts)
    for seat in "ann", "gm":
        client, status = visitor(t, seat), {"verb": "status", "bare": True}
        page, form = client.get(table_url(t.name)).text, client.post(table_url(t.name, "/form"), json=status).json()
        pressed, typed = (client.post(table_url(t.name, "/do"), json=it).json() for it in (status, {"line": "status"}))
        overview = client.get(table_url(t.name, "/overview")).json()["overview"]
        for html in page, form["form"], pressed["reply"], overview:
            assert number not in shown(html) and re.search(r"(Conflict|Combat) A\b", html)
        assert f'<option value="{number}"' in form["form"] and f"#{number}" in typed["reply"]
        assert number not in client.get("/").text + str(Notices(t.view(seat)).awaited())
    assert t.view("bo").lettered(f"#{number}") == f"#{number}"
    assert t.view("ann").lettered(f"#1, #{int(number) + 27}, &#{number};") == f"#1, (BB), &#{number};"
