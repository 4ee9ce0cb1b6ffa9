"""Names as people type them: folding, matching, and naming the candidates when a match fails."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Sequence
from functools import lru_cache
from itertools import count
from typing import TypeVar

from diceless.kit import limits
from diceless.kit.errors import Refused
from diceless.kit.text.folding import QUOTES, fold_text, spelling_of

T = TypeVar("T")

_SHOWN = 12  # candidates in a refusal
_LONG = 4 * limits.NAME  # characters that no name reaches, however its accents are written
_THE_GM = r"“[^“”]*(?:”|…$)|(?:(?<=\b[Tt]he )|(?<=\bits )|(?<=\bone )|(?<=\bnew )|(?<=\bformer ))(GM)\b"


_fold_name, _fold_long = lru_cache(maxsize=4096)(fold_text), lru_cache(maxsize=4)(fold_text)
_spell_name = lru_cache(maxsize=4096)(spelling_of)


def fold(text: str) -> str:
    """`fold_text` with a cache, for names and other short text. Only a few long texts are cached, to bound memory."""
    return _fold_name(text) if len(text) <= _LONG else _fold_long(text)


def spelling(text: str) -> str:
    """`spelling_of` with a cache. It tells apart two names that fold alike, as those from release 0.1.0 may."""
    return _spell_name(text) if len(text) <= _LONG else spelling_of(text)


def called(typed: str, among: Iterable[T], name: Callable[[T], str] = str) -> list[T]:
    """Give those whose whole name is spelled so, or else those whose name folds so."""
    wanted = fold(typed)
    alike = [each for each in among if fold(name(each)) == wanted]
    return [each for each in alike if spelling(name(each)) == spelling(typed)] or alike


def is_quoted(name: str) -> bool:
    return len(name) > 1 and name[0] in QUOTES and name[-1] in QUOTES and not any(c in QUOTES for c in name[1:-1])


def unquote(name: str) -> str:
    return name[1:-1].strip() if is_quoted(name) else name


def new_name(typed: str, what: str = "name") -> str:
    """Tidy a name that is about to be stored, or refuse it."""
    name = unquote(" ".join(typed.split()))
    if len(name) <= _LONG:
        name = unicodedata.normalize("NFC", name)
    if len(name) > limits.NAME:
        raise Refused(f"That {what} has {len(name):,} characters. Shorten it to {limits.NAME} or fewer.")
    if any(unicodedata.category(c) in ("Cc", "Cs") or "\u202a" <= c <= "\u202e" for c in name):
        raise Refused(f"That {what} holds a control character. Type it again without one.")
    if not fold(name):
        raise Refused(f"The {what} is empty. Give one.")
    return name


def spare_name(name: str, taken: Container[str]) -> str:
    """Give "NAME 2", "NAME 3" and so on: the first that is not among the `taken` names, which are folded."""
    spares = (f"{name[: limits.NAME - 5]} {number}" for number in count(2))
    return next(each for each in spares if fold(each) not in taken)


def listed(items: Iterable[str], last: str = "and") -> str:
    """Give "A", "A and B" or "A, B and C"."""
    words = list(items)
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def titled(text: str, gm_title: str, typed: Iterable[str] = ()) -> str:
    """Give one of the table's own sentences with the game's word for its GM.

    Whatever it quotes is left alone, as are these `typed` words of somebody's.
    """
    if gm_title == "GM" or "GM" not in text:
        return text
    skipped = "".join(f"{re.escape(each)}|" for each in typed if "GM" in each)
    return re.sub(skipped + _THE_GM, lambda found: gm_title if found[1] else found[0], text)


def joined(*sentences: str) -> str:
    """Run sentences together, leaving out the empty ones."""
    return " ".join(filter(None, sentences))


def sentence(text: str) -> str:
    """End somebody's words with a full stop, unless they end themselves."""
    return text if text.rstrip("\"”’')").endswith((".", "!", "?", "…")) else f"{text}."


def counted(number: int, noun: str, plural: str = "") -> str:
    """Give "1 point" or "2 points"."""
    return f"{number} {noun if abs(number) == 1 else plural or noun + 's'}"


def clipped(text: str, most: int = limits.NAME, *, whole_words: bool = False) -> str:
    """Give the start of some text, on one line."""
    line = " ".join(text[: most * 4].split())
    if len(line) <= most:
        return line
    end = line.rfind(" ", most // 2, most) if whole_words else -1
    return (line[:end].rstrip(".,;:…") if end > 0 else line[: most - 1]) + "…"


def match(typed: str, names: Iterable[str], what: str) -> str | None:
    """Give the exact name, or the only one with this prefix, or None if nothing is like it.

    Several matches, or a near miss, are refused with the candidates.
    """
    spelled = {spelling(name): name for name in names}
    if found := _only(typed, spelled, what, str.startswith):
        return found
    if near := [name for name in spelled.values() if _is_near(fold(typed), fold(name))]:
        raise Refused(f"There is no {what} “{clipped(typed)}”. Did you mean {_some(near)}?")
    return None


def find(typed: str, names: Iterable[str], what: str) -> str:
    """Like `match`, but raise `Refused` instead of giving None."""
    known = list(names)
    if (name := match(typed, known, what)) is not None:
        return name
    missing = f"There is no {what} “{clipped(typed)}”."
    if within := [name for name in known if fold(typed) and fold(typed) in fold(name)]:
        raise Refused(f"{missing} Did you mean {_some(within)}?")
    raise Refused(f"{missing} Choose from {_some(known)}." if known else f"{missing} There is none to choose from.")


def find_whole(typed: str, names: Iterable[str], what: str) -> str:
    """Find a name that decides who gets a secret. It must be whole, or a whole word of just one name."""
    spelled = {spelling(name): name for name in names}
    if found := _only(typed, spelled, what, lambda name, word: f" {word} " in f" {name} "):
        return found
    guess = find(typed, spelled.values(), what)
    raise Refused(
        f"There is no {what} “{clipped(typed)}”. If you mean {guess}, type it in full: a secret may go there."
    )


def _only(typed: str, by_spelling: dict[str, str], what: str, holds: Callable[[str, str], bool]) -> str | None:
    """Give the name that is typed whole, or else the one that `holds` what is typed, folded. Several are refused."""
    if exact := by_spelling.get(spelling(typed)):
        return exact
    wanted, names = fold(typed), by_spelling.values()
    found = called(typed, names) or [name for name in names if wanted and holds(fold(name), wanted)]
    if len(found) > 1:
        raise Refused(f"“{clipped(typed)}” could be {_some(found)}. Type more of the {what}.")
    return found[0] if found else None


def _some(names: Sequence[str]) -> str:
    more = [f"{len(names) - _SHOWN} more"] if len(names) > _SHOWN else []
    return listed([*names[:_SHOWN], *more], "or")


def _is_near(typed: str, name: str) -> bool:
    """Is `typed` a typo of the name, or of its first words? A typo is one wrong letter, or two in a long name."""
    if len(typed) > len(name) + 2:
        return False
    from rapidfuzz.distance import OSA  # Imported on the first typo, to keep start-up quick.

    slips = 2 if len(typed) >= 10 else 1
    opening = " ".join(name.split()[: typed.count(" ") + 1])
    forms = (name, opening) if len(opening) > 3 else (name,)
    return bool(typed) and any(OSA.distance(typed, form, score_cutoff=slips) <= slips for form in forms)
