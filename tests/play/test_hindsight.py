"""The review against the noble who was really faced, and its opening sentences."""

import re
from random import Random

import pytest
from table_cases import Seated, small

from touche import load_duel, solve
from touche.agents.seat import Seat
from touche.play.review import against_perfect_play, review_of, verdict
from touche.rules.match import reveal_of
from touche.sheets.style_files import styles
from touche.solver.branches import NO_GUESS, branch_of

DUELS = {"duelist": small("duelist", hp=6), "flurry": small("flurry"), "joust": small("joust")}


def reviewed(seated, solution):
    return review_of(seated.playthrough, solution, seated.sitting.npc)


@pytest.mark.parametrize("name", DUELS)
def test_the_parts_that_are_told_add_up_and_agree_with_the_advice(name):
    duel, solution = DUELS[name], solve(DUELS[name])
    for seed, npc in enumerate(["noble:skill=10", "noble:skill=10", "nash", None]):
        seated = Seated(duel, npc, seed=seed)
        seated.finish(Random(seed))
        review = reviewed(seated, solution)
        first, *rest = verdict(duel, review)
        start, now = map(int, re.search(r"from (\d+)% to (\d+)%", first).groups())
        parts = re.findall(r"(added|took away) (\d+)%", first)
        assert start + sum(int(size) * (1 if way == "added" else -1) for way, size in parts) == now
        assert "to do differently" in " ".join(rest)
        assert len(review.faced) == (len(review.turns) if seed < 2 else 0)
        # The best answer to any noble is at least as good as perfect play.
        assert all(faced.cost >= 0 and faced.play + faced.cost > -1e-9 for faced in review.faced)


@pytest.mark.parametrize("name", DUELS)
def test_advice_gives_two_chances_that_could_both_be(name):
    duel, solution, told = DUELS[name], solve(DUELS[name]), []
    for seed, npc in enumerate(["noble:skill=0", None] * 4):
        seated = Seated(duel, npc, seed=seed)
        seated.finish(Random(seed))
        review = reviewed(seated, solution)
        outlooks = [each for turn in review.turns for each in turn.outlooks]
        outlooks += [faced.outlook for faced in review.faced]
        assert all(-1e-9 <= chosen <= best <= 1 + 1e-9 for chosen, best in outlooks)
        told += re.findall(r"at ([\d.]+)% rather than ([\d.]+)%", " ".join(verdict(duel, review)))
    assert told and all(float(chosen) < float(best) <= 100 for best, chosen in told)


@pytest.mark.parametrize("guesser", [0, 1])
def test_a_guesser_who_learns_the_opening_is_judged_against_that_opening(guesser):
    seated = Seated(small("duelist", {"guess": "confirm"}, hp=6), None, typed=(0, 1))
    first_round = [("sp", "ss", "20", "1", "1", "20"), ("ss", "sp", "1", "20", "1", "20")][guesser]
    seated.type(*first_round, "ss", "strike", "ff", "1", "1")
    duel, solution = seated.sitting.duel, solve(seated.sitting.duel)
    played = seated.playthrough.rounds[1].round
    assert duel.guesser(played.position) == guesser
    # The foe's perfect mix is Strike/Strike alone, which is what was played.
    stage = solution.stage_at(played.position)
    assert stage.mix("ba"[guesser]) == {"strike/strike": pytest.approx(1)}
    score = stage.payoff(*played.choices)
    outlook = reviewed(seated, solution).turns[1].outlooks[guesser]
    assert outlook.chosen == pytest.approx(1 - score if guesser else score) and outlook.best > outlook.chosen


def test_a_duel_in_which_no_choice_cost_anything_is_not_put_down_to_play():
    duel = load_duel("flurry", {"dice": 1}, {"dice": 1}, {"bouts": 1})
    seated = Seated(duel, None, typed=(0, 1))
    seated.type("3", "3", "s", "g")
    first, _, advice = verdict(duel, reviewed(seated, solve(duel)))
    assert first.startswith("It came down to luck in guessing.") and "play" not in first
    assert "nothing for" in advice


def test_play_is_the_mean_over_all_that_the_noble_might_have_done():
    duel, solution, guessers = DUELS["duelist"], solve(DUELS["duelist"]), set()
    for seed, style in enumerate([*styles()] * 2):
        seated = Seated(duel, f"noble:skill=0,style={style}", seed=seed)
        seated.finish(Random(seed))
        seat = Seat(seated.sitting.npc.prepare().fresh(), Random())
        for played, faced in zip(seated.playthrough.rounds, reviewed(seated, solution).faced, strict=True):
            position, mine = played.round.position, played.round.choices[0]
            stage, plan = solution.stage_at(position), seat.player.entries(seat.view(position))
            seat.learn(position, reveal_of(duel, played.round, 1))
            guessers.add(duel.guesser(position))
            if duel.guesser(position) == 0:
                continue
            branches = {NO_GUESS, *(branch_of(g, duel.answer(g, mine)) for g in range(len(duel.guesses)))}
            mean = sum(e.chance * stage.payoff(mine, e.choice) for e in plan if e.branch in branches)
            assert faced.play == pytest.approx(mean - stage.value)
    assert guessers >= {0, 1}


def test_habits_are_told_but_the_nobles_only_once_the_duel_is_over():
    duel = small("flurry", {"bouts": 7})
    seated, solution = Seated(duel, "noble:skill=0"), solve(duel)
    seated.type("s", "s", "s")
    [shown] = reviewed(seated, solution).habits
    assert shown.startswith("The habit that Ann showed: Strike in 3 of 3 bouts")
    seated.type("yield")
    told, _ = reviewed(seated, solution).habits
    assert any(told.endswith(habit.told("Bob")) for habit in seated.sitting.style.habits)


def test_a_choice_that_could_change_nothing_is_not_praised():
    seated = Seated(small("flurry", {"bouts": 1}), "noble:skill=0,style=berserker", typed=(0, 1))
    seated.type("666", "111", "grapple")
    (habit,) = review_of(seated.playthrough, solve(seated.sitting.duel), seated.sitting.npc).habits
    assert habit.startswith("The habit that Bob showed, as in bout 1: Bob leans forward")


def test_a_lesson_is_not_told_twice():
    seated = Seated(load_duel("conflict"), "noble:skill=100", seed=4)
    seated.finish(Random(4))
    duel = seated.sitting.duel
    review = review_of(seated.playthrough, solve(duel), seated.sitting.npc)
    told = " ".join([*verdict(duel, review), *against_perfect_play(duel, review)])
    assert "Guard had the same thing to learn" in told and told.count("left Guard's chance") == 1
