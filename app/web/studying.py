"""The answers that need a solve but no saved duel: the odds at set-up, and exploring."""

from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from ...agents.grading.matchup import meet
from ...agents.nobles.dial import Dial
from ...agents.nobles.habits import Habits
from ...agents.nobles.people import KINDS, Person
from ...rules.duel import Duel
from ...rules.errors import located
from ...rules.position import SIDES, B
from ...sheets.style_files import Style
from ...solver.equilibrium import Progress
from ...solver.solution import Solution, solve
from ..remarks import remarks
from .requests import CellRequest


class Odds(BaseModel):
    heading: str
    value: float
    """A's expected score if both play perfectly."""
    floor: float
    """The noble's score against a best reply."""
    wins: dict[str, float]
    """A's chance of winning, for each kind of player."""
    assumed: dict[str, str]
    length: float | None
    remark: str | None


class ValueMap(BaseModel):
    heading: str
    names: list[str]
    unit: str
    lowest: list[int]
    """The hit points of the first row, and of the first column."""
    values: list[list[float]]
    """[A's hit points, B's] A's expected score."""
    leads: list[int]
    guessers: list[str]
    remarks: list[str]


class Cell(BaseModel):
    value: float
    mixes: list[dict[str, float]]
    guess: list[dict[str, Any]]
    choices: list[str]
    matrix: list[list[float]]
    """[A's choice, B's] A's expected score."""


@lru_cache(maxsize=4)
def _dial(duel: Duel, style: Style) -> tuple[Dial, dict[str, Person]]:
    """Kept while the slider moves."""
    dial = Dial(Habits(style, duel, B))
    return dial, {kind: Person(kind, dial.habits) for kind in KINDS}


def odds_of(duel: Duel, style: Style, skill: int, progress: Progress) -> Odds:
    solution = solve(duel, progress=lambda done, total: progress(done, 6 * total))
    dial, people = _dial(duel, style)
    noble, meetings = dial.player(skill, "noble", quietly=True), {}
    for done, (kind, person) in enumerate(people.items(), 3):
        progress(done, 6)
        meetings[kind] = meet(person, noble)
    length = meetings["casual"].length
    return Odds(
        heading=duel.words.heading(),
        value=solution.value,
        floor=dial.setting(skill).floor,
        wins={kind: meeting.win for kind, meeting in meetings.items()},
        assumed={kind: assumed.described for kind, assumed in KINDS.items()},
        length=length if length < 1e9 else None,
        remark=dial.remark(skill),
    )


def value_map(duel: Duel, progress: Progress) -> tuple[ValueMap, Solution]:
    solution = solve(duel, progress=progress)
    found = ValueMap(
        heading=duel.words.heading(),
        names=[*duel.names],
        unit=duel.meter.unit,
        lowest=[out + 1 for out in duel.meter.out_at],
        # They are not rounded, or a small chance would be shown as none at all.
        values=solution.values.tolist(),
        leads=[*solution.leads],
        guessers=[*dict.fromkeys(stage.guesser for stage in duel.stages)],
        remarks=remarks(solution),
    )
    return found, solution


def cell_of(solution: Solution, asked: CellRequest) -> Cell:
    duel = solution.duel
    given = {key: getattr(asked, key) for key in ("guesser", "lead") if key in duel.start._fields}
    position = duel.meter.put(duel.start._replace(**given), asked.hp)
    with located("hp, guesser and lead"):
        duel.locate(position)
    stage, choices = solution.stage_at(position), range(len(duel.choices))
    return Cell(
        value=stage.value,
        mixes=[stage.mix(side) for side in SIDES],
        guess=[plan._asdict() for plan in stage.guess_plans],
        choices=[*duel.choices],
        matrix=[[round(stage.payoff(a, b), 6) for b in choices] for a in choices],
    )
