"""Every kind of agent in a game with no dice and no life, whose choices have two parts that must agree."""

from itertools import combinations, product

import numpy as np
import pytest
from agent_cases import all_views
from noble_cases import CHARACTERS, duel_of
from paper_reader import JoustMaster

from touche import InputError, grade, head_to_head, load_duel, make_agent
from touche.agents import Notes, Reveal, View, Views
from touche.agents.even_match import even_match
from touche.agents.nobles.handicap import find_handicap
from touche.agents.observations import Observer
from touche.app.card.page import make_card
from touche.sheets.style_files import load_style

ATTACKS = {"chief-pale", "fess-pale", "base"}
GUARDS = {"sinister-chief", "sinister-fess"}
FLOURISHES = {"helm", "dexter-chief", "dexter-fess"}


@pytest.fixture
def duel():
    return duel_of("joust")


def after(duel, mine, theirs):
    """The position after a first ride, and what the noble, who is B, was shown of it."""
    position = duel.play(duel.start, (theirs, mine), None)
    reveal = Reveal(
        duel.choices.index(mine), duel.choices.index(theirs), position.lead < 0, position.lead > 0
    )
    return position, reveal


def second_rides(duel):
    rides = (after(duel, *choices) for choices in product(duel.choices, repeat=2))
    return [(position, reveal) for position, reveal in rides if not position.fallen]


def test_the_styles_differ_from_each_other(duel):
    rides = second_rides(duel)

    def mixes(style, skill):
        noble = make_agent(f"noble:style={style},skill={skill}", duel)
        views = [View(duel, 1, at, memory=noble.remember(0, last)) for at, last in rides]
        return noble.mix_batch(Views.of(views))

    for skill, least in ((0, 0.3), (50, 0.1)):
        by_style = {style: mixes(style, skill) for style in (*CHARACTERS, "random")}
        for first, second in combinations(by_style, 2):
            distance = np.abs(by_style[first] - by_style[second]).sum(axis=1).mean() / 2
            assert distance > least, (skill, first, second)


@pytest.mark.parametrize(
    ("style", "mine", "theirs", "aims", "least"),
    [
        # Both miss, so nobody is hurt and nobody has won.
        ("berserker", "helm/shield-low", "helm/shield-low", ATTACKS, 0.8),
        ("fencer", "helm/shield-low", "helm/shield-low", GUARDS, 0.8),
        ("show-off", "helm/shield-low", "helm/shield-low", FLOURISHES, 0.8),
        ("creature-of-habit", "helm/shield-low", "helm/shield-low", {"dexter-chief"}, 0.8),
        ("trickster", "helm/shield-low", "helm/shield-low", {"chief-pale", "sinister-chief"}, 0.75),
        # The noble's lance breaks, so the noble is hurt and has lost.
        ("berserker", "base/shield-low", "helm/shield-low", ATTACKS, 0.95),
        ("creature-of-habit", "base/shield-low", "helm/shield-low", {"base"}, 0.8),
        # The foe loses the helm, so the foe is hurt and the noble has won.
        ("fencer", "helm/shield-low", "helm/steady-seat", ATTACKS, 0.75),
        ("show-off", "helm/shield-low", "helm/steady-seat", {"helm"}, 0.85),
    ],
)
def test_a_tell_is_true(duel, style, mine, theirs, aims, least):
    noble = make_agent(f"noble:style={style},skill=0", duel)
    position, reveal = after(duel, mine, theirs)
    mix = noble.mix(View(duel, 1, position, memory=noble.remember(0, reveal)))
    assert mix[[choice.split("/")[0] in aims for choice in duel.choices]].sum() >= least


@pytest.mark.parametrize("style", CHARACTERS)
def test_skill_places_the_floor(duel, style):
    lowest, middle, highest = (grade(f"noble:style={style},skill={n}", duel).floor for n in (0, 40, 100))
    assert highest == pytest.approx(0.5, abs=1e-6)
    assert (middle - lowest) / (highest - lowest) == pytest.approx(0.4, abs=0.01)


@pytest.mark.parametrize(
    ("style", "skill", "die"),
    [("show-off", 60, 100), ("trickster", 20, 6), ("berserker", 0, 100), ("creature-of-habit", 30, 100)],
)
def test_the_printed_page_is_the_graded_agent(duel, style, skill, die):
    card = make_card(duel, style, skill, die)
    agent, master = card.noble.agent, JoustMaster(card.html, duel)
    rides = second_rides(duel)[::7]
    third_rides = [(at._replace(ride=3), last) for at, last in rides]
    for at, last in [(duel.start, None), *rides, *(ride for ride in third_rides if ride[0] in duel.stages)]:
        mix = agent.mix(View(duel, 1, at, memory=agent.remember(0, last) if last else 0))
        printed = master.plan(at, last)
        assert [printed[choice] for choice in duel.choices] == pytest.approx(mix, abs=1e-12), (at, last)
    assert grade(agent, duel).floor == pytest.approx(card.noble.floor, abs=1e-9)


def test_a_policy_file_grades_the_same(duel, tmp_path):
    noble = make_agent("noble:style=trickster,skill=40", duel)
    noble.write_policy(tmp_path / "p.csv")
    assert grade(f"table:path={tmp_path / 'p.csv'}", duel).floor == pytest.approx(grade(noble, duel).floor)


def test_a_users_barred_seat_is_never_played(duel):
    agent = make_agent(lambda view: {"fess-pale/lean-left": 1}, duel)
    position, _ = after(duel, "base/shield-low", "helm/shield-low")
    view = View(duel, 1, position)
    played = {choice for choice, chance in zip(duel.choices, agent.mix(view), strict=True) if chance}
    assert played == {f"{aim}/steady-seat" for aim in ATTACKS | GUARDS | FLOURISHES}
    assert (view.hp, view.their_hp, view.lead) == (1, 1, -1)


def test_the_reader_names_and_punishes_a_habit(duel, tmp_path):
    def stubborn(view):
        return {"base/steady-seat": 1}

    reader = make_agent("reader:risk=0.3", duel)
    for _ in range(12):
        reader.new_duel()
        reader.observe(
            View(duel, 1, duel.start), Reveal(0, duel.choices.index("base/steady-seat"), True, False)
        )
    assert "aims at Base every time (12 of 12)" in reader.noticed()[0]
    reader.notes.save(tmp_path / "notes.json")
    assert Notes.load(tmp_path / "notes.json").rounds(duel) == reader.notes.rounds(duel)
    meeting = head_to_head(stubborn, reader, duel, duels=60)
    assert meeting.score + 2 * meeting.error < head_to_head(stubborn, "nash", duel).score


def test_both_seats_see_alike_and_no_two_views_look_the_same(duel):
    observer = Observer(duel)
    mine, theirs = ({row.tobytes() for row in observer.observe(all_views(duel, side))} for side in (0, 1))
    assert mine == theirs and len(mine) == len(duel.stages)
    assert abs(observer.moments).max() <= 1
    shorter = Observer(load_duel("joust", rules={"rides": 2}))
    assert shorter.names() == observer.names() and (shorter.moments[0] != observer.moments[0]).any()


def test_no_change_of_sheet_can_give_a_handicap(duel):
    handicap = find_handicap(duel, load_style("fencer"), 0.05)
    assert not handicap.reached and handicap.change is None


def test_what_it_lacks_is_said_plainly(duel):
    with pytest.raises(InputError, match=r"the joust has no bundled network\. Train one"):
        make_agent("ppo", duel)
    with pytest.raises(InputError, match="the joust has no generated nobles"):
        even_match("joust", "knight", seed=1)
