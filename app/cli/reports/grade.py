"""A grade as text and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ....agents import Grade, Leak, Matchup, Player, View
from ....agents.grading.best_reply import BestReply
from ....rules.duel import Duel
from ....rules.odds import Floats
from ....rules.position import NOBODY, SIDES, A, B, Position
from ....rules.text import mix_text, percent, points, titled
from ....solver.dispatch import method_for
from ....solver.progress import Progress
from .mixes import by_name, chances_to_draw
from .positions import situation, span_text

# A chance or a score below this is only rounding.
_ROUNDING = 1e-7


class Meeting(NamedTuple):
    """The agent that `--against` names, and the graded agent's result against it."""

    rival: Player
    matchup: Matchup


def grade_json(grade: Grade, meeting: Meeting | None, progress: Progress) -> dict[str, Any]:
    """What `touche grade --json` prints."""
    result: dict[str, Any] = {"agent": grade.agent.name, "seat": SIDES[grade.agent.side]}
    result |= {key: getattr(grade, key) for key in ("value", "floor", "exploitability", "exact")}
    if grade.sample:
        result |= {"floor_is": "an upper bound", "opponent": grade.best_reply.name, **grade.sample._asdict()}
        if grade.assured is not None:
            result["assured"] = grade.assured
    else:
        result["reply_opening"] = _opening_json(grade.best_reply)
        result["leaks"] = [_leak_json(grade, leak) for leak in grade.leaks(progress=progress)]
    if meeting:
        matchup = _as_seen_by(grade.agent, meeting.matchup)
        result["against"] = {
            "agent": meeting.rival.name,
            "score": matchup.score,
            "exact": matchup.exact,
            **{key: value for key, value in asdict(matchup).items() if key != "origin"},
        }
    return result


def _opening_json(reply: Player) -> dict[Any, Any]:
    duel = reply.duel
    if duel.drawn is None:
        return _mix(reply, duel.start)
    return {getattr(position, duel.drawn): _mix(reply, position) for position in _first_positions(duel)}


def _leak_json(grade: Grade, leak: Leak) -> dict[str, Any]:
    duel, position, memory = grade.agent.duel, leak.view.position, leak.view.memory
    cells = {column.name: column.write(getattr(position, column.name)) for column in duel.columns}
    lives = duel.meter.to_columns(duel.meter.read(position))
    return {
        **_released_position_keys(duel, position, cells),
        "position": dict(zip(duel.meter.columns, map(str, lives), strict=True)) | cells,
        "memory": memory,
        "visits": leak.visits,
        "cost": leak.cost,
        "plays": _mix(grade.agent, position, memory),
        "reply": _mix(grade.best_reply, position, memory),
    }


def _released_position_keys(duel: Duel, position: Position, cells: dict[str, str]) -> dict[str, Any]:
    """The six keys of a position that programs rely on. Every game gives them, if only as empty values."""
    hp_a, hp_b = duel.meter.read(position) if duel.meter.fields else (None, None)
    guesser = duel.guesser(position)
    spent = {name: cells[name].split("+") if cells.get(name) else [] for name in ("spent_a", "spent_b")}
    return {
        "hp_a": hp_a,
        "hp_b": hp_b,
        "guesser": "none" if guesser == NOBODY else SIDES[guesser],
        "lead": duel.lead(position) or 0,
        **spent,
    }


def grade_lines(grade: Grade, meeting: Meeting | None, progress: Progress) -> Iterator[str]:
    """What `touche grade` prints, line by line."""
    agent, duel = grade.agent, grade.agent.duel
    yield duel.words.heading()
    yield f"{duel.names[agent.side]} is played by {agent.name}."
    yield ""
    yield f"Value, under perfect play: {grade.value:.6f}"
    if grade.sample:
        yield from _bounds(grade, *grade.sample)
    else:
        yield f"Floor, against a best reply: {grade.floor:.6f}"
        yield f"Exploitability: {points(grade.exploitability)} points of score"
        yield ""
        yield from _how_to_beat(grade, progress)
    if meeting:
        yield ""
        yield _meeting_text(meeting.rival, _as_seen_by(agent, meeting.matchup))


def _bounds(grade: Grade, score: float, error: float, duels: int) -> Iterator[str]:
    """The floor of an agent that could only be sampled."""
    yield f"Floor: at most {grade.floor:.4f} (a bound from sampling, with 99% confidence; not exact)"
    at_most = ""
    if grade.assured is not None:
        yield f"Floor: at least {grade.assured:.4f} (proven, from its risk budget)"
        at_most = f", and at most {points(max(grade.value - grade.assured, 0))}"
    yield f"Exploitability: at least {points(grade.exploitability)} points of score{at_most}"
    yield ""
    yield (
        f"Its memory is too large for an exact grade. In {duels:,} rolled duels against the hardest "
        f"opponent tried ({grade.best_reply.name}) it scored {score:.4f}, standard error {error:.4f}. "
        "A best reply may take far more, so do not rank it by this bound."
    )


def _meeting_text(rival: Player, matchup: Matchup) -> str:
    if matchup.exact:
        score = f"{matchup.score:.6f} (exactly)"
    else:
        score = f"{matchup.score:.4f} (standard error {matchup.error:.4f}, in {matchup.duels:,} rolled duels)"
    win, draw, loss = map(percent, (matchup.win, matchup.draw, matchup.loss))
    return f"Against {rival.name} it scores {score}: wins {win}, draws {draw}, losses {loss}."


def _how_to_beat(grade: Grade, progress: Progress) -> Iterator[str]:
    agent, reply, duel = grade.agent, grade.best_reply, grade.agent.duel
    name, rival = duel.names[agent.side], duel.names[reply.side]
    if grade.exploitability < _ROUNDING:
        yield f"There is nothing to exploit: no play of {rival}'s does better than against perfect play."
        return
    leaks = grade.leaks(progress=progress)
    yield f"How to beat it: {rival} opens with {_opening_text(reply)}."
    if isinstance(reply, BestReply) and reply.flow.endless > _ROUNDING:
        yield f"{percent(reply.flow.endless)} of those duels never end, and count as draws."

    if leaks:
        yield "It gives most away here, counting how often each position arises:"
    for leak in leaks:
        position, memory = leak.view.position, leak.view.memory
        recalled = f"; {agent.recalled(memory)}" if agent.memories > 1 else ""
        its_plan, reply_plan = (_plan_text(player, position, memory) for player in (agent, reply))
        yield f"  {situation(duel, position)}{recalled}."
        visits = f"{leak.visits:.2g}"
        often = "once a duel" if visits == "1" else f"{visits} times a duel"
        yield f"    {points(leak.total)} points: {points(leak.cost)} each time, {often}."
        yield f"    {name} {its_plan}; {rival} {reply_plan}."


def _first_positions(duel: Duel) -> list[Position]:
    """The positions in which the first round's choices can be made: one for each result of any dice."""
    stages = np.flatnonzero(duel.odds.phase == 0).tolist()
    return [duel.position(*duel.life, stage) for stage in stages]


def _opening_text(reply: Player) -> str:
    """The reply's first choice. After dice, it is told for each result at which the choices matter."""
    duel = reply.duel
    if duel.drawn is None:
        return mix_text(_mix(reply, duel.start))

    positions = _first_positions(duel)
    results = [getattr(position, duel.drawn) for position in positions]
    if reply.side == B and results == [duel.lead(position) for position in positions]:
        # The dice give A's lead, and the advice is for B.
        results = [-lead for lead in results]
    method = method_for(duel.odds)
    plays = {
        result: mix_text(_mix(reply, position))
        for result, position in zip(results, positions, strict=True)
        if method.is_open(duel.locate(position)[2])
    }
    parts = [
        f"{play} at a {duel.drawn} of {span_text(duel, list(run))}"
        for play, run in groupby(sorted(plays), key=plays.get)
    ]
    return "; ".join(parts) or f"any {duel.words.choice}"


def _plan_text(player: Player, position: Position, memory: int) -> str:
    view = View(player.duel, player.side, position, memory=memory)
    chances, names = chances_to_draw(player, view)
    if not view.naming:
        return f"plays {_spread_text(chances, names)}"
    if chances.max() < 1 - _ROUNDING:
        return f"guesses {_spread_text(chances, names)}"
    guess = int(chances.argmax())
    if_right, if_wrong = (
        _spread_text(player.mix(replace(view, guess=guess, answer=answer)), view.choices)
        for answer in (True, False)
    )
    return f"guesses {titled(names[guess])}, and plays {if_right} if right and {if_wrong} if not"


def _spread_text(chances: Floats, names: tuple[str, ...]) -> str:
    is_even = chances.min() > 0 and np.ptp(chances) < _ROUNDING
    return "evenly at random" if is_even else mix_text(by_name(chances, names), 3)


def _mix(player: Player, position: Position, memory: int = 0) -> dict[str, float]:
    """An agent's mix by name. A guesser's is of the moves that it names."""
    view = View(player.duel, player.side, position, memory=memory)
    return by_name(*chances_to_draw(player, view))


def _as_seen_by(agent: Player, matchup: Matchup) -> Matchup:
    """A matchup, whose chances are A's, with the agent's chances instead."""
    if agent.side == A:
        return matchup
    return replace(matchup, win=matchup.loss, loss=matchup.win, adjustment=-matchup.adjustment)
