"""Explore: a map of a duel's value, the positions that can arise, and the stage game of any one."""

from collections import defaultdict
from statistics import fmean
from typing import Any

from pydantic import BaseModel

from ...rules.columns import Column
from ...rules.duel import Duel
from ...rules.position import DRAW, SIDES, A, B, Position
from ...solver.progress import Progress
from ...solver.solution import Solution, solve
from ..remarks import remarks
from .views import side_name
from .wording import for_page, heading_of

Grid = list[list[float | None]]


class Axis(BaseModel):
    """One axis of the map."""

    title: str
    labels: list[str]
    """For each row or column. An axis with nothing to show has one, which is empty."""
    column: str | None = None
    """The name of the position's column that it follows, if it does not follow a life."""


class ColumnView(BaseModel):
    """One field of a position, other than the lives, with each value that it can have."""

    name: str
    label: str
    values: list[str]
    """As a request for a cell takes them."""
    labels: list[str]
    """The same in words."""
    start: int
    """The place in `values` of the one to show first."""


class ValueMap(BaseModel):
    """A duel's value from many positions."""

    heading: str
    names: list[str]
    unit: str
    lowest: list[int]
    """The hit points of the first row, and of the first column."""
    values: list[list[float]]
    """[A's hit points, B's] A's expected score. A game without lives has only the one at its start."""
    leads: list[Any]
    """Each result of the dice that come before the choices, if the game has any."""
    guessers: list[str]
    remarks: list[str]
    """On the duel from its start."""
    has_lives: bool
    axes: list[Axis]
    """For the rows and for the columns: the two lives, or else two of the position's columns."""
    grid: Grid | None
    """Without lives, A's expected score along `axes`, with null where no position can arise.

    A cell that holds several positions has the score of the one that is most like the start, or the mean
    of those that are equally like it.
    """
    shown: list[list[int | None]] | None
    """For each cell of `grid`, the place in `stages` of that position, or of the most even of those."""
    drawn: str | None
    """The column that the dice before the choices set, if there is one."""
    columns: list[ColumnView]
    """Any that are axes come first."""
    stages: list[list[int]]
    """Each position that can arise, the lives aside, as the place of its value in each of `columns`."""


class Cell(BaseModel):
    """One position's stage game, and perfect play in it."""

    value: float
    mixes: list[dict[str, float]]
    guess: list[dict[str, Any]]
    guesser: str
    """Who holds the guess: a, b or none."""
    choices: list[str]
    legal: list[list[int]]
    """For A and for B, the places in `choices` of those that the side may make."""
    matrix: list[list[float]]
    """[A's choice, B's] A's expected score. It is 0 where a choice is not legal."""
    before_dice: float
    """A's expected score before any dice that open the round, as on the map."""
    remarks: list[str]
    """On the duel from that moment on."""
    values: list[list[float]] | None
    """The map's `values` for this position's columns. It is null without lives, or if they are the map's."""


def value_map(duel: Duel, progress: Progress) -> tuple[ValueMap, Solution]:
    """Solve a duel, and give its map together with the solution, from which `cell_of` reads."""
    solution = solve(duel, progress=progress)
    has_lives = bool(duel.meter.fields)
    mapped = [] if has_lives else _columns_to_map(duel)
    columns = [*mapped, *(column for column in duel.columns if column not in mapped)]
    places = {column.name: _value_places(duel, column) for column in columns}
    views = [_column_view(duel, column, places[column.name]) for column in columns]
    stages = [[places[name][getattr(stage, name)] for name in places] for stage in duel.stages]

    if has_lives:
        axes, grid, shown = [_life_axis(duel, side) for side in (A, B)], None, None
    else:
        axes = [Axis(title=view.label, labels=view.labels, column=view.name) for view in views[: len(mapped)]]
        axes += [Axis(title="", labels=[""]) for _ in range(2 - len(axes))]
        grid, shown = _grid(solution, axes, views, stages)

    found = ValueMap(
        heading=heading_of(duel),
        names=list(duel.names),
        unit=duel.meter.unit,
        lowest=[out + 1 for out in duel.meter.out_at],
        # They are not rounded, or a small chance would be shown as none at all.
        values=solution.values.tolist(),
        leads=list(solution.leads),
        guessers=list(dict.fromkeys(side_name(duel.guesser(stage)) for stage in duel.stages)),
        remarks=_remarks(solution),
        has_lives=has_lives,
        axes=axes,
        grid=grid,
        shown=shown,
        drawn=duel.drawn,
        columns=views,
        stages=stages,
    )
    return found, solution


def cell_of(solution: Solution, position: Position) -> Cell:
    """The stage game at a position where both sides choose."""
    duel, stage = solution.duel, solution.stage_at(position)
    here = solution.from_position(position)
    is_mapped = not duel.meter.fields or duel.meter.put(here.position, duel.meter.full) == duel.start
    return Cell(
        value=stage.value,
        mixes=[stage.mix(side) for side in SIDES],
        guess=[plan._asdict() for plan in stage.guess_plans],
        guesser=side_name(duel.guesser(position)),
        choices=list(duel.choices),
        legal=[duel.legal(position, side) for side in (A, B)],
        matrix=stage.payoffs.round(6).tolist(),
        before_dice=here.value,
        remarks=_remarks(here),
        values=None if is_mapped else here.values.tolist(),
    )


def _remarks(solution: Solution) -> list[str]:
    return [for_page(remark, type(solution.duel)) for remark in remarks(solution)]


def _is_number(value: object) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)


def _columns_to_map(duel: Duel) -> list[Column]:
    """Up to two columns, numbers first. The map is from before any opening dice, so it omits their column."""
    candidates = [column for column in duel.columns if column.name != duel.drawn]
    candidates.sort(key=lambda column: not _is_number(getattr(duel.start, column.name)))
    return candidates[:2]


def _value_places(duel: Duel, column: Column) -> dict[Any, int]:
    """Each value that a column can have, with its place: numbers in rising order, and others as they come."""
    values = list(dict.fromkeys(getattr(stage, column.name) for stage in duel.stages))
    if all(map(_is_number, values)):
        values.sort()
    return {value: place for place, value in enumerate(values)}


def _column_view(duel: Duel, column: Column, places: dict[Any, int]) -> ColumnView:
    show = column.show or column.write
    return ColumnView(
        name=column.name,
        label=column.label.format(a=duel.names[A], b=duel.names[B]),
        values=[column.write(value) for value in places],
        labels=[show(value) for value in places],
        # The start's own value may be one that the opening dice never give.
        start=places.get(getattr(duel.start, column.name), 0),
    )


def _life_axis(duel: Duel, side: int) -> Axis:
    title, numbers = duel.meter.axis(duel.names, side)
    return Axis(title=title, labels=[str(number) for number in numbers])


def _grid(
    solution: Solution, axes: list[Axis], columns: list[ColumnView], stages: list[list[int]]
) -> tuple[Grid, list[list[int | None]]]:
    """The `grid` and `shown` of a game without lives, along axes that are the first of its `columns`."""
    cells: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for number, stage in enumerate(stages):
        cells[tuple(stage[place] if axis.column else 0 for place, axis in enumerate(axes))].append(number)

    def distance_from_start(stage: int) -> int:
        # A sum treats both sides' columns alike. Any order among them would tilt the map to one side.
        return sum(abs(place - column.start) for place, column in zip(stages[stage], columns, strict=True))

    grid: Grid = [[None] * len(axes[1].labels) for _ in axes[0].labels]
    shown: list[list[int | None]] = [[None] * len(axes[1].labels) for _ in axes[0].labels]
    for (row, column), held in cells.items():
        least = min(map(distance_from_start, held))
        nearest = [stage for stage in held if distance_from_start(stage) == least]
        scores = {stage: solution.from_position(solution.duel.stages[stage]).value for stage in nearest}
        grid[row][column] = fmean(scores.values())
        shown[row][column] = min((abs(score - DRAW), stage) for stage, score in scores.items())[1]
    return grid, shown
