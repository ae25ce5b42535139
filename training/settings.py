"""All that decides a training run. It imports no torch, so a wrong setting is refused at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError
from ..rules.odds.blows import BlowOdds
from .hyperparameters import read_hyperparameters
from .tuning import tuning_for

SELF = "self"
ALGORITHMS = ("ppo", "a2c", "dqn")
METHODS = ("magnet", "average", "reply", "plain", "expected")
_DQN_STEPS = 2_000_000
_EXPECTED_STEPS = 5_000_000
_WIDTH = 32
_EXPECTED_WIDTH = 128
# These settings of PPO are about returns and the value head, and the method has neither.
_UNUSED_BY_EXPECTED = {"gamma", "n_steps", "gae_lambda", "vf_coef", "clip_range_vf"}
_MOST_STEPS = 10**12
_SUFFIXES = {"k": 10**3, "m": 10**6}


def read_steps(value: object) -> int:
    """A number of steps, given as 500000, 500,000, 500k, 2M or 2e6. Raises InputError for anything else."""
    text = str(value).strip().lower().replace(",", "").replace("_", "")
    scale = 1
    if text[-1:] in _SUFFIXES:
        text, scale = text[:-1], _SUFFIXES[text[-1]]
    try:
        return round(fields.number(1 / scale, _MOST_STEPS / scale)(text) * scale)
    except InputError:
        raise InputError(f"{value!r:.60} is not a number of steps. Give one such as 500k or 20M.") from None


@dataclass(frozen=True)
class Settings:
    """The settings of one run. `train` explains each.

    A `method` or `width` of None is chosen at once to suit the rest, and `steps` of None by `suited_to`.

    Raises:
        InputError: A value is wrong, or two do not go together.
    """

    variant: str
    algorithm: str = "ppo"
    method: str | None = None
    opponents: tuple[str, ...] = (SELF,)
    seats: tuple[str, ...] = ("a", "b")
    steps: int | None = None
    history: int = 0
    seed: int = 0
    width: int | None = None
    intervals: int = 40
    hyperparameters: dict[str, Any] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        fields.read_fields(self, _READERS)
        object.__setattr__(
            self, "hyperparameters", read_hyperparameters(self.algorithm, self.hyperparameters)
        )
        is_dqn = self.algorithm == "dqn"
        if self.method is None:
            self_play_method = "average" if is_dqn else "magnet"
            object.__setattr__(self, "method", self_play_method if self.plays_itself else "plain")
        if self.width is None:
            object.__setattr__(self, "width", _EXPECTED_WIDTH if self.method == "expected" else _WIDTH)
        if self.method == "expected" and not (self.algorithm == "ppo" and self.plays_itself):
            raise InputError(
                "method: expected is PPO against itself. Leave out the algorithm and the opponent."
            )
        if self.method == "expected" and (unused := _UNUSED_BY_EXPECTED & self.hyperparameters.keys()):
            raise InputError(
                f"{min(unused)}: the method expected has no use for it. Leave it out, or use magnet."
            )
        if SELF in self.opponents and not self.plays_itself:
            raise InputError("opponent: self cannot join a pool. Give it alone, or leave it out.")
        if self.method == "magnet" and is_dqn:
            raise InputError(
                "method: DQN has no mix for a magnet to pull. Use average, or another algorithm."
            )
        if self.method == "reply" and not self.plays_itself:
            raise InputError("method: reply makes its own opponents. Leave out the opponent.")
        if self.plays_itself and self.history:
            raise InputError("history: it serves to read an opponent. Name one, such as noble:skill=10.")
        if self.plays_itself and len(self.seats) == 1 and self.method != "reply":
            raise InputError("seat: in self-play both seats learn. Leave it out, or name an opponent.")

    @property
    def plays_itself(self) -> bool:
        """Whether the network is its own opponent, and so aims at the equilibrium."""
        return self.opponents == (SELF,)

    @classmethod
    def for_duels(cls, duels: Sequence[Duel], **given: Any) -> "Settings":
        """The settings of a new run on these duels. A pool has the method `expected` where that can serve."""
        settings = cls(duels[0].variant, **given)
        is_open = given.get("method") is None and settings.algorithm == "ppo" and settings.plays_itself
        if is_open and len(duels) > 1 and all(map(_suits_expected, duels)):
            given["method"] = "expected"
            return cls(duels[0].variant, **given)
        return settings

    def suited_to(self, duels: Sequence[Duel]) -> "Settings":
        """These settings, with the usual number of steps for such duels if they give none.

        Raises:
            InputError: The method cannot serve these duels.
        """
        if self.method == "expected" and not all(map(_suits_expected, duels)):
            raise InputError(
                "method: expected is for duels in which lives only fall, with no limit on the rounds. "
                "Use magnet."
            )
        if self.steps is not None:
            return self
        if self.method == "expected":
            return replace(self, steps=_EXPECTED_STEPS)
        return replace(self, steps=_DQN_STEPS if self.algorithm == "dqn" else tuning_for(duels[0]).steps)


def _suits_expected(duel: Duel) -> bool:
    return isinstance(duel.odds, BlowOdds)


def _opponents(value: object) -> tuple[str, ...]:
    names = [value] if isinstance(value, str) else fields.items(value)
    if not all(isinstance(name, str) for name in names):
        raise InputError("a run records its opponents by name. Give each as text, such as python:mine.Bully.")
    return tuple(SELF if name.strip().lower() == SELF else name for name in names) or (SELF,)


def _seats(value: object) -> tuple[str, ...]:
    seats = {fields.one_of("a", "b")(seat) for seat in fields.items(value)}
    return tuple(sorted(seats)) or ("a", "b")


_READERS: dict[str, fields.Reader] = {
    "variant": lambda value: fields.line_of_text(value).lower(),
    "algorithm": fields.one_of(*ALGORITHMS),
    "method": fields.optional(fields.one_of(*METHODS)),
    "opponents": _opponents,
    "seats": _seats,
    "steps": fields.optional(read_steps),
    "history": fields.whole(0, 100),
    "seed": fields.whole(0, 2**31 - 1),
    "width": fields.optional(fields.whole(4, 2048)),
    "intervals": fields.whole(1, 10_000),
}
