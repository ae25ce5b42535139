"""The terminal: results on standard output, everything else on standard error."""

import _thread
import io
import json
import math
import re
import sys
import threading
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from ...release import RELEASE

if TYPE_CHECKING:
    from rich.console import Console

    from ...rules.duel import Duel

# The spaces between two columns of a table.
_GUTTER = 2
# Text is never wrapped to fewer columns than this, however deep its indent.
_LEAST_WIDTH = 20
# Where a cell may be broken: after a slash between two letters, and at a space or after such a hyphen.
_BETWEEN_MOVES = re.compile(r"(?<=[^\W\d]/)(?=[^\W\d])")
_BETWEEN_WORDS = re.compile(r" |(?<=[^\W\d]-)(?=[^\W\d])")


def survive_any_encoding() -> None:
    """Replace any character that the console cannot show, so that a name never ends a duel with an error."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def never_lose_ctrl_c() -> None:
    """Raise an interrupt again if Python drops it, as it does in a callback from C while Numba compiles."""
    usual = sys.unraisablehook

    def hook(dropped: "sys.UnraisableHookArgs") -> None:
        if dropped.exc_type is KeyboardInterrupt:
            again = threading.Timer(0.05, _thread.interrupt_main)
            again.daemon = True
            again.start()
        else:
            usual(dropped)

    sys.unraisablehook = hook


def console(*, stderr: bool = False) -> "Console":
    """A console on which users' text is never read as markup."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(text: str = "") -> None:
    """Print text. A terminal gets each line wrapped under its own indent, and a pipe gets it whole."""
    from rich.text import Text

    screen = console()
    for line in text.split("\n"):
        words = line.lstrip()
        indent = " " * (len(line) - len(words))
        parts = [words]
        if sys.stdout.isatty():
            width = max(screen.width - len(indent), _LEAST_WIDTH)
            parts = [part.plain for part in Text(words).wrap(screen, width)]
        for part in parts:
            print((indent + part).rstrip(), flush=True)


def warn(text: str) -> None:
    """Print a notice on standard error, where it cannot spoil a result."""
    print(text, file=sys.stderr, flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], *, left: int = 1) -> None:
    """Print a table whose first `left` columns are text and whose others are numbers."""
    from rich.table import Table
    from rich.text import Text

    header, *rows = _narrowed([header, *rows])
    table = Table(box=None, pad_edge=False, padding=(0, 0, 0, _GUTTER))
    for column, title in enumerate(header):
        table.add_column(Text(title), justify="left" if column < left else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    screen = console()
    for line in screen.render_lines(table, pad=False):
        print("".join(segment.text for segment in line).rstrip(), flush=True)


def _narrowed(lines: list[Sequence[str]]) -> Sequence[Sequence[str]]:
    """A table that is too wide, with line breaks inside its names if that makes it fit.

    Rich breaks a cell only at a space, and otherwise cuts it in the middle of a word.
    """
    if table_fits(lines):
        return lines
    # The first try puts each move of a choice on its own line. The second also breaks up the headings.
    header, *rows = [[_BETWEEN_MOVES.sub("\n", cell) for cell in line] for line in lines]
    tall_header = [_BETWEEN_WORDS.sub("\n", title) for title in header]
    return next((tried for tried in ([header, *rows], [tall_header, *rows]) if table_fits(tried)), lines)


def table_fits(lines: Sequence[Sequence[str]]) -> bool:
    """Whether `print_table` could show these lines without folding a cell."""
    from rich.cells import cell_len

    columns = zip_longest(*lines, fillvalue="")
    widths = [max(cell_len(part) for cell in column for part in cell.split("\n")) for column in columns]
    return sum(widths) + _GUTTER * (len(widths) - 1) <= console().width


def print_json(result: dict[str, Any], duel: "Duel | None" = None, seed: int | None = None) -> None:
    """Print a result as one line of JSON, with the release, and any `duel` and `seed` that it came from.

    JSON has no infinity or NaN, so those become null.
    """
    origin: dict[str, Any] = {}
    if duel is not None:
        from ...sheets.records import duel_record

        origin["duel"] = duel_record(duel)
    if seed is not None:
        origin["seed"] = seed
    origin["release"] = RELEASE
    # A designer's sheet may have keys of these names, and its own values stand.
    whole = result | {key: value for key, value in origin.items() if key not in result}
    print(json.dumps(_finite(whole), allow_nan=False), flush=True)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
