"""A whole strategy as CSV: its columns, and writing it."""

import csv
import io
from collections.abc import Callable, Mapping
from itertools import groupby
from pathlib import Path

from ..rules.duel import Duel
from ..rules.odds import Ints
from ..rules.position import SIDES, A, B, Position
from ..sheets.files import written_whole
from .branches import NO_GUESS
from .equilibrium import Progress
from .mixes import Mixes
from .packing import code_of

ANSWERS = ("yes", "no")
MEMORY_COLUMNS = ("memory", "next_memory")


class PolicyLayout:
    """The cells of a policy's line: side, both lives, the stage, the choice and its probability."""

    def __init__(self, duel: Duel) -> None:
        self._duel = duel
        lives = ("wins_a", "wins_b") if duel.unit == "bouts" else ("hp_a", "hp_b")
        self.header: tuple[str, ...]
        self.stages: list[tuple[str, ...]]
        self.codes: dict[tuple[int, int], tuple[str, ...]]
        if duel.variant == "flurry":
            self.header = ("side", *lives, "spent_a", "spent_b", "lead", "card", "probability")
            self.stages = [(self._spent(at, A), self._spent(at, B), str(at.lead)) for at in duel.stages]
            self.codes = {(NO_GUESS, card): (name,) for card, name in enumerate(duel.choices)}
        else:
            self.header = ("side", *lives, "guesser", "guess", "answer", "first", "second", "probability")
            self.stages = [(at.guesser,) for at in duel.stages]
            branches = [("", ""), *((move, answer) for move in duel.guesses for answer in ANSWERS)]
            self.codes = {
                (branch, script): (*told, *name.split("/"))
                for branch, told in enumerate(branches)
                for script, name in enumerate(duel.choices)
            }

    def _spent(self, position: Position, side: int) -> str:
        return "+".join(self._duel.choices[card] for card in position.spent[side])

    def numbers(self, life_a: int, life_b: int) -> tuple[int, int]:
        """Two lives as the file gives them: hit points, or bouts won."""
        duel = self._duel
        if duel.unit == "bouts":
            return duel.life[B] - life_b, duel.life[A] - life_a
        return life_a + duel.out_at[A], life_b + duel.out_at[B]

    def lives(self, first: int, second: int) -> tuple[int, int]:
        """The inverse of `numbers`."""
        duel = self._duel
        if duel.unit == "bouts":
            return duel.life[A] - second, duel.life[B] - first
        return first - duel.out_at[A], second - duel.out_at[B]


def _joined(cells: tuple[str, ...]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(cells)
    return line.getvalue()


def _runs(numbers: Ints) -> str:
    """Numbers as text, with `7*3` for 7 7 7."""
    return " ".join(f"{number}*{len(list(run))}" for number, run in groupby(numbers.ravel().tolist()))


def write_policy(
    path: Path,
    duel: Duel,
    sides: Mapping[int, Callable[[int], Mixes]],
    progress: Progress | None = None,
    next_memory: Ints | None = None,
) -> None:
    """Write each side's mixes, given by A's life, whole or not at all.

    With `next_memory`, each line ends with its memory, and a memory's first line says what follows it.
    """
    layout, (life_a, life_b) = PolicyLayout(duel), duel.life
    changes = [] if next_memory is None else [_runs(table) for table in next_memory]
    stages = [_joined(cells) for cells in layout.stages] * (len(changes) or 1)
    ends = [f",{memory}," for memory in range(len(changes)) for _ in layout.stages] or [""] * len(stages)
    ends *= life_b
    codes = {code_of(*key): _joined(cells) for key, cells in layout.codes.items()}
    # Excel needs a byte-order mark to read UTF-8; other tools are better off without one.
    with written_whole(path, encoding="utf-8" if "".join(duel.choices).isascii() else "utf-8-sig") as file:
        file.write(_joined(layout.header + (MEMORY_COLUMNS if changes else ())) + "\n")
        for done, (side, rows) in enumerate(sides.items()):
            for life in range(1, life_a + 1):
                cells = (layout.numbers(life, other) for other in range(1, life_b + 1))
                states = [f"{SIDES[side]},{a},{b},{stage}" for a, b in cells for stage in stages]
                mixes = rows(life).merged()
                entries = zip(mixes.states.tolist(), mixes.code.tolist(), mixes.chance.tolist(), strict=True)
                lines = [f"{states[s]},{codes[c]},{p!r}{ends[s]}" for s, c, p in entries]
                for memory, change in enumerate(changes if life == 1 else ()):
                    lines[mixes.start[memory * len(layout.stages)]] += change
                file.write("\n".join(lines) + "\n")
                if progress:
                    progress(done * life_a + life, len(sides) * life_a)
