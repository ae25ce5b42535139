"""An agent from a policy file."""

import re
from array import array
from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np

from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located, shown, suggestion
from ..rules.odds import Floats, Ints, sums_at
from ..rules.position import SIDES, A, B
from ..sheets.storage.cells import Row, csv_rows, declared_separator, number_in
from ..sheets.storage.files import read_text
from ..solver.branches import NO_GUESS, branch_count, guess_of, is_no
from ..solver.memory import MAX_MEMORIES
from ..solver.mixes import Mixes
from ..solver.policy_file import MEMORY_COLUMNS, PolicyLayout
from .player import RowPlayer
from .view import View

MAX_BYTES = 2 * 2**30
SUM_TOLERANCE = 1e-6
"""Wide enough for the digits that a spreadsheet keeps."""
_EXACT = 1e-13
_TITLE_ROOM = 4000
_HEADER = re.compile(
    r"^(?=.*\bside\b)(?=.*\bprobability\b)(?=.*\b(hp|wins).?a\b)", re.IGNORECASE | re.MULTILINE
)


class Table(RowPlayer):
    def __init__(self, path: Path, duel: Duel, side: int) -> None:
        super().__init__(f"table:path={path}", duel, side)
        text = read_text(path, limit=MAX_BYTES, what="policy")
        with located(str(path)):
            policy = _Policy(duel, side)
            policy.read(text)
            self._changes, self._mixes = policy.next_memory(), policy.mixes()
        self.memories = len(self._changes)

    def row(self, life_a: int) -> Mixes:
        width = (len(self._mixes.start) - 1) // self.duel.life[A]
        return self._mixes.take(np.arange((life_a - 1) * width, life_a * width))

    @cached_property
    def next_memory(self) -> Ints:
        return self._changes


class _Policy:
    """One side's lines. Those of states that this duel does not have are passed over."""

    def __init__(self, duel: Duel, side: int) -> None:
        self._duel, self._side, self._layout = duel, side, PolicyLayout(duel)
        self._stages = {_plain(cells): stage for stage, cells in enumerate(self._layout.stages)}
        self._codes = {_plain(cells): code for code, cells in self._layout.codes.items()}
        self._numbers, self._chances = array("q"), array("d")
        self._changes: dict[int, Ints] = {}
        self._last_line = 1

    def read(self, text: str) -> None:
        separator, text = declared_separator(text)
        header = _HEADER.search(text[:_TITLE_ROOM])
        if header:  # a title above it is blanked, so that the lines keep their numbers
            text = "\n" * text.count("\n", 0, header.start()) + text[header.start() :]
        rows = csv_rows(
            text, separator or max(",;\t", key=text[:_TITLE_ROOM].lstrip().partition("\n")[0].count)
        )
        places = self._columns(rows)
        # Each distinct text is read once, which makes a large file quick.
        cell, stage = lru_cache(self._cell), cache(self._stage)
        code, memory = cache(self._code), cache(self._memory)
        choice = 3 + len(self._layout.stages[0])
        for line, typed in rows:
            typed += [""] * (max(places) + 1 - len(typed))
            cells = [typed[place] if place >= 0 else "" for place in places]
            try:
                lives, at = cell(*cells[:3]), stage(*cells[3:choice])
                if lives is None:
                    continue
                remembered = memory(cells[-2])
                if cells[-1]:
                    self._keep_changes(remembered, self._runs(cells[-1]))
                if lives and at is not None:
                    self._numbers.extend((line, *lives, remembered, at, *code(at, *cells[choice:-3])))
                    self._chances.append(_chance(cells[-3]))
            except InputError as error:
                raise InputError(f"line {line}: {error}") from None
            self._last_line = line
        if not self._chances:
            raise InputError(
                f"it has no lines for side {SIDES[self._side]} in this duel. Check the seat, or write one "
                "with touche solve --policy, which has both sides."
            )

    def _columns(self, rows: Iterator[Row]) -> list[int]:
        """The place of each column; -1 for an optional one that is left out."""
        line, typed = next(rows, Row(1, []))
        names, needed = [fields.key_of(name) for name in typed], self._layout.header
        for name in needed:
            if names.count(name) != 1:
                raise InputError(
                    f"line {line}: the column {name} is {'repeated' if name in names else 'missing'}. "
                    f"A policy for this duel starts with the line {','.join(needed)}"
                )
        return [names.index(name) if name in names else -1 for name in (*needed, *MEMORY_COLUMNS)]

    def _cell(self, side: str, first: str, second: str) -> tuple[int, ...] | None:
        """Both lives; nothing if they are outside this duel, and None for the other side."""
        with located("side"):
            if fields.one_of(*SIDES)(side) != SIDES[self._side]:
                return None
        numbers = []
        for name, text in zip(self._layout.header[1:], (first, second), strict=False):
            with located(name):
                numbers.append(fields.whole(0, 10**6)(text))
        lives = self._layout.lives(*numbers)
        return lives if all(1 <= lives[side] <= self._duel.life[side] for side in (A, B)) else ()

    def _stage(self, *cells: str) -> int | None:
        if self._duel.variant == "flurry":
            *hands, lead = cells
            for name, hand in zip(("spent_a", "spent_b"), hands, strict=True):
                for card in filter(None, hand.split("+")):
                    with located(name):
                        fields.one_of(*self._duel.choices)(card)
            with located("lead"):
                cells = (*hands, str(fields.whole(-1000, 1000)(lead)))
        else:
            with located("guesser"):
                cells = (fields.one_of("none", *SIDES)(cells[0] or "none"),)
        return self._stages.get(_plain(cells))

    def _code(self, stage: int, *cells: str) -> tuple[int, int]:
        """The branch and the choice."""
        code, odds = self._codes.get(_plain(cells)), self._duel.odds
        if code is None:
            for column, (name, cell) in enumerate(
                zip(self._layout.header[-1 - len(cells) :], cells, strict=False)
            ):
                known = dict.fromkeys(key[column] for key in self._layout.codes.values())
                if cell.lower() not in known:
                    raise InputError(
                        f"{name}: {shown(cell)} is not known. {suggestion(cell, filter(None, known))}"
                    )
        if code is None or (code[0] != NO_GUESS) != (odds.guesser[stage] == self._side):
            raise InputError(
                "guess and answer: fill in both where the side is the guesser, and neither elsewhere."
            )
        if not odds.legal[self._side, stage, code[1]]:
            raise InputError(f"card: {cells[0]} is spent there. Remove the line.")
        return code

    def _memory(self, cell: str) -> int:
        with located("memory"):
            return fields.whole(0, MAX_MEMORIES - 1)(cell or 0)

    def _runs(self, cell: str) -> Ints:
        choices = len(self._duel.choices)
        runs = [re.fullmatch(r"(\d{1,2})(?:\*(\d{1,5}))?", run, re.ASCII) for run in cell.split()]
        counts = [int(run[2] or 1) for run in runs if run]
        if not all(runs) or sum(counts) != 4 * choices**2:
            raise InputError(f"next_memory: it needs {4 * choices**2:,} memories, as in 0*4 1*2. Restore it.")
        return np.repeat([int(run[1]) for run in runs if run], counts).reshape(choices, choices, 2, 2)

    def _keep_changes(self, memory: int, changes: Ints) -> None:
        if not np.array_equal(self._changes.setdefault(memory, changes), changes):
            raise InputError(f"next_memory: memory {memory} has another on an earlier line. Remove one.")

    def next_memory(self) -> Ints:
        lines, _, _, memory, *_ = self._table.T
        memories = 1 + int(max([memory.max(), *(table.max() for table in self._changes.values())]))
        if memories == 1:
            return np.zeros((1, *[len(self._duel.choices)] * 2, 2, 2), dtype=np.int64)
        for missing in sorted(set(range(memories)) - set(self._changes)):
            line = next(iter(lines[memory == missing]), self._last_line)
            raise InputError(f"line {line}: no line of memory {missing} has a next_memory. Give it on one.")
        return np.array([self._changes[each] for each in range(memories)])

    def mixes(self) -> Mixes:
        lines, life_a, life_b, memory, stage, branch, choice = self._table.T
        shape = *self._duel.life, len(self.next_memory()), self._duel.odds.stages
        state = np.asarray(np.ravel_multi_index((life_a - 1, life_b - 1, memory, stage), shape))
        states = int(np.prod(shape))

        def named(number: int) -> View:
            a, b, remembered, at = map(int, np.unravel_index(number, shape))
            return View(self._duel, self._side, self._duel.position(a + 1, b + 1, at), memory=remembered)

        missing = np.flatnonzero(np.bincount(state, minlength=states) == 0)
        if len(missing):
            later = lines[state == state[state > missing[0]].min(initial=states)]
            raise InputError(
                f"line {later.min() if len(later) else self._last_line}: the lines for ({named(missing[0])}) "
                f"are missing; {len(missing):,} of {states:,} states have none. Add them, or check that the "
                "policy was made for these sheets and rules."
            )
        odds = self._duel.odds
        keys = (state * branch_count(odds.moves) + branch) * odds.choices + choice
        order = np.argsort(keys, kind="stable")
        for place in np.flatnonzero(np.diff(keys[order]) == 0)[:1]:
            first, second = lines[order[place : place + 2]]
            raise InputError(f"line {second}: it repeats the choice of line {first}. Remove one.")
        chance = _checked(state, branch, np.array(self._chances), lines, named)
        used = chance > 0
        return Mixes.of(states, state[used], branch[used], choice[used], chance[used])

    @property
    def _table(self) -> Ints:
        return np.frombuffer(self._numbers, dtype=np.int64).reshape(-1, 7)


def _checked(state: Ints, branch: Ints, chance: Floats, lines: Ints, named: Callable[[int], View]) -> Floats:
    """The chances with their rounding taken out. Each answer's must add up to 1, and agree for each guess."""
    told_no = is_no(branch)
    guess = np.unique(state * (branch.max() + 1) + guess_of(branch), return_inverse=True)[1]
    if_yes, if_no = (sums_at(guess, chance * part)[guess] for part in (~told_no, told_no))
    total = np.where(
        told_no, sums_at(state, chance * told_no)[state], sums_at(state, chance * ~told_no)[state]
    )
    for place in np.flatnonzero(abs(total - 1) > SUM_TOLERANCE)[:1]:
        which = (
            "" if branch[place] == 0 else " with the answer no" if told_no[place] else " with the answer yes"
        )
        last = lines[state == state[place]].max()
        span = f", on lines {lines[place]} to {last}," if last > lines[place] else ""
        raise InputError(
            f"line {lines[place]}: the probabilities for ({named(int(state[place]))}){which}{span} add up to "
            f"{total[place]:.9g}. Make them add up to 1; fractions such as 1/3 will do."
        )
    for place in np.flatnonzero((branch > 0) & (abs(if_yes - if_no) > SUM_TOLERANCE))[:1]:
        raise InputError(
            f"line {lines[place]}: this guess has the chance {if_yes[place]:.9g} in its yes lines but "
            f"{if_no[place]:.9g} in its no lines. Make both add up to the chance of naming it."
        )
    wanted = np.where(branch > 0, np.minimum(if_yes, if_no), if_yes)
    chance = chance * _correction(wanted, np.where(told_no, if_no, if_yes))
    return chance * _correction(np.ones_like(chance), sums_at(state, chance * ~told_no)[state])


def _correction(wanted: Floats, found: Floats) -> Floats:
    """What is right to within rounding is left alone, so that a round trip changes no digit."""
    return np.divide(wanted, found, out=np.ones_like(found), where=abs(wanted - found) > _EXACT * found)


def _chance(cell: str) -> float:
    try:
        chance = float(cell)
    except ValueError:
        chance = number_in(cell, "," if "," in cell else ".")
    if chance is None or not 0 <= chance <= 1 + SUM_TOLERANCE:
        raise InputError(f"probability: {shown(cell)} is not a chance. Give a number from 0 to 1.")
    return chance


def _plain(cells: tuple[str, ...]) -> tuple[str, ...]:
    return tuple("+".join(sorted(part.strip() for part in cell.lower().split("+"))) for cell in cells)
