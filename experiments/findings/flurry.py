"""What solving shows about Flurry."""

from collections.abc import Iterator
from pathlib import Path

from ...agents.grading.grade import grade
from ...sheets.plots import COLOURS, LINES, new_figure, save_figure
from ...sheets.style_files import BUNDLED_STYLES, DEFAULT_STYLE
from ...solver.solution import solve
from ..study.drawing import legend_below
from ..study.measures import measure
from .page import listed, points, prose
from .survey import flurry

_LENGTHS = (1, 3, 5, 7, 9)
_HABITS = f"noble:skill=0,style={BUNDLED_STYLES / DEFAULT_STYLE}.toml"


def sections(images: Path) -> Iterator[str]:
    """The page's blocks on Flurry. Their plot is saved in the folder `images`."""
    found = measure(flurry())
    lost = found["skill"] / 2
    dead = [card.title() for card in found["dead_a"].split(",") if card]
    yield "## Flurry"
    yield "### Is Flurry a mind game as written?"
    yield prose(
        "**Only against a habit.**" if lost < 1e-9 else "**Yes.**",
        f"The cards can change the result in {found['mixed']:.0%} of bouts, and",
        f"the dead ones are {listed(dead)}." if dead else "no card is dead.",
        f"Choosing evenly at random gives away {points(lost)} points,",
        "so there is nothing to work out." if lost < 1e-9 else "so the choice matters.",
    )
    die = {bouts: solve(flurry(f"bouts={bouts}", (4, 3))).value for bouts in _LENGTHS}
    reading = {bouts: 1 - grade(_HABITS, flurry(f"bouts={bouts}")).floor for bouts in _LENGTHS}
    yield "### What is a fourth die worth?"
    yield prose(
        f"**{points(die[3] - 0.5)} points:** four dice against three win {die[3]:.1%} of duels.",
        f"A fifth adds {points(solve(flurry('', (5, 3))).value - die[3])} more.",
    )
    by_skill, by_dice = reading[5] - reading[3], die[5] - die[3]
    if by_skill <= 0:
        verdict = "**No.**"
    else:
        verdict = "**Yes, and any other edge too.**" if by_dice > 0 else "**Yes.**"
    yield "### Does best of five favour skill?"
    yield prose(
        verdict,
        f"A player who knows the habits of a {DEFAULT_STYLE} of skill 0 scores {reading[3]:.1%} in best of",
        f"three and {reading[5]:.1%} in best of five.",
        f"The fourth die's score changes by {points(by_dice)} points.",
    )
    _plot({"Knowing the opponent's habits": reading, "Four dice against three": die}, images)
    yield "![The score of each edge, by the number of bouts](../images/findings-bouts.png)"


def _plot(curves: dict[str, dict[int, float]], images: Path) -> None:
    figure, (panel,) = new_figure(1, "Flurry: what an edge scores, by the length of the duel")
    for (label, scores), colour, line in zip(curves.items(), COLOURS[1:], LINES, strict=False):
        panel.plot([*scores], [*scores.values()], line, marker="o", color=colour, label=label)
    panel.set(xlabel="Best of", ylabel="Score", xticks=_LENGTHS, ylim=(0.5, 1.01))
    panel.yaxis.set_major_formatter("{x:.0%}")
    legend_below(figure, panel)
    save_figure(figure, images / "findings-bouts.png")
