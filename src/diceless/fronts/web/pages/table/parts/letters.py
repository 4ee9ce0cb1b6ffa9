"""Letters for the long numbers of private conflicts, in whatever the table's or a game's templates have drawn."""

import re

from markupsafe import Markup

from diceless.kit.conflicts import LONG_NUMBER
from diceless.service.read.views import View

_SENT_BACK = re.compile(r'((?<!data-alert)(?<!aria-label)="[^"]*"|<textarea.*?</textarea>)', re.S)
"""Attributes that nobody reads, and text that is being edited. Commands are made from these, so they keep numbers."""


def with_letters(view: View, html: Markup) -> Markup:
    if not (view.has_letters and LONG_NUMBER.search(html)):
        return html
    return Markup("".join(part if at % 2 else view.lettered(part) for at, part in enumerate(_SENT_BACK.split(html))))
