import re
from pathlib import Path

import pytest
import typer

from docs.generate import FOLDER, references
from letrachica.cli.app import app

ROOT = Path(__file__).resolve().parents[1]
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"), ROOT / "benchmarks" / "README.md"]
MANUAL = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *(ROOT / "docs").glob("*.md")]


def test_the_references_match_the_code_and_explain_everything():
    for name, text in references().items():
        assert (FOLDER / name).read_text("utf-8") == text, "run `python -m docs.generate`"
        assert [line for line in text.splitlines() if line.startswith("| `") and line.endswith("|  |")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_commands_flags_and_files_that_a_page_names_exist(page):
    text, root = page.read_text("utf-8"), typer.main.get_command(app)
    lines = re.findall(r"^letrachica [^#&\n]*", text, re.MULTILINE)
    quoted = re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", text, flags=re.DOTALL))
    for line in [*lines, *quoted]:
        words, command = line.removeprefix("letrachica ").split(), root
        while words and words[0] in getattr(command, "commands", ()):
            command = command.commands[words.pop(0)]
        assert command is not root or not line.startswith("letrachica "), line
        if command is not root:
            flags = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
            assert {word for word in words if word.startswith("--")} <= flags, line
        elif re.fullmatch(r"(analysis|crawler|detector|domain|letrachica|reports|storage|tests)/[\w./]*", line):
            assert (ROOT / line).exists(), line


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page for page in PAGES if page != ROOT / "README.md" and f"({page.relative_to(ROOT)}" not in readme] == []
