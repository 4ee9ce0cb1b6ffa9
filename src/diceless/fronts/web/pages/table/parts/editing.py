"""The things that a form can correct: a game's own, and those that every table has."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from diceless.fronts.web.pages.table.parts.hidden_npcs import hidden_names
from diceless.kit.commands import fields_of
from diceless.kit.editables import Editable
from diceless.kit.errors import Refused
from diceless.kit.images import described
from diceless.kit.text.names import clipped, listed
from diceless.service.adventures.preparing import CLEAR_FLAGS, SceneInfo
from diceless.service.read.scene_index import scenes_in, with_summaries
from diceless.service.read.views import View

_RECENT = 60
"""How many of the newest entries are searched for words that the seat could edit."""


class ChangedMeanwhile(Refused):
    """A form would overwrite a change that its writer has not seen. Sent again, starting from `now`, it may."""

    def __init__(self, now: dict[str, Any]) -> None:
        values = listed(f"“{clipped(described(str(each)), 300)}”" if each != "" else "empty" for each in now.values())
        super().__init__(f"While you were writing, this was changed. It is now {values}. Send again to replace that.")
        self.now = now


class Erased(Refused):
    """The words that a form edits have been erased since it was opened."""

    def __init__(self) -> None:
        super().__init__("This has been erased, so it cannot be edited. Your words are kept.")


def editables(view: View, verb: str, values: Mapping[str, Any]) -> list[Editable]:
    """Give what the command could correct, of the things that these values leave open."""
    return [each for each in _all(view, verb, values) if each.fits(values)]


def changes(view: View, verb: str, started: Mapping[str, Any], values: Mapping[str, Any]) -> Mapping[str, Any]:
    """Give the values for a command that changes only what was changed in a form."""
    if not started:
        return values
    found = editables(view, verb, values)
    if verb == "edit" and not found:
        raise Erased
    # If the thing is gone, a whole command lets the table say so, or that this very command arrived before.
    required = tuple(each.name for each in fields_of(view.grammar.command(verb)) if each.required)
    target = next(iter(found), Editable("", {}, {}, required))
    if now := target.overwritten(started, values):
        raise ChangedMeanwhile(now)
    changed = target.changes(started, values)
    if not any(value != "" for field, value in changed.items() if field not in target.picks):
        raise Refused("Nothing has been changed yet.")
    return changed


def is_plain(verb: str, values: Mapping[str, Any]) -> bool:
    """Is this an edit of words in one of the table's own lines, such as "12.2"? Those are not Markdown."""
    return verb == "edit" and "." in str(values.get("entry", ""))


def _all(view: View, verb: str, values: Mapping[str, Any]) -> Iterable[Editable]:
    if verb == "edit":
        return _words(view, str(values["entry"])) if "entry" in values else _own_words(view)
    if verb == "rename":
        own = (each.name for each in view.characters if view.me.role == "gm" or each.seat == view.me.id)
        hidden = hidden_names(view)
        return (Editable(name + " (hidden)" * (name in hidden), {"name": name}, {"to": name}) for name in own)
    if verb == "zone":
        return [Editable("", {}, {"name": view.zone or ""}, ("name",))]
    if verb == "notices":
        return [Editable("", {}, {"when": "when-needed" if view.every_post_since is None else "every-post"}, ("when",))]
    if verb == "rule":
        return (Editable(name, {"name": name}, {"value": now}, ("value",)) for name, now in view.rules.items())
    if verb == "deadline":  # Its first choice is the present deadline.
        return (Editable("", {}, {"when": now}, ("when",)) for now in _choices(view, verb, "when")[:1])
    if verb == "setting":
        return [Editable("", {}, {"text": view.threads[view.me.scene].text})]
    if verb == "summary":
        return _summaries(view, values.get("entry"))
    if verb == "tick":
        return (Editable(each.name, {"name": each.name}, {"value": each.value}) for each in view.counters)
    if verb == "edit-counter":
        return (Editable(each.name, {"name": each.name}, {"called": each.name}) for each in view.counters)
    if verb == "edit-prepared":
        return map(_prepared_scene, view.prepared_scenes())
    return view.editables(verb)


def _choices(view: View, verb: str, name: str) -> list[str]:
    command = view.grammar.command(verb)
    return view.choices(command, next(each for each in fields_of(command) if each.name == name))


def _summaries(view: View, entry: object) -> Iterable[Editable]:
    scenes = [each for each in scenes_in(view.feed) if entry in (None, each.entry)]
    for scene, now in with_summaries(view.feed, scenes[:_RECENT]):
        name = scene.title + " (private)" * bool(scene.scene)
        yield Editable(name, {"title": "", "entry": scene.entry}, {"text": now.text if now else ""})


def _prepared_scene(scene: SceneInfo) -> Editable:
    lists = {"cast": scene.cast, "handouts": scene.handouts}
    texts = {"named": scene.title, "text": scene.text, "notes": scene.notes}
    return Editable(scene.title, {"title": scene.title}, {**texts, **lists}, clear_flags=CLEAR_FLAGS)


def _words(view: View, label: str) -> Iterable[Editable]:
    """Give nothing if they have been erased."""
    with suppress(Refused):
        if text := view.feed.source(label):
            yield Editable(f"“{clipped(described(text))}”", {"entry": label}, {"text": text})


def _own_words(view: View) -> Iterable[Editable]:
    recent = view.feed.before(view.feed.last + 1, _RECENT)
    pieces = (piece for entry in reversed(recent) for piece in ((entry,) if entry.by else entry.words))
    return (words for each in pieces if each.author == view.me.id for words in _words(view, each.label))
