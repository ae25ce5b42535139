"""Calibrating the skill dial, against the solve that it starts with."""

from collections.abc import Iterator

from ...agents.specs import make_agent
from ...sheets.loading import load_duel
from ...sheets.sources import named_files
from ...sheets.style_files import BUNDLED_STYLES
from .measure import Row, Settings, compare, seconds

LIMIT = 2.0
"""Seconds. It stands in for the peer, so a ratio over 1 is within it."""


def calibration(settings: Settings) -> Iterator[Row]:
    hp = 4 if settings.quick else 60
    for style, path in named_files(BUNDLED_STYLES).items():

        def rate(path: object = path) -> float:
            """Of the slowest of three skills, each from new sheets, the solve included."""

            def calibrate(skill: int) -> None:
                make_agent(
                    f"noble:skill={skill},style={path}", load_duel("duelist", "knight", "count", hp=(hp, hp))
                )

            return 1 / max(seconds(lambda skill=skill: calibrate(skill)) for skill in (25, 50, 75))

        rate()
        work = f"Calibrating {style} at {hp} hp"
        yield compare(
            work,
            rate,
            f"a limit of {LIMIT:g} s",
            lambda: 1 / LIMIT,
            unit="nobles/s",
            target=1,
            settings=settings,
        )
