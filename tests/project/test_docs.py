"""The examples of README.md and docs/*.md are run.

A page's blocks run in order, in a temporary working folder that holds a copy of tests/data.

- ```python blocks share one namespace. They check themselves with `assert`.
- In ```console and ```sh blocks, each `touche ...` command is run and must succeed, on a line of its own or
  between `&&`. Other programs are not run, and nor are the commands in TOO_LONG.
- After a line that starts with `$ `, the lines up to the next such are output. They must be printed in
  that order, apart from spacing and line breaks; `...` stands for any text.
- What follows the colon of a prompt in that output (`Your script: sp`) is typed in. Then input ends.
- `<!-- file: NAME -->` on the line before a block saves the block as that file.
- `<!-- not run -->` on the line before a block skips it.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from commands import ROOT, output

import touche
import touche.solver

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TOO_LONG = {"benchmark", "serve", "study", "train"}
BLOCK = re.compile(r"^(?:<!-- ([^\n]*) -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_page(text):
    namespace = {"__name__": "__main__"}
    for mark, language, body in BLOCK.findall(text):
        if mark.startswith("file: "):
            Path(mark.removeprefix("file: ")).write_text(body, encoding="utf-8")
        elif mark == "not run":
            continue
        elif language == "python":
            exec(body, namespace)
        elif language in ("console", "sh"):
            before, *prompted = re.split(r"^\$ ", body.replace("\\\n", " "), flags=re.MULTILINE)
            for example in (*before.splitlines(), *prompted):
                line, _, shown = example.partition("\n")
                run_line(line, shown)


def run_line(line, shown):
    for command in line.split("&&"):
        program, *arguments = shlex.split(command, comments=True) or [""]
        if program == "touche" and not TOO_LONG.intersection(arguments[:1]):
            typed = "".join(re.findall(r"Your [^:\n]*: (.*\n)", shown))
            rest = " ".join(output(*arguments, typed=typed).split())
            for part in re.split(r"\n|\.\.\.", shown):
                part = " ".join(part.split())
                assert part in rest, f"`{command}` does not print {part!r} there"
                rest = rest[rest.index(part) + len(part) :]


@each_page
@pytest.mark.slow
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests" / "data", tmp_path / "tests" / "data")
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    if "from touche.training import" in text:
        pytest.importorskip("stable_baselines3")
    run_page(text)


@pytest.mark.parametrize(
    "block",
    ["python\nassert False", "sh\ntouche solve --wrong", "console\n$ touche solve flurry\nwins 60.0%"],
)
def test_a_wrong_example_is_caught(block):
    with pytest.raises(AssertionError):
        run_page(f"```{block}\n```\n")


@each_page
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in readme] == []


def test_every_public_name_is_explained():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES if page.name != "reference.md")
    names = [*touche.__all__, *touche.solver.__all__]
    assert [name for name in names if not re.search(rf"`(touche\.)?{name}\b", manual)] == []
