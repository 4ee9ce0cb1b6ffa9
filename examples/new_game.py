"""Copies Wager into the present folder under another name, as the start of a game: python new_game.py NAME."""

import re
import sys
from pathlib import Path

WAGER = Path(__file__).parent / "wager"


def main(name: str) -> None:
    def renamed(text: str) -> str:
        return text.replace("wager", name).replace("Wager", name.capitalize())

    found = [WAGER / "README.md", WAGER / "pyproject.toml", *(WAGER / "src" / "wager").rglob("*")]
    files = [each for each in found if each.is_file() and each.suffix != ".pyc" and not each.name.startswith(".")]
    copies = {Path(renamed(str(each.relative_to(WAGER)))): each for each in files}
    if taken := [copy for copy in copies if copy.exists()]:
        sys.exit(f"{taken[0]} is here already. Run this in an empty folder.")
    for copy, original in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(renamed(original.read_text(encoding="utf-8")), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2 or not re.fullmatch("[a-z][a-z0-9]{0,24}", sys.argv[1]):
        sys.exit("Give the game's name: up to 25 of a-z and 0-9, starting with a letter.")
    main(sys.argv[1])
