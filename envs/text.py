"""A duel as a few lines of text. It shows nothing that a learner may not know."""

from ..rules.errors import InputError, shown
from ..rules.position import A, B
from .engine import Engine
from .kernel import BOTH

RENDER_MODES = ["ansi", "human"]
_LEFT = {"hp": "Hit points", "touches": "Touches left", "bouts": "Bouts left to lose"}


def read_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise InputError(f'render_mode: {shown(mode)} is not known. Use "ansi", "human" or None.')
    return mode


def rendered(engine: Engine, mode: str | None, place: int = 0) -> str | None:
    """The text for "ansi". For "human" it is printed."""
    text = None if mode is None else _described(engine, place)
    if mode != "human":
        return text
    print(str(text).encode("ascii", "replace").decode())
    return None


def _described(engine: Engine, place: int) -> str:
    duel, learner, _ = engine.setup(place)
    views = [engine.view(place, side) for side in ((A, B) if learner == BOTH else (learner,))]
    at, names, (rounds, played) = views[0].position, duel.names, engine.last_round(place)
    noun = "Bout" if duel.variant == "flurry" else "Round"
    lines = (
        [f"{noun} {rounds}: " + ", ".join(f"{names[s]} played {duel.choices[played[s]]}" for s in (A, B))]
        if rounds
        else []
    )
    lines.append(f"{_LEFT[duel.unit]}: " + ", ".join(f"{names[s]} {at.hp[s]}" for s in (A, B)))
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
