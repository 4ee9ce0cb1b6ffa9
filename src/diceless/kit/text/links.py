"""Links to pages of the notebook: `[[Title]]`, `[[Title|label]]` and `[[Title#heading]]`."""

import re
from typing import NamedTuple

from diceless.kit.images import described
from diceless.kit.text.names import fold
from diceless.kit.text.spoilers import covered

LINK = re.compile(r"\[\[(?P<target>[^\[\]|\n]{1,300}?)(?:\\?\|(?P<label>[^\[\]\n]{1,300}))?\]\]")
"""In a Markdown table, the bar has a backslash before it."""
_BEFORE_HEADING = re.compile(r"(?<=\S)#\^?")


class Link(NamedTuple):
    target: str
    labelled: bool = False
    """Its readers see a label in place of the target, which may be a secret."""

    @classmethod
    def of(cls, found: re.Match[str]) -> "Link":
        return cls(found["target"].strip(), bool((found["label"] or "").strip()))


def titles_meant(target: str) -> list[str]:
    """Give the folded titles that a link could mean, likeliest first. It may add a heading, a folder or ".md"."""
    path = target.partition("#")[0].strip().removesuffix(".md")
    return list(dict.fromkeys(filter(None, map(fold, (target, path, path.rpartition("/")[2])))))


def links_in(text: str) -> set[Link]:
    return set(map(Link.of, LINK.finditer(text)))


def label_of(link: re.Match[str]) -> str:
    typed = (link["label"] or "").strip()
    return typed or _BEFORE_HEADING.sub(" › ", link["target"].strip().removeprefix("#")) or link[0]


def labelled(text: str) -> str:
    """Give a text with each link as its label, for where Markdown is not rendered."""
    return LINK.sub(label_of, text) if "[[" in text else text


def without_hidden_titles(text: str) -> str:
    """Give a text with just the label of each link that has one, since the title behind it may be a secret."""
    return LINK.sub(lambda link: label_of(link) if link["label"] else link[0], text) if "[[" in text else text


def as_plain_text(text: str) -> str:
    """Like `labelled`, for an excerpt: with each picture as its description, and each spoiler covered."""
    return covered(labelled(described(text)))
