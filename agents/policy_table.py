"""An agent from a policy file, and the checks on that file. `solver/policy_file.py` gives its layout."""

import re
from array import array
from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np

from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located, shown, suggestion
from ..rules.moves import SEPARATOR
from ..rules.odds import Bools, Floats, Ints, sums_at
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
# How far from 1 a state's chances may add up to. It is wide enough for the digits that a spreadsheet keeps.
SUM_TOLERANCE = 1e-6

# A sum that is right to within this share is not corrected.
_EXACT = 1e-13
# The header is looked for in so many characters, since a title may stand above it.
_TITLE_ROOM = 4000
# The place of an optional column that a file leaves out.
_ABSENT = -1
# A memory, and how many times it comes in a row.
_RUN = re.compile(r"(\d{1,2})(?:\*(\d{1,7}))?", re.ASCII)


class Table(RowPlayer):
    """The agent that plays one side as a policy file says.

    Raises:
        InputError: The file cannot be read, or is not a whole strategy for this duel. It names the line.
    """

    def __init__(self, path: Path, duel: Duel, side: int) -> None:
        super().__init__(f"table:path={path}", duel, side)
        text = read_text(path, limit=MAX_BYTES, what="policy")
        with located(str(path)):
            policy = _Policy(duel, side)
            policy.read(text)
            self._next_memory, self._mixes = policy.next_memory(), policy.mixes()
        self.memories = len(self._next_memory)

    def row(self, life_a: int) -> Mixes:
        width = (len(self._mixes.start) - 1) // self.duel.life[A]
        return self._mixes.take(np.arange((life_a - 1) * width, life_a * width))

    @cached_property
    def next_memory(self) -> Ints:
        return self._next_memory


class _Policy:
    """One side's lines. Those of states that this duel does not have are passed over."""

    def __init__(self, duel: Duel, side: int) -> None:
        self._duel, self._side, self._layout = duel, side, PolicyLayout(duel)
        self._stages = {
            tuple(getattr(position, column.name) for column in duel.columns): stage
            for stage, position in enumerate(duel.stages)
        }
        self._codes = {_plain(cells): code for code, cells in self._layout.codes.items()}
        # For each line that is kept: seven numbers, which `_table` lists, and its chance.
        self._numbers, self._chances = array("q"), array("d")
        # For each memory, [my choice, their choice, dealt, taken] the one that follows it.
        self._changes: dict[int, Ints] = {}
        self._last_line = 1

    def read(self, text: str) -> None:
        """Take in the file's lines, and check each by itself."""
        separator, text = declared_separator(text)
        text = _without_title(text, self._layout.header)
        header = text[:_TITLE_ROOM].lstrip().partition("\n")[0]
        rows = csv_rows(text, separator or max(",;\t", key=header.count))
        places = self._columns(rows)
        width = max(places) + 1
        lives_end = 1 + len(self._duel.meter.columns)
        stage_end = lives_end + len(self._duel.columns)
        # Each distinct text is read once, which makes a large file quick.
        read_lives, read_stage = lru_cache(self._lives), cache(self._stage)
        read_choice, read_memory = cache(self._choice), cache(self._memory)
        for line, typed in rows:
            typed += [""] * (width - len(typed))
            *cells, chance, memory_cell, next_memory = ["" if at == _ABSENT else typed[at] for at in places]
            try:
                lives, stage = read_lives(*cells[:lives_end]), read_stage(*cells[lives_end:stage_end])
                if lives is None:
                    continue
                memory = read_memory(memory_cell)
                if next_memory:
                    self._keep_changes(memory, self._runs(next_memory))
                if lives and stage is not None:
                    branch, choice = read_choice(stage, *cells[stage_end:])
                    self._numbers.extend((line, *lives, memory, stage, branch, choice))
                    self._chances.append(_chance(chance))
            except InputError as error:
                raise InputError(f"line {line}: {error}") from None
            self._last_line = line
        if not self._chances:
            raise InputError(
                f"it has no lines for side {SIDES[self._side]} in this duel. Check the seat, or write one "
                "with touche solve --policy, which has both sides."
            )

    def _columns(self, rows: Iterator[Row]) -> list[int]:
        """The place in a line of each column of the layout, and then of the memory's."""
        line, typed = next(rows, Row(1, []))
        names, needed = [fields.key_of(name) for name in typed], self._layout.header
        for name in needed:
            if names.count(name) != 1:
                raise InputError(
                    f"line {line}: the column {name} is {'repeated' if name in names else 'missing'}. "
                    f"A policy for this duel starts with the line {','.join(needed)}"
                )
        return [names.index(name) if name in names else _ABSENT for name in (*needed, *MEMORY_COLUMNS)]

    def _lives(self, side: str, *cells: str) -> tuple[int, ...] | None:
        """Both lives. It is empty if they are outside this duel, and None on a line of the other side."""
        with located("side"):
            if fields.one_of(*SIDES)(side) != SIDES[self._side]:
                return None
        numbers = []
        for name, text in zip(self._duel.meter.columns, cells, strict=True):
            with located(name):
                numbers.append(fields.whole(0, 10**6)(text))
        lives = self._layout.lives(*numbers)
        return lives if all(1 <= lives[side] <= self._duel.life[side] for side in (A, B)) else ()

    def _stage(self, *cells: str) -> int | None:
        """The stage that the game's own columns give, or None if this duel has none such."""
        values = []
        for column, cell in zip(self._duel.columns, cells, strict=True):
            with located(column.name):
                values.append(column.read(cell))
        return self._stages.get(tuple(values))

    def _choice(self, stage: int, *cells: str) -> tuple[int, int]:
        """The branch and the choice that the cells of the guess and the slots give."""
        duel, side = self._duel, self._side
        code = self._codes.get(_plain(cells))
        slots = ", ".join(slot.name for slot in duel.slots)
        if code is None:
            self._check_words(cells)
            moves = SEPARATOR.join(cells[-len(duel.slots) :])
            if moves.lower() not in map(str.lower, duel.choices):
                raise InputError(f"{slots}: {shown(moves)} do not go together. Remove the line.")
        if code is None or (code[0] != NO_GUESS) != (duel.odds.guesser[stage] == side):
            raise InputError(
                "guess and answer: fill in both where the side is the guesser, and neither elsewhere."
            )
        if not duel.odds.legal[side, stage, code[1]]:
            reason = duel.barred(duel.position(*duel.life, stage), side, duel.choices[code[1]])
            raise InputError(f"{slots}: {reason} Change the line, or remove it.")
        return code

    def _check_words(self, cells: tuple[str, ...]) -> None:
        """Raise InputError for the first cell of a choice that its column cannot hold."""
        names = self._layout.header[-1 - len(cells) : -1]
        for place, (name, cell) in enumerate(zip(names, cells, strict=True)):
            known = dict.fromkeys(each[place] for each in self._codes)
            if cell.lower() not in known:
                raise InputError(
                    f"{name}: {shown(cell)} is not known. {suggestion(cell, filter(None, known))}"
                )

    def _memory(self, cell: str) -> int:
        with located("memory"):
            return fields.whole(0, MAX_MEMORIES - 1)(cell or 0)

    def _runs(self, cell: str) -> Ints:
        """A memory's table of what follows it, from text in which `7*3` stands for 7 7 7."""
        choices = len(self._duel.choices)
        runs = [_RUN.fullmatch(run) for run in cell.split()]
        counts = [int(run[2] or 1) for run in runs if run]
        if not all(runs) or sum(counts) != 4 * choices**2:
            raise InputError(f"next_memory: it needs {4 * choices**2:,} memories, as in 0*4 1*2. Restore it.")
        return np.repeat([int(run[1]) for run in runs if run], counts).reshape(choices, choices, 2, 2)

    def _keep_changes(self, memory: int, changes: Ints) -> None:
        if not np.array_equal(self._changes.setdefault(memory, changes), changes):
            raise InputError(f"next_memory: memory {memory} has another on an earlier line. Remove one.")

    def next_memory(self) -> Ints:
        """[memory, my choice, their choice, dealt, taken] The memory after a round."""
        lines, _, _, memory, *_ = self._table.T
        memories = 1 + int(max([memory.max(), *(table.max() for table in self._changes.values())]))
        if memories == 1:
            choices = len(self._duel.choices)
            return np.zeros((1, choices, choices, 2, 2), dtype=np.int64)
        if lacking := set(range(memories)) - set(self._changes):
            missing = min(lacking)
            line = next(iter(lines[memory == missing]), self._last_line)
            raise InputError(f"line {line}: no line of memory {missing} has a next_memory. Give it on one.")
        return np.array([self._changes[each] for each in range(memories)])

    def mixes(self) -> Mixes:
        """The mixes of all the rows, once it is checked that each state has one whole mix."""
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
        if (place := _first(np.diff(keys[order]) == 0)) is not None:
            first, second = lines[order[place : place + 2]]
            raise InputError(f"line {second}: it repeats the choice of line {first}. Remove one.")
        chance = _checked(state, branch, np.array(self._chances), lines, named)
        used = chance > 0
        return Mixes.of(states, state[used], branch[used], choice[used], chance[used])

    @property
    def _table(self) -> Ints:
        """[line that is kept, 7] Its number, A's life, B's life, the memory, stage, branch and choice."""
        return np.frombuffer(self._numbers, dtype=np.int64).reshape(-1, 7)


def _without_title(text: str, columns: tuple[str, ...]) -> str:
    """The text with any lines above its header blanked, so that the rest keep their numbers.

    The header is the line that names the most of the columns, among those that name the first and the last.
    """
    patterns = [re.compile(rf"\b{re.escape(name).replace('_', '.?')}\b", re.IGNORECASE) for name in columns]
    lines = text[:_TITLE_ROOM].split("\n")
    named = {
        number: sum(bool(pattern.search(line)) for pattern in patterns)
        for number, line in enumerate(lines)
        if patterns[0].search(line) and patterns[-1].search(line)
    }
    above = max(named, key=named.__getitem__, default=0)
    return "\n" * above + text.split("\n", above)[-1]


def _first(is_wrong: Bools) -> int | None:
    """The first place that is true, if any is."""
    return int(is_wrong.argmax()) if is_wrong.any() else None


def _checked(state: Ints, branch: Ints, chance: Floats, lines: Ints, named: Callable[[int], View]) -> Floats:
    """The chances with their rounding taken out. Each array has an item for each line.

    A state's lines for "no" must add up to 1, and so must its others. A guess must have the same chance in
    its lines for "yes" as in those for "no". Raises InputError otherwise.
    """
    told_no, is_guess = is_no(branch), branch != NO_GUESS
    chance_if_no, chance_otherwise = chance * told_no, chance * ~told_no
    total = np.where(told_no, sums_at(state, chance_if_no)[state], sums_at(state, chance_otherwise)[state])
    if (place := _first(abs(total - 1) > SUM_TOLERANCE)) is not None:
        answer = "no" if told_no[place] else "yes"
        which = f" with the answer {answer}" if is_guess[place] else ""
        last = lines[state == state[place]].max()
        span = f", on lines {lines[place]} to {last}," if last > lines[place] else ""
        raise InputError(
            f"line {lines[place]}: the probabilities for ({named(int(state[place]))}){which}{span} add up to "
            f"{total[place]:.9g}. Make them add up to 1; fractions such as 1/3 will do."
        )

    # Lines with the same state and guess get the same number.
    _, guess = np.unique(state * (branch.max() + 1) + guess_of(branch), return_inverse=True)
    if_yes, if_no = sums_at(guess, chance_otherwise)[guess], sums_at(guess, chance_if_no)[guess]
    if (place := _first(is_guess & (abs(if_yes - if_no) > SUM_TOLERANCE))) is not None:
        raise InputError(
            f"line {lines[place]}: this guess has the chance {if_yes[place]:.9g} in its yes lines but "
            f"{if_no[place]:.9g} in its no lines. Make both add up to the chance of naming it."
        )

    # First make each guess's two answers agree, and then make each state add up to 1.
    wanted = np.where(is_guess, np.minimum(if_yes, if_no), if_yes)
    chance = chance * _correction(wanted, np.where(told_no, if_no, if_yes))
    return chance * _correction(np.ones_like(chance), sums_at(state, chance * ~told_no)[state])


def _correction(wanted: Floats, found: Floats) -> Floats:
    """The factors that turn sums into those wanted. A sum that is right has 1, so no digit of it changes."""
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
    return tuple(cell.strip().lower() for cell in cells)
