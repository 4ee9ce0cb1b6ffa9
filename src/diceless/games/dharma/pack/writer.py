"""Writing a pack back as the TOML that `reader` reads."""

import json
import re
from typing import Any

import tomli_w
from msgspec import to_builtins

from diceless.games.dharma.pack.model import Opponent, Pack, Technique, Which
from diceless.games.dharma.pack.reader import shipped_pack
from diceless.kit import limits


def text(pack: Pack) -> str:
    """Give a file that can be read again. It is laid out for people to read, unless that would pass the size limit."""
    whole = document(pack)
    if len((laid_out := tomli_w.dumps(whole)).encode()) <= limits.PACK:
        return laid_out
    ours = shipped_pack()
    sections = ("qualities", "techniques", "backgrounds", "opponents")
    extends = all(getattr(ours, each).keys() <= getattr(pack, each).keys() for each in sections)
    return _tight(_beyond(whole, document(ours)) if extends and size(pack) > limits.PACK else whole)


def size(pack: Pack) -> int:
    """Give the fewest bytes that hold the whole pack."""
    if "size" not in vars(pack):
        vars(pack)["size"] = len(_tight(document(pack)).encode())
    return int(vars(pack)["size"])


def _beyond(whole: dict[str, Any], ours: dict[str, Any]) -> dict[str, Any]:
    """Give a document that extends the shipped pack, without what that already holds."""
    lists = {key: [each for each in whole[key] if each not in ours[key]] for key in ours if isinstance(ours[key], list)}
    described = dict.fromkeys(ours["descriptions"], "") | whole["descriptions"]
    changed = {name: words for name, words in described.items() if words != ours["descriptions"].get(name)}
    own = {key: whole[key] for key in ("name", "text") if whole[key] != ours[key]}
    return {"extends": "shipped", **own, "descriptions": changed, **lists}


def _tight(whole: dict[str, Any]) -> str:
    return "\n".join(f"{key}={_inline(value)}" for key, value in whole.items() if value not in ([], {}))


def _inline(value: object) -> str:
    if isinstance(value, dict):
        keys = (key if re.fullmatch(r"[\w-]+", key, re.ASCII) else _inline(key) for key in value)
        return "{" + ",".join(f"{key}={_inline(each)}" for key, each in zip(keys, value.values(), strict=True)) + "}"
    if isinstance(value, (list, tuple)):
        return f"[{','.join(map(_inline, value))}]"
    forms = [json.dumps(value, ensure_ascii=False)]
    if isinstance(value, str) and value.isprintable():  # A literal string needs no backslashes.
        forms += [f"{quote}{value}{quote}" for quote in ("'", "'''") if quote not in value]
    return min(forms, key=len)


def document(pack: Pack) -> dict[str, Any]:
    return {
        "name": pack.name,
        "text": pack.text,
        "attainments": pack.of_kind("attainment"),
        "attachments": pack.of_kind("attachment"),
        "descriptions": {each.name: each.text for each in pack.qualities.values() if each.text},
        "techniques": list(map(_technique, pack.techniques.values())),
        "backgrounds": to_builtins([*pack.backgrounds.values()]),
        "opponents": list(map(_opponent, pack.opponents.values())),
        "monks": to_builtins([*pack.monks.values()]),
    }


def _opponent(opponent: Opponent) -> dict[str, Any]:
    """msgspec leaves out a default only if it is the very same object, which a stored text is not."""
    return {key: value for key, value in to_builtins(opponent).items() if (key, value) != ("strength", "adept")}


def _technique(technique: Technique) -> dict[str, Any]:
    entry: dict[str, Any] = to_builtins(technique)
    entry["from"] = entry.pop("sources")
    if technique.per:
        entry["each"] = technique.each
    return entry | {key: write_which(getattr(technique, key)) for key in ("per", "closes", "opens") if key in entry}


def write_which(which: Which) -> str:
    return " ".join(filter(None, (which.whose, which.state, which.kind or "quality")))
