"""The Duelist's `riposte`, `repeats`, `double`, `wounded` and `rounds`, and Flurry's `order` and `stats`."""

import json

import pytest
from commands import ROOT
from table_cases import fighter, small

import touche
from touche.agents.observations import Observer, observers_of
from touche.experiments.study.levers import rule_levers, sheet_levers
from touche.experiments.study.plan import plan_study
from touche.rules.rounds import begin_round, play_round

VALUES = json.loads((ROOT / "tests" / "data" / "more-values.json").read_text(encoding="utf-8"))
EACH_RULE = [
    ("duelist", {"riposte": True}),
    ("duelist", {"repeats": False}),
    ("duelist", {"double": "void"}),
    ("duelist", {"wounded": 2}),
    ("duelist", {"rounds": 2}),
    ("flurry", {"order": "cards-first"}),
    ("flurry", {"stats": "hits"}),
]


def played(duel, scripts, *faces, at=None):
    """A round with these dice, all of which it must use, and the way that it is told."""
    left = list(faces)

    def source(roll):
        return [left.pop(0) for _ in roll.dice]

    begun = begin_round(duel, at or duel.start, source)
    finished = play_round(duel, begun, tuple(map(duel.choices.index, scripts.split())), source)
    assert not left
    lines = [*duel.words.before_choices(finished), *duel.words.after_choices(finished)]
    return finished, "\n".join(map(str.strip, lines))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variant", "case"), [(variant, case) for variant in ("duelist", "flurry") for case in VALUES[variant]]
)
def test_the_reference_values(variant, case):
    solution = touche.solve(variant, case["a"], case["b"], case["rules"], hp=case.get("hp"))
    assert solution.value == pytest.approx(case["value"], abs=1e-8)
    assert solution.gap < 1e-7


def test_a_riposte_ignores_armour_and_still_earns_the_guess():
    duel = small("duelist", {"riposte": True}, ac=40)
    finished, told = played(duel, "parry/evade thrust/strike", 10, 1, 3, 20)
    # The second move meets a stumble, which draws no riposte.
    assert finished.after[:3] == (20, 17, "a")
    assert told.count("A riposte: a hit, 3 damage") == 1
    assert duel.words.moment(finished) == ("is_hit", "riposte")
    assert played(duel, "parry/evade thrust/strike", 9, 1)[0].after.hp == (20, 20)
    assert not list(duel.words.warnings())


def test_a_repeated_move_is_barred_and_keeps_its_number():
    duel = small("duelist", {"repeats": False})
    assert duel.choices == small("duelist").choices
    assert duel.legal(duel.start, 0) == [number for number in range(36) if number % 7]
    with pytest.raises(touche.InputError, match="must differ"):
        played(duel, "strike/strike strike/parry")
    assert duel.notebook != small("duelist").notebook == "duelist"


def test_a_void_double_rolls_no_damage_and_leaves_the_checks():
    duel = small("duelist", {"double": "void", "riposte": True})
    finished, told = played(duel, "parry/strike thrust/strike", 15, 15, 1, 1)
    assert finished.after.hp == (20, 20)
    assert "neither hit counts" in told and "damage" not in told
    assert duel.words.moment(finished).kind == "circles"


def test_a_wound_counts_from_the_next_round_and_ignores_yielding():
    duel = small("duelist", {"wounded": 3}, yield_at=6)
    at = duel.start._replace(hp_a=11)
    finished, told = played(duel, "strike/strike strike/strike", 12, 12, 1, 1, 11, 1, 1, at=at)
    assert finished.after.hp == (10, 18) and "wounded" not in told
    assert "Ann is wounded (-3)" in duel.words.standing(finished.after)
    assert [duel.words.marks(finished.after, side) for side in (0, 1)] == [["Wounded: -3"], []]

    finished, told = played(duel, "strike/strike strike/strike", 13, 1, at=finished.after)
    assert "d20 13 + 2 BtH - 3 wounded = 12, needs 12 + 2 BtH = 14: fails." in told
    assert finished.after.hp == (10, 18)


@pytest.mark.parametrize(
    ("on_time", "hp", "score", "words"),
    [
        ("draw", (20, 1), 0.5, "Time is up after 2 rounds: the duel is a draw."),
        ("ahead", (10, 5), 0.5, "with equal shares left, 10 of 20 hp and 5 of 10 hp"),
        ("ahead", (11, 6), 0, "with 6 of 10 hp left against 11 of 20 hp. Bob wins"),
    ],
)
def test_the_rounds_run_out(on_time, hp, score, words):
    rules = {"rounds": 2, "on_time": on_time}
    duel = touche.load_duel("duelist", fighter("Ann", yield_at=8), fighter("Bob", hp=10), rules)
    first, _ = played(duel, "parry/parry parry/parry", 1, 1, at=duel.meter.put(duel.start, hp))
    assert duel.score(first.after) is None and "1 round left" in duel.words.standing(first.after)
    last, _ = played(duel, "parry/parry parry/parry", 1, 1, at=first.after)
    assert duel.score(last.after) == score
    assert words in duel.words.ending(last.after)


def test_a_fall_in_the_last_exchange_comes_before_time():
    duel = small("duelist", {"rounds": 1}, hp=1)
    finished, _ = played(duel, "parry/strike parry/parry", 20, 1, 20, 1)
    assert duel.words.ending(finished.after) == "Ann wins the duel."


def test_with_the_cards_first_the_dice_follow_them():
    rules = {"order": "cards-first", "stats": "hits"}
    duel = touche.load_duel("flurry", {"name": "Ann", "stat": 5}, {"name": "Bob", "stat": 1}, rules)
    finished, told = played(duel, "grapple strike", 2, 3, 4, 1, 6, 5)
    assert not finished.rolls and duel.lead(finished.position) is None
    assert told.splitlines() == [
        "Ann plays Grapple, Bob plays Strike.",
        "Ann rolls 2, 3, 4: 3 hits + 1 from fumbles + 2 from stat = 6.",
        "Bob rolls 1, 6, 5: 3 hits.",
        "Ann leads by 3.",
        "Bob's Strike beats Ann's Grapple: 3 + 2 = 5 hits.",
        "Ann takes the bout 6 to 5.",
    ]
    assert "lead" not in [column.name for column in duel.columns]


@pytest.mark.parametrize(("variant", "rules"), EACH_RULE)
def test_a_rule_is_stored_explained_and_observed_only_when_it_is_on(variant, rules, caplog):
    plain, changed = small(variant, hp=1), small(variant, rules, hp=1)
    assert changed.rules.record() == plain.rules.record() | rules
    assert not rules.keys() & plain.rules.record().keys()
    assert changed.guide.summary() != plain.guide.summary()
    assert changed.guide.briefing() != plain.guide.briefing()

    usual, wider = Observer(plain).names(), Observer(changed).names()
    assert usual == wider[: len(usual)] != wider
    assert [each.names() for each in observers_of([plain, changed])] == [wider, wider]

    touche.make_agent("ppo", changed, 1)
    is_in_a_preset = not rules.keys().isdisjoint({"riposte", "stats"})
    is_warned_of = any(name in caplog.text for name in rules) and "was not trained for" in caplog.text
    assert is_warned_of != is_in_a_preset


def test_a_study_varies_no_key_in_vain():
    with pytest.raises(touche.InputError, match="nothing with rounds=0"):
        plan_study(small("duelist"), [("on_time", "draw,ahead")])
    assert plan_study(small("duelist"), [("on_time", "draw,ahead"), ("rounds", "1,2")]).size == 4

    def tried(levers):
        return {name for lever in levers for change in lever for name in change.settings}

    assert tried(rule_levers(small("duelist"))).isdisjoint({"rounds", "on_time"})
    assert tried(rule_levers(small("duelist", {"rounds": 3}))) >= {"rounds", "on_time"}
    assert "a.stat" in tried(sheet_levers(small("flurry", {"stats": "hits"})))
    assert "a.stat" not in tried(sheet_levers(small("flurry")))
