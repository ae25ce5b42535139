"""Rules of thumb, each graded against its best reply."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, product
from statistics import fmean

from ...agents.grading.grade import grade
from ...agents.specs import AgentSource
from ...agents.view import View
from ...games.duelist import Duelist
from ...solver.solution import solve
from .duelist import mixed_levels
from .openings import ALWAYS_ATTACK, Faces, given_away
from .page import at_levels, bullet, listed, points, prose
from .survey import Survey, flurry, preset

_OPENINGS = (
    "your better attack",
    "your other attack",
    "the counter to their better attack",
    "the counter to their other",
)
_MOST_FACES = 3


def sections(survey: Survey) -> Iterator[str]:
    """The page's blocks on rules of thumb, from this `survey`."""
    yield "## Rules of thumb"
    yield "### In Flurry"
    yield "\n".join(map(bullet, _in_flurry()))
    yield "### In the Duelist"
    yield prose(
        "Your better attack is Strike or Thrust, whichever has the higher modifier, counting",
        "a prime as 3 more. Each d6 table is the best of those that give no",
        f"opening over {_MOST_FACES} faces. Figures are over the pairs above, at those of BtH",
        f"{listed(survey.few_levels)} that the rule covers.",
    )
    yield "\n".join(map(bullet, _in_the_duelist(survey)))


def _strike_at_three(view: View) -> dict[str, float]:
    return {"strike": 1} if abs(view.lead) >= 3 else dict.fromkeys(view.choices, 1 / 3)


def _by_the_lead(view: View) -> dict[str, float]:
    rarer = {2: "grapple", -2: "strike"}.get(view.lead)
    return {card: 0.2 if card == rarer else 0.4 for card in view.choices} if rarer else _strike_at_three(view)


def _in_flurry() -> Iterator[str]:
    def lost(agent: AgentSource, rule: str = "") -> str:
        return points(grade(agent, flurry(rule)).exploitability)

    rule = preset("flurry")
    yield (
        f"**As written, let a die choose your card.** It gives away {lost('random')} points, "
        f"while always playing one card gives away {lost(lambda view: {'strike': 1})}."
    )
    yield (
        "**With `mind-game`, Strike when either side leads by three or more; otherwise let the die choose.** "
        f"It gives away {lost(_strike_at_three, rule)}."
    )
    yield (
        "**To do better, also Grapple half as often as each other card when two ahead, and "
        "Strike half as often "
        f"when two behind.** It gives away {lost(_by_the_lead, rule)}."
    )


def _in_the_duelist(survey: Survey) -> Iterator[str]:
    mixed = mixed_levels(survey)
    low = [bth for bth in survey.levels if bth not in mixed]

    def duels(levels: Sequence[int], rule: str = "") -> list[Duelist]:
        return [duel for bth in survey.few_levels if bth in levels for duel in survey.duels(bth, rule)]

    if slugfests := duels(low):
        where = at_levels(low, survey.levels)
        yield f"**As written, {where}, write your better attack twice.** {_cost(ALWAYS_ATTACK, slugfests)}"
    if mind_games := duels(mixed):
        yield _best_table(f"As written, {at_levels(mixed, survey.levels)}", mind_games)
    yield _best_table("With `mind-game`", duels(survey.levels, preset("duelist")))
    losses = [sum(solve(duel).even_play_losses) / 2 for duel in duels(survey.levels)]
    yield f"**Never pick both moves at random.** As written, that gives away {_figures(losses)}."


def _best_table(when: str, duels: Sequence[Duelist]) -> str:
    counts = product(range(_MOST_FACES + 1), repeat=len(_OPENINGS))
    tables = [Faces(*faces) for faces in counts if sum(faces) == 6]
    best = min(tables, key=lambda faces: fmean(given_away(faces, duel) for duel in duels))
    entries = []
    for opening, count, last in zip(_OPENINGS, best, accumulate(best), strict=True):
        if count == 1:
            entries.append(f"{last} {opening}")
        elif count > 1:
            entries.append(f"{last - count + 1}–{last} {opening}")
    return (
        f"**{when}, roll a d6 for the first move: {', '.join(entries)}. Follow with your better attack.** "
        + _cost(best, duels)
    )


def _cost(faces: Faces, duels: Sequence[Duelist]) -> str:
    return f"It gives away {_figures([given_away(faces, duel) for duel in duels])}."


def _figures(losses: Sequence[float]) -> str:
    return f"{points(fmean(losses))} on average, and at worst {points(max(losses))}"
