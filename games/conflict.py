"""The conflict, after those of Mouse Guard and Torchbearer, one against one. It is unofficial.

Each side scripts three actions. They meet a pair at a time, in tests of d6 pools.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from ..rules import fields
from ..rules.columns import Column
from ..rules.dice import ONE_POINT
from ..rules.duel import Duel
from ..rules.features import Fact, Features, Named, mine_and_theirs
from ..rules.guide import Guide, MoveTable, Outcomes, Paragraph
from ..rules.keys import PROPOSAL, Choice, Keys, Number, Option
from ..rules.meters import Meter
from ..rules.moves import Move, Slot
from ..rules.odds import Derived
from ..rules.odds.branching import all_results
from ..rules.odds.graph import A_IS_HIT, B_IS_HIT, GraphOdds, Layer
from ..rules.position import DRAW, NOBODY, A, B, winner_of
from ..rules.rolling import Roll, Roller
from ..rules.rounds import Exchange, Round
from ..rules.text import counted, listed, signed, titled
from ..rules.words import Deed, Moment, Words, successes_text, term
from .registry import register

Test = Literal["independent", "versus", "no roll"]

ACTIONS = ("attack", "defend", "feint", "maneuver")
# The test of each action against each of ACTIONS.
TESTS: dict[str, tuple[Test, ...]] = {
    "attack": ("independent", "versus", "independent", "versus"),
    "defend": ("versus", "independent", "no roll", "versus"),
    "feint": ("no roll", "independent", "versus", "independent"),
    "maneuver": ("versus", "versus", "independent", "independent"),
}
MOVES = (
    Move("attack", ("offensive", "physical"), ("feint",), "takes disposition"),
    Move("defend", ("defensive", "physical"), ("attack",), "restores disposition"),
    Move("feint", ("offensive", "switch", "mental"), ("defend",), "takes disposition, unless attacked"),
    Move("maneuver", ("switch", "mental"), (), "changes the dice of the next actions"),
)
ORDINALS = ("first", "second", "third")

D6, LEAST_SUCCESS = 6, 4
MAX_DISPOSITION, MAX_DICE = 20, 12
# An independent Defend's margin is its successes less this.
DEFEND_OBSTACLE = 3
# The dice that a Maneuver takes from the opponent's next action, and that it adds to one's own.
IMPEDED, GAINED = -1, 2
EXTRA_DICE = (0, IMPEDED, GAINED + IMPEDED, GAINED)


class ConflictRules(Keys):
    """The conflict's rules that can be changed."""

    attacks = Choice(
        "Attack against Attack",
        {
            "independent": Option("Is independent", "Each deals all its successes.", PROPOSAL),
            "versus": Option(
                "Is a versus test", "Only the one with more successes deals any: the difference."
            ),
        },
    )
    regroup = Number(
        "An independent Defend also restores",
        0,
        0,
        1,
        meaning="With 1, an independent Defend of 3 successes or more restores its margin plus 1.",
    )
    score = Choice(
        "The winner scores",
        {
            "win": Option("All", "A win is a win, however much it cost.", PROPOSAL),
            "compromise": Option(
                "Less for a compromise",
                "The winner scores 1/2, plus half the share of their disposition that is left.",
            ),
        },
    )


def _dice_of(action: str) -> Number:
    meaning = f"The dice of {action.capitalize()}. By default, `dice`."
    return Number(action.capitalize(), None, 1, MAX_DICE, usual=range(2, 7), like="dice", meaning=meaning)


class ConflictStats(Keys):
    """What the conflict needs of a sheet."""

    disposition = Number(
        "Disposition",
        None,
        1,
        MAX_DISPOSITION,
        usual=range(1, 7),
        example="7",
        meaning="As rolled at the table.",
    )
    dice = Number(
        "Dice", 3, 1, MAX_DICE, usual=range(2, 7), meaning="The dice of any action that is left out."
    )
    attack = _dice_of("attack")
    defend = _dice_of("defend")
    feint = _dice_of("feint")
    maneuver = _dice_of("maneuver")


class ConflictPosition(NamedTuple):
    """Where a conflict stands.

    Attributes:
        disposition_a: What A has left.
        disposition_b: What B has left.
        dice_a: The dice that Maneuvers have added to A's next action, or taken from it.
        dice_b: The same for B.
    """

    disposition_a: int
    disposition_b: int
    dice_a: int = 0
    dice_b: int = 0

    @property
    def extra_dice(self) -> tuple[int, int]:
        """`dice_a` and `dice_b`."""
        return self.dice_a, self.dice_b


class Disposition(Meter):
    """It is counted like hit points."""

    def band_headings(self) -> tuple[str, str]:
        # The whole word does not fit a card's column.
        return "Foe’s disp.", "Your disp."


class Effect(NamedTuple):
    """What a pair of actions does to each side: the change in its disposition, and its next extra dice."""

    change: tuple[int, int]
    dice: tuple[int, int]


def maneuver_dice(margin: int) -> tuple[int, int]:
    """What a Maneuver with this margin adds to one's own next action, and to the opponent's."""
    return GAINED if margin >= 2 else 0, IMPEDED if margin == 1 or margin >= 3 else 0


def _more_or_fewer(extra_dice: int) -> str:
    return f"{counted(abs(extra_dice), 'die')} {'more' if extra_dice > 0 else 'fewer'}"


class ConflictWords(Words):
    """Each pair of actions, with its dice, successes and margins."""

    duel: "Conflict"

    choice = "script"
    move = "action"
    opening = "first action"
    plays = "scripts"
    opens_with = "opens with"
    beats = "counters"
    commit = "Play the script"
    partial_win = "a win lessened by its compromise"

    def figures(self, side: int) -> list[str]:
        return _pools(self.duel.stats[side])

    @classmethod
    def sheet_lines(cls, stats: ConflictStats) -> list[str]:
        return [", ".join([f"disposition {stats.disposition}", *_pools(stats)])]

    def notes(self, position: ConflictPosition) -> Iterator[str]:
        for name, extra in zip(self.duel.names, position.extra_dice, strict=True):
            if extra:
                yield f"{name}'s next action has {_more_or_fewer(extra)}"

    def marks(self, position: ConflictPosition, side: int) -> list[str]:
        extra = position.extra_dice[side]
        return [f"Next action: {_more_or_fewer(extra)}"] if extra else []

    def roll_name(self, roll: Roll) -> str:
        return titled(roll.purpose)

    def after_choices(self, played: Round) -> Iterator[str]:
        duel = self.duel
        meetings = duel.meetings(played.choices)
        for place, exchange in enumerate(played.exchanges):
            yield self._meeting(place, exchange.moves)
            yield from (f"  {self._action(exchange, side)}" for side in (A, B))
        finished = len(played.exchanges)
        if finished < len(meetings) and duel.score(played.after) is None:
            # The table is waiting for dice. The pair in hand is shown, and the later ones stay secret.
            yield self._meeting(finished, meetings[finished])
        else:
            a, b = (titled(duel.choices[choice]) for choice in played.choices)
            yield f"{duel.names[A]} scripted {a}, {duel.names[B]} scripted {b}."

    def moment(self, played: Round) -> Moment:
        moves = [exchange.moves for exchange in played.exchanges]
        hits = [self.duel.struck(exchange.before, exchange.after) for exchange in played.exchanges]
        by_b = [pair[B] for pair, is_hit in zip(moves, hits, strict=True) if is_hit[A]]
        by_a = [pair[A] for pair, is_hit in zip(moves, hits, strict=True) if is_hit[B]]
        if by_b:
            return Moment("both_hit" if by_a else "hits", by_b[-1])
        if by_a:
            return Moment("is_hit", by_a[-1])
        for side, kind in ((B, "misses"), (A, "foe_misses")):
            if tried := [pair[side] for pair in moves if pair[side] in ("attack", "feint")]:
                return Moment(kind, tried[-1])
        return Moment("circles")

    def deeds(self, played: Round, exchange: Exchange) -> list[Deed]:
        deeds = super().deeds(played, exchange)
        for side, (kind, move) in enumerate(deeds):
            if exchange.after[side] > exchange.before[side]:
                deeds[side] = Deed("recovers", move)
            elif kind == "plays" and exchange.moves[side] in ("attack", "feint"):
                deeds[side] = Deed("misses", move)
        return deeds

    def result(self, played: Round, exchange: Exchange) -> str:
        meeting = " against ".join(map(titled, exchange.moves))
        extras = zip(self.duel.names, exchange.after.extra_dice, strict=True)
        dice = "".join(f" {name} has {_more_or_fewer(extra)} next." for name, extra in extras if extra)
        return f"{meeting}. {super().result(played, exchange)}{dice}"

    def victory(self, position: ConflictPosition, winner: int) -> str:
        name, full = self.duel.names[winner], self.duel.meter.full[winner]
        lost = full - position[winner]
        if not lost:
            return f"{name} wins the conflict, and owes no compromise."
        size = "minor" if 2 * lost < full else "half" if 2 * lost == full else "major"
        return f"{name} wins the conflict, and owes a {size} compromise: {lost} of {full} disposition lost."

    def _meeting(self, place: int, moves: tuple[str, str]) -> str:
        a, b = (f"{self.duel.names[side]}'s {titled(moves[side])}" for side in (A, B))
        return f"{ORDINALS[place].capitalize()} action: {a} meets {b}."

    def _action(self, exchange: Exchange, side: int) -> str:
        """One side's half of a pair: its dice, its successes, its margin and what that does."""
        duel, name = self.duel, self.duel.names[side]
        action, theirs = exchange.moves[side], exchange.moves[1 - side]
        test = duel.test(action, theirs)
        if test == "no roll":
            return f"{name} has no roll against {titled(theirs)}."

        # A pool of no dice leaves no record of a roll.
        rolls = {rolled.roll.side: rolled for rolled in exchange.rolls}
        mine, others = ((rolls[each].successes or 0) if each in rolls else 0 for each in (side, 1 - side))
        usual, extra = duel.dice(side, action), exchange.before.extra_dice[side]
        added = term(extra) + term(exchange.bonus[side], "stunt")
        pool = counted(max(usual + extra + exchange.bonus[side], 0), "die") + (
            f" ({usual}{added})" if added else ""
        )
        rolled = f"{name} rolls {pool}: {successes_text(rolls[side].faces if side in rolls else (), mine)}"

        if test == "versus":
            rolled += f", against {others}"
        elif action == "defend":
            rolled += f", against {DEFEND_OBSTACLE}"
        margin = duel.margin(action, theirs, mine, others)
        if not margin:
            return f"{rolled}. No effect."
        regrouped = duel.rules.regroup if action == theirs == "defend" else 0
        bonus = f", and {regrouped} for regrouping" if regrouped else ""
        return f"{rolled}. Margin {margin - regrouped}{bonus}: {self._effect(exchange, side, margin)}."

    def _effect(self, exchange: Exchange, side: int, margin: int) -> str:
        name, foe = self.duel.names[side], self.duel.names[1 - side]
        if exchange.moves[side] == "maneuver":
            changes = zip((name, foe), maneuver_dice(margin), strict=True)
            return listed([f"{who} has {_more_or_fewer(extra)} next" for who, extra in changes if extra])
        if exchange.moves[side] != "defend":
            return f"{foe} falls to {max(exchange.after[1 - side], 0)}"
        before, after = exchange.before[side], exchange.after[side]
        if after == before:
            return f"{name} has nothing to restore"
        return f"{name} rises to {after}" + (", the most" if after < before + margin else "")


def _pools(stats: ConflictStats) -> list[str]:
    return [f"{titled(action)} {getattr(stats, action)}d" for action in ACTIONS]


class ConflictGuide(Guide):
    """The table of tests, and what each action's margin does under the rules in force."""

    duel: "Conflict"

    covered_keys = ("attacks", "regroup", "score")
    card_table_note = "the test of the row’s action against the column’s"

    def briefing(self) -> list[str]:
        return [
            "The table gives each side's dice, and the test of the row's action against the column's.",
            *(f"{heading}: {text}" for heading, text in self.paragraphs()[1:]),
            "A script is three actions, such as Attack/Feint/Defend. Their initials are enough: afd.",
        ]

    def move_table(self, names: tuple[str, str]) -> MoveTable:
        header, rows = self.card_table()
        for row, action in zip(rows, ACTIONS, strict=True):
            row += [f"{self.duel.dice(side, action)}d" for side in (A, B)]
        return MoveTable([*header, *names], rows)

    def card_table(self) -> MoveTable:
        rows = [[titled(mine), *(self.duel.test(mine, theirs) for theirs in ACTIONS)] for mine in ACTIONS]
        return MoveTable(["Action", *map(titled, ACTIONS)], rows)

    def terms(self) -> list[Paragraph]:
        return [
            Paragraph(
                "Disposition",
                "It is how much fight you have left, like hit points. Bring the other's to 0 to win. "
                "A compromise is what the winner must then grant the loser in the story.",
            ),
            Paragraph(
                "Tests",
                "Each action rolls its own number of six-sided dice: 4d is four. The two actions that meet "
                "decide whether yours is rolled against the other's (versus), by itself (independent) "
                "or not at all.",
            ),
        ]

    def paragraphs(self) -> list[Paragraph]:
        rules = self.duel.rules
        regroup = f" An independent one with {DEFEND_OBSTACLE} successes or more restores 1 more."
        score = " The winner scores 1/2, plus half the share of their disposition that is left."
        return [
            Paragraph(
                "A round",
                "Both write three actions in secret. Reveal and roll a pair at a time; both act at once.",
            ),
            Paragraph(
                "The margin",
                "Each 4, 5 or 6 is a success. Versus: your successes less the other's. "
                f"Independent: your successes, less {DEFEND_OBSTACLE} for Defend.",
            ),
            Paragraph("Attack and Feint", "The margin comes off the other's disposition."),
            Paragraph(
                "Defend",
                "The margin restores your own, up to its start." + (regroup if rules.regroup else ""),
            ),
            Paragraph(
                "Maneuver",
                "Margin 1 takes a die from the other's next action, 2 adds two to yours, "
                "and 3 or more does both.",
            ),
            Paragraph(
                "The end",
                "Stop when a disposition is 0 or less; both at once is a draw. "
                "The winner owes a compromise for what they lost."
                + (score if rules.score == "compromise" else ""),
            ),
        ]

    def hurt_words(self, side: int) -> tuple[str, str]:
        whose = "your" if side == B else "the foe’s"
        half = self.duel.meter.full[side] // 2
        return f"{whose} disposition is {half} or less", f"{whose} disposition is over {half}"

    def lead_words(self) -> tuple[str, str]:
        share = "share of your disposition left than the foe"
        return f"you have a larger {share}", f"you have a smaller {share}"

    def outcome_words(self) -> Outcomes:
        return Outcomes(
            "only the foe lost disposition last round",
            "only you lost disposition last round",
            "both or neither lost any",
        )


class ConflictFeatures(Features):
    """The dice of each action, and those that are carried. No action is ever barred, so that is not shown."""

    duel: "Conflict"

    def of_stage(self, stage: int, side: int) -> Named:
        extra_dice = self.duel.stages[stage].extra_dice
        return {f"{who}_extra_dice": extra_dice[each] / GAINED for who, each in mine_and_theirs(side)}

    def of_sheet(self, side: int) -> Named:
        return {f"{action}_dice": self.duel.dice(side, action) / MAX_DICE for action in ACTIONS}

    def sheet_facts(self, side: int) -> Iterator[Fact]:
        for action in ACTIONS:
            yield f"{action} dice", self.duel.dice(side, action)


@register
class Conflict(Duel):
    """In each round both script three actions. It ends when a side has no disposition left."""

    variant = "conflict"
    stunt = "the dice of the next roll"
    title = "the conflict"
    about = "Three secretly scripted actions a round, after Mouse Guard and Torchbearer."
    default_sheets = ("guard", "weasel")

    Rules = ConflictRules
    Stats = ConflictStats
    Words = ConflictWords
    Guide = ConflictGuide
    Features = ConflictFeatures
    rules: ConflictRules

    # The position and the choice.

    @cached_property
    def meter(self) -> Meter:
        full = self.stats[A].disposition, self.stats[B].disposition
        return Disposition(full, field="disposition", unit="disposition", noun="disposition")

    @property
    def start(self) -> ConflictPosition:
        return ConflictPosition(*self.meter.full)

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        read = fields.whole(IMPEDED, GAINED)
        return (
            Column("dice_a", "{a}'s extra dice", read, show=signed),
            Column("dice_b", "{b}'s extra dice", read, show=signed),
        )

    def other_starts(self) -> Iterable[ConflictPosition]:
        # Play reaches most of these. They are listed to fix the order of a policy's lines.
        return [self.start._replace(dice_a=a, dice_b=b) for a, b in product(EXTRA_DICE, repeat=2)]

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(
            Slot(name, MOVES, f"{name.capitalize()} action", place) for place, name in enumerate(ORDINALS)
        )

    # The round.

    def play(self, position: ConflictPosition, moves: tuple[str, str], roller: Roller) -> ConflictPosition:
        change, dice = self.effect(position.extra_dice, moves, roller)
        a, b = (min(position[side] + change[side], self.meter.full[side]) for side in (A, B))
        return ConflictPosition(a, b, *dice)

    def effect(self, extra_dice: tuple[int, int], moves: tuple[str, str], roller: Roller) -> Effect:
        """Roll a pair of actions. What they do does not depend on the dispositions."""
        rolled = [0, 0]
        for side in (A, B):
            if self.test(moves[side], moves[1 - side]) != "no roll":
                pool = max(self.dice(side, moves[side]) + extra_dice[side] + roller.bonus(side), 0)
                rolled[side] = roller.successes(side, moves[side], pool, D6, LEAST_SUCCESS)

        change, dice = [0, 0], [0, 0]
        for side, foe in ((A, B), (B, A)):
            margin = self.margin(moves[side], moves[foe], rolled[side], rolled[foe])
            if moves[side] in ("attack", "feint"):
                change[foe] -= margin
            elif moves[side] == "defend":
                change[side] += margin
            else:
                own, theirs = maneuver_dice(margin)
                dice[side] += own
                dice[foe] += theirs
        return Effect((change[A], change[B]), (dice[A], dice[B]))

    def dice(self, side: int, action: str) -> int:
        """The dice that a side's sheet gives an action."""
        return getattr(self.stats[side], action)

    def test(self, action: str, theirs: str) -> Test:
        """The test that an action takes against the opponent's."""
        if action == theirs == "attack" and self.rules.attacks == "versus":
            return "versus"
        return TESTS[action][ACTIONS.index(theirs)]

    def margin(self, action: str, theirs: str, mine: int, their_successes: int) -> int:
        """How much an action with `mine` successes does, with any gain for regrouping, or else 0."""
        test = self.test(action, theirs)
        if test == "versus":
            return max(mine - their_successes, 0)
        if test == "independent" and action == "defend":
            return mine - DEFEND_OBSTACLE + self.rules.regroup if mine >= DEFEND_OBSTACLE else 0
        return mine

    def score(self, position: ConflictPosition) -> float | None:
        plain = super().score(position)
        if plain is None or self.rules.score == "win" or winner_of(plain) == NOBODY:
            return plain
        winner = winner_of(plain)
        return DRAW + (plain - DRAW) * position[winner] / self.meter.full[winner]

    def score_on_yielding(self, position: ConflictPosition, loser: int) -> float:
        left = [0 if side == loser else position[side] for side in (A, B)]
        score = self.score(ConflictPosition(*left))
        assert score is not None
        return score

    @classmethod
    def known_tags(cls) -> tuple[str, ...]:
        return ACTIONS

    def fast_odds(self) -> Derived:
        return _conflict_odds(self)


def _conflict_odds(duel: Conflict) -> Derived:
    """The odds, with each pair of actions rolled once and its effect applied to all dispositions together.

    Every exchange can begin in any position, so all three layers are the same. A test holds these odds equal
    to those that come from playing every position.
    """
    phases = tuple(start._replace(disposition_a=0, disposition_b=0) for start in duel.other_starts())
    extra_dice = [phase.extra_dice for phase in phases]
    effects: dict[tuple[int, ...], float] = {}
    for (phase, dice), (pair, moves) in product(enumerate(extra_dice), enumerate(product(ACTIONS, ACTIONS))):
        for effect, chance in all_results(partial(duel.effect, dice, (moves[A], moves[B]))):
            key = phase, pair, *effect.change, extra_dice.index(effect.dice)
            effects[key] = effects.get(key, 0) + chance
    phase, pair, change_a, change_b, next_phase = np.array(list(effects)).T

    # These are [cell, effect].
    full_a, full_b = duel.life
    before_a, before_b = np.indices(duel.life).reshape(2, -1, 1) + 1
    after_a, after_b = np.clip(before_a + change_a, 0, full_a), np.clip(before_b + change_b, 0, full_b)
    node = ((before_a - 1) * full_b + before_b - 1) * len(phases) + phase
    target = ((after_a - 1) * full_b + after_b - 1) * len(phases) + next_phase
    struck = A_IS_HIT * (after_a < before_a) + B_IS_HIT * (after_b < before_b)

    # A side's ending is known by what it has left, and both at 0 is the first.
    endings = [(a, 0) for a in range(full_a + 1)] + [(0, b) for b in range(1, full_b + 1)]
    target = np.where(after_b == 0, ~after_a, np.where(after_a == 0, ~(full_a + after_b), target))
    chance = np.tile(list(effects.values()), len(before_a))
    edges = (node * len(ACTIONS) ** 2 + pair).ravel(), target.ravel(), chance, struck.ravel()
    nodes = full_a * full_b * len(phases)
    odds = GraphOdds(
        life=duel.life,
        moves=0,
        phase=np.arange(len(phases)),
        chance=np.ones(len(phases)),
        guesser=np.full(len(phases), NOBODY),
        legal=np.ones((2, len(phases), len(duel.choices)), dtype=bool),
        blow_dice=(ONE_POINT, ONE_POINT),
        layers=tuple(Layer(move_of, nodes, *edges) for move_of in duel.exchange_move_numbers.T),
        ending_score=np.array([duel.score(ConflictPosition(*ending)) for ending in endings]),
        ending_life=np.array(endings),
    )
    return Derived(odds, phases, phases)
