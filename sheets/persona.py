"""How the narration speaks of a character: a short name and pronouns. Any sheet may have them.

No game reads either, and neither has a default. So a sheet without them is stored just as it always was.
"""

import re
from contextlib import suppress
from typing import NamedTuple

from ..rules import fields
from ..rules.errors import InputError, shown
from ..rules.keys import Key
from ..rules.sheet import Sheet


class Pronouns(NamedTuple):
    """The three forms, as in she, her and her, or they, them and their."""

    subject: str
    object: str
    possessive: str


# The sets that are known by their first word, each with the other words that people write after it.
_COMMON = {
    Pronouns("she", "her", "her"): "hers herself",
    Pronouns("he", "him", "his"): "himself",
    Pronouns("they", "them", "their"): "theirs themself themselves",
    Pronouns("it", "it", "its"): "itself",
}
_COMMON_WORDS = {word for forms, others in _COMMON.items() for word in (*forms, *others.split())}


def read_pronouns(value: object) -> Pronouns:
    """Pronouns as people write them: "she", "He/Him", "she/they" or, in full, "xe/xem/xyr".

    Of two sets, the first is used.

    Raises:
        InputError: They are not a common set, and have fewer than three forms.
    """
    words = re.findall(r"[^\s/,()]+", fields.line_of_text(value).lower())
    for forms in _COMMON:
        if words[:1] == [forms.subject] and _COMMON_WORDS.issuperset(words):
            return forms
    if len(words) < len(Pronouns._fields):
        raise InputError(
            f"{shown(value)} is not known. Write she/her, he/him or they/them, "
            "or three forms, as in xe/xem/xyr."
        )
    return Pronouns(*words[:3])


class _Text(Key[str]):
    """A line of text that is kept as it was typed, and may always be left out."""

    @property
    def is_required(self) -> bool:
        return False

    def text(self, value: str) -> str:
        return value


def _checked_pronouns(value: object) -> str:
    read_pronouns(value)
    return fields.line_of_text(value)


class _Persona:
    """The declarations, which take their names from this class."""

    short_name = _Text("Short name", None, fields.line_of_text, meaning="Such as Venn, for the narration.")
    pronouns = _Text("Pronouns", None, _checked_pronouns, meaning="Such as she/her, for the narration.")


PERSONA_KEYS: dict[str, Key[str]] = {key.name: key for key in (_Persona.short_name, _Persona.pronouns)}


def pronouns_of(sheet: Sheet) -> Pronouns | None:
    """A character's pronouns, or None if the sheet has none that can be read."""
    with suppress(InputError):
        return read_pronouns(sheet.values.get("pronouns"))
    return None


def short_names(sheets: tuple[Sheet, Sheet], names: tuple[str, str]) -> tuple[str, str]:
    """What to call two duelists whose full `names` are given. Short names that are alike are not used."""
    a, b = (str(sheet.values.get("short_name", name)) for sheet, name in zip(sheets, names, strict=True))
    return names if a.casefold() == b.casefold() else (a, b)
