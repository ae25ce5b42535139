from dataclasses import replace

import pytest
from noble_cases import duel_of

from touche import head_to_head, load_duel, make_agent
from touche.agents.grading.matchup import rolled
from touche.agents.nobles.habits import Habits
from touche.agents.nobles.handicap import find_handicap, reach_of, read_share
from touche.agents.nobles.people import Person
from touche.agents.nobles.prospects import Prospects
from touche.rules.errors import InputError
from touche.sheets.style_files import load_style

STYLE = load_style("show-off")


def pair(duel, kind, skill):
    return Person(kind, Habits(STYLE, duel, 1)), make_agent(f"noble:skill={skill}", duel)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "kind", "wanted"),
    [
        ("flurry", "casual", 0.6),
        ("flurry", "watchful", 0.7),
        ("duelist", "casual", 0.55),
        ("duelist", "perfect", 0.7),
    ],
)
def test_the_chosen_skill_gives_the_chance(name, kind, wanted):
    duel = duel_of(name)
    found = find_handicap(duel, STYLE, wanted, kind)
    assert found.reached and found.change is None and found.wins == pytest.approx(wanted, abs=0.005)
    assert head_to_head(*pair(duel, kind, found.skill), duel).win == found.wins
    for other in (found.skill - 1, found.skill + 1):
        assert abs(head_to_head(*pair(duel, kind, other), duel).win - wanted) >= abs(found.wins - wanted)
    assert rolled(*pair(duel, kind, found.skill), 2000, 0).win == pytest.approx(wanted, abs=0.035)


def test_the_three_kinds_of_player():
    duel = duel_of("flurry")
    casual, watchful, perfect = (
        Prospects(duel, STYLE).wins(kind, 0) for kind in ("casual", "watchful", "perfect")
    )
    assert perfect == pytest.approx(0.5) and perfect + 0.1 < casual < watchful - 0.1
    duel = duel_of("duelist")
    person, noble = pair(duel, "perfect", 30)
    assert head_to_head(person, noble, duel).win == pytest.approx(head_to_head("nash", noble, duel).win)
    assert Prospects(duel, STYLE).wins("casual", 100) < Prospects(duel, STYLE).wins("perfect", 100) - 0.03


@pytest.mark.slow
@pytest.mark.parametrize(
    ("duel", "wanted", "keys"),
    [
        (load_duel("duelist", hp=(6, 6)), 0.9, ["hp"]),
        (load_duel("duelist", hp=(6, 6)), 0.2, ["hp"]),
        (load_duel("flurry"), 0.9, ["dice"]),
        (load_duel("flurry", {"yield_at": 3}, {}, {"end": "hp"}, hp=(4, 4)), 0.15, ["hp", "dice"]),
    ],
)
def test_out_of_reach_gives_the_smallest_change_that_does_it(duel, wanted, keys):
    def changed(side, key, by):
        sheet = duel.sheets[side]
        if getattr(sheet, key) + by <= (sheet.yield_at if key == "hp" else 0):
            return duel
        return replace(duel, **{"ab"[side]: sheet.changed(**{key: getattr(sheet, key) + by})})

    found = find_handicap(duel, STYLE, wanted)
    wins = [head_to_head(*pair(duel, "casual", skill), duel).win for skill in range(0, 101, 25)]
    assert not found.reached and found.reach == pytest.approx((min(wins), max(wins)))
    side, key, was, to, _ = found.change
    assert find_handicap(changed(side, key, to - was), STYLE, wanted).wins == pytest.approx(wanted, abs=0.01)
    for by in range(1 - abs(to - was), abs(to - was)):
        for other in (changed(side, key, by) for side in (0, 1) for key in keys):
            low, high = reach_of(Prospects(other, STYLE), "casual")
            assert not low - 0.01 <= wanted <= high + 0.01


def test_a_chance_as_people_type_it():
    assert [read_share(text) for text in ("70%", "70", "0.7", "0,7", " 70 % ")] == pytest.approx([0.7] * 5)
    for text in ("150%", "101", "-1", "often", ""):
        with pytest.raises(InputError, match="such as 70%"):
            read_share(text)
