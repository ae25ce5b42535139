"""The duel service: what it refuses, what it hides, and the odds of the duels that it plays."""

import re
from collections import Counter
from random import Random
from statistics import mean, stdev

import pytest
from commands import knight_with, output
from table_cases import GAMES, Seated, fighter, play, stored

from touche import load_duel, make_agent
from touche.agents.grading.matchup import meet
from touche.play.npc import Npc
from touche.play.playthrough import Playthrough
from touche.play.store import ConflictError, MissingError
from touche.play.story import passages, present
from touche.rules.errors import InputError


@pytest.mark.parametrize(
    "action",
    [
        {"kind": "plan", "round": 2, "guess": None, "yes": 0, "no": 0},
        {"kind": "roll", "round": 1, "side": "a", "purpose": "check", "nth": 0, "faces": [20]},
        {"kind": "choice", "side": "b", "choice": 0},
        {"kind": "choice", "side": "a", "choice": 36},
        {"kind": "choice", "side": "a"},
        {"kind": "guess", "side": "a", "move": 0},
        {"kind": "dice", "side": "a", "faces": [20]},
        {"kind": "yield", "side": "c"},
        {},
    ],
)
def test_an_action_that_is_not_due_is_refused(action):
    seated = Seated(GAMES["duelist"])
    with pytest.raises(InputError):
        seated.do(action)
    assert seated.service.open(1).playthrough.events == seated.playthrough.events


def test_two_people_guess_in_order_and_see_no_secret():
    guessers = Counter()
    for seed in range(6):
        seated, rng = Seated(GAMES["duelist"], None, seed=seed), Random(seed)
        while (playthrough := seated.playthrough).score is None:
            assert not re.search("wrote|/", " ".join(present(playthrough).lines))
            if playthrough.guesser >= 0:
                scripter = 1 - playthrough.guesser
                with pytest.raises(ConflictError):
                    seated.do({"kind": "guess", "side": "ab"[playthrough.guesser], "move": 0})
                assert [need[:2] for need in playthrough.needs] == [("choice", scripter)]
                assert [need[:2] for need in seated.step(rng).needs] == [("guess", playthrough.guesser)]
                asked = seated.step(rng)
                assert asked.answer == (asked.chosen[scripter] // 6 == asked.guess)
                guessers[playthrough.guesser] += 1
            seated.step(rng)
    assert guessers[0] and guessers[1]


def test_a_deleted_duel_takes_no_action_and_no_token():
    seated = Seated(GAMES["flurry"])
    seated.service.store.delete([1])
    for attempt in (lambda: seated.type("s"), lambda: seated.service.store.token(1, "a", "new")):
        with pytest.raises(MissingError, match="no duel 1"):
            attempt()


@pytest.mark.parametrize(("variant", "typed"), [("duelist", "ss\n"), ("flurry", "s\n")])
def test_skill_and_odds_are_hidden_unless_asked_for(variant, typed):
    secret = re.compile(r"skill|berserker|%|perfect play")
    flags = variant, "--style", "berserker", "--skill", 0
    assert not secret.search(play(*flags, typed=typed + "?\nundo\n" + typed))
    assert not secret.search(output("resume", 1) + output("duels", "replay") + output("duels"))
    assert secret.findall(play(*flags, typed="odds\n")) == ["perfect play", "%"]
    for shown in (play(*flags, "--show", typed=typed), output("resume", "--show", typed=typed + "undo\n")):
        assert "played by noble:skill=0,style=berserker" in shown
        assert shown.count("With perfect play") > 1


def test_odd_names_stay_text(tmp_path):
    name = "[red]{foe} \\\\1 100%s"
    sheet, plain = knight_with(tmp_path, "", name), name.replace("\\\\", "\\")
    shown = play("flurry", "captain", sheet, "--dice", "both", typed="666\n111\ns\n" * 2)
    assert plain in passages(stored())[0].narration[0] and f"{plain}'s flurry" in shown
    assert "[red]{foe}" in output("duels")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("duel", "npc"),
    [
        (load_duel("duelist", fighter("Ann", hp=4), fighter("Bob", hp=3)), "noble:skill=0,style=trickster"),
        (load_duel("flurry", {"dice": 2}, {"dice": 3}, {"cards": "spent"}), "noble:skill=0"),
        (load_duel("joust"), "noble:skill=0"),
    ],
    ids=["duelist", "flurry", "joust"],
)
def test_rolled_duels_agree_with_the_exact_odds(duel, npc, monkeypatch):
    agent, rng, count = make_agent(npc, duel), Random(3), 600
    monkeypatch.setattr(Npc, "prepare", lambda _: agent)  # making it for each duel would be slow
    exact = meet(make_agent("random", duel, "a"), agent)
    scores, lengths = Counter(), []
    for seed in range(count):
        playthrough = Playthrough(duel, seed, (), Npc({}, duel, seed).plan, [])
        while playthrough.score is None:
            kind = playthrough.needs[0].kind
            choice = rng.choice(duel.legal(playthrough.position, 0))
            playthrough = playthrough.then({"kind": kind, "side": "a", "choice": choice, "move": choice % 6})
        scores[playthrough.score] += 1
        lengths.append(len(playthrough.rounds))
    for score, chance in ((1, exact.win), (0.5, exact.draw), (0, exact.loss)):
        assert abs(scores[score] / count - chance) <= 3 * (chance * (1 - chance) / count) ** 0.5 + 1e-9
    assert abs(mean(lengths) - exact.length) <= 3 * stdev(lengths) / count**0.5
