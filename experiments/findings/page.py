"""The pieces that the page is written with."""

import textwrap
from collections.abc import Iterable, Sequence


def prose(*sentences: str) -> str:
    return textwrap.fill(" ".join(filter(None, sentences)), 110, break_on_hyphens=False)


def bullet(text: str) -> str:
    return textwrap.fill(text, 110, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)


def points(score: float) -> str:
    return f"{round(100 * score, 1) + 0.0:.1f}"


def listed(items: Iterable[object]) -> str:
    *others, last = [*map(str, items)] or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


def rule_name(rule: str) -> str:
    return f"`{rule}`" if rule else "As written"


def at_levels(some: Sequence[int], levels: Sequence[int]) -> str:
    """`some` of the `levels` that were tried, in few words."""
    if len(some) in (0, len(levels)):
        return f"at {'every' if some else 'no'} BtH tried"
    if len(some) > 1 and [*some] == [*levels[: len(some)]]:
        return f"up to BtH {some[-1]}"
    if len(some) > 1 and [*some] == [*levels[-len(some) :]]:
        return f"from BtH {some[0]} up"
    return f"at BtH {listed(some)}"
