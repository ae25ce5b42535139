"""Measure `CardReader`, or refit what it expects of people in general."""

import json
import sys
from argparse import ArgumentParser
from pathlib import Path

from ...rules import fields
from ...rules.errors import InputError, located
from ..benchmarks import BENCHMARKS, Settings
from . import bots, people


def _report_people(path: Path) -> None:
    for name, games in zip(("Tuning", "Held-out"), people.halves(people.read_games(path)), strict=True):
        result = people.replay(games)
        print(
            f"{name} half, {result.games} games: {result.net:+.3f} ± {result.net_error:.3f} a round, and "
            f"{result.opening_net:+.3f} ± {result.opening_error:.3f} in the first {people.OPENING_ROUNDS}.\n"
            f"  predict: log loss {result.log_loss:.3f}; its likeliest card was given {result.foreseen:.1%} "
            f"and came {result.came:.1%} of the time."
        )


def _report_bots(matches: int, seed: int) -> None:
    names = bots.bot_names()
    print(f"Playing {len(names)} bots, with {matches} × {bots.THROWS:,} throws each...", file=sys.stderr)
    ours, peer = (bots.standing(seat, names, matches, seed) for seat in (bots.reader_seat, bots.peer_seat))
    print(f"{'Bot':<16}{'CardReader':>12}{'Greenberg':>12}")
    for name in names:
        print(f"{name:<16}{ours.returns[name]:>12.1f}{peer.returns[name]:>12.1f}")
    for name, result in (("CardReader", ours), ("Greenberg", peer)):
        print(
            f"{name}: aggregate {result.aggregate:.1f}, from a mean of {result.mean:.1f} and "
            f"{result.returns[result.hardest]:+.1f} against {result.hardest}."
        )
    (row,) = BENCHMARKS["reader"].run(Settings())
    print(f"A throw takes {1000 / row.rate:.3f} ms, {1 / row.ratio:.1f} times Greenberg's time.")


def _fit(path: Path, out: Path, credit: str) -> None:
    tuning, _ = people.halves(people.read_games(path))
    prior = {"source": credit, **people.fit_prior(tuning)}
    lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in prior.items())
    try:
        out.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
    except OSError as error:
        raise InputError(f"{out}: it cannot be written ({error.strerror}). Choose another --out.") from error
    print(f"Fitted to {len(tuning)} games, and written to {out}.")


def main(arguments: list[str] | None = None) -> int:
    """Run with these `arguments`, or the process's own. Gives the exit status, which is 2 for wrong input."""
    parser = ArgumentParser(prog="python -m touche.experiments.reading", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    replay = commands.add_parser("people", help="replay recorded games")
    fit = commands.add_parser("fit", help="fit the starting weights to the tuning half of recorded games")
    for command in (replay, fit):
        command.add_argument("file", type=Path, help="a CSV file with the columns game, person and opponent")
    fit.add_argument("--out", type=Path, required=True, help="the reader uses agents/reading/card_prior.json")
    fit.add_argument("--credit", default=people.CREDIT, help="the games' source, if not Brockbank and Vul")
    league = commands.add_parser("bots", help="play OpenSpiel's RoShamBo bots, beside Greenberg")
    league.add_argument("--matches", default="20", help="against each bot (default: 20)")
    league.add_argument("--seed", default="0", help="(default: 0)")
    options = parser.parse_args(arguments)
    try:
        if options.command == "people":
            _report_people(options.file)
        elif options.command == "fit":
            _fit(options.file, options.out, options.credit)
        else:
            with located("--matches"):
                matches = fields.whole(1, 10_000)(options.matches)
            with located("--seed"):
                seed = fields.whole(0, 2**32)(options.seed)
            _report_bots(matches, seed)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
