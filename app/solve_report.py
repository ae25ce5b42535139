"""A solution as text and as JSON."""

import math
from typing import Any

from ..rules.position import SIDES, A, B
from ..solver.solution import Solution
from ..solver.stage_game import StageGame
from .console import print_table, say
from .remarks import remarks
from .words import ROUNDS, heading, mix_text, percent, points, signed, standing, titled


def solution_json(solution: Solution, lead: int) -> dict[str, Any]:
    keys = ("value", "win", "draw", "loss", "gap", "states", "length", "endless", "opening")
    result = {key: getattr(solution, key) for key in keys}
    stage = solution.stage(lead)
    result["costs"] = {side: stage.costs(side) for side in SIDES}
    if solution.leads:
        result["leads"] = {
            each: {"chance": chance, "value": solution.stage(each).value}
            for each, chance in solution.leads.items()
        }
    else:
        result["guess"] = [plan._asdict() for plan in stage.guess_plans]
    return result


def print_solution(solution: Solution, lead: int) -> None:
    duel, (a, b) = solution.duel, solution.duel.names
    say(heading(duel))
    say(standing(duel, solution.position))
    say()
    length = (
        f"{solution.length:,.1f} {ROUNDS[duel.variant]}s" if math.isfinite(solution.length) else "endless"
    )
    say(
        f"{a} wins {percent(solution.win)}, draw {percent(solution.draw)}, {b} wins {percent(solution.loss)}."
    )
    say(f"Expected length: {length}.")
    say(f"Value for {a}: {solution.value:.6f} (gap {solution.gap:.0e} over {solution.states:,} states).")
    say()
    if solution.leads:
        _print_leads(solution, lead)
    else:
        _print_scripts(solution.stage())
    say()
    for sentence in remarks(solution):
        say(sentence)


def _print_scripts(stage: StageGame) -> None:
    duel = stage.duel
    for side, name in zip(SIDES, duel.names, strict=True):
        if stage.position.guesser != side:
            say(f"{name} plays {mix_text(stage.mix(side), len(duel.choices))}.")
            continue
        say(f"{name} guesses, and then plays:")
        for plan in stage.guess_plans:
            say(f"  {titled(plan.move)}? {percent(plan.chance, 0)} of the time.")
            say(f"    If yes: {mix_text(plan.yes)}. If no: {mix_text(plan.no)}.")
    say()
    say("What each script costs if played once, in points of score (hundredths).")
    say("Rows are the first move and columns the second; * marks the scripts of the mix.")
    for side, name in zip(SIDES, duel.names, strict=True):
        costs, mix = stage.costs(side), stage.mix(side)
        guessing = stage.position.guesser == side
        cells = {
            script: "*" * (script in mix and not guessing) + points(cost) for script, cost in costs.items()
        }
        rows = [[titled(one), *(cells[f"{one}/{two}"] for two in duel.guesses)] for one in duel.guesses]
        say()
        print_table([name + " (ignoring the answer)" * guessing, *map(titled, duel.guesses)], rows)


def _print_leads(solution: Solution, lead: int) -> None:
    duel, rows = solution.duel, []
    for each, chance in solution.leads.items():
        stage = solution.stage(each)
        indifferent = all(cost == 0 for side in SIDES for cost in stage.costs(side).values())
        if indifferent and not (stage.matrix.payoffs.max() - stage.matrix.payoffs.min()) > 1e-13:
            mixes = ["any card", "any card"]
        else:
            mixes = [
                " ".join(f"{percent(stage.mix(s).get(c, 0), 0):>4}" for c in duel.choices) for s in SIDES
            ]
        rows.append([signed(each), percent(chance), f"{stage.value:.3f}", *mixes])
    say(f"For each lead of {duel.names[A]}'s, the mixes of {', '.join(map(titled, duel.choices))}:")
    print_table(["Lead", "Chance", "Value", duel.names[A], duel.names[B]], rows, left=0)
    say()
    say(f"What each card costs at a lead of {signed(lead)} (see --lead), in points of score (hundredths):")
    for side, name in zip(SIDES, duel.names, strict=True):
        costs = solution.stage(lead).costs(side)
        say(f"  {name}: " + ", ".join(f"{titled(card)} {points(cost)}" for card, cost in costs.items()))
