"""`touche review`: was it the dice or the play?"""

from pathlib import Path
from typing import Annotated

import typer

from ....rules.errors import InputError
from ..console import print_json, print_table, say, warn
from ..options import AsJson, DuelNumber
from ..progress import progress_shown
from ..saved_duel import chosen_duel

MARKDOWN_SUFFIXES = (".md", ".markdown", ".txt")


def review(
    number: DuelNumber = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE.md", help="Write it as Markdown.")] = None,
    as_json: AsJson = False,
) -> None:
    """Look back on a duel; by default, the latest. Was it the dice or the play?"""
    from ....sheets.storage.files import writable, written_whole

    if out:
        # A file that cannot be written is refused before the long work.
        writable(out)
        if out.suffix.lower() not in MARKDOWN_SUFFIXES:
            raise InputError(f"{out}: a review is Markdown. End the name in .md.")
    with progress_shown("Solving") as progress:
        from ....play.review import against_perfect_play, legend, markdown, review_of, review_table, verdict
        from ....play.service import open_service
        from ....solver.progress import split
        from ....solver.solution import solve

        with open_service() as service:
            sitting = chosen_duel(service, number)
        duel = sitting.duel
        # Choices are also judged against a noble's own chances, which takes the noble itself.
        noble = sitting.npc if sitting.npc and sitting.npc.record["agent"] == "noble" else None
        solving, preparing = split(progress, [1, 4 if noble else 0])
        solution = solve(duel, progress=solving)
        if noble and sitting.playthrough.rounds:
            noble.prepare(preparing)
        reviewed = review_of(sitting.playthrough, solution, sitting.npc)

    if out:
        with written_whole(out) as file:
            file.write(markdown(sitting, reviewed))
        warn(f"Wrote the review of duel {sitting.number} to {out}.")
    if as_json:
        turns = [turn._asdict() for turn in reviewed.turns]
        # The seed of a duel that is still going would give away the NPC's next choices.
        seed = None if sitting.playthrough.score is None else sitting.seed
        faced = [judged._asdict() for judged in reviewed.faced]
        print_json({"number": sitting.number, **vars(reviewed), "turns": turns, "faced": faced}, duel, seed)
    elif not out:
        say(f"{duel.words.heading()}; {sitting.playthrough.result}")
        say()
        for sentence in verdict(duel, reviewed):
            say(sentence)
        say()
        print_table(*review_table(duel, reviewed), left=4)
        say()
        for note in (legend(duel), *against_perfect_play(duel, reviewed)):
            say(note)
