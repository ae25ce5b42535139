"""All the words and numbers on a card, before they are laid out."""

from typing import NamedTuple

from ...agents.paper.banded import HABIT
from ...agents.paper.noble import PaperNoble
from ...rules.duel import Duel
from ...rules.guide import MoveTable, Paragraph, PlayingCard
from ...rules.position import A, B
from ...rules.text import capital, percent
from . import instructions
from .habit_texts import HabitText, habit_texts
from .tables import Table, number_tables
from .wording import clipped


class Content(NamedTuple):
    """The parts of a card, from the top of the page down. A part that a card lacks is empty, or None.

    Attributes:
        name: The noble's name.
        subtitle: The game, the foe and the style.
        sheets: What the rules need of both sheets.
        how_to_roll: What to do each round.
        tables: The dice numbers.
        special_rows: Paragraphs on the rows for barred choices and for the guess.
        habits_note: How to use the habits.
        habits: The list of habits, if any row has numbers for it.
        tells_note: What the tells are.
        tells: Each tell, after its cue or an empty string, and with how often it is true.
        rules: The rules in force.
        moves: The game's table of moves.
        grade_note: What the floor means.
        playing_cards: One hand to cut out. Without it, the cut-outs are slips to write choices on.
    """

    name: str
    subtitle: str
    sheets: str
    how_to_roll: str
    tables: list[Table]
    special_rows: list[str]
    habits_note: str
    habits: list[HabitText]
    tells_note: str
    tells: list[tuple[str, str, str]]
    rules: list[Paragraph]
    moves: MoveTable | None
    grade_note: str
    playing_cards: list[PlayingCard]


def content_of(noble: PaperNoble) -> Content:
    """What a noble's card says."""
    agent = noble.agent
    duel, style = agent.duel, agent.habits.style
    name, foe = clipped(duel.names[B]), clipped(duel.names[A])
    tables = number_tables(agent)
    uses_habits = agent.faces[..., HABIT].any()
    return Content(
        name=name,
        subtitle=f"{capital(duel.title)}, against {foe}. Style: {clipped(style.name)}. {style.description}",
        sheets=_sheets(duel),
        how_to_roll=instructions.how_to_roll(agent, tables),
        tables=tables,
        special_rows=instructions.special_rows(agent),
        habits_note=instructions.habits_note(agent),
        habits=habit_texts(agent.habit_list, agent.die) if uses_habits else [],
        tells_note=instructions.tells_note(noble),
        tells=[(habit.cued(name), habit.told(name), percent(truth, 0)) for habit, truth in noble.tells],
        rules=duel.guide.summary(),
        moves=duel.guide.card_table(),
        grade_note=instructions.grade_note(noble),
        playing_cards=duel.guide.playing_cards(),
    )


def _sheets(duel: Duel) -> str:
    both = {"You": duel.guide.card_figures(B), "The foe": duel.guide.card_figures(A)}
    return " ".join(f"{who}: {', '.join(figures)}." for who, figures in both.items() if figures)
