"""Moving people's words out of a log of schema 0001 or an export of version 1, and finding them in its entries.

It works on the stored JSON, and knows the events and the sentences of that release, which never change.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from diceless.kit.conflicts import first_number
from diceless.kit.text.names import clipped
from diceless.kit.words import PER_RECORD, Citation, styled, without_words
from diceless.store.games.words import WordsRow

Json = dict[str, Any]
Holder = tuple[str, int]

_NEW_TAGS = {
    "": ("table.scene-named", "table.scene-set", "table.orders-left"),
    "karma": ("sheet-written", "suggested", "declared", "reworded"),
    "balance": ("described", "conflict-opened", "amended", "facts-stated", "fact-returned"),
    "dharma": ("queued",),
}
_STYLES = {
    "karma": (
        ("sentence", ": "),
        ("300 sentence", ": "),
        ("300", ": "),
        ("120", "“"),
        ("", "— "),
        ("", "; "),
    ),
    "balance": (("quoted", " "), ("", "“"), ("80", "“")),
    "dharma": (("", "“"),),
}
"""How each game showed words, with what stood before them."""
_ONLY_TOLD = {
    "karma": (
        r"earns a point of Karma: (.+) (?:That makes \d+|It is lost, since the pool is full at \d+)\.$",
        r"^The GM overrules .+?: (.+)$",
        r" is alive after all: (.+)$",
        r"^The GM sends back .+? in conflict #\d+: (.+[.!?…][\"”’')]*) [^.!?…]+ must choose again\.$",
    ),
    "balance": (r"Reason: “(.+)”",),
    "dharma": (r"(?: vetoes [^“]+| objects[^“]*) \(“(.+)”\)",),
}
"""Reasons, which no event held."""
_SUGGESTIONS, _QUEUES = ("suggestions", 0), ("queues", 0)
_HELD = 300
_GIST = 100
_TAKES_BACK = " takes back: "


def _places(body: str, before: str, shown: str) -> Iterator[tuple[int, int]]:
    """Give each place where a text stands whole, straight after `before`."""
    start = 0
    while (found := body.find(before + shown, start)) >= 0:
        start, end = found + len(before), found + len(before + shown)
        if body[end : end + 1] in ("", " ", "\n", "”", ";"):
            yield start, end


@dataclass
class OldEntry:
    """An entry as it was stored. `WordExtractor.record` fills in the last two fields."""

    readers: tuple[int, ...]
    """Empty if it is public."""
    kind: str
    author: int
    by: str
    body: str
    scene: str
    scene_id: int = 0
    citations: list[Citation] = field(default_factory=list)


def _in_gist(entry: OldEntry, gist: str) -> Iterator[Citation]:
    """Move an entry's citations to its gist, which is its start on one line."""
    for each in entry.citations:
        start, end = (len(" ".join(text.split())) for text in (entry.body[: each.start + 1], entry.body[: each.end]))
        if start < len(gist):
            yield each._replace(start=start - 1, end=min(end, len(gist)))


class WordExtractor:
    """Give it one table's records in order."""

    def __init__(self, game: str) -> None:
        self._game = game
        self._moved = {f"{tag}.1": f"{tag}.2" for tag in (*_NEW_TAGS[""], *_NEW_TAGS.get(game, ()))}
        self._held: defaultdict[Holder, dict[tuple[object, str], WordsRow]] = defaultdict(dict)
        """The newest words of each conflict, sheet and so on, by whose or which they are, and by their text."""
        self._scenes: dict[int, Json] = {}
        self._gists: dict[str, list[Citation]] = {}
        """Where each summary of an action shows words. An undo's entry repeats it."""
        self._seq = self._seat = 0
        self._new: list[WordsRow] = []
        self._about: list[WordsRow] = []
        """The words that the present record's entries may show."""

    def record(self, seq: int, record: Json, entries: list[OldEntry]) -> list[WordsRow]:
        """Change a record and its entries in place, and give the words that were taken out."""
        self._seq, self._seat, self._new, self._about = seq, record["seat"], [], []
        for event in record.get("events", ()):
            if (tag := event["event"]) in self._moved:
                event["event"] = self._moved[tag]
                self._move(tag.removesuffix(".1"), event)
            self._note(event)
        for entry in entries:
            entry.scene_id = self._scene_of(entry)
            if entry.by:
                self._find_post(entry, record["verb"])
            elif entry.kind == "revision":
                self._find_undone(entry)
            else:
                self._find(entry)
        if action := record.get("action"):
            told = (each for each in entries if each.citations and clipped(each.body, _GIST) == action["gist"])
            if first := next(told, None):
                self._gists[action["gist"]] = list(_in_gist(first, action["gist"]))
                action["gist"] = clipped(without_words(first.body, tuple(first.citations)), _GIST)
        return self._new

    def _keep(self, text: str, author: int, copied_from: int | None = None) -> WordsRow:
        self._new.append(WordsRow(self._seq * PER_RECORD + len(self._new), author, text, copied_from))
        return self._new[-1]

    def _words(self, text: str, holder: Holder, slot: object = None) -> Json:
        """Give the reference to a text. One that has stood in the same place before is the same words."""
        if not text:
            return {"words": 0}
        held = self._held[holder]
        words = held[slot, text] = held.pop((slot, text)) if (slot, text) in held else self._keep(text, self._seat)
        if len(held) > _HELD:
            del held[next(iter(held))]
        self._about.append(words)
        return {"words": words.id}

    def _of(self, holder: Holder, slot: object = None) -> list[WordsRow]:
        """Give a holder's words, or those in one of its slots, newest first."""
        return [words for (its, _), words in reversed(self._held.get(holder, {}).items()) if slot in (None, its)]

    def _move(self, tag: str, event: Json) -> None:
        conflict = ("conflict", event.get("number", 0))
        match tag:
            case "table.scene-named":
                event["title"] = self._words(event.pop("name"), ("title", self._seq))
            case "table.scene-set":
                id, name = event["scene"], event.pop("name")
                earlier = {each["first_conflict"] for each in self._scenes.values()}
                first = self._scenes[id]["first_conflict"] if id in self._scenes else first_number(name, earlier)
                scene = {"id": id, "title": self._words(name, ("scene", id)), "members": event.pop("members")}
                event["scene"] = scene | {"first_conflict": first, "ended": event.pop("ended", False)}
                self._scenes[id] = event["scene"] | {"name": name}
            case "table.orders-left":
                event["orders"] = [self._words(order, ("orders", event["seat"])) for order in event["orders"]]
            case "sheet-written":
                sheet, holder = event["sheet"], ("sheet", event["character"])
                sheet["concept"] = self._words(sheet.get("concept", ""), holder)
                sheet["costs"] = [self._words(cost, holder) for cost in sheet.get("costs", ())]
            case "suggested":
                if asked := event["suggestion"]:
                    asked["text"] = self._words(asked["text"], _SUGGESTIONS, event["character"])
                self._about += self._of(_SUGGESTIONS, event["character"])
            case "declared" | "reworded":
                said = event["declaration"]
                said["goal"] = self._words(said["goal"], conflict, event["character"])
            case "described":
                event["description"] = self._words(event["description"], ("sheet", event["character"]))
            case "conflict-opened" | "amended":
                event["stakes"] = self._words(event["stakes"], conflict, "stakes")
            case "facts-stated" | "fact-returned":
                key = "facts" if "facts" in event else "kept"
                event[key] = [self._words(fact, conflict, "facts") for fact in event[key]]
            case "queued":
                plan = event["plan"]
                for old, new in (("unposted", "how"), ("fallback_unposted", "fallback_how")):
                    plan[new] = self._words(plan.pop(old, ""), _QUEUES, event["character"])

    def _note(self, event: Json) -> None:
        """Gather the older words that an event's entries may repeat."""
        tag = event["event"]
        if tag == "resolved.1" and self._game == "karma":
            result = event["result"]
            for each in sorted(result["standings"], key=lambda each: each["side"] != result["winner"]):
                self._about += self._of(("conflict", event["number"]), each["character"])
        elif tag == "unqueued.1":
            self._about += self._of(_QUEUES, event["character"])
        elif tag == "moved.1" and event.get("queued"):
            self._about += self._of(_QUEUES)

    def _scene_of(self, entry: OldEntry) -> int:
        named = [scene for scene in self._scenes.values() if entry.scene and scene["name"] == entry.scene]
        fitting = [scene for scene in named if set(scene["members"]) <= set(entry.readers)]
        return int((fitting or named)[-1]["id"]) if named else 0

    def _find_post(self, entry: OldEntry, verb: str) -> None:
        """Tie a post to the queued move or the standing order that made it."""
        own = (each for each in self._about if (each.text, each.author) == (entry.body, entry.author))
        words = next(own, None) if verb == "automatic" else None
        orders = self._of(("orders", entry.author)) if verb == "clock" else ()
        if entry.body and (order := next((each for each in orders if entry.body in each.text), None)):
            words = self._keep(entry.body, entry.author, order.id)
        if words:
            entry.citations = [Citation(0, len(entry.body), words.id, "", words.author)]

    def _find_undone(self, entry: OldEntry) -> None:
        who, takes_back, gist = entry.body.partition(_TAKES_BACK)
        shift = len(who + takes_back)
        entry.citations = [
            each._replace(start=each.start + shift, end=each.end + shift) for each in self._gists.get(gist, ())
        ]

    def _find(self, entry: OldEntry) -> None:
        body, found = entry.body, entry.citations

        def cite(start: int, end: int, words: WordsRow, style: str) -> bool:
            free = all(end <= each.start or start >= each.end for each in found)
            found.extend([Citation(start, end, words.id, style, words.author)] * free)
            return free

        for words in self._candidates(entry):
            if body == words.text or body == f"{words.text} ends. Everyone sees what you post again.":
                cite(0, len(words.text), words, "")
            for style, before in _STYLES.get(self._game, ()):
                if any(cite(*place, words, style) for place in _places(body, before, styled(words.text, style))):
                    break
        for pattern in _ONLY_TOLD.get(self._game, ()):
            reason = re.search(pattern, body, re.DOTALL)
            if reason and all(each.end <= reason.start(1) or each.start >= reason.end(1) for each in found):
                cite(*reason.span(1), self._keep(reason[1], self._seat), "")
        found.sort()

    def _candidates(self, entry: OldEntry) -> Iterable[WordsRow]:
        """Give the record's own words, then those of each conflict that the entry names, and of open suggestions."""
        holders = [("conflict", int(number)) for number in re.findall(r"#(\d{1,9})", entry.body)]
        holders += [_SUGGESTIONS] * ("must rule on what" in entry.body)
        return dict.fromkeys((*self._about, *(words for holder in holders for words in self._of(holder))))
