"""OpenSpiel's game, state and observer for a duel. The rules are all in `turns`."""

import json
from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np

from ...agents.grading.matchup import round_limit
from ...agents.observations import Observer
from ...agents.view import Views
from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, located
from ...rules.position import SIDES, A, B, Position
from ...sheets.loading import load_duel
from ...sheets.records import duel_record, read_duel_record
from ...sheets.rules_files import RulesSource
from ...sheets.sheet_files import SheetSource
from .turns import CHANCE, OVER, PastRound, Turn, Turns

pyspiel: Any = import_module("pyspiel")

# A round has at most two turns of chance, two choices and a guess.
_TURNS_IN_A_ROUND = 5
# The endings of a round that differ in score are taken to be no more than this.
_MOST_ENDINGS = 1000
_PARAMETERS = {"variant": "duelist", "a": "", "b": "", "rules": "", "max_rounds": 0, "record": ""}
_TYPE = pyspiel.GameType(
    short_name="touche",
    long_name="Touche duel",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_PARAMETERS,
)


def load_game(
    variant: str | Duel,
    a: SheetSource | None = None,
    b: SheetSource | None = None,
    rules: RulesSource = None,
    *,
    hp: tuple[int, int] | None = None,
    max_rounds: int | None = None,
) -> "DuelGame":
    """A duel as an OpenSpiel game. Player 0 is A, and a return is twice the score less 1.

    The game is one of turns, in which a secret choice is a move that the other side does not see. A guesser
    names its move by an action of its own, numbered after the choices, and alone sees the answer. Information
    states have perfect recall, and observations are those of the environments. Once this module has been
    imported, `pyspiel.load_game("touche(variant=joust)")` works too.

    Args:
        variant: The game's name, or a duel from `load_duel`, which needs none of the next four.
        a: A's sheet, as `load_duel` takes it.
        b: B's sheet.
        rules: The rules.
        hp: Hit points that replace those of both sheets.
        max_rounds: After so many rounds the duel is a draw. By default, as in the environments.

    Raises:
        InputError: An argument is wrong.
    """
    duel = load_duel(variant, a, b, rules, hp=hp)
    with located("max_rounds"):
        max_rounds = fields.optional(fields.whole(1, 10**6))(max_rounds)
    # OpenSpiel copies a game by its parameters, in which commas and brackets have a meaning.
    record = json.dumps(duel_record(duel)).encode().hex()
    return DuelGame({"record": f"x{record}", "max_rounds": max_rounds or 0}, duel)


class DuelGame(pyspiel.Game):
    """A duel for OpenSpiel. Make one with `load_game`, or with `pyspiel.load_game("touche", parameters)`.

    Attributes:
        duel: What is played.
    """

    def __init__(self, parameters: dict[str, Any] | None = None, duel: Duel | None = None) -> None:
        given = _PARAMETERS | (parameters or {})
        self.duel = duel = duel or _duel_of(given)
        self.turns = Turns(duel, given["max_rounds"] or round_limit(duel))
        odds = duel.odds
        info = pyspiel.GameInfo(
            num_distinct_actions=len(duel.choices) + len(duel.guesses),
            # A round leads to an ending, or to a state with one of four cases of who was hit.
            max_chance_outcomes=4 * odds.states + _MOST_ENDINGS,
            num_players=2,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=_TURNS_IN_A_ROUND * self.turns.max_rounds,
        )
        super().__init__(_TYPE, info, given)

    def __reduce__(self) -> tuple[Any, ...]:
        return DuelGame, (self.get_parameters(), self.duel)

    def new_initial_state(self) -> "DuelState":
        """The state at the start of the duel."""
        return DuelState(self, self.turns.opening(self.duel.start))

    def make_py_observer(self, kind: Any = None, parameters: Any = None) -> "_Observer":
        """What OpenSpiel asks for information states and observations."""
        return _Observer(self, has_recall=bool(kind and kind.perfect_recall))

    @cached_property
    def observer(self) -> Observer:
        """It gives the same numbers as the environments."""
        return Observer(self.duel)


def _duel_of(parameters: dict[str, Any]) -> Duel:
    if parameters["record"]:
        return read_duel_record(json.loads(bytes.fromhex(parameters["record"][1:])))
    a, b, rules = (parameters[name] or None for name in ("a", "b", "rules"))
    return load_duel(parameters["variant"], a, b, rules)


class DuelState(pyspiel.State):
    """One `turn` of a `game`, with the methods that OpenSpiel asks of a state."""

    def __init__(self, game: DuelGame, turn: Turn) -> None:
        super().__init__(game)
        self.turn = turn

    @property
    def _turns(self) -> Turns:
        return self.get_game().turns

    def current_player(self) -> int:
        """Whose turn it is."""
        player = self._turns.player(self.turn)
        return {CHANCE: pyspiel.PlayerId.CHANCE, OVER: pyspiel.PlayerId.TERMINAL}.get(player, player)

    def is_terminal(self) -> bool:
        """Whether the duel is over."""
        return self._turns.player(self.turn) == OVER

    def returns(self) -> list[float]:
        """Each side's reward so far."""
        score = self._turns.score(self.turn)
        return [0.0, 0.0] if score is None else [2 * score - 1, 1 - 2 * score]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Each of chance's actions, with its chance."""
        return [(action, chance) for action, (_, chance) in enumerate(self._turns.chances(self.turn))]

    def _legal_actions(self, player: int) -> list[int]:
        return self._turns.actions(self.turn)

    def _apply_action(self, action: int) -> None:
        if action not in self.legal_actions():
            raise InputError(f"the action {action} is not legal here. Give one of {self.legal_actions()}.")
        self.turn = self._turns.after(self.turn, action)

    def _action_to_string(self, player: int, action: int) -> str:
        duel = self._turns.duel
        if player == pyspiel.PlayerId.CHANCE:
            return f"result {action}"
        names = *duel.choices, *(f"guess {move}" for move in duel.guesses)
        return names[action]

    def __str__(self) -> str:
        sides = (f"{SIDES[side]}: {_secrets(self._turns, self.turn, side)}" for side in (A, B))
        return "\n".join([*_history(self._turns.duel, self.turn.past), _where(self.turn.position), *sides])


class _Observer:
    """With recall, a side sees every past round. Without, it sees this one, as in the environments."""

    def __init__(self, game: DuelGame, has_recall: bool) -> None:
        self._game, self._has_recall = game, has_recall
        self.tensor = np.zeros(0 if has_recall else len(game.observer.names()), np.float32)
        self.dict = {} if has_recall else {"observation": self.tensor}

    def set_from(self, state: DuelState, player: int) -> None:
        """Fill `tensor`. It is all 0 between rounds."""
        self.tensor[:] = 0
        if state.turn.has_begun and not self._has_recall:
            view = self._game.turns.view(state.turn, player)
            self.tensor[:] = self._game.observer.observe(Views.of([view]))[0]

    def string_from(self, state: DuelState, player: int) -> str:
        """The same as text."""
        turn, turns = state.turn, self._game.turns
        past = _history(turns.duel, turn.past) if self._has_recall else []
        return "\n".join([*past, _where(turn.position), f"{SIDES[player]}: {_secrets(turns, turn, player)}"])


def _where(position: Position) -> str:
    return " ".join(f"{name}={value}" for name, value in position._asdict().items() if value is not None)


def _history(duel: Duel, past: tuple[PastRound, ...]) -> list[str]:
    lines = []
    for position, guess, (a, b), struck in past:
        guessed = "" if guess is None else f", guess {duel.guesses[guess]}"
        hit = "".join(f", {SIDES[side]} is hit" for side in (A, B) if struck[side])
        lines.append(f"{_where(position)}: {duel.choices[a]} against {duel.choices[b]}{guessed}{hit}")
    return lines


def _secrets(turns: Turns, turn: Turn, side: int) -> str:
    """What a side alone knows of this round."""
    if not turn.has_begun:
        return "between rounds"
    view, choice = turns.view(turn, side), turns.own_choice(turn, side)
    parts = []
    if view.guess is not None:
        parts.append(f"guessed {turns.duel.guesses[view.guess]}, told {'yes' if view.answer else 'no'}")
    parts.append("yet to choose" if choice is None else f"chose {turns.duel.choices[choice]}")
    return ", ".join(parts)


pyspiel.register_game(_TYPE, DuelGame)
