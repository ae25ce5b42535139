"""A run's folder: its settings, versions, curve, checkpoint and best model."""

import csv
import json
import logging
import platform
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from ...agents.networks.network import Network
from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, located
from ...rules.position import SIDES
from ...sheets.kept_games import keep_game
from ...sheets.plots import COLOURS, LINES, new_figure, save_figure
from ...sheets.records import duel_record, read_duel_record
from ...sheets.storage.files import read_text, written_whole
from ..settings import Settings

if TYPE_CHECKING:
    from ..grading.callback import Graded

# Format 2 adds the setting `hyperparameters`. A run without any is written as format 1.
FORMAT = 2
_LIBRARIES = ("touche", "stable-baselines3", "torch", "gymnasium", "numpy", "numba")


class RunFolder:
    """The folder of one run. Get it from `new` or `resumed`, and write between `begin` and `end`.

    Attributes:
        path: The folder.
        settings: The run's settings.
        duels: What it is trained on.
        features: The names of the network's inputs, if the run has begun. It keeps them when a release adds
            others.
        checkpoint: The file of the latest weights.
    """

    def __init__(
        self, path: Path, settings: Settings, duels: Sequence[Duel], features: Sequence[str] = ()
    ) -> None:
        self.path = path
        self.settings = settings
        self.duels = duels
        self.features = features
        self.checkpoint = path / "checkpoint.npz"
        self._unwritten: set[str] = set()
        self._lock = FileLock(path / ".lock", timeout=0)
        self._is_new = not (path / "run.json").exists()

    @classmethod
    def new(cls, path: Path, settings: Settings, duels: Sequence[Duel]) -> "RunFolder":
        """A folder for a new run. Nothing is written yet.

        Raises:
            InputError: `path` is not new or empty, or the settings do not suit the duels.
        """
        _require_empty(path)
        return cls(path, settings.suited_to(duels), duels)

    @classmethod
    def resumed(cls, path: Path) -> "RunFolder":
        """The run that `path` holds. Raises InputError if there is none, or it is damaged or too new."""
        file = path / "run.json"
        if not file.exists():
            raise InputError(f"{path}: it holds no run to resume. Check the folder, or leave out --resume.")
        text = read_text(file, limit=2**28, what="run")
        with located(str(file)):
            try:
                run = json.loads(text)
                if run["format"] > FORMAT:
                    raise InputError(
                        f"format: {run['format']} is newer than this touche reads. Upgrade touche."
                    )
                duels = [read_duel_record(each) for each in run["duels"]]
                return cls(path, Settings(**run["settings"]), duels, _features_of(run, path))
            except (json.JSONDecodeError, KeyError, TypeError, RecursionError) as error:
                raise InputError(f"it is damaged ({error!r}). Restore it, or train anew elsewhere.") from None

    def change(self, **settings: Any) -> None:
        """Change a resumed run's settings. Raises InputError if any but its steps and intervals differ."""
        wanted = replace(self.settings, **settings)
        # Naming some of the run's hyperparameters again leaves the others as they are.
        wanted = replace(wanted, hyperparameters=self.settings.hyperparameters | wanted.hyperparameters)
        for key, value in vars(self.settings).items():
            if key not in ("steps", "intervals") and getattr(wanted, key) != value:
                raise InputError(
                    f"{self.path}: its run has {key} = {value}. Leave that as it is, or train anew."
                )
        self.settings = wanted

    def end(self) -> None:
        """Let other processes use the folder again."""
        self._lock.release()

    def begin(self, features: Sequence[str]) -> None:
        """Write the settings and the network's features, and keep other processes out until `end`.

        Raises:
            InputError: The folder cannot be written, or another run has taken it.
        """
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except Timeout:
            raise InputError(
                f"{self.path}: another process is training there. Wait, or choose another folder."
            ) from None
        except OSError as error:
            raise InputError(
                f"{self.path}: cannot be written ({error.strerror}). Choose another folder."
            ) from None
        if self._is_new:
            # Another run may have come and gone since `new` looked.
            _require_empty(self.path)
        keep_game(type(self.duels[0]))
        settings = asdict(self.settings)
        if not self.settings.hyperparameters:
            del settings["hyperparameters"]
        run = {
            "format": FORMAT if self.settings.hyperparameters else 1,
            "settings": settings,
            "versions": {"python": platform.python_version(), **{name: version(name) for name in _LIBRARIES}},
            "features": list(features),
            "duels": [duel_record(duel) for duel in self.duels],
        }
        with written_whole(self.path / "run.json") as file:
            json.dump(run, file, indent=1 if len(self.duels) < 10 else None)

    def write_curve(self, grades: Sequence["Graded"], seconds: Sequence[float]) -> None:
        """Write curve.csv, or warn if it cannot be written."""
        with self._report("curve.csv") as path, written_whole(path) as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(["steps", "seconds", "exploitability_a", "exploitability_b", "score"])
            for grade, taken in zip(grades, seconds, strict=True):
                writer.writerow([grade.steps, taken, *map(grade.exploitability.get, SIDES), grade.score])

    def draw_curve(self, grades: Sequence["Graded"]) -> None:
        """Draw curve.png, or warn if it cannot be written."""
        settings = self.settings
        steps = [grade.steps / 1e6 for grade in grades]
        has_score = grades[0].score is not None
        panel_count = 2 if has_score and grades[0].exploitability else 1
        title = f"{settings.variant}: {settings.algorithm.upper()}, {settings.method}, seed {settings.seed}"
        figure, panels = new_figure(panel_count, title)
        for seat, colour, line in zip(grades[0].exploitability, COLOURS[1:], LINES, strict=False):
            lost: list[Any] = [max(100 * grade.exploitability[seat], 0.01) for grade in grades]
            panels[0].semilogy(steps, lost, line, color=colour, label=f"as {seat.upper()}")
            panels[0].set(ylabel="Exploitability, points")
            panels[0].legend(frameon=False)
        if has_score:
            panels[-1].plot(steps, [grade.score for grade in grades], color=COLOURS[0])
            panels[-1].set(ylabel="Score against the opponents")
        for panel in panels:
            panel.set(xlabel="Million steps")
        with self._report("curve.png") as path:
            save_figure(figure, path)

    @contextmanager
    def _report(self, name: str) -> Iterator[Path]:
        """Give the path of a file that is only a report, so that failing to write it does not end the run.

        On Windows, a file that is open in Excel cannot be replaced. The checkpoint has all the grades.
        """
        try:
            yield self.path / name
        except InputError as error:
            if name not in self._unwritten:
                logging.getLogger(__name__).warning(
                    f"Warning: {error} The run is not harmed. If the file is still out of date at the end, "
                    "--resume writes it again."
                )
            self._unwritten.add(name)
        else:
            self._unwritten.discard(name)


def _require_empty(path: Path) -> None:
    """Hidden files do not count, since the lock is one and file managers leave others."""
    if (path / "run.json").exists():
        raise InputError(f"{path}: it holds a run already. Go on with --resume, or choose another folder.")
    if not path.exists():
        return
    if not path.is_dir():
        raise InputError(f"{path}: it is a file. Choose a new folder.")
    if any(not each.name.startswith(".") for each in path.iterdir()):
        raise InputError(f"{path}: it is not empty. Choose a new folder.")


def _features_of(run: dict[str, Any], path: Path) -> Sequence[str]:
    """Return the names of a stored run's inputs, or none if they are not known."""
    if "features" in run:
        with located("features"):
            return [fields.line_of_text(name) for name in fields.items(run["features"])]
    # Release 0.1.0 listed them only in the model.
    with suppress(InputError):
        return Network.load(path).features
    return ()
