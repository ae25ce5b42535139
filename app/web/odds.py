"""The odds at set-up: how often each kind of player beats a noble."""

from functools import lru_cache

from pydantic import BaseModel

from ...agents.nobles.dial import PASSES_FOR_ONE_SKILL
from ...agents.nobles.people import KINDS
from ...agents.nobles.prospects import Prospects
from ...play.possibilities import has_dice
from ...rules.duel import Duel
from ...rules.text import plural
from ...sheets.style_files import Style
from ...solver.progress import Progress, split
from ...solver.solution import solve
from ..remarks import Notice, notice_before
from .wording import heading_of

# A mean of more rounds than this stands for a duel that may never end.
_ENDLESS_ROUNDS = 1e9

# Finding that a game has no dice means trying all its exchanges, so the answer is kept.
_has_dice = lru_cache(maxsize=4)(has_dice)


class NoMindGame(BaseModel):
    """What to say before a duel that has no mind game."""

    text: str
    preset: str | None
    """A preset that would help, if the game has one."""
    changes: dict[str, str]
    """Those of that preset's rules that the duel lacks, as --rule takes them."""


class Odds(BaseModel):
    """The player's chances against one noble."""

    heading: str
    value: float
    """A's expected score if both play perfectly."""
    scoring: str
    """How endings are scored, to follow "with"."""
    floor: float
    """The noble's score against a best reply."""
    wins: dict[str, float]
    """A's chance of winning, for each kind of player."""
    assumed: dict[str, str]
    """How each kind of player is assumed to play."""
    length: float | None
    """The mean number of rounds in a casual player's duel, or None if it may never end."""
    rounds: str
    """What the game calls its rounds."""
    remark: str | None
    has_dice: bool
    """Whether anyone ever rolls, so that a side's dice may be `typed`."""
    no_mind_game: NoMindGame | None
    """None if the duel has one."""


def odds_of(duel: Duel, style: Style, skill: int, progress: Progress) -> Odds:
    """Work out the exact odds of a duel against the noble of this style and skill."""
    solving, dialling, meeting = split(progress, [1, PASSES_FOR_ONE_SKILL, len(KINDS)])
    solution = solve(duel, progress=solving)
    prospects = _prospects(duel, style)
    dial, meetings = prospects.dial, {}
    dial.prepare()
    dialling(1, 2)
    floor = dial.setting(skill).floor
    dialling(2, 2)
    for kind in KINDS:
        meetings[kind] = prospects.meeting(kind, skill)
        meeting(len(meetings), len(KINDS))
    length = meetings["casual"].length
    notice = _notice(duel)
    return Odds(
        heading=heading_of(duel),
        value=solution.value,
        scoring=duel.words.scoring,
        floor=floor,
        wins={kind: flow.win for kind, flow in meetings.items()},
        assumed={kind: assumed.described for kind, assumed in KINDS.items()},
        length=length if length < _ENDLESS_ROUNDS else None,
        rounds=plural(duel.words.round),
        remark=dial.remark(skill),
        has_dice=_has_dice(duel),
        no_mind_game=NoMindGame(**notice._asdict()) if notice else None,
    )


@lru_cache(maxsize=4)
def _notice(duel: Duel) -> Notice | None:
    return notice_before(solve(duel))


@lru_cache(maxsize=4)
def _prospects(duel: Duel, style: Style) -> Prospects:
    """These do not depend on the skill, so they are kept while the page's slider moves.

    They outlast the request that made them, and so are given nobody to report to.
    """
    return Prospects(duel, style)
