"""Questions in the terminal that make a sheet, or choose among several."""

import re
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import typer

from ...asking import ask_which
from ...rules import fields
from ...rules.errors import InputError, shown
from .console import warn

if TYPE_CHECKING:
    from ...rules.sheet import Sheet
    from ...sheets.importing import Character

T = TypeVar("T")


def ask(question: str, read: Callable[[str], T], default: str = "") -> T:
    """Ask until `read` takes the answer. Questions go to standard error, which leaves `--json` clean."""
    while True:
        print(f"{question}{f' [{default}]' if default else ''}: ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline() if sys.stdin else ""
        if not line:
            warn("\nInput ended, so nothing was saved.")
            raise typer.Exit(1)
        if not sys.stdin.isatty():  # nothing echoes piped input
            warn("")
        try:
            return read(line.lstrip("\ufeff").strip() or default)
        except InputError as error:
            warn(f"  {error}")


def offer_choices() -> None:
    """On a terminal, a text with several characters asks which one is meant."""
    if sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty():
        ask_which.set(_which)


def _which(characters: Sequence["Character"]) -> str:
    from ...sheets.importing import character_list, pick_character

    def read(answer: str) -> str:
        pick_character(characters, answer)
        return answer

    warn(f"There are {len(characters)} characters:\n{character_list(characters)}")
    return ask("Which one (number or name)", read)


def ask_sheet() -> "Sheet":
    from ...games.duelist.abilities import ABILITIES, modifier
    from ...sheets.sheet_keys import make_sheet

    def checked(key: str, convert: Callable[[str], Any] = str) -> Callable[[str], Any]:
        return lambda answer: getattr(make_sheet(**{key: convert(answer)}), key)

    values: dict[str, Any] = {"name": ask("Name", checked("name"))}
    game = ask(
        "For which game: duelist, flurry or both", fields.one_of("duelist", "flurry", "both"), "duelist"
    )
    values["hp"] = ask("Hit points", checked("hp"), "10" if game == "flurry" else "")
    if game != "flurry":
        values["ac"] = ask("Armour class", checked("ac"))
        values["bth"] = ask("BtH, or level and class (as in 5 knight)", checked("bth", _bth))
        values["primes"] = ask("Primes (as in str dex, or physical)", checked("primes", _primes), "none")
        scores = f"Scores for {' '.join(ABILITIES).upper()}, or some (as in str 16)"
        values["abilities"] = ask(scores, checked("abilities", _scores), "all 10")
        strength = modifier(make_sheet(**values).abilities.str)
        values["damage"] = ask(
            "Damage (as in 1d8+2), or a weapon", checked("damage", lambda a: _damage(a, strength))
        )
    if game != "duelist":
        values["dice"] = ask("Dice in a Flurry", checked("dice"), "3")
        values["effort"] = ask("Effort", checked("effort"), "1d6")
    return make_sheet(**values)


def _bth(answer: str) -> int | str:
    from ...sheets.importing.classes_and_weapons import BTH, bonus_to_hit

    words = re.findall(r"[a-z]+", re.sub(r"(?<=\d)(st|nd|rd|th)|level", " ", answer.lower()))
    if not words:
        return answer
    levels = re.findall(r"\d+", answer)
    if len(words) != 1 or len(levels) != 1:
        raise InputError(f"{shown(answer)} is not one level and one class. Type a number, or as in 5 knight.")
    name = fields.one_of(*BTH)(words[0].replace("thief", "rogue"))
    return bonus_to_hit(name, fields.whole(1, 100)(levels[0]))


def _primes(answer: str) -> list[str]:
    groups = {"physical": ["str", "dex", "con"], "mental": ["int", "wis", "cha"], "none": [], "and": []}
    groups |= {"p": groups["physical"], "m": groups["mental"]}
    return [prime for word in re.findall(r"\w+", answer.lower()) for prime in groups.get(word, [word])]


def _scores(answer: str) -> dict[str, str]:
    from ...games.duelist.abilities import ABILITIES

    words = re.findall(r"[^\W\d]+|[+-]?\d+", answer.lower())
    if words == ["all", "10"]:
        return {}
    if len(words) == len(ABILITIES) and all(word.isdecimal() for word in words):
        return dict(zip(ABILITIES, words, strict=True))
    if not words or len(words) % 2 or not all(word.isalpha() for word in words[::2]):
        raise InputError("Type all six numbers, or pairs such as str 16 dex 13.")
    return dict(zip(words[::2], words[1::2], strict=True))


def _damage(answer: str, strength: int) -> str:
    from ...sheets.importing.classes_and_weapons import WEAPONS

    if re.search(r"\d", answer) or not answer:
        return answer
    spelled = {re.sub(r"\W", "", name): name for name in WEAPONS}
    weapon = fields.one_of(*WEAPONS)(spelled.get(re.sub(r"\W", "", answer.lower()), answer))
    return f"{WEAPONS[weapon]}{strength:+}"
