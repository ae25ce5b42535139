"""The compiled step of many duels at once, for either game.

One side is **acting**: the learner, or where both learn, the guesser if there is one and A otherwise.
The other side's plan for the round is in the duel's state before the acting side's choice is read.
"""

from typing import Any, NamedTuple

import numpy as np

from ..agents.observations import LIFE, Singles
from ..rules.odds import Bools, Ints
from ..rules.position import A, B
from ..solver.compiled import inlined, kernel
from ..solver.lean import copy_into, lean
from ..solver.mixes import first_move, opens_with
from ..solver.model import Records
from .draws import draw, draw_or_take, random_below
from .tables import DUEL_FIELDS, Tables

BOTH = 2
UNPLANNED = -1
SHARES = 2**20
"""A setup's `scattered` is so many duels in this number."""
RUNNING, TERMINATED, TRUNCATED = range(3)
_LIFE_FEATURES = len(LIFE)

SETUP = np.dtype(
    [
        *(
            (name, "i4")
            for name in (*DUEL_FIELDS, "learner", "rounds", "steps", "scattered", "memories", "changes")
        ),
        ("known", "i8"),
    ],
    align=True,
)
"""A duel with a learner's seat, limits, and an opponent: where its `changes` and its `known` plans start."""
STATE = np.dtype(
    [
        ("seed", "u8"),
        *((name, "i4") for name in ("setup", "stage", "life_a", "life_b", "rounds", "steps", "memory")),
        *((name, "i1") for name in ("branch", "guess", "yes", "no", "end", "played_a", "played_b")),
    ],
    align=True,
)


class Opponents(NamedTuple):
    known: Records
    """[state] The row of its plan, or UNPLANNED. A guesser's row names the move; its branches follow."""
    rows: Records
    slots: Records
    changes: Records
    """Every opponent's `next_memory`, flat."""


@kernel
def advance(
    tables: Tables,
    opponents: Opponents,
    setups: Records,
    states: Records,
    past: Records,
    actions: Ints,
    observations: Singles,
    rewards: Singles,
    terminated: Bools,
    truncated: Bools,
    stepping: bool,
) -> int:
    """Restart each duel that has ended, and if `stepping`, step the others.

    Arrays are [duel, learner, ...], and `past` is [duel, rounds ago, what]. Gives the number of duels whose
    opponent has no plan yet, or -1, with nothing done, if an action is outside the space.
    """
    tables, opponents, setups, states, past = lean((tables, opponents, setups, states, past))
    actions, observations, rewards = lean((actions, observations, rewards))
    choices = len(tables.choices)
    for duel in range(len(states) * stepping):
        for learner in range(actions.shape[1]):
            if not 0 <= actions[duel, learner] < choices:
                return -1

    # In three short loops the processor overlaps one duel's waits for memory with the next duel's work.
    for duel in range(len(states)):
        state, reward = states[duel], 0
        if state.end != RUNNING:
            _restart(tables, setups, state)
        elif stepping:
            reward = _step(tables, opponents, setups[state.setup], state, past[duel], actions[duel])
        rewards[duel, 0] = reward
    unplanned = 0
    for duel in range(len(states)):
        unplanned += not _commit(tables, opponents, setups[states[duel].setup], states[duel])
    for duel in range(len(states)):
        state, reward = states[duel], rewards[duel, 0]
        setup = setups[state.setup]
        terminated[duel], truncated[duel] = state.end == TERMINATED, state.end == TRUNCATED
        for learner in range(observations.shape[1]):
            side = learner if setup.learner == BOTH else setup.learner
            rewards[duel, learner] = reward if side == A else 0 - reward
            _observe(tables, setup, state, side, past[duel], observations[duel, learner])
    return unplanned


@kernel
def commit_all(tables: Tables, opponents: Opponents, setups: Records, states: Records) -> None:
    """Draw the plans that `advance` did not find."""
    tables, opponents = lean((tables, opponents))
    for state in states:
        _commit(tables, opponents, setups[state.setup], state)


@inlined
def _restart(tables: Tables, setups: Records, state: Any) -> None:
    state.setup = random_below(state, len(setups))[0]
    setup = setups[state.setup]
    state.life_a, state.life_b = setup.life_a, setup.life_b
    state.stage = draw_or_take(tables.rows, tables.slots, setup.opening, state)
    if setup.scattered and random_below(state, SHARES)[0] < setup.scattered:
        state.life_a = 1 + random_below(state, setup.life_a)[0]
        state.life_b = 1 + random_below(state, setup.life_b)[0]
        state.stage = setup.first_stage + random_below(state, setup.stages)[0]
    state.rounds = state.steps = state.memory = state.branch = 0
    state.yes, state.end = UNPLANNED, RUNNING


@inlined
def _commit(tables: Tables, opponents: Opponents, setup: Any, state: Any) -> bool:
    """Draw the opponent's plan if one is due. False if its mix is not known yet."""
    if state.yes != UNPLANNED or state.end != RUNNING or setup.learner == BOTH:
        return True
    stage = tables.stages[state.stage]
    cell = (state.life_a - 1) * setup.life_b + state.life_b - 1
    row = opponents.known[setup.known + (cell * setup.memories + state.memory) * setup.stages + stage.number]
    if row == UNPLANNED:
        return False
    first = draw(opponents.rows, opponents.slots, row, state)
    state.guess, state.yes, state.no = 0, first, first
    if stage.guesser == 1 - setup.learner:
        state.guess = first
        state.yes = draw(opponents.rows, opponents.slots, row + 1 + 2 * first, state)
        state.no = draw(opponents.rows, opponents.slots, row + 2 + 2 * first, state)
    return True


@inlined
def _playable(choice: int, barred: int, choices: int, state: Any) -> int:
    """A spent card gives way to one drawn evenly from the rest."""
    while barred >> choice & 1:
        choice = np.int64(random_below(state, choices)[0])  # pyright: ignore[reportAssignmentType]
    return choice


@inlined
def _step(
    tables: Tables, opponents: Opponents, setup: Any, state: Any, past: Records, actions: Records
) -> int:
    """Gives A's reward."""
    stage, choices, moves = tables.stages[state.stage], len(tables.choices), tables.moves
    acting, mine = setup.learner, actions[0]
    if acting == BOTH:
        acting = max(stage.guesser, A)
        mine = actions[acting]
        if state.branch == 0:
            state.yes = state.no = actions[1 - acting]
    state.steps += 1
    if stage.guesser == acting and state.branch == 0:
        guess = first_move(mine, moves)
        state.branch = 2 + 2 * guess - opens_with(state.yes, guess, moves)
        state.end = TRUNCATED * (state.steps >= setup.steps)
        return 0

    theirs = state.yes if opens_with(mine, state.guess, moves) else state.no
    a = _playable(mine if acting == A else theirs, stage.barred_a, choices, state)
    b = _playable(theirs if acting == A else mine, stage.barred_b, choices, state)
    rows, slots = tables.rows, tables.slots
    outcome = tables.outcomes[draw(rows, slots, stage.outcomes + a * choices + b, state)]
    life_a = state.life_a - draw(rows, slots, outcome.first_a, state)
    life_b = state.life_b - draw(rows, slots, outcome.first_b, state)
    both_stand = min(life_a, life_b) > 0
    life_a = max(life_a - both_stand * draw(rows, slots, outcome.second_a, state), 0)
    life_b = max(life_b - both_stand * draw(rows, slots, outcome.second_b, state), 0)
    a_hurt, b_hurt = life_a < state.life_a, life_b < state.life_b

    if setup.memories > 1:
        seen = (state.memory * choices + (b if acting == A else a)) * choices + (a if acting == A else b)
        blows = 2 * a_hurt + b_hurt if acting == A else 2 * b_hurt + a_hurt
        state.memory = opponents.changes[setup.changes + 4 * seen + blows]
    for ago in range(len(past) - 1, 0, -1):
        for what in range(4):
            past[ago, what] = past[ago - 1, what]
    if len(past):
        past[0, A], past[0, B], past[0, 2 + A], past[0, 2 + B] = a, b, a_hurt, b_hurt
    state.life_a, state.life_b, state.played_a, state.played_b = life_a, life_b, a, b
    state.stage = draw_or_take(rows, slots, outcome.stages, state)
    state.rounds += 1
    state.branch, state.yes = 0, UNPLANNED
    cut_short = (state.rounds >= setup.rounds) | (state.steps >= setup.steps)
    state.end = TERMINATED if min(life_a, life_b) == 0 else TRUNCATED * cut_short
    return (life_b == 0) - (life_a == 0)


@inlined
def _observe(tables: Tables, setup: Any, state: Any, side: int, past: Records, target: Singles) -> None:
    a, b = setup.lives_a + state.life_a, setup.lives_b + state.life_b
    moment = state.branch
    if moment and tables.stages[state.stage].guesser != side:
        moment = tables.moments.shape[2] - 1
    mine, theirs = tables.lives[a if side == A else b], tables.lives[b if side == A else a]
    for place in range(_LIFE_FEATURES):
        target[place], target[_LIFE_FEATURES + place] = mine[place], theirs[place]
    end = copy_into(tables.moments[state.stage, side, moment], target, 2 * _LIFE_FEATURES)
    for ago in range(min(len(past), state.rounds)):
        end = copy_into(tables.choices[past[ago, side]], target, end)
        end = copy_into(tables.choices[past[ago, 1 - side]], target, end)
        target[end], target[end + 1] = past[ago, 3 - side], past[ago, 2 + side]
        end += 2
    for place in range(end, len(target)):
        target[place] = 0
