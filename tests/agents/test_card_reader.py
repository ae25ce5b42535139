import copy
import json
import pickle
from random import Random

import numpy as np
import pytest

from touche.agents import CardReader
from touche.agents.reading import card_reader as cards
from touche.games.flurry.duel import card_winner
from touche.rules.errors import InputError
from touche.rules.position import A, B

PAYOFF = np.array([[{A: 1, B: -1}.get(card_winner(a, b), 0) for b in range(3)] for a in range(3)])
TUNE = Random(5).choices(range(3), k=37)


def random_throws(count, seed=0):
    rng = Random(seed)
    return [(rng.randrange(3), rng.choice((0, 0, 1, 2))) for _ in range(count)]


def shown(throws):
    reader = CardReader()
    for throw in throws:
        reader.observe(*throw)
    return reader


def outlook(reader):
    return [*reader.mix(), *reader.predict()]


def play(habit, rounds, reader=None):
    """The reader's expected gain in each round. A habit sees the past, led by two made-up throws."""
    reader, rng, past, gains = reader or CardReader(), Random(0), [(0, 0), (0, 1)], []
    for _ in range(rounds):
        mix, theirs = reader.mix(), habit(past)
        gains.append(mix @ PAYOFF[:, theirs])
        past.append((rng.choices(range(3), mix.tolist())[0], theirs))
        reader.observe(*past[-1])
    return np.array(gains)


HABITS = {
    "one card": lambda past: 2,
    "a cycle": lambda past: (past[-1][1] + 1) % 3,
    "copying": lambda past: past[-1][0],
    "beating the card before last": lambda past: (past[-2][0] - 1) % 3,
    "staying after a win": lambda past: (past[-1][1] + int(PAYOFF[past[-1]] >= 0)) % 3,
    "a long tune": lambda past: TUNE[len(past) % len(TUNE)],
}


@pytest.mark.parametrize("name", HABITS)
def test_a_habit_is_learned(name):
    assert play(HABITS[name], 150)[100:].mean() > 0.9


def test_a_change_of_habit_is_followed():
    reader = CardReader()
    play(HABITS["a cycle"], 300, reader)
    assert play(HABITS["copying"], 80, reader)[40:].mean() > 0.8


def test_it_claims_nothing_of_even_play():
    reader, rng, chances, gain = CardReader(), Random(1), [], 0
    for _ in range(1500):
        theirs = rng.randrange(3)
        chances.append(reader.predict()[theirs])
        gain += reader.mix() @ PAYOFF[:, theirs]
        reader.observe(rng.randrange(3), theirs)
    assert abs(gain / 1500) < 0.06
    assert -np.log(chances).mean() == pytest.approx(np.log(3), abs=0.03)


def test_a_bias_is_predicted_at_its_size():
    reader, forecasts = CardReader(), []
    for throw in random_throws(1000):
        reader.observe(*throw)
        forecasts.append(reader.predict())
    assert np.sum(forecasts, axis=1) == pytest.approx(1)
    assert np.mean(forecasts[200:], axis=0) == pytest.approx([0.5, 0.25, 0.25], abs=0.04)


def test_it_falls_back_to_even_play_against_one_who_sees_its_mix():
    reader = CardReader()
    gains = play(lambda _: int((reader.mix() @ PAYOFF).argmin()), 400, reader)
    assert gains[:15].sum() > -12
    assert -(30 + 0.03 * 400) <= gains.sum() < 0
    assert play(HABITS["one card"], 150, reader)[100:].mean() > 0.9


def test_no_card_is_special():
    reader, turned = CardReader(), CardReader()
    assert outlook(reader) == pytest.approx([1 / 3] * 6)
    for mine, theirs in random_throws(200):
        reader.observe(mine, theirs)
        turned.observe((mine + 1) % 3, (theirs + 1) % 3)
        assert turned.mix() == pytest.approx(np.roll(reader.mix(), 1))
        assert turned.predict() == pytest.approx(np.roll(reader.predict(), 1))


@pytest.mark.parametrize("count", [0, 3, 100, 101, 270])
def test_restored_and_copied_readers_are_identical_and_independent(count, monkeypatch):
    monkeypatch.setattr(cards, "MOST_THROWS", 100)
    monkeypatch.setattr(cards, "KEPT_THROWS", 40)
    reader = shown(random_throws(count))
    twins = [CardReader.restore(json.loads(json.dumps(reader.state()))), copy.deepcopy(reader)]
    for throw in random_throws(70, seed=1):
        assert [outlook(twin) for twin in twins] == [outlook(reader)] * 2
        for each in (reader, *twins):
            each.observe(*throw)


def test_memory_is_bounded():
    throws = random_throws(cards.MOST_THROWS + 1)
    reader = shown(throws[:-1])
    fullest = len(pickle.dumps(reader))
    reader.observe(*throws[-1])
    assert len(pickle.dumps(reader)) < fullest < 400_000
    assert reader.state()["theirs"] == "".join(str(theirs) for _, theirs in throws[-cards.KEPT_THROWS :])


def test_a_state_of_the_first_format_opens():
    state = {"format": 1, "mine": "0120", "theirs": "2221"}
    assert outlook(CardReader.restore(state)) == outlook(shown([(0, 2), (1, 2), (2, 2), (0, 1)]))


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ([], "not a table"),
        ({}, "format: it is missing"),
        ({"format": True}, "format: true is not"),
        ({"format": 2}, "later release"),
        ({"format": 1, "mine": ""}, "theirs: it is missing"),
        ({"format": 1, "mine": [0], "theirs": "0"}, r"mine: \[0\] is not a text"),
        ({"format": 1, "mine": "000", "theirs": "031"}, "theirs: card 2 is '3'"),
        ({"format": 1, "mine": "000", "theirs": "00"}, "mine has 3 cards but theirs has 2"),
    ],
)
def test_a_damaged_state_is_refused(state, cause):
    with pytest.raises(InputError, match=cause):
        CardReader.restore(state)


@pytest.mark.parametrize("card", [3, -1, 0.5, True, None, "rock", float("nan")])
def test_a_bad_card_is_refused_and_not_remembered(card):
    reader = shown([(np.int64(1), np.int8(2))])
    with pytest.raises(InputError, match=r"mine: .* is not a card"):
        reader.observe(card, 0)
    with pytest.raises(InputError, match=r"theirs: .* is not a card"):
        reader.observe(0, card)
    assert reader.state() == {"format": 1, "mine": "1", "theirs": "2"}
