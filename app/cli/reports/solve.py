"""A solution as text and as JSON."""

import math
from itertools import groupby
from typing import Any

from ....rules.position import SIDES, A, B, Position
from ....rules.text import counted, mix_text, percent, plural, titled
from ....solver.solution import Solution
from ....solver.stage_game import StageGame
from ..console import print_table, say
from ..position_flags import flag_for_dice
from .costs import print_costs
from .positions import column_text, drawn_column, span_text

# Payoffs that differ by less than this are equal.
_ROUNDING = 1e-13
# With more choices than this, a line has no room for the chance of each.
_MOST_IN_COLUMNS = 5


def solution_json(solution: Solution, position: Position) -> dict[str, Any]:
    """What `touche solve --json` prints. Every game has the same keys.

    Args:
        solution: The solution, from the beginning of the round that was asked about.
        position: Where the sides choose in that round, after any dice.
    """
    keys = ("value", "win", "draw", "loss", "gap", "states", "length", "endless", "opening")
    stage = solution.stage_at(position)
    return {
        **{key: getattr(solution, key) for key in keys},
        "costs": {side: stage.costs(side) for side in SIDES},
        "leads": {
            lead: {"chance": chance, "value": solution.stage(lead).value}
            for lead, chance in solution.leads.items()
        },
        "guess": [plan._asdict() for plan in stage.guess_plans],
    }


def print_solution(solution: Solution, position: Position, remarks: list[str]) -> None:
    """Print the chances, the mixes, the costs and the `remarks`. The rest is as for `solution_json`."""
    duel, stage = solution.duel, solution.stage_at(position)
    say(duel.words.heading())
    say(duel.words.standing(solution.position))
    say()
    _print_chances(solution)
    say()
    if duel.drawn is None:
        _print_mixes(stage)
        say()
        print_costs(stage)
    else:
        _print_mixes_by_dice(solution)
        say()
        result = column_text(drawn_column(duel), getattr(position, duel.drawn))
        print_costs(stage, f"at a {duel.drawn} of {result} ({flag_for_dice(duel)})")
    say()
    for sentence in remarks:
        say(sentence)


def _print_chances(solution: Solution) -> None:
    a, b = solution.duel.names
    win, draw, loss = map(percent, (solution.win, solution.draw, solution.loss))
    say(f"{a} wins {win}, draw {draw}, {b} wins {loss}.")
    if math.isfinite(solution.length):
        say(f"Expected length: {solution.length:,.1f} {plural(solution.duel.words.round)}.")
    else:
        say("Expected length: infinite.")
    gap = f"{solution.gap:.1e}" if solution.gap else "0"
    say(f"Value for {a}: {solution.value:.6f} (gap {gap} over {counted(solution.states, 'state')}).")
    if solution.duel.has_partial_wins:
        say(f"It is an expected score, with {solution.duel.words.scoring}.")


def _print_mixes(stage: StageGame) -> None:
    duel = stage.duel
    every_choice = len(duel.choices)
    for side, name in enumerate(duel.names):
        if duel.guesser(stage.position) != side:
            say(f"{name} plays {mix_text(stage.mix(SIDES[side]), every_choice)}.")
            continue
        say(f"{name} guesses, and then plays:")
        for plan in stage.guess_plans:
            say(f"  {titled(plan.move)}? {percent(plan.chance, 0)} of the time.")
            say(f"    If yes: {mix_text(plan.yes, every_choice)}.")
            say(f"    If no: {mix_text(plan.no, every_choice)}.")


def _print_mixes_by_dice(solution: Solution) -> None:
    """A line for each result of the dice. Neighbouring results that read alike share one."""
    duel, chances = solution.duel, solution.leads

    def value_and_mixes(lead: int) -> tuple[str, ...]:
        stage = solution.stage(lead)
        return f"{stage.value:.3f}", *(_mix_cell(stage, side) for side in SIDES)

    rows = []
    for cells, run in groupby(chances, value_and_mixes):
        leads = list(run)
        rows.append([span_text(duel, leads), percent(sum(chances[lead] for lead in leads)), *cells])
    mixes = "The mixes"
    if len(duel.choices) <= _MOST_IN_COLUMNS:
        mixes += f" of {', '.join(map(titled, duel.choices))}"
    say(f"{mixes}, by {duel.words.dice_result}:")
    print_table([titled(str(duel.drawn)), "Chance", "Value", duel.names[A], duel.names[B]], rows, left=0)


def _mix_cell(stage: StageGame, side: str) -> str:
    duel, payoffs, mix = stage.duel, stage.matrix.payoffs, stage.mix(side)
    if payoffs.size > 1 and payoffs.max() - payoffs.min() <= _ROUNDING:
        return f"any {duel.words.choice}"
    if len(duel.choices) > _MOST_IN_COLUMNS:
        return mix_text(mix)
    return " ".join(f"{percent(mix.get(choice, 0), 0):>4}" for choice in duel.choices)
