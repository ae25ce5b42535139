from itertools import combinations

import gymnasium as gym
import numpy as np
import pytest
from agent_cases import FORMS, all_views, fencer
from commands import ROOT, move_table

from touche import InputError, load_duel
from touche.agents import Reveal, View, Views
from touche.agents.observations import Observer
from touche.envs import DuelEnv, parallel_env
from touche.games.duelist.abilities import ABILITIES
from touche.games.duelist.duel import DuelistPosition

LEAST = {"hp": 1, "ac": 0, "bth": 0, "abilities": dict.fromkeys(ABILITIES, 1), "dice": 1}
MOST = {"hp": 1000, "ac": 100, "bth": 100, "abilities": dict.fromkeys(ABILITIES, 25), "dice": 20}
LEAST |= dict.fromkeys(("damage", "effort"), "1d2-100000")
MOST |= dict.fromkeys(("damage", "effort"), "100d1000+100000")


def opening(duel, side):
    """Its first observation, and in Flurry at a lead of 0."""
    return Observer(duel).observe(Views.of([View(duel, side, duel.start)]))[0]


@pytest.mark.slow
@pytest.mark.parametrize(("a", "b"), [(LEAST, MOST), (MOST, LEAST), (LEAST, LEAST), (MOST, MOST)])
@pytest.mark.parametrize(
    ("variant", "rules"),
    [
        ("duelist", {"prime_base": 0, "other_base": 100}),
        ("flurry", {"end": "hp", "card_bonus": "100,0,100"}),
        ("flurry", {"bouts": 99}),
    ],
)
def test_observations_stay_in_the_space_at_the_extremes(variant, rules, a, b):
    env = parallel_env(variant, a=a, b=b, rules=rules, history=1)
    assert all(seen in env.observation_space(side) for side, seen in env.reset(seed=0)[0].items())
    observer = Observer(env.view("a").duel)
    assert all(abs(table).max() <= 1 for table in (*observer.lives, observer.moments))
    assert all(len(np.unique(table, axis=0)) == len(table) for table in observer.lives)


def assert_all_differ(duels):
    for side in (0, 1):
        seen = {name: opening(duel, side) for name, duel in duels.items()}
        assert [(x, y) for x, y in combinations(seen, 2) if np.array_equal(seen[x], seen[y])] == []


def test_the_duelists_observation_shows_all_that_matters():
    sheets = [{"hp": 7}, {"ac": 17}, {"bth": 8}, {"yield_at": 1}, {"primes": ["con"]}]
    sheets += [{"damage": dice} for dice in ("1d6", "1d4+1", "2d4", "1d7+1")]
    sheets += [{"abilities": {ability: 13}} for ability in ABILITIES]
    rules = [{}, {"hit": "meet"}, {"guess": "off"}, {"prime_base": 11}, {"other_base": 17}]
    rules += [{key: True} for key in ("hit_needs_pass", "naturals", "counter_blocks")]
    rules += [{"end": "touches", "touches": touches} for touches in (1, 6)]
    assert_all_differ(
        {f"a {change}": load_duel("duelist", fencer(**change), fencer()) for change in sheets}
        | {f"b {change}": load_duel("duelist", fencer(), fencer(**change)) for change in sheets}
        | {str(change): load_duel("duelist", fencer(), fencer(), change) for change in rules}
    )


def test_flurrys_observation_shows_all_that_matters():
    sheets = [{"hp": 9}, {"dice": 4}, {"effort": "1d8"}, {"effort": "2d3"}]
    rules = [{}, {"fumbles": "once"}, {"fumbles": "net"}, {"ties": "cards"}, {"bouts": 5}, {"cards": "spent"}]
    rules += [{"card_bonus": bonus} for bonus in ("3,2,2", "2,3,2", "2,2,3")]
    rules += [{"end": "hp", "damage": damage} for damage in ("effort", "margin")]
    assert_all_differ(
        {f"a {change}": load_duel("flurry", change, {}, {"end": "hp"}) for change in sheets}
        | {f"b {change}": load_duel("flurry", {}, change, {"end": "hp"}) for change in sheets}
        | {str(change): load_duel("flurry", {}, {}, change) for change in rules}
    )


def test_a_designers_table_is_in_the_observation(tmp_path):
    text = (file := move_table(tmp_path, 3)).read_text(encoding="utf-8")
    duels = {}
    for old, new in [("", ""), ("['low cut']", "[]"), ('"defensive"', '"offensive"'), ('"dex"', '"cha"')]:
        file.write_text(text.replace(old, new), encoding="utf-8")
        duels[old] = load_duel("duelist", rules=file)
    assert_all_differ(duels)
    with pytest.raises(InputError, match="the same moves"):
        DuelEnv("duelist", rules=[file, "as-written"], opponent="random")


@pytest.mark.parametrize("form", FORMS)
def test_both_seats_see_alike_and_no_two_views_look_the_same(form, tmp_path):
    duel = FORMS[form](tmp_path)
    swapped = load_duel(duel.variant, duel.b, duel.a, duel.rules)
    mine, theirs = (
        {row.tobytes() for row in Observer(each).observe(all_views(each, side))}
        for each, side in ((duel, 0), (swapped, 1))
    )
    assert mine == theirs and len(mine) == len(all_views(duel, 0))


def test_features_have_their_documented_values():
    duel = load_duel("duelist", "knight", "count")
    view = View(duel, 0, DuelistPosition(5, 10, "a"), guess=3, answer=False)
    observer = Observer(duel)
    seen = observer.observe(Views.of([view]), [Reveal(1, 18, False, True)], history=2)[0]
    found = dict(zip(observer.names(2), seen.tolist(), strict=True))
    expected = {"my_life": 5 / 25, "their_next_blow_fells": 1 / 8, "their_blows_left": 10 / (10 + 4 * 6.5)}
    expected |= {"my_bth": np.tanh(9 / 20), "my_strike_check": np.tanh(5 / 20), "my_damage_most": 10 / 18}
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert {name for name, value in found.items() if value == 1} == {
        *("told_no", "named_thrust", "guess", "ago_1_taken"),
        *("ago_1_my_first_strike", "ago_1_my_second_parry"),
        *("ago_1_their_first_thrust", "ago_1_their_second_strike"),
    }


@pytest.mark.parametrize("seat", "ab")
@pytest.mark.parametrize("form", ["flurry", "margin", "yield", "eight moves"])
def test_an_environment_shows_what_the_observer_does(form, seat, tmp_path):
    duel, told = FORMS[form](tmp_path), []

    class Witness:
        def mix(self, view):
            return np.ones(len(view.choices)) / len(view.choices)

        def observe(self, view, reveal):
            told.append(reveal.mirrored())

    env = DuelEnv(duel.variant, duels=duel, seat=seat, opponent=Witness, history=3)
    observer, answers, longest = Observer(duel), 0, 0
    env.action_space.seed(0)
    observation, _ = env.reset(seed=0)
    for _ in range(200):
        view = env.view()
        assert np.array_equal(observation, observer.observe(Views.of([view]), told, 3)[0])
        answers, longest = answers + (view.guess is not None), max(longest, len(told))
        observation, _, ended, _, _ = env.step(env.action_space.sample())
        if ended:
            told.clear()
            observation, _ = env.reset()
    assert longest > 3 and bool(answers) == bool(duel.guesses)


@pytest.mark.parametrize("name", ["touche/Flurry-v0", "touche/Duelist-v0"])
def test_the_manual_names_every_feature(name):
    manual = (ROOT / "docs" / "reference" / "environments.md").read_text(encoding="utf-8")
    env = gym.make(name, history=1, opponent="random").unwrapped
    duel = load_duel("duelist" if "Duelist" in name else "flurry")
    placeholders = {"my": "WHO", "their": "WHO", "1": "K"}
    placeholders |= dict.fromkeys(duel.guesses or duel.choices, "MOVE" if duel.guesses else "CARD")
    patterns = {
        "_".join(placeholders.get(part, part) for part in n.split("_")) for n in env.observation_names
    }
    assert [pattern for pattern in patterns if f"`{pattern}`" not in manual] == []
