"""The items in which ranks and edits are typed, such as “Law (knowledge) good”."""

import re
from typing import get_args

from msgspec import Struct

from diceless.games.karma.state import Kind, Mark
from diceless.kit.errors import Refused
from diceless.kit.text.folding import QUOTES
from diceless.kit.text.names import clipped, match

_KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
_MARKS: dict[str, Mark] = {"tag": "tag", "tank": "tank", "plain": ""}
_LABEL = re.compile(r"\( ?(\w+) ?\)(?![^\"“”]*[\"”][^\"“”]*$)")  # In brackets, but not inside a quoted name.
_LAST_WORD = re.compile(r" ?[:=] ?(?=\w+$)")  # People also write "Might: good" and "Might=good".


class Item(Struct, frozen=True):
    """One item of a list, such as "Law (knowledge) good": a name, labels in brackets, and a last word."""

    name: str
    value: str
    kind: Kind | None = None
    mark: Mark | None = None


def read_item(typed: str) -> Item:
    text = " ".join(typed.split())
    if len(text) > 200:
        raise Refused(f"“{clipped(text, 40)}” is too long for a name and a rank. Put commas between the items.")
    kind, mark = None, None
    for label in reversed(list(_LABEL.finditer(text))):
        if word := match(label[1], [*_KINDS, *_MARKS], "kind of Trait"):
            kind, mark = _KINDS.get(word, kind), _MARKS.get(word, mark)
            text = f"{text[: label.start()]} {text[label.end() :]}"
    name, _, value = _LAST_WORD.sub(" ", " ".join(text.split()).rstrip(".")).rpartition(" ")
    if not name and (kind or mark):
        raise Refused(f"“{clipped(typed)}” needs both a name and a rank, such as “Law (knowledge) good”.")
    return Item(name, value, kind, mark)


def quoted_name(name: str) -> str:
    """Quote a name, so that `set` takes it as spelled. A name that holds quotes already cannot be quoted."""
    return name if any(mark in name for mark in QUOTES) else f'"{name}"'
