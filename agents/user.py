"""A user's own agent: what it must offer, and the checks on what it gives."""

import copy
import importlib.util
import sys
from collections.abc import Callable, Mapping
from functools import partial
from numbers import Integral
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from ..rules.duel import Duel
from ..rules.errors import InputError, shown, suggestion
from ..rules.match import Reveal
from ..rules.moves import SEPARATOR
from ..rules.odds import Floats
from .player import Player, Unseated, playable
from .view import View, Views

# How far from 1 the chances may add up to. It is wide enough for a softmax in single precision.
SUM_TOLERANCE = 1e-4


class Agent(Protocol):
    """Your own agent. It needs `mix` or `mix_batch`, and no base class. A plain function counts as `mix`.

    It may also have these members:

    - `mix_batch(views)` gives the chances for many `Views` at once, as an array [view, choice]. If it is
      there, it is used in place of `mix`.
    - `memories` is the number of states of a finite memory, and `remember(memory, reveal)` gives the state
      after a round. Each duel starts in state 0. With up to 64 states the agent is graded exactly.
    - `observe(view, reveal)` feeds an unbounded memory. It is called after each round, with the view at
      which that round began. Such an agent is graded by sampling, and has no policy file.
    - `new_duel()` is called before each duel, if the agent has `observe`.

    Without `observe`, a mix must depend on the view alone. Mixes are asked for in any order, even for
    positions that never arise, and are kept. A guesser is asked about both answers in advance. An agent's
    plan for a round is drawn before the other side's choice is read, and no view holds that choice.
    """

    def mix(self, view: View, /) -> ArrayLike | Mapping[str, float]:
        """The chance of each of `view.choices`: a sequence in that order, or a dict that may leave out zeros.

        The chances must be 0 or more, and add up to 1 within 1e-4. The chance of a barred choice is shared
        evenly among the legal ones. While `view.naming`, give the chances of moves, or of choices whose
        first move is the guess.
        """
        ...


class AgentError(InputError):
    """A user's agent failed. The message names the agent and the state."""


class UserPlayer(Player):
    """A user's agent in its seat. Whatever it raises or gets wrong becomes an AgentError.

    Args:
        name: What messages call it.
        duel: What it plays.
        side: 0 for A and 1 for B.
        make: Gives the user's object, anew each time.
        made: An object to use first, in place of one from `make`.
    """

    def __init__(self, name: str, duel: Duel, side: int, make: Callable[[], Any], made: Any = None) -> None:
        super().__init__(name, duel, side)
        self._make = make
        self._agent = agent = self._called(make, "when it was made") if made is None else made
        if not callable(getattr(agent, "mix_batch", getattr(agent, "mix", agent))):
            raise AgentError(f"agent {name}: it has no mix. Give it a method mix(self, view).")
        self.watches = hasattr(agent, "observe")
        memories = getattr(agent, "memories", None if hasattr(agent, "remember") else 1)
        if (
            not isinstance(memories, Integral)
            or memories < 1
            or (memories != 1 and not hasattr(agent, "remember"))
        ):
            raise AgentError(
                f"agent {name}: a finite memory needs both `memories`, a whole number from 1 up, and "
                "remember(self, memory, reveal)."
            )
        self.memories = int(memories)

    def mix_batch(self, views: Views) -> Floats:
        if hasattr(self._agent, "mix_batch"):
            where = f"on a batch of {len(views):,} from ({views[0]})"
            given = self._called(lambda: np.asarray(self._agent.mix_batch(views), dtype=float), where)
            if given.shape != (len(views), len(self.duel.choices)):
                raise AgentError(
                    f"agent {self.name}: {where}, mix_batch gave the shape {given.shape}. "
                    f"Give {len(self.duel.choices)} chances for each view."
                )
        else:
            given = np.array([self._one_mix(view) for view in views]).reshape(-1, len(self.duel.choices))
        with np.errstate(all="ignore"):
            sums = given.sum(axis=1)
        has_no_negatives = np.asarray((given >= 0).all(axis=1))
        is_mix = has_no_negatives & (abs(sums - 1) <= SUM_TOLERANCE)
        if not is_mix.all():
            place = int(is_mix.argmin())
            fault = f"add up to {sums[place]:.6g}" if has_no_negatives[place] else "are not all 0 or more"
            raise self._no_mix(views[place], f"its chances {fault}")
        return playable(given / sums[:, None], views.legal)

    def remember(self, memory: int, reveal: Reveal) -> int:
        if self.memories == 1:
            return 0
        where = f"at memory {memory} and {reveal}"
        after = self._called(lambda: self._agent.remember(memory, reveal), where)
        if not isinstance(after, Integral) or not 0 <= int(after) < self.memories:
            raise AgentError(
                f"agent {self.name}: {where}, remember gave {shown(after)}. "
                f"Give a whole number from 0 to {self.memories - 1}."
            )
        return int(after)

    def observe(self, view: View, reveal: Reveal) -> None:
        if self.watches:
            self._called(lambda: self._agent.observe(view, reveal), view)

    def new_duel(self) -> None:
        if hasattr(self._agent, "new_duel"):
            self._called(self._agent.new_duel, "in new_duel")

    def fresh(self) -> Player:
        return UserPlayer(self.name, self.duel, self.side, self._make) if self.watches else self

    def _one_mix(self, view: View) -> Floats:
        given = self._called(lambda: getattr(self._agent, "mix", self._agent)(view), view)
        if isinstance(given, Mapping):
            given = self._by_name(view, given)
        try:
            chances = np.asarray(given, dtype=float).copy()  # the agent may fill the same array again
        except Exception:  # another library's array may raise anything
            chances = np.empty(())
        if view.naming and chances.shape == (len(self.duel.guesses),):
            by_choice = np.zeros(len(view.choices))
            by_choice[self._naming_choices[self.duel.locate(view.position)[2]]] = chances
            return by_choice
        if chances.shape != (len(view.choices),):
            what = f"{len(chances)} numbers" if chances.ndim == 1 else shown(given)
            raise self._no_mix(view, f"it gave {what}")
        return chances

    def _by_name(self, view: View, given: Mapping[Any, Any]) -> list[Any]:
        chances = {str(name).lower(): chance for name, chance in given.items()}
        names_moves = view.naming and not any(SEPARATOR in name for name in chances)
        names = self.duel.guesses if names_moves else view.choices
        for name in chances:
            if name not in names:
                raise AgentError(
                    f"agent {self.name}: at ({view}), {shown(name)} is no choice. {suggestion(name, names)}"
                )
        return [chances.get(name, 0) for name in names]

    def _no_mix(self, view: View, fault: str) -> AgentError:
        return AgentError(
            f"agent {self.name}: at ({view}), {fault}. Give a distribution: {len(view.choices)} chances that "
            f'add up to 1, or a dict such as {{"{view.choices[0]}": 1}}.'
        )

    def _called(self, call: Callable[[], Any], where: View | str) -> Any:
        try:
            return call()
        except (Exception, SystemExit) as error:
            place = f"at ({where})" if isinstance(where, View) else where
            raise AgentError(f"agent {self.name}: {place}, it raised {_described(error)}") from error


def _described(error: BaseException) -> str:
    """An exception, with the line of the user's code that raised it."""
    trace, line = error.__traceback__, ""
    while trace:
        file = trace.tb_frame.f_code.co_filename
        if not line and file != __file__ and not file.startswith("<frozen") and "importlib" not in file:
            line = f" ({Path(file).name}, line {trace.tb_lineno})"
        trace = trace.tb_next
    return f"{type(error).__name__}: {str(error)[:300]}{line}"


def from_object(agent: Any, duel: Duel, side: int, name: str = "") -> Player:
    """Seat a user's class, instance or function. An instance is used itself, and copied for further duels.

    Raises:
        AgentError: It is no agent, or cannot be made or copied.
    """
    if isinstance(agent, Unseated):
        return agent.seated(duel, side)
    name = name or getattr(agent, "__name__", type(agent).__name__)
    if isinstance(agent, type):
        return UserPlayer(name, duel, side, agent)
    try:
        as_given = copy.deepcopy(agent) if hasattr(agent, "observe") else agent
    except Exception as error:
        raise AgentError(
            f"agent {name}: each duel needs a copy of it, but copying raised {_described(error)}. "
            "Give its class instead."
        ) from error
    return UserPlayer(name, duel, side, partial(copy.deepcopy, as_given), agent)


def from_module(target: str, options: Mapping[str, str], duel: Duel, side: int) -> Player:
    """Seat the user's agent that `target` names as `module.Class`.

    The module is looked for in the working folder first. The `options` go to the class as text.

    Raises:
        AgentError: It cannot be imported, or is no agent.
    """
    name = f"python:{target}"
    module, _, attribute = target.replace(":", ".").rpartition(".")
    module = module.removesuffix(".py")
    if not all(part.isidentifier() for part in (*module.split("."), attribute)) or attribute == "py":
        raise AgentError(f"agent {name}: write python:module.Class, as in python:mine.Bully for mine.py.")
    try:
        names = vars(_imported(module))
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            raise AgentError(
                f"agent {name}: there is no module {module}. Run this in the folder of its .py file."
            ) from None
        raise AgentError(f"agent {name}: importing {module} raised {_described(error)}") from error
    if attribute not in names:
        public = [key for key, value in names.items() if callable(value) and not key.startswith("_")]
        mend = suggestion(attribute, public) if public else "Define it there."
        raise AgentError(f"agent {name}: {module} has no {attribute}. {mend}")
    found = names[attribute]
    if isinstance(found, type):
        return UserPlayer(name, duel, side, partial(found, **options))
    if options:
        raise AgentError(f"agent {name}: only a class takes options. Remove them.")
    return from_object(found, duel, side, name)


def _imported(module: str) -> ModuleType:
    folder = Path.cwd()
    file = folder / f"{module}.py"
    if str(folder) not in sys.path:  # it stays, for what the agent imports later
        sys.path.append(str(folder))
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        loaded = importlib.import_module(module)
        if not file.is_file() or Path(getattr(loaded, "__file__", None) or "").resolve() == file.resolve():
            return loaded
        # The name is taken, by a library or by a file of another folder.
        spec = importlib.util.spec_from_file_location(f"{module}_of_the_working_folder", file)
        assert spec and spec.loader
        loaded = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(loaded)
        return loaded
    finally:
        sys.path.remove(str(folder))
