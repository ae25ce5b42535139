"""Plain results, real dice from both sides at once, corrections, and the bonus for a stunt."""

from random import Random

import pytest
from commands import knight_with, output
from table_cases import GAMES, UNDO, Seated, play, small, state, stored

from touche import load_duel, solve
from touche.games.conflict import Conflict
from touche.games.files.guarding import guard
from touche.play.orders import read_answer
from touche.play.results import result_of, taken_back, typed_lines
from touche.play.review import chance_at, review_of
from touche.play.story import passages, present
from touche.play.stunts import expected_with_bonus
from touche.rules.errors import InputError

WITH_STUNTS = {
    "duelist": GAMES["duelist"],
    "flurry": GAMES["flurry"],
    "cards first": small("flurry", {"order": "cards-first"}),
    "conflict": load_duel("conflict", {"name": "Ann", "disposition": 9}, {"name": "Bob", "disposition": 9}),
}


def two_people(duel, *lines):
    seated = Seated(duel, None, typed=(0, 1))
    seated.type(*lines)
    return seated


def roll(seated, side, text):
    (need,) = (need for need in seated.playthrough.needs if need.side == side)
    return seated.do(read_answer(seated.playthrough, need, text))


def told(seated):
    return "\n".join(line for passage in passages(seated.sitting) for line in passage.lines)


def test_a_rounds_result_says_who_passed_who_hit_for_how_much_and_the_guess():
    seated = two_people(small("duelist"), "sp", "ss", "20", "1", "3", "20")
    assert result_of(seated.playthrough.duel, seated.playthrough.rounds[0]) == [
        "1. Ann's Strike passes, and hits for 3. Bob's Strike fails.",
        "2. Ann's Parry passes. Bob has stumbled.",
        "Ann earns the guess.",
    ]
    second = seated.type("ss", "feint", "pp", "1", "1").rounds[1]
    assert result_of(seated.playthrough.duel, second)[0] == "Ann guessed Feint, wrongly."


def test_the_terminal_shows_a_die_back_and_follows_the_hit_points():
    shown = play("duelist", "--dice", "both", typed="ss\n19\n1\n3\n")
    assert "(d20): 19\nCaptain's Strike: d20 19 + " in shown
    assert "Now: Captain 14 hp, Baron 10 hp.\nYour second check" in shown


@pytest.mark.parametrize(
    ("name", "choices", "dice", "shown"),
    [
        ("duelist", ("pp", "pp"), ("2", "3"), "Bob's Parry: d20 3 + 2 BtH = 5"),
        ("flurry", (), ("222", "156"), "Bob's flurry: 1, 5, 6 = 3 hits and 1 fumble."),
        ("conflict", ("aaa", "aaa"), ("1", "2"), "Bob's Attack: 2 successes."),
    ],
)
def test_either_side_may_type_first_and_is_shown_its_total(name, choices, dice, shown):
    in_turn, b_first = two_people(WITH_STUNTS[name], *choices, *dice), two_people(WITH_STUNTS[name], *choices)
    assert typed_lines(roll(b_first, 1, dice[1]))[0].startswith(shown)
    assert state(roll(b_first, 0, dice[0])) == state(in_turn.playthrough)


@pytest.mark.parametrize("name", WITH_STUNTS)
def test_any_roll_can_be_corrected_without_losing_the_other_sides(name):
    seated, rng, corrected = two_people(WITH_STUNTS[name], "bonus b +1"), Random(1), 0
    while seated.playthrough.score is None and corrected < 25:
        before = seated.step(rng)
        for side in (0, 1):
            if before.correctable(side):
                last = next(action for action in reversed(before.actions) if action["side"] == "ab"[side])
                after = seated.do({"kind": "correct", "side": "ab"[side]})
                assert ("dice", side) in [need[:2] for need in after.needs]
                assert "to be typed again" in taken_back(after)
                assert state(seated.do(last)) == state(before)
                assert seated.playthrough.bonus_left == before.bonus_left
                corrected += 1
    assert corrected > 5 and state(seated.service.open(1).playthrough) == state(seated.playthrough)


def test_a_correction_changes_a_finished_round_and_can_be_undone():
    seated = two_people(small("duelist"), "sp", "ss", "1", "2")
    before = state(seated.playthrough)
    assert seated.type("correct ann", "20", "4", "20").position.hp == (20, 16)
    for _ in range(4):
        seated.do(UNDO)
    assert state(seated.playthrough) == before
    assert taken_back(seated.playthrough) == "Undone: Ann's correction."
    assert taken_back(seated.type("ss")) == ""
    with pytest.raises(InputError, match="no typed roll to correct"):
        seated.type("correct ann")


def test_a_flurry_stands_once_a_card_is_chosen():
    with pytest.raises(InputError, match="no typed roll to correct"):
        two_people(small("flurry"), "222", "222", "s", "correct b")


def test_a_bonus_is_added_to_one_check_only():
    seated = two_people(small("duelist"), "bonus ann +3", "bonus ann 2", "pp", "ee", "8")
    assert "+ 5 stunt" in typed_lines(seated.playthrough)[0]
    assert seated.type("1", "8").bonus_left == (0, 0)
    first, second = seated.playthrough.rounds[0].round.exchanges
    assert first.after.passed == (True, False) and second.after.guesser == "none"
    assert told(seated).count("stunt") == 1 and "gives Ann +3 to the next check's total." in told(seated)


def test_a_bonus_is_added_to_a_flurrys_hits_beyond_any_lead_that_dice_give():
    seated = two_people(small("flurry"), "666", "222", "bonus bob +20", "s", "s")
    assert "Bob takes the bout 23 to 6" in told(seated) and seated.playthrough.position.hp == (1, 2)
    lines = [
        present(two_people(small("flurry"), "666", "111", *more).playthrough).lines
        for more in ((), ["bonus b 9"])
    ]
    assert ["no card" in " ".join(each).lower() for each in lines] == [True, False]


def test_a_conflicts_bonus_waits_for_a_roll_and_a_penalty_can_take_every_die():
    seated = two_people(WITH_STUNTS["conflict"], "bonus a +2", "fad", "aaa", "0")
    assert [len(need.roll.dice) for need in seated.playthrough.needs] == [5, 3]
    seated = two_people(WITH_STUNTS["conflict"], "bonus a -9", "aaa", "aaa")
    assert [need.side for need in seated.playthrough.needs] == [1]


def test_the_review_counts_a_bonus_as_a_ruling():
    duel = small("flurry", {"bouts": 1, "order": "cards-first"})
    review = review_of(two_people(duel, "bonus a +20", "s", "s", "222", "666").playthrough, solve(duel))
    assert (review.rulings, review.dice, review.now) == pytest.approx((0.5, 0, 1), abs=1e-6)


@pytest.mark.parametrize("duel", [small("duelist", hp=4), small("flurry", {"end": "hp"}, hp=4)], ids=str)
def test_without_a_bonus_its_reckoning_is_the_solvers(duel):
    solution = solve(duel)
    for _, _, played in Seated(duel).finish(Random(1)).rounds[:3]:
        expected = expected_with_bonus(duel, played, lambda position: chance_at(solution, position))
        assert expected == pytest.approx(solution.stage_at(played.position).payoff(*played.choices), abs=1e-6)


@pytest.mark.parametrize(
    ("name", "lines", "message"),
    [
        ("joust", ["bonus a +1"], "the joust has no dice"),
        ("duelist", ["bonus a 0"], "0 changes nothing"),
        ("duelist", ["bonus a"], r"Write it as: bonus Ann \+2"),
        ("duelist", ["bonus a 15", "bonus a 15"], r"come to \+30"),
    ],
)
def test_a_wrong_bonus_is_refused(name, lines, message):
    with pytest.raises(InputError, match=message):
        Seated(GAMES[name]).type(*lines)


def test_an_order_knows_the_roster_name_even_after_an_export(tmp_path):
    sheet = knight_with(tmp_path, "").rename(tmp_path / "gm-pet.toml")
    play("duelist", "count", sheet, typed="hp gm-pet 5\nbonus gm-pet -2\n")
    output("duels", "export", 1, tmp_path / "log.json")
    output("duels", "import", tmp_path / "log.json")
    output("resume", 2, typed="hp gm-pet +2\n")
    assert (stored(2).playthrough.position.hp_b, stored(2).playthrough.bonus_left) == (7, (0, -2))


def test_a_designers_game_takes_a_bonus_through_its_guards():
    class Brawl(Conflict):
        variant = "brawl"

    guard(Brawl)
    tiny = load_duel("conflict", *[{"disposition": 1, "dice": 1}] * 2)
    seated = two_people(Brawl(*tiny.sheets), "bonus b +2", "aaa", "aaa")
    assert [len(need.roll.dice) for need in seated.playthrough.needs] == [1, 3]
