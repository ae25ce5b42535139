import json
from random import Random

import pytest
from commands import output, rules
from markdown_it import MarkdownIt
from table_cases import Seated, play, small, stored

from touche import load_duel, solve
from touche.play.review import markdown, review_of, review_table, verdict
from touche.play.story import passages
from touche.rules.errors import InputError

DUELS = {
    "duelist": small("duelist", hp=8, yield_at=2),
    "touches": small("duelist", {"end": "touches", "touches": 2}),
    "flurry": small("flurry", {"bouts": 5, "card_bonus": "3,2,1"}),
    "spent": small("flurry", {"end": "hp", "cards": "spent"}, hp=8),
    "joust": small("joust"),
}
each_game = pytest.mark.parametrize("name", DUELS)


def exactly(value):
    return pytest.approx(value, abs=1e-12)


@each_game
def test_the_parts_add_up_to_the_result(name):
    solution = solve(DUELS[name])
    for seed in range(6):
        played = Seated(DUELS[name], None, seed=seed).finish(Random(seed))
        review = review_of(played, solution)
        chance = solution.value
        for turn in review.turns:
            assert turn.before == exactly(chance) and min(turn.costs) >= 0
            chance += turn.costs[1] - turn.costs[0] + turn.meeting + turn.dice
            assert turn.after == exactly(chance)
        parts = review.costs[1] - review.costs[0] + review.meeting + review.dice
        assert (review.start + parts, review.now, review.rulings) == (exactly(played.score), played.score, 0)


def test_rulings_are_counted_apart():
    duel = DUELS["duelist"]
    seated, solution = Seated(duel), solve(duel)
    review = review_of(seated.type("hp b 7", "pp"), solution)
    assert review.rulings == exactly(solution.at((8, 7)).value - solution.value)
    yielded = review_of(seated.type("yield"), solution)
    assert (yielded.now, yielded.rulings) == (0, exactly(review.rulings - review.now))
    assert "the game master's rulings took away" in next(verdict(duel, yielded))


def test_dice_that_open_an_unfinished_round_are_counted():
    duel = small("flurry", {"bouts": 1})
    solution, seated = solve(duel), Seated(duel, typed=(0, 1))
    assert review_of(seated.type("111"), solution).now == exactly(0.5)
    review = review_of(seated.type("666"), solution)
    assert (review.now, review.dice, review.rulings, review.turns) == (exactly(0), exactly(-0.5), 0, [])
    assert "from 50% to 0%: the dice took away 50%" in next(verdict(duel, review))


def test_a_ruling_is_not_credited_with_the_dice_of_an_unfinished_round():
    duel = small("flurry", {"end": "hp"}, hp=8)
    solution = solve(duel)
    review = review_of(Seated(duel, typed=(0, 1)).type("hp b 3", "111", "666"), solution)
    assert review.rulings == exactly(solution.at((8, 3)).value - solution.value)
    assert review.dice < 0 and review.start + review.rulings + review.dice == exactly(review.now)


def test_the_dice_of_a_flurry_average_nothing_and_even_cards_cost_nothing():
    duel = load_duel("flurry", {"dice": 1}, {"dice": 1})
    solution, seated, turns = solve(duel), Seated(duel, None, typed=(0, 1)), []
    for a in "123456":
        for b in "123456":
            turns += review_of(seated.type(a, b, "s", "g"), solution).turns
            seated.type(*["undo"] * 4)
    assert sum(turn.dice for turn in turns) == exactly(0) and max(turn.dice for turn in turns) > 0.05
    assert max(max(turn.costs) for turn in turns) < 1e-9 and min(turn.meeting for turn in turns) >= -1e-12
    assert max(turn.meeting for turn in turns) > 0.05


@pytest.mark.parametrize(
    ("flags", "typed"),
    [
        (("duelist",), "p\npp\nt\nat\n" * 3),
        (("flurry", *rules("cards=spent bouts=7 card_bonus=6,1,1")), "s\ng\nd\n" * 2),
    ],
    ids=["duelist", "flurry"],
)
def test_costs_are_those_of_touche_solve(flags, typed):
    play(*flags, typed=typed, seed=3)
    turns, duel, dearest = json.loads(output("review", "--json"))["turns"], stored().duel, 0
    for turn, played in zip(turns, stored().playthrough.rounds, strict=True):
        at = played.round.position
        where = ["--at", f"{at.hp_a},{at.hp_b}"] if duel.meter.unit == "hp" else []
        where = where or ["--score", f"{duel.life[1] - at.hp_b},{duel.life[0] - at.hp_a}"]
        guesser = getattr(at, "guesser", "none")
        where += ["--guesser", guesser] if duel.variant == "duelist" else ["--lead", at.lead]
        if duel.variant == "flurry" and at.spent_a:
            where += ["--spent", ",".join("+".join(duel.choices[n] for n in hand) for hand in at.spent)]
        solved = json.loads(output("solve", *flags, *where, "--json"))
        assert turn["before"] == exactly(solved["value"])
        for side, choice, cost in zip("ab", turn["choices"], turn["costs"], strict=True):
            if side != guesser:  # solve's are for a guesser who ignores the answer
                assert cost == exactly(solved["costs"][side][choice])
                dearest = max(dearest, cost)
    assert dearest > 0.005


def test_perfect_play_costs_nothing_and_each_slip_is_shown_a_better_choice():
    duel, noted = load_duel("duelist"), set()
    for seed in range(6):
        review = review_of(Seated(duel, "nash", seed=seed).finish(Random(seed)), solve(duel))
        assert review.costs[1] < 1e-7 < review.costs[0]
        assert all(turn.better[1] is None for turn in review.turns)
        for turn, row in zip(review.turns, review_table(duel, review)[1][1:], strict=True):
            assert row[1].lower() == turn.choices[0]
            assert row[3].lower() == (turn.better[0] or "")
            assert turn.costs[0] >= 0.005 or not row[3]
            noted.add(bool(row[3]))
    assert noted == {True, False}


@pytest.mark.parametrize("guesser", [0, 1])
def test_a_guesser_is_judged_by_what_they_were_told(guesser):
    solution = solve("duelist")
    seated = Seated(solution.duel, None, typed=(0, 1))
    seated.type("pp", "pp", *(("20", "1") if guesser == 0 else ("1", "20")), "20")
    stage, actions = solution.at(guesser="ab"[guesser]).stage(), len(seated.playthrough.actions)
    plan, wrong = stage.guess_plans[0], []

    def cost(theirs, mine):
        seated.type(theirs, plan.move, mine)
        while seated.playthrough.round == 2:
            seated.type("roll")
        turn = review_of(seated.playthrough, solution).turns[1]
        seated.type(*["undo"] * (len(seated.playthrough.actions) - actions))
        return turn.costs[guesser]

    for theirs in stage.mix("ba"[guesser]):
        told, other = (plan.yes, plan.no) if theirs.startswith(plan.move) else (plan.no, plan.yes)
        assert cost(theirs, next(iter(told))) < 1e-7
        wrong.append(cost(theirs, next(iter(other))))
    assert max(wrong) > 0.005


@pytest.mark.parametrize(
    "name",
    [
        "<script>alert(1)</script> &amp;",
        "*Ann* _of_ `the` ~~Vale~~ \\",
        "a|b ![x](y) [z]: <http://e.test>",
        "# Ann #",
        "1. Ann",
        "2) Ann",
        "- Ann",
        "+ Ann",
        "> Ann",
        "--- ```",
    ],
)
def test_markdown_keeps_names_as_text(name):
    def parsed(name):
        duel = load_duel("flurry", {"name": name}, {"name": f"{name}2"})
        seated = Seated(duel)
        review = review_of(seated.finish(Random(1)), solve(duel))
        text = markdown(seated.sitting, review)
        blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
        tokens = [token for block in blocks for token in block.children or [block]]
        assert all(line in text for passage in passages(seated.sitting) for line in passage.rolls)
        return [(token.type, token.content) for token in tokens]

    plain = parsed("Plain")
    assert {"table_open", "code_block", "em_open"} <= {kind for kind, _ in plain}
    assert parsed(name) == [(kind, text.replace("Plain", name)) for kind, text in plain]


def test_a_review_is_printed_or_written(tmp_path):
    play("flurry", typed="")
    now = solve("flurry").stage_at(stored().playthrough.position).value
    assert f"from 50% to {now:.0%}" in output("review")
    output("resume", typed="s\n" * 30)
    shown = output("review", 1)
    assert "It came down to" in shown and shown.count("Strike") >= len(stored().playthrough.rounds)
    output("review", "--out", tmp_path / "one.md")
    output("duels", "export", 1, tmp_path / "two.md")
    text = (tmp_path / "one.md").read_text(encoding="utf-8")
    assert text.startswith("# Flurry: Captain against Baron") and "wins the duel" in text
    assert (tmp_path / "two.md").read_text(encoding="utf-8") == text
    with pytest.raises(InputError, match=r"End the name in \.md"):
        output("review", "--out", tmp_path / "knight.toml")
