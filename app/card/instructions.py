"""The sentences that tell a game master how to use a card, and what its grade means."""

from ...agents.paper.banded import Banded
from ...agents.paper.noble import PaperNoble
from ...rules.text import listed
from .tables import Table

_TIMES = {2: "twice", 3: "three times"}


def how_to_roll(agent: Banded, tables: list[Table]) -> str:
    """What to do each round. It stands above the `tables`."""
    duel = agent.duel
    when = f"Each {duel.words.round}, after the dice" if duel.drawn else f"Each {duel.words.round}"
    die = "d100 (00 is 100)" if agent.die == 100 else f"d{agent.die}"
    slots = [slot.title.lower() for slot in duel.slots]
    if len(slots) == 1:
        sentences = [f"{when}, find your row and roll {die} in secret."]
    else:
        times = _TIMES.get(len(slots), f"{len(slots)} times")
        each = listed([f"the {slot}" for slot in slots], "and then")
        sentences = [f"{when}, find your row and roll {die} {times} in secret: for {each}."]

    replaced = [slot for place, slot in enumerate(slots) if agent.may_replace(place)]
    if replaced:
        sentences.append(
            f"If the {listed(replaced, 'or')} that you roll is not allowed, take the next to its right "
            "that is, going round from the last to the first."
        )
    titles = [title for table in tables for title in (*table.headings, *(part.title for part in table.parts))]
    if any(title.startswith("Your lead") for title in titles):
        sentences.append(duel.guide.lead_meaning)
    return " ".join(sentences)


def special_rows(agent: Banded) -> list[str]:
    """Paragraphs on the rows for barred choices and for the guess. They stand below the tables."""
    duel, situations = agent.duel, agent.bands.situations
    paragraphs = []
    if situations.cases:
        paragraphs.append(duel.guide.barred_advice())
    elif situations.forced.any():
        paragraphs.append("With only one choice left, take it.")
    if agent.bands.named:
        paragraphs.append(
            f"If the foe holds the guess, settle your {duel.words.choice} first and answer truly. "
            "If you hold it, let the foe choose, roll on the “name” row for the move to ask about, "
            "and then use the row of the answer."
        )
    return paragraphs


def habits_note(agent: Banded) -> str:
    """How to use the list of habits."""
    rule = "On a roll of Habit, take the first line that fits and"
    opening = agent.duel.words.opening
    if agent.habit_list.openings_can_be_barred:
        return f"{rule} offers some {opening} that you may play. Roll again on one that you may not."
    return f"{rule} gives your {opening}."


def tells_note(noble: PaperNoble) -> str:
    """What the tells are, or that there are none."""
    if not noble.tells:
        return "This style has none here."
    duel = noble.agent.duel
    note = "Hints for a watchful player, and how often this card bears each out."
    if any(habit.cue for habit, _ in noble.tells):
        note = "Act out a cue before you roll, whenever its tell applies. Tells are secret until earned."
    if len(duel.slots) == 1:
        return note
    proviso = f", in {duel.words.round}s without the guess" if duel.guesses else ""
    return f"{note} Each is about the {duel.words.opening}{proviso}."


def grade_note(noble: PaperNoble) -> str:
    """The card's floor, beside those of the unrounded noble and of the two ends of the dial."""
    duel = noble.agent.duel
    scoring = duel.words.scoring if duel.has_partial_wins else "a win as 1 and a draw as ½"
    note = (
        f"These very numbers score {noble.floor:.3f} against a foe who knows them and replies best: that is "
        f"the floor, with {scoring}. Unrounded, skill {noble.skill} has "
        f"{noble.noble_floor:.3f}. Skill 0 has {noble.style_floor:.3f}, and 100 has {noble.value:.3f}."
    )
    return f"{note} So skill has no room to move here." if noble.true_skill is None else note
