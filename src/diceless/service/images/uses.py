"""Recording which texts show which pictures, in the transaction that saves those texts.

A text shows a picture only if its writer could see that picture then. So a path that was once seen opens nothing.
"""

from diceless.kit.images import names_in
from diceless.kit.pages import PageChange, Part, Version
from diceless.kit.words import Words
from diceless.service.images.visibility import may_see
from diceless.store.database import Database
from diceless.store.games import feeds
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

    def record(self, decider: Decider, seat: int) -> None:
        """Record all the texts of a command, once its words are among the changes."""
        seq = decider.table.seq
        for row in self._changes.words:
            if row.id in decider.kept:
                self.add(Holder("words", row.id), row.author, row.text)
        for revision in decider.revisions:
            self.replace(Holder("post", revision.origin, revision.part), seat, revision.text or "")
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
        return self.show(holder, {name for name in names_in(text) if self.may_see(writer, name)})

    def replace(self, holder: Holder, writer: int, text: str) -> set[str]:
        """Like `add`, for a text that is changed, or erased by an empty one."""
        before = self.shown_by(holder)
        shown = {name for name in names_in(text) if name in before or self.may_see(writer, name)}
        if before:
            self._images.uses = {use for use in self._images.uses if use.by != holder}
            self._images.dropped.add(holder)
            self._images.released |= before - shown
        return self.show(holder, shown)

    def show(self, holder: Holder, names: set[str], cited_in: int = 0) -> set[str]:
        self._images.uses |= {Use(holder, name, cited_in) for name in names}
        return names

    def shown_by(self, holder: Holder) -> set[str]:
        unsaved = {use.name for use in self._images.uses if use.by == holder}
        return unsaved if holder in self._images.dropped else unsaved | uses.names(self._db, self._id, holder)

    def may_see(self, seat: int, name: str) -> bool:
        is_new = any(each.name == name for each in self._images.added)
        return is_new or may_see(self._db, self._id, self._table, seat, name)

    def _reword(self, changed: Words, seat: int) -> None:
        holder = Holder("words", changed.id)
        if shown := self.replace(holder, seat, changed.text):
            for row in feeds.citing(self._db, self._id, changed.id):
                self.show(holder, shown, row.origin)

    def _write_page(self, page: int, version: Version) -> None:
        """Saving or restoring someone else's lines gives no access to a path that they had no right to."""
        holder, named = Holder(version.part, page, version.number), names_in(version.text)
        if version.number == 1 or not named:
            self.add(holder, version.author, version.text)
            return
        kept = named & self.shown_by(holder._replace(part=version.number - 1))
        seen = (name for name in named - kept if self.may_see(version.author, name))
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
