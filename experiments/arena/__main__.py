"""Score the bundled agents on the suite, and write their rows into the table of a page."""

import re
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from ...rules.errors import InputError
from ...sheets.storage.files import read_text, written_whole
from .entrants import bundled_agents
from .suite import KINDS, cases, games_of, take_suite

_COLUMNS = ("agent", "score", *games_of(cases()), *KINDS)
HEADER = f"| {' | '.join(map(str.capitalize, _COLUMNS))} |\n|---|{'--:|' * (len(_COLUMNS) - 1)}\n"
_BOUNDS_HEADER = HEADER.replace("Agent", "Not ranked")
# A pattern for the rows of a Markdown table.
_ROWS = r"(?:\|.*\n)*"
_AT_LEAST = "≥ "


def table_row(agent: str) -> str:
    """The agent's scores as a row of Markdown. Raises InputError if it cannot play every matchup."""
    result = take_suite(agent, cases())
    if result.overall is None:
        raise InputError(result.failure)
    scores = {"score": result.overall} | result.scores_by("variant") | result.scores_by("kind")
    cells = {key: f"{'' if each.exact else _AT_LEAST}{each.points:.2f}" for key, each in scores.items()}
    if not result.overall.exact:
        cells["score"] += f" ± {result.overall.error:.2f}"
    return f"| `{agent}` | {' | '.join(cells[key] for key in _COLUMNS[1:])} |\n"


def refresh_table(page: Path, agents: Sequence[str]) -> None:
    """Write these `agents`' rows into the `page`, and keep the other rows.

    Exact scores are ranked, the best first. Bounds go in a second table, in the order of their names.

    Raises:
        InputError: If the page has no table of the suite, or an agent cannot play every matchup.
    """
    text = read_text(page, limit=2**20, what="page")
    tables = re.search(rf"{re.escape(HEADER)}{_ROWS}(?:\n{re.escape(_BOUNDS_HEADER)}{_ROWS})?", text)
    if tables is None:
        raise InputError(f"{page}: it has no table of the suite. Add these lines:\n{HEADER}")
    # An agent's row opens with its name in backquotes.
    rows = {row.split("`")[1]: row for row in tables[0].splitlines(keepends=True) if "`" in row}
    rows |= {agent: table_row(agent) for agent in agents}
    bounds = sorted(row for row in rows.values() if _AT_LEAST in row)
    exact = sorted((row for row in rows.values() if row not in bounds), key=_score_in)
    lines = [HEADER, *exact]
    if bounds:
        lines += ["\n", _BOUNDS_HEADER, *bounds]
    with written_whole(page) as file:
        file.write(text[: tables.start()] + "".join(lines) + text[tables.end() :])


def _score_in(row: str) -> float:
    _, _agent, score, *_ = row.split("|")
    return float(score)


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m touche.experiments.arena", description=__doc__)
    parser.add_argument("page", type=Path, help="docs/how-to/arena.md")
    parser.add_argument("agents", nargs="*", help="whose rows to write; by default every bundled agent's")
    given = parser.parse_args()
    try:
        refresh_table(given.page, given.agents or bundled_agents())
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
