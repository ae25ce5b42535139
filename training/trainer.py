"""`train` and `resume`, as Python."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..envs.options import OptionError
from ..envs.setups import pool
from ..rules.duel import Duel
from ..rules.errors import InputError, shown, suggestion
from ..solver.progress import Progress
from .hyperparameters import ALL_HYPERPARAMETERS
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
    """Train a network, grading it exactly as it goes, and keep its best checkpoint.

    In self-play, the best is the least exploitable in its worse seat. Against opponents, it is the one that
    scores most. Of a list of duels, only the first 8 are graded, or the first 32 with the method "expected".

    Args:
        duel: A duel from `load_duel`, or a list of them to train one network on many.
        out: A new or empty folder for the run.
        tensorboard: Whether to write TensorBoard logs there too.
        report: It is called as `report(grade, best)` after each interval.

    Keyword Args:
        algorithm: "ppo" (the default), "a2c" or "dqn".
        method: How it plays itself: "magnet", "average", "reply", "plain" or "expected". By default it is
            "expected" for a list of duels that it can serve, "average" for DQN, and otherwise "magnet".
        opponents: The names of agents to train against. By default it plays itself.
        seats: Against opponents, the sides that it learns. By default, both.
        steps: How long to train, such as 500000 or "20M". By default it is 20M where dice follow the
            choices, as in the Duelist, and otherwise 10M; for DQN it is 2M, and for "expected" 5M.
        history: Against opponents, how many past rounds it sees. By default, none.
        seed: The same seed repeats a run. By default, 0.
        width: The size of each hidden layer. By default, two of 32, or with "expected" three of 128.
        intervals: How many times it is graded and saved. By default, 40.
        hyperparameters: The algorithm's own settings, by Stable-Baselines3's names. Each may be a keyword
            instead, as in `learning_rate=1e-3`. The learning rate falls to 2% of its first value, which by
            default is 0.0025 for PPO, 0.00125 for A2C, 0.001 for DQN and 0.004 for "expected". A given
            `ent_coef` does not fall, and with "magnet" it is the magnet's pull. "expected" refuses the
            settings that concern returns and values.

    Returns:
        The grade of the model that is kept in `out`.

    Raises:
        InputError: A setting is wrong, the folder cannot be used, or the extra `train` is not installed.
    """
    settings = _with_hyperparameters_gathered(settings)
    duels = pool("duel", duel)
    folder = RunFolder.new(Path(out), Settings.for_duels(duels, **settings), duels)
    return run_in(folder, tensorboard, report)


def _with_hyperparameters_gathered(given: dict[str, Any]) -> dict[str, Any]:
    """The keywords of `train`, where any that is not the run's own is taken for one of the algorithm's."""
    names = [each.name for each in fields(Settings) if each.name != "variant"]
    own = {key: value for key, value in given.items() if key in names}
    others = {key: value for key, value in given.items() if key not in names}
    for key in others:
        if key not in ALL_HYPERPARAMETERS:
            raise OptionError(
                f"unknown setting {shown(key)}. {suggestion(key, [*names, *ALL_HYPERPARAMETERS])}"
            )
    table = own.get("hyperparameters") or {}
    if isinstance(table, Mapping):
        if twice := others.keys() & table.keys():
            raise InputError(f"{min(twice)}: it is given twice. Remove one.")
        own["hyperparameters"] = {**table, **others}
    return own


def resume(
    out: str | os.PathLike[str],
    *,
    steps: int | str | None = None,
    tensorboard: bool = False,
    report: "Report | None" = None,
) -> "Graded":
    """Go on with a run from its last interval, with the settings that it began with.

    DQN's replay buffer is not kept, and fills again. Resuming a finished run writes `curve.csv` and
    `curve.png` again, which helps if another program had one of them open.

    Args:
        out: The run's folder.
        steps: A new total, in place of the one that it began with.
        tensorboard: Whether to write TensorBoard logs too.
        report: It is called as `report(grade, best)` after each interval.

    Returns:
        The grade of the model that is kept in `out`.

    Raises:
        InputError: The folder holds no run, is damaged, or is in use.
    """
    folder = RunFolder.resumed(Path(out))
    if steps is not None:
        folder.change(steps=steps)
    return run_in(folder, tensorboard, report)


def run_in(
    folder: RunFolder,
    tensorboard: bool,
    report: "Report | None",
    prune: float = 0.0,
    progress: Progress | None = None,
) -> "Graded":
    """Train the folder's run to its end, and return the kept model's grade. The rest is as for `Run`."""
    if tensorboard:
        require_training("tensorboard")
    else:
        require_training()
    import torch

    from .runs.run import Run

    threads = torch.get_num_threads()
    # These networks are too small to gain from more threads, and with one a seed repeats a run exactly.
    torch.set_num_threads(1)
    try:
        run = Run(folder, report, prune, progress)
        run.learn(tensorboard)
    finally:
        folder.end()
        torch.set_num_threads(threads)
    if run.best is None:
        raise InputError(f"{folder.checkpoint}: it holds no grades. Train anew in another folder.")
    return run.best
