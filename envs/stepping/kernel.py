"""The compiled step of a batch of duels, for any game.

A round is sampled from the exact odds that the solver uses. With stage s and choices a and b, it draws

    an outcome from P(outcome | s, a, b),
    each side's damage in the first exchange, and in the second if both still stand,
    and the next stage from P(stage | the outcome's next phase).

Where the odds are a graph, it draws one edge for each exchange instead, and then the next stage. When the
duel ends, by a blow or by time, A's reward is twice A's score less 1.

One side is **acting**: the learner, or where both learn, the guesser if there is one and A otherwise. The
other side's plan for the round is fixed before the acting side's action is read. An acting guesser takes
two steps in a round: it names a move, and then it chooses.

The data, besides the `Tables` of `tables.py`:

    setups    [setup]                   a SETUP record for each combination of duel, seat and opponent
    states    [duel]                    a STATE record for each duel of the batch
    history   [duel, rounds ago, 4]     A's choice, B's choice, whether A was hit, whether B was
"""

from typing import Any, NamedTuple

import numpy as np

from ...agents.observations import LIFE, Singles
from ...rules.odds import Bools, Ints
from ...rules.odds.graph import A_IS_HIT, B_IS_HIT, HIT_CASES
from ...rules.position import A, B
from ...solver.branches import NO_GUESS, branch_of
from ...solver.jit import Records, copy_into, inlined, kernel, lean
from .draws import draw, draw_two, draw_unless_certain, random_below
from .tables import NOTHING_NEXT, Layout, Tables

# In place of the learner's side, where both sides learn.
BOTH = 2
# In place of a plan that has not been made.
UNPLANNED = -1
# What `advance` gives for an action that is outside the space.
BAD_ACTION = -1
# In place of a choice, after a step that ended no round.
NO_CHOICE = -1
# In place of the stage of a start, if it is to be drawn.
ANY_STAGE = -1
# A duel's status.
RUNNING, TERMINATED, TRUNCATED = range(3)
# The chance of an exploring start is a whole number out of this many.
CHANCE_UNITS = 2**20

_NO_OUTCOME = -1
_LIFE_FEATURES = len(LIFE)
# In a round of the history, a side's choice is at its own number, and whether it was hit is so much later.
_HIT = 2
HISTORY_FIELDS = 4

SETUP = np.dtype(
    [
        *((name, "i4") for name in Layout._fields),
        ("learner", "i4"),  # A side, or BOTH.
        ("max_rounds", "i4"),
        ("max_steps", "i4"),
        ("exploring_chance", "i4"),
        ("memories", "i4"),  # How many states the opponent's memory has.
        ("next_memory_start", "i4"),  # Where the opponent's part of `Opponents.next_memory` starts.
        ("plans_start", "i8"),  # Where its part of `Opponents.plans` starts.
    ],
    align=True,
)
STATE = np.dtype(
    [
        ("seed", "u8"),
        ("setup", "i4"),
        ("stage", "i4"),
        ("life_a", "i4"),
        ("life_b", "i4"),
        ("rounds", "i4"),
        ("steps", "i4"),
        ("memory", "i4"),  # The state of the opponent's memory.
        ("outcome", "i4"),  # That of the round which this step ends, if it ends one. In a graph it is 0.
        ("reward", "f4"),  # A's, for the last round.
        # The plan of the side that is not acting: its guess, and its choice for each answer.
        ("guess", "i2"),
        ("yes", "i2"),
        ("no", "i2"),
        # The last round: both choices, and whether it counts as a hit on each side.
        ("played_a", "i2"),
        ("played_b", "i2"),
        ("struck_a", "?"),
        ("struck_b", "?"),
        ("branch", "i2"),  # What an acting guesser has named and been told. See `solver/branches.py`.
        ("status", "i1"),
    ],
    align=True,
)


class Opponents(NamedTuple):
    """The strategies of all the opponents, as far as they are known.

    Attributes:
        plans: [opponent, A's life, B's life, memory, stage], flattened. The distribution of its choice
            there, or UNPLANNED. For a guesser it is that of the guess, and one for each branch follows it.
        spans: With `buckets`, those distributions. See `draws.py`.
        next_memory: [opponent, memory, its choice, the learner's, dealt, taken], flattened.
    """

    plans: Records
    spans: Records
    buckets: Records
    next_memory: Records


@kernel
def advance(
    tables: Tables,
    opponents: Opponents,
    setups: Records,
    states: Records,
    history: Records,
    actions: Ints,
    observations: Singles,
    rewards: Singles,
    terminated: Bools,
    truncated: Bools,
    revealed: Ints,
    stepping: bool,
) -> int:
    """Restart each duel that has ended, and if `stepping`, play `actions` in the others.

    It updates `states` and `history`, and fills `observations`, `rewards`, `terminated` and `truncated`.
    Actions, observations and rewards are indexed by duel and then by learner. It also fills `revealed`,
    which is [the first learner or the other side, duel], with the choices of a round that has just ended.

    Returns:
        How many duels have an opponent whose plan is not known yet, or BAD_ACTION, with nothing changed.
    """
    tables, opponents, setups, states, history = lean((tables, opponents, setups, states, history))
    actions, observations, rewards = lean((actions, observations, rewards))
    terminated, truncated, revealed = lean((terminated, truncated, revealed))
    if stepping and not _are_choices(actions, len(tables.opening_moves)):
        return BAD_ACTION

    # The work is split into short loops, so that the processor overlaps one duel's waits for memory with
    # the next duel's work.
    for duel in range(len(states)):
        state = states[duel]
        state.outcome = _NO_OUTCOME
        if state.status != RUNNING:
            _restart(tables, setups, state)
        elif stepping:
            _act(tables, setups[state.setup], state, actions[duel])

    for duel in range(len(states)):
        state = states[duel]
        setup = setups[state.setup]
        state.reward = 0
        choice_a = choice_b = NO_CHOICE
        if state.outcome != _NO_OUTCOME:
            _end_round(tables, opponents, setup, state, history[duel])
            choice_a, choice_b = state.played_a, state.played_b
        revealed[0, duel] = choice_b if setup.learner == B else choice_a
        revealed[1, duel] = choice_a if setup.learner == B else choice_b
        # Taking it from 0 gives a reward of 0 no sign.
        reward_a, reward_b = state.reward, 0 - state.reward
        terminated[duel] = state.status == TERMINATED
        truncated[duel] = state.status == TRUNCATED
        rewards[duel, 0] = reward_b if setup.learner == B else reward_a
        if setup.learner == BOTH:
            rewards[duel, B] = reward_b

    unplanned = 0
    for duel in range(len(states)):
        if not _draw_plan(tables, opponents, setups[states[duel].setup], states[duel]):
            unplanned += 1

    for learner in range(observations.shape[1]):
        for duel in range(len(states)):
            setup = setups[states[duel].setup]
            side = learner if setup.learner == BOTH else setup.learner
            _observe(tables, setup, states[duel], side, history[duel], observations[duel, learner])
    return unplanned


@kernel
def draw_plans(tables: Tables, opponents: Opponents, setups: Records, states: Records) -> None:
    """Draw the plans that `advance` did not know, once they have been added to `opponents`."""
    tables, opponents = lean((tables, opponents))
    for state in states:
        _draw_plan(tables, opponents, setups[state.setup], state)


@kernel
def restart_at(tables: Tables, setups: Records, states: Records, starts: Ints) -> None:
    """Restart duels from `starts`, which has for each setup both lives, the phase and the stage."""
    tables = lean(tables)
    for state in states:
        _restart(tables, setups, state)
        setup, start = setups[state.setup], starts[state.setup]
        state.life_a, state.life_b = start[0], start[1]
        state.stage = setup.first_stage + start[3]
        if start[3] == ANY_STAGE:
            state.stage = draw(tables.spans, tables.buckets, setup.start + start[2], state)


@inlined
def _are_choices(actions: Ints, choices: int) -> bool:
    for duel in range(actions.shape[0]):
        for learner in range(actions.shape[1]):
            if not 0 <= actions[duel, learner] < choices:
                return False
    return True


@inlined
def _restart(tables: Tables, setups: Records, state: Any) -> None:
    """Draw a setup, and begin its duel."""
    state.setup = random_below(state, len(setups))
    setup = setups[state.setup]
    state.life_a, state.life_b = setup.life_a, setup.life_b
    state.stage = draw_unless_certain(tables.spans, tables.buckets, setup.start, state)
    if setup.exploring_chance and random_below(state, CHANCE_UNITS) < setup.exploring_chance:
        state.life_a = 1 + random_below(state, setup.life_a)
        state.life_b = 1 + random_below(state, setup.life_b)
        state.stage = setup.first_stage + random_below(state, setup.stages)
    state.rounds = state.steps = state.memory = 0
    state.branch = NO_GUESS
    state.yes = UNPLANNED
    state.status = RUNNING


@inlined
def _draw_plan(tables: Tables, opponents: Opponents, setup: Any, state: Any) -> bool:
    """Draw the opponent's plan if one is due. Give False if its mix here is not known yet."""
    if state.yes != UNPLANNED or state.status != RUNNING or setup.learner == BOTH:
        return True
    stage = tables.stages[state.stage]
    lives = (state.life_a - 1) * setup.life_b + state.life_b - 1
    place = (lives * setup.memories + state.memory) * setup.stages + stage.number
    mix = opponents.plans[setup.plans_start + place]
    if mix == UNPLANNED:
        return False

    drawn = draw(opponents.spans, opponents.buckets, mix, state)
    if stage.guesser == 1 - setup.learner:
        state.guess = drawn
        if_yes, if_no = mix + branch_of(drawn, True), mix + branch_of(drawn, False)
        state.yes, state.no = draw_two(opponents.spans, opponents.buckets, if_yes, if_no, state)
    else:
        state.guess = 0
        state.yes = state.no = drawn
    return True


@inlined
def _playable(tables: Tables, state: Any, side: int, choice: Any) -> Any:
    """A side's choice if it is legal, or else one drawn evenly from those that are."""
    choice = np.int64(choice)
    while not tables.legal[state.stage, side, choice]:
        choice = random_below(state, len(tables.opening_moves))
    return choice


@inlined
def _act(tables: Tables, setup: Any, state: Any, actions: Records) -> None:
    """Take one step's actions: answer a guess, or else draw the round's outcome."""
    stage = tables.stages[state.stage]
    acting, mine = setup.learner, actions[0]
    if setup.learner == BOTH:
        acting = B if stage.guesser == B else A
        mine = actions[acting]
        if state.branch == NO_GUESS:
            state.yes = state.no = actions[1 - acting]
    other = 1 - acting
    state.steps += 1

    # A barred choice is replaced before any guess at it is answered, so that the answer is true.
    if stage.guesser == acting and state.branch == NO_GUESS:
        state.yes = state.no = _playable(tables, state, other, state.yes)
        guess = tables.opening_moves[mine]
        state.branch = branch_of(guess, tables.opening_moves[state.yes] == guess)
        state.status = TRUNCATED if state.steps >= setup.max_steps else RUNNING
        return
    if stage.has_barred and stage.guesser == other:
        mine = _playable(tables, state, acting, mine)

    theirs = np.int64(state.yes if tables.opening_moves[mine] == state.guess else state.no)
    choice_a, choice_b = (mine, theirs) if acting == A else (theirs, mine)
    if stage.has_barred:
        choice_a = _playable(tables, state, A, choice_a)
        choice_b = _playable(tables, state, B, choice_b)
    state.played_a, state.played_b = choice_a, choice_b
    state.outcome = 0
    if setup.first_edges == NOTHING_NEXT:
        pair = choice_a * len(tables.opening_moves) + choice_b
        outcomes = stage.outcomes + pair
        if stage.has_bands:
            outcomes += tables.outcome_shifts[setup.life_features_a + state.life_a]
            outcomes += tables.outcome_shifts[setup.life_features_b + state.life_b]
        state.outcome = draw(tables.spans, tables.buckets, outcomes, state)


@inlined
def _end_round(tables: Tables, opponents: Opponents, setup: Any, state: Any, history: Records) -> None:
    """Play out the round whose choices are known, and move on to the next."""
    if setup.first_edges == NOTHING_NEXT:
        is_over = _deal_blows(tables, setup, state)
    else:
        is_over = _follow_edges(tables, setup, state)
    if setup.memories > 1:
        _update_memory(opponents, setup, state, len(tables.opening_moves))
    if len(history) > 0:
        _update_history(history, state)

    state.rounds += 1
    state.branch = NO_GUESS
    state.yes = UNPLANNED
    is_cut_short = (state.rounds >= setup.max_rounds) | (state.steps >= setup.max_steps)
    status_if_open = TRUNCATED if is_cut_short else RUNNING
    state.status = TERMINATED if is_over else status_if_open


@inlined
def _deal_blows(tables: Tables, setup: Any, state: Any) -> bool:
    """Deal the damage of the outcome that was drawn, and draw the next stage. Give if the duel is over."""
    spans, buckets = tables.spans, tables.buckets
    stage, outcome = tables.stages[state.stage], tables.outcomes[state.outcome]
    damage_a, damage_b = draw_two(spans, buckets, outcome.first_a, outcome.first_b, state)
    life_a, life_b = state.life_a - damage_a, state.life_b - damage_b

    # The second exchange is drawn even if it does not count, since the processor could not predict a branch.
    both_stand = min(life_a, life_b) > 0
    damage_a, damage_b = draw_two(spans, buckets, outcome.second_a, outcome.second_b, state)
    life_a = max(life_a - both_stand * damage_a, 0)
    life_b = max(life_b - both_stand * damage_b, 0)
    state.life_a, state.life_b = life_a, life_b
    state.struck_a = outcome.struck_early_a | (both_stand & outcome.struck_a)
    state.struck_b = outcome.struck_early_b | (both_stand & outcome.struck_b)
    state.stage = draw_unless_certain(spans, buckets, outcome.next_stage + stage.next_round, state)
    state.reward = int(life_b == 0) - int(life_a == 0)
    if stage.is_last and min(life_a, life_b) > 0:
        state.reward = tables.final_rewards[setup.final_rewards + life_a * (setup.life_b + 1) + life_b]
        return True
    return min(life_a, life_b) == 0


@inlined
def _follow_edges(tables: Tables, setup: Any, state: Any) -> bool:
    """Draw an edge for each exchange, and then the next stage. Give whether the duel is over."""
    cell = (state.life_a - 1) * setup.life_b + state.life_b - 1
    edges = setup.first_edges + (cell * setup.stages + tables.stages[state.stage].number) * setup.first_pairs
    struck = landing = 0
    for exchange in range(len(tables.pairs)):
        pair = tables.pairs[exchange, state.played_a, state.played_b]
        landing, hits = divmod(draw(tables.spans, tables.buckets, edges + pair, state), HIT_CASES)
        struck |= hits
        edges = tables.landings[landing].next
        if edges == NOTHING_NEXT:
            break

    last = tables.landings[landing]
    state.life_a, state.life_b, state.reward = last.life_a, last.life_b, last.reward
    state.struck_a, state.struck_b = struck & A_IS_HIT != 0, struck & B_IS_HIT != 0
    # The odds do not say in what stage a duel ends, so it keeps its last one.
    if last.next != NOTHING_NEXT:
        state.stage = draw_unless_certain(tables.spans, tables.buckets, last.next, state)
    return last.next == NOTHING_NEXT


@inlined
def _update_memory(opponents: Opponents, setup: Any, state: Any, choices: int) -> None:
    """Tell the last round to an opponent with a finite memory, from its own side."""
    if setup.learner == A:
        its_choice, learners_choice = state.played_b, state.played_a
        dealt, taken = state.struck_a, state.struck_b
    else:
        its_choice, learners_choice = state.played_a, state.played_b
        dealt, taken = state.struck_b, state.struck_a
    place = (state.memory * choices + its_choice) * choices + learners_choice
    place = (place * 2 + dealt) * 2 + taken
    state.memory = opponents.next_memory[setup.next_memory_start + place]


@inlined
def _update_history(history: Records, state: Any) -> None:
    """Put the last round first, and move the others back by one."""
    for ago in range(len(history) - 1, 0, -1):
        for field in range(HISTORY_FIELDS):
            history[ago, field] = history[ago - 1, field]
    history[0, A], history[0, B] = state.played_a, state.played_b
    history[0, _HIT + A], history[0, _HIT + B] = state.struck_a, state.struck_b


@inlined
def _observe(tables: Tables, setup: Any, state: Any, side: int, history: Records, target: Singles) -> None:
    """Write a side's observation into `target`, in the order of `Observer.names`."""
    row_a = setup.life_features_a + state.life_a
    row_b = setup.life_features_b + state.life_b
    end = copy_into(tables.life_features[row_a if side == A else row_b], target, 0, _LIFE_FEATURES)
    end = copy_into(tables.life_features[row_b if side == A else row_a], target, end, _LIFE_FEATURES)

    # A guesser's moment is its branch. The side that waits for it may not know that, and has the last moment.
    # This is arithmetic and not an `if`, because the processor could not predict the branch.
    is_waiting = (state.branch != NO_GUESS) & (tables.stages[state.stage].guesser != side)
    moment = max(state.branch, is_waiting * (tables.moment_features.shape[2] - 1))
    features = tables.moment_features[state.stage, side, moment]
    end = copy_into(features, target, end, len(features))
    if len(history) == 0:
        return

    other = 1 - side
    width = tables.choice_features.shape[1]
    for ago in range(min(len(history), state.rounds)):
        end = copy_into(tables.choice_features[history[ago, side]], target, end, width)
        end = copy_into(tables.choice_features[history[ago, other]], target, end, width)
        target[end] = history[ago, _HIT + other]
        target[end + 1] = history[ago, _HIT + side]
        end += 2
    for place in range(end, len(target)):
        target[place] = 0
