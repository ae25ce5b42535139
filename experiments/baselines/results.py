"""The file of measured runs, from which the table and the plot are made."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from ...rules import fields
from ...rules.errors import InputError, located
from ...sheets.storage.files import read_text, written_whole
from .protocol import CHECKPOINTS, DUELS, LEARNERS, Checkpoint

FORMAT = 1
PUBLISHED = Path(__file__).parent / "results.json"


class Measured(NamedTuple):
    """One run of a `learner` in a `duel`. Its `curve` begins with the untrained policy."""

    duel: str
    learner: str
    seed: int
    curve: list[Checkpoint]

    @property
    def last(self) -> Checkpoint:
        """What the learner ends with."""
        return self.curve[-1]

    @property
    def best(self) -> Checkpoint:
        """The least exploitable checkpoint after the start."""
        return min(self.curve[1:], key=lambda checkpoint: checkpoint.points)


@dataclass
class Results:
    """The `runs` so far, with the `seconds` that each was given and the `versions` of the libraries."""

    seconds: float
    versions: dict[str, str]
    runs: list[Measured] = field(default_factory=list)

    def of(self, duel: str, learner: str) -> list[Measured]:
        """A learner's runs in a duel."""
        return [run for run in self.runs if (run.duel, run.learner) == (duel, learner)]

    def save(self, path: Path) -> None:
        """Write them as JSON, with a run on each line. Raises InputError if that cannot be done."""
        head = {"format": FORMAT, "seconds": self.seconds, "versions": self.versions}
        head["checkpoint"] = Checkpoint._fields
        runs = (
            run._asdict() | {"curve": [[round(figure, 3) for figure in each] for each in run.curve]}
            for run in self.runs
        )
        lines = ",\n".join(map(json.dumps, runs))
        with written_whole(path) as file:
            file.write(f'{json.dumps(head).removesuffix("}")}, "runs": [\n{lines}\n]}}\n')

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read them. Raises InputError if the file is missing, damaged, or from a later release."""
        text = read_text(path, limit=2**24, what="file of results")
        with located(str(path)):
            try:
                given = json.loads(text)
                if given["format"] > FORMAT:
                    raise InputError("it is from a later release. Upgrade touche.")
                runs = [_read_run(**run) for run in given["runs"]]
                return cls(float(given["seconds"]), dict(given["versions"]), runs)
            except InputError:
                raise
            except (ValueError, KeyError, TypeError, RecursionError):
                raise InputError("it holds no results of the baselines. Name another file.") from None


def _read_run(duel: str, learner: str, seed: int, curve: list[list[float]]) -> Measured:
    if len(curve) < 2:
        raise InputError(f"a run has no checkpoints, where it should have {CHECKPOINTS}.")
    checkpoints = [
        Checkpoint(float(seconds), int(steps), float(a), float(b)) for seconds, steps, a, b in curve
    ]
    return Measured(fields.one_of(*DUELS)(duel), fields.one_of(*LEARNERS)(learner), int(seed), checkpoints)
