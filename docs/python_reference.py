"""A MkDocs hook that fills reference/python-api.md with the docstrings of all that is public.

The names and their members come from the table in reference.md, which the tests keep true. The source is
read and never imported, so the site builds without torch.
"""

import logging
import re
import shutil
import tomllib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority
from mkdocs.structure.pages import Page

ROOT = Path(__file__).parents[1]
PAGE = "reference/python-api.md"
_LOG = logging.getLogger("mkdocs.hooks.python_reference")
_SOURCES = TemporaryDirectory(prefix="touche-docs-")


@event_priority(50)  # It must run before mkdocstrings reads its settings.
def on_config(config: MkDocsConfig) -> None:
    """Copy the package into a folder named `touche`.

    The repository's root is the package, and mkdocstrings finds a package by its folder's name. A clone may
    have any name, and also holds tests and perhaps a virtual environment.
    """
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    for package in project["tool"]["setuptools"]["packages"]:
        parts = package.split(".")
        copy = Path(_SOURCES.name, *parts)
        copy.mkdir(exist_ok=True, parents=True)
        for module in ROOT.joinpath(*parts[1:]).glob("*.py"):
            shutil.copy(module, copy)
    config.plugins["mkdocstrings"].config["handlers"]["python"]["paths"] = [_SOURCES.name]


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    return "\n".join([markdown, *sections()]) if page.file.src_uri == PAGE else markdown


def on_page_content(html: str, page: Page, **_: object) -> None:
    """Fail a strict build if a member is missing, since mkdocstrings passes over one that it cannot find."""
    if page.file.src_uri != PAGE:
        return
    for name, _is_called, members in public_names():
        for member in members:
            if "." not in member and f'id="{name}.{member}"' not in html:
                _LOG.warning("%s.%s is public, and has no entry in %s.", name, member, PAGE)


def on_shutdown() -> None:
    _SOURCES.cleanup()


def public_names() -> Iterator[tuple[str, bool, list[str]]]:
    """Each name, whether users call it, and its members or the name that it repeats."""
    page = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    table = page.partition("<!-- names -->")[2].partition("\n\n")[0]
    for name, bracket, members in re.findall(r"^\| `([\w.]+)(\(?).*?` \|(.*)", table, re.MULTILINE):
        yield name, bool(bracket), re.findall(r"`([\w.]+)[^`]*`", members)


def sections() -> Iterator[str]:
    """A heading for each module, and an instruction to mkdocstrings for each of its names."""
    last_module = None
    for name, is_called, members in public_names():
        module, _, short_name = name.rpartition(".")
        if module != last_module:
            yield f"## `{module}`\n"
            last_module = module
        if members and "." in members[0]:
            yield f"### `{short_name}` {{ #{name} }}\n\nThis is [`{members[0]}`](#{members[0]}).\n"
        else:
            options = {"members": members, "merge_init_into_class": is_called}
            yield f"::: {name}\n    options: {options}\n"
