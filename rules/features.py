"""What a network sees of a game: named numbers from -1 to 1, from the chooser's own side.

`agents/observations.py` puts these together with what all games share: the lives, the guess and the last
rounds. The defaults here suit any game, and a game subclasses `Features` to show something more telling.

A saved network finds its inputs by name. So a feature may be added anywhere, but a released name keeps its
meaning and its scaling for good.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .dice import Dice
from .keys import Key, Keys, Number
from .odds import Bools, Floats, Ints
from .position import SIDES, A, B
from .sheet import MAX_HP

if TYPE_CHECKING:
    from .duel import Duel

# Features by name. A truth counts as 0 or 1.
Named = dict[str, float]
# Something that is true of a duel, by name, to be compared with what a network was trained for.
Fact = tuple[str, float | str]

# The amount that is shown as 0.5, where nothing is known of a number's usual size.
_USUAL_SIZE = 4


def squashed(amount: Any, half: float) -> Any:
    """A number or array squeezed into (-1, 1), with `half` at 0.5. Unlike clipping, this loses nothing."""
    return amount / (abs(amount) + half)


def mine_and_theirs(side: int) -> tuple[tuple[str, int], tuple[str, int]]:
    """The word that starts the names of each side's features, with that side. The chooser comes first."""
    return ("my", side), ("their", 1 - side)


def mean_damage(dice: Dice) -> float:
    """What a blow with these dice takes, on average."""
    odds = dice.damage_odds(MAX_HP)
    return float(odds @ np.arange(len(odds)))


class OddsInputs:
    """Odds that a player could work out from the sheets, which a network may take as further inputs.

    They are no part of an observation, and need not lie between -1 and 1.

    Args:
        constants: Those that are the same in every state.

    Attributes:
        names: The name of each column of `values`.
    """

    def __init__(self, constants: Named) -> None:
        self.names = list(constants)
        self._constants = np.array(list(constants.values()))

    def values(self, stage: Ints, my_life: Ints, their_life: Ints) -> Floats:
        """[state, feature] The inputs in some states, each of which is a stage and two lives."""
        return self.with_lives(self.of_stages(stage), my_life, their_life)

    def of_stages(self, stage: Ints) -> Floats:
        """[stage, column] All that the inputs need to know of the duel and of each of these stages."""
        return np.tile(self._constants, (len(stage), 1))

    @staticmethod
    def with_lives(rows: Any, my_life: Ints, their_life: Ints) -> Floats:
        """[state, feature] The inputs, from rows of `of_stages`. These may be of many duels."""
        return rows


class StandIn(NamedTuple):
    """A duel that the bundled networks know, which they play in place of one with a designer's moves.

    Attributes:
        duel: The same duel with the usual moves. Every slot of both duels holds all of that duel's moves.
        is_alike: [usual move, designer's move] Whether the one may be played for the other.
    """

    duel: "Duel"
    is_alike: Bools


class Features:
    """What a network sees of one duel. Each method gives the same names for both sides and all stages."""

    def __init__(self, duel: "Duel") -> None:
        self.duel = duel

    # The observation.

    def of_stage(self, stage: int, side: int) -> Named:
        """What a side sees of a stage, the lives and the guess aside.

        By default it sees every column, and which moves each side may play. Columns that end in `_a` and
        `_b` become `my_` and `their_`, and the game's `lead` becomes the chooser's own.
        """
        return self._columns(stage, side) | self._playable_moves(stage, side)

    def of_sheet(self, side: int) -> Named:
        """What is seen of a side's sheet, its life and damage aside. By default, each of its `Stats`."""
        return _of_keys(self.duel.stats[side], leave_out=self._life_key)

    def of_rules(self) -> Named:
        """What is seen of the rules. By default, each key."""
        return _of_keys(self.duel.rules)

    def extras(self, stage: int, side: int) -> Named:
        """Features of rules that few duels use. They are shown only with `needs_extras`, or on request.

        So a game can gain a rule, and a duel without it keeps the observation that it had.
        """
        return {}

    @property
    def needs_extras(self) -> bool:
        """Whether this duel uses a rule that only `extras` show."""
        return False

    def odds_inputs(self, side: int) -> OddsInputs:
        """The further inputs that a side's network may ask for. By default there are none."""
        return OddsInputs({})

    def twins(self) -> dict[str, str]:
        """Every move's twin, if swapping them in the names of features and choices leaves the same game."""
        return {}

    # Whether a network suits the duel.

    def move_features(self, names: Sequence[str]) -> list[str]:
        """Those of the names that tell which moves there are. A network can play only if its own agree."""
        return [name for name in names if name.startswith("my_can_")]

    def stand_in(self) -> StandIn | None:
        """What a bundled network plays instead, if this duel has moves that it has never seen."""
        return None

    def facts(self) -> Iterator[Fact]:
        """All that a network should have met in training to be trusted here. A name may come many times.

        Training records the range of each number, and the values of each text.
        """
        duel = self.duel
        for side in (A, B):
            if duel.meter.fields:
                yield duel.meter.unit, 1
                yield duel.meter.unit, duel.life[side]
                yield "mean damage", round(mean_damage(duel.blow(side)), 2)
            yield from self.sheet_facts(side)
        yield from self.rule_facts(duel.rules).items()

    def sheet_facts(self, side: int) -> Iterator[Fact]:
        """The facts of a side's sheet, its life and damage aside. By default, each of its `Stats`."""
        stats = self.duel.stats[side]
        for name, key in stats.declared.items():
            if name != self._life_key:
                value = getattr(stats, name)
                yield name, value if isinstance(key, Number) else key.text(value)

    def rule_facts(self, rules: Keys) -> dict[str, str]:
        """The facts of some rules of this game. By default, each key as `--rule` takes it."""
        return rules.texts()

    # The defaults' parts.

    @property
    def _life_key(self) -> str | None:
        meter = self.duel.meter
        return meter.field if meter.is_on_sheet else None

    def _columns(self, stage: int, side: int) -> Named:
        position = self.duel.stages[stage]
        features: Named = {}
        for stem in self._paired_columns:
            for who, each in mine_and_theirs(side):
                value = getattr(position, f"{stem}_{SIDES[each]}")
                features |= _of_value(f"{who}_{stem}", value, self._words[stem], side)
        for name in self._single_columns:
            features |= _of_value(name, getattr(position, name), self._words[name], side)

        lead = self.duel.lead(position)
        if lead is not None:
            features["lead"] = squashed(lead if side == A else -lead, _USUAL_SIZE)
        elif self._single_columns:
            # Such a column may be measured from A's end of the field, so the network must know its seat.
            features["seat_is_a"] = side == A
        return features

    @cached_property
    def _paired_columns(self) -> list[str]:
        """The names, without `_a` and `_b`, of the columns that each side has."""
        names = [column.name for column in self.duel.columns]
        stems = [name.removesuffix("_a") for name in names if name.endswith("_a")]
        return [stem for stem in stems if f"{stem}_b" in names]

    @cached_property
    def _single_columns(self) -> list[str]:
        """The names of the other columns, less one that only repeats the game's `lead`."""
        duel = self.duel
        shown = {f"{stem}_{side}" for stem in self._paired_columns for side in SIDES}
        if all(getattr(stage, "lead", None) == duel.lead(stage) for stage in duel.stages):
            shown.add("lead")
        return [column.name for column in duel.columns if column.name not in shown]

    @cached_property
    def _words(self) -> dict[str, list[str]]:
        """For each column or pair of columns, the values that it takes, as text."""
        fields = {stem: [f"{stem}_{side}" for side in SIDES] for stem in self._paired_columns}
        fields |= {name: [name] for name in self._single_columns}
        return {
            name: sorted({str(getattr(stage, field)) for stage in self.duel.stages for field in group})
            for name, group in fields.items()
        }

    def _playable_moves(self, stage: int, side: int) -> Named:
        duel = self.duel
        features: Named = {}
        for who, each in mine_and_theirs(side):
            legal_choices = duel.choice_moves[duel.odds.legal[each, stage]]
            for slot, moves in zip(duel.slots, legal_choices.T.tolist(), strict=True):
                for number, move in enumerate(slot.names):
                    features[f"{who}_can_{slot.name}_{move}"] = number in moves
        return features


def _of_value(name: str, value: object, words: list[str], side: int) -> Named:
    """One field of a position: a truth as it is, a number squashed, and a word as a truth for each word."""
    if isinstance(value, bool):
        return {name: value}
    if isinstance(value, int):
        return {name: squashed(value, _USUAL_SIZE)}
    if set(words) <= {"none", *SIDES}:
        return {f"{name}_is_me": value == SIDES[side], f"{name}_is_them": value == SIDES[1 - side]}
    return {f"{name}_{word}": str(value) == word for word in words}


def _of_keys(keys: Keys, leave_out: str | None = None) -> Named:
    features: Named = {}
    for name, key in keys.declared.items():
        if name != leave_out:
            features |= _of_key(key, getattr(keys, name))
    return features


def _of_key(key: Key[Any], value: object) -> Named:
    if isinstance(value, bool):
        return {key.name: value}
    if key.options:
        return {f"{key.name}_{option}": key.text(value) == option for option in key.options}
    if isinstance(value, int | float):
        return {key.name: squashed(value, _USUAL_SIZE)}
    if isinstance(value, Dice):
        return {key.name: squashed(mean_damage(value), _USUAL_SIZE)}
    return {f"{key.name}_is_changed": value != key.default}
