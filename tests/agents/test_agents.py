import json
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest
from agent_cases import FORMS, Moody, WatchingEcho, all_views
from commands import output, process, rules, saved

from touche import InputError, grade, load_duel, make_agent, solve
from touche.agents import AgentError, Reveal, View, Views
from touche.games.duelist.duel import DuelistPosition
from touche.games.flurry.duel import FlurryPosition

EVEN = [1 / 3] * 3
FLURRY = load_duel("flurry")
DUELIST = load_duel("duelist", "knight", "count", hp=(3, 3))
BOUT = View(FLURRY, 1, FlurryPosition(2, 1, lead=-2))
NAMING = View(DUELIST, 1, DuelistPosition(3, 2, "b"))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return tmp_path


@pytest.mark.parametrize("seat", "ab")
@pytest.mark.parametrize("form", ["spent", "margin", "yield", "two moves"])
@pytest.mark.parametrize("source", ["nash", "random", "best-reply:to=random", Moody])
def test_one_state_and_a_batch_give_the_same_distribution(source, form, seat, tmp_path):
    agent = make_agent(source, FORMS[form](tmp_path), seat)
    views = all_views(agent.duel, agent.side, agent.memories)
    chances = agent.mix_batch(views)
    assert chances.min() >= 0 and not chances[~views.legal].any()
    assert chances.sum(axis=1) == pytest.approx(1)
    for place in range(0, len(views), 7):
        assert agent.mix(views[place]) == pytest.approx(chances[place])


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("form", ["spent", "yield"])
def test_a_batch_says_what_its_views_say(form, side, tmp_path):
    views = all_views(FORMS[form](tmp_path), side, 2)
    for name in ("hp", "their_hp", "lead", "naming", "they_guess", "memory"):
        assert getattr(views, name).tolist() == [getattr(view, name) for view in views]
    assert views.guess.tolist() == [-1 if view.guess is None else view.guess for view in views]
    assert views.answer.tolist() == [bool(view.answer) for view in views]
    assert [tuple(np.array(views.duel.choices)[row]) for row in views.legal] == [v.legal for v in views]
    assert list(Views.of(list(views))) == list(views)


def test_a_view_is_from_its_own_side():
    assert (BOUT.hp, BOUT.their_hp, BOUT.lead) == (1, 2, 2)
    assert NAMING.naming and not NAMING.they_guess and replace(NAMING, side=0).they_guess


@pytest.mark.parametrize("seat", "ab")
def test_nash_plays_the_solved_mix(seat):
    agent = make_agent("nash", DUELIST, seat)
    chances = agent.mix(View(DUELIST, agent.side, DUELIST.start))
    played = {name: chance for name, chance in zip(DUELIST.choices, chances, strict=True) if chance}
    assert played == pytest.approx(solve(DUELIST).opening[seat])


def test_random_names_every_move_and_ignores_the_answer():
    agent = make_agent("random", DUELIST)
    assert agent.mix(NAMING).reshape(6, 6).sum(axis=1) == pytest.approx(1 / 6)
    assert agent.mix(replace(NAMING, guess=2, answer=True)) == pytest.approx(1 / 36)


@pytest.mark.parametrize("given", [{"Parry": 1}, {"parry/feint": 1}, [0, 1, 0, 0, 0, 0], np.eye(36)[8]])
def test_a_guess_is_a_move_or_the_first_move_of_a_script(given):
    assert make_agent(lambda view: given, DUELIST).mix(NAMING).reshape(6, 6)[1].sum() == 1


def test_a_spent_cards_chance_is_shared():
    duel = load_duel("flurry", rules={"cards": "spent"})
    view = View(duel, 1, FlurryPosition(2, 2, spent_a=(1,), spent_b=(0,)))
    assert make_agent(lambda view: [0.6, 0.4, 0], duel).mix(view) == pytest.approx([0, 0.7, 0.3])


def test_an_agent_may_have_only_mix_batch():
    class Batched:
        def mix_batch(self, views):
            return np.eye(3, dtype=np.float32)[views.lead % 3]

    assert grade(Batched, FLURRY).floor == grade(lambda view: np.eye(3)[view.lead % 3], FLURRY).floor


def test_an_agent_may_fill_the_same_array_each_time():
    kept = np.zeros(3)

    def thrifty(view):
        kept[:] = np.eye(3)[view.lead % 3]
        return kept

    views = all_views(FLURRY, 1)
    assert (make_agent(thrifty, FLURRY).mix_batch(views).argmax(axis=1) == views.lead % 3).all()


def test_a_fresh_agent_is_the_instance_as_it_was_given():
    instance = WatchingEcho()
    instance.last = 1
    agent = make_agent(instance, FLURRY)
    agent.observe(BOUT, Reveal(0, 2, False, False))
    assert (instance.last, agent.mix(BOUT).argmax(), agent.fresh().mix(BOUT).argmax()) == (2, 2, 1)


class NoArray:
    def __array__(self, *args, **kwargs):
        raise RuntimeError("it requires grad")


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (lambda: 1 / 0, r"raised ZeroDivisionError: .*\(test_agents.py, line \d+\)"),
        (lambda: sys.exit(3), "raised SystemExit"),
        (lambda: [0.5, 0.5], "gave 2 numbers"),
        (lambda: [np.nan, 0.5, 0.5], "not all 0 or more"),
        (lambda: [np.inf, 0, 0], "add up to inf"),
        (lambda: [-0.5, 1, 0.5], "not all 0 or more"),
        (lambda: [0.3, 0.3, 0.3], "add up to 0.9"),
        (lambda: None, "gave None"),
        (lambda: 1, "gave 1"),
        (lambda: "strike", "gave 'strike'"),
        (lambda: [[1], [0, 0]], r"gave \[\[1\]"),
        (lambda: {"stirke": 1}, "Did you mean 'strike'"),
        (dict, "add up to 0"),
        (NoArray, "gave <"),
    ],
)
def test_no_distribution_names_the_agent_and_the_state(answer, fault):
    class Faulty:
        def mix(self, view):
            return answer() if view == BOUT else EVEN

    with pytest.raises(AgentError, match=rf"agent Faulty: at \(side b, bouts 2,1, lead -2\), .*{fault}"):
        grade(Faulty, FLURRY)


def test_a_fault_after_an_answer_names_the_answer():
    def deaf(view):
        return None if view.answer is False else {"evade/evade": 1}

    with pytest.raises(AgentError, match="side b, hp 1,1, guesser b, guess evade, answer no"):
        grade(deaf, DUELIST)


@pytest.mark.parametrize(
    ("members", "fault"),
    [
        ({"mix": None}, "it has no mix"),
        ({"__init__": lambda self, needed: None}, "when it was made, it raised TypeError"),
        ({"memories": 2}, "needs both"),
        ({"remember": lambda *_: 0}, "needs both"),
        ({"memories": 2.0, "remember": lambda *_: 0}, "needs both"),
        ({"memories": 2, "remember": lambda *_: 2}, r"at memory 0 and Reveal\(mine=0.*remember gave 2"),
        ({"memories": 2, "remember": lambda *_: -1}, "remember gave -1"),
        ({"memories": 2, "remember": lambda *_: None}, "remember gave None"),
        ({"memories": 2, "remember": lambda *_: [][0]}, "at memory 0 .* raised IndexError"),
        ({"observe": lambda *_: [][0]}, r"at \(side b, bouts 2,2, .* raised IndexError"),
        ({"mix_batch": lambda *_: EVEN}, r"from \(side b, .*gave the shape \(3,\)"),
        ({"mix_batch": lambda _, views: np.ones((len(views), 3))}, r"at \(side b, .*add up to 3"),
    ],
)
def test_a_faulty_class_is_named(members, fault):
    faulty = type("Faulty", (), {"mix": lambda self, view: EVEN} | members)
    with pytest.raises(AgentError, match=f"agent Faulty: .*{fault}"):
        grade(faulty, FLURRY)


def test_an_instance_that_watches_must_be_copyable():
    instance = WatchingEcho()
    instance.lock = threading.Lock()
    with pytest.raises(AgentError, match=r"agent WatchingEcho: .* Give its class"):
        make_agent(instance, FLURRY)


@pytest.mark.parametrize(
    ("view", "fault"),
    [
        (replace(NAMING, side=0), "another duel or seat"),
        (BOUT, "another duel or seat"),
        (replace(NAMING, memory=1), "memory"),
        (replace(NAMING, guess=6, answer=True), "guess and answer"),
        (replace(NAMING, guess=1), "guess and answer"),
        (View(DUELIST, 1, DUELIST.start, 1, True), "only to the guesser"),
        (View(DUELIST, 1, DuelistPosition(0, 3)), "cannot be fighting"),
    ],
)
def test_a_view_that_cannot_arise_is_refused(view, fault):
    with pytest.raises(InputError, match=fault):
        make_agent("nash", DUELIST).mix(view)


@pytest.mark.parametrize("views", [[], [BOUT, replace(BOUT, side=0)], [BOUT, NAMING]])
def test_a_batch_is_of_one_side_of_one_duel(views):
    with pytest.raises(InputError, match="one side of one duel"):
        Views.of(views)


MODULE = """
print("loading")

class Always:
    def __init__(self, card="strike"):
        self.card = card

    def mix(self, view):
        print("thinking")
        return {self.card: 1}
"""


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("nahs", "Did you mean 'nash'"),
        ("nash:skill=3", "takes no options"),
        ("table", "path: it is missing"),
        ("python:Always", "write python:module.Class"),
        ("sound.py", "names a file. Write python:sound.Class"),
        (r"C:\my agents\sound.py", "Write python:sound.Class"),
        ("mine.CSV", "Write table:path=mine.CSV"),
        ("run/model.json", "Write ppo:path=run/model.json"),
        ("python:sound.py", "write python:module.Class"),
        ("python:absent.Always", "there is no module absent"),
        ("python:sound.Allways", "sound has no Allways. Did you mean 'Always'"),
        ("python:sound.Always,colour=red", "when it was made, it raised TypeError"),
        ("python:needy.Always", r"importing needy raised ModuleNotFoundError: .*\(needy.py, line 2\)"),
        ("python:garbled.Always", "importing garbled raised SyntaxError: .*line 1"),
    ],
)
def test_a_wrong_name_is_refused(name, fault, folder):
    for module, text in {"sound": MODULE, "needy": "\nimport absent", "garbled": "class"}.items():
        saved(folder, f"{module}.py", text)
    with pytest.raises(InputError, match=fault):
        make_agent(name, FLURRY)


@pytest.mark.parametrize("module", ["own", "random"])
def test_the_working_folder_comes_before_a_library_of_the_same_name(module, folder):
    saved(folder, f"{module}.py", MODULE)
    assert make_agent(f"python:{module}.Always,card=deflect", FLURRY).mix(BOUT).tolist() == [0, 0, 1]
    assert hasattr(sys.modules["random"], "shuffle")


def test_an_agent_may_import_its_neighbour_later(folder):
    saved(folder, "late_weights.py", "MIX = [0, 1, 0]")
    saved(folder, "late.py", "def agent(view):\n    from late_weights import MIX\n    return MIX")
    assert make_agent("python:late.agent", FLURRY).mix(BOUT).tolist() == [0, 1, 0]


@pytest.mark.slow
def test_an_agent_that_prints_does_not_spoil_json(folder):
    saved(folder, "talker.py", MODULE)
    result = process("grade", "flurry", "--npc", "python:talker.Always", "--json")
    assert json.loads(result.stdout)["floor"] == pytest.approx(1 - 0.953, abs=5e-4)
    assert "loading" in result.stderr and "thinking" in result.stderr


@pytest.mark.slow
def test_a_failing_agent_exits_2_without_a_traceback(folder):
    saved(folder, "failing.py", "def agent(view):\n    return view.hit_points")
    result = process("grade", "duelist", "--npc", "python:failing.agent", "--json")
    assert (result.returncode, result.stdout) == (2, "") and "Traceback" not in result.stderr
    assert "python:failing.agent: at (side b, hp 1,1, guesser none)" in result.stderr


def test_a_users_agent_can_be_played(folder):
    saved(folder, "played.py", MODULE.replace("strike", "grapple"))
    flags = "--npc", "python:played.Always", *rules("card_bonus=20,20,20"), "--seed", 1
    text = output("play", "flurry", *flags, typed="s\ns\n")
    assert "Captain 2, Baron 0" in text
