import re
from itertools import combinations, product

import numpy as np
import pytest
from agent_cases import FORMS, all_views
from commands import move_table, saved
from noble_cases import CHARACTERS, duel_of

from touche import grade, head_to_head, load_duel, make_agent
from touche.agents import Reveal, View
from touche.agents.nobles.habits import Habits
from touche.agents.nobles.people import Person
from touche.agents.nobles.watching import Watching
from touche.rules.errors import InputError
from touche.sheets.style_files import load_style, styles

ATTACKS, GUARDS = {"strike", "thrust"}, {"parry", "evade", "deflect"}
BOOKS = {
    "flurry": ["strike", "grapple", "deflect"],
    "duelist": ["strike", "parry", "advance", "thrust", "evade", "feint"],
}
BEATEN_BY = {
    "flurry": {"strike": "deflect", "grapple": "strike", "deflect": "grapple"},
    "duelist": dict(
        zip(BOOKS["duelist"], ["evade", "feint", "thrust", "parry", "advance", "strike"], strict=True)
    ),
}


class Scene:
    """A position and the last round, as a player at the table sees them. The noble is B."""

    def __init__(self, duel, at, last):
        self.book, self.last = BOOKS[duel.variant], last
        self.wounded, self.foe_wounded = at.hp_b <= duel.start.hp_b / 2, at.hp_a <= duel.start.hp_a / 2
        self.won = bool(last and last.dealt and not last.taken)
        self.lost = bool(last and last.taken and not last.dealt)
        if last:
            self.mine, theirs = (duel.choices[choice].split("/")[0] for choice in last[:2])
            self.next = (self.book * 2)[self.book.index(self.mine) + 1]
            self.answer = BEATEN_BY[duel.variant][theirs]


# Words of each tell; the moves that it promises in a scene, if any; and how often at skill 0.
TELLS = {
    "berserker": [
        ("Wounded.*attacks almost every time", lambda s: s.wounded and ATTACKS, 0.95),
        ("attacks far more often than not", lambda s: ATTACKS, 0.8),
    ],
    "creature-of-habit": [
        ("order of the book", lambda s: s.last and not s.wounded and {s.next}, 0.8),
        ("Wounded.*same move", lambda s: s.last and s.wounded and {s.mine}, 0.8),
    ],
    "fencer": [
        ("foe is wounded.*attacks", lambda s: s.foe_wounded and ATTACKS, 0.75),
        ("fresh foe.*defends", lambda s: not s.foe_wounded and GUARDS, 0.8),
    ],
    "show-off": [
        ("After a win.*same move", lambda s: s.won and {s.mine}, 0.85),
        ("Shown up.*a Strike", lambda s: s.lost and {"strike"}, 0.8),
        ("start and after a tie", lambda s: not (s.won or s.lost) and {"feint", "advance", "grapple"}, 0.8),
    ],
    "trickster": [("beats the foe's last move", lambda s: s.last and {s.answer}, 0.75)],
}
each_tell = pytest.mark.parametrize(
    ("style", "number"), [(style, number) for style, tells in TELLS.items() for number in range(len(tells))]
)
each_game = pytest.mark.parametrize("game", ["flurry", "duelist"])


def test_every_bundled_tell_is_tested():
    assert set(styles()) == {*TELLS, "random"}
    for name, tells in TELLS.items():
        style = load_style(name)
        assert style.description
        for habit, (words, *_) in zip(style.tells, tells, strict=True):
            assert re.search(words, habit.told("the Count"))


@each_game
@each_tell
def test_a_tell_is_true(game, style, number):
    duel, (_, promised, often) = duel_of(game), TELLS[style][number]
    moves, (a, b) = len(BOOKS[game]), duel.meter.full
    firsts = range(0, len(duel.choices), len(duel.choices) // moves)
    lasts = [None, *(Reveal(*seen) for seen in product(firsts, firsts, (False, True), (False, True)))]
    positions = [
        duel.start._replace(hp_a=hp_a, hp_b=hp_b)
        for hp_a, hp_b in product({a, a // 2 + 1, a // 2, 1}, {b, b // 2 + 1, b // 2, 1})
    ]
    for skill, least in ((0, often), (10, 0.6)):
        noble, cases = make_agent(f"noble:style={style},skill={skill}", duel), set()
        for at, last in product(positions, lasts):
            if names := promised(Scene(duel, at, last)):
                cases.add((at, noble.remember(0, last) if last else 0, frozenset(names)))
        assert cases
        for at, memory, names in cases:
            chances = noble.mix(View(duel, 1, at, memory=memory)).reshape(moves, -1).sum(axis=1)
            assert sum(p for move, p in zip(BOOKS[game], chances, strict=True) if move in names) >= least


@each_game
@each_tell
def test_acting_on_a_tell_pays(game, style, number):
    duel = duel_of(game)
    habits = Habits(load_style(style), duel, 1)
    watcher = Person("watchful", habits, Watching(habits, tells=[number]))
    for skill in (0, 20):
        noble = make_agent(f"noble:style={style},skill={skill}", duel)
        assert head_to_head(watcher, noble, duel).score > head_to_head("nash", noble, duel).score + 0.005


def check_every_style(duel):
    for style, side in product(CHARACTERS, (0, 1)):
        noble = make_agent(f"noble:style={style},skill=30", duel, side)
        assert noble.gradable and noble.memories <= 10
        views = all_views(duel, side, noble.memories)
        chances = noble.mix_batch(views)
        assert chances.min() >= 0 and np.allclose(chances.sum(axis=1), 1)
        assert not chances[~views.legal].any()


@pytest.mark.parametrize("form", ["spent", "margin", "yield", "touches", "no guess"])
def test_styles_fit_every_form_of_duel(tmp_path, form):
    check_every_style(FORMS[form](tmp_path))


@pytest.mark.parametrize("count", range(2, 9))
def test_styles_fit_a_designers_moves(tmp_path, count):
    table = move_table(tmp_path, count)
    if count % 2:
        text = table.read_text(encoding="utf-8").replace("defensive", "low").replace("switch", "airy")
        saved(tmp_path, table.name, text)
    check_every_style(load_duel("duelist", rules=table, hp=(2, 2)))


def test_a_style_may_name_a_designers_move_or_stance(tmp_path):
    text = move_table(tmp_path, 4).read_text(encoding="utf-8").replace("defensive", "Low Line")
    duel = load_duel("duelist", rules=saved(tmp_path, "mine.toml", text), hp=(2, 2))
    style = (
        'own_moves = ["Low Cut", "low line"]\nsecond = {low_cut = 7}\n'
        '[[habits]]\nplay = "low line"\nchance = "100%"'
    )
    noble = make_agent(f"noble:skill=0,style={saved(tmp_path, 'low.toml', style)}", duel)
    expected = np.outer([0, 0, 0.5, 0.5], [0.1, 0.7, 0.1, 0.1]).ravel()
    assert noble.mix(View(duel, 1, duel.start)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("when", "play", "lead", "expected"),
    [
        ("ahead", "copy", -1, [0, 0, 1]),
        ("ahead", "copy", 1, [1 / 3] * 3),
        ("behind", "change", 1, [0, 0.5, 0.5]),
        ("not-lost", "grapple", 0, [0, 1, 0]),
        ("not-won", "grapple", 0, [1 / 3] * 3),
    ],
)
def test_the_words_that_no_bundled_style_uses(tmp_path, when, play, lead, expected):
    path = saved(tmp_path, "s.toml", f'[[habits]]\nwhen = "{when}"\nplay = "{play}"\nchance = 1')
    duel = duel_of("flurry")
    noble = make_agent(f"noble:skill=0,style={path}", duel)
    view = View(duel, 1, duel.start._replace(lead=lead), memory=noble.remember(0, Reveal(0, 2, True, False)))
    assert noble.mix(view) == pytest.approx(expected)


@each_game
def test_styles_still_differ_at_skill_50(game):
    duel = duel_of(game)
    firsts = range(0, len(duel.choices), len(duel.guesses) or 1)
    lasts = [Reveal(*seen) for seen in product(firsts, firsts, (False, True), (False, True))]
    positions = [duel.start, duel.start._replace(hp_a=1), duel.start._replace(hp_b=1)]

    def mixes(style):
        noble = make_agent(f"noble:style={style},skill=50", duel)
        by_memory = [
            [noble.mix(View(duel, 1, at, memory=m)) for at in positions] for m in range(noble.memories)
        ]
        return np.array([by_memory[noble.remember(0, last)] for last in lasts])

    for first, second in combinations(map(mixes, CHARACTERS), 2):
        assert np.abs(first - second).sum(axis=2).mean() / 2 > 0.15


def test_a_nobles_policy_file_grades_the_same(tmp_path):
    duel = duel_of("touches")
    noble = make_agent("noble:skill=40", duel)
    noble.write_policy(tmp_path / "p.csv")
    assert grade(f"table:path={tmp_path / 'p.csv'}", duel).floor == pytest.approx(grade(noble, duel).floor)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it is empty. Start from"),
        ("version = 3\nnovel = 1", "version: 3 is newer.*Upgrade"),
        ("[prefer]", "'prefer'.*Did you mean 'prefers'"),
        ("[prefers]\nofensive = 2", "prefers: 'ofensive'.*Did you mean 'offensive'"),
        ("[prefers]\nlunge = 2", "prefers: 'lunge'.*own_moves"),
        ("[prefers]\nstrike = -1", "prefers: strike: .*from 0 to 1000"),
        ("[prefers]\nstrike = nan", "prefers: strike: .*from 0 to 1000"),
        ("[prefers]\nstr = 2\nStrength = 3", "prefers: str: it is given twice"),
        ('prefers = "strike"', "prefers: .*not a table"),
        ("[second]\nheeds = 2", "second: heeds has fallen under a heading. Move"),
        ('[[habits]]\nplay = "copy"\nheeds = 2', "habit 1: heeds has fallen under a heading. Move"),
        ('[[habits]]\nwhen = "won"', "habit 1: play: it is missing. Add"),
        ('[[habits]]\nplay = ["strike", "parry"]', "habit 1: play: .*Give one word"),
        ('[[habits]]\nplay = "copy"\nchance = 80', 'habit 1: chance: .*"70%"'),
        ('[[habits]]\nplay = "copy"\nwhen = "hurts"', "habit 1: when: .*Did you mean 'hurt'"),
        ('[[habits]]\nplay = "copy"\nwhen = ["won", "lost"]', "when: won and lost never.*a habit for each"),
        ('[[habits]]\nplay = "copy"\n' * 13, "habits: there are 13. Give at most 12"),
        ("habits = 3", r"habits: .*\[\[habits\]\]"),
        ('guess = "atack"', "guess: .*Did you mean 'attack'"),
    ],
)
def test_a_bad_style_file_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"bad\.toml: .*{message}"):
        load_style(saved(tmp_path, "bad.toml", text))


def test_habits_that_need_too_much_memory_are_refused(tmp_path):
    style = load_style({"habits": [{"play": "repeat"}, {"play": "copy"}]})
    with pytest.raises(InputError, match=r"habits: they tell 65 kinds.*only one side's move"):
        Habits(style, FORMS["eight moves"](tmp_path), 1)


def test_a_style_as_people_type_it(tmp_path):
    text = '\ufeff[Prefers]\r\nCharisma = "2,5"\r\n[[Habit]]\r\nWhen = "Foe hurt, WON"\r\nPlay = "Repeat"\r\n'
    (tmp_path / "mine.toml").write_bytes(text.encode("utf-8"))
    plain = {"prefers": {"cha": 2.5}, "habits": [{"when": ["foe-hurt", "won"], "play": "repeat"}]}
    assert load_style(tmp_path / "mine.toml") == load_style({"name": "mine", **plain})
