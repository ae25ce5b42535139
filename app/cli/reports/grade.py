"""A grade as text and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import groupby
from typing import Any

import numpy as np

from ....agents import Grade, Leak, Matchup, Player, View
from ....agents.grading.best_reply import BestReply
from ....rules.duel import Duel
from ....rules.odds import Floats
from ....rules.position import SIDES, A, Position
from ....rules.text import mix_text, percent, points, signed, titled
from ....solver.dispatch import method_for

Meeting = tuple[Player, Matchup] | None
"""A rival, and the result against it."""

_NOTHING = 1e-7


def grade_json(grade: Grade, meeting: Meeting) -> dict[str, Any]:
    result: dict[str, Any] = {"agent": grade.agent.name, "seat": SIDES[grade.agent.side]}
    result |= {key: getattr(grade, key) for key in ("value", "floor", "exploitability", "exact")}
    if grade.sample:
        result |= {"floor_is": "an upper bound", "opponent": grade.best_reply.name, **grade.sample._asdict()}
        if grade.assured is not None:
            result["assured"] = grade.assured
    else:
        opening = {at.lead: _mix(grade.best_reply, at) for at in _openings(grade.agent.duel)}
        result["reply_opening"] = opening if grade.agent.duel.variant == "flurry" else opening[0]
        result["leaks"] = [_leak_json(grade, leak) for leak in grade.leaks()]
    if meeting:
        rival, matchup = meeting[0], _as_seen_by(grade.agent, meeting[1])
        result["against"] = {
            "agent": rival.name,
            "score": matchup.score,
            "exact": matchup.exact,
            **asdict(matchup),
        }
    return result


def _leak_json(grade: Grade, leak: Leak) -> dict[str, Any]:
    view = leak.view
    return {
        **view.position._asdict(),
        **{
            f"spent_{name}": [view.choices[card] for card in cards]
            for name, cards in zip(SIDES, view.position.spent, strict=True)
        },
        "memory": view.memory,
        "visits": leak.visits,
        "cost": leak.cost,
        "plays": _mix(grade.agent, view.position, view.memory),
        "reply": _mix(grade.best_reply, view.position, view.memory),
    }


def grade_lines(grade: Grade, meeting: Meeting) -> Iterator[str]:
    agent, duel = grade.agent, grade.agent.duel
    yield duel.words.heading()
    yield f"{duel.names[agent.side]} is played by {agent.name}."
    yield ""
    yield f"Value, under perfect play: {grade.value:.6f}"
    if grade.sample:
        score, error, duels = grade.sample
        yield f"Floor: at most {grade.floor:.4f} (a bound from sampling, with 99% confidence; not exact)"
        most = ""
        if grade.assured is not None:
            yield f"Floor: at least {grade.assured:.4f} (proven, from its risk budget)"
            most = f", and at most {points(max(grade.value - grade.assured, 0))}"
        yield f"Exploitability: at least {points(grade.exploitability)} points of score{most}"
        yield ""
        yield (
            f"Its memory is too large for an exact grade. In {duels:,} rolled duels against the hardest "
            f"opponent tried ({grade.best_reply.name}) it scored {score:.4f}, standard error {error:.4f}. "
            "A best reply may take far more, so do not rank it by this bound."
        )
    else:
        yield f"Floor, against a best reply: {grade.floor:.6f}"
        yield f"Exploitability: {points(grade.exploitability)} points of score"
        yield ""
        yield from _how_to_beat(grade)
    if meeting:
        rival, matchup = meeting[0], _as_seen_by(agent, meeting[1])
        how = (
            "exactly"
            if matchup.exact
            else f"standard error {matchup.error:.4f}, in {matchup.duels:,} rolled duels"
        )
        yield ""
        yield (
            f"Against {rival.name} it scores {matchup.score:.{6 if matchup.exact else 4}f} ({how}): wins "
            f"{percent(matchup.win)}, draws {percent(matchup.draw)}, losses {percent(matchup.loss)}."
        )


def _how_to_beat(grade: Grade) -> Iterator[str]:
    reply, duel = grade.best_reply, grade.agent.duel
    name, rival = duel.names[grade.agent.side], duel.names[reply.side]
    if grade.exploitability < _NOTHING:
        yield f"There is nothing to exploit: no play of {rival}'s does better than against perfect play."
        return
    yield f"How to beat it: {rival} opens with {_opening_text(reply)}."
    if isinstance(reply, BestReply) and reply.flow.endless > _NOTHING:
        yield f"{percent(reply.flow.endless)} of those duels never end, and count as draws."
    leaks = grade.leaks()
    if leaks:
        yield "It gives most away here, counting how often each position arises:"
    for leak in leaks:
        at, memory = leak.view.position, leak.view.memory
        often = f"{leak.visits:.2g} times a duel"
        lead = f"; {duel.names[A]}'s lead is {signed(at.lead)}" * (duel.variant == "flurry")
        habit = f"; {grade.agent.recalled(memory)}" * (grade.agent.memories > 1)
        yield f"  {duel.words.standing(at)}{lead}{habit}."
        yield f"    {points(leak.total)} points: {points(leak.cost)} each time, {often}."
        yield f"    {name} {_plan_text(grade.agent, at, memory)}; {rival} {_plan_text(reply, at, memory)}."


def _openings(duel: Duel) -> list[Position]:
    first = duel.odds.phase == 0
    return [duel.position(*duel.life, stage) for stage in np.flatnonzero(first).tolist()]


def _opening_text(reply: Player) -> str:
    duel = reply.duel
    if duel.variant != "flurry":
        return mix_text(_mix(reply, duel.start))
    # Only at leads where its card can change what the bout does.
    plays = [
        (at.lead * (1 - 2 * reply.side), mix_text(_mix(reply, at)))
        for at in _openings(duel)
        if _is_open(duel, at)
    ]
    parts = []
    for card, run in groupby(sorted(plays), key=lambda play: play[1]):
        low, *more = (signed(lead) for lead, _ in run)
        parts.append(f"{card} at a lead of {low}" + (f" to {more[-1]}" if more else ""))
    return "; ".join(parts) or "any card"


def _is_open(duel: Duel, at: Position) -> bool:
    return method_for(duel.odds).is_open(duel.locate(at)[2])


def _plan_text(player: Player, position: Position, memory: int) -> str:
    view = View(player.duel, player.side, position, memory=memory)
    chances = player.mix(view)
    if not view.naming:
        return f"plays {_spread_text(chances, view.choices)}"
    named = chances.reshape(len(player.duel.guesses), -1).sum(axis=1)
    if named.max() < 1 - _NOTHING:
        return f"guesses {_spread_text(named, player.duel.guesses)}"
    guess = int(named.argmax())
    yes, no = (
        _spread_text(player.mix(replace(view, guess=guess, answer=told)), view.choices)
        for told in (True, False)
    )
    return f"guesses {titled(player.duel.guesses[guess])}, and plays {yes} if right and {no} if not"


def _spread_text(chances: Floats, names: tuple[str, ...]) -> str:
    used = chances[chances > 0]
    even = len(used) == len(names) and np.ptp(used) < _NOTHING
    return "evenly at random" if even else mix_text(_by_name(chances, names), 3)


def _mix(player: Player, position: Position, memory: int = 0) -> dict[str, float]:
    """For a guesser, the moves that it names."""
    view = View(player.duel, player.side, position, memory=memory)
    names = player.duel.guesses if view.naming else view.choices
    return _by_name(player.mix(view).reshape(len(names), -1).sum(axis=1), names)


def _by_name(chances: Floats, names: tuple[str, ...]) -> dict[str, float]:
    return {names[n]: float(chances[n]) for n in np.argsort(-chances, kind="stable") if chances[n] > 0}


def _as_seen_by(agent: Player, matchup: Matchup) -> Matchup:
    return matchup if agent.side == A else replace(matchup, win=matchup.loss, loss=matchup.win)
