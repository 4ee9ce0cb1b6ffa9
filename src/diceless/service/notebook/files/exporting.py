"""Writing the pages that a seat may see as a vault. A secret part becomes a %%comment%%, which Obsidian hides."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from diceless.kit import images
from diceless.kit.errors import NotFound
from diceless.kit.text.links import LINK, Link, links_in
from diceless.kit.text.names import fold, spare_name
from diceless.service.notebook.access import Page
from diceless.service.notebook.files.vault import with_comment
from diceless.service.notebook.notebook import Notebook
from diceless.service.service import Service

PICTURES = "attachments"

# A file's name gets the wide forms of these, which fold back to them, so links still match after an import.
_UNFIT = re.compile(r'[\\/:*?"<>|#^\[\]]|^\.|\.$')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)|__macosx$", re.I)


def export_pages(service: Service, table: str, seat: int, out: IO[bytes]) -> None:
    notebook = service.view(table, seat).notebook
    with ZipFile(out, "w") as zipped:
        writer = VaultWriter(zipped, lambda name: service.images.read(table, seat, name))
        writer.add_pages(notebook, notebook.pages())


class VaultWriter:
    def __init__(self, zipped: ZipFile, read_picture: Callable[[str], bytes]) -> None:
        self._zipped, self._read_picture = zipped, read_picture
        self._pictures: dict[str, bool] = {}

    def add(self, path: str, content: str | bytes) -> None:
        """Files carry no date, so that nothing tells when a page was written."""
        member = ZipInfo(path)
        member.external_attr = 0o644 << 16
        self._zipped.writestr(member, content, ZIP_DEFLATED if isinstance(content, str) else ZIP_STORED)

    def add_pages(self, notebook: Notebook, pages: list[Page]) -> dict[str, str]:
        """Write pages, and give each one's title as a file, by name."""
        stems: dict[str, str] = {}
        taken: set[str] = set()
        for page in pages:
            stem = _file_name(page.name)
            stems[page.name] = spare_name(stem, taken) if fold(stem) in taken else stem
            taken.add(fold(stems[page.name]))
        for page in pages:
            text = notebook.copy_of(page).text
            if page.sees_secret or notebook.access.ctx.is_gm:  # A player's own comments are in the text, and stay so.
                text = with_comment(text, notebook.text(page, "secret").text if page.sees_secret else "")
            linked = notebook.linked_from(page, links_in(text))
            text = _relinked(text, {link: stems[each.name] for link, each in linked.items() if each.name in stems})
            folders = "".join(f"{_file_name(name)}/" for name in page.folder.split("/") if name)
            path = f"{folders}{stems[page.name]}.md"
            self.add(path, self.with_pictures(text, path) + "\n")
        return stems

    def with_pictures(self, text: str, path: str) -> str:
        """Add the pictures that a file's text shows, and give the text with their addresses in the zip."""

        def moved(picture: images.Shown) -> str:
            if not self._add_picture(picture.name):
                return picture.description
            start = images.markdown(picture.name, picture.alt).removesuffix(f"{picture.path})")
            return f"{start}{'../' * path.count('/')}{PICTURES}/{picture.name})"

        return images.replaced(text, moved)

    def _add_picture(self, name: str) -> bool:
        if name not in self._pictures:
            self._pictures[name] = False
            with suppress(NotFound):
                self.add(f"{PICTURES}/{name}", self._read_picture(name))
                self._pictures[name] = True
        return self._pictures[name]


def _file_name(name: str) -> str:
    fit = _UNFIT.sub(lambda found: chr(ord(found[0]) + 0xFEE0), name)
    return f"_{fit}" if _DEVICE.match(fit) else fit


def _relinked(text: str, stems: dict[Link, str]) -> str:
    """Point each link at its page's file, which may have another name, and keep the words that the link shows."""

    def relink(link: re.Match[str]) -> str:
        target, stem = link["target"], stems.get(Link.of(link))
        if stem is None or target.partition("#")[0].strip().casefold() == stem.casefold():
            return link[0]
        start = link.string.rfind("\n", 0, link.start()) + 1
        bar = "\\|" if link.string.startswith("|", start) else "|"
        return f"[[{stem}{bar}{link['label'] or target}]]"

    return LINK.sub(relink, text)
