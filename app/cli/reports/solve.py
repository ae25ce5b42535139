"""A solution as text and as JSON."""

import math
from itertools import groupby
from typing import Any

from ....rules.position import SIDES, A, B
from ....rules.text import counted, mix_text, percent, points, signed, titled
from ....solver.solution import Solution
from ....solver.stage_game import StageGame
from ...remarks import remarks
from ..console import print_table, say, table_fits, warn

_SLOW_STATES = 200_000
_TRIFLE = 5e-5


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
    say(duel.words.heading())
    say(duel.words.standing(solution.position))
    say()
    length = f"{solution.length:,.1f} {duel.words.round}s" if math.isfinite(solution.length) else "infinite"
    say(
        f"{a} wins {percent(solution.win)}, draw {percent(solution.draw)}, {b} wins {percent(solution.loss)}."
    )
    say(f"Expected length: {length}.")
    gap = f"{solution.gap:.1e}" if solution.gap else "0"
    say(f"Value for {a}: {solution.value:.6f} (gap {gap} over {counted(solution.states, 'state')}).")
    say()
    if solution.leads:
        _print_leads(solution, lead)
    else:
        _print_scripts(solution.stage())
    say()
    if solution.states > _SLOW_STATES:
        warn("Summing up the whole duel...")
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
            say(f"    If yes: {mix_text(plan.yes, len(duel.choices))}.")
            say(f"    If no: {mix_text(plan.no, len(duel.choices))}.")
    say()
    if max(max(stage.costs(side).values()) for side in SIDES) < _TRIFLE:
        say("No script, played once, would cost as much as 0.01 points of score (hundredths).")
        return
    say("What each script costs if played once, in points of score (hundredths).")
    say("Rows are the first move and columns the second; * marks the scripts of the mix.")
    for side, name in zip(SIDES, duel.names, strict=True):
        say()
        _print_costs(stage, side, name)


def _print_costs(stage: StageGame, side: str, name: str) -> None:
    moves, guessing = stage.duel.guesses, stage.position.guesser == side
    marked = () if guessing else stage.mix(side)
    cells = {script: "*" * (script in marked) + points(cost) for script, cost in stage.costs(side).items()}
    header = ["", *map(titled, moves)]
    rows = [[titled(one), *(cells[f"{one}/{two}"] for two in moves)] for one in moves]
    if not table_fits([header, *rows]):
        header = ["", *(str(number) for number in range(1, len(moves) + 1))]
        rows = [[f"{number} {row[0]}", *row[1:]] for number, row in enumerate(rows, 1)]
    say(f"{name}{', ignoring the answer' * guessing}:")
    print_table(header, rows)


def _card_mixes(stage: StageGame) -> tuple[str, ...]:
    payoffs, cards = stage.matrix.payoffs, stage.duel.choices
    if payoffs.size > 1 and payoffs.max() - payoffs.min() <= 1e-13:
        return "any card", "any card"
    return tuple(" ".join(f"{percent(stage.mix(s).get(c, 0), 0):>4}" for c in cards) for s in SIDES)


def _print_leads(solution: Solution, lead: int) -> None:
    duel, chances, rows = solution.duel, solution.leads, []

    def cells(each: int) -> tuple[str, ...]:
        stage = solution.stage(each)
        return f"{stage.value:.3f}", *_card_mixes(stage)

    for alike, group in groupby(chances, cells):
        leads = list(group)
        span = " to ".join(map(signed, sorted({leads[0], leads[-1]})))
        rows.append([span, percent(sum(chances[each] for each in leads)), *alike])
    say(f"For each lead of {duel.names[A]}'s, the mixes of {', '.join(map(titled, duel.choices))}:")
    print_table(["Lead", "Chance", "Value", duel.names[A], duel.names[B]], rows, left=0)
    say()
    say(f"What each card costs at a lead of {signed(lead)} (--lead), in points of score (hundredths):")
    for side, name in zip(SIDES, duel.names, strict=True):
        costs = solution.stage(lead).costs(side)
        say(f"  {name}: " + ", ".join(f"{titled(card)} {points(cost)}" for card, cost in costs.items()))
