"""The methods of self-play against each other, and what history is worth against habits.

Every network here is pruned as the bundled ones are.
"""

import csv
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any, NamedTuple

from ...agents.grading.grade import grade, head_to_head
from ...agents.networks.learned import BUNDLED_PRUNE
from ...agents.networks.network import Network
from ...envs.scoring import sampled_score
from ...envs.setups import against
from ...rules.duel import Duel
from ...rules.position import SIDES
from ...sheets.loading import load_duel
from ...sheets.plots import COLOURS, LINES, new_figure, save_figure
from ...sheets.sources import named_files
from ...sheets.style_files import BUNDLED_STYLES
from ...training.runs.folder import RunFolder
from ...training.settings import Settings
from ...training.trainer import run_in

if TYPE_CHECKING:
    from ...training.grading.callback import Graded

POOL_SKILL = 10
HISTORY = 3
_ROLLED = 200_000


class Trial(NamedTuple):
    """One run of one method.

    Attributes:
        a: The kept model's exploitability in points, as A.
        b: Its exploitability as B.
        seconds: The processor time that the run took.
        curve: For each grade, the steps and the exploitability in the worse seat.
    """

    method: str
    seed: int
    a: float
    b: float
    seconds: float
    curve: list[tuple[int, float]]


def yardstick(variant: str) -> Duel:
    """The duel of a game on which the methods are compared."""
    if variant == "flurry":
        return load_duel(variant, rules={"card_bonus": "3,2,1"})
    return load_duel(variant, "knight", "count", hp=(20, 20))


def _train(duel: Duel, out: str, **settings: Any) -> "Graded":
    folder = RunFolder.new(Path(out), Settings(duel.variant, **settings), [duel])
    return run_in(folder, tensorboard=False, report=None, prune=BUNDLED_PRUNE)


def try_method(variant: str, method: str, seed: int, steps: str | None) -> Trial:
    """Train on a game's yardstick by one method, for so many steps or else the usual number."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.process_time()
        best = _train(yardstick(variant), folder, method=method, seed=seed, steps=steps, intervals=20)
        with (Path(folder) / "curve.csv").open(encoding="utf-8") as file:
            curve = [
                (int(row["steps"]), 100 * max(float(row[f"exploitability_{seat}"]) for seat in SIDES))
                for row in csv.DictReader(file)
            ]
    a, b = (100 * best.exploitability[seat] for seat in SIDES)
    return Trial(method, seed, a, b, time.process_time() - start, curve)


def medians(trials: Sequence[Trial]) -> dict[str, tuple[float, ...]]:
    """For each method, the medians of: as A, as B, the last grade in the worse seat, and the seconds."""
    figures = defaultdict(list)
    for trial in trials:
        _, last = trial.curve[-1]
        figures[trial.method].append((trial.a, trial.b, last, trial.seconds))
    return {method: tuple(map(median, zip(*rows, strict=True))) for method, rows in figures.items()}


def plot_trials(trials: dict[str, list[Trial]], path: Path) -> None:
    """Draw the curves of each game's trials at `path`. Raises InputError if it cannot be written."""
    figure, panels = new_figure(len(trials), "Exploitability in the worse seat; a line for each seed")
    for panel, (variant, runs) in zip(panels, trials.items(), strict=True):
        for method, colour, line in zip(medians(runs), COLOURS, LINES, strict=False):
            for place, trial in enumerate(run for run in runs if run.method == method):
                steps, lost = zip(*trial.curve, strict=True)
                panel.semilogy(
                    [step / 1e6 for step in steps],
                    lost,
                    line,
                    color=colour,
                    linewidth=1.1,
                    label=None if place else method,
                )
        panel.set(title=variant.title(), xlabel="Million steps", ylabel="Points")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    save_figure(figure, path)


class Reading(NamedTuple):
    """How one agent does against the styles.

    Attributes:
        error: The standard error of its score, or 0 where that is exact.
        gives_away: Its exploitability in points. With history, that is only a lower bound.
    """

    agent: str
    score: float
    error: float
    gives_away: float


def learn_to_read(variant: str, steps: str) -> Iterator[Reading]:
    """Yield how `nash`, and networks with and without history, do as B against every style at low skill."""
    duel = load_duel(variant)
    pool = [f"noble:skill={POOL_SKILL},style={style}" for style in named_files(BUNDLED_STYLES)]
    yield Reading("nash", 1 - sum(head_to_head(each, "nash", duel).score for each in pool) / len(pool), 0, 0)
    for history in (0, HISTORY):
        with tempfile.TemporaryDirectory() as folder:
            _train(duel, folder, opponents=pool, seats="b", history=history, steps=steps, intervals=5)
            # The seed gives other dice than those that chose the checkpoint.
            setups = against([duel], "b", pool)
            score, error = sampled_score(Network.load(folder), setups, _ROLLED, seed=1, prune=BUNDLED_PRUNE)
            lost = 100 * grade(f"ppo:path={folder},prune={BUNDLED_PRUNE}", duel).exploitability
        yield Reading(f"history {history}", score, error, lost)
