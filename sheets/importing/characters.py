"""What reading a text gives, and choosing among its characters."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...games.duelist.abilities import ABILITIES
from ...rules.errors import InputError, shown
from ...rules.sheet import Sheet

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


class Block(NamedTuple):
    """One character's part of a page.

    Attributes:
        name: Empty if none is given.
        body: The statistics.
        heading: What stands before them, which may hold the class and level.
        after: The rest of the paragraph, which may name a weapon.
        set_aside: Lines with numbers that are not the character's own, such as a mount's.
        doubt: A note, if something else could have been the name.
    """

    name: str
    body: str
    heading: str = ""
    after: str = ""
    set_aside: tuple[str, ...] = ()
    doubt: str = ""


@dataclass
class Draft:
    """A sheet as far as it has been read.

    Attributes:
        values: The values so far, by key.
        notes: Each assumption, after the key that it is about.
        problems: For each key that has no value, why not.
        absent: Those of the problems' keys that are simply not given, which a game may do without.
        unused: The parts of the text that look like statistics, and were not used.
        refusal: Why it is no character for any game, if it is not.
        is_own_format: Whether the text had Touché's own keys, so that nothing is assumed.
    """

    values: dict[str, Any] = field(default_factory=dict)
    notes: list[tuple[str, str]] = field(default_factory=list)
    problems: dict[str, str] = field(default_factory=dict)
    absent: set[str] = field(default_factory=set)
    unused: list[str] = field(default_factory=list)
    refusal: str = ""
    is_own_format: bool = False

    def take(self, key: str, value: Any, note: str = "") -> None:
        """Set a key's value, with a note if anything was assumed."""
        self.values[key] = value
        if note:
            self.note(key, note)

    def note(self, key: str, note: str) -> None:
        """Record an assumption about a key."""
        self.notes.append((key, note))

    def lacks(self, key: str, cause: str) -> None:
        """Record that a key is not given."""
        self.problems[key] = cause
        self.absent.add(key)

    def cannot_read(self, key: str, cause: str) -> None:
        """Record that a key is given in a way that cannot be used."""
        self.forget(key)
        self.problems[key] = cause

    def forget(self, key: str) -> None:
        """Drop a key's value, and all that is said about it."""
        self.values.pop(key, None)
        self.problems.pop(key, None)
        self.absent.discard(key)
        self.notes = [note for note in self.notes if note[0] != key]

    def settle(self, values: Mapping[str, Any]) -> None:
        """Set values about which there is no doubt."""
        for key, value in values.items():
            self.forget(key)
            self.take(key, value)

    def overlay(self, other: "Draft") -> None:
        """Let another draft have the last word on the keys that it has read, or failed to."""
        self.settle(other.values)
        for key, cause in other.problems.items():
            self.cannot_read(key, cause)
        self.notes += other.notes

    def take_scores(self, scores: Mapping[str, int]) -> None:
        """Set the ability scores, and note those that are left at 10."""
        missing = ", ".join(ability.upper() for ability in ABILITIES if ability not in scores)
        self.take("abilities", dict(scores))
        if missing:
            self.note("abilities", f"10 for each score that is not given: {missing}.")


def too_many() -> InputError:
    """The error for a text with more than MAX_CHARACTERS."""
    return InputError(f"it has over {MAX_CHARACTERS:,} characters' statistics. Give a part of it.")


def character_list(characters: Sequence[Character]) -> str:
    """A numbered list of characters, one to a line, from which a user can pick."""

    def line(character: Character) -> str:
        if isinstance(character, Unreadable):
            # The reason is cut before its advice, which a list has no room for.
            return f"{character.name} (cannot be read: {re.split(r', and |[.] ', character.reason)[0]})"
        values = character.sheet.values
        vitals = [f"{label} {values[key]}" for key, label in (("hp", "hp"), ("ac", "AC")) if key in values]
        return f"{character.name} ({', '.join(vitals)})" if vitals else character.name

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
