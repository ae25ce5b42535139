"""What the table needs to know at a glance: a round's plain result, the dice just typed, and an undo."""

from ..rules.duel import Duel
from ..rules.position import NOBODY, SIDES, read_side
from ..rules.rounds import Round
from ..rules.text import signed, titled
from .events import Event
from .playthrough import Played, Playthrough


def result_of(duel: Duel, played: Played) -> list[str]:
    """A finished round without its arithmetic: the guess, each exchange, and who holds the guess next."""
    lines, finished = [], played.round
    if played.guess is not None:
        asker = duel.guesser(finished.position)
        verdict = "rightly" if duel.answer(played.guess, finished.choices[1 - asker]) else "wrongly"
        lines.append(f"{duel.names[asker]} guessed {titled(duel.guesses[played.guess])}, {verdict}.")
    lines += result_so_far(duel, finished)
    if duel.score(finished.after) is None and (holder := duel.guesser(finished.after)) != NOBODY:
        lines.append(f"{duel.names[holder]} earns the guess.")
    return lines


def result_so_far(duel: Duel, played: Round | None) -> list[str]:
    """A line for each exchange of a round that is settled."""
    if played is None:
        return []
    results = [duel.words.result(played, exchange) for exchange in played.exchanges]
    if played.choices and len(duel.meetings(played.choices)) > 1:
        return [f"{number}. {result}" for number, result in enumerate(results, 1)]
    return results


def typed_lines(playthrough: Playthrough) -> list[str]:
    """A line for each roll that has been typed for an exchange which is not settled yet, with its total."""
    words, bonus = playthrough.duel.words, playthrough.bonus_left
    return [
        words.typed_roll(playthrough.so_far, rolled, bonus[rolled.roll.side])
        for rolled in playthrough.in_hand
    ]


def bonus_words(duel: Duel, amount: int) -> str:
    """Such as "+2 to the next check"."""
    return f"{signed(amount)} to {duel.stunt}"


def action_words(duel: Duel, action: Event) -> str:
    """A name for an action, such as "Ann's roll". It does not say what was chosen, which may be secret."""
    name = duel.names[read_side(action["side"])]
    nouns = {
        "choice": duel.words.choice,
        "guess": "guess",
        "dice": "roll",
        "successes": "roll",
        "correct": "correction",
    }
    return f"{name}'s {nouns[action['kind']]}" if action["kind"] in nouns else f"the ruling on {name}"


def taken_back(playthrough: Playthrough) -> str:
    """A sentence on what has just been undone or corrected. It is empty once anything else is done."""
    duel = playthrough.duel
    if playthrough.just_undone:
        return f"Undone: {action_words(duel, playthrough.just_undone)}."
    if playthrough.actions and (last := playthrough.actions[-1])["kind"] == "correct":
        return f"{duel.names[SIDES.index(last['side'])]}'s last roll is taken back, to be typed again."
    return ""
