"""Numbers, choices and positions in the words that every command uses."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ..rules.position import SIDES, A, B, Position

if TYPE_CHECKING:
    from ..rules.duel import Duel

GAMES = {"flurry": "Flurry", "duelist": "The Duelist"}
ROUNDS = {"flurry": "bout", "duelist": "round"}
_USUAL_DICE = 3


def percent(chance: float, digits: int = 1) -> str:
    """Only what is certain or impossible is shown as 100% or 0%."""
    least = 10.0 ** -(digits + 2)
    if 1e-12 < chance < least / 2:
        return f"<{least:.{digits}%}"
    if 1e-12 < 1 - chance < least / 2:
        return f">{1 - least:.{digits}%}"
    return f"{chance:.0%}" if round(chance, 12) in (0, 1) else f"{chance:.{digits}%}"


def points(score: float) -> str:
    """Hundredths of score."""
    return "0" if abs(score) < 1e-9 else f"{100 * score:.2f}" if abs(score) >= 5e-5 else "<0.01"


def counted(number: int, noun: str) -> str:
    plural = {"die": "dice", "touch": "touches"}.get(noun, noun + "s")
    return f"{number:,} {noun if number == 1 else plural}"


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def titled(choice: str) -> str:
    return "/".join(part[:1].upper() + part[1:] for part in choice.split("/"))


def mix_text(mix: Mapping[str, float], most: int = 6) -> str:
    """A mix whose likeliest choices come first."""
    if len(mix) == 1:
        return titled(next(iter(mix)))
    shown = [f"{titled(choice)} {percent(chance, 0)}" for choice, chance in list(mix.items())[:most]]
    return ", ".join(shown) + (f" and {len(mix) - most} more" if len(mix) > most else "")


def signed(lead: int) -> str:
    return f"{lead:+}" if lead else "0"


def standing(duel: "Duel", position: Position) -> str:
    """Each side's hit points, touches or bouts, and what else carries over."""
    if duel.unit == "bouts":
        a, b = (f"{duel.names[side]} {duel.life[1 - side] - position.hp[1 - side]}" for side in (A, B))
        text = f"{a}, {b} (first to {counted(duel.life[A], 'bout')})"
    else:
        left = [max(hp, 0) for hp in position.hp]
        amounts = [f"{hp} hp" if duel.unit == "hp" else f"{counted(hp, 'touch')} left" for hp in left]
        text = ", ".join(f"{name} {amount}" for name, amount in zip(duel.names, amounts, strict=True))
    if position.guesser in SIDES:
        text += f"; {duel.names[SIDES.index(position.guesser)]} holds the guess"
    for name, cards in zip(duel.names, position.spent, strict=True):
        if cards:
            text += f"; {name} has spent {listed([titled(duel.choices[card]) for card in cards])}"
    return text


def heading(duel: "Duel") -> str:
    """The game, the duelists and each rule that is not the default."""
    from ..sheets.rules_files import changed_rules

    changed = " ".join(changed_rules(duel.rules))  # pyright: ignore[reportAttributeAccessIssue]
    rules = "; ".join(filter(None, [changed, *_sheet_rules(duel)])) or "rules as written"
    return f"{GAMES[duel.variant]}: {duel.names[A]} against {duel.names[B]}, {rules}"


def _sheet_rules(duel: "Duel") -> Iterator[str]:
    """The house rules that a sheet, not a rules file, turns on."""
    for name, sheet, out_at in zip(duel.names, duel.sheets, duel.out_at, strict=True):
        if out_at:
            yield f"{name} yields at {out_at} hp"
        if duel.variant == "flurry" and sheet.dice != _USUAL_DICE:
            yield f"{name} rolls {counted(sheet.dice, 'die')}"
