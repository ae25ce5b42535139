"""The dial on tables, users' functions and classes, and agents with a memory of their own."""

import json
from itertools import product

import numpy as np
import pytest
from commands import output, saved

import touche
from touche.agents import Reveal, View
from touche.play.imported_npc import read_npc
from touche.play.npc import npc_record, shows_tells
from touche.play.service import open_service
from touche.rules.errors import InputError

FLURRY = touche.load_duel("flurry")
SOURCE = """
class Wary:
    '''It plays nearly evenly, but leans to one card after they have shown that card.'''

    memories = 2

    def __init__(self, skill="0.4", style="0"):
        self.lean, self.card = float(skill), int(style)

    def mix(self, view):
        lean = self.lean if view.memory else 1 / 3
        return [lean if card == self.card else (1 - lean) / 2 for card in range(3)]

    def remember(self, memory, reveal):
        return int(reveal.theirs == self.card)
"""


@pytest.fixture
def wary(tmp_path, monkeypatch):
    monkeypatch.chdir(saved(tmp_path, "wary.py", SOURCE).parent)
    names = {}
    exec(SOURCE, names)
    return names["Wary"]


def floor(agent, duel=FLURRY, seat="b", **dial):
    return touche.grade(touche.make_agent(agent, duel, seat, **dial), duel, seat=seat).floor


@pytest.mark.parametrize("seat", "ab")
@pytest.mark.parametrize("kind", ["function", "class", "instance", "name", "table", "nash"])
def test_the_floor_is_that_share_of_the_way(wary, kind, seat):
    touche.make_agent(wary, FLURRY, seat).write_policy("wary.csv")
    agent = {
        "function": lambda view: [0.36, 0.32, 0.32],
        "class": wary,
        "instance": wary("0.3"),
        "name": "python:wary.Wary",
        "table": "table:path=wary.csv",
        "nash": "nash",
    }[kind]
    lowest, highest = floor("noble:skill=0,style=trickster", seat=seat), floor(agent, seat=seat)
    found = [floor(agent, seat=seat, skill=skill, style="trickster") for skill in (0, 40, 100)]
    assert [(each - lowest) / (highest - lowest) for each in found] == pytest.approx([0, 0.4, 1], abs=0.005)


def test_both_memories_are_kept_up(wary):
    own, style = (
        touche.make_agent(wary, FLURRY),
        touche.make_agent("noble:skill=0,style=creature-of-habit", FLURRY),
    )
    blend = touche.make_agent(wary, FLURRY, skill=50, style="creature-of-habit")
    assert blend.memories > style.memories > 1
    reveals = [Reveal(*each) for each in product(range(3), range(3), (False, True), (False, True))]
    players, mixes = (own, style, blend), []
    for history in product(reveals[::5], reveals):
        memories = [each.remember(each.remember(0, history[0]), history[1]) for each in players]
        views = [View(FLURRY, 1, FLURRY.start, memory=memory) for memory in memories]
        mixes.append([each.mix(view) for each, view in zip(players, views, strict=True)])
    of_own, of_style, blended = np.swapaxes(mixes, 0, 1).reshape(3, -1)
    weight = (blended - of_style) @ (of_own - of_style) / ((of_own - of_style) ** 2).sum()
    assert 0 < weight < 1 and blended == pytest.approx(weight * of_own + (1 - weight) * of_style)


def test_a_memory_is_joined_where_there_is_a_guess():
    duel = touche.load_duel(
        "duelist",
        {"name": "Al", "hp": 5, "ac": 12, "bth": 3, "damage": "1d4"},
        {"name": "Bo", "hp": 4, "ac": 12, "bth": 3, "damage": "1d4"},
    )
    agent = "noble:skill=90,style=show-off"
    assert touche.make_agent(agent, duel).memories > 1
    lowest, highest = floor("noble:skill=0,style=trickster", duel), floor(agent, duel)
    found = floor(f"dial:skill=70,style=trickster,of={agent}", duel)
    assert (found - lowest) / (highest - lowest) == pytest.approx(0.7, abs=0.005)


def test_keywords_in_the_name_still_go_to_the_class(wary):
    flags = "--npc", "python:wary.Wary,skill=0.45,style=2", "--skill", 70, "--style", "trickster"
    found = json.loads(output("grade", "flurry", *flags, "--json"))["floor"]
    assert found == pytest.approx(floor(wary("0.45", "2"), skill=70, style="trickster"))
    assert found != pytest.approx(floor(wary, skill=70, style="trickster"), abs=1e-3)


def test_what_has_no_exact_floor_is_refused(wary):
    class Watcher(wary):
        def observe(self, view, reveal):
            pass

    class Clock(wary):
        memories = 64

        def remember(self, memory, reveal):
            return (memory + 1) % 64

    with pytest.raises(InputError, match="Watcher has an unbounded memory"):
        touche.make_agent(Watcher, FLURRY, skill=50)
    with pytest.raises(InputError, match="over 64 states together"):
        touche.make_agent(Clock, FLURRY, skill=50, style="trickster")


def test_a_saved_duel_resumes_from_another_folder(wary, tmp_path, monkeypatch):
    touche.make_agent(wary, FLURRY).write_policy("wary.csv")
    output(
        "play", "flurry", "--npc", "table:path=wary.csv", "--skill", 30, "--style", "trickster", typed="s\n"
    )
    monkeypatch.chdir(tmp_path.parent)
    assert "dial:skill=30,style=trickster,of=table:" in output("resume", "--show", typed="")
    with open_service() as service:
        assert shows_tells(service.open(1).setup["npc"])


def test_an_imported_dial_runs_no_code():
    record = npc_record("dial:skill=30,style=trickster,of=python:wary.Wary,skill=1")
    safe, (change,) = read_npc(record, "flurry")
    assert safe["options"] == record["options"] | {"of": {"agent": "nash", "options": {}}}
    assert "python" in change
    with pytest.raises(InputError, match="of: "):
        read_npc({"agent": "dial", "options": {"of": "python:wary.Wary"}}, "flurry")
