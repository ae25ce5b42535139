"""The pieces that the page is written with."""

import textwrap
from collections.abc import Iterable, Sequence


def prose(*sentences: str) -> str:
    """A wrapped paragraph of these `sentences`. Empty ones are left out."""
    return textwrap.fill(" ".join(filter(None, sentences)), 110, break_on_hyphens=False)


def bullet(text: str) -> str:
    """The `text` as a wrapped item of a list."""
    return textwrap.fill(text, 110, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table, whose columns after the first are aligned to the right."""
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)


def points(score: float) -> str:
    """A `score` in points, which are hundredths, to one decimal."""
    # Adding 0.0 turns -0.0 into 0.0.
    return f"{round(100 * score, 1) + 0.0:.1f}"


def listed(items: Iterable[object]) -> str:
    """The `items` as in "a, b and c", or "none"."""
    *others, last = [*map(str, items)] or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


def rule_name(rule: str) -> str:
    """A `rule` in backquotes. No rule at all is the game as written."""
    return f"`{rule}`" if rule else "As written"


def at_levels(some: Sequence[int], levels: Sequence[int]) -> str:
    """A few words for `some` of the `levels` of BtH that were tried, such as "from BtH 4 up"."""
    if len(some) in (0, len(levels)):
        return f"at {'every' if some else 'no'} BtH tried"
    if len(some) > 1 and [*some] == [*levels[: len(some)]]:
        return f"up to BtH {some[-1]}"
    if len(some) > 1 and [*some] == [*levels[-len(some) :]]:
        return f"from BtH {some[0]} up"
    return f"at BtH {listed(some)}"
