"""Choices of one, two and three slots, as people type them."""

from typing import NamedTuple

import pytest

from touche import load_duel
from touche.games import Duel, Move, Slot
from touche.play.typed import read_choice
from touche.rules.errors import InputError
from touche.rules.sheet import Sheet
from touche.rules.text import titled


class Count(NamedTuple):
    rounds: int = 0


class ThreeMoves(Duel):
    """A script of three moves, whose names have spaces and hyphens of their own."""

    variant = "three"
    start = Count()
    moves = tuple(Move(name) for name in ("attack", "side-step", "low cut"))
    slots = Slot("first", moves), Slot("second", moves), Slot("third", moves)

    def play(self, position, moves, roller):
        return Count(position.rounds + 1)


DUELS = {variant: load_duel(variant) for variant in ("flurry", "duelist", "joust")}
DUELS["three"] = ThreeMoves(Sheet("Ann"), Sheet("Bob"))


@pytest.mark.parametrize(
    ("variant", "typed", "choice"),
    [
        ("flurry", " Grapple! ", "grapple"),
        ("flurry", "d", "deflect"),
        ("flurry", "1", "strike"),
        ("duelist", "sp", "strike/parry"),
        ("duelist", "str, par", "strike/parry"),
        ("duelist", "strike-parry", "strike/parry"),
        ("duelist", "Feint and then Thrust", "feint/thrust"),
        ("joust", "helm/steady-seat", "helm/steady-seat"),
        ("joust", "helm steady", "helm/steady-seat"),
        ("joust", "chief-pale lean-left", "chief-pale/lean-left"),
        ("joust", "chief pale, lean left", "chief-pale/lean-left"),
        ("joust", "chief pale lean left", "chief-pale/lean-left"),
        ("joust", "fess-pale-shield-low", "fess-pale/shield-low"),
        ("joust", "dexter-f shield-h", "dexter-fess/shield-high"),
        ("joust", "3 1", "chief-pale/lower-helm"),
        ("three", "asl", "attack/side-step/low cut"),
        ("three", "low cut low cut side-step", "low cut/low cut/side-step"),
        ("three", "side step attack low-cut", "side-step/attack/low cut"),
        ("three", "side-step then a, 3", "side-step/attack/low cut"),
        ("three", "side-step-side-step-attack", "side-step/side-step/attack"),
    ],
)
def test_a_choice_is_read(variant, typed, choice):
    assert DUELS[variant].choices[read_choice(typed, DUELS[variant])] == choice


@pytest.mark.parametrize("variant", DUELS)
def test_every_choice_reads_as_it_is_shown_and_with_spaces(variant):
    duel = DUELS[variant]
    for number, choice in enumerate(duel.choices):
        assert read_choice(titled(choice), duel) == read_choice(choice.replace("/", " "), duel) == number


@pytest.mark.parametrize(
    ("variant", "typed", "message"),
    [
        ("flurry", "strike/deflect", "is not known"),
        ("flurry", "", "is not known"),
        ("duelist", "strike", "Give 2 moves"),
        ("duelist", "s/p/t", "Give 2 moves"),
        ("joust", "chief-pale", "Give 2 moves"),
        ("joust", "chief pale", "Give 2 moves"),
        ("joust", "dexter steady", "could be Dexter-chief or Dexter-fess"),
        ("joust", "helm lean-left", "Helm/Lean-left is not allowed. Give Helm/Steady-seat, "),
        ("joust", "steady-seat/helm", "is not known"),
        ("three", "attack attack", "Give 3 moves"),
        ("three", "a " * 1000, "Give 3 moves"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_choice_is_refused(variant, typed, message):
    with pytest.raises(InputError, match=message):
        read_choice(typed, DUELS[variant])
