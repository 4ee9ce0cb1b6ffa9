"""Recording which texts show which pictures, in the transaction that saves those texts.

A text shows a picture only if its writer could see that picture then. So a path that was once seen opens nothing.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec.structs import astuple

from diceless.kit.commands import Command
from diceless.kit.images import names_in
from diceless.kit.pages import StoredPage, Version
from diceless.kit.words import PER_RECORD, Words
from diceless.service.images.visibility import seen_among
from diceless.service.notebook.access import Access
from diceless.store.database import Database
from diceless.store.games.log import Changes
from diceless.store.images import uses
from diceless.store.images.changes import ImageChanges
from diceless.store.images.uses import Edited, Holder, Use
from diceless.table.deciding import AddressedMessage, Decider
from diceless.table.table import Table


class Sight:
    """Which pictures the seats may see before a command, so that no text can vouch for itself."""

    def __init__(self, db: Database, table_id: int, table: Table) -> None:
        self.db, self._id, self.table = db, table_id, table
        self._seen: dict[tuple[int, str], bool] = {}
        self.typed: set[str] | None = None
        """The pictures that the command names, if it is a typed one."""

    def expect(self, seat: int, command: Command[Any]) -> None:
        self.typed = names_in("\n".join(each for each in astuple(command) if isinstance(each, str)))
        self.db.expect(partial(self.among, seat, self.typed))

    def among(self, seat: int, names: set[str]) -> set[str]:
        if asked := {name for name in names if (seat, name) not in self._seen}:
            found = seen_among(self.db, self._id, self.table, seat, asked)
            self._seen |= {(seat, name): name in found for name in asked}
        return {name for name in names if self._seen[seat, name]}


class Uses:
    """Adds to a write."""

    def __init__(self, sight: Sight, changes: Changes) -> None:
        self._sight, self._changes = sight, changes
        self._images = changes.images = changes.images or ImageChanges()

    def record(self, decider: Decider, seat: int) -> None:
        """Record all the texts of a command, once its words are among the changes."""
        seq, new_words = decider.table.seq, [row for row in self._changes.words if row.id in decider.kept]
        for told in decider.told:
            self._sight.db.expect(*(partial(self._shown_by, words) for words, _ in _cited_pictures(told)))
        texts = (*(row.text for row in new_words), *(told.message.text for told in decider.told))
        self._seen(seat, names_in("\n".join(texts)))  # One query for them all.
        for row in new_words:
            self._show(Holder("words", row.id), self._seen(row.author, names_in(row.text)))
        for revision in decider.revisions:
            shown = self._seen(seat, names_in(revision.text or ""))
            self._replace(Holder("post", revision.origin, revision.part), revision.pictures, shown)
        for changed in decider.rewordings:
            self._reword(changed, seat)
        for part, told in enumerate(decider.told):
            self._tell(Holder("post", seq, part), told)
        for change in decider.pages:
            for version in change.versions:
                self._write_page(change.page, version, decider)

    def _replace(self, holder: Holder, before: frozenset[str], shown: set[str]) -> None:
        if before:
            self._images.uses = {use for use in self._images.uses if use.by != holder}
            self._images.dropped.add(holder)
        self._show(holder, shown)

    def _show(self, holder: Holder, names: set[str], cited_in: int = 0) -> None:
        self._images.uses |= {Use(holder, name, cited_in) for name in names}

    def _shown_by(self, words: Holder) -> set[str]:
        unsaved = {use.name for use in self._images.uses if use.by == words}
        if words.holder // PER_RECORD > self._changes.after or words in self._images.dropped:
            return unsaved
        return unsaved | uses.names(self._sight.db, self._changes.table, words)

    def _seen(self, seat: int, names: set[str]) -> set[str]:
        new = names & {each.name for each in self._images.added}
        return new | self._sight.among(seat, names - new)

    def _reword(self, changed: Words, seat: int) -> None:
        if was := self._changes.places.get(changed.id):
            holder, named = Holder("words", changed.id), names_in(changed.text)
            self._replace(holder, was.pictures, shown := named & was.pictures | self._seen(seat, named - was.pictures))
            for row in was.rows:
                self._show(holder, shown, row.origin)

    def _write_page(self, page: StoredPage, version: Version, decider: Decider) -> None:
        """A picture that was not typed comes from an earlier version, by a merge or by restoring that."""
        holder, named = Holder(version.part, page.id, version.number), names_in(version.text)
        if version.number == 1 or not named:
            self._show(holder, self._seen(version.author, named))
            return
        typed = named if self._sight.typed is None else named & self._sight.typed
        first = Access(decider.context(version.author)).first_version(page, version.part) or version.number
        self._images.edited.append(Edited(holder, named, self._seen(version.author, typed), first))

    def _tell(self, post: Holder, told: AddressedMessage) -> None:
        """Cited words bring their own pictures, whoever's command tells them. The rest of a post is its author's."""
        for words, named in _cited_pictures(told):
            self._show(words, named & self._shown_by(words), cited_in=post.holder)
        if told.message.by:
            text = told.message.text
            for cited in reversed(told.citations):
                text = f"{text[: cited.start]}\n{text[cited.end :]}"
            self._show(post, self._seen(told.author, names_in(text)))


def _cited_pictures(told: AddressedMessage) -> Iterator[tuple[Holder, set[str]]]:
    for cited in told.citations:
        if named := names_in(told.message.text[cited.start : cited.end]):
            yield Holder("words", cited.words), named
