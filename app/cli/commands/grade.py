"""`touche grade`: how good is an agent, and how is it beaten?"""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from ....rules.errors import InputError
from ..console import print_json, say, warn
from ..options import (
    AGENTS,
    AsJson,
    HitPoints,
    Rule,
    Rules,
    SheetA,
    SheetB,
    Skill,
    StyleName,
    Variant,
    duel_from,
)
from ..progress import progress_shown


def grade(
    variant: Variant,
    npc: Annotated[
        str, typer.Option("--npc", "--agent", metavar="AGENT", help=f"The agent to grade: {AGENTS}")
    ],
    a: SheetA = None,
    b: SheetB = None,
    seat: Annotated[str, typer.Option(metavar="a|b", help="The side that it plays.")] = "b",
    skill: Skill = None,
    style: StyleName = None,
    against: Annotated[
        str | None, typer.Option(metavar="AGENT", help="Give its score against this agent too.")
    ] = None,
    rule: Rule = None,
    rules: Rules = None,
    hp: HitPoints = None,
    policy: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write its strategy for the whole duel.")
    ] = None,
    reply: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write the best reply's strategy.")
    ] = None,
    duels: Annotated[
        int, typer.Option(metavar="N", min=2, max=10**8, help="How many to roll, if it must be sampled.")
    ] = 1000,
    seed: Annotated[int, typer.Option(metavar="N", help="For those rolls.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Find an agent's exact floor, and how to beat it."""
    from ....agents import make_agent
    from ....agents.grading import grade as grading
    from ....agents.grading.matchup import meet
    from ....sheets.storage.files import writable
    from ....solver.progress import split
    from ..reports.grade import Meeting, grade_json, grade_lines

    duel = duel_from(variant, a, b, rules, rule, hp)
    targets = [writable(path) for path in (policy, reply) if path]
    if len(set(targets)) < len(targets):
        raise InputError(f"{policy}: --policy and --reply both name it. Give two files.")
    # Whatever a user's agent prints must not spoil the report.
    with redirect_stdout(sys.stderr), progress_shown("Grading") as progress:
        # Only an exact grade has leaks to find, so the shares of the later steps wait for the agent.
        seating, rest = split(progress, [1, 3])
        agent = make_agent(npc, duel, seat, skill=skill, style=style, progress=seating)
        seating(1, 1)
        sizes = [bool(against), 1, bool(against), 4 * bool(policy), 4 * bool(reply), 6 * agent.gradable]
        seating_rival, replying, playing, *writing, reporting = split(rest, sizes)
        if targets:
            agent.require_table()
        rival = make_agent(against, duel, 1 - agent.side, progress=seating_rival) if against else None
        seating_rival(1, 1)
        result = grading.grade(agent, duel, seat=seat, duels=duels, seed=seed, progress=replying)
        meeting = None
        if rival:
            agent_a, agent_b = sorted((agent, rival), key=lambda player: player.side)
            meeting = Meeting(rival, meet(agent_a, agent_b, duels, seed, playing))
        for path, player, written in zip((policy, reply), (agent, result.best_reply), writing, strict=True):
            if path:
                player.write_policy(path, progress=written)
                warn(f"Wrote the policy of {player.name} to {path}.")
        report = (
            grade_json(result, meeting, reporting)
            if as_json
            else list(grade_lines(result, meeting, reporting))
        )
    if isinstance(report, dict):
        print_json(report, duel, seed)
    else:
        say("\n".join(report))
