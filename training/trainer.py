"""`train` and `resume`, as Python."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..envs.setups import pool
from ..rules.duel import Duel
from ..rules.errors import InputError
from .needs import require_training
from .runs.folder import RunFolder
from .settings import Settings

if TYPE_CHECKING:
    from .grading.callback import Graded
    from .runs.run import Report


def train(
    duel: Duel | Sequence[Duel],
    out: str | os.PathLike[str],
    *,
    tensorboard: bool = False,
    report: "Report | None" = None,
    **settings: Any,
) -> "Graded":
    """Train on a duel, or a pool of them, in a new folder. Gives the grade of the model that is kept there.

    `settings` are the fields of `Settings`. `report(grade, best)` is called after each interval.
    """
    duels = pool("duel", duel)
    return run_in(
        RunFolder.new(Path(out), Settings(duels[0].variant, **settings), duels), tensorboard, report
    )


def resume(
    out: str | os.PathLike[str],
    *,
    steps: int | str | None = None,
    tensorboard: bool = False,
    report: "Report | None" = None,
) -> "Graded":
    """Go on with a run from its last interval. `steps` gives it a new total."""
    folder = RunFolder.resumed(Path(out))
    if steps is not None:
        folder.change(steps=steps)
    return run_in(folder, tensorboard, report)


def run_in(folder: RunFolder, tensorboard: bool, report: "Report | None", prune: float = 0.0) -> "Graded":
    """Train the folder's run to its end, and return the kept model's grade. `prune` is as for `Run`."""
    require_training(*["tensorboard"] * tensorboard)
    import torch

    from .runs.run import Run

    threads = torch.get_num_threads()
    # These networks are too small to gain from more threads, and with one a seed repeats a run exactly.
    torch.set_num_threads(1)
    try:
        run = Run(folder.settings, folder.duels, folder, report, prune)
        run.learn(tensorboard)
    finally:
        folder.end()
        torch.set_num_threads(threads)
    if run.best is None:
        raise InputError(f"{folder.checkpoint}: it holds no grades. Train anew in another folder.")
    return run.best
