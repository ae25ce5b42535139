"""A study's results, and a search's proposal, as text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ....experiments.study.measures import moves_of
from ....experiments.study.plan import Plan, spelled
from ....experiments.study.search import Proposal
from ....rules.duel import Duel
from ....rules.position import SIDES
from ....rules.text import counted, listed, percent, titled
from ..console import print_table, say

MOST_SHOWN = 24
_HEADER = ("Value", "Length", "Mixed", "Skill")

Row = dict[str, Any]


@dataclass
class Summary:
    """What is said of a study of any size, gathered in one pass."""

    rows: list[Row] = field(default_factory=list)
    """The first few."""
    failed: int = 0
    first_failed: Row | None = None
    lowest: Row | None = None
    highest: Row | None = None
    dead: set[str] | None = None
    """For both sides, at every point."""


def summarise(rows: Iterable[Row]) -> Summary:
    found = Summary()
    for row in rows:
        if len(found.rows) < MOST_SHOWN:
            found.rows.append(row)
        if "error" in row:
            found.failed, found.first_failed = found.failed + 1, found.first_failed or row
            continue
        found.lowest = min(found.lowest or row, row, key=lambda each: each["value"])
        found.highest = max(found.highest or row, row, key=lambda each: each["value"])
        found.dead = _dead(row) if found.dead is None else found.dead & _dead(row)
    return found


def print_study(duel: Duel, plan: Plan, found: Summary) -> None:
    say(duel.words.heading() + (f"; varying {listed([*plan.axes])}" if plan.axes else ""))
    rows = found.rows
    if plan.size > MOST_SHOWN and found.lowest and found.highest:
        say(f"Of {counted(plan.size, 'point')}, those with the lowest and the highest value:")
        rows = [found.lowest, found.highest]
    say()
    header = [*plan.axes, *_HEADER, *["Guess"] * bool(duel.guesses), "Dead"]
    cells = [[*(spelled(row[key]) for key in plan.axes), *_point_cells(duel, row)] for row in rows]
    print_table(header, cells, left=len(plan.axes))
    say()
    if plan.size == 1 and not found.failed:
        _print_uses(
            duel, duel.names, [[rows[0][f"use_{side}_{m}"] for m in moves_of(duel)] for side in SIDES]
        )
        say()
    say(
        _legend(duel)
        + " Guess is the rounds in a duel in which either holds it." * bool(duel.guesses)
        + " Dead counts the moves that no equilibrium can play, for either side."
    )
    if found.dead:
        dead = [titled(move) for move in moves_of(duel) if move in found.dead]
        say(f"Dead{' at every point' * (plan.size > 1)}: {listed(dead)}.")
    if found.first_failed:
        where = ", ".join(f"{key}={spelled(found.first_failed[key])}" for key in plan.axes)
        say(f"{counted(found.failed, 'point')} failed. The first, {where}: {found.first_failed['error']}")


def print_proposal(duel: Duel, found: Proposal) -> None:
    changes = [_change(duel, key, value) for key, value in found.rules.items()]
    # Flags first, and side by side, so that they can be pasted.
    flags, lines = " ".join(c for c in changes if c[0] == "-"), [c for c in changes if c[0] != "-"]
    change = listed([*filter(None, [flags]), *lines])
    say(duel.words.heading())
    if found.met:
        say(f"The smallest change that does it: {change}" if change else "These rules do it already.")
    else:
        say(f"None of the {found.tried:,} sets of rules tried does it. The nearest: {change or 'no change'}")
    say()
    shown = {"Now": found.before, "Changed": found.measures} if change else {"Now": found.before}
    print_table(["", *_HEADER], [[name, *_cells(row)] for name, row in shown.items()])
    say()
    moves = moves_of(duel)
    uses = [[(row[f"use_a_{move}"] + row[f"use_b_{move}"]) / 2 for move in moves] for row in shown.values()]
    _print_uses(duel, [*shown], uses)
    say()
    say(f"{_legend(duel)} Use is each move's share of perfect play.")


def _legend(duel: Duel) -> str:
    rounds = f"{duel.words.round}s"
    return (
        f"Value is {duel.names[0]}'s score and Length is in {rounds}. Mixed is the share of {rounds} that "
        "need a mix. Skill is what the two sides would give away by playing at random."
    )


def _change(duel: Duel, key: str, value: object) -> str:
    side, _, name = key.rpartition(".")
    if not side:
        return f"--rule {key}={spelled(value)}"
    return f"{name} = {value} on the sheet of {duel.names[SIDES.index(side)]}"


def _print_uses(duel: Duel, names: Sequence[str], uses: Sequence[Sequence[float]]) -> None:
    rows = [[name, *(percent(use, 0) for use in row)] for name, row in zip(names, uses, strict=True)]
    print_table(["Use", *map(titled, moves_of(duel))], rows)


def _dead(row: Row) -> set[str]:
    return set(row["dead_a"].split(",")) & set(row["dead_b"].split(",")) - {""}


def _cells(row: Row) -> list[str]:
    length = "endless" if row["length"] is None else f"{row['length']:,.1f}"
    return [f"{row['value']:.3f}", length, percent(row["mixed"], 0), f"{row['skill']:.3f}"]


def _point_cells(duel: Duel, row: Row) -> list[str]:
    if "error" in row:
        return ["failed"]
    guess = [f"{row['guess_earned_a'] + row['guess_earned_b']:,.2f}"] if duel.guesses else []
    return [*_cells(row), *guess, str(len(_dead(row)))]
