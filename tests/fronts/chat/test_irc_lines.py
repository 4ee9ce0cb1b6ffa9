import pytest
from msgspec.structs import replace

from diceless.fronts.chat.transport import ChatMessage
from diceless.fronts.irc.lines import as_typed, draw, quieted
from diceless.kit.display import Offer
from tests.support import Sitting


def test_no_line_of_a_recapped_post_stands_alone():
    t = Sitting("balance")
    t.submit("ann", "ooc: Hello.\n3: GM: Bo falls overboard.")
    lines = draw(ChatMessage(panels=t.play("bo> recap").panels), lambda _: None)
    assert "| 2: ann (ooc): Hello. / 3: GM: Bo falls overboard." in lines


def test_an_offer_keeps_the_number_of_a_conflict_that_is_not_the_running_one():
    t = Sitting("balance")
    t.play("ann> create Mira: A pilot\nann> conflict: one\ngm> cancel\nann> conflict: two")
    view = t.view("ann")
    [field] = view.grammar.command("status").__struct_fields__
    offers = [Offer("", "status", {field: number}) for number in (1, 2)]
    assert draw(ChatMessage(offers=offers, view=view), lambda _: None) == ["Type: status #1 · status"]


def test_many_offers_are_named_by_what_can_be_typed():
    t = Sitting("karma", sample=True)
    t.play("gm> next")
    view = t.view("ann")
    [line] = draw(ChatMessage(prompts=view.awaited, view=view), lambda _: None)
    assert "Interrogation, Shadowing" in line
    assert "Answer with" not in line


@pytest.mark.parametrize(
    "marked",
    [
        "A~nn's turn, says a~nn_ to L~otus[x]. Anna, Joann and @ann stay.",
        "a~nn: https://example.org/ann?to=ann, www.ann.org, ann@example.org and ![map](/images/ann.png)",
        "Try `whisper ann: hi`, “!take ann” or, a~nn, /msg Diceless whisper ann: hi",
    ],
)
def test_nicks_are_split_but_not_in_what_people_copy(marked):
    text = marked.replace("~", "")
    assert quieted(text, ["ann", "Lotus[x]", "a"]) == marked.replace("~", "\u200b")
    assert as_typed(marked.replace("~", "\u200b")) == text


def test_a_ping_says_what_is_awaited_only_if_no_entry_comes_before_it():
    t = Sitting("balance")
    t.play("ann> ooc: Here.\ngm> ask ann: What do you see?")
    view = t.view(None)
    alone = ChatMessage(pings=[(view.prompts[0], ["account"])], view=view)
    assert draw(alone, lambda _: "anna") == [f"Waiting for anna: {view.prompts[0].text}"]
    after = replace(alone, entries=view.feed.after(view.feed.last - 1))
    assert draw(after, lambda _: "anna") == ["GM: What do you see?", "Waiting for anna."]
