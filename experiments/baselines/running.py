"""Every learner in every duel, seed by seed, going on from the runs that a file already has."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from itertools import product
from pathlib import Path

from ...rules.errors import InputError
from ...training.needs import require_training
from .protocol import DUELS, NFSP, PLAIN_PPO, Checkpoint
from .results import Measured, Results

# The learners that stop by the clock, and the module of each.
_PEERS = {PLAIN_PPO: ".plain_ppo", NFSP: ".nfsp"}
_WARM_UP_SECONDS = 0.01


def measure(
    path: Path, duels: Sequence[str], learners: Sequence[str], seeds: int, seconds: float
) -> Iterator[Measured]:
    """Do the runs that a file lacks, and yield each once it is saved there.

    Args:
        path: The file of results. It need not exist.
        duels: Names in DUELS.
        learners: Names in LEARNERS.
        seeds: How many, counted from 0.
        seconds: The processor time for the learning of each run.

    Raises:
        InputError: A library is missing, or the file cannot be used or has another budget.
    """
    require_training()
    if NFSP in learners and not (find_spec("pyspiel") and find_spec("tree")):
        raise InputError("NFSP needs OpenSpiel and dm-tree. Run: python -m pip install open_spiel dm-tree")
    results = Results.load(path) if path.exists() else Results(seconds, _versions())
    if results.seconds != seconds:
        raise InputError(
            f"{path}: its runs had {results.seconds:g} seconds each. "
            f"Give --seconds {results.seconds:g}, or name another file."
        )
    # A file that cannot be written is found now, and not after the first run.
    results.save(path)

    import torch

    threads = torch.get_num_threads()
    # More threads would only spend the budget on waiting for each other.
    torch.set_num_threads(1)
    warm = set()
    try:
        for seed, duel, learner in product(range(seeds), duels, learners):
            earlier = results.of(duel, learner)
            if any(run.seed == seed for run in earlier):
                continue
            if (duel, learner) not in warm:
                _warm_up(duel, learner)
                warm.add((duel, learner))
            results.runs.append(Measured(duel, learner, seed, _learn(duel, learner, seed, seconds, earlier)))
            results.save(path)
            yield results.runs[-1]
    finally:
        torch.set_num_threads(threads)


def _warm_up(duel: str, learner: str) -> None:
    from . import ours

    if learner in _PEERS:
        _learn(duel, learner, 0, _WARM_UP_SECONDS, [])
    else:
        ours.warm_up(DUELS[duel](), learner)


def _learn(
    name: str, learner: str, seed: int, seconds: float, earlier: Sequence[Measured]
) -> list[Checkpoint]:
    from . import ours

    duel = DUELS[name]()
    if learner in _PEERS:
        return import_module(_PEERS[learner], __package__).learn(duel, seed, seconds)
    return ours.learn_for(duel, learner, seed, seconds, earlier[-1].last if earlier else None)


def _versions() -> dict[str, str]:
    versions = {}
    for name in ("touche", "torch", "stable-baselines3", "open_spiel"):
        with suppress(PackageNotFoundError):
            versions[name] = version(name)
    return versions
