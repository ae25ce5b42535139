"""What solving shows about the Duelist as written."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...games.duelist.abilities import ABILITIES
from ...games.duelist.moves import MOVES
from ...rules.odds import Floats
from ...rules.position import SIDES, A, B
from ...sheets.plots import COLOURS, LINES, new_figure, save_figure
from ...solver.solution import solve
from ..arena.suite import cases
from ..study.drawing import draw_shares, legend_below
from ..study.measures import USED, sensitivity
from .page import at_levels, listed, points, prose
from .survey import NOBLE_LEVEL, ROSTER_PAIRS, Survey, measured, preset

_NAMES = [move.name for move in MOVES]
# The guess is seldom held if a duel has fewer rounds with it than this.
_SELDOM = 0.01
# An ability is idle if it is worth less score than this.
_NEXT_TO_NOTHING = 0.001


def sections(survey: Survey, images: Path) -> Iterator[str]:
    """The page's blocks on the Duelist, from this `survey`. Their plots are saved in the folder `images`."""
    pairs = [f"`{a} {b}`" for a, b in ROSTER_PAIRS[: survey.pairs]]
    if generated := survey.pairs - len(pairs):
        pairs.append(f"{generated} pairs of generated nobles of level {NOBLE_LEVEL}")
    yield "## The Duelist"
    yield prose(
        "Figures are means over the pairs",
        f"{listed(pairs)}.",
        f"Each duelist has {survey.hp} hit points and the BtH shown, which is a fighter's level.",
    )
    yield from _mind_game(survey, images)
    yield from _dead_moves(survey, images)
    yield from _guess(survey)
    yield from _abilities(survey)


def mixed_levels(survey: Survey) -> list[int]:
    """The `survey`'s levels of BtH at which most rounds need a mix."""
    return [bth for bth in survey.levels if survey.mean("mixed", bth) > 0.5]


def _mind_game(survey: Survey, images: Path) -> Iterator[str]:
    mixed, levels = mixed_levels(survey), survey.levels
    pure = [bth for bth in levels if survey.mean("mixed", bth) < USED]
    yield "### Is the Duelist a mind game as written?"
    yield prose(
        f"**Most rounds need a mix {at_levels(mixed, levels)}.**",
        f"Under {USED:.0%} of them do {at_levels(pure, levels)}: there each side has one best script."
        if pure
        else "",
    )
    figure, (panel,) = new_figure(1, "The Duelist: rounds in which perfect play must mix")
    for rule, colour, line in zip(("", preset("duelist")), COLOURS[1:], LINES, strict=False):
        shares = np.array([[found["mixed"] for found in measured(survey, bth, rule)] for bth in levels])
        panel.plot(levels, shares.mean(axis=1), line, marker="o", color=colour, label=rule or "As written")
        panel.fill_between(levels, shares.min(axis=1), shares.max(axis=1), color=colour, alpha=0.15, lw=0)
    panel.set(xlabel="BtH", ylabel="Mean and range of the pairs", xticks=levels)
    panel.yaxis.set_major_formatter("{x:.0%}")
    legend_below(figure, panel)
    save_figure(figure, images / "findings-mixed.png")
    yield "![The share of rounds that need a mix, by BtH](../images/findings-mixed.png)"


def _dead_count(survey: Survey, move: str, bth: int) -> int:
    """For how many duelists a move is dead, as written."""
    return sum(move in row[f"dead_{side}"].split(",") for row in measured(survey, bth, "") for side in SIDES)


def _dead_moves(survey: Survey, images: Path) -> Iterator[str]:
    levels, duelists = survey.levels, 2 * survey.pairs
    dead = {move: [_dead_count(survey, move, bth) for bth in levels] for move in _NAMES}
    # Moves that are dead for everyone at the same levels are named together.
    alike: dict[str, list[str]] = {}
    for move, counts in dead.items():
        if some := [bth for bth, count in zip(levels, counts, strict=True) if count == duelists]:
            alike.setdefault(at_levels(some, levels), []).append(move.title())
    verdicts = "; ".join(f"{listed(moves)} {where}" for where, moves in alike.items())
    yield "### Which moves are dead, at which levels?"
    yield prose(
        f"**Dead for every duelist: {verdicts or 'none'}.**",
        "A move is dead if no equilibrium plays it in any position.",
    )
    figure, panels = new_figure(2, "The Duelist: the moves that perfect players write")
    figure.set_figwidth(9)
    for panel, rule in zip(panels, ("", preset("duelist")), strict=True):
        uses = [[survey.mean(f"use_{{side}}_{move}", bth, rule) for move in _NAMES] for bth in levels]
        draw_shares(panel, np.array(uses), _NAMES, ("BtH", levels))
        panel.set(title=rule or "As written")
    legend_below(figure, panels[0])
    save_figure(figure, images / "findings-moves.png")
    yield "![The use of each move, by BtH](../images/findings-moves.png)"


def _guess(survey: Survey) -> Iterator[str]:
    levels = survey.levels
    worth = [survey.mean("guess_worth_{side}", bth) for bth in levels]
    rounds = [2 * survey.mean("guess_earned_{side}", bth) for bth in levels]
    earned = [bth for bth, count in zip(levels, rounds, strict=True) if count > _SELDOM]
    case = next(case for case in cases() if case.kind == "guess-heavy")
    yield "### What is the guess worth?"
    yield prose(
        f"**Up to {points(max(worth))} points to whoever holds it.** Earning it costs the",
        "round's second attack,",
        f"and perfect players hold it in over one duel in {1 / _SELDOM:.0f} {at_levels(earned, levels)}."
        if earned
        else f"and at every BtH tried perfect players hold it in fewer than one duel in {1 / _SELDOM:.0f}.",
        f"Other sheets and rules differ: in [the suite](../how-to/arena.md)'s `{case.name}`",
        f"it is held in {sum(solve(case.duel).usage.guesses):.1f} rounds a duel.",
    )


def _ability_gains(survey: Survey, bth: int) -> Floats:
    """[ability] The mean score that a duelist gains from a modifier one higher."""
    gains = [sensitivity(duel, side, "abilities") for duel in survey.duels(bth) for side in (A, B)]
    return np.mean([list(each.values()) for each in gains], axis=0)


def _abilities(survey: Survey) -> Iterator[str]:
    gains = np.array([_ability_gains(survey, bth) for bth in survey.few_levels])
    overall = dict(zip(map(str.upper, ABILITIES), gains.mean(axis=0), strict=True))
    first, second, *_ = sorted(overall, key=lambda ability: -overall[ability])
    idle = [ability for ability, gain in overall.items() if abs(gain) < _NEXT_TO_NOTHING]

    def worth(ability: str) -> str:
        by_level = gains[:, [*overall].index(ability)]
        return f"{points(by_level.min())} to {points(by_level.max())} points in {ability}"

    yield "### Which ability matters most?"
    yield prose(
        f"**{first}, and then {second}.** At BtH {listed(survey.few_levels)}, a modifier one higher in",
        f"checks and attacks is worth {worth(first)} and {worth(second)}.",
        f"It is worth under {points(_NEXT_TO_NOTHING)} in {listed(idle)}." if idle else "",
    )
