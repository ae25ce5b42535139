"""A whole strategy as CSV: its columns, and writing it."""

import csv
import io
from collections.abc import Callable, Mapping
from itertools import groupby, product
from pathlib import Path

from ..rules.duel import Duel
from ..rules.moves import SEPARATOR
from ..rules.odds import Ints
from ..rules.position import SIDES, A, B
from ..sheets.storage.files import written_whole
from .mixes import Mixes
from .packing import code_of
from .progress import Progress

ANSWERS = ("yes", "no")
MEMORY_COLUMNS = ("memory", "next_memory")


class PolicyLayout:
    """The cells of a policy's line: the side, the lives, the game's own columns, the choice and its chance.

    Attributes:
        header: The name of each column.
        stages: For each stage, its cells in the game's own columns.
        codes: For each branch and choice, its cells: any guess with its answer, and then each slot's move.
    """

    def __init__(self, duel: Duel) -> None:
        self._meter = duel.meter
        self.stages = [
            tuple(column.write(getattr(stage, column.name)) for column in duel.columns)
            for stage in duel.stages
        ]
        told = [(move, answer) for move in duel.guesses for answer in ANSWERS]
        guess_columns = ("guess", "answer") if told else ()
        branches = [("",) * len(guess_columns), *told]
        self.codes = {
            (branch, choice): (*cells, *name.split(SEPARATOR))
            for branch, cells in enumerate(branches)
            for choice, name in enumerate(duel.choices)
        }
        self.header = (
            "side",
            *duel.meter.columns,
            *(column.name for column in duel.columns),
            *guess_columns,
            *(slot.name for slot in duel.slots),
            "probability",
        )

    def numbers(self, life_a: int, life_b: int) -> tuple[int, ...]:
        """Two lives as the file gives them, such as hit points or bouts won. There may be none."""
        out_at = self._meter.out_at
        return self._meter.to_columns((life_a + out_at[A], life_b + out_at[B]))

    def lives(self, *numbers: int) -> tuple[int, int]:
        """The inverse of `numbers`."""
        counts, out_at = self._meter.from_columns(numbers), self._meter.out_at
        return counts[A] - out_at[A], counts[B] - out_at[B]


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
    """Write a policy file, whole or not at all.

    Args:
        path: Where to write it.
        duel: The duel that the strategies are for.
        sides: For each side to be written, its mixes for a life of A.
        progress: Is told how far the work has come.
        next_memory: The table of a finite memory. Each line then ends with its memory, and a memory's first
            line says what follows it.

    Raises:
        InputError: The file cannot be written.
    """
    layout = PolicyLayout(duel)
    life_a, life_b = duel.life
    changes = [] if next_memory is None else [_runs(table) for table in next_memory]
    memories = [f",{memory}," for memory in range(len(changes))] or [""]
    # The texts below are made once, since a large duel has millions of lines.
    stages = [f"{_joined(cells)}," if cells else "" for _ in memories for cells in layout.stages]
    ends = [memory for _ in range(life_b) for memory in memories for _ in layout.stages]
    codes = {code_of(*key): _joined(cells) for key, cells in layout.codes.items()}

    def row_lines(side: int, life: int) -> list[str]:
        cells = (
            ",".join(map(str, (SIDES[side], *layout.numbers(life, other)))) for other in range(1, life_b + 1)
        )
        states = [f"{cell},{stage}" for cell in cells for stage in stages]
        mixes = sides[side](life).merged()
        entries = zip(mixes.states.tolist(), mixes.code.tolist(), mixes.chance.tolist(), strict=True)
        lines = [f"{states[state]}{codes[code]},{chance!r}{ends[state]}" for state, code, chance in entries]
        if life == 1:
            for memory, change in enumerate(changes):
                lines[mixes.start[memory * len(layout.stages)]] += change
        return lines

    # Excel needs a byte-order mark to read UTF-8; other tools are better off without one.
    with written_whole(path, encoding="utf-8" if "".join(duel.choices).isascii() else "utf-8-sig") as file:
        file.write(_joined(layout.header + (MEMORY_COLUMNS if changes else ())) + "\n")
        for done, (side, life) in enumerate(product(sides, range(1, life_a + 1)), 1):
            file.write("\n".join(row_lines(side, life)) + "\n")
            if progress:
                progress(done, len(sides) * life_a)
