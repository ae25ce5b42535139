"""A banded agent's numbers, laid out as the tables that are printed."""

from typing import NamedTuple

import numpy as np

from ...agents.paper.banded import FIRST, HABIT, Banded
from ...agents.paper.bands import LEAD, Row
from ...rules.position import A, B
from ...solver.branches import guess_of
from .wording import lead_band, life_band, move_names, rolls


class Line(NamedTuple):
    labels: list[str]
    cells: list[str]


class Part(NamedTuple):
    """The columns of one roll."""

    title: str
    columns: list[str]


class Section(NamedTuple):
    title: str
    lines: list[Line]


class Table(NamedTuple):
    labels: list[str]
    parts: list[Part]
    sections: list[Section]


def main_table(agent: Banded) -> Table:
    """Every row but those for spent cards. An entry that no row uses has no column."""
    duel, names = agent.duel, [*move_names(agent.duel), "Habit"]
    rows = [pair for pair in zip(agent.bands.rows, agent.faces, strict=True) if pair[0].kind != "spent"]
    named = next((faces[FIRST] for row, faces in rows if row.kind == "naming"), np.zeros(0))
    rows = [(row, faces) for row, faces in rows if row.kind != "told" or named[guess_of(row.branch)]]
    used = np.any([faces for _, faces in rows], axis=0)
    titles = ["First move", "Second move"] if duel.guesses else ["Card"]
    orders = [[entry for entry in _order(agent) if used[part, entry]] for part in range(len(titles))]

    def cells(faces: np.ndarray) -> list[str]:
        return [text for part, order in enumerate(orders) for text in rolls(faces[part, order], agent.die)]

    sections: dict[str, list[Line]] = {}
    for row, faces in rows:
        title = "" if row.kind == "usual" else "When someone holds the guess, at any standing"
        sections.setdefault(title, []).append(Line(_labels(agent, row), cells(faces)))
    return Table(
        list(_headings(agent).values()),
        [Part(title, [names[entry] for entry in order]) for title, order in zip(titles, orders, strict=True)],
        [Section(*section) for section in sections.items()],
    )


def spent_table(agent: Banded) -> Table | None:
    """A line for each pair of cards that are down, and a part for each band of the lead."""
    rows = [pair for pair in zip(agent.bands.rows, agent.faces, strict=True) if pair[0].kind == "spent"]
    if not rows:
        return None
    names, used = [*move_names(agent.duel), "Habit"], np.any([faces[FIRST] for _, faces in rows], axis=0)
    order = [entry for entry in _order(agent) if used[entry]]
    lines: dict[tuple[int, ...], list[str]] = {}
    for row, faces in rows:
        lines.setdefault(row.spent, []).extend(rolls(faces[FIRST, order], agent.die))
    leads = dict.fromkeys(lead_band(agent.duel, row.spans[LEAD]) for row, _ in rows)
    return Table(
        ["You spent", "Foe spent"],
        [Part(f"Your lead: {lead}", [names[entry] for entry in order]) for lead in leads],
        [Section("", [Line([names[down[B]], names[down[A]]], cells) for down, cells in lines.items()])],
    )


def _order(agent: Banded) -> list[int]:
    """The habit has the lowest numbers."""
    return [HABIT, *range(agent.faces.shape[2] - 1)]


def _headings(agent: Banded) -> dict[int, str]:
    """By axis of the bands. Flurry's lead has a column only if it matters."""
    unit = agent.duel.meter.unit
    headings = {B: f"Your {unit}", A: f"Foe’s {unit}"}
    if unit == "bouts":
        headings = {B: "Bouts you lost", A: "Bouts foe lost"}
    return headings | ({LEAD: "Your lead"} if agent.bands.cuts[LEAD] else {})


def _labels(agent: Banded, row: Row) -> list[str]:
    duel = agent.duel
    if row.kind == "usual":
        bands = [
            *(life_band(duel, side, row.spans[side]) for side in (A, B)),
            lead_band(duel, row.spans[LEAD]),
        ]
        return [bands[axis] for axis in _headings(agent)]
    if row.kind == "told":
        move, denied = divmod(row.branch - 1, 2)
        return [f"{move_names(duel)[move]}? {'No' if denied else 'Yes'}"]
    return ["The foe holds it" if row.kind == "facing" else "You hold it: name"]
