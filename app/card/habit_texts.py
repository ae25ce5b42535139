"""The list of habits as a card words it."""

from typing import NamedTuple

from ...agents.paper.habit_list import HabitList, Line
from ...rules.duel import Duel
from ...rules.moves import SEPARATOR
from ...rules.text import capital, listed, titled
from ...sheets.style_files import ECHOES
from .wording import roll_ranges


class HabitText(NamedTuple):
    """One line of the list.

    Attributes:
        when: When the line fits.
        play: What to do then.
        items: The rolls or answers that follow `play`. The page never breaks one across lines.
    """

    when: str
    play: str
    items: list[str]


def habit_texts(habit_list: HabitList, die: int) -> list[HabitText]:
    """Every line of a list of habits, for a die with so many faces."""
    duel = habit_list.habits.duel
    return [
        HabitText(_when(duel, line, is_first=number == 0), *_play(habit_list, line, die))
        for number, line in enumerate(habit_list.lines)
    ]


def _when(duel: Duel, line: Line, *, is_first: bool) -> str:
    if line.habit is None:
        return "Otherwise"
    conditions = duel.guide.conditions()
    clauses = [conditions[word] for word in line.habit.when if word != "always"]
    if clauses:
        # A semicolon shows that "and" joins whole lists of alternatives.
        has_alternatives = any(", or " in clause for clause in clauses)
        return capital(("; and " if has_alternatives else " and ").join(clauses))
    if line.habit.play in ECHOES:
        return f"After the first {duel.words.round}"
    return "Always" if is_first else "Otherwise"


def _play(habit_list: HabitList, line: Line, die: int) -> tuple[str, list[str]]:
    duel = habit_list.habits.duel
    names = [titled(name) for name in duel.openings]
    play = line.habit.play if line.habit else None
    last = f"last {duel.words.opening}"
    if line.faces is not None:
        if line.faces.max() == die:
            return names[line.faces.argmax()], []
        ranges = zip(roll_ranges(line.faces, die), names, strict=True)
        offers = [f"{numbers} {name}" for numbers, name in ranges if numbers]
        return (f"Roll until it is not your {last}:" if play == "change" else "Roll:"), offers
    if play == "next":
        pairs = zip(names, names[1:] + names[:1], strict=True)
        return f"After your {last}:", [f"{name} → {following}" for name, following in pairs]
    if play == "counter":
        return _answers(habit_list)
    return (f"Your {last} again" if play == "repeat" else f"The foe’s {last}"), []


def _answers(habit_list: HabitList) -> tuple[str, list[str]]:
    """The counter to each of the foe's moves. An opening may beat moves of another slot than its own."""
    duel = habit_list.habits.duel
    beaten = {name for move in duel.slots[0].moves for name in move.beats}
    answered = [
        place
        for place, slot in enumerate(duel.slots)
        if slot.exchange == duel.slots[0].exchange and beaten & set(slot.names)
    ]
    counters = {
        tuple(moves[answered].tolist()): counter
        for moves, counter in zip(duel.choice_moves, habit_list.counters, strict=True)
        if counter is not None
    }
    answers = []
    for moves, counter in sorted(counters.items()):
        theirs = SEPARATOR.join(
            duel.slots[place].names[move] for place, move in zip(answered, moves, strict=True)
        )
        answers.append(f"{titled(theirs)} → {titled(duel.openings[counter])}")
    what = listed([duel.slots[place].title.lower() for place in answered])
    return f"Answer the foe’s last {what}:", answers
