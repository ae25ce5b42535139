"""A card's dice numbers, laid out as the tables that are printed."""

from typing import NamedTuple

import numpy as np

from ...agents.paper.banded import HABIT, OPENING, Banded
from ...agents.paper.bands import Cuts, Row
from ...rules.odds import Ints
from ...rules.position import A, B
from ...rules.text import titled
from ...solver.branches import guess_of, is_yes
from .wording import ANY, axis_band, axis_heading, column_heading, column_value, life_band, roll_ranges

# The most columns of numbers for which the bands of a case are set side by side.
_MOST_SIDE_BY_SIDE = 16
# Among a row's spans, those of the axes follow the two lives.
_LIVES = 2

# A row with its `faces[slot, entry]`.
FilledRow = tuple[Row, Ints]


class Line(NamedTuple):
    """One printed row: a label for each heading of its table or one for them all, and then its numbers."""

    labels: list[str]
    cells: list[str]


class Part(NamedTuple):
    """The columns of one roll."""

    title: str
    columns: list[str]


class Section(NamedTuple):
    """Some lines, under a title unless it is empty."""

    title: str
    lines: list[Line]


class Table(NamedTuple):
    """A table of dice numbers. Its `name` is its id in the page, and its `headings` stand over the labels."""

    name: str
    headings: list[str]
    parts: list[Part]
    sections: list[Section]

    @property
    def columns(self) -> list[str]:
        """The names of all its columns of numbers."""
        return [name for part in self.parts for name in part.columns]

    @property
    def lines(self) -> list[Line]:
        """The lines of all its sections."""
        return [line for section in self.sections for line in section.lines]


def number_tables(agent: Banded) -> list[Table]:
    """The main table, and a second for the cases in which choices are barred, if that saves room."""
    rows = _rows_in_use(agent)
    case_table = _case_table(agent, [(row, faces) for row, faces in rows if row.kind == "case"])
    if case_table is None:
        return [_main_table(agent, rows)]
    return [_main_table(agent, [(row, faces) for row, faces in rows if row.kind != "case"]), case_table]


def _rows_in_use(agent: Banded) -> list[FilledRow]:
    """Every row, but for the answers about a move that rounding has left with no face to name it."""
    rows = list(zip(agent.bands.rows, agent.faces, strict=True))
    named = [move for row, faces in rows if row.kind == "naming" for move in np.flatnonzero(faces[OPENING])]
    return [(row, faces) for row, faces in rows if row.kind != "told" or guess_of(row.branch) in named]


def _main_table(agent: Banded, rows: list[FilledRow]) -> Table:
    """A line for each row, and a part for each slot."""
    bands = agent.bands
    cut_axes = _cut_axes(bands.cuts)
    if any(row.kind == "case" for row, _ in rows):
        cut_axes = sorted({*cut_axes, *_cut_axes(bands.case_cuts)})
    headings = [axis_heading(bands.situations.axes[axis]) for axis in cut_axes]
    if agent.duel.meter.fields:
        foes_life, own_life = agent.duel.meter.band_headings()
        headings = [own_life, foes_life, *headings]

    entries = _entries(agent, rows)
    sections: dict[str, list[Line]] = {}
    for row, faces in rows:
        line = Line(_labels(agent, row, cut_axes) or [ANY], _cells(agent, faces, entries))
        sections.setdefault(_section_title(agent, row), []).append(line)
    parts = [
        Part(slot.title, _entry_names(agent, place, entries)) for place, slot in enumerate(agent.duel.slots)
    ]
    return Table("play", headings or ["When"], parts, [Section(*section) for section in sections.items()])


def _case_table(agent: Banded, rows: list[FilledRow]) -> Table | None:
    """A line for each case, and a part for each band of one axis. None if the rows do not have that form."""
    situations, cut_axes = agent.bands.situations, _cut_axes(agent.bands.case_cuts)
    if not rows or len(cut_axes) != 1 or len(agent.duel.slots) > 1:
        return None
    axis, entries = situations.axes[cut_axes[0]], _entries(agent, rows)
    spans = dict.fromkeys(row.spans[_LIVES + cut_axes[0]] for row, _ in rows)
    is_full_grid = len(rows) == len(spans) * len(situations.cases)
    if not is_full_grid or len(spans) * len(entries[OPENING]) > _MOST_SIDE_BY_SIDE:
        return None

    lines = [
        Line(
            list(map(column_value, situations.case_columns, case)),
            [cell for row, faces in rows if row.case == case for cell in _cells(agent, faces, entries)],
        )
        for case in situations.cases
    ]
    names = _entry_names(agent, OPENING, entries)
    parts = [Part(f"{axis_heading(axis)}: {axis_band(axis, span)}", names) for span in spans]
    return Table("cases", list(map(column_heading, situations.case_columns)), parts, [Section("", lines)])


def _cut_axes(cuts: Cuts) -> list[int]:
    """The numbers of the axes that have more than one band."""
    return [axis for axis, tops in enumerate(cuts[_LIVES:]) if tops]


def _entries(agent: Banded, rows: list[FilledRow]) -> list[list[int]]:
    """For each slot, the entries that get a column. The habit comes first, and so has the lowest numbers."""
    used = np.zeros(agent.faces.shape[1:], dtype=bool)
    for _, faces in rows:
        used |= faces > 0
    entries = []
    for place, slot in enumerate(agent.duel.slots):
        moves = range(len(slot.moves))
        if agent.may_replace(place):
            # A roll may be replaced by any move, even one that has no numbers of its own.
            used[place, moves] = True
        entries.append([entry for entry in (HABIT, *moves) if used[place, entry]])
    return entries


def _entry_names(agent: Banded, slot: int, entries: list[list[int]]) -> list[str]:
    names = agent.duel.slots[slot].names
    return ["Habit" if entry == HABIT else titled(names[entry]) for entry in entries[slot]]


def _cells(agent: Banded, faces: Ints, entries: list[list[int]]) -> list[str]:
    return [
        text
        for roll, order in zip(faces, entries, strict=True)
        for text in roll_ranges(roll[order], agent.die)
    ]


def _section_title(agent: Banded, row: Row) -> str:
    if row.kind == "usual":
        return ""
    if row.kind == "case":
        fields = zip(agent.bands.situations.case_columns, row.case, strict=True)
        return " ".join(
            f"{column_heading(column)}: {column_value(column, value)}." for column, value in fields
        )
    return "When someone holds the guess, at any standing"


def _labels(agent: Banded, row: Row, cut_axes: list[int]) -> list[str]:
    duel = agent.duel
    if row.kind == "facing":
        return ["The foe holds it"]
    if row.kind == "naming":
        return ["You hold it: name"]
    if row.kind == "told":
        return [f"{titled(duel.guesses[guess_of(row.branch)])}? {'Yes' if is_yes(row.branch) else 'No'}"]
    lives = [life_band(duel, side, row.spans[side]) for side in (B, A)] if duel.meter.fields else []
    axes = agent.bands.situations.axes
    return lives + [axis_band(axes[axis], row.spans[_LIVES + axis]) for axis in cut_axes]
