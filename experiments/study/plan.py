"""What a study sweeps. Its points are numbered and made on demand, so a large one takes no more memory."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...games.registry import arrived, portable
from ...rules.duel import Duel
from ...rules.errors import InputError, located, shown
from ...rules.position import SIDES, A, B
from ...sheets.records import duel_record, read_duel_record
from .axes import NAME, Axis, list_values, plain_value, read_axis, spelled
from .needs import rules_needed

MAX_POINTS = 1_000_000

# A value for each of some axes, by the axis's name.
Settings = dict[str, Any]


@dataclass(frozen=True)
class Plan:
    """A duel, and the axes along which it is varied. A **point** is one combination of their values.

    Its `base` and `axes` are plain data, so that they can be saved. All of it can be sent to workers.

    Attributes:
        base: The duel that the study starts from, as `duel_record` gives it.
        axes: The values of each axis, by its name.
        game: The base duel's game, as `portable` gives it. Without it, the game is looked up.
    """

    base: dict[str, Any]
    axes: dict[str, list[Any]]
    game: Any = None

    @property
    def size(self) -> int:
        """How many points there are."""
        return math.prod(map(len, self.axes.values()))

    @property
    def shape(self) -> str:
        """How many values each axis has, in words."""
        return " x ".join(f"{len(values):,} of {name}" for name, values in self.axes.items())

    def places(self, point: int) -> list[int]:
        """The number of a point's value on each axis. The last axis changes fastest."""
        places = []
        for values in reversed(self.axes.values()):
            point, place = divmod(point, len(values))
            places.append(place)
        return places[::-1]

    def settings(self, point: int) -> Settings:
        """A point's value on each axis."""
        places = self.places(point)
        return {name: self.axes[name][place] for name, place in zip(self.axes, places, strict=True)}

    def duel(self, settings: Mapping[str, Any]) -> Duel:
        """The base duel with these settings. Raises InputError if they clash."""
        return with_settings(read_duel_record(self.base, self.game and arrived(self.game)), settings)


def with_settings(duel: Duel, settings: Mapping[str, Any]) -> Duel:
    """A duel with other values on some axes. Raises InputError if they clash."""
    values = [(read_axis(type(duel), name), value) for name, value in settings.items()]
    duel = duel.with_rules(**{axis.field: value for axis, value in values if not axis.sides})
    for side in (A, B):
        if own := [(axis, value) for axis, value in values if side in axis.sides]:
            duel = _with_sheet_values(duel, side, own)
    return duel


def _with_sheet_values(duel: Duel, side: int, values: list[tuple[Axis, Any]]) -> Duel:
    # The changes are made together, since one alone might clash with a value that another replaces.
    changes: dict[str, Any] = {}
    for axis, value in values:
        if axis.is_part:
            table = axis.key.record(getattr(duel.stats[side], axis.key.name))
            changes.setdefault(axis.key.name, table)[axis.field] = value
        else:
            changes[axis.field] = value
    if NAME in changes:
        renamed = duel.sheets[side].changed(name=changes.pop(NAME))
        duel = replace(duel, **{SIDES[side]: renamed})
    return duel.with_stats(side, **changes)


def plan_study(duel: Duel, vary: Sequence[tuple[str, object]]) -> Plan:
    """Check what a user wants varied, so that nothing wrong waits on long work.

    Args:
        duel: The duel that the study starts from.
        vary: Each axis and its values, as typed.

    Raises:
        InputError: An axis is unknown, repeated or could change nothing, a value is wrong, or there are too
            many points.
    """
    plan = Plan(duel_record(duel), {}, portable(type(duel)))
    axes: list[Axis] = []
    for typed, given in vary:
        with located(f"vary {shown(typed)}"):
            axis = read_axis(type(duel), typed)
            _check_is_new(axis, axes)
            plan.axes[axis.name] = list_values(axis.key, given)
        axes.append(axis)
    if plan.size > MAX_POINTS:
        raise InputError(f"the study has over {MAX_POINTS:,} points ({plan.shape}). Vary less.")

    for axis in axes:
        with located(f"vary {axis.name}"):
            plan.axes[axis.name] = list(dict.fromkeys(map(axis.read, plan.axes[axis.name])))
    for axis in axes:
        with located(f"vary {axis.name}"):
            _check_has_effect(axis, duel, plan)
    return plan


def _check_is_new(axis: Axis, earlier: list[Axis]) -> None:
    for other in earlier:
        shares_a_sheet = not set(axis.sides).isdisjoint(other.sides)
        if other.name == axis.name or (other.field == axis.field and shares_a_sheet):
            raise InputError(f"{other.name} varies it already. List all its values once.")


def _check_has_effect(axis: Axis, duel: Duel, plan: Plan) -> None:
    if (rule := axis.key.needs_set) and rule not in plan.axes and rule not in duel.rules.unusual():
        raise InputError(f"it changes nothing with {rule}={duel.rules.texts()[rule]}. Set that rule too.")
    for rule, value in rules_needed(duel, axis.key).items():
        key = duel.Rules.declared[rule]
        needed = plain_value(key, value)
        studied = plan.axes.get(rule, [plain_value(key, getattr(duel.rules, rule))])
        if needed not in studied:
            raise InputError(f"it changes nothing without the rule {rule}={spelled(needed)}. Add that rule.")
