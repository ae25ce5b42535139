"""Gambit's strategic form (`.nfg`, version 1) for two players.

After the title, the players and their strategies come an optional comment and then either a list of
payoffs, or a list of outcomes and the number of each cell's outcome. In both the row changes fastest.
"""

import re
from typing import IO

import numpy as np
from numpy.typing import NDArray

from ...rules.errors import InputError, shown
from ..storage.cells import Row, number_in
from .matrix import Matrix, MatrixGame, check_size, numbered
from .payoffs import row_of_numbers

_START = re.compile(r'\s*NFG\s+\d+\s+\w\s*"')
_TOKEN = re.compile(r'[\s,]*+("(?:[^"\\]|\\.)*+"|[{}]|[^\s,{}"]+|"|\Z)', re.DOTALL)
_ESCAPE = re.compile(r'\\(["\\])')
_COUNT = re.compile(r"[1-9][0-9]{0,17}")


def is_nfg(text: str) -> bool:
    """Whether the text starts as a Gambit strategic game does."""
    return _START.match(text) is not None


def read_nfg(text: str) -> MatrixGame:
    """The game in a `.nfg` file's text. The first player picks the row.

    Raises:
        InputError: If the text breaks the format, has other than two players, or is past the size limit.
    """
    tokens = _Tokens(text)
    tokens.expect("NFG")
    tokens.expect("1")
    tokens.expect("R", "D")  # Rational or decimal payoffs; either may hold both.
    tokens.text("the game's title")
    players = tokens.texts("a player's name")
    if len(players) != 2:
        raise InputError(f"the game has {len(players)} player(s). Give a game of two.")
    tokens.expect("{")
    rows, columns = _strategies(tokens), _strategies(tokens, are_columns=True)
    tokens.expect("}")
    if tokens.next.startswith('"'):
        tokens.text("a comment")

    cells = len(rows) * len(columns)
    if tokens.next == "{":
        pairs = _payoffs_by_outcome(tokens, cells)
    else:
        pairs = tokens.last_numbers(2 * cells, "payoffs, two for each cell")
    first, second = pairs.reshape(len(columns), len(rows), 2).T
    return MatrixGame(Matrix(first.copy(), rows, columns), Matrix(second.copy(), rows, columns))


def write_nfg(payoffs: NDArray[np.float64], file: IO[str]) -> None:
    """Write to `file` the zero-sum game in which the row player gets `payoffs`."""
    height, width = payoffs.shape
    # The strategies are counted and not named, since OpenSpiel reads only that form.
    file.write(f'NFG 1 R "Zero-sum game" {{ "Row" "Column" }} {{ {height} {width} }}\n\n')
    for column in payoffs.T:
        pairs = " ".join(f"{value!r} {0.0 - value!r}" for value in column.tolist())
        file.write(pairs.replace("e+", "e") + "\n")


class _Tokens:
    """A cursor over a file's words, braces and quoted texts. `next` is empty at the end."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._move_to(0)

    def _move_to(self, position: int) -> None:
        found = _TOKEN.match(self._text, position)
        assert found, "the pattern matches anywhere"
        self.next = found[1]
        self._start, self._end = found.span(1)

    def _line(self) -> int:
        return 1 + self._text.count("\n", 0, self._start)

    def take(self) -> str:
        token = self.next
        self._move_to(self._end)
        return token

    def unexpected(self, wanted: str) -> InputError:
        found = f"this has {shown(self.next)}" if self.next else "this one ends"
        return InputError(
            f"line {self._line()}: a Gambit .nfg file has {wanted} where {found}. Mend it there."
        )

    def expect(self, *allowed: str) -> None:
        if self.next not in allowed:
            raise self.unexpected(" or ".join(map(shown, allowed)))
        self.take()

    def text(self, wanted: str) -> str:
        if len(self.next) < 2 or not self.next.startswith('"'):
            raise self.unexpected(f"{wanted} in double quotes")
        return _ESCAPE.sub(r"\1", self.take()[1:-1])

    def texts(self, wanted: str) -> list[str]:
        self.expect("{")
        texts = []
        while self.next != "}":
            texts.append(self.text(wanted))
        self.take()
        return texts

    def number(self) -> float:
        number = number_in(self.next, ".")
        if number is None:
            raise self.unexpected("a payoff")
        self.take()
        return number

    def last_numbers(self, count: int, what: str) -> NDArray[np.float64]:
        """The rest of the file, which must be `count` numbers."""
        lines = enumerate(self._text[self._start :].replace(",", " ").split("\n"), self._line())
        rows = [row_of_numbers(Row(line, text.split()), ".") for line, text in lines if text.strip()]
        found = sum(map(len, rows))
        if found != count:
            raise InputError(
                f"line {self._line()}: the game needs {count:,} {what}, but has {found:,} from here on. "
                "Check them against the numbers of strategies."
            )
        return np.concatenate(rows)


def _strategies(tokens: _Tokens, *, are_columns: bool = False) -> tuple[str, ...]:
    """One player's labels, from a list of names or from a count."""
    if tokens.next == "{":
        names = tokens.texts("a strategy's name")
        count = len(names)
    elif _COUNT.fullmatch(tokens.next):
        names = []
        count = int(tokens.take())
    else:
        raise tokens.unexpected("a number of strategies, or a list of their names,")
    if not count:
        raise InputError("a player has no strategies. Give each at least one.")
    if are_columns:
        check_size(0, count)
    else:
        check_size(count, 0)
    if not names:
        return numbered(count)
    return tuple(name or number for name, number in zip(names, numbered(count), strict=True))


def _payoffs_by_outcome(tokens: _Tokens, cells: int) -> NDArray[np.float64]:
    outcomes = [(0.0, 0.0)]  # Outcome 0 is not listed, and pays nobody.
    tokens.expect("{")
    while tokens.next != "}":
        tokens.expect("{")
        tokens.text("an outcome's name")
        outcomes.append((tokens.number(), tokens.number()))
        tokens.expect("}")
    tokens.take()
    numbers = tokens.last_numbers(cells, "outcome numbers, one for each cell")
    unknown = numbers[~np.isin(numbers, np.arange(len(outcomes)))]
    if unknown.size:
        raise InputError(
            f"a cell has outcome {unknown[0]:g}, which is not listed. Give 0 to {len(outcomes) - 1}."
        )
    return np.array(outcomes)[numbers.astype(int)]
