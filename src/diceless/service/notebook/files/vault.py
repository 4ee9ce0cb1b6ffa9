"""Reading a folder of Markdown, which Obsidian calls a vault. A file's name is its title."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from diceless.kit import images, limits
from diceless.kit.context import Context
from diceless.kit.errors import Refused, Unreadable
from diceless.kit.pages import FormerTitle, PageChange, Part, StoredPage
from diceless.kit.text.files import decode
from diceless.kit.text.links import LINK
from diceless.kit.text.names import clipped, fold, spare_name
from diceless.service.notebook.changes import folder_path, new_title, with_texts
from diceless.service.notebook.files.archive import Archive

Pictures = Callable[[str], str | None]
"""From a picture's path in the archive to the name under which it is stored; None if it cannot be."""

_PAGE = re.compile(r"\.(?:md|markdown)\Z", re.I)
_PICTURE = re.compile(r"\.(?:jpe?g|jfif|png|webp|gif|hei[cf]|avif)\Z", re.I)
_CODE = r"(?P<code>^ {0,3}(?P<fence>```|~~~)(?s:.*?)(?:\n {0,3}(?P=fence)|\Z)|`[^`\n]{1,500}`)"
_COMMENT = re.compile(_CODE + r"|%%(?P<comment>(?s:.*?))(?:%%|\Z)", re.M)
_REFERENCE = re.compile(
    rf"{_CODE}|!{LINK.pattern}|(?P<embed>!?)(?<!\\)\[(?P<words>(?:[^\[\]\\\n]|\\.){{0,1000}})\]"
    r"""\((?:<(?P<spaced>[^<>\n]{1,500})>|(?P<path>(?:[^()"\n]|\([^()\n]{0,50}\)){1,500}?))(?: "[^"\n]{0,300}")?\)""",
    re.M,
)
_PERCENTS = re.compile(_CODE + "|%(?=%)", re.M)
_SIZE = re.compile(r"(?:^|\\?\|)\d+(?:x\d+)?\Z")


class PageFile(NamedTuple):
    title: str
    folder: str = ""
    text: str = ""
    secret: str = ""
    former_titles: tuple[str, ...] = ()
    """What links in other files may call it, if its title had to differ from its file's name."""

    @property
    def texts(self) -> dict[Part, str]:
        return {"text": self.text, "secret": self.secret} if self.secret else {"text": self.text}

    def as_new(self, id: int, ctx: Context) -> PageChange:
        """Give the change that adds it as a page of this seat. Ids follow on from `Setup.last_page`."""
        former = tuple(map(FormerTitle, self.former_titles))
        return with_texts(StoredPage(id, ctx.me.id, self.title, self.folder, former_titles=former), ctx, self.texts)


class Vault:
    def __init__(self, archive: Archive, under: str = "") -> None:
        """The pages are those `under` a folder, which is "" or ends in a slash. Pictures may be anywhere."""
        self._archive, self._under = archive, under
        self._paths = _lookup(archive.paths, str)
        deepest_first = sorted(archive.paths, key=lambda path: -path.count("/"))
        self._by_name = _lookup(deepest_first, posixpath.basename)
        self._titles = _titles([path for path in archive.paths if path.startswith(under) and _PAGE.search(path)])
        self.missing: dict[str, None] = {}
        """What the pages embed that is not there, or is neither a page nor a picture."""

    def pages(self, pictures: Pictures, secrets: bool = True) -> Iterator[PageFile]:
        """Read each page. With `secrets`, its %%comments%%, which Obsidian hides, become its secret part."""
        left = limits.ARCHIVE_TEXT
        for path, title in self._titles.items():
            text = decode(self._archive.read(path, 4 * limits.PAGE), clipped(path))
            text = re.sub(r"\r\n?", "\n", text).strip()
            if "\0" in text:
                raise Unreadable(f"{clipped(path)} is not UTF-8 text. Save it as UTF-8, and try again.")
            if (left := left - len(text)) < 0:
                raise Unreadable(
                    f"Those pages pass the limit of {limits.ARCHIVE_TEXT:,} characters. Import them in parts."
                )
            text, last = _without_last_comment(text) if secrets else (text, "")
            text = self.converted(text, path, pictures)
            text, secret = without_comments(text) if secrets else (text, "")
            secret = f"{secret}\n\n{self.converted(last, path, pictures)}".strip()
            if max(len(text), len(secret)) > limits.PAGE:
                raise Unreadable(f"{clipped(path)} is longer than the limit of {limits.PAGE:,} characters. Split it.")
            stem = _PAGE.sub("", path.removeprefix(self._under))
            try:
                folder = folder_path(posixpath.dirname(stem))
            except Refused as why:
                raise Unreadable(f"{clipped(path)}: {why}") from None
            renamed = fold(title) != fold(posixpath.basename(stem))
            yield PageFile(title, folder, text, secret, (stem[-limits.FOLDER :],) * renamed)

    def converted(self, text: str, path: str, pictures: Pictures) -> str:
        """Give a file's text with its embedded pictures as stored ones, and its links to pages as [[links]]."""

        def convert(found: re.Match[str]) -> str:
            if found["code"]:
                return found[0]
            address = found["target"] or unquote(found["spaced"] or found["path"])
            words = found["label"] or re.sub(r"\\(.)", r"\1", found["words"] or "")
            name, hash, heading = address.strip().partition("#")
            file = self._file(name, path) or self._file(f"{name}.md", path)
            if file in self._titles:
                label = f"|{words}" if words and not re.search(r"[\[\]]", words) else ""
                return found[0] if found["target"] else f"[[{self._titles[file]}{hash}{heading}{label}]]"
            if not (found["target"] or found["embed"]) or "://" in address:
                return found[0]
            if file and _PICTURE.search(file) and (stored := pictures(file)):
                return images.markdown(stored, _SIZE.sub("", words))
            if name and not (file and _PICTURE.search(file)):
                self.missing[name] = None
            return found[0]

        return _REFERENCE.sub(convert, text)

    def _file(self, name: str, near: str) -> str | None:
        """Find a file by its path from the page, by its path from the top, or by its name alone."""
        if "://" in name or not name:
            return None
        paths = (posixpath.join(posixpath.dirname(near), name), self._under + name, name.lstrip("/"))
        found = [_closest(self._paths, posixpath.normpath(each)) for each in paths]
        return next(filter(None, found), None) or _closest(self._by_name, posixpath.basename(name))


def _lookup(paths: list[str], name: Callable[[str], str]) -> dict[str, str]:
    """Give each path by its name, both as it is written and folded."""
    return {fold(name(path)): path for path in paths} | {name(path): path for path in paths}


def _closest(paths: dict[str, str], name: str) -> str | None:
    return paths.get(name) or paths.get(fold(name))


def _titles(paths: list[str]) -> dict[str, str]:
    """Give each page's title, by its path. Of two files of one name, the deeper has its folder's name added."""
    if len(paths) > limits.PAGES:
        raise Unreadable(f"That holds more than the limit of {limits.PAGES:,} pages.")
    titles: dict[str, str] = {}
    taken: set[str] = set()
    for path in sorted(paths, key=lambda path: path.count("/")):
        folder, name = posixpath.split(_PAGE.sub("", path))
        try:
            title = new_title(clipped(name))
            if fold(title) in taken and folder:
                title = new_title(f"{clipped(name, 50)} ({clipped(posixpath.basename(folder), 25)})")
        except Refused as why:
            raise Unreadable(f"{clipped(path)}: {why}") from None
        titles[path] = spare_name(title, taken) if fold(title) in taken else title
        taken.add(fold(titles[path]))
    return titles


def with_comment(text: str, secret: str) -> str:
    """Give a page as a file, in which its secret part is the only comment."""
    text = _PERCENTS.sub(lambda found: found["code"] or "%\\", text)
    return text + "\n\n%%\n" + re.sub("%(?=%)", r"%\\", secret) + "\n%%" if secret else text


def _without_last_comment(text: str) -> tuple[str, str]:
    """Take off what `with_comment` has added. It stays secret whatever stands before it, such as unclosed code."""
    before, start, last = text.removesuffix("\n%%").rpartition("\n\n%%\n")
    return (before, last.strip()) if start and text.endswith("\n%%") and "%%" not in last else (text, "")


def without_comments(text: str) -> tuple[str, str]:
    """Give a text without its %%comments%%, and then those. As in Obsidian, one that is not closed runs to the end."""
    comments = (found["comment"].strip() for found in _COMMENT.finditer(text) if found["comment"])
    return _COMMENT.sub(lambda found: found["code"] or "", text).strip(), "\n\n".join(filter(None, comments))
