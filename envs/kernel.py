"""The compiled step of many duels at once, for either game.

One side is **acting**: the learner, or where both learn, the guesser if there is one and A otherwise.
The other side's plan for the round is in the duel's state before the acting side's choice is read.
"""

from typing import Any, NamedTuple

import numpy as np

from ..agents.observations import LIFE, Singles
from ..rules.odds import Bools, Ints
from ..rules.position import A, B
from ..solver.branches import branch_of, first_move, opens_with
from ..solver.jit import Records, copy_into, inlined, kernel, lean
from .draws import draw, draw_or_take, draw_two, random_below
from .tables import DUEL_FIELDS, Tables

BOTH = 2
UNPLANNED = _NO_ROUND = -1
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
        *(
            (name, "i4")
            for name in ("setup", "stage", "life_a", "life_b", "rounds", "steps", "memory", "outcome")
        ),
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
    terminated, truncated = lean((terminated, truncated))
    choices = len(tables.choices)
    for duel in range(len(states) * stepping):
        for learner in range(actions.shape[1]):
            if not 0 <= actions[duel, learner] < choices:
                return -1

    # In short loops the processor overlaps one duel's waits for memory with the next duel's work.
    for duel in range(len(states)):
        state = states[duel]
        state.outcome = _NO_ROUND
        if state.end != RUNNING:
            _restart(tables, setups, state)
        elif stepping:
            _act(tables, setups[state.setup], state, actions[duel])
    for duel in range(len(states)):
        state, reward = states[duel], 0
        setup = setups[state.setup]
        if state.outcome != _NO_ROUND:
            reward = _end_round(tables, opponents, setup, state, past[duel])
        terminated[duel], truncated[duel] = state.end == TERMINATED, state.end == TRUNCATED
        rewards[duel, rewards.shape[1] - 1] = 0 - reward
        rewards[duel, 0] = 0 - reward if setup.learner == B else reward
    unplanned = 0
    for duel in range(len(states)):
        unplanned += not _commit(tables, opponents, setups[states[duel].setup], states[duel])
    for learner in range(observations.shape[1]):
        for duel in range(len(states)):
            setup = setups[states[duel].setup]
            side = learner if setup.learner == BOTH else setup.learner
            _observe(tables, setup, states[duel], side, past[duel], observations[duel, learner])
    return unplanned


@kernel
def commit_all(tables: Tables, opponents: Opponents, setups: Records, states: Records) -> None:
    """Draw the plans that `advance` did not find."""
    tables, opponents = lean((tables, opponents))
    for state in states:
        _commit(tables, opponents, setups[state.setup], state)


@inlined
def _restart(tables: Tables, setups: Records, state: Any) -> None:
    state.setup = random_below(state, len(setups))
    setup = setups[state.setup]
    state.life_a, state.life_b = setup.life_a, setup.life_b
    state.stage = draw_or_take(tables.rows, tables.slots, setup.opening, state)
    if setup.scattered and random_below(state, SHARES) < setup.scattered:
        state.life_a = 1 + random_below(state, setup.life_a)
        state.life_b = 1 + random_below(state, setup.life_b)
        state.stage = setup.first_stage + random_below(state, setup.stages)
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
        told_yes = row + branch_of(first, True)
        state.yes, state.no = draw_two(opponents.rows, opponents.slots, told_yes, told_yes + 1, state)
    return True


@inlined
def _playable(choice: int, barred: int, choices: int, state: Any) -> int:
    """A spent card gives way to one drawn evenly from the rest."""
    while barred >> choice & 1:
        choice = np.int64(random_below(state, choices))  # pyright: ignore[reportAssignmentType]
    return choice


@inlined
def _act(tables: Tables, setup: Any, state: Any, actions: Records) -> None:
    """Name a move, or else draw the round's outcome."""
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
        state.branch = branch_of(guess, opens_with(state.yes, guess, moves))
        state.end = TRUNCATED * (state.steps >= setup.steps)
        return

    theirs = state.yes if opens_with(mine, state.guess, moves) else state.no
    a, b = (mine, theirs) if acting == A else (theirs, mine)
    if stage.barred_a | stage.barred_b:
        a, b = _playable(a, stage.barred_a, choices, state), _playable(b, stage.barred_b, choices, state)
    state.played_a, state.played_b = a, b
    state.outcome = draw(tables.rows, tables.slots, stage.outcomes + a * choices + b, state)


@inlined
def _end_round(tables: Tables, opponents: Opponents, setup: Any, state: Any, past: Records) -> int:
    """Gives A's reward."""
    rows, slots, outcome = tables.rows, tables.slots, tables.outcomes[state.outcome]
    a, b = state.played_a, state.played_b
    on_a, on_b = draw_two(rows, slots, outcome.first_a, outcome.first_b, state)
    life_a, life_b = state.life_a - on_a, state.life_b - on_b
    both_stand = min(life_a, life_b) > 0
    on_a, on_b = draw_two(rows, slots, outcome.second_a, outcome.second_b, state)
    life_a, life_b = max(life_a - both_stand * on_a, 0), max(life_b - both_stand * on_b, 0)
    a_hurt, b_hurt = life_a < state.life_a, life_b < state.life_b

    if setup.memories > 1:
        acting, choices = setup.learner, len(tables.choices)
        seen = (state.memory * choices + (b if acting == A else a)) * choices + (a if acting == A else b)
        blows = 2 * a_hurt + b_hurt if acting == A else 2 * b_hurt + a_hurt
        state.memory = opponents.changes[setup.changes + 4 * seen + blows]
    for ago in range(len(past) - 1, 0, -1):
        for what in range(4):
            past[ago, what] = past[ago - 1, what]
    if len(past):
        past[0, A], past[0, B], past[0, 2 + A], past[0, 2 + B] = a, b, a_hurt, b_hurt
    state.life_a, state.life_b = life_a, life_b
    state.stage = draw_or_take(rows, slots, outcome.stages, state)
    state.rounds += 1
    state.branch, state.yes = 0, UNPLANNED
    cut_short = (state.rounds >= setup.rounds) | (state.steps >= setup.steps)
    state.end = TERMINATED if min(life_a, life_b) == 0 else TRUNCATED * cut_short
    return int(life_b == 0) - int(life_a == 0)


@inlined
def _observe(tables: Tables, setup: Any, state: Any, side: int, past: Records, target: Singles) -> None:
    a, b = setup.lives_a + state.life_a, setup.lives_b + state.life_b
    # Without a branch, which the processor could not foresee.
    hidden = (state.branch > 0) & (tables.stages[state.stage].guesser != side)
    moment = max(state.branch, hidden * (tables.moments.shape[2] - 1))
    mine, theirs = tables.lives[a if side == A else b], tables.lives[b if side == A else a]
    end = copy_into(mine, target, 0, _LIFE_FEATURES)
    end = copy_into(theirs, target, end, _LIFE_FEATURES)
    features = tables.moments[state.stage, side, moment]
    end = copy_into(features, target, end, len(features))
    if len(past) == 0:
        return
    for ago in range(min(len(past), state.rounds)):
        end = copy_into(tables.choices[past[ago, side]], target, end, tables.choices.shape[1])
        end = copy_into(tables.choices[past[ago, 1 - side]], target, end, tables.choices.shape[1])
        target[end], target[end + 1] = past[ago, 3 - side], past[ago, 2 + side]
        end += 2
    for place in range(end, len(target)):
        target[place] = 0
