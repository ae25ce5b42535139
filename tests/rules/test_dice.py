import icepool
import numpy as np
import pytest

from touche.rules.dice import Dice, parse_dice
from touche.rules.errors import InputError
from touche.rules.odds.blows import repeated_blows
from touche.rules.rolling import RecordingRoller, Roll, Rolled

d = icepool.d


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("d8", "1d8"),
        ("1D8 + 1", "1d8+1"),
        ("1d4−1", "1d4-1"),
        ("1d6+1d4", "1d6+1d4"),
        ("3", "3"),
        (3, "3"),
        ("1 point", "1"),
        ("2 Points", "2"),
        ("1-8", "1d8"),
        ("1–8", "1d8"),
        ("2-12", "2d6"),
        ("2-7", "1d6+1"),
        ("2 - 8", "2d4"),
        ("3-18", "3d6"),
        ("3-12", "3d4"),
        ("3-9", "2d4+1"),
        ("1-3", "1d3"),
        ("0-3", "1d4-1"),
        ("d%", "1d100"),
        (" 2 d 6\xa0+ 1 ", "2d6+1"),
        ("2+1d6-1", "1d6+1"),
        ("1d8-1d4", "1d8-1d4"),
        ("100d1000", "100d1000"),
    ],
)
def test_spellings(typed, plain):
    assert str(parse_dice(typed)) == plain
    assert parse_dice(plain) == parse_dice(typed)


@pytest.mark.parametrize(
    "typed", ["", "d", "1d", "1d8+", "1d8 2", "1d6x2", "1d6d4", "as bow", 1.5, True, None, [6]]
)
def test_what_is_not_dice_is_refused_with_an_example(typed):
    with pytest.raises(InputError, match=r"is not dice.*1d8\+2"):
        parse_dice(typed)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("101d6", "at most 100"),
        ("60d6-41d4", "at most 100"),
        ("999999999d6", "at most 100"),
        ("1d1001", "1,000 sides"),
        ("1-5000", "1,000 sides"),
        ("1d0", "no such dice"),
        ("0d6", "no such dice"),
        ("1d6+100001", "100,000"),
        ("8-1", "does not rise"),
    ],
)
def test_limits(typed, message):
    with pytest.raises(InputError, match=message):
        parse_dice(typed)


def capped(die, most):
    die = die.map(lambda total: min(total, most))
    return [float(die.probability(amount)) for amount in range(most + 1)]


def at_least_one(die):
    return die.map(lambda total: max(total, 1))


@pytest.mark.parametrize("most", [1, 5, 150])
@pytest.mark.parametrize(
    ("typed", "die"),
    [
        ("1d8+2", d(8) + 2),
        ("1d4-2", d(4) - 2),
        ("2d6", 2 @ d(6)),
        ("1d6+1d4", d(6) + d(4)),
        ("2d8-2d4+1", 2 @ d(8) - 2 @ d(4) + 1),
        ("20d12-30", 20 @ d(12) - 30),
        ("d%", d(100)),
        ("3", icepool.Die([3])),
        ("0", icepool.Die([0])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_odds_agree_with_icepool(typed, die, most):
    expected = capped(at_least_one(die), most)
    np.testing.assert_allclose(parse_dice(typed).damage_odds(most), expected, rtol=1e-12, atol=0)


def test_each_of_several_blows_deals_at_least_one():
    rows = repeated_blows(parse_dice("1d6-2").damage_odds(7), 3)
    assert rows[0].tolist() == [1, 0, 0, 0, 0, 0, 0, 0]
    for blows in (1, 2, 3):
        np.testing.assert_allclose(rows[blows], capped(blows @ at_least_one(d(6) - 2), 7), rtol=1e-12)


def test_a_roll_asks_for_each_die_and_keeps_its_arithmetic():
    dice, roller = parse_dice("2d6-1d4+1"), RecordingRoller(lambda roll: roll.dice)
    assert roller.damage(1, "damage", dice) == 9
    assert roller.rolls == [Rolled(Roll(1, "damage", 0, (6, 6, 4), dice), (6, 6, 4))]
    assert dice.read((6, 6, 4)) == ((6, 6, -4), 1)


def test_a_roll_deals_at_least_one():
    assert Dice(((1, 4),), -3).read([1]).total == 1
