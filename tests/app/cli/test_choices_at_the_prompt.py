"""The ways in which a choice may be typed at the prompt."""

import pytest
from commands import LONG_MOVES, move_table

from touche import load_duel
from touche.play.typed import read_choice, read_one
from touche.rules.errors import InputError


@pytest.mark.parametrize(
    "typed",
    ["strike/parry", "STRIKE Parry", "s p", "sp", "str, par", "1 2", "12", "s then p", "strike-parry"],
)
def test_a_script_may_be_abbreviated(typed):
    assert read_choice(typed, load_duel("duelist")) == 1


@pytest.mark.parametrize(
    ("typed", "first", "second"),
    [
        ("low cut high guard", 1, 2),
        ("low g side-step", 3, 5),
        ("riposte elegante/t", 4, 6),
        ("RIPOSTE ÉLÉ, q", 4, 7),
        ("side-step-taunt", 5, 6),
    ],
)
def test_a_designers_moves_may_be_abbreviated(tmp_path, typed, first, second):
    duel = load_duel("duelist", rules=move_table(tmp_path, len(LONG_MOVES)))
    assert read_choice(typed, duel) == 8 * first + second


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("strke parry", "Did you mean 'strike'"),
        ("strike", "Give 2 moves"),
        ("s/p/t", "Give 2 moves"),
        ("7 1", "'7'"),
    ],
)
def test_a_wrong_script_says_why(typed, message):
    with pytest.raises(InputError, match=message):
        read_choice(typed, load_duel("duelist"))


def test_an_ambiguous_beginning_is_not_guessed_at():
    with pytest.raises(InputError, match="could be Low cut or Low guard"):
        read_one("low", LONG_MOVES)
    assert read_one("cut", ["cutlass", "cut"]) == 1
