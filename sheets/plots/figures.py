"""What all plots share. They are drawn without pyplot, so they need no screen and touch no global state."""

import logging
import math
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...rules.errors import InputError, shown
from ..storage.files import writable, written_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Most colour-blind readers can tell these apart, and LINES tell them apart for the rest.
COLOURS = ("#222222", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#999999")
LINES = ("-", "--", "-.", ":") * 2
FORMATS = (".png", ".svg", ".pdf")


def plain(text: str) -> str:
    """A user's text, escaped so that Matplotlib shows it as it is, in a title, a label or a legend."""
    # Dollar signs would start mathematics, and a legend leaves out a label that starts with an underscore.
    escaped = text.replace("$", r"\$")
    return "\N{ZERO WIDTH SPACE}" + escaped if text.startswith("_") else escaped


def check_plot_path(path: Path) -> None:
    """Raise InputError if no plot could be saved at `path`, so that it is known before any long work."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(
            f"{path}: a plot is not written in that format. End the name in {', '.join(FORMATS)}."
        )
    writable(path)


def new_figure(count: int, title: str = "", *, columns: int = 3, **shared: Any) -> tuple["Figure", list[Any]]:
    """A figure with this `title`, and its `count` panels in `columns`. `shared` goes to `subplots`."""
    from matplotlib.figure import Figure

    columns = min(count, columns)
    rows = math.ceil(count / columns)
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
    """Write a figure to `path`, whole or not at all. Raises InputError if it cannot be written.

    Letters that the usual font lacks are drawn in another installed font, or else a warning is logged.
    """
    from .fonts import add_fallback_fonts

    undrawable = add_fallback_fonts(figure)
    with written_whole(path, binary=True) as file, warnings.catch_warnings():
        # Matplotlib would warn of each letter by itself. One warning below names them together.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(file, format=path.suffix.lower()[1:], dpi=110)
    if undrawable:
        logging.getLogger(__name__).warning(
            "Warning: %s shows boxes for %s, as no installed font that plots can use has those characters. "
            "Install one that does, such as a Noto font, and draw it again.",
            path,
            shown(undrawable),
        )
