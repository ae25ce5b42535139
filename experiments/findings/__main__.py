"""Write the page of findings, with its figures."""

import sys
from argparse import ArgumentParser
from itertools import chain
from pathlib import Path

from ...rules.errors import InputError
from ...sheets.storage.files import written_whole
from . import conflict, duelist, flurry, house_rules, joust, swashbuckler, thumbs
from .page import prose
from .survey import Survey


def write_findings(folder: Path, survey: Survey) -> None:
    """Solve the duels of a `survey`, and write findings.md and images/ in the `folder`."""
    (images := folder / "images").mkdir(parents=True, exist_ok=True)
    parts = [
        "# Findings",
        prose(
            "Do the two proposals work? `python -m touche.experiments.findings docs` solves the duels",
            "exactly and writes this page, so do not edit it. A point is a hundredth of score.",
            "[Studies](study.md) defines the measures, and asks the same of your own sheets.",
        ),
    ]
    for part in chain(
        flurry.sections(images),
        duelist.sections(survey, images),
        house_rules.sections(survey),
        swashbuckler.sections(survey),
        thumbs.sections(survey),
        conflict.sections(survey),
        joust.sections(),
    ):
        parts.append(part)
        if part.startswith("### "):
            # The headings serve as a report of progress.
            print(part.lstrip("# "), file=sys.stderr, flush=True)
    with written_whole(folder / "findings.md") as file:
        file.write("\n\n".join(parts) + "\n")


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m touche.experiments.findings", description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write findings.md and images/")
    try:
        write_findings(parser.parse_args().folder, Survey())
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
