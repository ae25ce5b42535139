"""What solving shows about Flurry."""

from collections.abc import Iterator

from ...agents.grading import grade
from ...agents.view import View
from ...rules.flurry import Flurry
from ...sheets.loading import load_duel
from ...sheets.style_files import BUNDLED_STYLES, DEFAULT_STYLE
from ...solver.solution import solve
from ..study.measures import measure
from .page import points, prose, table

_RULINGS = ("fumbles=once", "fumbles=net", "ties=cards")
_HOUSE_RULES = ("card_bonus=3,2,2", "card_bonus=2,2,1", "card_bonus=3,2,1", "cards=spent")


def _duel(rules: str = "", dice: int = 3) -> Flurry:
    return load_duel("flurry", {"name": "A", "dice": dice}, {"name": "B"}, None, rules.split())


def _reading(rules: str) -> float:
    """The score of a player who has learned a fixed habit."""
    return 1 - grade(f"noble:skill=0,style={BUNDLED_STYLES / DEFAULT_STYLE}.toml", _duel(rules)).floor


def sections() -> Iterator[str]:
    plain, lost = measure(_duel()), solve(_duel()).even_play_losses[0]
    yield "## Flurry"
    yield "### Is it a mind game?"
    yield prose(
        f"The cards can change the result in {plain['mixed']:.0%} of bouts, but even play gives away "
        f"{points(lost)} points.",
        "So there is nothing to work out, and only a habit can be punished."
        if lost < 1e-9
        else "So the choice matters.",
    )
    lengths = (1, 3, 5, 7)
    die = {bouts: solve(_duel(f"bouts={bouts}", 4)).value for bouts in lengths}
    reading = {bouts: _reading(f"bouts={bouts}") for bouts in lengths}
    yield "### What is a fourth die worth, and does best of five favour skill?"
    yield prose(
        f"A fourth die is worth {points(die[3] - 0.5)} points.",
        f"Best of five changes a reader's score by {points(reading[5] - reading[3])} points, and the "
        f"fourth die's by {points(die[5] - die[3])}:",
        "it favours whoever has an edge, of either kind."
        if min(reading[5] - reading[3], die[5] - die[3]) > 0
        else "it does not favour both.",
    )
    yield table(
        ["Best of", "Four dice against three", "Knowing the default noble's habits, at skill 0"],
        [[bouts, f"{die[bouts]:.1%}", f"{reading[bouts]:.1%}"] for bouts in lengths],
    )
    found = {rule: measure(_duel(rule)) for rule in ("", *_RULINGS, *_HOUSE_RULES)}
    shifts = {rule: solve(_duel(rule, 4)).value - die[3] for rule in found}
    rarest = {rule: min(each[f"use_a_{card}"] for card in _duel().choices) for rule, each in found.items()}
    mattering = [rule for rule in _HOUSE_RULES if found[rule]["skill"] / 2 >= 0.05]
    yield "### How much does each rule matter, and which should a game master use?"
    yield prose(
        "No ruling moves the value of four dice against three by more than "
        f"{points(max(abs(shifts[rule]) for rule in _RULINGS))} points.",
        "Of the house rules under which even play gives away 5 points, "
        f"`{max(mattering, key=lambda rule: found[rule]['mixed'])}`",
        f"leaves most bouts to the cards, and `{max(mattering, key=rarest.__getitem__)}` uses the "
        "cards most evenly.",
    )
    yield table(
        [
            "Rule",
            "Shift of four dice against three, points",
            "Even play gives away",
            "Bouts that need a mix",
            "Rarest card",
        ],
        [
            [
                f"`{rule}`" if rule else "As written",
                points(shifts[rule]),
                points(each["skill"] / 2),
                f"{each['mixed']:.0%}",
                f"{rarest[rule]:.0%}",
            ]
            for rule, each in found.items()
        ],
    )


def _strike_at_three(view: View) -> dict[str, float]:
    return {"strike": 1} if abs(view.lead) >= 3 else dict.fromkeys(view.choices, 1 / 3)


def _by_the_lead(view: View) -> dict[str, float]:
    weights = {2: (2, 1, 2), -2: (1, 2, 2)}.get(view.lead)
    return (
        {card: weight / 5 for card, weight in zip(view.choices, weights, strict=True)}
        if weights
        else _strike_at_three(view)
    )


def thumbs() -> Iterator[str]:
    advice = {
        "Roll a d6 for your card.": "random",
        "The same, but Strike when either side leads by three.": _strike_at_three,
        "That, and play Grapple half as often when two ahead, and Strike half as often when two "
        "behind.": _by_the_lead,
        "Always Strike.": lambda view: {"strike": 1},
    }
    games = (load_duel("flurry"), load_duel("flurry", rules="mind-game"))
    yield table(
        ["In Flurry", "As written", "`mind-game`"],
        [
            [text, *(points(grade(agent, duel).exploitability) for duel in games)]
            for text, agent in advice.items()
        ],
    )
