"""The reader's risk bound, exactly and in rolled duels, and what it gains."""

import copy
from itertools import product

import numpy as np
import pytest
from noble_cases import duel_of

from touche import grade, head_to_head, load_duel, make_agent
from touche.agents import Reveal, View, Views
from touche.agents.grading.best_reply import BestReply
from touche.agents.grading.matchup import roll_duel, rolled
from touche.agents.grading.shadow import Shadow
from touche.agents.reading.reader import PATIENCE
from touche.solver.stage import against_each, best_plan


def primed(spec, duel, side=1, bait=0, rounds=12):
    """A reader who has seen nothing but one choice, in earlier duels."""
    reader = make_agent(spec, duel, side)
    for _ in range(rounds):
        reader.observe(View(duel, side, duel.start), Reveal(0, bait, False, False))
    reader.new_duel()
    return reader


def worst_case(reader, depth):
    """Its score against the best reply over its whole tree of histories, if it reads for `depth` rounds.

    After those it plays as its base does. Every blow must take one life. The reader's own budget and
    stage matrices are not consulted.
    """
    duel, side, odds = reader.duel, reader.side, reader.duel.odds
    reply = BestReply(reader.base)
    floors = reply.method.reply_values(1 - side, reader.base.row)

    def own(score):
        return score if side == 0 else 1 - score

    def worth(reader, view, choices, outcome, depth):
        life = np.array(duel.locate(view.position)[:2])
        for blows in odds.blows[outcome].T:
            if (life <= blows).any():
                return own(0.5 if (life <= blows).all() else float(life[0] > blows[0]))
        reveal = Reveal(choices[side], choices[1 - side], bool(blows[1 - side]), bool(blows[side]))
        memory, phase, (a, b) = reader.remember(view.memory, reveal), odds.next_phase[outcome], life - blows
        if depth == 0:
            return own(floors[a, memory * odds.phases + phase, b])
        later = reader.fresh()
        vars(later).update(
            {key: copy.copy(vars(reader)[key]) for key in ("budget", "_rounds", "_quiet_rounds", "_intents")}
        )
        later.observe(view, reveal)
        return value(later, a, b, phase, memory, depth)

    def value(reader, a, b, phase, memory, depth):
        total = 0.0
        for stage in np.flatnonzero(odds.phase == phase):
            view = View(duel, side, duel.position(a, b, stage), memory=memory)
            plan, payoffs = reader.plans(Views.of([view])).dense(odds)[0], np.zeros((odds.choices,) * 2)
            used, here = against_each(plan) > 0, odds.transitions[:, 0] == odds.table[stage]
            rows = odds.transitions[here].tolist()
            for (_, *choices, outcome), chance in zip(rows, odds.transition_chance[here], strict=True):
                if used[mine := choices[side], theirs := choices[1 - side]]:
                    payoffs[theirs, mine] -= chance * worth(reader, view, choices, outcome, depth - 1)
            total -= (
                odds.chance[stage] * best_plan(payoffs, plan, odds.legal[1 - side, stage], view.they_guess)[0]
            )
        return total

    return value(reader, *duel.life, 0, 0, depth)


def small_flurry(**rules):
    return load_duel("flurry", {"dice": 1}, {"dice": 1}, rules)


def small_duelist():
    """Three moves in a ring, so that perfect play is mixed, and a guess that can be earned."""
    moves = [
        {"name": "cut", "ability": "str", "nature": "physical", "stance": "offensive", "counters": ["trick"]},
        {"name": "trick", "ability": "dex", "nature": "mental", "stance": "switch", "counters": ["guard"]},
        {"name": "guard", "ability": "dex", "nature": "mental", "stance": "defensive", "counters": ["cut"]},
    ]
    return load_duel(
        "duelist", rules={"moves": moves, "end": "touches", "touches": 1, "counter_blocks": True}
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("duel", "spec", "side", "depth"),
    [
        (small_flurry(bouts=1), "reader:risk=0.05", 1, 3),
        (small_flurry(bouts=3), "reader:risk=0.03", 0, 2),
        (small_flurry(cards="spent"), "reader:risk=0.02", 1, 2),
        (small_flurry(), "noble:skill=50,reads=true,risk=0.02", 1, 2),
        (small_flurry(), "reader:risk=0", 1, 2),
        (small_duelist(), "reader:risk=0.004", 0, 2),
        (duel_of("touches"), "reader:risk=0.01", 1, 1),
    ],
)
def test_the_best_reply_takes_the_budget_and_no_more(duel, spec, side, depth):
    scores = []
    for bait in (0, len(duel.choices) - 1):
        reader = primed(spec, duel, side, bait)
        scores.append(worst_case(reader, depth))
    floor = grade(reader.base, duel, seat="ab"[side]).floor
    assert reader.assured == pytest.approx(floor - reader.risk, abs=1e-9)
    assert reader.assured - 1e-9 <= min(scores) <= floor - reader.risk / 2 + 1e-9


@pytest.mark.slow
@pytest.mark.parametrize(
    ("side", "options"), [(0, "style=trickster,risk=0.004"), (1, "style=berserker,risk=0")]
)
def test_the_best_reply_to_a_reading_noble_with_the_guess(side, options):
    duel = small_duelist()
    assert (duel.odds.next_phase[duel.odds.transitions[:, 3]] > 0).any()
    for bait in (0, 8):
        reader = primed(f"noble:skill=95,{options}", duel, side, bait)
        assert worst_case(reader, 2) >= reader.assured - 1e-9


def test_the_tree_search_catches_a_reader_who_overspends():
    reader = primed("reader:risk=0.03", small_flurry())
    reader.budget = 1
    assert worst_case(reader, 2) < reader.assured - 0.1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "spec"),
    [("flurry", "reader:risk=0.05"), ("flurry", "noble:skill=80,risk=0"), ("touches", "reader:risk=0.02")],
)
def test_a_shadow_that_has_baited_it_gains_no_more_than_the_budget(name, spec):
    reader = primed(spec, duel_of(name))
    found = rolled(Shadow(reader), reader, 150, 0)
    assert 1 - found.score > reader.assured - 2.5 * found.error


def test_that_shadow_does_beat_a_reader_without_a_budget():
    reader = primed("reader:risk=1", duel_of("flurry"))
    assert rolled(Shadow(reader), reader, 60, 0).score > 0.75


@pytest.mark.parametrize("holder", ["none", "a", "b"])
@pytest.mark.parametrize("spec", ["reader:risk=0.01", "noble:skill=60,risk=0.01"])
def test_the_budget_is_kept_honestly_with_the_guess(spec, holder):
    """Whatever the other plays, the budget changes as the mean floor does, and needs no rounding up to 0."""
    duel = duel_of("touches")
    reader, odds = primed(spec, duel, bait=7), duel.odds
    view, reply = View(duel, 1, duel.start._replace(guesser=holder)), BestReply(reader.base)
    plan, usual = (agent.plans(Views.of([view])).dense(odds)[0] for agent in (reader, reader.base))
    assert np.array_equal(plan, usual) == (holder == "a")
    floors = 1 - reply.method.reply_values(0, reader.base.row)
    stage, after = duel.locate(view.position)[2], np.zeros((36, 36))
    here = odds.transitions[:, 0] == odds.table[stage]
    for (_, a, b, outcome), chance in zip(odds.transitions[here], odds.transition_chance[here], strict=True):
        taken_a, taken_b = odds.blows[outcome, :, 1]
        memory = reader.remember(0, Reveal(b, a, taken_a > 0, taken_b > 0))
        ended = {(True, True): 0.5, (True, False): 1, (False, True): 0}.get((taken_a == 2, taken_b == 2))
        going = floors[2 - taken_a, memory * odds.phases + odds.next_phase[outcome], 2 - taken_b]
        after[b, a] += chance * (going if ended is None else ended)
    for theirs, mean in enumerate((against_each(plan) * after).sum(axis=0)):
        twin = reader.fresh()
        twin.observe(view, Reveal(0, theirs, False, False))
        gain = 0 if holder == "a" else mean - floors[2, odds.phase[stage], 2]
        assert twin.budget == pytest.approx(0.01 + gain, abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "style", "gain"),
    [("flurry", "trickster", 0.15), ("flurry", "berserker", 0.15), ("even", "berserker", 0.05)],
)
def test_it_gains_more_from_a_habit_than_perfect_play_does(name, style, gain):
    duel = duel_of(name)
    noble, reader = make_agent(f"noble:skill=0,style={style}", duel, "a"), make_agent("reader", duel)
    score = np.mean([roll_duel(noble, reader, seed).score for seed in range(300)])
    assert score < head_to_head(noble, "nash", duel).score - gain


def test_it_stops_reading_in_a_lull_until_the_next_blow():
    duel = duel_of("flurry")
    reader, view, reads = primed("reader", duel), View(duel, 1, duel.start), []
    for dealt in [False] * (PATIENCE + 1) + [True, False]:
        reads.append(not np.allclose(reader.mix(view), 1 / 3))
        reader.observe(view, Reveal(2, 0, dealt, False))
    assert reads == [True] * PATIENCE + [False, False, True]


def test_it_finishes_a_duel_that_it_is_winning():
    duel = duel_of("stalling")
    for side, script in product((0, 1), ("parry/parry", "feint/advance")):
        passive = make_agent(lambda view, script=script: {script: 1}, duel, 1 - side)
        reader = make_agent("reader:risk=1", duel, side)
        for seed in range(3):
            assert roll_duel(*sorted((passive, reader), key=lambda agent: agent.side), seed).score == 1 - side
