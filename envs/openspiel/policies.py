"""OpenSpiel's policies as Touché's agents, the other way round, and the exact grade of a policy."""

from collections import defaultdict
from dataclasses import replace
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from ...agents.player import Player, opens_with
from ...agents.specs import AgentSource, make_agent
from ...agents.view import View
from ...rules.errors import InputError
from ...rules.position import A, B
from .game import DuelGame, DuelState
from .turns import CHANCE, OVER, Turn

_Policy: Any = import_module("open_spiel.python.policy").Policy

MAX_TURNS = 5_000_000


class PolicyGrade(NamedTuple):
    """How a policy for both seats does against best replies.

    Attributes:
        floors: Its score against the best reply, as A and as B.
    """

    floors: tuple[float, float]

    @property
    def exploitability(self) -> float:
        """The score that it gives away, as the mean of both seats. It is half of OpenSpiel's figure."""
        return (1 - sum(self.floors)) / 2


def grade_policy(policy: Any, game: DuelGame) -> PolicyGrade:
    """Grade any OpenSpiel policy exactly, even one that depends on the whole history, as CFR's does.

    Every history is visited, so the duel must be tiny, and have few rounds.

    Args:
        policy: An object with OpenSpiel's `action_probabilities(state)`.
        game: From `load_game`.

    Raises:
        InputError: The game has more than MAX_TURNS histories.
    """
    a, b = (_BestReply(policy, game, side).floor() for side in (A, B))
    return PolicyGrade((a, b))


class _BestReply:
    """The best reply to a policy in the seat `side`, by a walk over the game's tree."""

    def __init__(self, policy: Any, game: DuelGame, side: int) -> None:
        self._policy, self._game, self._turns, self._side = policy, game, game.turns, side
        self._visited = 0

    def floor(self) -> float:
        try:
            return self._score({self._turns.opening(self._game.duel.start): 1.0})
        except RecursionError:
            raise self._too_large() from None

    def _score(self, reach: dict[Turn, float]) -> float:
        """The policy's score over some turns that the replier cannot tell apart, each times its chance."""
        self._visited += len(reach)
        if self._visited > MAX_TURNS:
            raise self._too_large()
        turns, example = self._turns, next(iter(reach))
        player = turns.player(example)
        if player == OVER:
            score = turns.score(example) or 0.0
            return sum(reach.values()) * (score if self._side == A else 1 - score)
        if player == CHANCE:
            # Chance ends a round, which makes all of it public, or begins one, before there are secrets.
            return sum(
                self._score({turns.after(turn, action): weight * chance})
                for turn, weight in reach.items()
                for action, (_, chance) in enumerate(turns.chances(turn))
            )
        if player == self._side:
            return self._score(
                {
                    turns.after(turn, action): weight * chance
                    for turn, weight in reach.items()
                    for action, chance in self._policy.action_probabilities(
                        DuelState(self._game, turn)
                    ).items()
                    if chance > 0
                }
            )
        return min(self._after_reply(reach, action) for action in turns.actions(example))

    def _after_reply(self, reach: dict[Turn, float], action: int) -> float:
        # If the action is a guess, its answer tells some of the turns apart.
        by_answer: dict[bool | None, dict[Turn, float]] = defaultdict(dict)
        for turn, weight in reach.items():
            after = self._turns.after(turn, action)
            by_answer[self._turns.view(after, 1 - self._side).answer][after] = weight
        return sum(map(self._score, by_answer.values()))

    def _too_large(self) -> InputError:
        return InputError(
            f"this game has over {MAX_TURNS:,} histories. Give load_game a smaller max_rounds, or if the "
            "policy reads only observations, grade as_agent(policy, game)."
        )


def as_agent(policy: Any, game: DuelGame) -> Any:
    """An OpenSpiel policy that reads only observations, as NFSP's does, as an agent for a duel of any length.

    The policy is shown each position as if no round had come before it. For one that reads information
    states, use `grade_policy`.

    Args:
        policy: An object with OpenSpiel's `action_probabilities(state)`.
        game: From `load_game`.

    Returns:
        An agent for `touche.grade`, `touche.arena` and the like, in the duel `game.duel`.
    """
    duel = game.duel

    def openspiel_policy(view: View) -> dict[str, float]:
        if view.duel != duel:
            raise InputError("this policy is for another duel. Use game.duel.")
        try:
            chances = policy.action_probabilities(DuelState(game, _turn_of(view)))
        except KeyError:
            raise InputError("the policy depends on the rounds before. Grade it with grade_policy.") from None
        names = *duel.choices, *duel.guesses
        return {names[action]: chance for action, chance in chances.items()}

    return openspiel_policy


def _turn_of(view: View) -> Turn:
    """A turn at which a side has this view. The choice that is hidden from it is any that fits."""
    duel = view.duel
    chooses_first = view.they_guess or (view.side == A and duel.guesser(view.position) != A)
    if chooses_first:
        return Turn(view.position, has_begun=True)
    hidden = range(len(duel.choices))
    first = next(
        each for each in hidden if view.guess is None or duel.answer(view.guess, each) == view.answer
    )
    return Turn(view.position, has_begun=True, first=first, guess=view.guess)


def as_policy(agent: AgentSource, game: DuelGame) -> Any:
    """One of Touché's agents, in both seats, as an OpenSpiel policy.

    Args:
        agent: Anything that `make_agent` takes, but for an agent with an unbounded memory.
        game: From `load_game`.

    Raises:
        InputError: The agent cannot be made, or has an unbounded memory.
    """
    players = [make_agent(agent, game.duel, side) for side in (A, B)]
    if players[A].watches:
        raise InputError(f"agent {players[A].name} has an unbounded memory, so it is no OpenSpiel policy.")
    return _AgentPolicy(game, players)


class _AgentPolicy(_Policy):
    def __init__(self, game: DuelGame, players: list[Player]) -> None:
        super().__init__(game, [A, B])
        self._turns, self._players = game.turns, players
        self._mixes: dict[View, dict[int, float]] = {}

    def action_probabilities(self, state: DuelState, player_id: int | None = None) -> dict[int, float]:
        """The chance of each legal action, for the side whose turn it is."""
        side = self._turns.player(state.turn)
        memory = 0
        for played in state.turn.past:
            memory = self._players[side].remember(memory, played.reveal(side))
        view = replace(self._turns.view(state.turn, side), memory=memory)
        if view not in self._mixes:
            mix = self._players[side].mix(view)
            by_action = np.append(mix, mix @ opens_with(view.duel))
            self._mixes[view] = {
                action: float(by_action[action]) for action in self._turns.actions(state.turn)
            }
        return dict(self._mixes[view])
