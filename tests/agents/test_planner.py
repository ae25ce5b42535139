"""Agents with `observe` are exploited by planning ahead, and the bound stays true."""

import pytest

import touche
from touche.agents import View
from touche.agents.grading.best_reply import BestReply
from touche.agents.grading.machine import find_machine
from touche.agents.grading.planner import find_planner

FLURRY = touche.load_duel("flurry")
LONG_FLURRY = touche.load_duel("flurry", rules={"bouts": 7})
SHEET = {"name": "Al", "hp": 8, "ac": 12, "bth": 4, "damage": "1d4"}
DUELIST = touche.load_duel("duelist", SHEET, SHEET | {"name": "Bo"})
DEFLECT = 2


def twins(duel, states, step):
    """One agent, with `remember` and with `observe`. In its last state it always makes one choice."""
    perfect = touche.make_agent("nash", duel)

    def mix(view, state):
        if state == states - 1:
            return {view.choices[-1 if duel is DUELIST else 0]: 1}
        return (
            perfect.mix(View(duel, view.side, view.position, view.guess, view.answer))
            if duel is DUELIST
            else [1 / 3] * 3
        )

    class Remembers:
        memories = states

        def mix(self, view):
            return mix(view, view.memory)

        def remember(self, memory, reveal):
            return min(step(memory, reveal), states - 1)

    class Observes:
        state = 0

        def mix(self, view):
            return mix(view, self.state)

        def observe(self, view, reveal):
            self.state = min(step(self.state, reveal), states - 1)

    return Remembers, Observes


def grudge(state, reveal):
    return state + (reveal.theirs == DEFLECT)


@pytest.mark.slow
def test_a_grudge_is_found():
    remembers, observes = twins(FLURRY, 2, grudge)
    true, found = touche.grade(remembers, FLURRY), touche.grade(observes, FLURRY)
    assert true.exploitability == pytest.approx(0.382, abs=5e-4)
    assert not found.exact and 0.30 <= found.exploitability <= true.exploitability


@pytest.mark.parametrize(
    ("duel", "states", "step"),
    [
        (LONG_FLURRY, 4, grudge),
        (LONG_FLURRY, 3, lambda state, reveal: state + 1 if state == 2 or reveal.theirs == 1 else 0),
        (LONG_FLURRY, 5, lambda state, reveal: state + 1),
        (LONG_FLURRY, 2, lambda state, reveal: int(reveal.taken and reveal.mine == 1)),
        (DUELIST, 2, lambda state, reveal: state + (reveal.theirs == 7)),
    ],
    ids=["the third time", "twice running", "from round five", "after a loss with one card", "one script"],
)
def test_a_hidden_finite_memory_is_recovered(duel, states, step):
    remembers, observes = twins(duel, states, step)
    machine = find_machine(touche.make_agent(observes, duel), 8_000)
    assert machine.memories == states
    assert BestReply(machine).floor == pytest.approx(touche.grade(remembers, duel).floor, abs=1e-9)


def test_the_search_is_bounded():
    calls = []

    class Counter:
        def __init__(self):
            self.seen = [1, 1, 1]

        def mix(self, view):
            calls.append(view)
            return [count / sum(self.seen) for count in self.seen]

        def observe(self, view, reveal):
            calls.append(view)
            self.seen[reveal.theirs] += 1

    assert find_machine(touche.make_agent(Counter, FLURRY), 4_000).memories > 3
    assert len(calls) < 4_400


def test_an_agent_may_refuse_a_round_that_cannot_happen():
    class Strict:
        def mix(self, view):
            return {"strike": 1}

        def observe(self, view, reveal):
            assert reveal.mine == 0

    assert find_planner(touche.make_agent(Strict, FLURRY), 4_000) is None
    assert touche.grade(Strict, FLURRY, duels=40).exploitability > 0.2
