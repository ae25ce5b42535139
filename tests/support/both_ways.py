"""Small pieces of work that use every kind of kernel. As a program, it writes their results as JSON."""

import json
import sys

import numpy as np
from solver_cases import duelist, flurry, stalling

from touche import grade, solve
from touche.envs import DuelVectorEnv
from touche.solver import solve_matrix


def solved(duel, needs=None):
    solution = solve(duel)
    assert needs is None or solution._equilibrium.hard_cells[needs]
    return [solution.value, solution.gap, solution.win, solution.draw, *solution.values.ravel()]


def environment_run():
    env = DuelVectorEnv("duelist", 4, a="knight", b="count", opponent="random", history=2)
    actions = np.random.default_rng(0).integers(36, size=(60, 4))
    seen = [env.reset(seed=1)[0].copy()]
    for step in actions:
        seen += [np.array(part) for part in env.step(step)[:4]]
    return np.concatenate([part.ravel() for part in seen])


WORK = {
    "a guess": lambda: solved(duelist("knight", "count", (3, 3))),
    "stalling": lambda: solved(stalling((8, 1)), needs="patient"),
    "spent cards": lambda: solved(flurry({"dice": 2}, {"dice": 1}, bouts=3, cards="spent")),
    "a dial": lambda: [grade("noble:skill=60", duelist("knight", "count", (2, 2))).floor],
    "an environment": environment_run,
    "a matrix": lambda: solve_matrix(np.random.default_rng(0).random((15, 14))).row,
}

if __name__ == "__main__":
    json.dump([float(number) for number in WORK[sys.argv[1]]()], sys.stdout)
