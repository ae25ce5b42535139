"""Set-up and Explore through the routes: the page's words, the sizes that fit, the skill and the card."""

import re
from itertools import product

import numpy as np
import pytest
from web_cases import SHEET, SMALL, ask, duel, in_process, refusal, send, start

from touche.agents.nobles.handicap import find_handicap
from touche.app.card.page import make_card
from touche.app.remarks import remarks
from touche.app.web import work
from touche.app.web.wording import for_page, without_terminal
from touche.games import all_games
from touche.rules.errors import InputError
from touche.sheets import load_duel
from touche.sheets.style_files import DEFAULT_STYLE, load_style
from touche.solver.solution import solve

GAMES = all_games()
# A flag, a command, a setting, a file, a name with an underscore, or a key as the place of a fault.
KEYS = "|".join(name for game in GAMES.values() for name in (*game.Rules.declared, *game.Stats.declared))
TERMINAL = re.compile(
    rf"--[a-z]|touche [a-z]|command line|[a-z] ?=|`|\.toml|[a-z]_[a-z]|(^|: )({KEYS}|a|b|overrides)[:,]"
)
TINY = {"hp": 3, "disposition": 1, "dice": 1}
PAIR = {side: sheet | TINY for side, sheet in SMALL.items()}


@pytest.fixture
def client():
    with in_process() as client:
        yield client


def assert_worded_for_the_page(texts):
    assert texts
    assert [text for text in texts if TERMINAL.search(text)] == []


def values_of(key):
    """Each option of a menu, or both ends of a number."""
    return list(key.options) or ([key.limits[0], key.limits[-1]] if key.limits else [])


def single_rules(game):
    """Each rule at each of `values_of`, with any other rule that it needs."""
    for name, key in game.Rules.declared.items():
        needed = key.needs | ({key.needs_set: 2} if key.needs_set else {})
        yield from (needed | {name: value} for value in values_of(key) if key.read(value) != key.default)


@pytest.mark.parametrize("variant", GAMES)
def test_refusals_have_the_labels_of_the_forms(client, variant):
    game, texts = GAMES[variant], []

    def refused(**asked):
        response = send(client, "/api/odds", {"variant": variant, **PAIR, **asked})
        assert not re.search("--[a-z]|touche [a-z]", refusal(response, 422))
        texts.append(response.json()["message"])
        return texts[-1]

    for name, key in game.Rules.declared.items():
        if key.is_one_line and not key.options:
            for wrong, preset in product((-7, "many", "9" * 101), ("as-written", "swashbuckler")):
                assert refused(rules={name: wrong}, preset=preset).startswith(f"{key.label}: ")
    for name, key in game.Stats.declared.items():
        if key.limits:
            assert refused(b=PAIR["b"] | {name: -7}).startswith(f"Opponent: {key.label}: ")
    for sheet in ("garth", "guard", {"name": "Blank"}):
        form = ask(client, "/api/matchup", {"variant": variant, "a": sheet})
        if problem := form["sheets"][0]["problem"]:
            texts.append(problem)
            assert f"needed in {game.title}" in refused(a=sheet)
    for rules in single_rules(game):
        form = ask(client, "/api/matchup", {"variant": variant, "rules": rules})
        texts += [each["clash"] for field in form["fields"] for each in field["options"] if each["clash"]]
    for asked in ({"opponent": "model", "model": "lost"}, {"b": "nobody"}):
        texts.append(send(client, "/api/duels", {"variant": variant, "key": "k"} | asked).json()["message"])
    texts.append(send(client, "/api/duels/99").json()["message"])
    assert_worded_for_the_page(texts)


@pytest.mark.slow
@pytest.mark.parametrize("variant", GAMES)
def test_headings_remarks_and_summaries_have_no_keys(client, variant):
    texts = []
    for rules in [{}, *single_rules(GAMES[variant])]:
        # The largest numbers say nothing new, and take long.
        rules = {name: min(value, 3) if isinstance(value, int) else value for name, value in rules.items()}
        asked = {"variant": variant, **PAIR, "rules": rules}
        found = ask(client, "/api/explore", asked)
        texts += [found["heading"], *found["remarks"]]
        summary = load_duel(variant, PAIR["a"], PAIR["b"], rules).guide.summary()
        texts += [paragraph.text for paragraph in summary]
    view = start(client, **asked, opponent="random")
    found = ask(client, "/api/skill", {"variant": variant, **PAIR, "player_wins": 100})
    assert_worded_for_the_page([*texts, view["heading"], *found["lines"]])


@pytest.mark.parametrize(
    ("variant", "text", "worded"),
    [
        (
            "flurry",
            "overrides: damage: with end=hp, 'none' ends no duel. Use effort or margin.",
            "Damage: with “The duel ends: At 0 hit points”, “None” ends no duel. "
            "Use “The winner rolls effort” or “The difference in hits”.",
        ),
        (
            "duelist",
            "Ann can never hit Bo (AC 40). With --rule naturals=true a natural 20 could hit.",
            "Ann can never hit Bo (AC 40). With “Natural 1s and 20s: Always decide” a natural 20 could hit.",
        ),
        ("flurry", "No mind game. Try --rules mind-game.", "No mind game. Try the “Mind game” rules."),
        (
            "duelist",
            'Mira: ac, damage: missing. Add, for example, ac = 15, damage = "1d8+1".',
            "Mira: AC, Damage: missing. Add, for example, AC 15, Damage 1d8+1.",
        ),
        (
            "duelist",
            "it cannot be written. Check its permissions, set TOUCHE_HOME, or use --no-save",
            "it cannot be written. Check its permissions.",
        ),
        ("duelist", "too large. Use fewer rounds, or cards=reusable.", "too large. Use fewer rounds."),
        ("joust", "there is no duel 9. See the list: touche duels", "there is no duel 9."),
        ("joust", "rides: '--x=1' is not a whole number.", "Rides: '--x=1' is not a whole number."),
    ],
)
def test_a_message_in_the_pages_words(variant, text, worded):
    assert for_page(text, GAMES[variant]) == worded


def test_a_message_that_needs_no_terminal_is_left_alone():
    text = "hp: 0 is out of range. Give a number from 1 to 1,000."
    assert without_terminal(text) == text


@pytest.mark.slow
@pytest.mark.parametrize("variant", GAMES)
def test_ordinary_duels_fit_under_every_rule(variant):
    """Hit points are those of a high level, and each rule meets those that make a duel the largest."""
    largest = {"flurry": {"cards": "spent", "end": "hp"}, "duelist": {"rounds": 30}}.get(variant, {})
    hp = (70, 70) if "hp" in GAMES[variant].Stats.declared else None
    fitted = 0
    for rules in single_rules(GAMES[variant]):
        # A thousand touches are no ordinary duel.
        rules = largest | rules | ({"touches": 20} if "touches" in rules else {})
        if rules.get("damage") != "coup":
            work.check_size(load_duel(variant, rules=rules, hp=hp))
            fitted += 1
    assert fitted > 1


def test_a_duel_that_is_too_large_is_told_what_would_fit():
    with pytest.raises(InputError) as refused:
        work.check_size(load_duel("flurry", rules={"cards": "spent", "end": "hp"}, hp=(150, 150)))
    assert str(refused.value).endswith(
        "use fewer hit points, or go back to “The duel ends: On bouts won”, "
        "or go back to “A played card: Returns at once”."
    )


def test_only_so_many_solved_states_are_kept(client, monkeypatch):
    monkeypatch.setattr(work, "_MOST_FINISHED_STATES", 100)
    for hp in (2, 3, 1):
        ask(client, "/api/explore", {"a": SHEET | {"hp": hp}, "b": SHEET})
    ask(client, "/api/explore", {"a": SHEET | {"hp": 2}, "b": SHEET | {"hp": 4}})
    kept = client.app.state.hall.work._jobs.values()
    assert [job.states for job in kept] == [45, 15, 24]


@pytest.mark.slow
def test_the_bundled_pair_plays_with_spent_cards_to_the_last_hit_point(client):
    asked = {"variant": "flurry", "a": "garth", "b": "karto", "rules": {"cards": "spent", "end": "hp"}}
    assert len(ask(client, "/api/explore", asked)["values"]) == 24
    view = start(client, **asked, opponent="nash")
    assert ask(client, duel(view))["needs"]


def test_a_cell_has_the_remarks_and_the_map_of_its_own_position(client):
    rules = {"cards": "spent", "end": "hp"}
    asked = {"variant": "flurry", **PAIR, "rules": rules, "hp": [1, 3]}
    solution = solve(load_duel("flurry", PAIR["a"], PAIR["b"], rules))
    here = solution.from_position(solution.duel.start._replace(hp_a=1, spent_a=(0,), spent_b=(2,)))
    cell = ask(client, "/api/explore/cell", asked | {"columns": {"spent_a": "strike", "spent_b": "deflect"}})
    assert cell["before_dice"] == here.value == cell["values"][0][2] != solution.values[0, 2]
    assert cell["remarks"][0] == remarks(here)[0] != remarks(solution)[0]
    assert ask(client, "/api/explore/cell", asked)["values"] is None


@pytest.mark.parametrize("rides", [3, 4])
def test_the_jousts_map_favours_neither_knight(client, rides):
    grid = np.array(
        ask(client, "/api/explore", {"variant": "joust", "rules": {"rides": rides}})["grid"], float
    )
    np.testing.assert_allclose(grid, 1 - grid[:, ::-1], atol=1e-6)


def test_the_skill_and_the_card_are_the_terminals_and_start_no_duel(client):
    asked, played = {"variant": "flurry", **SMALL}, load_duel("flurry", *SMALL.values())
    expected = find_handicap(played, load_style(DEFAULT_STYLE), 0.55, "watchful")
    found = ask(client, "/api/skill", asked | {"player_wins": 55, "player": "watchful"})
    assert (found["skill"], found["wins"], found["reached"]) == (expected.skill, expected.wins, True)
    safe = ask(client, "/api/skill", asked | {"player_wins": 50, "player": "safe"})
    assert safe == ask(client, "/api/skill", asked | {"player_wins": 50, "player": "perfect"})

    card = client.get(ask(client, "/api/cards", asked | {"skill": 30, "die": "d6"})["path"])
    assert card.text == make_card(played, skill=30, die="d6").html
    assert "no longer kept" in refusal(client.get("/api/cards/gone"), 404)
    assert ask(client, "/api/duels") == []
