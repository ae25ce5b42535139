"""The kinds of panel that studies and the findings draw."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...rules.odds import Floats
from ...sheets.plots import COLOURS, plain

Label = tuple[str, Sequence[Any]]
"""An axis: its title, and what stands at each of its places."""

_MOST_TICKS = 12
_MOST_BARS = 40
_MOST_NUMBERED = 8
"""Cells along a side of a map."""
_ROOM = 42
"""Characters that fit side by side under a panel."""


def label_axis(axis: Any, title: str, values: Sequence[Any]) -> None:
    places = range(0, len(values), -(-len(values) // _MOST_TICKS))
    texts = [str(values[place]) for place in places]
    axis.set_ticks(places, [plain(text if len(text) <= 16 else text[:15] + "…") for text in texts])
    axis.set_label_text(plain(title))
    if axis.axis_name == "x" and len(texts) * max(map(len, texts)) > _ROOM:
        axis.set_tick_params(rotation=90)


def draw_shares(panel: Any, shares: Floats, moves: Sequence[str], label: Label) -> None:
    """`shares` is [place, move]. They are stacked, since lines would hide each other at 0."""
    tops, places = np.nan_to_num(shares).cumsum(axis=1).T, np.arange(len(shares))
    for number, (move, top, colour) in enumerate(zip(moves, tops, COLOURS, strict=False)):
        bottom = tops[number - 1] if number else 0 * top
        look = {"facecolor": colour, "hatch": ("", "//", "", "..")[number % 4], "label": plain(move.title())}
        if len(shares) <= _MOST_BARS:
            panel.bar(places, top - bottom, 0.85, bottom, edgecolor="white", linewidth=0, **look)
        else:
            panel.fill_between(places, bottom, top, step="mid", edgecolor="white", linewidth=0, **look)
    panel.grid(False)
    panel.set(ylim=(0, 1), ylabel="Share of play")
    panel.yaxis.set_major_formatter("{x:.0%}")
    label_axis(panel.xaxis, *label)


def draw_map(panel: Any, values: Floats, across: Label, up: Label, *, scores: bool = False) -> None:
    """`values` is [up, across]; NaN is left blank. `scores` are coloured by who is ahead."""
    colours = {"cmap": "RdBu", "vmin": 0, "vmax": 1} if scores else {"cmap": "cividis"}
    values = values.round(9) + 0.0  # or rounding errors would get the whole scale of colours
    image = panel.imshow(values, origin="lower", aspect="auto", interpolation="nearest", **colours)
    panel.figure.colorbar(image, ax=panel)
    panel.grid(False)
    label_axis(panel.xaxis, *across)
    label_axis(panel.yaxis, *up)
    if max(values.shape) <= _MOST_NUMBERED:
        for (y, x), value in np.ndenumerate(values):
            if np.isfinite(value):
                ink = "white" if sum(image.to_rgba(value)[:3]) < 1.5 else "black"
                text = f"{value:.2f}" if abs(value) < 10 else f"{value:.3g}"
                panel.text(x, y, text, color=ink, ha="center", va="center", fontsize="small")
    elif scores and min(values.shape) > 1 and values.min() < 0.5 < values.max():
        even = panel.contour(values, [0.5], colors="black", linewidths=0.8)
        panel.clabel(even, fmt={0.5: "even"}, fontsize="small")


def legend_below(figure: Any, *panels: Any) -> None:
    """One legend for these panels, where it hides nothing."""
    entries = [entry for panel in panels for entry in zip(*panel.get_legend_handles_labels(), strict=True)]
    columns = len(entries) if len(entries) <= 6 else -(-len(entries) // 3)
    figure.legend(*zip(*entries, strict=True), loc="outside lower center", ncols=columns, frameon=False)
