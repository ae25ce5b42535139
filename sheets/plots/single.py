"""The plots that results offer in Python. Each is one set of axes, which may be the caller's own."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any

from .figures import COLOURS, check_plot_path, new_figure, plain, save_figure

PlotPath = str | PathLike[str] | None

_LONGEST_LABEL = 40
_HATCHES = ("", "//", "..")
# The bars of one label share so much of the room between two labels.
_GROUP_HEIGHT = 0.8


@contextmanager
def single_plot(title: str, ax: Any, path: PlotPath, height: float = 4.5) -> Iterator[Any]:
    """Give the axes to draw on, and finish the plot afterwards.

    Args:
        title: For a new figure. The caller's own figure keeps the titles that it has.
        ax: The caller's axes, or None for those of a new figure.
        path: Where to save the figure, if anywhere.
        height: Of a new figure, in inches.

    Raises:
        InputError: No plot can be saved at `path`.
    """
    from .fonts import add_fallback_fonts

    if path is not None:
        check_plot_path(Path(path))
    is_new = ax is None
    if is_new:
        figure, (ax,) = new_figure(1, title)
        figure.set_size_inches(8, height)
        # A notebook shows by this method whatever ends a cell, so neither pyplot nor a backend is needed.
        ax._repr_png_ = partial(_as_png, figure)
    yield ax
    if path is not None:
        save_figure(ax.figure.figure, Path(path))
    elif is_new:
        add_fallback_fonts(ax.figure)


def _as_png(figure: Any) -> bytes:
    image = BytesIO()
    figure.savefig(image, format="png")
    return image.getvalue()


def plot_bars(
    title: str,
    labels: Sequence[str],
    series: Mapping[str, Sequence[float]],
    unit: str,
    ax: Any,
    path: PlotPath,
) -> Any:
    """Draw level bars with their numbers, and give the axes. The other arguments are as for `single_plot`.

    Args:
        labels: What is compared, from the top down.
        series: For each name in the legend, a number for each label.
        unit: What the numbers are.
    """
    height = 1.8 + len(labels) * (0.12 + 0.18 * len(series))
    with single_plot(title, ax, path, height) as ax:
        thickness = _GROUP_HEIGHT / len(series)
        for number, (name, values) in enumerate(series.items()):
            offset = (number + 0.5) * thickness - _GROUP_HEIGHT / 2
            places = [place + offset for place in range(len(labels))]
            look = {"color": COLOURS[1 + number], "hatch": _HATCHES[number], "edgecolor": "white"}
            bars = ax.barh(places, values, thickness, label=plain(name), **look)
            ax.bar_label(bars, fmt="%.2f", padding=2, fontsize="small")
        ax.set_yticks(range(len(labels)), [plain(_shortened(label)) for label in labels])
        ax.set(xlabel=unit, ylim=(len(labels) - 0.5, -0.5), axisbelow=True, xmargin=0.1)
        ax.set_xlim(left=0)
        ax.grid(False, axis="y")
        if len(series) > 1:
            ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(series), frameon=False)
    return ax


def _shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"
