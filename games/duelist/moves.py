"""The Duelist's table of moves, which a designer may replace."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from itertools import combinations
from random import Random
from typing import Any, Literal

from ...rules import fields
from ...rules.errors import InputError, located, shown, suggestion
from ...rules.keys import Key
from .abilities import ABILITIES, read_ability

MIN_MOVES, MAX_MOVES = 2, 8

Relation = Literal["counters", "countered", "same type", "unrelated"]


def _read_name(value: object) -> str:
    name = fields.line_of_text(value).lower()
    # Scripts are written first/second, and names go into spreadsheets, where = + - @ start a formula.
    if not re.fullmatch(r"[^\W\d_][\w '’-]{0,29}", name):
        raise InputError(
            f"{shown(value)} cannot name a move. Start with a letter, and use up to 30 letters, "
            "digits, spaces and hyphens."
        )
    return name


def _kind(*usual: str) -> fields.Reader:
    """A designer may invent a nature or stance, but a near miss of a usual one is a typo."""

    def read(value: object) -> str:
        word = fields.line_of_text(value).lower()
        if word not in usual and get_close_matches(word, usual, cutoff=0.7):
            raise InputError(f"{shown(value)} looks misspelt. {suggestion(word, usual)}")
        return word

    return read


_READERS: Mapping[str, fields.Reader] = {
    "name": _read_name,
    "ability": read_ability,
    "nature": _kind("physical", "mental"),
    "stance": _kind("offensive", "defensive", "switch"),
    "counters": lambda value: tuple(_read_name(name) for name in fields.items(value)),
}


@dataclass(frozen=True)
class DuelistMove:
    """One row of the table. Making one with a wrong value raises InputError.

    Attributes:
        name: In lower case.
        ability: The ability that its check uses.
        nature: Physical, mental, or a designer's own word.
        stance: Offensive, defensive, switch, or a designer's own word.
        counters: The names of the moves that it counters.
    """

    name: str
    ability: str
    nature: str
    stance: str
    counters: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        fields.read_fields(self, _READERS)

    @property
    def offensive(self) -> bool:
        """Whether its check is also an attack."""
        return self.stance == "offensive"

    def relation(self, theirs: "DuelistMove | None") -> Relation:
        """How this move meets theirs; None is a stumble."""
        if theirs is None or theirs.name in self.counters:
            return "counters"
        if self.name in theirs.counters:
            return "countered"
        if self.nature == theirs.nature or self.stance == theirs.stance:
            return "same type"
        return "unrelated"


MOVES = (
    DuelistMove("strike", "str", "physical", "offensive", ("feint",)),
    DuelistMove("parry", "dex", "physical", "defensive", ("thrust",)),
    DuelistMove("advance", "con", "physical", "switch", ("evade",)),
    DuelistMove("thrust", "int", "mental", "offensive", ("advance",)),
    DuelistMove("evade", "wis", "mental", "defensive", ("strike",)),
    DuelistMove("feint", "cha", "mental", "switch", ("parry",)),
)


def read_moves(value: object) -> tuple[DuelistMove, ...]:
    """Read a list of moves, or a table of them by name. Raises InputError, which names the move at fault."""
    if value is MOVES:
        return MOVES
    if isinstance(value, str):
        raise InputError("a table of moves goes in a rules file. Write each move under [[moves]].")
    named = list(value.items()) if isinstance(value, Mapping) else [(None, m) for m in fields.items(value)]
    if not MIN_MOVES <= len(named) <= MAX_MOVES:
        raise InputError(f"the table has {len(named)}. Give {MIN_MOVES} to {MAX_MOVES} moves.")
    moves: list[DuelistMove] = []
    for number, (name, entry) in enumerate(named, 1):
        with located(f"move {shown(name) if name else number}"):
            moves.append(_read_move(name, entry))
    _check_names(moves)
    return tuple(moves)


def _read_move(name: object, entry: object) -> DuelistMove:
    keys = fields.table(asdict(entry) if isinstance(entry, DuelistMove) else entry, _READERS)
    if name is not None:
        keys.setdefault("name", name)
    for key in ("name", "ability", "nature", "stance"):
        if key not in keys:
            raise InputError(f'{key}: it is missing. Add a line such as {key} = "{getattr(MOVES[0], key)}".')
    return DuelistMove(**keys)


def _check_names(moves: list[DuelistMove]) -> None:
    by_name = {move.name: move for move in moves}
    for move in moves:
        with located(f"move '{move.name}'"):
            if by_name[move.name] is not move:
                raise InputError("name: two moves have it. Rename one.")
            for name in move.counters:
                if name not in by_name:
                    raise InputError(f"counters: there is no move '{name}'. {suggestion(name, by_name)}")
                if move.name in by_name[name].counters:
                    whom = "itself" if name == move.name else f"'{name}', which also counters it"
                    raise InputError(f"counters: it cannot counter {whom}. Remove that counter.")


class MovesKey(Key[tuple[DuelistMove, ...]]):
    """The rule key that replaces the whole table."""

    is_one_line = False

    def __init__(self) -> None:
        meaning = f"Your own table of {MIN_MOVES} to {MAX_MOVES} moves, in a rules file."
        super().__init__("Moves", MOVES, read_moves, meaning=meaning)

    def text(self, value: tuple[DuelistMove, ...]) -> str:
        return ",".join(move.name for move in value)

    def record(self, value: tuple[DuelistMove, ...]) -> list[dict[str, Any]] | None:
        return (
            None if value == MOVES else [asdict(move) | {"counters": list(move.counters)} for move in value]
        )

    def draw(self, rng: Random) -> tuple[DuelistMove, ...]:
        if rng.random() >= 0.3:
            return MOVES
        names = [f"move {number}" for number in range(rng.randint(MIN_MOVES, MAX_MOVES))]
        counters = [rng.sample(pair, 2) for pair in combinations(names, 2) if rng.random() < 0.5]
        return tuple(
            DuelistMove(
                name,
                rng.choice(ABILITIES),
                rng.choice(("physical", "mental")),
                rng.choice(("offensive", "defensive", "switch")),
                tuple(loser for winner, loser in counters if winner == name),
            )
            for name in names
        )
