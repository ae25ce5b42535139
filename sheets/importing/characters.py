"""What reading a text gives, and choosing among its characters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...games.duelist.abilities import ABILITIES
from ...rules.errors import InputError, shown
from ...rules.sheet import Sheet
from ..sheet_keys import make_sheet

MAX_CHARACTERS = 1000


class Imported(NamedTuple):
    """A character that could be read.

    Attributes:
        sheet: What was read.
        assumed: A sentence for each assumption. It starts with the key that it is about, as in "bth: ...".
    """

    sheet: Sheet
    assumed: tuple[str, ...]

    @property
    def name(self) -> str:
        """The character's name."""
        return self.sheet.name


class Unreadable(NamedTuple):
    """A character that was found but has no sheet, with the reason."""

    name: str
    reason: str


Character = Imported | Unreadable


@dataclass
class Draft:
    """A sheet as far as it has been read.

    Attributes:
        values: The values so far, by key.
        notes: Each assumption, after the key that it is about.
        problems: For each key that could not be read, why not.
        unused: The parts of the text that look like statistics, and were not used.
        is_own_format: Whether the text had Touché's own keys, so that nothing is assumed.
    """

    values: dict[str, Any] = field(default_factory=dict)
    notes: list[tuple[str, str]] = field(default_factory=list)
    problems: dict[str, str] = field(default_factory=dict)
    unused: list[str] = field(default_factory=list)
    is_own_format: bool = False

    def take(self, key: str, value: Any, note: str = "") -> None:
        """Set a key's value, with a note if anything was assumed."""
        self.values[key] = value
        if note:
            self.note(key, note)

    def note(self, key: str, note: str) -> None:
        """Record an assumption about a key."""
        self.notes.append((key, note))

    def lacks(self, key: str, cause: str = "none is given") -> None:
        """Record that a key which is needed cannot be read, and why."""
        self.problems[key] = (
            f"{cause}, and Touché does not invent it. Add it, as in {key.upper()} 15, "
            f"or use touche sheet with --set {key}=15."
        )

    def take_scores(self, scores: Mapping[str, int]) -> None:
        """Set the ability scores, and note those that are left at 10."""
        missing = ", ".join(ability.upper() for ability in ABILITIES if ability not in scores)
        self.take("abilities", dict(scores))
        if missing:
            self.note("abilities", f"10 for each score that is not given: {missing}.")

    def finish(self, given: Mapping[str, Any]) -> Character:
        """The character, with the user's `given` values, which settle every doubt about their keys."""
        values = self.values | dict(given)
        if self.is_own_format:
            return Imported(make_sheet(**values), ())
        reason = " ".join(f"{key}: {problem}" for key, problem in self.problems.items() if key not in given)
        if not reason:
            notes = dict.fromkeys(
                _printable(f"{key}: {note}") for key, note in self.notes if key not in given
            )
            try:
                return Imported(make_sheet(**values), tuple(notes))
            except InputError as error:
                reason = str(error)
        return Unreadable(_printable(str(values.get("name", "")))[:200], _printable(reason))


def _printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else " " for letter in text)


def too_many() -> InputError:
    """The error for a text with more than MAX_CHARACTERS."""
    return InputError(f"it has over {MAX_CHARACTERS:,} characters' statistics. Give a part of it.")


def character_list(characters: Sequence[Character]) -> str:
    """A numbered list of characters, one to a line, from which a user can pick."""

    def line(character: Character) -> str:
        if isinstance(character, Unreadable):
            # The reason is cut before its advice, which a list has no room for.
            return f"{character.name} (cannot be read: {character.reason.split(', and ')[0]})"
        return f"{character.name} (hp {character.sheet.hp}, AC {character.sheet.ac})"

    return "\n".join(f"  {number}. {line(character)}" for number, character in enumerate(characters, 1))


def pick_character(characters: Sequence[Character], pick: str | None = None, how: str = "1") -> Imported:
    """Choose one of a text's characters.

    Args:
        characters: From `read_characters`.
        pick: A number from 1, a name or a part of a name. It may be left out if there is only one.
        how: An example of picking, for the error.

    Returns:
        Its sheet, with what was assumed.

    Raises:
        InputError: Not exactly one fits, or that one is unreadable.
    """
    fits = list(characters) if pick is None else _fitting(characters, pick)
    if len(fits) != 1:
        cause = f"it has {len(characters)} characters"
        if pick is not None:
            cause = f"{shown(pick)} fits {len(fits) or 'none'} of its characters"
        raise InputError(f"{cause}. Pick one by number or name, as in {how}:\n{character_list(characters)}")
    if isinstance(chosen := fits[0], Unreadable):
        raise InputError(f"{chosen.name}: {chosen.reason}" if chosen.name else chosen.reason)
    return chosen


def _fitting(characters: Sequence[Character], pick: str) -> list[Character]:
    def bare(name: str) -> str:
        return " ".join(name.casefold().replace("’", "'").replace("-", " ").split())

    word = bare(pick)
    if word.isdecimal():
        return [character for number, character in enumerate(characters, 1) if str(number) == pick.strip()]
    named = [character for character in characters if bare(character.name) == word]
    return named or [character for character in characters if word and word in bare(character.name)]
