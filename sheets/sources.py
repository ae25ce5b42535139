"""What users' TOML files have in common: they are given by path or by name, and have a version."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..rules import fields
from ..rules.errors import InputError, located, shown, suggestion

VERSION = 1


def named_files(folder: Path) -> dict[str, Path]:
    """A folder's TOML files, by their names in lower case. A missing folder has none."""
    try:
        paths = sorted(folder.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise InputError(f"{folder}: cannot be read ({error.strerror}). Check its permissions.") from error
    return {p.stem.lower(): p for p in paths if p.suffix.lower() == ".toml" and not p.name.startswith(".")}


def find_file(source: str | os.PathLike[str], named: Mapping[str, Path], kind: str) -> Path:
    """The file at the path `source`, or else the one of that name.

    Args:
        source: A path or a name.
        named: The file of each name.
        kind: What the names are, for the error, such as "a preset".

    Raises:
        InputError: It is no known name, and does not look like a path.
    """
    text = os.fspath(source)
    path = Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib's raises on an unknown ~user)
    with suppress(OSError):
        if path.is_file():
            return path
    name = text.strip().lower()
    if name in named:
        return named[name]
    if "\0" not in text and (path.suffix or path.name != text):
        # It is plainly meant as a file, whose reader will say what is wrong.
        return path
    raise InputError(f"{shown(text)} is neither a file nor {kind}. {suggestion(name, sorted(named))}")


def without_version(entries: Mapping[Any, Any], newest: int = VERSION) -> dict[Any, Any]:
    """A file's entries less `version`, which is checked first since a newer file may have unknown keys.

    Raises:
        InputError: The version is not a number, or is newer than `newest`.
    """
    rest = {}
    for key, value in entries.items():
        if fields.key_of(key) != "version":
            rest[key] = value
            continue
        with located("version"):
            version = fields.whole(1, 10**9)(value)
            if version > newest:
                raise InputError(f"{version} is newer than this touche reads ({newest}). Upgrade touche.")
    return rest
