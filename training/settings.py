"""All that decides a training run. It imports no torch, so a wrong setting is refused at once."""

from dataclasses import dataclass

from ..rules import fields
from ..rules.errors import InputError

SELF = "self"
ALGORITHMS = ("ppo", "a2c", "dqn")
METHODS = ("magnet", "average", "reply", "plain")
_STEPS = {"duelist": 20_000_000, "flurry": 10_000_000}
_DQN_STEPS = 2_000_000


def read_steps(value: object) -> int:
    """Such as 500000, 500,000, 500k, 2M or 2e6."""
    text = str(value).strip().lower().replace(",", "").replace("_", "")
    scale = {"k": 10**3, "m": 10**6}.get(text[-1:], 1)
    try:
        return round(fields.number(1 / scale, 10**12 / scale)(text[: -1 if scale > 1 else None]) * scale)
    except InputError:
        raise InputError(f"{value!r:.60} is not a number of steps. Give one such as 500k or 20M.") from None


@dataclass(frozen=True)
class Settings:
    """What is left as None is chosen to suit the rest."""

    variant: str
    algorithm: str = "ppo"
    method: str | None = None
    opponents: tuple[str, ...] = (SELF,)
    seats: tuple[str, ...] = ("a", "b")
    steps: int | None = None
    history: int = 0
    seed: int = 0
    width: int = 32
    """Of each of the two hidden layers."""
    intervals: int = 40
    """How many times it is graded and saved."""

    def __post_init__(self) -> None:
        fields.read_fields(self, _READERS)
        is_dqn = self.algorithm == "dqn"
        if self.method is None:
            object.__setattr__(
                self, "method", "plain" if not self.alone else "average" if is_dqn else "magnet"
            )
        if self.steps is None:
            object.__setattr__(self, "steps", _DQN_STEPS if is_dqn else _STEPS[self.variant])
        if SELF in self.opponents and not self.alone:
            raise InputError("opponent: self cannot join a pool. Give it alone, or leave it out.")
        if self.method == "magnet" and is_dqn:
            raise InputError(
                "method: DQN has no mix for a magnet to pull. Use average, or another algorithm."
            )
        if self.method == "reply" and not self.alone:
            raise InputError("method: reply makes its own opponents. Leave out the opponent.")
        if self.alone and self.history:
            raise InputError("history: it serves to read an opponent. Name one, such as noble:skill=10.")
        if self.alone and len(self.seats) == 1 and self.method != "reply":
            raise InputError("seat: in self-play both seats learn. Leave it out, or name an opponent.")

    @property
    def alone(self) -> bool:
        """Whether it plays itself, and so aims at the equilibrium."""
        return self.opponents == (SELF,)


def _opponents(value: object) -> tuple[str, ...]:
    names = [value] if isinstance(value, str) else fields.items(value)
    if not all(isinstance(name, str) for name in names):
        raise InputError("a run records its opponents by name. Give each as text, such as python:mine.Bully.")
    return tuple(SELF if name.strip().lower() == SELF else name for name in names) or (SELF,)


_READERS: dict[str, fields.Reader] = {
    "variant": fields.one_of(*_STEPS),
    "algorithm": fields.one_of(*ALGORITHMS),
    "method": fields.optional(fields.one_of(*METHODS)),
    "opponents": _opponents,
    "seats": lambda value: (
        tuple(sorted({fields.one_of("a", "b")(seat) for seat in fields.items(value)})) or ("a", "b")
    ),
    "steps": fields.optional(read_steps),
    "history": fields.whole(0, 100),
    "seed": fields.whole(0, 2**31 - 1),
    "width": fields.whole(4, 2048),
    "intervals": fields.whole(1, 10_000),
}
