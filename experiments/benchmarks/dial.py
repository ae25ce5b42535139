"""Calibrating the skill dial, against a limit on its time."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ...agents.specs import make_agent
from ...sheets.loading import load_duel
from ...sheets.sources import named_files
from ...sheets.style_files import BUNDLED_STYLES
from .measure import Row, Settings, compare, seconds

# The limit in seconds stands in for a peer, so a ratio over 1 is within it.
LIMIT = 2.0
_SKILLS = (25, 50, 75)


def calibration(settings: Settings) -> Iterator[Row]:
    """A row for each bundled style: how many nobles are made a second, at the slowest of three skills."""
    hp = 4 if settings.quick else 60
    for style, path in named_files(BUNDLED_STYLES).items():
        trial = partial(_slowest_rate, path, hp)
        trial()
        yield compare(
            f"Calibrating {style} at {hp} hp",
            trial,
            f"a limit of {LIMIT:g} s",
            lambda: 1 / LIMIT,
            unit="nobles/s",
            target=1,
            settings=settings,
        )


def _slowest_rate(style: Path, hp: int) -> float:
    return 1 / max(seconds(partial(_make_noble, style, skill, hp)) for skill in _SKILLS)


def _make_noble(style: Path, skill: int, hp: int) -> None:
    # The duel is loaded anew, so that its solve is timed too.
    duel = load_duel("duelist", "knight", "count", hp=(hp, hp))
    make_agent(f"noble:skill={skill},style={style}", duel)
