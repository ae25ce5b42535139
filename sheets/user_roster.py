"""Adding to, listing and removing from the user's roster."""

import json
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ..rules.errors import InputError, shown, suggestion
from ..rules.fields import valid_unicode
from ..rules.sheet import Sheet
from .records import sheet_record
from .sheet_files import BUNDLED_ROSTER, import_sheet, roster, roster_folder
from .sources import VERSION
from .storage.files import written_whole

MAX_NAME = 50
# What begins a comment on a value that was assumed.
ASSUMED = "# Assumed: "
# Windows keeps these names for devices, so no file can have one.
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]")


class Entry(NamedTuple):
    """One name in the roster.

    Attributes:
        name: What loads it.
        path: Its file.
        bundled: Whether it comes with Touché.
        sheet: Its character, or None if the file cannot be read.
        problem: Why it cannot be read, or else nothing.
    """

    name: str
    path: Path
    bundled: bool
    sheet: Sheet | None
    problem: str


def default_name(character: str) -> str:
    """The name in the roster that suits a character: "ser-aldous-venn" for "Ser Aldous Venn"."""
    # Accents are split from their letters and dropped. Other scripts' marks are then joined on again.
    text = unicodedata.normalize("NFKD", re.sub("['’]", "", character[:200]))
    text = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", text).lower())
    name = "-".join(re.findall(r"[^\W_]+", text))[:MAX_NAME].strip("-") or "npc"
    return f"{name}-npc" if _DEVICE.fullmatch(name) else name


def roster_name(typed: str) -> str:
    """A name as the roster holds it: in lower case, since Windows and macOS take two cases for one file.

    Raises:
        InputError: It cannot name a file on every system.
    """
    name = unicodedata.normalize("NFC", typed.strip()[: 4 * MAX_NAME].lower())
    if len(name) > MAX_NAME or not re.fullmatch(r"\w[\w '-]*", name) or _DEVICE.fullmatch(name):
        raise InputError(
            f"{shown(typed)} cannot name a file on every system. Use up to {MAX_NAME} letters, digits, "
            f"spaces and hyphens, as in {default_name(typed)}."
        )
    return name


def free_name(typed: str, *, replace: bool = False) -> str:
    """As `roster_name`, for a sheet that is to be added. Call it before long work, to refuse early.

    Raises:
        InputError: The name is not allowed, or it is taken and `replace` is false.
    """
    name = roster_name(typed)
    if not replace and (path := roster().get(name)):
        fate = "hide the bundled one" if path.parent == BUNDLED_ROSTER else "replace it"
        raise InputError(f"the roster already has {shown(name)}. Choose another name, or --force to {fate}.")
    return name


def add_to_roster(
    sheet: Sheet, name: str | None = None, *, assumed: Iterable[str] = (), replace: bool = False
) -> str:
    """Store a sheet in the user's roster.

    Args:
        sheet: The character.
        name: What is to load it. By default it is made from the character's name.
        assumed: Sentences to keep in the file as comments.
        replace: Whether it may replace a sheet of that name, or hide a bundled one.

    Returns:
        The name that now loads it.

    Raises:
        InputError: The name is not allowed or is taken, or the file cannot be written.
    """
    name = free_name(default_name(sheet.name) if name is None else name, replace=replace)
    path = roster().get(name)
    if path is None or path.parent == BUNDLED_ROSTER:
        path = new_file(name)
    with written_whole(path) as file:
        file.write(sheet_toml(sheet, assumed))
    return name


def new_file(name: str) -> Path:
    """The file for a new name in the user's roster. Raises InputError if its folder cannot be made."""
    folder = roster_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be made ({error.strerror}). Set TOUCHE_HOME to a folder that you can write to."
        ) from error
    return folder / f"{name}.toml"


def list_roster() -> list[Entry]:
    """Every entry of the roster, the user's own first. A damaged file is listed with its problem."""
    entries = []
    for name, path in roster().items():
        try:
            sheet, problem = import_sheet(path, pick="1").sheet, ""
        except InputError as error:
            sheet, problem = None, valid_unicode(str(error))
        entries.append(Entry(name, path, path.parent == BUNDLED_ROSTER, sheet, problem))
    return sorted(entries, key=lambda entry: (entry.bundled, entry.name))


def roster_file(name: str) -> Path:
    """The file of a name in the roster. A path is never accepted, so a web page may send the name.

    Raises:
        InputError: The roster has no such name.
    """
    files, key = roster(), name.strip().lower()
    if key not in files:
        raise InputError(f"{shown(name)} is not in the roster. {suggestion(key, sorted(files))}")
    return files[key]


def remove_from_roster(name: str) -> None:
    """Delete one of the user's sheets. Raises InputError if it is unknown, bundled or cannot be deleted."""
    path = roster_file(name)
    if path.parent == BUNDLED_ROSTER:
        raise InputError(f"{shown(name)} is bundled and cannot be removed. Name one that you added.")
    try:
        path.unlink()
    except OSError as error:
        raise InputError(f"{path}: cannot be removed ({error.strerror}). Check its permissions.") from error


def sheet_toml(sheet: Sheet, assumed: Iterable[str] = (), remarks: Iterable[str] = ()) -> str:
    """The text of a sheet's TOML file. It starts with the comments `remarks`, and what was `assumed`."""
    record: dict[str, Any] = {"version": VERSION, **sheet_record(sheet)}
    tables = {key: value for key, value in record.items() if isinstance(value, dict)}
    comments = [*remarks, *(ASSUMED + note for note in assumed)]
    lines = ["".join(filter(str.isprintable, comment)) for comment in comments]
    lines += [_toml_line(key, value) for key, value in record.items() if key not in tables]
    # Tables come last, since every line below a heading belongs to it.
    for heading, table in tables.items():
        lines += ["", f"[{heading}]", *(_toml_line(key, value) for key, value in table.items())]
    return "\n".join(lines) + "\n"


def _toml_line(key: str, value: object) -> str:
    # JSON's numbers, truths, lists and strings are TOML's too, as a sheet's text has no control characters.
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"
