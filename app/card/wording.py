"""Dice numbers, bands and habits as the card words them. It speaks to the noble as "you"."""

from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from ...agents.paper.bands import Span
from ...agents.paper.habit_list import HabitList, Line
from ...rules.duel import Duel
from ...rules.odds import Ints
from ...rules.position import A, B
from ...rules.text import counted, titled
from ...sheets.style_files import ECHOES

_LONGEST_NAME = 40


class HabitText(NamedTuple):
    when: str
    play: str
    items: list[str]
    """What follows `play`. Each is kept on one line."""


def clipped(text: str, most: int = _LONGEST_NAME) -> str:
    return text if cell_len(text) <= most else set_cell_size(text, most - 1).rstrip() + "…"


def move_names(duel: Duel) -> list[str]:
    return [titled(name) for name in duel.guesses or duel.choices]


def plus(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def rolls(faces: Ints, die: int) -> list[str]:
    """The numbers of each entry in turn, such as 01 to 37. An entry without faces has none."""
    texts, high = [], 0
    for count in faces.tolist():
        low, high = high + 1, high + count
        ends = (f"{end:0{len(str(die - 1))}}" for end in dict.fromkeys((low, high)))
        texts.append("–".join(ends) if count else "")
    return texts


def life_band(duel: Duel, side: int, span: Span) -> str:
    """Hit points or touches left, or bouts lost."""
    life = duel.life[side]
    if span == (1, life):
        return "any"
    low, high = (life - end if duel.meter.unit == "bouts" else end + duel.meter.out_at[side] for end in span)
    return "–".join(map(str, sorted({low, high})))


def lead_band(duel: Duel, span: Span) -> str:
    leads = [-at.lead for at in duel.stages]
    low, high = (plus(end) if end else "0" for end in span)
    if span == (min(leads), max(leads)):
        return "any"
    if low == high:
        return low
    if span[1] == max(leads):
        return f"{low} or more"
    return f"{high} or less" if span[0] == min(leads) else f"{low} to {high}"


def habit_texts(duel: Duel, habit_list: HabitList, die: int) -> list[HabitText]:
    return [
        HabitText(_when(duel, line, number == 0), *_play(duel, habit_list, line, die))
        for number, line in enumerate(habit_list.lines)
    ]


def _when(duel: Duel, line: Line, first: bool) -> str:
    if line.habit is None:
        return "Otherwise"
    words = _conditions(duel)
    parts = [words[word] for word in line.habit.when if word != "always"]
    if not parts and line.habit.play in ECHOES:
        parts = [f"after the first {'round' if duel.guesses else 'bout'}"]
    text = ("; and " if any(", or " in part for part in parts) else " and ").join(parts)
    text = text or ("always" if first else "otherwise")
    return text[0].upper() + text[1:]


def _conditions(duel: Duel) -> dict[str, str]:
    words = {}
    for side, prefix, who in ((B, "", "you have"), (A, "foe-", "the foe has")):
        half = duel.life[side] // 2
        if duel.meter.unit == "bouts":
            lost = counted(duel.life[side] - half, "bout")
            hurt, unhurt = (
                f"lost {lost} or more",
                "lost no bout" if lost == "1 bout" else f"lost under {lost}",
            )
        else:
            level = half + duel.meter.out_at[side]
            amount = f"{level} hp" if duel.meter.unit == "hp" else f"{counted(level, 'touch')} left"
            hurt, unhurt = f"{amount} or fewer", f"over {amount}"
        words |= {f"{prefix}hurt": f"{who} {hurt}", f"{prefix}unhurt": f"{who} {unhurt}"}
    if duel.guesses:
        share = "share of your starting life left than the foe"
        words |= {"ahead": f"you have a larger {share}", "behind": f"you have a smaller {share}"}
        won, lost, even = "only you hit last round", "only the foe hit last round", "both or neither hit"
        start = "round 1"
    else:
        words |= {"ahead": "you lead on the dice", "behind": "you trail on the dice"}
        won, lost, even = "you took the last bout", "the foe took the last bout", "the last bout tied"
        start = "bout 1"
    if duel.variant == "flurry" and duel.meter.unit == "hp":
        won, lost, even = "you dealt damage last bout", "you took damage last bout", "nobody took damage"
    return words | {
        "won": won,
        "lost": lost,
        "even": f"it is {start}, or {even}",
        "not-won": f"it is {start}, or {even}, or {lost}",
        "not-lost": f"it is {start}, or {even}, or {won}",
    }


def _play(duel: Duel, habit_list: HabitList, line: Line, die: int) -> tuple[str, list[str]]:
    names, play = move_names(duel), line.habit.play if line.habit else ""
    last = "last first move" if duel.guesses else "last card"
    if line.faces is not None:
        if line.faces.max() == die:
            return names[line.faces.argmax()], []
        offers = [f"{roll} {name}" for roll, name in zip(rolls(line.faces, die), names, strict=True) if roll]
        return (f"Roll until it is not your {last}:" if play == "change" else "Roll:"), offers
    if play == "next":
        return f"After your {last}:", [
            f"{a} → {b}" for a, b in zip(names, names[1:] + names[:1], strict=True)
        ]
    if play == "counter":
        answers = zip(names, habit_list.counters, strict=True)
        return f"Answer the foe’s {last}:", [
            f"{name} → {names[to]}" for name, to in answers if to is not None
        ]
    return (f"Your {last} again" if play == "repeat" else f"The foe’s {last}"), []
