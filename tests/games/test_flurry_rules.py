from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from touche.games.flurry import Flurry
from touche.games.flurry.duel import FlurryPosition as Position
from touche.games.flurry.duel import card_winner
from touche.games.flurry.keys import FlurryRules
from touche.games.flurry.odds import lead_counts
from touche.rules.errors import InputError
from touche.rules.position import NOBODY, A, B
from touche.rules.rounds import begin_round, play_round
from touche.rules.sheet import Sheet

STRIKE, GRAPPLE, DEFLECT = range(3)
CARD_PAIRS = list(product(range(3), repeat=2))
LEVEL = (2, 2, 2), (3, 4, 5)


def flurry(a=(), b=(), **rules):
    return Flurry(Sheet("Garth", **dict(a)), Sheet("Karto", **dict(b)), FlurryRules(**rules))


def begun(duel, dice, at=None):
    return begin_round(duel, at or duel.start, lambda roll: dice[roll.side])


def hits(duel, dice):
    return duel.hits(*map(duel.tally, dice))


def bout(duel, dice, cards, effort=(), at=None):
    faces = list(effort)
    result = play_round(duel, begun(duel, dice, at), cards, lambda roll: [faces.pop(0) for _ in roll.dice])
    assert not faces
    return result


def last_line(duel, played):
    return list(duel.words.after_choices(played))[-1].strip()


def test_the_worked_example():
    duel, dice = flurry(), ((2, 5, 6), (1, 3, 5))
    assert (hits(duel, dice), begun(duel, dice).position.lead) == ((5, 2), 3)
    result = bout(duel, dice, (STRIKE, GRAPPLE))
    assert (last_line(duel, result), result.after) == ("Garth takes the bout 7 to 2.", Position(2, 1))


def test_which_card_beats_which():
    for high, low in [(STRIKE, GRAPPLE), (GRAPPLE, DEFLECT), (DEFLECT, STRIKE)]:
        assert (card_winner(high, low), card_winner(low, high), card_winner(low, low)) == (A, B, NOBODY)


def test_the_counts_of_each_lead():
    counts = [10_260, 7_260, 5_568, 2_911, 1_515, 660, 211, 60, 12, 1]
    assert lead_counts(flurry()) == {lead: counts[abs(lead)] for lead in range(-9, 10)}


def bout_odds(duel, pairs):
    odds = Counter()
    for (lead, count), cards in product(lead_counts(duel).items(), pairs):
        odds[duel.decide(lead, cards).winner] += Fraction(count, 46_656 * len(pairs))
    return odds


def test_how_often_even_play_ties():
    assert bout_odds(flurry(), CARD_PAIRS)[NOBODY] == Fraction(1783, 11664)


def test_how_often_the_cards_cannot_matter():
    duel = flurry()
    settled = sum(
        count
        for lead, count in lead_counts(duel).items()
        if len({duel.decide(lead, cards).winner for cards in CARD_PAIRS}) == 1
    )
    assert round(100 * settled / 46_656, 1) == 23.0


def test_how_often_always_winning_the_cards_wins_the_duel():
    odds = bout_odds(flurry(), [(STRIKE, GRAPPLE)])
    p = float(odds[A] / (odds[A] + odds[B]))
    assert round(100 * p * p * (3 - 2 * p), 1) == 95.3


@pytest.mark.parametrize(
    ("dice", "each", "once", "net"),
    [
        (((2, 5, 6), (3, 4, 4)), (4, 3), (4, 3), (4, 3)),
        (((2, 2, 2), (1, 1, 6)), (5, 2), (4, 2), (5, 2)),
        (((1, 1, 1), (6, 6, 6)), (0, 9), (0, 7), (0, 9)),
        (((1, 2, 2), (1, 1, 1)), (2, 0), (2, 0), (4, 0)),
        (((1, 1, 6), (1, 1, 3)), (2, 1), (2, 1), (2, 1)),
    ],
)
def test_fumbles(dice, each, once, net):
    assert [hits(flurry(fumbles=ruling), dice) for ruling in ("each", "once", "net")] == [each, once, net]


@pytest.mark.parametrize(
    ("lead", "cards", "replay", "by_cards"),
    [
        (0, (STRIKE, STRIKE), NOBODY, NOBODY),
        (-2, (STRIKE, GRAPPLE), NOBODY, A),
        (2, (STRIKE, DEFLECT), NOBODY, B),
        (3, (STRIKE, DEFLECT), A, A),
        (1, (STRIKE, DEFLECT), B, B),
    ],
)
def test_ties(lead, cards, replay, by_cards):
    assert flurry().decide(lead, cards).winner == replay
    assert flurry(ties="cards").decide(lead, cards).winner == by_cards


def test_a_tied_bout_counts_for_nobody():
    assert bout(flurry(damage="effort"), LEVEL, (STRIKE, STRIKE)).after == Position(2, 2)


@pytest.mark.parametrize(("bouts", "needed"), [(1, 1), (3, 2), (5, 3), (99, 50)])
def test_best_of(bouts, needed):
    duel = flurry(bouts=bouts)
    at = duel.start
    for _ in range(needed):
        assert duel.score(at) is None
        at = bout(duel, LEVEL, (GRAPPLE, STRIKE), at=at).after
    assert duel.score(at) == 0


def test_the_winning_cards_own_bonus_is_added():
    duel = flurry(card_bonus="5,3,1")
    assert [duel.decide(0, (card, (card + 1) % 3)).bonus for card in range(3)] == [(5, 0), (3, 0), (1, 0)]
    assert duel.decide(0, (STRIKE, DEFLECT)).bonus == (0, 1)


def test_with_hit_points_the_winner_rolls_its_own_effort():
    duel = flurry({"effort": "1d4-3"}, {"hp": 7, "effort": "2d8+1"}, end="hp")
    assert duel.start == Position(10, 7)
    assert bout(duel, LEVEL, (STRIKE, GRAPPLE), effort=[1]).after == Position(10, 6)
    last = bout(duel, LEVEL, (GRAPPLE, STRIKE), effort=[4, 5]).after
    assert (last.hp, duel.score(last)) == ((0, 7), 0)


def test_margin_damage_is_the_difference_in_hits():
    duel = flurry(end="hp", damage="margin", ties="cards")
    assert bout(duel, ((2, 5, 6), (1, 3, 5)), (STRIKE, GRAPPLE)).after == Position(10, 5)
    taken_on_cards = bout(duel, ((2, 2, 2), (2, 6, 6)), (STRIKE, GRAPPLE))
    assert last_line(duel, taken_on_cards) == "Garth takes the bout 5 to 5, on the cards."
    assert taken_on_cards.after == Position(10, 10)


@pytest.mark.parametrize(
    ("damage", "effort", "dealt"),
    [("effort", [6], ": 6 damage (1d6)."), ("margin", [], ": 2 damage."), ("coup", [], ".")],
)
def test_damage_ends_no_duel_of_bouts(damage, effort, dealt):
    duel = flurry(b={"hp": 1}, damage=damage)
    result = bout(duel, LEVEL, (STRIKE, GRAPPLE), effort)
    assert (last_line(duel, result), result.after) == (f"Garth takes the bout 5 to 3{dealt}", Position(2, 1))


@pytest.mark.parametrize("damage", ["none", "coup"])
def test_hit_points_need_damage(damage):
    with pytest.raises(InputError, match=r"damage: .*effort or margin"):
        flurry(end="hp", damage=damage)


def test_nobody_yields():
    duel = flurry({"hp": 10, "yield_at": 5}, end="hp")
    assert duel.score(Position(1, 10)) is None


def test_spent_cards_stay_down_through_ties_and_return_together():
    duel = flurry(cards="spent")
    at = bout(duel, LEVEL, (DEFLECT, DEFLECT)).after
    assert at == Position(2, 2, spent_a=(DEFLECT,), spent_b=(DEFLECT,))
    with pytest.raises(InputError, match="Karto: Deflect is spent"):
        bout(duel, LEVEL, (STRIKE, DEFLECT), at=at)
    at = bout(duel, LEVEL, (STRIKE, GRAPPLE), at=at).after
    assert at.spent == ((STRIKE, DEFLECT), (GRAPPLE, DEFLECT))
    assert bout(duel, LEVEL, (GRAPPLE, STRIKE), at=at).after == Position(1, 1)


def test_each_side_rolls_its_own_number_of_dice():
    duel = flurry({"dice": 1}, {"dice": 4})
    assert begin_round(duel, duel.start, lambda roll: roll.dice).position.lead == 2 - 8
    assert sum(lead_counts(flurry({"dice": 20}, {"dice": 19})).values()) == 6**39


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"fumbles": "once", "ties": "cards", "bouts": 5, "damage": "margin"},
        {"end": "hp", "fumbles": "net", "card_bonus": (3, 0, 1)},
        {"end": "hp", "damage": "margin", "ties": "cards"},
        {"end": "hp", "cards": "spent"},
    ],
    ids=str,
)
def test_the_odds_are_what_playing_every_roll_gives(rules):
    duel = flurry({"dice": 2, "hp": 3, "effort": "1d4+2"}, {"dice": 1, "hp": 5, "effort": "1d4-1"}, **rules)
    odds = duel.odds
    throws = [(faces[:2], faces[2:]) for faces in product(range(1, 7), repeat=3)]
    for spent in {stage.spent for stage in duel.stages}:
        at = duel.start._replace(spent_a=spent[A], spent_b=spent[B])
        played = Counter()
        for throw, cards, face in product(throws, CARD_PAIRS, range(1, 5)):
            if cards[A] not in spent[A] and cards[B] not in spent[B]:
                result = play_round(duel, begun(duel, throw, at), cards, lambda _, face=face: [face])
                after, lead = result.after, result.position.lead
                played[lead, cards, max(after.hp_a, 0), max(after.hp_b, 0), after.spent] += 1 / 216 / 4

        stated = Counter()
        for (number, *cards, outcome), chance in zip(odds.transitions, odds.transition_chance, strict=True):
            stage = duel.stages[number]
            if stage.spent != spent:
                continue
            hands = duel.stages[odds.phase.tolist().index(odds.next_phase[outcome])].spent
            to_a, to_b = (odds.damage[side][odds.blows[outcome, side, 1]] for side in (A, B))
            for i, j in product(to_a.nonzero()[0], to_b.nonzero()[0]):
                key = stage.lead, tuple(cards), at.hp_a - i, at.hp_b - j, hands
                stated[key] += odds.chance[number] * chance * to_a[i] * to_b[j]
        assert dict(stated) == pytest.approx(dict(played), abs=1e-12)
