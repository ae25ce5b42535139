"""The pieces that the page is written with."""

import textwrap
from collections.abc import Iterable, Sequence


def prose(*sentences: str) -> str:
    return textwrap.fill(" ".join(sentences), 110, break_on_hyphens=False)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)


def points(score: float) -> str:
    return f"{round(100 * score, 1) + 0.0:.1f}"


def named(moves: Iterable[str]) -> str:
    return ", ".join(move.title() for move in moves) or "none"
