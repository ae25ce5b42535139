"""A saved duel in the terminal: the player is A, and the same keyboard takes the game master's orders."""

import sys

from ...play.cues import cues_now, read_reveal, revealed_tells, tells_of
from ...play.events import Event
from ...play.npc import shows_tells
from ...play.orders import orders_of, question, read_answer, read_order
from ...play.playthrough import Need, Playthrough, Ruling
from ...play.rematch import next_meeting
from ...play.results import taken_back, typed_lines
from ...play.review import chance_now, review_of, verdict
from ...play.rivals import noticed_by
from ...play.service import DuelService, Sitting
from ...play.store import FullError
from ...play.story import closing, opening, passages, present
from ...rules.errors import InputError
from ...rules.position import A, B
from ...rules.text import capital, percent
from ...solver.progress import Progress
from ...solver.solution import Solution, solve
from .console import print_table, say, warn
from .progress import progress_shown

# The most characters of a piped line that are echoed.
_MOST_ECHOED = 200


class _LeftError(Exception):
    """The player has left the duel."""


class _RematchError(Exception):
    """The player has left a finished duel for its rematch."""


def play_in_terminal(service: DuelService, sitting: Sitting, *, showing: bool = False) -> None:
    """Play a duel, and then each rematch that is asked for. The arguments are those of `TerminalDuel`."""
    while finished := TerminalDuel(service, sitting, showing=showing).run():
        with progress_shown("Preparing the NPC") as progress:
            sitting = next_meeting(service, finished, progress)
        say()
        say(f"Rematch. {sitting.duel.words.heading()}")


class TerminalDuel:
    """Tells a duel as it goes on, and asks for whatever it needs.

    Args:
        service: Where the duel is saved.
        sitting: The duel as it stands.
        showing: Whether to show the NPC's skill, and the odds in each round.
    """

    def __init__(self, service: DuelService, sitting: Sitting, *, showing: bool = False) -> None:
        self._service = service
        self._sitting = sitting
        self._showing = showing
        self._duel = sitting.duel
        # Against an NPC there is one person at the keyboard, who can be called "you".
        self._alone = sitting.npc is not None
        # A duel that is resumed tells its last passage again.
        self._passages_told = max(len(sitting.playthrough.story) - 1, 0)
        # The lines of the present paragraph that have been printed.
        self._printed: list[str] = []
        self._odds_are_due = showing
        self._said_of_dice: list[str] = []
        self._has_told_why = False
        self._solution: Solution | None = None

    def run(self) -> Sitting | None:
        """Play until the duel is over or the player leaves.

        Returns:
            The finished duel if the player asks for a rematch, and otherwise None.

        Raises:
            InputError: The database or the NPC's agent fails. A typo is only asked for again.
        """
        self._greet()
        wants_rematch = False
        try:
            self._print_help()
            if not self._playthrough.story:
                say()
                say("\n".join(opening(self._sitting)))
            for tell in revealed_tells(self._sitting):
                say(f"Revealed: {tell}")
            self._play()
        except _RematchError:
            wants_rematch = True
        except (_LeftError, EOFError, KeyboardInterrupt):
            say()
            if self._playthrough.score is None:
                say(f"You leave the duel: {self._duel.words.standing(self._playthrough.settled)}.")
        self._take_leave()
        return self._sitting if wants_rematch else None

    @property
    def _playthrough(self) -> Playthrough:
        return self._sitting.playthrough

    def _greet(self) -> None:
        names, npc = self._duel.names, self._sitting.npc
        who = f"You are {names[A]}. " if self._alone else ""
        say(f"{who}Type ? for help, or quit to leave. To repeat: --seed {self._sitting.seed}")
        if self._showing and npc:
            say(f"{names[B]} is played by {npc.prepare().name}.")

    def _print_help(self) -> None:
        guide = self._duel.guide
        if table := guide.move_table(("You", "Foe") if self._alone else self._duel.names):
            say()
            print_table(table.header, table.rows, left=len(table.header))
        for term in guide.terms():
            say(f"{term.heading}: {term.text}")
        for line in guide.briefing():
            say(line)

    def _take_leave(self) -> None:
        if reader := self._sitting.reader:
            for habit in noticed_by(reader, self._playthrough):
                say(f"{self._duel.names[B]} has noticed: {habit}.")
        if self._service.store.path:
            # The duel's number goes to standard error, so that one seed always gives the same output.
            number = self._sitting.number
            command = "resume" if self._playthrough.score is None else "review"
            warn(f"Saved as duel {number}. Next: touche {command} {number}")

    def _play(self) -> None:
        # The end waits for a person, who may want a rematch. For a script it waits only if there may be a
        # slip to undo or a loser to spare, so that lines which are left over are not read.
        was_reopened = self._playthrough.score is not None
        has_typed_dice = bool(self._sitting.setup["typed"])
        waits_at_end = _is_at_keyboard() or was_reopened or has_typed_dice or self._duel.words.offers_mercy
        while True:
            self._tell_what_is_new()
            if self._playthrough.score is None:
                self._ask_and_act(self._playthrough.needs[0])
            elif waits_at_end or isinstance(self._playthrough.story[-1], Ruling):
                self._ask_and_act(None)
            else:
                return

    def _tell_what_is_new(self) -> None:
        playthrough = self._playthrough
        if len(playthrough.story) > self._passages_told:
            for passage in passages(self._sitting)[self._passages_told :]:
                self._print_paragraph(passage.lines)
                self._begin_paragraph()
        self._passages_told = len(playthrough.story)
        if playthrough.score is None:
            self._print_paragraph(present(playthrough)._replace(cues=cues_now(self._sitting)).lines)
        else:
            self._print_paragraph(closing(playthrough))
        self._tell_why()
        self._print_dice_in_hand()
        if self._odds_are_due and playthrough.needs and playthrough.needs[0].kind != "dice":
            self._odds_are_due = False
            self._print_odds()

    def _tell_why(self) -> None:
        """Follow an ending with the review's opening. A script's output still ends with the result."""
        playthrough = self._playthrough
        is_over = playthrough.score is not None
        if is_over and playthrough.rounds and not self._has_told_why and _is_at_keyboard():
            with progress_shown("Solving") as progress:
                review = review_of(playthrough, self._solved(progress), self._sitting.npc)
            say()
            say("\n".join(verdict(self._duel, review)))
            say()
        self._has_told_why = is_over

    def _print_dice_in_hand(self) -> None:
        """While a round waits for real dice, tell what has changed, and show back what was typed."""
        playthrough, tally = self._playthrough, self._duel.words.tally
        now = tally(playthrough.settled)
        lines = [f"Now: {now}."] if now != tally(playthrough.position) else []
        lines += typed_lines(playthrough)
        for line in lines:
            if line not in self._said_of_dice:
                say(line)
        self._said_of_dice = lines

    def _begin_paragraph(self) -> None:
        self._printed = []
        self._odds_are_due = self._showing

    def _print_paragraph(self, lines: list[str]) -> None:
        """Print a paragraph or, if it continues the one that is begun, the rest of it."""
        continues = bool(self._printed) and lines[: len(self._printed)] == self._printed
        if not continues:
            self._printed = []
            say()
        for line in lines[len(self._printed) :]:
            say(line)
        self._printed = lines

    def _ask_and_act(self, need: Need | None) -> None:
        """Ask until a choice, a roll or an order is accepted. There is no `need` once the duel is over."""
        before = self._playthrough
        if need:
            prompt = question(before, need, alone=self._alone)
        else:
            prompt = f"Enter to finish, or {_orders_at_end(before)}"
        while True:
            text = _read_line(prompt)
            try:
                if event := self._event_from(need, text):
                    self._sitting = self._service.act(self._sitting, event)
                    break
            except FullError as error:
                # A person can make room and type it again, but a script would go on to its next line.
                if not _is_at_keyboard():
                    raise
                warn(f"Error: {error}")
            except InputError as error:
                # A subclass is a fault of the database or of the agent, which typing again would not mend.
                if type(error) is not InputError:
                    raise
                say(capital(str(error)))
        if event["kind"] == "reveal":
            (told,) = (tell.explained for tell in tells_of(self._sitting) if tell.habit == event["habit"])
            say(f"Revealed: {told}")
        if event["kind"] in ("undo", "correct"):
            say(taken_back(self._playthrough))
            self._said_of_dice = []
            self._passages_told = len(self._playthrough.story)
            self._begin_paragraph()

    def _event_from(self, need: Need | None, text: str) -> Event | None:
        """The event that a line stands for, or None if it only asked for help or for the odds.

        The line is first tried as an answer, so that a move wins over an order of the same name.
        """
        playthrough = self._playthrough
        if need is None and not text:
            raise _LeftError
        refusal = InputError(f"The duel is over. Type {_orders_at_end(playthrough)}, or nothing to finish.")
        if need and text:
            try:
                return read_answer(playthrough, need, text)
            except InputError as error:
                refusal = error

        word = text.lower()
        if word in ("q", "quit", "exit"):
            raise _LeftError
        if word == "rematch":
            if need:
                raise InputError("the duel is not over. Finish it, or have a side yield.")
            raise _RematchError
        if word in ("", "?", "h", "help"):
            self._print_help()
            orders = orders_of(self._duel, typing=bool(self._sitting.setup["typed"]))
            say(f"The game master may also type: {orders}.")
            if tells_of(self._sitting):
                say("To see what the noble's cues mean: tells. To tell the player: reveal, or reveal NUMBER.")
            return None
        if word == "odds":
            self._print_odds()
            return None
        if word == "tells":
            self._print_tells()
            return None
        if word.split()[0] == "reveal":
            return read_reveal(self._sitting, word.removeprefix("reveal").strip())
        if order := read_order(playthrough, text, self._sitting.setup.get("called", ("", ""))):
            return order
        raise refusal

    def _print_tells(self) -> None:
        tells = tells_of(self._sitting)
        for place, tell in enumerate(tells, 1):
            marks = " (applies now)" * tell.applies + " (revealed)" * tell.revealed
            cue = f"Cue: {tell.cue} " if tell.cue else ""
            say(f"{place}. {cue}Tell: {tell.meaning}{marks}")
        if not tells:
            say("This opponent has no tells.")
        elif not shows_tells(self._sitting.setup["npc"]):
            say("At this skill the cues are only manner: acting on a tell gains nothing.")

    def _print_odds(self) -> None:
        with progress_shown("Solving") as progress:
            chance = chance_now(self._solved(progress), self._playthrough)
        say(f"With perfect play from here, {self._duel.names[A]} scores {percent(chance, 0)}.")

    def _solved(self, progress: Progress) -> Solution:
        if self._solution is None:
            self._solution = solve(self._duel, progress=progress)
        return self._solution


def _orders_at_end(playthrough: Playthrough) -> str:
    orders = "undo or spare" if playthrough.may_spare else "undo"
    if not _is_at_keyboard():
        return orders
    return f"rematch, {orders}" if playthrough.may_spare else f"rematch or {orders}"


def _is_at_keyboard() -> bool:
    """Whether a person is typing, as opposed to a script whose lines are piped in."""
    return sys.stdin is not None and sys.stdin.isatty()


def _read_line(prompt: str) -> str:
    # Standard input is None if it was closed before the start.
    if sys.stdin is None:
        raise _LeftError
    text = input(f"{prompt}: ").lstrip("\ufeff").strip()
    if not _is_at_keyboard():
        # Piped input is not echoed, and without it the output could not be followed.
        say("".join(letter for letter in text[:_MOST_ECHOED] if letter.isprintable()))
    return text
