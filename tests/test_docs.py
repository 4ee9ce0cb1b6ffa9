"""The docs are true: their links lead somewhere, and their commands run. `test_api.py` runs the Python page."""

import os
import re
import shlex
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from diceless import games
from diceless.cli import app
from diceless.kit.errors import Refused
from diceless.service.commands.catalogue import grammar_of
from tests.servers import DICELESS, free_port
from tests.support import Sitting

ROOT = Path(__file__).parent.parent
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("src/diceless/games/*/content/rules.md")),
]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
PLACEHOLDER = re.compile(r"\b(?!GM\b)[A-Z]{2,}\b|\bN\b|\.\.\.|…|[\[|]")


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", read(page), re.DOTALL | re.MULTILINE)


def spans(page):
    prose = re.sub(r"```.*?```", "", read(page), flags=re.DOTALL)
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose)]


@pytest.fixture
def shell(tmp_path):
    if not shutil.which("bash"):
        pytest.skip("bash is not installed")
    path = f"{Path(DICELESS).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "DICELESS_DB": str(tmp_path / "docs.db"), "no_proxy": "*"}

    def run(lines):
        command = ["bash", "-ec", f"trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n{lines}"]
        done = subprocess.run(command, cwd=tmp_path, env=env, input="", capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_the_command_reference_is_current(shell):
    assert read("docs/commands.md") == shell("diceless commands"), "Run: diceless commands > docs/commands.md"


@every_page
def test_links_lead_somewhere(page):
    without_code = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", read(page))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", without_code):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.+)", read(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_guides_name_only_controls_that_exist():
    """In these pages, bold type is for the words on a control."""
    source = "".join(read(file) for file in (ROOT / "src").rglob("*") if file.suffix in {".py", ".html", ".js"})
    for page in ("web", "gm", "hosting", "access", "secrets", "notebook", "adventures", "by-post"):
        names = {" ".join(name.split()) for name in re.findall(r"\*\*(\w[^*]*)\*\*", read(f"docs/{page}.md"))}
        assert [name for name in names if name not in source] == [], page


@every_page
def test_command_lines_are_understood(page):
    """Those that would reach another host are only read, not run."""
    pattern = r"(?:^[ $]*(?:\w+=\S+ )?|`|/bin/|\$\()diceless ((?!serve$)[^`\n)<>&]+)"
    for line in re.findall(pattern, read(page), re.MULTILINE):
        words = shlex.split(re.sub(r"\bN\b", "1", line).replace("FORMAT", "json").translate({91: None, 93: None}))
        command, _, rest = app.parse_commands(words)
        assert command, line
        if rest and not all(word.startswith("--") for word in rest):  # Prose may name one without its arguments.
            app.parse_args(words, exit_on_error=False, print_error=False)


@pytest.mark.parametrize("page", [page for page in PAGES if page.name != "chat.md"], ids=lambda page: page.stem)
def test_commands_in_the_text_are_understood(page):
    """A span that starts with a verb parses in a game that has the verb. Prose may leave out its last parts."""
    names = [page.parent.parent.name] if page.name == "rules.md" else games.NAMES
    grammars = [grammar_of(games.load(name)) for name in names]
    for span in spans(page):
        verb = re.split("[ :]", span)[0]
        refusals = []
        for grammar in (each for each in grammars if verb in each.commands and not PLACEHOLDER.search(span)):
            try:
                refusals.append(None if grammar.parse(span) else "")
            except Refused as why:
                refusals.append(None if "” needs " in str(why) else str(why))
        assert not refusals or None in refusals, span


def test_the_language_page_plays():
    assert Sitting("karma").play(blocks("docs/language.md", "text")[0]).data["winners"]


def test_the_terminal_page_plays(shell, tmp_path):
    alone, from_file = blocks("docs/terminal.md", "console")
    (tmp_path / "evening.txt").write_text(blocks("docs/terminal.md", "text")[1], encoding="utf-8")
    assert "success" in shell(from_file.removeprefix("$ "))
    start, typed = alone.removeprefix("$ ").split("\n", 1)
    assert "Sumana" in shell(f"{start} <<'END'\n{typed}END")


def test_the_api_page_plays(shell):
    if not shutil.which("curl"):
        pytest.skip("curl is not installed")
    answers = shell(blocks("docs/api.md", "sh")[0].replace("8000", str(free_port())))
    assert re.search(r'"ok":true.*"entries".*Mira', answers, re.DOTALL)


def test_the_pack_page_plays(shell, tmp_path):
    (tmp_path / "hills.toml").write_text(blocks("docs/packs.md", "toml")[0], encoding="utf-8")
    assert "The Hills" in shell(blocks("docs/packs.md", "sh")[0].replace("check", "check --duels 5"))
    assert "Pema" in shell("echo 'ann> take Pema' | diceless play friday")


def test_the_export_and_backup_pages_play(shell, tmp_path):
    (tmp_path / "wren.toml").write_text(blocks("docs/exports.md", "toml")[0], encoding="utf-8")
    shell("echo 'ann> seats' | diceless play river --game balance; diceless character import river wren.toml --as ann")
    shell(next(block for block in blocks("docs/hosting.md", "sh") if "backup" in block))
    assert "Wren" in shell("diceless export river --format markdown --db copy.db")


def test_the_guide_lists_the_modules_that_the_linter_allows_a_game():
    contracts = tomllib.loads(read("pyproject.toml"))["tool"]["importlinter"]["contracts"]
    [allowed] = [each["ignored_imports"] for each in contracts if "new-game.md" in each["name"]]
    listed = {f"** -> diceless.{span}" for span in spans("docs/new-game.md") if span.startswith("kit.")}
    assert listed == set(allowed)


@pytest.mark.parametrize("page", [page for page in PAGES if page.name != "commands.md"], ids=lambda page: page.stem)
def test_lines_that_only_a_unix_shell_reads_come_with_their_powershell(page):
    unix_only = re.compile(r"'|^\w+=\S+ \w|&|\$\(|[<>|] |\\$")
    programs = r"(?:\w+=\S+ )*(?:diceless|pipx?|python3?|pytest|uvx?|docker|echo|curl|grep) [^`\n]*"
    for section in re.split(r"\n##+ ", read(page)):
        lines = re.findall(rf"(?:^[ $]*|`)({programs})", section, re.MULTILINE)
        found = [line for line in lines if unix_only.search(line.partition("  #")[0])]
        assert not found or "PowerShell" in section, found


def test_the_guide_starts_a_game(shell, tmp_path):
    [copying] = [line for line in blocks("docs/new-game.md", "sh")[0].splitlines() if "new_game.py" in line]
    shell(copying.replace("../diceless", str(ROOT)))
    assert 'duel = "duel:GAME"' in (tmp_path / "pyproject.toml").read_text(encoding="utf-8")
    assert shell('cd src; python -c "import duel; print(duel.GAME.name, duel.GAME.title)"') == "duel Duel\n"
