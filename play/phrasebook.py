"""The narration's lines, as the files in `lines/` have them, and the dealing of them without repeats."""

import re
import tomllib
import zlib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from random import Random

from ..rules.text import capital
from ..sheets.storage.files import read_toml
from ..sheets.style_files import BUNDLED_STYLES

_FOLDER = Path(__file__).parent / "lines"
_FIELD = re.compile(r"\{(\w+)\}")
_LIST = re.compile(r"<(\w+)>")
_LIST_OR_FIELD = re.compile(f"{_LIST.pattern}|{_FIELD.pattern}")
# A line that has one of these is told only when there is a word for it.
_OPTIONAL_FIELDS = {"move", "them", "their", "other_them", "other_their", "foe_them", "foe_their"}
# How often a sentence is composed again if it has been heard before.
_TRIES = 5
# Dealing one line looks at all of its list, so what is worked out about so many lines is kept.
_MOST_LINES = 8192

Lists = Mapping[str, Sequence[str]]
Fields = Mapping[str, str]


@cache
def _files(folder: Path) -> dict[str, Lists]:
    return {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in folder.glob("*.toml")}


def lists_for(scene: str, style: str | None) -> Lists:
    """The lists of lines for a game's `scene`, with the voice of the style of this name if there is one."""
    scenes, voices = _files(_FOLDER), _files(_FOLDER / "voices")
    voice = {} if style is None else voices.get(style.lower().replace(" ", "-"), voices["plain"])
    return {**scenes["common"], **scenes.get(scene, {}), **voice}


@cache
def bundled_sayings() -> frozenset[str]:
    """Every line under `[says]` in a bundled style."""
    tables = (read_toml(path, what="style").get("says", {}) for path in BUNDLED_STYLES.glob("*.toml"))
    return frozenset(line for table in tables for lines in table.values() for line in lines)


@lru_cache(maxsize=_MOST_LINES)
def mark_of(line: str) -> int:
    """A number by which a line is remembered from one duel to the next."""
    return zlib.crc32(line.encode("utf-8", "replace"))


class Phrasebook:
    """Deals lines, so that each list is used up before any of it comes again.

    Args:
        lists: From `lists_for`.
        rng: Decides among the lines that are equally fresh.
        heard: The `mark_of` each line and sentence of earlier duels, the latest last.
        lately: How many of those are from the last duel.

    Attributes:
        told: The marks of what has been dealt from this book, in order.
    """

    def __init__(self, lists: Lists, rng: Random, heard: Sequence[int] = (), lately: int = 0) -> None:
        self._lately = lately
        self.told: list[int] = []
        self._lists = lists
        self._rng = rng
        self._last_heard = {mark: place - len(heard) for place, mark in enumerate(heard)}

    def __contains__(self, name: str) -> bool:
        return name in self._lists

    def has_unheard(self, name: str) -> bool:
        """Whether a list has a line that neither this duel nor the last has had."""
        return any(map(self._is_rested, self._lists.get(name, ())))

    def phrase(self, name: str, fields: Fields) -> str:
        """A line of the named list, with its fields and the lists that it draws on filled in."""
        lines = [line for line in self._lists[name] if _suits(line, fields)]
        fresh = [line for line in lines if mark_of(line) not in self._last_heard]
        if not fresh:
            # Always taking the very oldest would bring the same lines together again.
            lines.sort(key=lambda line: self._last_heard[mark_of(line)])
            older = lines[: (len(lines) + 1) // 2]
            fresh = list(filter(self._is_rested, older)) or older
        line = self._rng.choice(fresh)
        self._note(line)
        # One pass fills both, so that a name with brackets in it stays as it is.
        return _LIST_OR_FIELD.sub(
            lambda found: self.phrase(found[1], fields) if found[1] else fields[found[2]], line
        )

    def sentence(self, name: str, fields: Fields, **parts: tuple[str, Fields]) -> str:
        """A `phrase` as a sentence that has not been heard, if that can be had.

        Each of `parts` is a further field, given as the list and the fields that it is drawn from.
        """
        text = ""
        for _ in range(_TRIES):
            drawn = {field: self.phrase(*part) for field, part in parts.items()}
            text = self.phrase(name, {**fields, **drawn})
            if mark_of(text) not in self._last_heard:
                break
        self._note(text)
        # A name keeps its own spelling, even at the start.
        if not text.startswith((fields["who"], fields["other"])):
            text = capital(text)
        return text if text.rstrip("\"'”’").endswith((".", "!", "?")) else f"{text}."

    def own_line(self, lines: Sequence[str], fields: Fields) -> str | None:
        """One of a user's `lines` that has not been heard lately, or None. Unknown braces in it are left."""
        fresh = [line for line in lines if _suits(line, fields) and self._is_rested(line)]
        if not fresh:
            return None
        line = self._rng.choice(fresh)
        self._note(line)
        return _FIELD.sub(lambda found: fields.get(found[1], found[0]), line)

    def _is_rested(self, line: str) -> bool:
        when = self._last_heard.get(mark_of(line))
        return when is None or when < -self._lately

    def _note(self, line: str) -> None:
        self._last_heard[mark_of(line)] = len(self.told)
        self.told.append(mark_of(line))


def _suits(line: str, fields: Fields) -> bool:
    return fields.keys() >= _optional_fields_in(line)


@lru_cache(maxsize=_MOST_LINES)
def _optional_fields_in(line: str) -> frozenset[str]:
    return frozenset(_FIELD.findall(line)) & _OPTIONAL_FIELDS
