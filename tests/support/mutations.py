"""Break the rules and the proof in small ways, and see that a test fails for each.

Run `python tests/support/mutations.py [NAME...]`. It works on a copy, and compiles anew for each
break of a kernel.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]

# For each file: the tests that must notice, and then each break's name, old text and new text.
BREAKS = {
    "games/duelist/duel.py": (
        "duelist_rules",
        ("a check must exceed its base", "total >= base + difficulty", "total > base + difficulty"),
        ("meeting AC hits", 'self.rules.hit == "exceed"', 'self.rules.hit == "meet"'),
        ("no bonus against the same type", 'in ("counters", "same type")', 'in ("counters",)'),
        ("my own BtH is my difficulty", "difficulty = foe.bth", "difficulty = me.bth"),
        ("a natural 1 is ordinary", "die in (1, D20)", "die in (D20,)"),
        ("an attack earns the guess", " and not second_moves[side].offensive", ""),
        ("both may earn the guess", " and not passed_both[1 - side]", ""),
    ),
    "games/duelist/odds.py": (
        "duelist_rules",
        ("the odds swap the exchanges", "[b_first, b_first + b_second]", "[b_second, b_first + b_second]"),
    ),
    "games/flurry/duel.py": (
        "flurry_rules",
        ("a 6 scores one hit", " + faces.count(D6)", ""),
        ("fumbles count though both fumble", "        if my_fumbles:\n", "        if my_fumbles > 1:\n"),
        ("the cards beat the other way", "(card_b - card_a) %", "(card_a - card_b) %"),
        ("spent cards return early", "len(spent) + 1 == len(CARDS)", "len(spent) + 2 == len(CARDS)"),
    ),
    "solver/kernels/reply.py": (
        "solver_proof solver_values",
        ("the reply never stalls", "if improved or stall(", "if improved or step < 0 and stall("),
        ("endless play is a loss", "policy, DRAW - centre,", "policy, 0.0 - centre,"),
    ),
    "solver/kernels/cell.py": (
        "solver_proof solver_values",
        ("the reply passes over small gains", "ROUNDING = 1e-14", "ROUNDING = 1e-4"),
        ("the guesser always names one move", "if if_yes + if_no > best_yes + best_no:", "if True:"),
        ("the reply plays spent cards", "model.barred[2 * stage + side]", "model.barred[side]"),
    ),
    "solver/kernels/chain.py": (
        "solver_proof solver_values",
        ("a rare exit counts as none", "if total > 1e-300:", "if total > 1e-12:"),
    ),
    "solver/kernels/method.py": (
        "solver_proof solver_values",
        ("the proof takes the solver's word", "replies[B].values", "whole.values"),
    ),
    "solver/solution.py": (
        "solver_proof solver_values",
        ("the gap forgets one side", "found.values, found.highest)", "found.values)"),
    ),
}


def failing_test(file, old, new, tests):
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "touche"
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "build", "*venv*"))
        source = (copy / file).read_text(encoding="utf-8")
        (copy / file).write_text(source.replace(old, new), encoding="utf-8")
        files = [str(next(copy.glob(f"tests/**/test_{name}.py"))) for name in tests.split()]
        env = os.environ | {"PYTHONPATH": folder, "NUMBA_CACHE_DIR": str(ROOT / ".pytest_cache" / "numba")}
        command = [sys.executable, "-m", "pytest", "-n0", "-xq", *files]
        output = subprocess.run(command, cwd=copy, env=env, capture_output=True, encoding="utf-8").stdout
    # A break that does not compile would fail every test, and prove nothing.
    found = re.search(r"^FAILED (\S+)", output, re.MULTILINE)
    return found[1] if found and "numba.core.errors" not in output else None


def main(wanted):
    missed = 0
    for file, (tests, *breaks) in BREAKS.items():
        for name, old, new in breaks:
            if name in wanted or not wanted:
                test = failing_test(file, old, new, tests)
                missed += test is None
                print(f"{name}: {test or 'NOT NOTICED'}", flush=True)
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
