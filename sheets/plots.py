"""What all plots share. They are drawn without pyplot, so they need no screen and touch no global state."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..rules.errors import InputError
from .files import writable, written_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLOURS = ("#222222", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#999999")
"""Told apart by most colour-blind readers; LINES tell them apart for the rest."""
LINES = ("-", "--", "-.", ":") * 2
_FORMATS = (".png", ".svg", ".pdf")


def plain(text: str) -> str:
    """A user's text, which Matplotlib must not take for mathematics."""
    return text.replace("$", r"\$")


def check_plot_path(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(
            f"{path}: a plot is not written in that format. End the name in {', '.join(_FORMATS)}."
        )
    writable(path)


def new_figure(count: int, title: str = "", *, columns: int = 3, **shared: Any) -> tuple["Figure", list[Any]]:
    from matplotlib.figure import Figure

    columns = min(count, columns)
    rows = -(-count // columns)
    figure = Figure(figsize=(max(3.5 * columns, 6.4), 2.9 * rows + 0.9), layout="constrained")
    panels = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(alpha=0.25)
    for spare in panels[count:]:
        spare.remove()
    figure.suptitle(plain(title), wrap=True)
    return figure, panels[:count]


def save_figure(figure: "Figure", path: Path) -> None:
    with written_whole(path, binary=True) as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(file, format=path.suffix.lower()[1:], dpi=110)
