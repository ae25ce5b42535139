import re
from random import Random

import pytest
from commands import saved
from table_cases import Seated, play, small

from touche.play.narration import Narrator
from touche.play.phrasebook import lists_for
from touche.rules.errors import InputError
from touche.sheets.style_files import MOMENTS, load_style

STYLES = ["berserker", "creature-of-habit", "fencer", "show-off", "trickster"]
DUELS = {"duelist": small("duelist", hp=12), "flurry": small("flurry", {"bouts": 9})}
each_game = pytest.mark.parametrize("variant", DUELS)


@pytest.fixture(scope="module")
def games():
    return {
        variant: [Seated(duel, None, seed=seed).finish(Random(seed)) for seed in range(12)]
        for variant, duel in DUELS.items()
    }


def told(playthrough, style):
    narrator = Narrator(playthrough.duel, style, 1)
    return [(played, narrator.tell(played)) for played in playthrough.rounds]


def hurt(played):
    return tuple(
        after < before for before, after in zip(played.round.position.hp, played.round.after.hp, strict=True)
    )


@each_game
def test_each_line_is_true_of_its_round(games, variant):
    says = {moment: [f"<{moment} {{move}}>", f"<{moment}>"] * 99 for moment in ("hits", "misses", "is_hit")}
    says = {moment: [f"{line}{n}" for n, line in enumerate(lines)] for moment, lines in says.items()}
    style, seen = load_style({"says": says | {"wins": "<wins>", "loses": "<loses>"}}), set()
    for playthrough in games[variant]:
        for played, (line,) in told(playthrough, style):
            moments, result = dict(re.findall(r"<(\w+) ?(\w*)>", line)), played.round
            over = played is playthrough.rounds[-1]
            assert ("wins" in moments, "loses" in moments) == (
                over and playthrough.score == 0,
                over and playthrough.score == 1,
            )
            assert ("is_hit" in moments) == (hurt(played) == (False, True))
            assert ("hits" in moments) == (hurt(played)[0] and not (over and hurt(played)[1]))
            if variant == "duelist":
                by_exchange = [playthrough.duel.words.checks(each) for each in result.exchanges]
                checks = [[both[side] for both in by_exchange if both[side]] for side in (0, 1)]
                landed = [[check.move.name for check in side if check.hit] for side in checks]
                missed = [check.move.name for check in checks[1] if check.move.offensive]
                assert ("misses" in moments) == (bool(missed) and not any(hurt(played)))
                for exchange, both in zip(result.exchanges, by_exchange, strict=True):
                    for deed, check in zip(playthrough.duel.words.deeds(result, exchange), both, strict=True):
                        assert deed.kind != "fails" or not check.passed
                        assert deed.kind != "works" or check.passed
            else:
                cards = [playthrough.duel.choices[card] for card in result.choices]
                decision = playthrough.duel.decide(result.position.lead, result.choices)
                landed, missed = (
                    [[cards[side]] * (decision.card_winner == side) for side in (0, 1)],
                    [],
                )
            for moment, moves in (("is_hit", landed[0]), ("hits", landed[1]), ("misses", missed)):
                assert moments.get(moment, "").lower() in ("", *moves)
            seen |= {(moment, bool(move)) for moment, move in moments.items()}
    assert len(seen) == {"duelist": 8, "flurry": 6}[variant]


@each_game
@pytest.mark.parametrize("name", STYLES)
def test_narration_is_short_varied_and_in_style(games, variant, name):
    style = load_style(name)
    assert {moment for moment, lines in style.says if lines} == set(MOMENTS)
    voice = lists_for("blades", name)
    own = [line for key, lines in voice.items() if key.startswith("say_") for line in lines]
    lines = [[narration[0] for _, narration in told(playthrough, style)] for playthrough in games[variant]]
    every = [line for duel in lines for line in duel]
    assert all(len(line) < 900 and "{" not in line and "  " not in line for line in every)
    assert sum(any(words in line for words in own) for line in every) > 0.25 * len(every)
    assert all(len(set(duel)) == len(duel) for duel in lines)


def test_a_users_own_lines_are_told_beside_the_arithmetic(tmp_path):
    style = saved(tmp_path, "duke.toml", '[says]\nis_hit = "{name} sulks at {foe}, {oddly}."\nhits = []')
    shown = play("flurry", "--style", style, "--skill", 0, "--dice", "both", typed="666\n111\ns\n")
    assert re.search(r"Captain takes the bout \d+ to \d\.\n.* Baron sulks at Captain, \{oddly\}\. ", shown)
    with pytest.raises(InputError, match=r"says: unknown key 'hit'\. Did you mean 'hits'"):
        load_style({"says": {"hit": "Ha!"}})
