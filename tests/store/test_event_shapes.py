"""Every event's stored shape and defaults are pinned, so that no renamed field silently changes an old game.

`python -m tests.store.test_event_shapes` adds the shapes of new events. It never changes one that is pinned: a new
shape is a new version of the event, with a migration for the old.
"""

import json
from functools import cache
from pathlib import Path

import msgspec
import pytest
from msgspec import inspect

from diceless import games
from diceless.service.cache.serialization import dump
from diceless.table.history import Record
from diceless.table.table import EVENTS

PINNED = Path(__file__).parents[1] / "fixtures" / "event-shapes.json"


def shape(kind):
    match kind:
        case inspect.StructType():
            fields = {field.encode_name: field_shape(field) for field in kind.fields}
            return {"as an array": list(fields.items())} if kind.array_like else fields
        case inspect.UnionType():
            return {"one of": sorted(map(shape, kind.types), key=repr)}
        case inspect.LiteralType():
            return {"one of": sorted(kind.values)}
        case inspect.DictType():
            return {"keys": shape(kind.key_type), "values": shape(kind.value_type)}
        case inspect.TupleType():
            return list(map(shape, kind.item_types))
        case inspect.CollectionType():
            return {"list of": shape(kind.item_type)}
        case inspect.CustomType():
            return kind.cls.__name__
        case inspect.Metadata():
            return shape(kind.type)
    return type(kind).__name__.removesuffix("Type").lower()


def field_shape(field):
    if field.required:
        return shape(field.type)
    default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
    return {"type": shape(field.type), "default": dump(default)}


@cache
def shapes():
    events = {"table": EVENTS} | {name: games.load(name).events for name in games.NAMES}
    found = {f"{owner} {each.__struct_config__.tag}": each for owner, its in events.items() for each in its}
    return json.loads(
        json.dumps({tag: shape(inspect.type_info(each)) for tag, each in (found | {"record": Record}).items()})
    )


def pinned():
    return json.loads(PINNED.read_text(encoding="utf-8"))


@pytest.mark.parametrize("tag", shapes() | pinned())
def test_an_event_keeps_its_stored_shape(tag):
    assert tag in pinned(), "Pin it with: python -m tests.store.test_event_shapes"
    assert shapes().get(tag) == pinned()[tag]


if __name__ == "__main__":
    lines = (f"{json.dumps(tag)}: {json.dumps(each)}" for tag, each in (shapes() | pinned()).items())
    PINNED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
