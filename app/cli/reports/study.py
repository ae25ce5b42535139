"""A study's results, and a search's proposal, as text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ....experiments.study.axes import spelled
from ....experiments.study.measures import Row, mean_uses
from ....experiments.study.moves import move_groups, moves_of
from ....experiments.study.plan import Plan, Settings
from ....experiments.study.search import Proposal
from ....rules.duel import Duel
from ....rules.position import SIDES, A
from ....rules.text import counted, listed, percent, plural, titled
from ..console import print_table, say

MOST_SHOWN = 24
_HEADER = ("Value", "Length", "Mixed", "Skill")


@dataclass
class Summary:
    """What is said of a study of any size.

    Attributes:
        rows: Its first rows, up to MOST_SHOWN.
        failed: How many points failed.
        first_failed: The first of those.
        lowest: The row with the lowest value.
        highest: The row with the highest value.
        dead: The moves that are dead for both sides at every point that did not fail.
    """

    rows: list[Row] = field(default_factory=list)
    failed: int = 0
    first_failed: Row | None = None
    lowest: Row | None = None
    highest: Row | None = None
    dead: set[str] | None = None


def summarise(rows: Iterable[Row]) -> Summary:
    """The summary of a study's rows. It takes one pass, and holds few of them."""
    summary = Summary()
    for row in rows:
        if len(summary.rows) < MOST_SHOWN:
            summary.rows.append(row)
        if "error" in row:
            summary.failed += 1
            summary.first_failed = summary.first_failed or row
            continue
        summary.lowest = min(summary.lowest or row, row, key=lambda each: each["value"])
        summary.highest = max(summary.highest or row, row, key=lambda each: each["value"])
        summary.dead = _dead(row) if summary.dead is None else summary.dead & _dead(row)
    return summary


def print_study(duel: Duel, plan: Plan, summary: Summary) -> None:
    """Print the `summary` of the study `plan`, which starts from `duel`."""
    varying = f"; varying {listed(list(plan.axes))}" if plan.axes else ""
    say(duel.words.heading() + varying)
    rows = summary.rows
    if plan.size > MOST_SHOWN and summary.lowest and summary.highest:
        say(f"Of {counted(plan.size, 'point')}, those with the lowest and the highest value:")
        rows = [summary.lowest, summary.highest]
    say()
    header, legend = [*plan.axes, *_HEADER], _legend(duel)
    if duel.guesses:
        header.append("Guess")
        legend += f" Guess is the {plural(duel.words.round)} in a duel in which either holds it."
    cells = [[*(spelled(row[axis]) for axis in plan.axes), *_point_cells(duel, row)] for row in rows]
    print_table([*header, "Dead"], cells, left=len(plan.axes))
    say()
    if plan.size == 1 and not summary.failed:
        uses = [[rows[0][f"use_{side}_{move}"] for move in moves_of(duel)] for side in SIDES]
        _print_uses(duel, dict(zip(duel.names, uses, strict=True)))
    say(f"{legend} Dead counts the moves that no equilibrium can play, for either side.")
    if summary.dead:
        dead = listed([titled(move) for move in moves_of(duel) if move in summary.dead])
        say(f"Dead at every point: {dead}." if plan.size > 1 else f"Dead: {dead}.")
    if failed := summary.first_failed:
        where = ", ".join(f"{axis}={spelled(failed[axis])}" for axis in plan.axes)
        say(f"{counted(summary.failed, 'point')} failed. The first, {where}: {failed['error']}")


def print_proposal(duel: Duel, proposal: Proposal) -> None:
    """Print what a search from `duel` proposes, with the measures before and after."""
    change = _change_in_words(duel, proposal.rules)
    say(duel.words.heading())
    if not proposal.met:
        tried = f"{proposal.tried:,} sets of rules"
        say(f"None of the {tried} tried does it. The nearest: {change or 'no change'}")
    elif change:
        say(f"The smallest change that does it: {change}")
    else:
        say("These rules do it already.")
    say()
    rows = {"Now": proposal.before}
    if change:
        rows["Changed"] = proposal.measures
    print_table(["", *_HEADER], [[name, *_measure_cells(row)] for name, row in rows.items()])
    say()
    _print_uses(duel, {name: mean_uses(row, moves_of(duel)) for name, row in rows.items()})
    say(f"{_legend(duel)} Use is each move's share of perfect play.")


def _legend(duel: Duel) -> str:
    rounds = plural(duel.words.round)
    return (
        f"Value is {duel.names[A]}'s score and Length is in {rounds}. Mixed is the share of {rounds} that "
        "need a mix. Skill is what the two sides would give away by playing at random."
    )


def _change_in_words(duel: Duel, settings: Settings) -> str:
    flags, on_sheets = [], []
    for axis, value in settings.items():
        side, _, key = axis.rpartition(".")
        if side:
            on_sheets.append(f"{key} = {value} on the sheet of {duel.names[SIDES.index(side)]}")
        else:
            flags.append(f"--rule {key}={spelled(value)}")
    # The flags come first, and side by side, so that they can be pasted.
    return listed([" ".join(flags), *on_sheets] if flags else on_sheets)


def _print_uses(duel: Duel, uses: Mapping[str, Sequence[float]]) -> None:
    """Print a table for each group of moves. `uses` has each line's name, and its share of every move."""
    moves = moves_of(duel)
    for group in move_groups(duel):
        places = [moves.index(move) for move in group.moves]
        lines = [[name, *(percent(shares[place], 0) for place in places)] for name, shares in uses.items()]
        print_table(["Use", *map(titled, group.moves)], lines)
        say()


def _dead(row: Row) -> set[str]:
    dead_a, dead_b = (set(row[f"dead_{side}"].split(",")) for side in SIDES)
    return (dead_a & dead_b) - {""}


def _measure_cells(row: Row) -> list[str]:
    length = "endless" if row["length"] is None else f"{row['length']:,.1f}"
    return [f"{row['value']:.3f}", length, percent(row["mixed"], 0), f"{row['skill']:.3f}"]


def _point_cells(duel: Duel, row: Row) -> list[str]:
    if "error" in row:
        return ["failed"]
    cells = _measure_cells(row)
    if duel.guesses:
        cells.append(f"{row['guess_earned_a'] + row['guess_earned_b']:,.2f}")
    return [*cells, str(len(_dead(row)))]
