"""What each skill means for one duel and style, as figures and as a plot."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..agents.nobles.people import KINDS
from ..agents.nobles.prospects import Prospects
from ..rules.duel import Duel
from ..sheets.plots import COLOURS, LINES, new_figure, plain, save_figure
from ..sheets.style_files import Style
from ..solver.progress import Progress


class DialRow(NamedTuple):
    """What one skill means.

    Attributes:
        skill: From 0 to 100.
        floor: The noble's score against its best reply.
        in_style: The share of its choices that its style makes, in a round without the guess.
        wins: Each kind of player's chance of winning.
        remark: Why the noble does not play at this skill, if it does not.
    """

    skill: int
    floor: float
    in_style: float
    wins: dict[str, float]
    remark: str | None


def dial_table(
    duel: Duel, style: Style, skills: Sequence[int], progress: Progress | None = None
) -> list[DialRow]:
    """A row for each of the `skills`, for a noble of this `style` who is B in the `duel`.

    `progress` is told how far the work has come.
    """
    prospects = Prospects(duel, style, progress, len(skills), len(KINDS))
    dial, rows = prospects.dial, []
    for skill, wins in zip(skills, prospects.table(skills), strict=True):
        setting = dial.setting(skill)
        rows.append(DialRow(skill, setting.floor, 1 - setting.weight, wins, dial.remark(skill)))
    return rows


def plot_dials(tables: dict[str, list[DialRow]], title: str, path: Path) -> None:
    """Draw a panel for each style's table in `tables`, under a `title`, and save it at `path`."""
    figure, panels = new_figure(len(tables), title, sharey=True)
    for panel, (style, rows) in zip(panels, tables.items(), strict=True):
        curves = {"Best reply: its score (1 - floor)": [1 - row.floor for row in rows]}
        curves |= {f"A {kind} player wins": [row.wins[kind] for row in rows] for kind in KINDS}
        for (label, curve), colour, line in zip(curves.items(), COLOURS, LINES, strict=False):
            panel.plot([row.skill for row in rows], curve, line, color=colour, label=label)
        panel.set(title=plain(style), xlabel="Skill", xlim=(0, 100))
        panel.yaxis.set_major_formatter(lambda share, _: f"{share:.0%}")
    figure.legend(
        *panels[0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=2 if len(tables) < 3 else 4,
        frameon=False,
    )
    save_figure(figure, path)
