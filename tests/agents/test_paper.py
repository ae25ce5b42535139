"""The card's numbers: that the page says what was graded, and that this is near the noble."""

import random
from itertools import product

import numpy as np
import pytest
from commands import DUCHESS, MARSHAL, move_table
from paper_reader import GameMaster, Page

from touche.agents import make_agent
from touche.agents.grading.grade import grade
from touche.agents.paper.dice import as_faces
from touche.agents.paper.tuning import Tuner
from touche.agents.view import View
from touche.app.card.page import make_card
from touche.rules.match import Reveal
from touche.sheets import load_duel
from touche.sheets.style_files import styles
from touche.solver.branches import guess_of, is_yes

MOODY = {
    "prefers": {"offensive": 50},
    "habits": [
        {"when": ["lost", "hurt"], "play": "change", "chance": 0.9},
        {"when": ["ahead", "not-won"], "play": "copy"},
        {"when": ["behind", "foe-unhurt"], "play": "defensive"},
        {"when": ["not-lost", "foe-hurt"], "play": "switch"},
    ],
}
YIELDING = {"name": "Sam", "hp": 11, "ac": 16, "bth": 6, "damage": "1d6", "primes": ["str"], "yield_at": 3}
HOUSE_RULES = {"riposte": True, "double": "void", "wounded": 3, "rounds": 3, "on_time": "ahead"}
CARDS_FIRST = {"order": "cards-first", "stats": "hits", "card_bonus": [3, 2, 1], "end": "hp"}
DUELS = {
    "duelist": lambda _: load_duel("duelist", "knight", "count", hp=(7, 8)),
    "yield": lambda _: load_duel("duelist", "knight", YIELDING, {"guess": "off"}),
    "touches": lambda _: load_duel("duelist", rules={"end": "touches", "touches": 3}),
    "first blood": lambda _: load_duel("duelist", rules={"end": "touches"}),
    "two moves": lambda folder: load_duel("duelist", rules=move_table(folder, 2), hp=(5, 5)),
    "eight moves": lambda folder: load_duel("duelist", rules=move_table(folder, 8), hp=(5, 5)),
    "long": lambda _: load_duel("duelist", "knight", "count", {"guess": "off"}, hp=(61, 47)),
    "flurry": lambda _: load_duel("flurry", rules={"bouts": 5, "card_bonus": [3, 2, 1]}),
    "spent": lambda _: load_duel("flurry", rules={"cards": "spent"}),
    "margin": lambda _: load_duel("flurry", {"dice": 5}, {"dice": 2}, {"end": "hp", "damage": "margin"}),
    "no repeats": lambda _: load_duel("duelist", "knight", "count", {"repeats": False}, hp=(4, 4)),
    "house rules": lambda _: load_duel("duelist", "garth", "karto", HOUSE_RULES, hp=(4, 3)),
    "cards first": lambda _: load_duel("flurry", {"stat": 2}, {}, CARDS_FIRST),
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("form", "style", "skill", "die"),
    [
        ("duelist", "show-off", 60, 100),
        ("duelist", "creature-of-habit", 20, 6),
        ("duelist", "random", 0, 100),
        ("duelist", MOODY, 10, 6),
        ("yield", "fencer", 40, 100),
        ("yield", MOODY, 10, 100),
        ("touches", "creature-of-habit", 30, 100),
        ("first blood", "berserker", 100, 6),
        ("two moves", "trickster", 20, 6),
        ("eight moves", "trickster", 30, 100),
        ("eight moves", "show-off", 0, 6),
        ("long", "berserker", 60, 100),
        ("flurry", "creature-of-habit", 60, 100),
        ("flurry", MOODY, 0, 6),
        ("spent", "show-off", 40, 100),
        ("spent", "berserker", 0, 6),
        ("spent", "trickster", 0, 6),
        ("spent", MOODY, 20, 100),
        ("margin", "show-off", 20, 100),
        ("no repeats", "show-off", 60, 100),
        ("house rules", "fencer", 80, 100),
        ("cards first", MOODY, 20, 100),
    ],
    ids=lambda value: "moody" if value is MOODY else None,
)
def test_the_printed_page_is_the_graded_agent(tmp_path, form, style, skill, die):
    duel = DUELS[form](tmp_path)
    card = make_card(duel, style, skill, die)
    agent, master, chance = card.noble.agent, GameMaster(card.html, duel), random.Random(0)
    choices = range(len(duel.choices))
    for _ in range(400):
        at = duel.position(
            *(chance.randint(1, life) for life in duel.life), chance.randrange(len(duel.stages))
        )
        mine, theirs = (chance.choice(cards or choices) for cards in at.spent[::-1])
        last = Reveal(mine, theirs, *chance.choice([(True, False), (False, True), (False, False)]))
        last = None if not at.spent_b and chance.random() < 0.2 else last
        graded = {}
        for branch, choice, share in agent.entries(
            View(duel, 1, at, memory=agent.remember(0, last) if last else 0)
        ):
            guess = guess_of(branch)
            told = (duel.guesses[guess], is_yes(branch)) if guess >= 0 else (None, None)
            graded[*told, duel.choices[choice]] = share
            assert choice not in at.spent_b
        assert master.plan(at, last) == pytest.approx(graded, abs=1e-12), (at, last)
    assert grade(agent, duel).floor == pytest.approx(card.noble.floor, abs=1e-9)
    assert master.page.texts["floor"] == f"{card.noble.floor:.3f}"


def sample():
    """Every style with each pair, and every skill. Banding costs most at 100."""
    skills = (0, 20, 40, 60, 80, 100)
    for shift, pair in enumerate([("garth", "karto"), ("knight", "count")]):
        for number, style in enumerate(styles()):
            yield pair, style, skills[(number + 3 * shift) % 6]
    yield from product([("knight", "count")], ["show-off", "berserker"], [100])


@pytest.mark.slow
@pytest.mark.parametrize(("pair", "style", "skill"), list(sample()))
def test_a_d100_card_is_within_a_hundredth_of_the_noble(pair, style, skill):
    duel = load_duel("duelist", *pair)
    card = make_card(duel, style, skill)
    lowest, asked, highest = (grade(f"noble:style={style},skill={n}", duel).floor for n in (0, skill, 100))
    floor = grade(card.noble.agent, duel).floor
    assert abs(floor - asked) < 0.01
    assert card.figures["noble_floor"] == pytest.approx(asked)
    assert card.figures["true_skill"] == pytest.approx(100 * (floor - lowest) / (highest - lowest), abs=1e-4)
    assert Page(card.html).texts["true-skill"] == str(round(card.figures["true_skill"]))


@pytest.mark.parametrize("die", [100, 6])
@pytest.mark.parametrize("form", ["duelist", "flurry"])
@pytest.mark.parametrize("style", sorted(set(styles()) - {"random"}))
def test_a_novice_bears_out_every_tell(form, style, die):
    noble = make_card(DUELS[form](None), style, 0, die).noble
    assert [habit for habit, _ in noble.tells] == list(noble.agent.habits.style.tells)
    assert min(truth for _, truth in noble.tells) > 0.65


def test_a_tell_is_given_its_true_rate():
    card = make_card(load_duel("flurry"), "berserker", 50)
    wounded = card.noble.agent.duel.start._replace(hp_b=1)
    strikes = GameMaster(card.html, card.noble.agent.duel).plan(wounded, None)[None, None, "strike"]
    assert 0.4 < strikes < 0.9
    assert f"almost every time. True {strikes:.0%}." in Page(card.html).text


@pytest.mark.parametrize("style", ["show-off", "fencer", "trickster"])
def test_the_card_opens_much_as_the_noble_does(style):
    duel = load_duel("duelist", "knight", "count")
    players = make_card(duel, style, 40).noble.agent, make_agent(f"noble:style={style},skill=40", duel)
    card, noble = (player.mix(View(duel, 1, duel.start)).reshape(6, 6).sum(axis=1) for player in players)
    assert abs(card - noble).sum() / 2 < 0.15


def test_a_d6_plays_flurry_perfectly():
    assert make_card(load_duel("flurry"), skill=100, die="d6").noble.floor == pytest.approx(0.5)


def test_a_dial_without_room_has_no_true_skill():
    card = make_card(load_duel("flurry"), "random", 50)
    assert card.figures["true_skill"] is None
    assert "no room to move" in Page(card.html).text


def test_a_duel_that_can_stall_is_graded_truly():
    duel = load_duel("duelist", MARSHAL, DUCHESS, hp=(6, 6))
    noble = make_card(duel, "fencer", 90).noble
    assert grade(noble.agent, duel).floor == pytest.approx(noble.floor, abs=1e-9)


def test_faces_go_to_the_largest_remainders():
    chances = np.array([[0.45, 0.3, 0.25, 0], [0, 0, 0, 0], [1, 1, 1, 1]])
    assert as_faces(chances, 6).tolist() == [[3, 2, 1, 0], [0, 0, 0, 0], [2, 2, 1, 1]]


@pytest.mark.parametrize("wanted", [0.3, 0.47, 0.52, 0.58])
def test_grading_ahead_on_a_second_thread_finds_the_same_faces(wanted):
    fits = np.array([[0.5, 0.3, 0.2], [0.1, 0.1, 0.8], [0.9, 0.1, 0.0]])[:, None, None]

    def tuned(threads):
        tuner = Tuner(lambda faces: faces[0, 0, 0] / 100, wanted, 0.001, 100, 6, threads)
        faces, floor = tuner.tune(*fits, np.ones(1))
        return faces.tolist(), floor

    assert tuned(2) == tuned(1)
    assert abs(tuned(2)[1] - wanted) < abs(0.5 - wanted)
