"""Score the bundled agents on the suite, and write their rows into the table of a page."""

import re
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from ...rules.errors import InputError
from ...sheets.files import read_text, written_whole
from .entrants import bundled_agents
from .suite import KINDS, cases, mark, scores_by, suite_error, suite_score

_GAMES = ("duelist", "flurry")
_COLUMNS = ("agent", "score", *_GAMES, *KINDS)
HEADER = f"| {' | '.join(map(str.capitalize, _COLUMNS))} |\n|---|{'--:|' * (len(_COLUMNS) - 1)}\n"


def table_row(agent: str) -> str:
    marks = [mark(agent, case) for case in cases()]
    parts, score = scores_by("variant", marks) | scores_by("kind", marks), f"{suite_score(marks):.2f}"
    if not all(each.exact for each in marks):
        score = f"≥ {score} ± {suite_error(marks):.2f}"
    return f"| `{agent}` | {score} | {' | '.join(f'{parts[key]:.2f}' for key in _COLUMNS[2:])} |\n"


def refresh_table(page: Path, agents: Sequence[str]) -> None:
    """Other agents' rows stay as they are. The best comes first."""
    text = read_text(page, limit=2**20, what="page")
    table = re.search(rf"{re.escape(HEADER)}((?:\|.*\n)*)", text)
    if table is None:
        raise InputError(f"{page}: it has no table of the suite. Add these lines:\n{HEADER}")
    rows = {row.split("`")[1]: row for row in table[1].splitlines(keepends=True)}
    rows |= {agent: table_row(agent) for agent in agents}
    ranked = sorted(rows.values(), key=lambda row: float(row.split("|")[2].lstrip("≥ ").split()[0]))
    with written_whole(page) as file:
        file.write(text[: table.start(1)] + "".join(ranked) + text[table.end(1) :])


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m touche.experiments.arena", description=__doc__)
    parser.add_argument("page", type=Path, help="docs/arena.md")
    parser.add_argument("agents", nargs="*", help="whose rows to write; by default every bundled agent's")
    given = parser.parse_args()
    try:
        refresh_table(given.page, given.agents or bundled_agents())
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
