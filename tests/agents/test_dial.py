from itertools import pairwise

import numpy as np
import pytest
from agent_cases import all_views
from commands import STATUE
from noble_cases import CHARACTERS, duel_of

from touche import grade, load_duel, make_agent
from touche.agents.nobles.dial import Dial, read_skill
from touche.agents.nobles.habits import Habits
from touche.experiments.random_duels import random_duel
from touche.rules.errors import InputError
from touche.sheets.style_files import load_style


def floors(duel, style, seat, skills):
    """By the public grade. The nobles share one dial, which only saves time."""
    dial = Dial(Habits(load_style(style), duel, "ab".index(seat)))
    return [grade(dial.player(skill, "noble"), duel, seat=seat).floor for skill in skills]


def reached(found):
    return [100 * (floor - found[0]) / (found[-1] - found[0]) for floor in found]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "style", "seat"),
    [
        *(("flurry", style, "ba"[number % 2]) for number, style in enumerate(CHARACTERS)),
        ("garth karto", "fencer", "a"),
        ("garth karto", "berserker", "b"),
        ("knight count", "berserker", "a"),
        ("short knight count", "trickster", "b"),
        ("giant", "show-off", "a"),
        ("giant", "berserker", "b"),
        ("ogre", "fencer", "a"),
        ("ogre", "berserker", "b"),
    ],
)
def test_every_skill_is_true_and_the_floor_never_falls(caplog, name, style, seat):
    found = floors(duel_of(name), style, seat, range(101))
    assert reached(found) == pytest.approx(range(101), abs=1)
    assert found == sorted(found)
    assert not caplog.text
    assert (found[-1] - found[0] < 1e-3) == (name in ("giant", "ogre"))
    assert grade(f"noble:skill=37,style={style}", duel_of(name), seat=seat).floor == found[37]


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["duelist", "flurry"])
@pytest.mark.parametrize("seed", range(8))
def test_random_duels_are_true_or_say_why(caplog, variant, seed):
    skills = [0, 1, 30, 49, 50, 85, 99, 100]
    found = floors(random_duel(variant, seed, 3), CHARACTERS[seed % 5], "ab"[seed % 2], skills)
    assert all(later >= earlier - 1e-11 for earlier, later in pairwise(found))
    assert ("no room" in caplog.text) == (found[-1] - found[0] <= 1e-11)
    if "no room" not in caplog.text:
        for skill, got in zip(skills, reached(found), strict=True):
            assert (abs(got - skill) > 1) == (f"jumps past skill {skill}," in caplog.text)


@pytest.mark.slow
@pytest.mark.parametrize("style", ["berserker", "random"])
def test_a_jump_is_told_and_the_floor_still_never_falls(caplog, style):
    found = floors(duel_of("stalling"), style, "b", range(101))
    assert found == sorted(found)
    missed = {skill: got for skill, got in enumerate(reached(found)) if abs(got - skill) > 1}
    assert 90 in missed and min(missed) > 70
    for (skill, got), message in zip(missed.items(), caplog.messages, strict=True):
        assert f"jumps past skill {skill}," in message and message.endswith(f"is skill {got:.0f}.")
        assert abs(got - skill) == pytest.approx(min(abs(other - skill) for other in reached(found)))


def test_no_room_is_told(caplog):
    for style, duel in (("random", duel_of("flurry")), ("fencer", load_duel("duelist", STATUE, STATUE))):
        caplog.clear()
        assert grade(f"noble:style={style},skill=50", duel).floor == pytest.approx(0.5)
        assert "no room to move" in caplog.text and "0.5 at every skill" in caplog.text


def test_a_style_that_is_better_than_the_top_of_its_dial_is_told():
    duel = duel_of("duelist")
    dial = Dial(Habits(load_style("berserker"), duel, 1), make_agent("random", duel))
    assert dial.setting(70).floor == dial.lowest > dial.highest
    assert "is above that of skill 100" in dial.remark(70)


@pytest.mark.parametrize("name", ["spent", "touches"])
@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize(("style", "skill", "plain"), [("random", 0, "random"), ("show-off", 100, "nash")])
def test_the_ends_of_the_dial(name, side, style, skill, plain):
    duel = duel_of(name)
    noble = Dial(Habits(load_style(style), duel, side)).player(skill, "noble")
    views = all_views(duel, side, noble.memories)
    forgetful = type(views)(
        duel, side, views.life_a, views.life_b, views.stage, 0 * views.memory, views.branch
    )
    assert np.abs(noble.mix_batch(views) - make_agent(plain, duel, side).mix_batch(forgetful)).max() < 1e-15


def test_the_default_style_spans_default_flurry():
    assert grade("noble:skill=0", "flurry").floor < 0.25
    assert grade("noble:skill=100", "flurry").floor == pytest.approx(0.5, abs=1e-12)


def test_skill_words():
    words = "novice", "Apprentice", " competent", "VETERAN", "expert", "master", "35%", 12.4
    assert list(map(read_skill, words)) == [0, 20, 40, 60, 80, 100, 35, 12]
    assert make_agent("noble:skill=expert", duel_of("flurry")).name == "noble:skill=80,style=show-off"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("skill=101", "skill: .*Give 0 to 100"),
        ("skill=nan", "skill: .*Give 0 to 100"),
        ("skill=mastr", "skill: .*Did you mean 'master'"),
        ("style=berzerker", "style: .*Did you mean 'berserker'"),
        ("reads=false,risk=0.1", "reads: .*Write reads=true"),
        ("risk=2", "risk: .*from 0 to 1"),
    ],
)
def test_wrong_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        make_agent(f"noble:{options}", duel_of("flurry"))
