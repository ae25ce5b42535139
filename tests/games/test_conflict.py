"""The conflict's rules and words, by cases that were worked out from the rules alone."""

import pytest

from touche import load_duel, make_agent, solve
from touche.agents.view import View
from touche.games.conflict import ConflictPosition
from touche.rules.position import A, B
from touche.rules.rolling import RecordingRoller
from touche.rules.rounds import Round, play_round

ANN, BOB = {"name": "Ann", "disposition": 6, "dice": 5}, {"name": "Bob", "disposition": 8, "dice": 5}


def conflict(rule="", ann=ANN):
    return load_duel("conflict", ann, BOB, None, rule.split())


def after(duel, position, moves, successes):
    roller = RecordingRoller(lambda roll: successes[roll.side])
    position = duel.play(ConflictPosition(*position), tuple(moves.split()), roller)
    return position, [(rolled.roll.side, len(rolled.roll.dice)) for rolled in roller.rolls]


@pytest.mark.parametrize(
    ("rule", "moves", "successes", "expected"),
    [
        ("", "attack attack", (2, 3), (1, 2, 0, 0)),
        ("attacks=versus", "attack attack", (2, 3), (3, 4, 0, 0)),
        ("", "attack defend", (3, 1), (4, 2, 0, 0)),
        ("", "attack defend", (1, 4), (4, 7, 0, 0)),
        ("", "attack defend", (2, 2), (4, 4, 0, 0)),
        ("", "attack feint", (2, 5), (4, 2, 0, 0)),
        ("", "attack maneuver", (1, 2), (4, 4, -1, 0)),
        ("", "attack maneuver", (1, 3), (4, 4, 0, 2)),
        ("", "attack maneuver", (1, 5), (4, 4, -1, 2)),
        ("", "defend defend", (3, 5), (4, 6, 0, 0)),
        ("regroup=1", "defend defend", (3, 2), (5, 4, 0, 0)),
        ("regroup=1", "defend defend", (5, 5), (6, 7, 0, 0)),
        ("regroup=1", "defend maneuver", (4, 3), (5, 4, 0, 0)),
        ("", "defend maneuver", (5, 0), (6, 4, 0, 0)),
        ("", "defend feint", (5, 3), (1, 4, 0, 0)),
        ("", "feint feint", (3, 2), (4, 3, 0, 0)),
        ("", "feint maneuver", (3, 2), (4, 1, 0, 2)),
        ("", "maneuver maneuver", (3, 1), (4, 4, 1, -1)),
    ],
)
def test_a_pair_of_actions_at_dispositions_of_4(rule, moves, successes, expected):
    assert after(conflict(rule), (4, 4), moves, successes)[0] == expected
    if "defend" not in moves:
        mirrored = after(conflict(rule), (4, 4), " ".join(moves.split()[::-1]), successes[::-1])[0]
        assert mirrored == (expected[1], expected[0], expected[3], expected[2])


def test_carried_dice_count_once_and_go_even_if_they_are_not_rolled():
    assert after(conflict(), (4, 4, 2, -1), "attack attack", (0, 0)) == ((4, 4, 0, 0), [(A, 7), (B, 4)])
    assert after(conflict(), (4, 4, 2, 0), "feint attack", (0, 0)) == ((4, 4, 0, 0), [(B, 5)])


def test_a_pool_of_no_dice_has_no_successes():
    duel = conflict(ann=ANN | {"attack": 1})
    assert after(duel, (4, 4, -1, 0), "attack defend", (1, 2)) == ((4, 6, 0, 0), [(B, 5)])
    played = play_round(duel, Round(ConflictPosition(4, 4, -1, 0)), (0, 0), lambda _: 4)
    assert "  Ann rolls 0 dice (1 - 1): 0 successes. No effect." in duel.words.after_choices(played)


@pytest.mark.parametrize(
    ("left", "score", "ending"),
    [
        ((6, -1), 1, "Ann wins the conflict, and owes no compromise."),
        ((3, 0), 0.75, "Ann wins the conflict, and owes a half compromise: 3 of 6 disposition lost."),
        ((0, 6), 0.125, "Bob wins the conflict, and owes a minor compromise: 2 of 8 disposition lost."),
        ((-2, 2), 0.375, "Bob wins the conflict, and owes a major compromise: 6 of 8 disposition lost."),
        ((0, -3), 0.5, "Both are out at once: the duel is a draw."),
    ],
)
def test_the_compromise(left, score, ending):
    position = ConflictPosition(*left)
    assert conflict("score=compromise").score(position) == score
    assert conflict().score(position) == (score if score == 0.5 else round(score))
    assert conflict().words.ending(position) == ending


def test_a_round_is_told_with_its_arithmetic():
    duel = conflict("regroup=1")
    rolls = iter([[6, 4, 5, 1, 2], 0, 5, 3, 4])
    choices = duel.choices.index("maneuver/defend/feint"), duel.choices.index("attack/defend/attack")
    played = play_round(duel, Round(ConflictPosition(4, 4)), choices, lambda _: next(rolls))
    assert list(duel.words.after_choices(played)) == [
        "First action: Ann's Maneuver meets Bob's Attack.",
        "  Ann rolls 5 dice: 6, 4, 5, 1, 2 = 3 successes, against 0. "
        "Margin 3: Ann has 2 dice more next and Bob has 1 die fewer next.",
        "  Bob rolls 5 dice: 0 successes, against 3. No effect.",
        "Second action: Ann's Defend meets Bob's Defend.",
        "  Ann rolls 7 dice (5 + 2): 5 successes, against 3. "
        "Margin 2, and 1 for regrouping: Ann rises to 6, the most.",
        "  Bob rolls 4 dice (5 - 1): 3 successes, against 3. Margin 0, and 1 for regrouping: Bob rises to 5.",
        "Third action: Ann's Feint meets Bob's Attack.",
        "  Ann has no roll against Attack.",
        "  Bob rolls 5 dice: 4 successes. Margin 4: Ann falls to 2.",
        "Ann scripted Maneuver/Defend/Feint, Bob scripted Attack/Defend/Attack.",
    ]
    assert duel.words.moment(played) == ("hits", "attack")


def test_the_bundled_sheets_differ_and_are_evenly_matched():
    solution = solve("conflict")
    assert solution.duel.stats[A] != solution.duel.stats[B]
    assert solution.value == pytest.approx(0.5, abs=0.015)


def test_the_bundled_styles_open_differently():
    duel = conflict()
    favourites = {}
    for style in ("berserker", "fencer", "trickster"):
        mix = make_agent(f"noble:skill=0,style={style}", duel).mix(View(duel, B, duel.start))
        favourites[style] = duel.openings[mix.reshape(4, -1).sum(axis=1).argmax()]
    assert (favourites["berserker"], favourites["fencer"]) == ("attack", "defend")
    assert favourites["trickster"] in ("feint", "maneuver")
