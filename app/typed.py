"""Moves, scripts and cards as a player types them."""

import re
import unicodedata
from collections.abc import Sequence

from ..rules.errors import InputError, shown, suggestion
from .words import listed, titled

_SEPARATORS = r"[/,;+>]"


def _bare(text: str) -> str:
    """Without accents or curly apostrophes, which many keyboards lack."""
    letters = unicodedata.normalize("NFD", text.replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def read_one(text: str, names: Sequence[str]) -> int:
    """The place of a name, from the name, its beginning or its number."""
    word = " ".join(text.lower().strip(" \t.!?\"'").split())
    if word in names:
        return names.index(word)
    numbers = [str(number + 1) for number in range(len(names))]
    if word in numbers:
        return numbers.index(word)
    fits = [name for name in names if _bare(name) == _bare(word)]
    fits = fits or [name for name in names if word and _bare(name).startswith(_bare(word))]
    if len(fits) > 1:
        raise InputError(
            f"{shown(word)} could be {listed([titled(n) for n in fits], 'or')}. Type more of it."
        )
    if not fits:
        raise InputError(f"{shown(word)} is not known. {suggestion(word, names)}")
    return names.index(fits[0])


def read_script(text: str, moves: Sequence[str]) -> int:
    """From "strike/parry", "s p", "str, par" or just "sp"."""
    text = re.sub(r"\s+(and then|then|and)\s+", "/", text.strip().lower())
    words = text.split()
    if re.search(_SEPARATORS, text):
        splits = [re.split(_SEPARATORS, text)]
    elif len(words) > 1:  # a move's name may have spaces in it
        splits = [[" ".join(words[:cut]), " ".join(words[cut:])] for cut in range(1, len(words))]
    elif "-" in text and text not in moves:
        splits = [[text[:cut], text[cut + 1 :]] for cut, letter in enumerate(text) if letter == "-"]
    else:
        splits = [list(text)] if len(text) == 2 else []
    error = InputError(f"A script is two moves, such as {titled(moves[0])}/{titled(moves[1])}.")
    for parts in splits:
        if len(parts) == 2:
            try:
                return read_one(parts[0], moves) * len(moves) + read_one(parts[1], moves)
            except InputError as wrong:
                error = wrong if len(splits) == 1 else error
    raise error
