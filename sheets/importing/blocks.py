"""Finding each character's name and statistics in a page of an adventure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .levels import CLASS
from .vitals import AC, HD, HP

# The label of hit points, armour class or hit dice. The name of the group that matches says which.
_STAT = re.compile(rf"(?<![a-z])(?:(?P<hp>{HP}|h\.p)|(?P<ac>{AC}|a\.c)|(?P<hd>{HD}))(?![a-z])", re.IGNORECASE)
_PRONOUN = r"(?:he|she|it|they|his|her|its|their|this|these|each)\b"
_OPENS_WITH_PRONOUN = re.compile(rf"\s?{_PRONOUN}", re.IGNORECASE)
# Words that label a line of a block, and so are nobody's name.
_LABELS = (
    r"class|level|lvl|race|alignment|al|disposition|size|type|move|movement|mv|speed|bth|pa|"
    r"primes?|saves?|sv|"
    r"attacks?|atk|damage|dmg|weapons?|armou?r|gear|equipment|possessions|special|sa|spells|treasure|xp|"
    r"abilities|attributes|stats|statistics|no\.|number|str|dex|con|int|wis|cha|strength|dexterity|"
    r"constitution|intelligence|wisdom|charisma"
)
# The start of a sentence that goes on about the same character: "He wears", "Class: Bard", "HP 9".
_CONTINUES = re.compile(
    rf"{_PRONOUN}|(?:{_LABELS})\b ?[:=+\d]|(?:{HP}|{AC}|{HD}|primes|pa|saves|wields|carries|wears)\b|"
    r"(?:vital|prime|primary|significant)\s(?:stat|attr|abil)|armed\swith|attacks\swith",
    re.IGNORECASE,
)
# The start of a description under a name: "Human Barbarian 4", "a 5th level knight".
_DESCRIBES = re.compile(
    r"(?:an? )?(?:(?:fe)?male|human|el(?:f|ven)|dwar(?:f|ven)|gnome|halfling|half-?(?:elf|orc)|"
    r"lawful|chaotic|"
    rf"neutral|[lnc][gne]|small|medium|large|{CLASS}(?= \d|,|$))\b|an? \d",
    re.IGNORECASE,
)
# A full stop after an initial, or after a title such as "Capt", ends no sentence.
_ABBREVIATIONS = "".join(
    rf"(?<!\b{word}\.)" for word in ("[A-Z]", "[SDM][tr]", "Mrs", "Sgt", "Lt", "Capt", "Col", "No")
)
# The space after a sentence, or before the next character in "Kay: HP 20; Bo: HP 4".
_SENTENCE_END = re.compile(
    rf"(?<=[.!?]){_ABBREVIATIONS} (?=[A-ZÀ-Þ“\"])|(?<=;) (?=[A-Z][\w ]{{1,30}}[:,] (?i:hp|ac|hd)\b)"
)
# What follows a name: punctuation, a verb such as "is", a level or a statistic.
_NAME_END = re.compile(
    r"[(\[:;]|\s[-–]\s|—|,|\s(?:is|are|was|has|have)\s|(?:['’]s?\s)?\bvital\sstat|"
    rf"\b(?:level|lvl|\d{{1,2}}(?:st|nd|rd|th)[\s/-]{{1,2}}(?:l|\d)|\d{{1,4}}\s(?:{HP}|{AC}|{HD})"
    rf"\b(?![\s:]{{0,2}}\d)|{HP}\b|{AC}\b|{HD}\b)",
    re.IGNORECASE,
)
# Words in lower case that may be a part of a name.
_SMALL_WORDS = frozenset(("of", "the", "de", "du", "la", "le", "von", "van", "der", "di", "ap", "and"))
_HONORIFIC = re.compile(r"(?:Sir|Ser|Dame|Lord|Lady|Baron(?:ess)?|Count(?:ess)?|Duke|Duchess|Captain)\b")
_LONGEST_HEADING = 300


class Block(NamedTuple):
    """One character's part of a page.

    Attributes:
        name: Empty if none is given.
        body: The statistics.
        heading: What stands before them, which may hold the class and level.
        after: The rest of the paragraph, which may name a weapon.
    """

    name: str
    body: str
    heading: str = ""
    after: str = ""


def stats_in(text: str) -> set[str]:
    """Which of hp, ac and hd a text gives, each with a number close by."""
    return {
        str(found.lastgroup)
        for found in _STAT.finditer(text)
        if re.search(r"\d", text[max(found.start() - 2, 0) : found.end() + 16])
    }


def brackets(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each outermost pair of brackets. One that is never closed is passed over."""
    opened: list[int] = []
    pairs: list[tuple[int, int]] = []
    for mark in re.finditer(r"[()\[\]]", text):
        if mark[0] in "([":
            opened.append(mark.start())
        elif opened:
            start = opened.pop()
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, mark.end()))
    return iter(pairs)


def find_blocks(text: str) -> Iterator[Block]:
    """Each character's block in a tidy text, in order.

    Most stand in brackets after a name. The text between those may hold others, which have no brackets.
    """
    spans = [(start, end) for start, end in brackets(text) if _is_block(text[start + 1 : end - 1])]
    # A block is held back until the text that follows it is known.
    held: Block | None = None
    read_to = 0
    for start, end in spans:
        gap, heading = _cut_heading(text[read_to:start])
        if held:
            yield _with_rest_of_paragraph(held, gap)
        yield from _loose_blocks(gap, least_stats=2)
        held = Block(_name_before(heading), text[start + 1 : end - 1], heading)
        read_to = end
    if held:
        yield _with_rest_of_paragraph(held, text[read_to:])
    # In the prose around bracketed blocks, a door's hit points must not make a character.
    yield from _loose_blocks(text[read_to:], least_stats=2 if spans else 1)


def _with_rest_of_paragraph(block: Block, following: str) -> Block:
    """The block with the rest of its paragraph, unless that has someone else's statistics."""
    rest = following.partition("\n\n")[0]
    return block if stats_in(rest) else block._replace(after=rest)


def _is_block(inside: str) -> bool:
    """Whether the text inside a pair of brackets describes a character."""
    stats = stats_in(inside)
    if not stats:
        # One with only a level is listed too, as unreadable, so that nobody goes missing in silence.
        return bool(re.match(r"(?i)\s?(?:s?he\sis|they\sare|this)\s[^.]{0,60}level\b", inside))
    return len(stats) > 1 or bool(_OPENS_WITH_PRONOUN.match(inside) or re.search(r"(?i)level|vital", inside))


def _cut_heading(gap: str) -> tuple[str, str]:
    """The text before the last sentence or line, and that sentence or line."""
    gap = gap.rstrip(" \n.:;,-–—")
    lines = gap[-_LONGEST_HEADING:].split("\n")
    heading = _SENTENCE_END.split(lines[-1])[-1]
    if heading == lines[-1] and len(lines) > 1:
        above = _SENTENCE_END.split(lines[-2])[-1]
        if _is_wrapped_name(above, heading):
            heading = f"{above} {heading}"
    return gap[: len(gap) - len(heading)], heading


def _is_wrapped_name(above: str, below: str) -> bool:
    """Whether a name begins on the line `above`, and goes on in the line `below`."""
    if not above or above[-1] in ".!?:)" or stats_in(above):
        return False
    breaks_in_a_phrase = (
        above.rsplit(" ", 1)[-1] in _SMALL_WORDS or above.endswith(",") or below[:1].islower()
    )
    has_title_above = bool(_HONORIFIC.match(above)) and not _HONORIFIC.match(below)
    ends_an_epithet = above.startswith("The ") and " " not in below
    return breaks_in_a_phrase or has_title_above or ends_an_epithet


def _name_before(heading: str) -> str:
    """The name in a heading. In prose such as "It is held by Sir Kay" it is the last capitalised words."""
    heading = re.sub(r"^[ .,;:]{0,4}(?:and |or )?", "", heading)
    # In "Room 4: Sir Kay" the name follows the colon, but in "Kay: 5th level knight" it comes before.
    if not re.match(r"(?i)name ?:", heading) and not re.search(r": (?:\d|[a-z])", heading):
        heading = heading.rpartition(": ")[2]
    words = heading.partition(",")[0].split()
    is_prose = sum(word[0].islower() and word not in _SMALL_WORDS for word in words) > 1
    if is_prose:
        start = len(words)
        while start and (words[start - 1][0].isupper() or words[start - 1] in _SMALL_WORDS):
            start -= 1
        while start < len(words) and words[start] in _SMALL_WORDS:
            start += 1
        if start < len(words):
            return " ".join(words[start:])
        # Some have no name, as in "The gate is held by two guards".
        if noun := re.search(r" (?:an?|the|his|her|two|three|four|\d{1,3}) ([\w -]{1,40})$", heading):
            return noun[1]
    return _name_at_start(heading)


def _name_at_start(line: str) -> str:
    """The name that a line starts with, or nothing if it starts with none."""
    line = re.sub(r"(?i)^name\b ?[:=]? ?", "", line[:_LONGEST_HEADING])
    if _CONTINUES.match(line):
        return ""
    name = _NAME_END.split(line, maxsplit=1)[0]
    # A count, as in "Guards x3", is no part of the name.
    return re.sub(r" x ?\d{1,3}$", "", name.strip(" .-–")).strip()[:200]


def _loose_blocks(text: str, *, least_stats: int) -> Iterator[Block]:
    """The blocks without brackets that give at least so many of hp, ac and hd.

    A new character starts at a name that is followed by a statistic which the last one already has.
    """
    parts: list[str] = []
    stats_so_far: set[str] = set()
    for part, opens_paragraph in _named_parts(text):
        stats = stats_in(part)
        if stats & stats_so_far:
            if len(stats_so_far) >= least_stats:
                yield _loose_block(parts)
            parts, stats_so_far = [], set()
        if parts and not stats_so_far and (opens_paragraph or stats) and not _is_label(part):
            # What came before was prose, or a chapter's heading.
            parts = []
        is_later_prose = opens_paragraph and stats_so_far and not stats and not _is_label(part)
        if not is_later_prose:
            parts.append(part)
        stats_so_far |= stats
    if len(stats_so_far) >= least_stats:
        yield _loose_block(parts)


def _is_label(part: str) -> bool:
    """Whether a part starts with a label, as "Languages: Common" does and "Kay: HP 9" does not."""
    line = part[:_LONGEST_HEADING].partition("\n")[0]
    return (
        bool(re.match(r"(?!Name)[\w ]{1,24}: ", line, re.IGNORECASE))
        and not stats_in(line)
        and "level" not in line
    )


def _loose_block(parts: list[str]) -> Block:
    text = "\n".join(parts)
    name = _name_at_start(text.partition("\n")[0])
    # The name is kept out of the body, or "Dagger Jack" would carry one.
    body = text.replace(name, "", 1)
    return Block(name, body, name)


def _named_parts(text: str) -> Iterator[tuple[str, bool]]:
    """The text, cut wherever a new name may start, with whether each part opens a paragraph."""
    part: list[str] = []
    opens_paragraph = True
    follows_blank_line = True
    for line in text.split("\n"):
        for sentence in _SENTENCE_END.split(line) if line else ():
            if part and _starts_a_part(sentence, part, follows_blank_line):
                yield "\n".join(part), opens_paragraph
                part = []
                opens_paragraph = follows_blank_line
            part.append(sentence)
            follows_blank_line = False
        follows_blank_line = not line
    if part:
        yield "\n".join(part), opens_paragraph


def _starts_a_part(sentence: str, part: list[str], follows_blank_line: bool) -> bool:
    """Whether a sentence may start with a new name, and does not just go on with the `part` before it."""
    if not sentence[0].isalpha() or sentence[0].islower() or _CONTINUES.match(sentence):
        return False
    is_under_title = len(part) == 1 and len(part[0]) < 60 and not stats_in(part[0])
    if is_under_title:
        # There, a sentence that gives no number describes the character of the title.
        has_no_number = sentence[-1] == "." and not re.search(r"\d", sentence)
        return not (has_no_number or _DESCRIBES.match(sentence))
    last_letter = part[-1][-1]
    follows_unfinished_line = not follows_blank_line and (last_letter == "," or last_letter.islower())
    looks_like_a_name = bool(re.match(r"[^:(,]{1,60}[:(,]", sentence)) or len(sentence.split()) <= 4
    return looks_like_a_name or not follows_unfinished_line
