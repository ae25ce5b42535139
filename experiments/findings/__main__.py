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
    """Solve the duels of a `survey`, and write explanation/findings.md and images/ in the `folder`."""
    (page := folder / "explanation" / "findings.md").parent.mkdir(parents=True, exist_ok=True)
    (images := folder / "images").mkdir(parents=True, exist_ok=True)
    parts = [
        "# Findings",
        prose(
            "Do the games work? `python -m touche.experiments.findings docs` solves them exactly and writes",
            "this page. A point is a hundredth of [score](../reference/rules.md#words), and a strategy",
            "gives away the points that it loses to an opponent who knows it.",
            "[A study](../tutorials/house-rule.md) asks the same of your own sheets.",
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
    with written_whole(page) as file:
        file.write("\n\n".join(parts) + "\n")


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m touche.experiments.findings", description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write explanation/findings.md and images/")
    try:
        write_findings(parser.parse_args().folder, Survey())
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
