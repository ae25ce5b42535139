"""The duel service: typed dice, undo, the game master's orders and two people."""

import re
from collections import Counter
from random import Random
from statistics import mean, stdev

import pytest
from commands import knight_with, output, rules
from table_cases import UNDO, Seated, fighter, play, small, stored

from touche import load_duel, make_agent
from touche.agents.grading.matchup import meet
from touche.play.npc import Npc
from touche.play.orders import question, read_order
from touche.play.playthrough import Playthrough
from touche.play.store import ConflictError, MissingError
from touche.play.story import passages, present
from touche.rules.errors import InputError

GAMES = {
    "duelist": small("duelist"),
    "touches": small("duelist", {"end": "touches", "touches": 4}),
    "yield": small("duelist", yield_at=8, damage="1d6-1d4+2"),
    "flurry": small("flurry", {"bouts": 7, "damage": "effort"}),
    "spent": small("flurry", {"end": "hp", "cards": "spent"}, effort="2d4"),
}
each_game = pytest.mark.parametrize("playthrough", GAMES)
each_typist = pytest.mark.parametrize("typed", [(), (0,), (1,), (0, 1)], ids=["none", "a", "b", "both"])


def state(playthrough):
    return (
        playthrough.story,
        playthrough.position,
        playthrough.score,
        playthrough.needs,
        playthrough.plan,
        playthrough.chosen,
        playthrough.guess,
        playthrough.so_far,
    )


@each_game
@each_typist
@pytest.mark.parametrize("npc", ["python:table_cases.Whim", None], ids=["npc", "people"])
def test_undo_returns_to_each_earlier_moment_and_redo_draws_nothing(playthrough, typed, npc):
    npc = "random" if npc and playthrough == "spent" else npc
    seated, rng = Seated(GAMES[playthrough], npc, typed=typed), Random(1)
    states = [state(seated.playthrough)]
    while seated.playthrough.score is None and len(states) < 25:
        states.append(state(seated.step(rng)))
    actions, events = seated.playthrough.actions, len(seated.playthrough.events)
    assert [state(seated.do(UNDO)) for _ in actions] == states[-2::-1]
    with pytest.raises(InputError, match="nothing to undo"):
        seated.do(UNDO)
    assert [state(seated.do(action)) for action in actions] == states[1:]
    assert len(seated.playthrough.events) == events + 2 * len(actions)
    assert state(seated.service.open(1).playthrough) == states[-1]


def test_another_choice_after_undo_meets_the_same_script_and_dice():
    seated = Seated(small("duelist", {"guess": "off"}), "python:table_cases.Whim")
    seated.type("ss", "ss")
    met = set()
    for script in ("pt", "ff", "ae", "ts", "ss"):
        seated.type("undo", "undo", script, script)
        met.add(
            tuple(
                (each.choices[1], *(check.die for check in each.result.exchanges[0].checks))
                for each in seated.playthrough.rounds
            )
        )
    assert len(met) == 1


def test_a_mended_flurry_or_a_ruling_leaves_the_npcs_card():
    seated = Seated(small("flurry", {"end": "hp"}), "python:table_cases.Whim", typed=(0,))
    plan = seated.type("111").plan
    for hp in range(2, 12):
        assert seated.type("undo", "666", f"hp b {hp}", "undo").plan == plan
    assert sum(event["kind"] == "plan" for event in seated.playthrough.events) == 1


def test_a_plan_that_the_rules_now_forbid_is_replaced_and_then_comes_back():
    duel = small("duelist", {"naturals": True})

    def first_round(script, *dice):
        while seated.playthrough.actions:
            seated.do(UNDO)
        seated.type(script)
        while seated.playthrough.round == 1:
            need = seated.playthrough.needs[0]
            seated.type(dice[need.side] if need.purpose == "check" else "1")
        return seated.playthrough

    for seed in range(20):  # until the NPC's second move can earn it the guess
        seated = Seated(duel, typed=(0, 1), seed=seed)
        if (guessing := first_round("pp", "1", "20")).guesser == 1:
            break
    assert guessing.plan.guess is not None
    assert first_round("pp", "1", "1").plan.guess is None
    assert first_round("pp", "1", "20").plan == guessing.plan


@each_game
@pytest.mark.parametrize("typed", [(0,), (1,), (0, 1)])
def test_typing_roll_gives_the_computers_duel_and_nothing_shown_is_taken_back(playthrough, typed):
    rolled = Seated(GAMES[playthrough]).finish(Random(2))
    seated, begun = Seated(GAMES[playthrough], typed=typed), []
    for action in [*rolled.actions, None]:
        while seated.playthrough.needs and seated.playthrough.needs[0].kind == "dice":
            assert seated.playthrough.needs[0].side in typed
            begun.append((seated.playthrough.round, present(seated.playthrough).lines))
            seated.type("roll")
        if action:
            seated.do(action)
    assert seated.playthrough.story == rolled.story
    told = passages(seated.sitting)
    assert begun and all(told[number - 1].lines[: len(lines)] == lines for number, lines in begun)


def test_the_first_exchange_is_shown_before_the_second_is_rolled():
    shown = play("duelist", "--dice", "both", typed="ss\n19\n20\n3\n3\n")
    assert re.search(r"(?s)Baron wrote .*Your first check \(d20\): 19\nBaron's first check", shown)
    assert re.search(r"(?s)d20 19 \+.* 3 \+ 1 = 4 damage.*Your second check", shown)


@pytest.mark.parametrize(
    ("effort", "asked", "typed", "damage"),
    [
        ("2d6+1", "2d6", "3 5", 9),
        ("2d6+1", "2d6", "3+5", 9),
        ("2d6+1", "2d6", "12", 13),
        ("1d4+1d12+1d4", "d4, d12, d4", "19", 19),
        ("1d4+1d12+1d4", "d4, d12, d4", "1, 12, 2", 15),
        ("1d6-1d4", "d6, d4", "6 2", 4),
    ],
)
def test_damage_is_typed_as_faces_or_their_total(effort, asked, typed, damage):
    seated = Seated(small("flurry", {"end": "hp"}, effort=effort), typed=(0, 1))
    playthrough = seated.type("666", "1,1,1", "s")
    assert question(playthrough, playthrough.needs[0], alone=True) == f"Your effort ({asked})"
    assert seated.type(typed).position.hp == (20, 20 - damage)


@pytest.mark.parametrize(
    ("before", "slips"),
    [
        ((), ["66", "6666", "7 1 1", "000", "six", "2 3"]),
        (("666", "111", "s"), ["1", "13", "7 1", "1 2 3", "-4"]),
    ],
)
def test_impossible_dice_are_refused(before, slips):
    seated = Seated(small("flurry", {"end": "hp"}, effort="2d6"), typed=(0, 1))
    seated.type(*before)
    for slip in slips:
        with pytest.raises(InputError, match="with no modifier"):
            seated.type(slip)


def test_the_worked_example_of_the_rules():
    seated = Seated(load_duel("flurry", "garth", "karto"), None, typed=(0, 1))
    seated.type("2 5 6", "135", "strike", "grapple")
    assert passages(seated.sitting)[0].rolls[-1] == "  Garth takes the bout 7 to 2."


@pytest.mark.parametrize(
    ("order", "hp"),
    [
        ("hp a 7", (7, 10)),
        ("HP npc -3", (20, 7)),
        ("hp zoe = 4", (4, 10)),
        ("hp d'arc −4", (16, 10)),
        ("hp Guard 2 5", (20, 5)),
        ("hp guard + 4", (20, 14)),
        ("hp guard +40", (20, 20)),
        ("hp b -40", (20, 0)),
    ],
)
def test_hit_points_are_set_or_changed(order, hp):
    seated = Seated(load_duel("duelist", fighter("Zoë d’Arc"), fighter("Guard 2")))
    playthrough = seated.type("hp b 10", order)
    assert (playthrough.position.hp, playthrough.score) == (hp, None if hp[1] else 1)


@pytest.mark.parametrize(
    ("playthrough", "orders", "message"),
    [
        ("duelist", ["hp a 21"], "Ann's hp: 21 is out of range"),
        ("duelist", ["hp carl 2"], "not one duelist"),
        ("duelist", ["hp ann"], "Write it as"),
        ("duelist", ["spare"], "Say whom"),
        ("duelist", ["ss", "hp a 2"], "half rolled"),
        ("duelist", ["ss", "yield"], "half rolled"),
        ("duelist", ["yield", "spare b"], "Only its loser"),
        ("duelist", ["yield", "spare", "spare"], "Only its loser"),
        ("duelist", ["yield", "hp a 3"], "the duel is over"),
        ("flurry", ["hp a 1"], "end nothing"),
    ],
)
def test_a_wrong_order_is_refused_and_not_saved(playthrough, orders, message):
    seated = Seated(GAMES[playthrough], typed=(0,))
    seated.type(*orders[:-1])
    with pytest.raises(InputError, match=message):
        seated.type(orders[-1])
    assert seated.service.open(1).playthrough.events == seated.playthrough.events


def test_twins_are_told_apart_by_their_sides():
    playthrough = Seated(load_duel("duelist", "knight", "knight")).playthrough
    assert read_order(playthrough, "yield Knight (B)") == {"kind": "yield", "side": "b"}
    with pytest.raises(InputError, match="Say a for Knight"):
        read_order(playthrough, "yield knight")


@pytest.mark.parametrize(
    ("playthrough", "order", "score", "title"),
    [
        ("duelist", "yield", 0, "Ann yields."),
        ("flurry", "yield bob", 1, "Bob yields."),
        ("spent", "spare me", 0, "Ann is spared."),
        ("yield", "hp b 8", 1, "The game master sets Bob to 8 hp, from 20."),
        ("touches", "touches a 1", None, "The game master sets Ann to 1 touch, from 4."),
    ],
)
def test_rulings(playthrough, order, score, title):
    seated = Seated(GAMES[playthrough])
    before = state(seated.playthrough)
    assert seated.type(order).score == score
    assert passages(seated.sitting)[-1].title == title
    assert state(seated.do(UNDO)) == before


def test_the_terminal_waits_for_mercy_or_a_slip_at_the_end():
    coup = play("flurry", *rules("damage=coup bouts=1"), typed="s\n" * 5 + "spare\n\n")
    helpless = re.search(r"(\w+) is helpless", coup)[1]
    assert f"or undo or spare: spare\n\n{helpless} is spared." in coup
    slip = play("duelist", typed="hp a 0\nundo\n")
    assert "Undone: the ruling on Captain." in slip and stored(2).playthrough.score is None
    typed = play("flurry", "--dice", "both", *rules("bouts=1"), typed="666\n111\ns\nu\nu\n")
    assert typed.count("Baron's flurry") == 2 and stored(3).playthrough.score is None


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
def test_a_deed_that_is_not_due_is_refused(action):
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


def test_a_deleted_duel_takes_no_deed_and_no_token():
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
    assert f"{plain} is beaten." in shown and f"{plain}'s flurry" in shown
    assert "[red]{foe}" in output("duels")


@pytest.mark.parametrize(
    ("duel", "npc"),
    [
        (load_duel("duelist", fighter("Ann", hp=4), fighter("Bob", hp=3)), "noble:skill=0,style=trickster"),
        (load_duel("flurry", {"dice": 2}, {"dice": 3}, {"cards": "spent"}), "noble:skill=0"),
    ],
    ids=["duelist", "flurry"],
)
def test_rolled_duels_agree_with_the_exact_odds(duel, npc, monkeypatch):
    agent, rng, count = make_agent(npc, duel), Random(3), 600
    monkeypatch.setattr(Npc, "prepare", lambda _: agent)  # making it for each duel would be slow
    exact = meet(make_agent("random", duel, "a"), agent)
    scores, lengths = Counter(), []
    for seed in range(count):
        playthrough = Playthrough(duel, seed, (), Npc({}, duel, seed).plan, [])
        while playthrough.score is None:
            kind, hand = playthrough.needs[0].kind, range(len(duel.choices))
            choice = rng.choice([n for n in hand if n not in playthrough.position.spent_a])
            playthrough = playthrough.then({"kind": kind, "side": "a", "choice": choice, "move": choice % 6})
        scores[playthrough.score] += 1
        lengths.append(len(playthrough.rounds))
    for score, chance in ((1, exact.win), (0.5, exact.draw), (0, exact.loss)):
        assert abs(scores[score] / count - chance) <= 3 * (chance * (1 - chance) / count) ** 0.5 + 1e-9
    assert abs(mean(lengths) - exact.length) <= 3 * stdev(lengths) / count**0.5
