"""What solving shows about the Duelist."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from ...agents.grading import grade
from ...agents.view import View
from ...rules.duelist import Duelist
from ...rules.moves import MOVES
from ...rules.position import SIDES, A, B
from ...rules.sheet import ABILITIES
from ...sheets.loading import load_duel
from ...sheets.plots import COLOURS, LINES, new_figure, save_figure
from ...sheets.sheet_files import BUNDLED_ROSTER
from ..study.charts import sensitivity
from ..study.measures import measure
from .page import named, points, prose, table

PAIRS = (("garth", "karto"), ("knight", "count"), ("captain", "baron"))
LEVELS = (0, 2, 4, 6, 8, 10, 12, 14)
HP = 14
_NAMES = [move.name for move in MOVES]
_RULINGS = ("hit=meet", "hit_needs_pass=true", "naturals=true", "counter_blocks=true", "guess=off")


def duels(bth: int, rule: str = "") -> list[Duelist]:
    files = ([BUNDLED_ROSTER / f"{name}.toml" for name in pair] for pair in PAIRS)
    loaded = (load_duel("duelist", a, b, None, rule.split(), hp=(HP, HP)) for a, b in files)
    return [replace(duel, a=replace(duel.a, bth=bth), b=replace(duel.b, bth=bth)) for duel in loaded]


@cache
def _measured(bth: int, rule: str = "") -> list[dict[str, Any]]:
    return [measure(duel) for duel in duels(bth, rule)]


def _mean(key: str, bth: int, rule: str = "") -> float:
    """Over the pairs, and over both sides for a key with {side} in it."""
    return fmean(found[key.format(side=side)] for found in _measured(bth, rule) for side in SIDES)


def _dead_openings(bth: int, rule: str = "") -> list[str]:
    lists = [found[f"dead_first_{side}"].split(",") for found in _measured(bth, rule) for side in SIDES]
    return [move for move in _NAMES if all(move in dead for dead in lists)]


def sections(levels: Sequence[int], images: Path) -> Iterator[str]:
    mixed = [bth for bth in levels if _mean("mixed", bth) > 0.5]
    yield "## The Duelist"
    yield prose(
        "Figures are means over three pairs "
        f"({', '.join(' and '.join(pair).title().replace('And', 'and') for pair in PAIRS)}),",
        f"with {HP} hit points each and both BtH set to the level shown.",
    )
    yield "### Is it a mind game, and what is the guess worth?"
    earned = [bth for bth in levels if _mean("guess_earned_{side}", bth) > 0.01]
    yield prose(
        f"As written, most rounds need a mix at BtH {', '.join(map(str, mixed))}, and at no other "
        "level tried."
        if mixed
        else "As written, it is at no level tried.",
        "Perfect players earn the guess more than once in 100 duels only at BtH "
        f"{', '.join(map(str, earned))}."
        if earned
        else "Perfect players of these pairs earn the guess at no level, or less than once in 100 duels.",
    )
    yield table(
        [
            "BtH",
            "Rounds that need a mix",
            "Holding the guess, points",
            "Rounds with it, each",
            "First moves dead for all six duelists",
        ],
        [
            [
                bth,
                f"{_mean('mixed', bth):.0%}",
                points(_mean("guess_worth_{side}", bth)),
                f"{_mean('guess_earned_{side}', bth):.2f}",
                named(_dead_openings(bth)),
            ]
            for bth in levels
        ],
    )
    yield "### Which moves are played?"
    uses = {move: fmean(_mean(f"use_{{side}}_{move}", bth) for bth in levels) for move in _NAMES}
    yield prose(
        "A move is dead, above, only if no equilibrium opens with it in any position.",
        "Over all levels, perfect play as solved uses "
        f"{', '.join(f'{m.title()} {uses[m]:.0%}' for m in sorted(uses, key=lambda m: -uses[m]))}.",
    )
    _plot(levels, images / "findings-moves.png")
    yield "![Use of each move by BtH, as written and with counter_blocks](images/findings-moves.png)"
    yield from _abilities(levels[1::3])
    yield from _rules(levels)


def _plot(levels: Sequence[int], path: Path) -> None:
    figure, panels = new_figure(2, "Share of the moves that perfect players write", sharey=True)
    for panel, rule in zip(panels, ("", "counter_blocks=true"), strict=True):
        for move, colour, line in zip(_NAMES, COLOURS, LINES, strict=False):
            panel.plot(
                levels,
                [_mean(f"use_{{side}}_{move}", bth, rule) for bth in levels],
                line,
                color=colour,
                label=move.title(),
            )
        panel.set(title=rule or "As written", xlabel="BtH")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=6, frameon=False)
    save_figure(figure, path)


def _abilities(levels: Sequence[int]) -> Iterator[str]:
    rows, overall = [], np.zeros(len(ABILITIES))
    for bth in levels:
        gains = np.mean(
            [[*sensitivity(duel, side).values()] for duel in duels(bth) for side in (A, B)], axis=0
        )
        rows.append([bth, *map(points, gains)])
        overall += gains
    first, second, *_, last = (ABILITIES[place].upper() for place in np.argsort(-overall))
    yield "### Which ability matters most?"
    yield prose(
        f"{first}, and then {second}; {last} matters least.",
        "These are the points that one more of modifier is worth, with the damage left as it is.",
    )
    yield table(["BtH", *map(str.upper, ABILITIES)], rows)


def _rules(levels: Sequence[int]) -> Iterator[str]:
    def shift(rule: str) -> float:
        return max(
            abs(new["value"] - old["value"])
            for bth in levels
            for new, old in zip(_measured(bth, rule), _measured(bth), strict=True)
        )

    def mixed(rule: str) -> float:
        return fmean(_mean("mixed", bth, rule) for bth in levels)

    def guarded(rule: str) -> float:
        return (
            fmean(
                _mean(f"use_{{side}}_{move.name}", bth, rule)
                for bth in levels
                for move in MOVES
                if not move.offensive
            )
            * 4
        )

    best = max(_RULINGS, key=mixed)
    yield "### How much does each rule matter, and which should a game master use?"
    yield prose(
        f"`{max(_RULINGS, key=shift)}` can move the odds most.",
        f"For a mind game use `{best}`: it takes the share of rounds that need a mix from "
        f"{mixed(''):.0%} to {mixed(best):.0%}.",
    )
    yield table(
        [
            "Rule",
            "Largest shift of the value, points",
            "Rounds that need a mix",
            "Moves that are not attacks",
        ],
        [
            [
                f"`{rule}`" if rule else "As written",
                points(shift(rule)),
                f"{mixed(rule):.0%}",
                f"{guarded(rule):.0%}",
            ]
            for rule in ("", *_RULINGS)
        ],
    )


def _attacks(view: View) -> tuple[str, str, str]:
    """My better attack, my other, and what counters their better one."""
    duel = view.duel
    assert isinstance(duel, Duelist)
    # The modifier counts twice, as it serves both the check and the attack.
    checks = [
        [duel.check(side, move, None, 0) for move in MOVES if move.offensive]
        for side in (view.side, 1 - view.side)
    ]
    mine, theirs = (
        [check.move for check in sorted(each, key=lambda c: c.base - 2 * c.modifier)] for each in checks
    )
    return mine[0].name, mine[1].name, next(move.name for move in MOVES if theirs[0].name in move.counters)


def _always_attack(view: View) -> dict[str, float]:
    best, _, _ = _attacks(view)
    return {f"{best}/{best}": 1}


def _one_in_three(view: View) -> dict[str, float]:
    best, other, guard = _attacks(view)
    return {f"{first}/{best}": 1 / 3 for first in (best, other, guard)}


def thumbs(levels: Sequence[int]) -> Iterator[str]:
    advice = {
        "Write your better attack twice.": _always_attack,
        "Open evenly with either attack or the counter to their better one; follow with your better "
        "attack.": _one_in_three,
        "Choose at random.": "random",
    }
    settings = [(bth, rule) for rule in ("", "counter_blocks=true") for bth in levels]
    yield table(
        ["In the Duelist", *(f"BtH {bth}{', blocks' * bool(rule)}" for bth, rule in settings)],
        [
            [
                text,
                *(
                    points(
                        fmean(
                            grade(agent, duel, seat=seat).exploitability
                            for duel in duels(*each)
                            for seat in SIDES
                        )
                    )
                    for each in settings
                ),
            ]
            for text, agent in advice.items()
        ],
    )
