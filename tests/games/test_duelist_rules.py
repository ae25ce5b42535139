import random
from collections import Counter, defaultdict
from itertools import product

import pytest
from odds_cases import ending, stated_odds

from touche.games.duelist import Duelist
from touche.games.duelist.abilities import modifier
from touche.games.duelist.duel import DuelistPosition as Position
from touche.games.duelist.keys import DuelistRules
from touche.games.duelist.moves import MOVES, read_moves
from touche.rules.errors import InputError
from touche.rules.position import A, B
from touche.rules.rounds import Round, play_round
from touche.rules.sheet import Sheet

STRIKE, PARRY, ADVANCE, THRUST, EVADE, FEINT = MOVES

# Strike +2 and prime, Thrust -1 and not prime.
ANNE = {
    "name": "Anne",
    "hp": 20,
    "ac": 15,
    "bth": 4,
    "damage": "1d8+2",
    "primes": ["str", "dex"],
    "abilities": {"str": 16, "int": 7},
}
# Thrust +1 and prime.
BORS = {
    "name": "Bors",
    "hp": 18,
    "ac": 14,
    "bth": 3,
    "damage": "1d6-2",
    "primes": ["int", "cha"],
    "abilities": {"int": 14},
}

TABLE = [
    {"name": "Lunge", "ability": "Dexterity", "nature": "physical", "stance": "offensive"},
    {"name": "Bind", "ability": "str", "nature": "physical", "stance": "defensive", "counters": ["lunge"]},
    {"name": "Hex", "ability": "int", "nature": "arcane", "stance": "offensive"},
]


def duelist(a=(), b=(), **rules):
    return Duelist(Sheet(**ANNE | dict(a)), Sheet(**BORS | dict(b)), DuelistRules(**rules))


def play(duel, script_a, dice_a, script_b, dice_b, at=None):
    """Each side's dice are in the order rolled, damage among them, and all must be used."""
    dice = [list(dice_a), list(dice_b)]
    scripts = duel.choices.index(script_a), duel.choices.index(script_b)
    result = play_round(
        duel, Round(at or duel.start), scripts, lambda roll: [dice[roll.side].pop(0) for _ in roll.dice]
    )
    assert dice == [[], []]
    return result


def test_every_modifier():
    table = [-4, -3, -3, -2, -2, -1, -1, -1, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6]
    assert [modifier(score) for score in range(1, 26)] == table


def test_the_table_of_moves():
    assert [(move.name, move.ability, move.offensive) for move in MOVES] == [
        ("strike", "str", True),
        ("parry", "dex", False),
        ("advance", "con", False),
        ("thrust", "int", True),
        ("evade", "wis", False),
        ("feint", "cha", False),
    ]
    signs = {"counters": "+", "countered": "-", "same type": "="}
    assert ["".join(signs[mine.relation(theirs)] for theirs in MOVES) for mine in MOVES] == [
        "====-+",
        "===+=-",
        "===-+=",
        "=-+===",
        "+=-===",
        "-+====",
    ]


def test_scripts_are_numbered_by_first_move_then_second():
    duel = duelist()
    assert (len(duel.choices), duel.choices[9], list(duel.choice_moves[9])) == (36, "parry/thrust", [1, 3])
    assert [guess for guess in range(6) if duel.answer(guess, 9)] == [1]


def faces(duel, side, move, theirs):
    """The faces of the d20 that pass, and those that hit."""
    checks = [duel.check(side, move, theirs, die) for die in range(1, 21)]
    return [c.die for c in checks if c.passed], [c.die for c in checks if c.hit]


@pytest.mark.parametrize(
    ("rules", "side", "move", "theirs", "passes_from", "hits_from"),
    [
        ({}, A, STRIKE, FEINT, 6, 9),  # d20+2+4 reaches 12; exceeds 14
        ({}, A, STRIKE, None, 6, 9),
        ({}, A, STRIKE, EVADE, 13, 13),  # d20+2 reaches 12+3
        ({}, A, STRIKE, PARRY, 9, 9),  # d20+2+4 reaches 12+3
        ({}, A, THRUST, THRUST, 18, 12),  # d20-1+4 reaches 18+3
        ({}, A, THRUST, PARRY, 21, 16),
        ({}, A, PARRY, THRUST, 8, 21),
        ({}, B, THRUST, STRIKE, 12, 12),  # d20+1+3 reaches 12+4; exceeds 15
        ({}, B, FEINT, PARRY, 9, 21),
        ({"hit": "meet"}, A, STRIKE, FEINT, 6, 8),
        ({"hit_needs_pass": True}, A, THRUST, THRUST, 18, 18),
        ({"hit_needs_pass": True}, A, STRIKE, FEINT, 6, 9),
        ({"counter_blocks": True}, A, STRIKE, EVADE, 13, 21),
        ({"counter_blocks": True}, A, STRIKE, PARRY, 9, 9),
        ({"counter_blocks": True, "naturals": True}, A, THRUST, PARRY, 20, 21),
        ({"hit_needs_pass": True, "naturals": True}, A, THRUST, PARRY, 20, 20),
        ({"prime_base": 10}, A, STRIKE, FEINT, 4, 9),
        ({"other_base": 15}, A, THRUST, THRUST, 15, 12),
    ],
)
def test_checks(rules, side, move, theirs, passes_from, hits_from):
    expected = list(range(passes_from, 21)), list(range(hits_from, 21))
    assert faces(duelist(**rules), side, move, theirs) == expected


@pytest.mark.parametrize(("naturals", "sure", "hopeless"), [(False, 1, []), (True, 2, [20])])
def test_naturals(naturals, sure, hopeless):
    duel = duelist({"bth": 30, "ac": 40}, naturals=naturals)
    assert faces(duel, A, STRIKE, FEINT) == (list(range(sure, 21)),) * 2
    assert faces(duel, B, THRUST, STRIKE) == (hopeless, hopeless)
    assert faces(duel, B, PARRY, STRIKE) == (hopeless, [])


def test_being_hit_interrupts_nothing_and_a_hit_deals_at_least_one():
    result = play(duelist(), "strike/strike", [9, 3, 9, 1], "thrust/thrust", [12, 1, 12, 6])
    assert [exchange.after.hp for exchange in result.exchanges] == [(19, 13), (15, 10)]
    assert result.after == Position(15, 10)


def test_a_stumbler_rolls_nothing_and_is_countered_whatever_was_scripted():
    # Evade would have countered the Strike, and 9 would then have missed.
    result = play(duelist(), "parry/strike", [20, 9, 4], "parry/evade", [1])
    mine, theirs = duelist().words.checks(result.exchanges[1])
    assert (mine.relation, mine.bonus, mine.difficulty, mine.total, theirs) == ("counters", 4, 0, 15, None)
    assert result.after == Position(20, 12)


def test_a_failed_attack_may_hit_and_both_may_stumble():
    result = play(duelist(), "thrust/strike", [12, 1], "evade/strike", [1])
    assert (duelist().words.checks(result.exchanges[1]), result.after) == ([None, None], Position(20, 15))


@pytest.mark.parametrize(("hp", "score"), [((5, 3), 1), ((4, 4), 0), ((4, 3), 0.5), ((1, 1), 0.5)])
def test_the_exchange_that_fells_a_duelist_is_the_last(hp, score):
    duel = duelist()
    result = play(duel, "strike/strike", [20, 1], "thrust/thrust", [20, 6], at=Position(*hp))
    assert (len(result.exchanges), duel.score(result.after)) == (1, score)


def test_yielding():
    duel = duelist({"yield_at": 5}, {"yield_at": 15})
    scores = [duel.score(Position(*hp)) for hp in [(6, 16), (5, 16), (6, 15), (5, 15)]]
    assert (scores, duel.life) == ([None, 0, 1, 0.5], (15, 3))
    assert len(play(duel, "strike/strike", [20, 1], "thrust/thrust", [1]).exchanges) == 1


@pytest.mark.parametrize(
    ("script_a", "dice_a", "script_b", "dice_b", "guesser"),
    [
        ("parry/parry", [20, 20], "feint/feint", [1], "a"),
        ("parry/advance", [20, 20], "feint/feint", [20, 1], "a"),
        ("strike/parry", [20, 1, 20], "feint/feint", [1], "a"),
        ("parry/parry", [20, 1], "feint/feint", [20, 20], "b"),
        ("parry/parry", [20, 20], "feint/feint", [20, 20], "none"),
        ("parry/parry", [20, 20], "feint/thrust", [20, 20, 1], "none"),
        ("parry/strike", [20, 20, 1], "feint/feint", [1], "none"),
        ("parry/parry", [20, 1], "feint/feint", [1], "none"),
        ("parry/parry", [1], "feint/feint", [1], "none"),
    ],
)
def test_who_earns_the_guess(script_a, dice_a, script_b, dice_b, guesser):
    duel, moves = duelist(), (script_a, dice_a, script_b, dice_b)
    assert duel.start.guesser == "none"
    for held_by in ("none", "a", "b"):
        assert play(duel, *moves, at=Position(20, 18, held_by)).after.guesser == guesser
    assert play(duelist(guess="off"), *moves).after.guesser == "none"


def test_touches_ignore_damage_hit_points_and_yielding():
    duel = duelist({"damage": "50"}, {"yield_at": 10}, end="touches", touches=3)
    after = play(duel, "strike/strike", [20, 20], "thrust/parry", [20, 1]).after
    assert (duel.start, after, duel.score(after)) == (Position(3, 3), Position(2, 1), None)


def test_first_blood():
    duel = duelist(end="touches")
    assert duel.score(play(duel, "strike/strike", [20], "parry/parry", [20]).after) == 1
    assert duel.score(play(duel, "strike/strike", [20], "thrust/parry", [20]).after) == 0.5


def test_a_designers_table():
    duel = duelist(moves=TABLE)
    lunge, bind, hex_ = duel.rules.moves
    assert (len(duel.choices), duel.choices[5]) == (9, "bind/hex")

    def terms(move, theirs):
        check = duel.check(A, move, theirs, 10)
        return check.bonus, check.difficulty

    # Bind and Lunge share a nature, but the counter comes first.
    assert (terms(bind, lunge), terms(lunge, bind)) == ((4, 0), (0, 3))
    assert (terms(hex_, lunge), terms(hex_, bind)) == ((4, 3), (0, 0))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": "bind"}, "two moves have it"),
        ({"name": "a/b"}, "cannot name a move"),
        ({"counters": ["bnid"]}, "Did you mean 'bind'"),
        ({"counters": ["lunge"]}, "itself"),
        ({"counters": ["bind"]}, "also counters it"),
        ({"stance": "ofensive"}, "Did you mean 'offensive'"),
        ({"ability": "luck"}, "move 1: ability"),
        ({"natur": "x"}, "Did you mean 'nature'"),
    ],
)
def test_a_faulty_table_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        read_moves([TABLE[0] | change, *TABLE[1:]])


def test_a_table_has_two_to_eight_moves():
    moves = [TABLE[0] | {"name": f"cut {n}"} for n in range(9)]
    assert [len(read_moves(moves[:n])) for n in (2, 8)] == [2, 8]
    for n in (1, 9):
        with pytest.raises(InputError, match="2 to 8"):
            read_moves(moves[:n])


class OutOfDiceError(Exception):
    pass


def played_odds(duel, scripts):
    """Where a round leads, by playing every roll. Faces of a d20 that act alike are played once."""
    moves = [[duel.rules.moves[move] for move in duel.choice_moves[script]] for script in scripts]

    def branches(side, purpose, sides, exchange):
        if purpose == "damage":
            return [[face] for face in range(1, sides + 1)]
        alike = defaultdict(list)
        for die in range(1, 21):
            checks = [
                duel.check(side, moves[side][exchange], t, die) for t in (moves[1 - side][exchange], None)
            ]
            alike[tuple((c.passed, c.hit) for c in checks)].append(die)
        return alike.values()

    ends = Counter()

    def explore(dice, chance):
        asked = []

        def roller(roll):
            asked.append((roll.side, roll.purpose, *roll.dice))
            if len(asked) > len(dice):
                raise OutOfDiceError
            return [dice[len(asked) - 1]]

        try:
            ends[ending(duel, play_round(duel, Round(duel.start), scripts, roller).after)] += chance
        except OutOfDiceError:
            request = asked[-1]
            for group in branches(*request, asked.count(request) - 1):
                explore([*dice, group[0]], chance * len(group) / request[2])

    explore([], 1.0)
    return dict(ends)


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"hit": "meet", "hit_needs_pass": True, "guess": "off"},
        {"naturals": True, "counter_blocks": True, "other_base": 14},
        {"end": "touches", "touches": 2},
        {"moves": TABLE},
    ],
    ids=lambda rules: ",".join(rules),
)
def test_the_odds_are_what_playing_every_roll_gives(rules):
    duel = duelist({"hp": 4, "yield_at": 2, "damage": "1d2+1"}, {"hp": 3, "damage": "1d3-1"}, **rules)
    pairs = list(product(range(len(duel.choices)), repeat=2))
    for scripts in [(0, 0), *random.Random(len(str(rules))).sample(pairs, 20)]:
        assert stated_odds(duel, duel.start, scripts) == pytest.approx(
            played_odds(duel, scripts), abs=1e-12
        ), scripts
