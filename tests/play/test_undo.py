"""Undoing takes back what people did, and never what the computer drew."""

from itertools import product
from random import Random

import pytest
from table_cases import GAMES, UNDO, WITH_DICE, Seated, small, state

from touche.rules.errors import InputError
from touche.rules.rolling import faces_in


@pytest.mark.parametrize(
    ("name", "typed"), [*product(WITH_DICE, [(), (0,), (1,), (0, 1)]), ("joust", ())], ids=str
)
@pytest.mark.parametrize("npc", ["python:table_cases.Whim", None], ids=["npc", "people"])
def test_undo_returns_to_each_earlier_moment_and_redo_draws_nothing(name, typed, npc):
    npc = "random" if npc and name in ("spent", "joust") else npc
    seated, rng = Seated(GAMES[name], npc, typed=typed), Random(1)
    states = [state(seated.playthrough)]
    while seated.playthrough.score is None and len(states) < 25:
        states.append(state(seated.step(rng)))
    actions, events = seated.playthrough.actions, len(seated.playthrough.events)
    assert [state(seated.do(UNDO)) for _ in actions] == states[-2::-1]
    with pytest.raises(InputError, match="nothing to undo"):
        seated.do(UNDO)
    assert [state(seated.do(action)) for action in actions] == states[1:]
    assert len(seated.playthrough.events) == events + 2 * len(actions)
    assert state(seated.service.open(1).playthrough) == states[-1]


def test_another_choice_after_undo_meets_the_same_script_and_dice():
    seated = Seated(small("duelist", {"guess": "off"}), "python:table_cases.Whim")
    seated.type("ss", "ss")
    met = set()
    for script in ("pt", "ff", "ae", "ts", "ss"):
        seated.type("undo", "undo", script, script)
        met.add(
            tuple(
                (
                    each.round.choices[1],
                    *(faces_in(each.round.exchanges[0].rolls, side, "check")[0] for side in (0, 1)),
                )
                for each in seated.playthrough.rounds
            )
        )
    assert len(met) == 1


def test_a_mended_flurry_or_a_ruling_leaves_the_npcs_card():
    seated = Seated(small("flurry", {"end": "hp"}), "python:table_cases.Whim", typed=(0,))
    plan = seated.type("111").plan
    for hp in range(2, 12):
        assert seated.type("undo", "666", f"hp b {hp}", "undo").plan == plan
    assert sum(event["kind"] == "plan" for event in seated.playthrough.events) == 1


def test_a_plan_that_the_rules_now_forbid_is_replaced_and_then_comes_back():
    duel = small("duelist", {"naturals": True})

    def first_round(script, *dice):
        while seated.playthrough.actions:
            seated.do(UNDO)
        seated.type(script)
        while seated.playthrough.round == 1:
            need = seated.playthrough.needs[0]
            seated.type(dice[need.side] if need.roll.purpose == "check" else "1")
        return seated.playthrough

    for seed in range(20):  # until the NPC's second move can earn it the guess
        seated = Seated(duel, typed=(0, 1), seed=seed)
        if (guessing := first_round("pp", "1", "20")).guesser == 1:
            break
    assert guessing.plan.guess is not None
    assert first_round("pp", "1", "1").plan.guess is None
    assert first_round("pp", "1", "20").plan == guessing.plan
