"""A duel in the terminal: the player is A, and an agent plays B."""

import sys
from collections.abc import Callable
from random import Random

from ..agents.player import Player
from ..agents.reader import Reader
from ..agents.seat import Seat, seeded_roller
from ..rules.duelist import Duelist, Round
from ..rules.errors import InputError
from ..rules.flurry import Bout, Flurry
from ..rules.match import Match, Plan
from ..rules.position import A, B
from .arithmetic import bout_lines, ending, round_lines, throw_lines
from .console import print_table, say
from .remarks import can_hit, harmless
from .typed import read_one, read_script
from .words import ROUNDS, heading, listed, standing, titled


class _LeftError(Exception):
    """The player has left the duel."""


def run_duel(duel: Duelist | Flurry, npc: Player, seed: int) -> None:
    # The dice and the NPC draw from separate streams, so that neither shifts the other.
    match = Match(duel, seeded_roller(Random(f"dice {seed}")))
    seat = Seat(npc, Random(f"npc {seed}"))
    say(heading(duel))
    if isinstance(duel, Duelist):
        for sentence in harmless(duel):
            say(sentence)
        if not (can_hit(duel, A) or can_hit(duel, B)):
            say("This duel would never end: it is a draw.")
            return
    say(f"You are {duel.names[A]}. Type ? for help, or quit to leave. To repeat: --seed {seed}")
    try:
        _print_help(duel)
        while match.score is None:
            _play_round(duel, match, seat)
    except (_LeftError, EOFError, KeyboardInterrupt):
        say()
        say(f"You leave the duel: {standing(duel, match.position)}.")
    else:
        say()
        say(f"{standing(duel, match.position._replace(spent_a=(), spent_b=()))}.")
        say(ending(duel, match.position))
    for habit in npc.noticed() if isinstance(npc, Reader) else ():
        say(f"{duel.names[B]} has noticed: {habit}.")


def _play_round(duel: Duelist | Flurry, match: Match, seat: Seat) -> None:
    position = match.position
    theirs = seat.commit(position)
    say()
    say(f"{ROUNDS[duel.variant].title()} {match.rounds + 1}: {standing(duel, position)}.")
    mine = _ask_card(duel, match) if isinstance(duel, Flurry) else _ask_script(duel, match, theirs)
    played = match.play(match.choices((Plan.plain(mine), theirs)))
    assert match.reveals is not None
    seat.learn(position, match.reveals[B])
    if isinstance(reader := seat.player, Reader) and reader.path:
        reader.notes.save(reader.path)
    if isinstance(duel, Duelist) and isinstance(played, Round):
        say("\n".join(round_lines(duel, played)))
    elif isinstance(duel, Flurry) and isinstance(played, Bout):
        say("\n".join(bout_lines(duel, played)))


def _ask_card(duel: Flurry, match: Match) -> int:
    assert match.throw is not None
    say("\n".join(throw_lines(duel, match.throw)))
    hand = [titled(name) for card, name in enumerate(duel.choices) if card not in match.position.spent_a]

    def read(text: str) -> int:
        card = read_one(text, duel.choices)
        if card in match.position.spent_a:
            raise InputError(f"Your {titled(duel.choices[card])} is spent. Play {listed(hand, 'or')}.")
        return card

    return _ask(duel, f"Your card ({', '.join(hand)})", read)


def _ask_script(duel: Duelist, match: Match, theirs: Plan) -> int:
    def told(guess: int, script: int) -> str:
        return "Yes" if duel.answer(guess, script) else "No"

    if match.guesser == A:
        question = f"{duel.names[B]} has written. Your guess at the first move"
        guess = _ask(duel, question, lambda text: read_one(text, duel.guesses))
        say(f"Is it {titled(duel.guesses[guess])}? {told(guess, theirs.yes)}.")
    script = _ask(duel, "Your script", lambda text: read_script(text, duel.guesses))
    if theirs.guess is not None:
        move = titled(duel.guesses[theirs.guess])
        say(f"{duel.names[B]} asks: is your first move {move}? {told(theirs.guess, script)}.")
    return script


def _ask(duel: Duelist | Flurry, question: str, read: Callable[[str], int]) -> int:
    while True:
        if sys.stdin is None:  # it was closed before the start
            raise _LeftError
        text = input(f"{question}: ").lstrip("\ufeff").strip()
        if not sys.stdin.isatty():  # nothing echoes piped input
            say("".join(letter for letter in text[:200] if letter.isprintable()))
        try:
            if text:
                return read(text)
        except InputError as error:
            if text.lower() in ("q", "quit", "exit"):
                raise _LeftError from None
            if text.lower() not in ("?", "h", "help"):
                say(str(error))
                continue
        _print_help(duel)


def _print_help(duel: Duelist | Flurry) -> None:
    if isinstance(duel, Flurry):
        cards = [titled(card) for card in duel.choices]
        beats = zip(cards, cards[1:] + cards[:1], duel.rules.card_bonus, strict=True)
        say(", ".join(f"{card} beats {other} (+{bonus})" for card, other, bonus in beats) + ".")
        say("A card's first letter is enough.")
        return
    rows = [
        [
            titled(move.name),
            f"{move.nature} {move.stance}",
            ", ".join(map(titled, move.counters)),
            move.ability.upper(),
            *(f"{s.modifier(move.ability):+}{'*' * (move.ability in s.primes)}" for s in duel.sheets),
        ]
        for move in duel.rules.moves
    ]
    say()
    for name, fighter in zip(duel.names, duel.fighters, strict=True):
        say(
            f"{name}: AC {fighter.ac}, BtH {fighter.bth}" + f", damage {fighter.damage}" * (duel.unit == "hp")
        )
    print_table(["Move", "Type", "Counters", "Ability", "You", "Foe"], rows, left=6)
    prime, other = duel.rules.prime_base, duel.rules.other_base
    say(f"A check needs {prime} with a prime ability (*), and {other} without.")
    first, second = duel.guesses[:2]
    say(f"A script is two moves, such as {titled(first)}/{titled(second)}. Their beginnings are enough.")
