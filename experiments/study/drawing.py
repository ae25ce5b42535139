"""The kinds of panel that studies and the findings draw."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...rules.duel import Duel
from ...rules.odds import Floats
from ...rules.position import DRAW
from ...rules.text import listed, titled
from ...sheets.plots import COLOURS, plain
from .moves import move_groups

# An axis of a plot: its title, and what stands at each of its places.
Label = tuple[str, Sequence[Any]]

_MOST_TICKS = 12
_LONGEST_TICK = 16
# So many characters fit side by side under a panel.
_ROOM_FOR_TICKS = 42
# With more places than this, shares are drawn as bands and not as bars.
_MOST_BARS = 40
# A map with up to so many cells along each side has a number in each.
_MOST_NUMBERED = 8
_LEGEND_COLUMNS = 6
# Neighbours differ in hatching as well as colour. When the colours run out, the next row of these is used.
_HATCHES = (("", "//", "", ".."), ("xx", "--", "\\\\", "||"), ("oo", "++", "**", "OO"))


def label_axis(axis: Any, title: str, values: Sequence[Any]) -> None:
    """Give a Matplotlib axis a title, and ticks for some of the `values` at its places 0, 1 and so on."""
    places = range(0, len(values), math.ceil(len(values) / _MOST_TICKS))
    texts = [str(values[place]) for place in places]
    axis.set_ticks(places, [plain(_shortened(text)) for text in texts])
    axis.set_label_text(plain(title))
    if axis.axis_name == "x" and len(texts) * max(map(len, texts)) > _ROOM_FOR_TICKS:
        axis.set_tick_params(rotation=90)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TICK else text[: _LONGEST_TICK - 1] + "…"


def draw_shares(panel: Any, shares: Floats, moves: Sequence[str], label: Label, first_look: int = 0) -> None:
    """Draw the moves' shares of play. They are stacked, since lines would hide each other at 0.

    Args:
        panel: The Matplotlib axes to draw on.
        shares: [place, move] The shares. NaN is left blank.
        moves: The moves' names.
        label: What the places are.
        first_look: How many other moves have been given a colour already, in the same legend.
    """
    heights = np.nan_to_num(shares).T
    bottoms = heights.cumsum(axis=0) - heights
    places = np.arange(len(shares))
    for number, (move, bottom, height) in enumerate(zip(moves, bottoms, heights, strict=True), first_look):
        look = {**_look(number), "edgecolor": "white", "linewidth": 0, "label": plain(titled(move))}
        if len(shares) <= _MOST_BARS:
            panel.bar(places, height, 0.85, bottom, **look)
        else:
            panel.fill_between(places, bottom, bottom + height, step="mid", **look)
    panel.grid(False)
    panel.set(ylim=(0, 1), ylabel="Share of play")
    panel.yaxis.set_major_formatter("{x:.0%}")
    label_axis(panel.xaxis, *label)


def draw_move_groups(panels: Sequence[Any], duel: Duel, shares: Floats, label: Label) -> None:
    """`draw_shares` on one of the `panels` for each group of a duel's moves. `shares` has all the moves."""
    first = 0
    for panel, group in zip(panels, move_groups(duel), strict=True):
        draw_shares(panel, shares[:, first : first + len(group.moves)], group.moves, label, first)
        if len(panels) > 1:
            panel.set(title=plain(listed([duel.slots[slot].title for slot in group.slots])))
        first += len(group.moves)


def _look(number: int) -> dict[str, str]:
    lap, colour = divmod(number, len(COLOURS))
    hatches = _HATCHES[lap % len(_HATCHES)]
    return {"facecolor": COLOURS[colour], "hatch": hatches[colour % len(hatches)]}


def draw_map(panel: Any, values: Floats, across: Label, up: Label, *, scores: bool = False) -> None:
    """Draw a heat map.

    Args:
        panel: The Matplotlib axes to draw on.
        values: [place up, place across] The numbers. NaN is left blank.
        across: What the places across are.
        up: What the places up are.
        scores: Whether they are A's scores, to be coloured by who is ahead.
    """
    colours = {"cmap": "RdBu", "vmin": 0, "vmax": 1} if scores else {"cmap": "cividis"}
    # Unrounded, mere rounding errors could get the whole scale of colours. Adding 0 turns -0.0 into 0.0.
    values = values.round(9) + 0.0
    image = panel.imshow(values, origin="lower", aspect="auto", interpolation="nearest", **colours)
    panel.figure.colorbar(image, ax=panel)
    # Blank cells show this hatching, or they would look like even scores.
    panel.patch.set(hatch="xx", edgecolor="lightgrey")
    panel.grid(False)
    label_axis(panel.xaxis, *across)
    label_axis(panel.yaxis, *up)
    if max(values.shape) <= _MOST_NUMBERED:
        _number_cells(panel, image, values)
    elif scores and min(values.shape) > 1 and values.min() < DRAW < values.max():
        even = panel.contour(values, [DRAW], colors="black", linewidths=0.8)
        panel.clabel(even, fmt={DRAW: "even"}, fontsize="small")


def _number_cells(panel: Any, image: Any, values: Floats) -> None:
    for (y, x), value in np.ndenumerate(values):
        if np.isfinite(value):
            is_dark = np.mean(image.to_rgba(value)[:3]) < 0.5
            text = f"{value:.2f}" if abs(value) < 10 else f"{value:.3g}"
            ink = "white" if is_dark else "black"
            panel.text(x, y, text, color=ink, ha="center", va="center", fontsize="small")


def legend_below(figure: Any, *panels: Any) -> None:
    """Give a figure one legend for these panels, below them, where it hides nothing."""
    entries = [entry for panel in panels for entry in zip(*panel.get_legend_handles_labels(), strict=True)]
    rows = 1 if len(entries) <= _LEGEND_COLUMNS else 3
    columns = min(math.ceil(len(entries) / rows), _LEGEND_COLUMNS)
    figure.legend(*zip(*entries, strict=True), loc="outside lower center", ncols=columns, frameon=False)
