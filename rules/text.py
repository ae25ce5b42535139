"""Numbers, lists and choices as every report writes them."""

from collections.abc import Mapping, Sequence

from .moves import SEPARATOR

_PLURALS = {"die": "dice", "touch": "touches", "success": "successes"}
_ROUNDING = 1e-12


def percent(chance: float, digits: int = 1) -> str:
    """A chance as a percentage. Only what is certain or impossible is shown as 100% or 0%."""
    if round(chance, 12) in (0, 1):
        return f"{chance:.0%}"
    least = 10.0 ** -(digits + 2)
    if _ROUNDING < chance < least / 2:
        return f"<{least:.{digits}%}"
    if _ROUNDING < 1 - chance < least / 2:
        return f">{1 - least:.{digits}%}"
    return f"{chance:.{digits}%}"


def points(score: float) -> str:
    """An amount of score in points, which are hundredths."""
    if abs(score) < 1e-9:
        return "0"
    return f"{100 * score:.2f}" if abs(score) >= 5e-5 else "<0.01"


def plural(noun: str) -> str:
    """More than one of a noun."""
    return _PLURALS.get(noun, noun + "s")


def counted(number: int, noun: str) -> str:
    """A number with its noun, as in "1 die" or "3 dice"."""
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def listed(items: Sequence[str], last: str = "and") -> str:
    """Items as a sentence lists them, with the word `last` before the last."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {last} {items[-1]}"


def capital(text: str) -> str:
    """A text with its first letter as a capital, and the rest as it is."""
    return text[:1].upper() + text[1:]


def titled(choice: str) -> str:
    """A move or a choice with capitals, as in "Strike/Parry"."""
    return SEPARATOR.join(map(capital, choice.split(SEPARATOR)))


def signed(number: int) -> str:
    """A number with its sign, unless it is 0."""
    return f"{number:+}" if number else "0"


def mix_text(mix: Mapping[str, float], most: int = 6) -> str:
    """The first `most` choices of a mix, with their chances."""
    if len(mix) == 1:
        return titled(next(iter(mix)))
    shown = [f"{titled(choice)} {percent(chance, 0)}" for choice, chance in list(mix.items())[:most]]
    return ", ".join(shown) + (f" and {len(mix) - most} more" if len(mix) > most else "")
