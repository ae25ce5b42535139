"""A policy network in NumPy, and its files: weights as `.npz`, and all else as JSON. Nothing is unpickled."""

import hashlib
import io
import json
import os
import re
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...rules import fields
from ...rules.errors import InputError, located, shown
from ...rules.odds import Bools, Floats
from ...sheets.storage.files import read_text, written_whole
from ..observations import Singles, history_in

# Format 2 adds `normalisation`, and 3 `masked`. A model is written in the lowest format that holds it.
FORMAT = 3
MODEL_FILE = "model.json"
MAX_BYTES = 256 * 2**20
# It stands for no clipping, since JSON has no infinity.
MAX_CLIP = 1e30

_ACTIVATIONS = {"tanh": np.tanh, "relu": lambda x: np.maximum(x, 0)}
_WEIGHTS = re.compile(r"weights-[0-9a-f]{16}\.npz")
_MEND = "Restore the model's folder, or train it again."


class Normalisation(NamedTuple):
    """What Stable-Baselines3's VecNormalize does to an observation before the policy sees it."""

    mean: tuple[float, ...]
    deviation: tuple[float, ...]
    clip: float

    def apply(self, observations: Singles) -> Singles:
        """Return (observations - mean) / deviation, clipped to between -clip and clip."""
        scaled = (observations - np.array(self.mean)) / np.array(self.deviation)
        return scaled.clip(-self.clip, self.clip).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Network:
    """A multilayer perceptron from observations to choices.

    Attributes:
        variant: The game that it plays.
        features: The name of each of its inputs.
        layers: Each has weights[output, input] and biases[output].
        activation: "tanh" or "relu", which comes between the layers.
        history: How many past rounds its inputs show.
        greedy: Whether its outputs are action values, of which it plays the best. Otherwise they are logits.
        trained_for: The duels that it was trained on, as `trained_for.ranges_of` sums them up.
        normalisation: What is done to an observation first, if anything.
        masked: Whether it chooses among the legal choices alone, as MaskablePPO does.
    """

    variant: str
    features: tuple[str, ...]
    layers: tuple[tuple[Singles, Singles], ...]
    activation: str = "tanh"
    history: int = 0
    greedy: bool = False
    trained_for: dict[str, list[Any]] = field(default_factory=dict)
    normalisation: Normalisation | None = None
    masked: bool = False

    def outputs(self, inputs: Singles) -> Floats:
        """Return the logits or action values, of shape (rows, actions), for inputs already normalised."""
        values = np.asarray(inputs, dtype=np.float64)
        for number, (weights, biases) in enumerate(self.layers):
            if number > 0:
                values = _ACTIVATIONS[self.activation](values)
            values = values @ weights.T + biases
        return values

    def probabilities(self, observations: Singles, legal: Bools | None = None) -> Floats:
        """Return the chance of each action, of shape (rows, actions), for unnormalised observations.

        A masked network gives none to the actions that `legal` bars.
        """
        values = self.outputs(self.normalisation.apply(observations) if self.normalisation else observations)
        if self.masked and legal is not None:
            values = np.where(legal, values, -np.inf)
        values -= values.max(axis=1, keepdims=True)
        chances = (values == 0).astype(np.float64) if self.greedy else np.exp(values)
        return chances / chances.sum(axis=1, keepdims=True)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the model into a folder, in place of any that is there.

        The weights' file is named after its content, so a kill at any moment leaves a whole model.
        """
        folder, packed = Path(folder), io.BytesIO()
        folder.mkdir(parents=True, exist_ok=True)
        arrays: dict[str, Any] = {
            f"{kind}_{n}": array
            for n, layer in enumerate(self.layers)
            for kind, array in zip(("weights", "biases"), layer, strict=True)
        }
        np.savez(packed, **arrays)
        name = _weights_name(packed.getvalue())
        with written_whole(folder / name, binary=True) as file:
            file.write(packed.getvalue())
        described = {
            key: value
            for key, value in vars(self).items()
            if key not in ("layers", "normalisation", "masked")
        }
        if self.normalisation:
            described["normalisation"] = self.normalisation._asdict()
        version = 2 if self.normalisation else 1
        if self.masked:
            described["masked"], version = True, 3
        with written_whole(folder / MODEL_FILE) as file:
            file.write(json.dumps({"format": version, "weights": name, **described}) + "\n")
        for old in folder.iterdir():
            if old.name != name and _WEIGHTS.fullmatch(old.name):
                with suppress(OSError):
                    old.unlink()

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> "Network":
        """Read a model from its folder, or the path of its model.json.

        Raises:
            InputError: It is missing, damaged, or from a later release.
        """
        path = Path(folder) if Path(folder).name == MODEL_FILE else Path(folder) / MODEL_FILE
        text = read_text(path, limit=2**22, what="model")
        with located(str(path)):
            name, described = _read_description(text)
        with located(str(path.parent / name)):
            return cls(layers=_read_layers(path.parent / name, len(described["features"])), **described)


def _weights_name(data: bytes) -> str:
    return f"weights-{hashlib.sha256(data).hexdigest()[:16]}.npz"


def _read_description(text: str) -> tuple[str, dict[str, Any]]:
    """The name of the weights' file, and the fields of `Network` other than the layers."""
    try:
        given = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError(f"it is not JSON. {_MEND}") from None
    if not isinstance(given, dict):
        raise InputError(f"it does not describe a model. {_MEND}")

    def version(value: object) -> None:
        if fields.whole(1, 10**9)(value) > FORMAT:
            raise InputError(f"{value} is newer than this touche reads ({FORMAT}). Upgrade touche.")

    def weights(value: object) -> str:
        if not isinstance(value, str) or not _WEIGHTS.fullmatch(value):
            raise InputError(f"{shown(value)} does not name a file of weights. {_MEND}")
        return value

    def ranges(value: object) -> dict[str, list[Any]]:
        if not isinstance(value, dict) or not all(isinstance(each, list) and each for each in value.values()):
            raise InputError(f"{shown(value)} is not a table of lists. {_MEND}")
        return value

    readers: dict[str, fields.Reader] = {
        "format": version,
        "weights": weights,
        "variant": lambda value: fields.line_of_text(value).lower(),
        "features": lambda value: tuple(map(fields.line_of_text, fields.items(value))),
        "activation": fields.one_of(*_ACTIVATIONS),
        "history": fields.whole(0, 100),
        "greedy": fields.truth,
        "trained_for": ranges,
    }
    described = {}
    for key, read in readers.items():
        with located(key):
            if key not in given:
                raise InputError(f"it is missing. {_MEND}")
            described[key] = read(given[key])
    del described["format"]
    if described["history"] != (rounds := history_in(described["features"])):
        raise InputError(
            f"history: it is {described['history']}, but the features show {rounds} rounds. {_MEND}"
        )
    if given.get("normalisation") is not None:
        with located("normalisation"):
            described["normalisation"] = _read_normalisation(
                given["normalisation"], len(described["features"])
            )
    with located("masked"):
        described["masked"] = fields.truth(given.get("masked", False))
    return described.pop("weights"), described


def _read_normalisation(given: Any, width: int) -> Normalisation:
    fault = InputError(f"it needs a clip, and a mean and a positive deviation for each feature. {_MEND}")
    try:
        mean, deviation = np.array([given["mean"], given["deviation"]], dtype=np.float64)
        clip = float(given["clip"])
    except (KeyError, TypeError, ValueError, OverflowError):
        raise fault from None
    if mean.shape != (width,) or not np.isfinite([mean, deviation]).all():
        raise fault
    if not ((deviation > 0).all() and 0 <= clip <= MAX_CLIP):
        raise fault
    return Normalisation(tuple(mean.tolist()), tuple(deviation.tolist()), clip)


def _read_layers(path: Path, width: int) -> tuple[tuple[Singles, Singles], ...]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}). {_MEND}") from None
    if _weights_name(data) != path.name:
        raise InputError(
            f"it is damaged, or another model's: its checksum is not the one in its name. {_MEND}"
        )
    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_BYTES:
            raise ValueError(f"it unpacks to over {MAX_BYTES // 2**20} MB")
        arrays = np.load(io.BytesIO(data), allow_pickle=False)
        layers = tuple(
            (arrays[f"weights_{n}"], arrays[f"biases_{n}"]) for n in range(max(len(arrays.files) // 2, 1))
        )
    except (ValueError, KeyError, OSError, EOFError, MemoryError, zipfile.BadZipFile) as error:
        raise InputError(f"it holds no plain weights ({error}). {_MEND}") from None
    for number, (weights, biases) in enumerate(layers):
        if biases.ndim != 1 or weights.shape != (len(biases), width):
            raise InputError(f"layer {number} has the shape {weights.shape}, but {width} inputs. {_MEND}")
        if not all(array.dtype.kind == "f" and (np.abs(array) < 1e30).all() for array in (weights, biases)):
            raise InputError(f"layer {number} has weights that are not finite numbers. {_MEND}")
        width = len(biases)
    return layers
