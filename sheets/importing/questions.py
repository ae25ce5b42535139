"""Questions for a Castles & Crusades character, whose answers may be a class, a level or a weapon."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ...games.duelist.abilities import ABILITIES, modifier
from ...rules import fields
from ...rules.errors import InputError, shown
from ...rules.sheet import Sheet
from .classes_and_weapons import BTH, WEAPONS, bonus_to_hit
from .weapon_names import WEAPON, usual_dice, weapon_name

_PHYSICAL = ["str", "dex", "con"]
_MENTAL = ["int", "wis", "cha"]
# The words that stand for several primes, or for none.
_PRIME_WORDS = {"physical": _PHYSICAL, "p": _PHYSICAL, "mental": _MENTAL, "m": _MENTAL, "none": [], "and": []}


def _as_typed(answer: str, so_far: Sheet) -> str:
    return answer


class Question(NamedTuple):
    """How to ask for one key of a sheet.

    Attributes:
        text: The question.
        read: Turns an answer into the key's value, given the sheet so far. It raises InputError.
        default: The answer that an empty line stands for, if that is not the key's own default.
    """

    text: str
    read: Callable[[str, Sheet], Any] = _as_typed
    default: str = ""


def _read_bth(answer: str, so_far: Sheet) -> int | str:
    """A number, or a level and a class such as "5th level knight"."""
    without_filler = re.sub(r"(?<=\d)(st|nd|rd|th)|level", " ", answer.lower())
    words = re.findall(r"[a-z]+", without_filler)
    if not words:
        return answer
    levels = re.findall(r"\d+", answer)
    if len(words) != 1 or len(levels) != 1:
        raise InputError(f"{shown(answer)} is not one level and one class. Type a number, or as in 5 knight.")
    class_name = fields.one_of(*BTH)(words[0].replace("thief", "rogue"))
    return bonus_to_hit(class_name, fields.whole(1, 100)(levels[0]))


def _read_primes(answer: str, so_far: Sheet) -> list[str]:
    primes = []
    for word in re.findall(r"\w+", answer.lower()):
        primes += _PRIME_WORDS.get(word, [word])
    return primes


def _read_scores(answer: str, so_far: Sheet) -> dict[str, str]:
    """All six numbers in order, or pairs of an ability and a number."""
    words = re.findall(r"[^\W\d]+|[+-]?\d+", answer.lower())
    if words == ["all", "10"]:
        return {}
    if len(words) == len(ABILITIES) and all(word.isdecimal() for word in words):
        return dict(zip(ABILITIES, words, strict=True))
    abilities, scores = words[::2], words[1::2]
    if not words or len(abilities) != len(scores) or not all(word.isalpha() for word in abilities):
        raise InputError("Type all six numbers, or pairs such as str 16 dex 13.")
    return dict(zip(abilities, scores, strict=True))


def _read_damage(answer: str, so_far: Sheet) -> str:
    """Dice as they are typed, or a weapon's dice with the character's modifier for strength."""
    if re.search(r"\d", answer) or not answer:
        return answer
    named = WEAPON.fullmatch(answer.lower().strip())
    dice = named and usual_dice(weapon_name(named))
    dice = dice or WEAPONS[fields.one_of(*WEAPONS)(answer)]
    return f"{dice}{modifier(so_far.abilities.str):+}"


# In the order in which to ask them: a weapon's damage depends on the scores.
QUESTIONS = {
    "hp": Question("Hit points"),
    "ac": Question("Armour class"),
    "bth": Question("BtH, or level and class (as in 5 knight)", _read_bth),
    "primes": Question("Primes (as in str dex, or physical)", _read_primes, "none"),
    "abilities": Question(
        f"Scores for {' '.join(ABILITIES).upper()}, or some (as in str 16)", _read_scores, "all 10"
    ),
    "damage": Question("Damage (as in 1d8+2), or a weapon", _read_damage),
}
