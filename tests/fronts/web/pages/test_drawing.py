"""Drawing the table page: what is kept and shared must equal what is drawn afresh, and stay small at a large table."""

import asyncio
import json
import re
import threading

import pytest
from jinja2.compiler import CodeGenerator
from markupsafe import Markup, escape
from msgspec.structs import replace

from diceless import blocking, games
from diceless.fronts.web.pages import fragments, rendering
from diceless.fronts.web.pages.compiler import escaped
from diceless.fronts.web.pages.table.parts.regions import regions
from diceless.fronts.web.pages.table.parts.story import story
from diceless.fronts.web.pages.table.socket import OpenPage
from diceless.fronts.web.pages.viewer_info import viewer_info
from diceless.fronts.web.pages.visitors import Viewer, Visitor
from diceless.fronts.web.server.batches import finished
from diceless.games.karma.views import picture
from diceless.service.results import Request
from tests.properties.checks import seats_of
from tests.properties.player import Player, copy_of
from tests.support import Sitting


def viewer_at(t, seat):
    return Viewer(None, Visitor("someone"), None, t.service.view(t.name, seat))


def test_the_gm_is_told_that_an_awaited_player_is_away_but_not_whether_they_left_orders():
    t = Sitting("balance")
    t.play("ann> create Mira: A pilot\ngm> conflict: cross\nann> away")
    card = regions(viewer_at(t, t.seat("gm")))["card"]
    assert "ann is away, and no standing order has answered." in card
    t.play("ann> orders: burn 500 dharma")
    assert t.feed("ann")[-1].count("Play now waits for you, and no standing order fits.\n")
    assert regions(viewer_at(t, t.seat("gm")))["card"] == card


def test_the_next_scene_is_not_suggested_while_an_opponent_chooses_its_move():
    t = Sitting("dharma", sample=True)
    while not t.view("ann").awaited:
        t.play("gm> next")
    assert t.service.writer.save([Request(t.name, t.seat("ann"), "rest")])[0].ok
    assert not t.view("ann").awaited
    assert "Next: " not in regions(viewer_at(t, t.seat("gm")))["card"]
    assert not t.view("ann").adventure_goes_on
    t.wait(0)
    assert t.view("ann").awaited and t.view("ann").adventure_goes_on


def test_the_card_keeps_questions_apart_from_moves_and_gives_the_soonest_deadline_of_each():
    t = Sitting("balance")
    t.play("ann> create Mira: A pilot\nbo> create Pike: A guard\ngm> deadline: 2 days\ngm> ask bo: Well?")
    for line in ("gm> ask ann: And you?", "gm> conflict for Pike: jump", "gm> conflict for Pike: swim"):
        t.now += 60
        t.play(line)
    card = regions(viewer_at(t, t.seat("gm")))["card"]
    assert re.findall(r"<strong>([^<]*aiting[^<]*)</strong>\s*<span class=.due.>due (\S+)", card) == [
        ("Waiting for bo.", "00:02"),
        ("Also waiting for ann and bo to post.", "00:00"),
    ]


def test_the_gms_card_names_the_other_scene_in_which_a_post_or_a_narration_is_due():
    t = Sitting("karma")
    t.play("ann> take Nell\ngm> scene Cellar with ann\ngm> ask ann: Well?\nann> conflict with Haggling/Charm: get in")
    t.play("gm> resolve difficulty good\ngm> scene")
    card = Markup(regions(viewer_at(t, t.seat("gm")))["card"]).striptags()
    assert re.search("In Cellar: (Also w|W)aiting for ann to post", card) and "Narrate" in card


def newest_entries(viewer):
    return story(viewer.view, viewer_info(viewer), viewer.view.feed.before(10**6, 5))


@pytest.mark.parametrize("game", games.NAMES)
def test_open_pages_end_each_move_with_what_plain_jinja_draws_afresh(game, plain_jinja):
    player, pages, seen, stories = Player.at_new_table(game, 5), {}, [], []
    for number in range(100):
        before = player.sitting.table.seq
        if player.play(1).table.seq == before:  # After a refusal or a read, no page is redrawn.
            continue
        t = copy_of(player.sitting)  # A view reads the notebook as it is in its database.
        seats = seats_of(t)[1:]
        for seat in seats:
            (page, shown), viewer = pages.setdefault(seat, (OpenPage(), {})), viewer_at(t, seat)
            for text in finished(page.message(viewer, [])):
                shown |= json.loads(text)["regions"]
            seen.append((viewer, dict(shown), regions(viewer, None)))
            if seat == seats[number % len(seats)]:
                stories.append((viewer, newest_entries(viewer)))
    assert len(stories) > 25
    plain_jinja()
    for viewer, shown, unfolded in seen:
        assert shown == regions(viewer)
        assert unfolded == regions(viewer, None)
    for viewer, drawn in stories:
        assert drawn == newest_entries(viewer)


@pytest.mark.parametrize("value", ["", "plain é", *"&<>\"'", "<a b='c'>&amp;\"", Markup("<b>"), -7, 0.5, None, ["<"]])
def test_values_are_escaped_as_markupsafe_does(value):
    assert escaped(value) == escape(value)


@pytest.mark.parametrize(
    "source",
    [
        "{% macro m(a, b='<', class='c') %}{{ a }}{{ b }}{{ class }}{% endmacro %}{{ m(x) }}{{ m(x, class=x) }}",
        "{% macro m(a, b) %}{{ a }}{{ b is defined }}{% endmacro %}{{ m(x) }}{{ m(*[x, x]) }}{{ m(**{'a': x}) }}",
        "{% macro m(a) %}{{ varargs }}{{ kwargs }}{% endmacro %}{{ m(1, x, y=x) }}{{ m(1) }}",
        "{% macro m() %}<i>{{ caller(x) }}{% endmacro %}{% call(y) m() %}{{ y }}{% endcall %}",
        "{% macro m(caller=None) %}{{ caller() if caller }}{% endmacro %}{% call m() %}<{{ x }}{% endcall %}{{ m() }}",
        "{% for each in [[x], x] recursive %}<{{ each if each is string else loop(each) }}{% endfor %}",
        "{{ '<' if x }}{{ 'a' if x else '&' }}{{ 'a' if not x else x }}{{ 1 if x else none }}{{ dict(a=x).a.upper() }}",
    ],
)
def test_what_a_games_template_may_use_is_drawn_as_jinja_draws_it(source):
    quick, plain = rendering.TEMPLATES.overlay(), rendering.TEMPLATES.overlay()
    plain.code_generator_class = CodeGenerator
    assert quick.from_string(source).render(x="<x>") == plain.from_string(source).render(x="<x>")


def test_a_press_is_checked_against_the_prompts_that_were_drawn_without_working_them_out_again(monkeypatch):
    t = crowded_balance(1)
    prompt = viewer_at(t, 2).view.awaited[0]
    monkeypatch.setattr("diceless.service.read.prompts.prompts_for", None)
    assert t.service.writer.save([Request(t.name, 2, "pass", prompt=prompt.version)])[0].ok


def test_kept_fragments_are_drawn_once_and_do_not_pile_up():
    drawn = []
    macro = fragments.kept(lambda text, times: drawn.append(text) or Markup(text * times))
    for number in range(300):
        assert (macro("often", 1), macro(f"{number:3}", 30_000)) == ("often", f"{number:3}" * 30_000)
    assert drawn.count("often") < 10
    held = (*fragments._store.newer.values(), *fragments._store.older.values())
    assert sum(map(len, held)) <= fragments.MOST_BYTES


def crowded_balance(conflicts):
    t = Sitting("balance")
    t.play("\n".join(f"p{n}> create Hero {n}: A pilot" for n in range(10)))
    t.play("\n".join(f"gm> conflict: the {n}th gate holds" for n in range(conflicts)))
    return t


def size(viewer, unfolded=()):
    return sum(map(len, regions(viewer, unfolded).values()))


def test_49_open_conflicts_add_little_to_a_page_until_they_are_unfolded():
    t = crowded_balance(49)
    gm, player = viewer_at(t, 1), viewer_at(t, 2)
    assert max(size(gm), size(player)) < 60_000
    assert size(gm, ["theirs"]) < 180_000
    last = [each for each in gm.view.prompts if not each.optional][-1]
    assert last.version not in regions(gm, ["theirs"])["card"]
    assert last.version in regions(gm, ["theirs", f"prompt {last.key}"])["card"]
    assert regions(player, ["moves"])["card"].count("Your move") == 49


def test_of_200_npcs_only_the_open_sheet_is_built(monkeypatch):
    t, built, build = Sitting("karma"), [], picture.sheet_view
    t.play("\n".join(f"gm> npc Extra {n}: good" for n in range(200)))
    monkeypatch.setattr(picture, "sheet_view", lambda *given: built.append(given[-1].name) or build(*given))
    assert "Attributes" in regions(viewer_at(t, 1), ["sheet Extra 198"])["side"]
    assert built == ["Extra 198"]


@pytest.mark.parametrize(("conflicts", "on_the_loop"), [(1, True), (49, False)])
def test_only_a_small_table_is_drawn_on_the_event_loop(conflicts, on_the_loop):
    t, page = crowded_balance(conflicts), OpenPage()

    def thread_that_draws(viewer):
        assert finished(page.message(viewer, []))
        return threading.current_thread()

    assert asyncio.run(blocking.run(thread_that_draws, viewer_at(t, 1))) is not threading.current_thread()
    t.play("p0> burn #1 1 dharma")
    thread = asyncio.run(blocking.run(thread_that_draws, viewer_at(t, 1)))
    assert (thread is threading.current_thread()) == on_the_loop


def test_a_games_template_may_use_named_arguments_callers_and_a_sheets_data(tmp_path, monkeypatch):
    (tmp_path / "game.html").write_text(
        "{% macro box(class='plain') %}<b class={{ class }}>{{ caller(kwargs.n) }}</b>{% endmacro %}"
        "{% macro sheet(viewer, character, data) %}"
        "{% call(n) box(n=2) %}{{ data.description * n }} {{ viewer.picture.scales[0].dharma }}{% endcall %}"
        "{% endmacro %}"
    )
    game = replace(games.load("balance"), web=tmp_path, sheet_picture=lambda *_: None)
    monkeypatch.setattr(games, "load", lambda _: game)
    t, page = Sitting("balance"), OpenPage()
    t.play("ann> create Mira: <3")
    assert b"<b class=plain>&lt;3&lt;3 10</b>" in finished(page.message(viewer_at(t, 2), []))[0]
    t.play("ann> conflict: cross\nann> burn 1 dharma")
    assert b"&lt;3 9</b>" in finished(page.message(viewer_at(t, 2), []))[0]
