"""What a run of the default length reaches, and what history is worth against habits.

Every network here is pruned as the bundled ones are.
"""

import tempfile
import time
from collections.abc import Iterator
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


def yardstick(variant: str) -> Duel:
    """The duel of a game on which a run of the default length is measured."""
    if variant == "flurry":
        return load_duel(variant, rules={"card_bonus": "3,2,1"})
    return load_duel(variant, "knight", "count", hp=(20, 20))


def _train(duel: Duel, out: str, **settings: Any) -> "Graded":
    folder = RunFolder.new(Path(out), Settings(duel.variant, **settings), [duel])
    return run_in(folder, tensorboard=False, report=None, prune=BUNDLED_PRUNE)


def usual_run(variant: str, seeds: int) -> tuple[float, ...]:
    """Train on a game's yardstick with the default method and length.

    Returns:
        The medians over the seeds of the points that the kept model gives away as A and as B, and of the
        processor time in seconds.
    """
    rows = []
    for seed in range(seeds):
        with tempfile.TemporaryDirectory() as folder:
            start = time.process_time()
            best = _train(yardstick(variant), folder, seed=seed, intervals=20)
        rows.append([*(100 * best.exploitability[seat] for seat in SIDES), time.process_time() - start])
    return tuple(map(median, zip(*rows, strict=True)))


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
