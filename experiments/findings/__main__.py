"""Write the page of findings, with its figure."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from ...rules.errors import InputError
from ...sheets.files import written_whole
from . import duelist, flurry
from .page import prose


def write_findings(folder: Path, levels: Sequence[int] = duelist.LEVELS) -> None:
    (folder / "images").mkdir(parents=True, exist_ok=True)
    parts = [
        "# Findings",
        prose(
            "Do the two proposals work? `python -m touche.experiments.findings docs` solves the "
            "duels and writes",
            "this page, so do not edit it. A point is a hundredth of score. [Studies](study.md) "
            "defines the measures,",
            "and asks the same of your own sheets.",
        ),
        *flurry.sections(),
        *duelist.sections(levels, folder / "images"),
        "## Rules of thumb",
        "Each with the points that it gives away to an opponent who knows it.",
        *flurry.thumbs(),
        *duelist.thumbs(levels[1::3]),
    ]
    with written_whole(folder / "findings.md") as file:
        file.write("\n\n".join(parts) + "\n")


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m touche.experiments.findings", description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write findings.md and images/")
    try:
        write_findings(parser.parse_args().folder)
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
