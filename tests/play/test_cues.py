from itertools import pairwise
from random import Random

import numpy as np
import pytest
from agent_cases import all_views
from commands import output, saved
from noble_cases import CHARACTERS, duel_of
from table_cases import UNDO, Seated, play, small, stored
from web_cases import ask, duel, in_process, order, refusal, seat, send, start

from touche import load_duel
from touche.agents.nobles.dial import Dial
from touche.agents.nobles.habits import Habits
from touche.agents.player import opens_with
from touche.play.cues import cues_now, read_reveal, revealed_tells, tells_of
from touche.play.story import passages
from touche.rules.errors import InputError
from touche.rules.match import reveal_of
from touche.sheets.style_files import load_style

HAIR, FLOURISH = "tosses back a lock of hair.", "tries a flourish"
DUELS = {"flurry": small("flurry", {"bouts": 5}), "duelist": small("duelist", hp=4), "joust": small("joust")}
NOVICE = "--style", "show-off", "--skill", 0

SMALL_CONFLICT = load_duel("conflict", *[{"disposition": 3, "dice": 3}] * 2)


@pytest.mark.parametrize("game", ["flurry", "duelist", "joust", "conflict"])
@pytest.mark.parametrize("style", CHARACTERS)
def test_each_cue_predicts_the_next_choice_and_less_as_skill_rises(game, style):
    habits = Habits(load_style(style), SMALL_CONFLICT if game == "conflict" else duel_of(game), 1)
    views = all_views(habits.duel, 1, len(habits.recalls))
    views = views.take(habits.duel.odds.guesser[views.stage] == -1)
    dial = Dial(habits)
    mixes = [dial.player(skill, "").mix_batch(views) @ opens_with(habits.duel) for skill in (0, 50, 100)]
    stirred = [habits.stirred(view.position, view.memory) for view in views]
    moods = [
        habits.moods(life_a)[life_b - 1] for life_a, life_b in zip(views.life_a, views.life_b, strict=True)
    ]
    assert all(bool(habit.cue) == bool(habit.tell) for habit in habits.style.habits)
    for number, habit in enumerate(habits.style.habits):
        if habit.cue:
            is_shown = np.array([number in numbers for numbers in stirred])
            if habit.play == "strike" and "strike" not in habits.duel.openings:
                assert not is_shown.any()
                continue
            promised = habits.urges(number)[moods, views.memory, views.stage]
            truths = [(mix * promised).sum(axis=1)[is_shown].mean() for mix in mixes]
            assert truths[0] >= 0.75, habit.cue
            if (game, style, habit.play) == ("duelist", "fencer", "offensive"):
                # Perfect play attacks a wounded foe as often as this habit does, so there is nothing to fade.
                assert truths == pytest.approx([0.8] * 3, abs=0.02)
            elif game in ("joust", "conflict") and (style, habit.play) == ("fencer", "offensive"):
                # Here perfect play does so even more often than the habit, so the cue holds for a master too.
                assert truths[0] < truths[1] < truths[2]
            else:
                assert all(lower > higher for lower, higher in pairwise(truths)), (habit.cue, truths)


def last_result(playthrough):
    """Whether the noble landed a blow in the last round, and whether he took one."""
    if not playthrough.rounds:
        return False, False
    return reveal_of(playthrough.duel, playthrough.rounds[-1].round, 1)[2:]


@pytest.mark.parametrize("game", DUELS)
def test_a_cue_comes_before_the_choice_and_the_story_keeps_it(game):
    expected = {(True, False): "Bob bows to the gallery.", (False, True): "Bob flushes to the ears."}
    if game == "joust":
        # That habit calls for a Strike, which the joust lacks.
        expected[False, True] = None
    seen = set()
    for seed in range(5):
        seated, rng, shown = Seated(DUELS[game], "noble:skill=0", seed=seed), Random(seed), {}
        while seated.playthrough.score is None:
            cue = expected.get(last_result(seated.playthrough), f"Bob {HAIR}")
            shown[seated.playthrough.round] = cues_now(seated.sitting)
            assert cues_now(seated.sitting) == ((cue,) if cue else ())
            seen.add(cue)
            seated.step(rng)
        told = passages(seated.sitting)
        assert [passage.cues for passage in told] == list(shown.values())
        assert not cues_now(seated.sitting)
        assert not any(tell.meaning in " ".join(p.lines) for tell in tells_of(seated.sitting) for p in told)
    assert len(seen) == 3


def test_a_cue_does_not_depend_on_the_drawn_choice_or_the_skill():
    seats = [Seated(DUELS["duelist"], f"noble:skill={n}", seed=seed) for n in (0, 100) for seed in range(4)]
    assert len({seated.playthrough.plan for seated in seats}) > 2
    assert {cues_now(seated.sitting) for seated in seats} == {(f"Bob {HAIR}",)}


def test_a_cue_waits_for_the_dice_that_open_the_round():
    shown = play("flurry", *NOVICE, "--dice", "both", typed="666\n111\n")
    assert shown.index("111") < shown.index(HAIR) < shown.index("Your card")
    assert shown.count(HAIR) == 1 and FLOURISH not in shown


def test_a_ruling_in_mid_round_leaves_the_cue_of_the_choice_that_is_made():
    seated = Seated(small("duelist", {"guess": "off"}), "noble:skill=0,style=berserker")
    fresh, wounded = "Bob rolls both shoulders, and spits.", tells_of(seated.sitting)[0].cue
    seated.type("hp b 9")
    assert cues_now(seated.sitting) == (fresh,)
    assert [tell.applies for tell in tells_of(seated.sitting)] == [False, True]
    seated.type("pp")
    for sitting in (seated.sitting, seated.service.open(1)):
        assert passages(sitting)[-1].cues == (fresh,) and cues_now(sitting) == (wounded,)
    # The second round's choice was drawn for a wounded noble, and it outlasts the wound.
    seated.type("undo", "undo", "pp")
    assert seated.playthrough.position.hp[1] > 10
    assert cues_now(seated.sitting) == cues_now(seated.service.open(1)) == (wounded,)


@pytest.mark.parametrize("play_word", ["counter", "repeat", "strike"])
def test_a_certain_habit_keeps_its_cues_promise_through_undos_and_corrections(tmp_path, play_word):
    habit = f'[[habits]]\nwhen = "not-lost"\nplay = "{play_word}"\nchance = 1\ncue = "Nods."'
    style = saved(tmp_path, "sure.toml", habit)
    seated = Seated(small("flurry", {"bouts": 15}), f"noble:skill=0,style={style}", typed=(0,))
    habits, rng, cued = Habits(seated.sitting.style, seated.sitting.duel, 1), Random(1), 0
    for _ in range(150):
        now = seated.playthrough
        if cues_now(seated.sitting):
            last = reveal_of(now.duel, now.rounds[-1].round, 1) if now.rounds else None
            assert now.plan.yes in habits.calls_for(habits.style.habits[0], last)
            cued += 1
        if now.actions and (now.score is not None or rng.random() < 0.4):
            seated.do(UNDO)
        elif now.correctable(0) and rng.random() < 0.1:
            seated.do({"kind": "correct", "side": "a"})
        else:
            seated.step(rng)
    assert cued >= 10


def test_a_style_without_cues_still_has_tells_to_reveal(tmp_path):
    style = saved(
        tmp_path, "old.toml", 'version = 1\n[[habits]]\nplay = "offensive"\ntell = "{name} attacks."'
    )
    seated = Seated(DUELS["flurry"], f"noble:skill=0,style={style}")
    assert not cues_now(seated.sitting) and not revealed_tells(seated.sitting)
    seated.type("strike")
    seated.do(read_reveal(seated.sitting, ""))
    seated.do(UNDO)
    assert revealed_tells(seated.sitting) == ["Bob attacks."] and not seated.playthrough.rounds
    with pytest.raises(InputError, match="no tells"):
        read_reveal(Seated(DUELS["flurry"]).sitting, "1")


def test_the_game_master_reveals_a_tell_in_the_terminal():
    shown = play("flurry", *NOVICE, typed="reveal 9\nReveal\ntells\nquit\n")
    assert "'9' is not the number of a tell" in shown and shown.count("Revealed: At the start") == 1
    assert "(applies now) (revealed)" in " ".join(shown.split())
    assert stored().playthrough.events[-1] == {"kind": "reveal", "habit": 2}
    resumed = output("resume", 1, typed="quit\n")
    assert "Revealed: At the start" in resumed and HAIR in resumed and "same move again" not in resumed


def test_a_phone_has_the_cue_and_only_the_tells_that_are_revealed():
    with in_process() as client:
        view = start(client, variant="flurry", opponent="noble", skill=0)
        phone = ask(client, seat(view))
        assert phone["cues"] == [f"Bo {HAIR}"] and not any(tell in str(phone) for tell in view["tells"])
        assert [tell["applies"] for tell in view["habits"]] == [False, False, True] and view["tells_hold"]
        wrong = {"version": view["version"], "kind": "reveal", "habit": 3}
        assert "no such tell" in refusal(send(client, f"{duel(view)}/orders", wrong), 422)
        once, twice = (order(client, view, "reveal", habit=2) for _ in range(2))
        assert once == twice and once["habits"][2]["revealed"]
        assert ask(client, seat(view))["revealed"] == [f"{view['tells'][2]} The sign: Bo {HAIR}"]
        assert not start(client, variant="flurry", opponent="noble", skill=100)["tells_hold"]


def test_the_card_and_the_list_of_styles_have_cues_and_tells(tmp_path):
    card = tmp_path / "card.html"
    output("card", "flurry", "--skill", 0, "--die", "d6", "--out", card)
    for text in (card.read_text(encoding="utf-8"), output("styles")):
        assert text.index(HAIR) < text.index(FLOURISH)
