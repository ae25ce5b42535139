"""A duel as a few lines of text. It shows nothing that a learner may not know."""

from ..rules.position import A, B
from .engine import Engine
from .kernel import BOTH

_LEFT = {"hp": "Hit points", "touches": "Touches left", "bouts": "Bouts left to lose"}


def describe(engine: Engine, place: int) -> str:
    """Return the last round and the position of the duel at `place` in the batch, a sentence a line."""
    duel, learner, _ = engine.setup(place)
    views = [engine.view(place, side) for side in ((A, B) if learner == BOTH else (learner,))]
    at, names, (rounds, played) = views[0].position, duel.names, engine.last_round(place)
    noun = "Bout" if duel.variant == "flurry" else "Round"
    lines = (
        [f"{noun} {rounds}: " + ", ".join(f"{names[s]} played {duel.choices[played[s]]}" for s in (A, B))]
        if rounds
        else []
    )
    lines.append(f"{_LEFT[duel.meter.unit]}: " + ", ".join(f"{names[s]} {at.hp[s]}" for s in (A, B)))
    if (score := duel.score(at)) is not None:
        lines.append("The duel is a draw" if score == 0.5 else f"{names[A if score else B]} wins")
    elif duel.variant == "flurry":
        lines.append(
            f"{names[A if at.lead > 0 else B]} leads by {abs(at.lead)}" if at.lead else "Hits are level"
        )
        lines += [f"{names[s]} has spent {duel.choices[card]}" for s in (A, B) for card in at.spent[s]]
    elif at.guesser != "none":
        lines.append(f"{names[A if at.guesser == 'a' else B]} holds the guess")
        lines += [
            f"Is it {duel.guesses[v.guess]}? {'Yes' if v.answer else 'No'}"
            for v in views
            if v.guess is not None
        ]
    return "".join(f"{line}.\n" for line in lines)
