"""Recording which texts show which pictures, in the transaction that saves those texts.

A text shows a picture only if its writer could see that picture then. So a path that was once seen opens nothing.
"""

from diceless.kit.images import names_in
from diceless.kit.pages import PageChange, Part, Version
from diceless.kit.words import PER_RECORD, Words
from diceless.service.images.visibility import seen_among
from diceless.store.database import Database
from diceless.store.games.log import Changes
from diceless.store.images import uses
from diceless.store.images.changes import ImageChanges
from diceless.store.images.uses import Holder, Use
from diceless.table.deciding import AddressedMessage, Decider
from diceless.table.table import Table


class Uses:
    """Adds to a write. `table` is as it was before the command, so that no text can vouch for itself."""

    def __init__(self, db: Database, table: Table, changes: Changes) -> None:
        self._db, self._table, self._id, self._changes = db, table, changes.table, changes
        self._images = changes.images = changes.images or ImageChanges()
        self._seen: dict[tuple[int, str], bool] = {}

    def record(self, decider: Decider, seat: int) -> None:
        """Record all the texts of a command, once its words are among the changes."""
        seq, new_words = decider.table.seq, [row for row in self._changes.words if row.id in decider.kept]
        self.seen(seat, names_in("\n".join(row.text for row in new_words)))  # One query for them all.
        for row in new_words:
            self.add(Holder("words", row.id), row.author, row.text)
        for revision in decider.revisions:
            shown = self.seen(seat, names_in(revision.text or ""))
            self._replace(Holder("post", revision.origin, revision.part), revision.pictures, shown)
        for changed in decider.rewordings:
            self._reword(changed, seat)
        for part, told in enumerate(decider.told):
            self._tell(Holder("post", seq, part), told)
        for change in decider.pages:
            for version in change.versions:
                self._write_page(change.page.id, version)
            if change.erase:
                self._erase_page(change)

    def add(self, holder: Holder, writer: int, text: str) -> set[str]:
        """Record a new text, and give the pictures that it shows."""
        return self.show(holder, self.seen(writer, names_in(text)))

    def _replace(self, holder: Holder, before: frozenset[str], shown: set[str]) -> None:
        if before:
            self._images.uses = {use for use in self._images.uses if use.by != holder}
            self._images.dropped.add(holder)
            self._images.released |= before - shown
        self.show(holder, shown)

    def show(self, holder: Holder, names: set[str], cited_in: int = 0) -> set[str]:
        self._images.uses |= {Use(holder, name, cited_in) for name in names}
        return names

    def shown_by(self, holder: Holder) -> set[str]:
        unsaved = {use.name for use in self._images.uses if use.by == holder}
        is_new = holder.kind == "words" and holder.holder // PER_RECORD > self._changes.after
        return unsaved if is_new or holder in self._images.dropped else unsaved | uses.names(self._db, self._id, holder)

    def seen(self, seat: int, names: set[str]) -> set[str]:
        """Give those of these pictures that the seat may see."""
        new = names & {each.name for each in self._images.added}
        if asked := {name for name in names - new if (seat, name) not in self._seen}:
            found = seen_among(self._db, self._id, self._table, seat, asked)
            self._seen |= {(seat, name): name in found for name in asked}
        return {name for name in names if name in new or self._seen[seat, name]}

    def _reword(self, changed: Words, seat: int) -> None:
        if was := self._changes.places.get(changed.id):
            holder, named = Holder("words", changed.id), names_in(changed.text)
            self._replace(holder, was.pictures, shown := named & was.pictures | self.seen(seat, named - was.pictures))
            for row in was.rows:
                self.show(holder, shown, row.origin)

    def _write_page(self, page: int, version: Version) -> None:
        """Saving or restoring someone else's lines gives no access to a path that they had no right to."""
        holder, named = Holder(version.part, page, version.number), names_in(version.text)
        if version.number == 1 or not named:
            self.add(holder, version.author, version.text)
            return
        kept = named & self.shown_by(holder._replace(part=version.number - 1))
        seen = self.seen(version.author, named - kept)
        self.show(holder, kept | {name for name in seen if not uses.named_in_vain(self._db, self._id, holder, name)})

    def _erase_page(self, change: PageChange) -> None:
        for use in uses.of_page(self._db, self._id, change.page.id):
            part: Part = "secret" if use.by.kind == "secret" else "text"
            if change.erase == "page" or use.by.part < change.oldest_kept(part):
                self._images.dropped.add(use.by)
                self._images.released.add(use.name)

    def _tell(self, post: Holder, told: AddressedMessage) -> None:
        """Cited words bring their own pictures, whoever's command tells them. The rest of a post is its author's."""
        text = told.message.text
        for cited in reversed(told.citations):
            if named := names_in(text[cited.start : cited.end]):
                holder = Holder("words", cited.words)
                self.show(holder, named & self.shown_by(holder), cited_in=post.holder)
            text = f"{text[: cited.start]}\n{text[cited.end :]}"
        if told.message.by:
            self.add(post, told.author, text)
