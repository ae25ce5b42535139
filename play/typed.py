"""Moves and choices as a player types them."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import combinations, pairwise

from ..rules.duel import Duel
from ..rules.errors import InputError, shown, suggestion
from ..rules.moves import SEPARATOR
from ..rules.text import counted, listed, titled

_SEPARATORS = r"[/,;+>]"
# A text of more words than this is no choice, and trying every way to cut it would be slow.
_MOST_PIECES = 40


def _easily_typed(text: str) -> str:
    """A text without accents or curly apostrophes, which keyboards lack, and with spaces for hyphens."""
    letters = unicodedata.normalize("NFD", text.replace("’", "'").replace("-", " "))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def read_one(text: str, names: Sequence[str]) -> int:
    """The place in `names` of the one that is typed in full, by its beginning or by its number from 1.

    Raises:
        InputError: The text fits none of the names, or several.
    """
    word = " ".join(text.lower().strip(" \t.!?\"'").split())
    if word in names:
        return names.index(word)
    numbers = [str(number + 1) for number in range(len(names))]
    if word in numbers:
        return numbers.index(word)
    typed = _easily_typed(word)
    fits = [name for name in names if _easily_typed(name) == typed]
    if word and not fits:
        fits = [name for name in names if _easily_typed(name).startswith(typed)]
    if len(fits) > 1:
        raise InputError(
            f"{shown(word)} could be {listed([titled(name) for name in fits], 'or')}. Type more of it."
        )
    if not fits:
        raise InputError(f"{shown(word)} is not known. {suggestion(word, names)}")
    return names.index(fits[0])


def read_choice(text: str, duel: Duel) -> int:
    """The number of a choice, from a move for each slot, as in "strike/parry", "s p", "str, par" or "sp".

    Raises:
        InputError: The text is not one move for each slot, or those moves do not go together.
    """
    slots = duel.slots
    if len(slots) == 1:
        return duel.choices.index(slots[0].names[read_one(text, slots[0].names)])
    splits = _splits(text, duel)
    # The first choice often has the same move in every slot, so the second makes the better example.
    example = titled(duel.choices[min(1, len(duel.choices) - 1)])
    error = InputError(f"Give {counted(len(slots), duel.words.move)}, such as {example}.")
    for parts in splits:
        try:
            moves = [slot.names[read_one(part, slot.names)] for slot, part in zip(slots, parts, strict=True)]
        except InputError as wrong:
            # With several ways to cut the text, there is no telling which part was mistyped.
            if len(splits) == 1:
                error = wrong
        else:
            return _number_of(moves, duel)
    raise error


def _splits(text: str, duel: Duel) -> list[list[str]]:
    """Each way to cut a text into one part for each slot."""
    count = len(duel.slots)
    text = re.sub(r"\s+(and then|then|and)\s+", "/", text.strip().lower())
    if re.search(_SEPARATORS, text):
        parts = re.split(_SEPARATORS, text)
        return [parts] if len(parts) == count else []
    # One whole move must not be cut up, and read as the beginnings of several.
    if _easily_typed(text) in {_easily_typed(name) for slot in duel.slots for name in slot.names}:
        return []
    # A move's name may have spaces or hyphens of its own, so every place to cut is tried.
    for joint, pieces in ((" ", text.split()), ("-", text.split("-"))):
        if 1 < len(pieces) <= _MOST_PIECES:
            return [
                [joint.join(pieces[start:end]) for start, end in pairwise((0, *cuts, len(pieces)))]
                for cuts in combinations(range(1, len(pieces)), count - 1)
            ]
    # What is left is a letter for each move, as in "sp".
    return [list(text)] if len(text) == count else []


def _number_of(moves: list[str], duel: Duel) -> int:
    if (name := SEPARATOR.join(moves)) in duel.choices:
        return duel.choices.index(name)
    alike = [titled(choice) for choice in duel.choices if choice.split(SEPARATOR)[0] == moves[0]]
    raise InputError(f"{titled(name)} is not allowed. Give {listed(alike, 'or')}.")
